//! Playing some of a match's games on one thread.

use shiai_riichi::{Event, PerSeat, Seat, Sink, Standings, Table};

use super::lockstep::{self, Game};
use super::logs::{Folder, Labels};
use super::outcome::{Counts, Notes, Outcome};
use super::{Fixture, Match, MatchError, Played, luck};
use crate::agent::play;
use crate::bots::BotKind;

impl Match {
    /// Reads the games that have a log in the folder, and plays and logs the others.
    pub(super) fn play_or_resume(
        &self,
        fixtures: &[Fixture],
        folder: Option<&Folder>,
        stopped: &impl Fn() -> bool,
    ) -> Result<Played, MatchError> {
        let Some(folder) = folder else { return Ok(self.play(fixtures, None, stopped)) };
        let mut played = Played::new();
        for fixtures in fixtures.chunks(self.games_at_once()).take_while(|_| !stopped()) {
            let (mut resumed, mut new) = (Played::new(), Vec::new());
            for fixture in fixtures {
                match self.resume(fixture, Some(folder))? {
                    Some(outcome) => resumed.push((*fixture, outcome)),
                    None => new.push(*fixture),
                }
            }
            let mut games = self.play(&new, Some(folder.labels()), stopped);
            if games.len() < new.len() {
                break;
            }
            // A sequential test may stop before these games, and then they must leave no log.
            if !self.until_decided {
                games.iter_mut().try_for_each(|game| folder.save(game))?;
            }
            games.append(&mut resumed);
            games.sort_by_key(|(fixture, _)| (fixture.block, fixture.first));
            played.append(&mut games);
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

    /// Plays the games. With `labels`, each outcome has its log.
    pub(super) fn play(
        &self,
        fixtures: &[Fixture],
        labels: Option<&Labels>,
        stopped: &impl Fn() -> bool,
    ) -> Played {
        if let (Some(bots), None) = (self.simple_bots(), labels) {
            let play = |fixture: &Fixture| (*fixture, self.play_simple(&bots, fixture));
            return fixtures.iter().take_while(|_| !stopped()).map(play).collect();
        }
        let mut played = Played::new();
        for fixtures in fixtures.chunks(self.games_at_once()).take_while(|_| !stopped()) {
            let mut games: Vec<_> = fixtures.iter().map(|one| Game::new(*one, self)).collect();
            if !lockstep::play(&mut games, self, stopped) {
                break;
            }
            played.extend(games.into_iter().map(|game| {
                let unsaved = labels.map(|labels| labels.text(&game));
                (game.fixture, Outcome { unsaved, ..self.outcome(&game.events, game.notes) })
            }));
        }
        played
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
        let mut counts = Counts::default();
        events.iter().for_each(|event| counts.push(event));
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
