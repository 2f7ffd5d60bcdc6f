//! Playing some of a match's games on one thread.

use shiai_riichi::{Event, PerSeat, Seat, Standings, Table};

use super::error::MatchError;
use super::lockstep::{self, Game};
use super::logs::{Folder, Labels};
use super::luck;
use super::outcome::{Counts, Notes, Outcome};
use super::setup::{Fixture, Match};
use crate::agent::play;
use crate::bots::BotKind;

/// The games of some blocks in order. If the match was stopped, the last ones are missing.
pub(super) type Played = Vec<(Fixture, Outcome)>;

impl Match {
    /// Reads the games that have a log in the folder, and plays and logs the others.
    pub(super) fn play_or_resume(
        &self,
        fixtures: &[Fixture],
        folder: Option<&Folder>,
        stopped: &impl Fn() -> bool,
    ) -> Result<Played, MatchError> {
        let (mut logged, mut new) = (Vec::new(), Vec::new());
        for fixture in fixtures.iter().take_while(|_| !stopped()) {
            let outcome = self.resume(fixture, folder)?;
            new.extend(outcome.is_none().then_some(*fixture));
            logged.push(outcome);
        }
        let mut outcomes = self.play(&new, folder.map(Folder::labels), stopped);
        let mut played = Played::with_capacity(logged.len());
        for (&fixture, logged) in fixtures.iter().zip(logged) {
            let Some(outcome) = logged.or_else(|| outcomes.next()) else { break };
            let mut game = (fixture, outcome);
            // A sequential test may stop before this game, and then it must leave no log.
            if let Some(folder) = folder.filter(|_| !self.until_decided) {
                folder.save(&mut game)?;
            }
            played.push(game);
        }
        Ok(played)
    }

    /// The outcome in a game's log, if it has one.
    pub(super) fn resume(
        &self,
        fixture: &Fixture,
        folder: Option<&Folder>,
    ) -> Result<Option<Outcome>, MatchError> {
        let logged = folder.map(|folder| folder.read(fixture)).transpose()?.flatten();
        Ok(logged.map(|(events, notes)| Outcome { resumed: true, ..self.outcome(&events, notes) }))
    }

    /// Plays the games as their outcomes are asked for, several side by side if an agent wants that.
    /// With `labels`, each outcome has its log.
    pub(super) fn play(
        &self,
        fixtures: &[Fixture],
        labels: Option<&Labels>,
        stopped: impl Fn() -> bool,
    ) -> impl Iterator<Item = Outcome> {
        let bots = self.simple_bots().filter(|_| labels.is_none());
        let side_by_side = move |fixtures: &[Fixture]| -> Option<Vec<Outcome>> {
            if stopped() {
                return None;
            }
            if let Some(bots) = &bots {
                return Some(fixtures.iter().map(|one| self.play_simple(bots, one)).collect());
            }
            let mut games: Vec<_> = fixtures.iter().map(|one| Game::new(*one, self)).collect();
            let outcome = |game: Game| {
                let unsaved = labels.map(|labels| labels.text(&game));
                Outcome { unsaved, ..self.outcome(&game.events, game.notes) }
            };
            lockstep::play(&mut games, self, &stopped)
                .then(|| games.into_iter().map(outcome).collect())
        };
        fixtures.chunks(self.games_at_once()).map_while(side_by_side).flatten()
    }

    fn play_simple(&self, bots: &[BotKind], fixture: &Fixture) -> Outcome {
        let bot = |seat: Seat| bots[fixture.seating[seat]].bot(fixture.agent_seed(seat));
        let mut counts = Counts::default();
        let mut table = Table::new(self.rules, fixture.seed, &mut counts);
        let decisions = play(&mut table, &mut Seat::ALL.map(bot), &mut counts)
            .expect("built-in bots keep to the rules");
        let (standings, notes) = (table.standings(), Notes { decisions, ..Notes::default() });
        let luck = PerSeat::default();
        Outcome { standings, counts, luck, notes, resumed: false, unsaved: None }
    }

    /// The outcome of a game with these events.
    fn outcome(&self, events: &[Event], notes: Notes) -> Outcome {
        let counts = Counts::of(events);
        let standings: Standings = match events.last() {
            Some(Event::EndGame(Some(standings))) => *standings,
            _ => unreachable!("a game is only counted once it is over"),
        };
        let luck = match self.simple_bots() {
            None => luck::measure(self.rules, events),
            Some(_) => PerSeat::default(),
        };
        Outcome { standings, counts, luck, notes, resumed: false, unsaved: None }
    }
}
