//! What a match keeps of one game.

use serde::{Deserialize, Serialize};
use shiai_riichi::{Event, PerSeat, SeatSet, Sink, Standings};

/// A game that has been played.
#[derive(Serialize, Deserialize)]
pub(super) struct Outcome {
    pub standings: Standings,
    pub counts: Counts,
    /// What chance added to each seat's rank; zero if that was not measured.
    pub luck: PerSeat<f64>,
    pub notes: Notes,
    /// Whether it was read from its log.
    pub resumed: bool,
    /// Its log, until that is written.
    pub unsaved: Option<String>,
}

/// What a game's events do not tell.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    pub decisions: u64,
    /// By seat.
    pub faults: [u64; 4],
    /// Each seat's first fault.
    pub first_faults: Vec<FaultReport>,
}

/// A fault, and how to reproduce it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FaultReport {
    /// What went wrong.
    pub cause: String,
    /// The end of the agent's standard error, or its traceback.
    pub stderr: String,
    /// The match's seed.
    pub seed: u64,
    /// The game's block, from 0.
    pub block: u64,
    /// The game within its block, from 0.
    pub game: usize,
    /// The seed of the game's walls.
    pub game_seed: u64,
    /// The agent's seat.
    pub seat: usize,
    /// The round that was being played.
    pub round: String,
    /// The event that it had to answer, as MJAI.
    pub event: serde_json::Value,
    /// That event's line in the game's log, from 1.
    pub line: usize,
}

/// In how many of a game's rounds each seat did what.
#[derive(Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Counts {
    pub rounds: u32,
    pub wins: PerSeat<u32>,
    pub deal_ins: PerSeat<u32>,
    pub riichi: PerSeat<u32>,
    pub calls: PerSeat<u32>,
    /// A double ron is one deal-in.
    #[serde(skip)]
    round_is_won: bool,
    #[serde(skip)]
    callers: SeatSet,
}

impl Counts {
    /// The counts of a game with these events.
    pub fn of(events: &[Event]) -> Counts {
        let mut counts = Counts::default();
        events.iter().for_each(|event| counts.push(event));
        counts
    }
}

impl Sink for Counts {
    #[inline(always)]
    fn push(&mut self, event: &Event) {
        match event {
            Event::Riichi { seat } => self.riichi[*seat] += 1,
            Event::Meld { seat, meld } if meld.is_open() => self.callers = self.callers.with(*seat),
            Event::Win(win) => {
                self.wins[win.seat] += 1;
                self.deal_ins[win.from] += u32::from(win.from != win.seat && !self.round_is_won);
                self.round_is_won = true;
            }
            Event::EndRound => {
                self.callers.into_iter().for_each(|seat| self.calls[seat] += 1);
                (self.round_is_won, self.callers) = (false, SeatSet::EMPTY);
                self.rounds += 1;
            }
            _ => {}
        }
    }
}
