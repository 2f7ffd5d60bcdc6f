//! Games that are played side by side, so that an outside agent is asked about many at once.

use shiai_logs::mjai::Json;
use shiai_logs::{Decision, Opinion};
use shiai_riichi::{Event, PerSeat, Seat, Table};

use super::outcome::{FaultReport, Notes};
use super::setup::{Fixture, Match};
use crate::agent::Agent;
use crate::entrant::{Player, Seated, default_move};
use crate::outside::{Ask, Fault};

/// A game in progress.
pub(super) struct Game {
    pub fixture: Fixture,
    pub table: Table,
    pub events: Vec<Event>,
    /// The decisions that were explained, if they are wanted.
    pub decisions: Option<Vec<Decision>>,
    pub notes: Notes,
    players: Vec<Player>,
    /// How many events each outside agent has been told.
    told: PerSeat<usize>,
}

impl Game {
    pub fn new(fixture: Fixture, contest: &Match) -> Game {
        let sit = |seat: Seat| {
            contest.agents[fixture.seating[seat]].sit(contest.rules, seat, fixture.agent_seed(seat))
        };
        let mut events = Vec::with_capacity(1024);
        Game {
            fixture,
            table: Table::new(contest.rules, fixture.seed, &mut events),
            events,
            decisions: contest.logs.as_ref().map(|_| Vec::new()),
            notes: Notes::default(),
            players: contest.rules.players().seats().into_iter().map(sit).collect(),
            told: PerSeat::default(),
        }
    }

    /// Plays on until an outside agent must decide, and returns its seat; or to the end.
    fn advance(&mut self) -> Option<Seat> {
        while let Some(view) = self.table.next_view() {
            let seat = view.seat();
            let opinion = match &mut self.players[seat.index()].0 {
                Seated::Bot(bot) if self.decisions.is_some() => bot.explain(&view),
                Seated::Bot(bot) => bot.act(&view).into(),
                Seated::Absent => default_move(&view).into(),
                Seated::Outside(..) => {
                    self.tell(seat);
                    return Some(seat);
                }
            };
            self.step(seat, opinion);
        }
        None
    }

    fn tell(&mut self, seat: Seat) {
        let news = &self.events[std::mem::replace(&mut self.told[seat], self.events.len())..];
        news.iter().for_each(|event| self.players[seat.index()].observe(event));
    }

    fn ask(&mut self, seat: Seat) -> Option<Ask<'_>> {
        let Seated::Outside(_, chair) = &mut self.players[seat.index()].0 else { return None };
        Some(Ask { view: self.table.view(seat), chair, explain: self.decisions.is_some() })
    }

    fn answer(&mut self, seat: Seat, answer: Option<Result<Opinion, Fault>>, match_seed: u64) {
        let view = self.table.view(seat);
        let default = default_move(&view);
        let opinion = self.players[seat.index()].accept(&view, answer).unwrap_or_else(|fault| {
            let reason = format!("default move, as {fault}");
            self.note(seat, fault, match_seed);
            Opinion { reason, ..default.into() }
        });
        self.step(seat, opinion);
    }

    fn note(&mut self, seat: Seat, fault: Fault, match_seed: u64) {
        self.notes.faults[seat.index()] += 1;
        if let (1, Some(event)) = (self.notes.faults[seat.index()], self.events.last()) {
            let public = self.table.public();
            self.notes.first_faults.push(FaultReport {
                cause: fault.cause,
                stderr: fault.stderr,
                seed: match_seed,
                block: self.fixture.block,
                game: self.fixture.first.index(),
                game_seed: self.fixture.seed,
                seat: seat.index(),
                round: public.position().to_string(),
                event: serde_json::json!(Json::for_seat(event, public.players(), seat)),
                line: self.events.len(),
            });
        }
    }

    fn step(&mut self, seat: Seat, opinion: Opinion) {
        let (action, after) = (opinion.action, self.events.len() - 1);
        if let Some(decisions) = &mut self.decisions
            && !(opinion.candidates.is_empty() && opinion.reason.is_empty())
        {
            decisions.push(Decision { after, seat, opinion });
        }
        self.notes.decisions += 1;
        self.table.step(seat, action, &mut self.events).expect("the action was checked");
    }

    fn dismiss(&mut self) {
        for seat in self.table.public().players().seats() {
            if let Seated::Outside(..) = self.players[seat.index()].0 {
                self.tell(seat);
                self.players[seat.index()].leave();
            }
        }
    }
}

/// Plays the games to their ends. Returns false if `stopped` cut that short.
pub(super) fn play(games: &mut [Game], contest: &Match, stopped: &impl Fn() -> bool) -> bool {
    let mut open: Vec<&mut Game> = games.iter_mut().collect();
    while !open.is_empty() {
        let mut waiting: [Vec<(&mut Game, Seat)>; 4] = Default::default();
        for game in open.drain(..) {
            match game.advance() {
                Some(seat) => waiting[game.fixture.seating[seat]].push((game, seat)),
                None => game.dismiss(),
            }
        }
        for (agent, mut waiting) in contest.agents.iter().zip(waiting) {
            let Some(driver) = agent.driver().filter(|_| !waiting.is_empty()) else { continue };
            let asks = waiting.iter_mut().filter_map(|(game, seat)| game.ask(*seat));
            let mut answers = driver.decide(&mut asks.collect::<Vec<_>>()).into_iter();
            // An answer that was not waited for is no fault, and its game must not be counted.
            if stopped() {
                return false;
            }
            for (game, seat) in waiting {
                game.answer(seat, answers.next(), contest.seed);
                open.push(game);
            }
        }
    }
    true
}
