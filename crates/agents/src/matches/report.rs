//! What a match counts.

use derive_more::AddAssign;
use shiai_eval::{Estimate, Sums};
use shiai_riichi::{Event, PerSeat, Seat, Sink, Standings};

/// The result of a match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Games played.
    pub games: u64,
    /// Rounds played.
    pub rounds: u64,
    /// Actions taken, passes included.
    pub decisions: u64,
    /// Each agent's results, in the order that the agents were given.
    pub agents: Vec<AgentReport>,
}

/// One agent's results, over all the seats that it held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, AddAssign)]
pub struct AgentReport {
    /// The sum of its ranks in each block. Games that share a deal are not independent; blocks are.
    block_ranks: Sums,
    blocks: u64,
    games: u64,
    rounds: u64,
    points: i64,
    wins: u64,
    deal_ins: u64,
    riichi: u64,
}

impl AgentReport {
    /// Its mean place, from 1.
    pub fn mean_rank(&self) -> Estimate {
        self.block_ranks.estimate().per(self.games as f64 / self.blocks as f64)
    }

    /// Its mean final points a game, with uma and oka, in thousands.
    pub fn mean_points(&self) -> f64 {
        self.points as f64 / 1000.0 / self.games as f64
    }

    /// The share of its rounds that it won.
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.rounds as f64
    }

    /// The share of its rounds in which another seat won on its tile.
    pub fn deal_in_rate(&self) -> f64 {
        self.deal_ins as f64 / self.rounds as f64
    }

    /// The share of its rounds in which it declared riichi.
    pub fn riichi_rate(&self) -> f64 {
        self.riichi as f64 / self.rounds as f64
    }

    pub(super) fn add_game(&mut self, seat: Seat, counts: &Counts, standings: &Standings) {
        self.games += 1;
        self.rounds += counts.rounds;
        self.points += i64::from(standings.points[seat].0);
        self.wins += counts.wins[seat];
        self.deal_ins += counts.deal_ins[seat];
        self.riichi += counts.riichi[seat];
    }

    pub(super) fn add_block(&mut self, rank_sum: u8) {
        self.blocks += 1;
        self.block_ranks.add(rank_sum.into());
    }
}

impl Report {
    pub(super) fn new(agents: usize) -> Report {
        Report { agents: vec![AgentReport::default(); agents], ..Report::default() }
    }

    pub(super) fn merged(mut self, other: Report) -> Report {
        self.games += other.games;
        self.rounds += other.rounds;
        self.decisions += other.decisions;
        self.agents.iter_mut().zip(other.agents).for_each(|(agent, other)| *agent += other);
        self
    }
}

/// What happened in one game.
#[derive(Default)]
pub(super) struct Counts {
    pub rounds: u64,
    wins: PerSeat<u64>,
    deal_ins: PerSeat<u64>,
    riichi: PerSeat<u64>,
    /// A double ron is one deal-in.
    round_is_won: bool,
}

impl Sink for Counts {
    #[inline(always)]
    fn push(&mut self, event: &Event) {
        match event {
            Event::Riichi { seat } => self.riichi[*seat] += 1,
            Event::Win(win) => {
                self.wins[win.seat] += 1;
                self.deal_ins[win.from] += u64::from(win.from != win.seat && !self.round_is_won);
                self.round_is_won = true;
            }
            Event::EndRound => (self.rounds, self.round_is_won) = (self.rounds + 1, false),
            _ => {}
        }
    }
}
