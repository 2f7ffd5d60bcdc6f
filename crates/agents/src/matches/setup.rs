//! What a match is to play: its agents, its options, and who sits where in each game.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use shiai_eval::{Cluster, derive_seed};
use shiai_riichi::{PerSeat, Rules, Seat};

use super::error::{BadMatch, MAX_GAMES};
use crate::bots::BotKind;
use crate::entrant::{BadAgent, Entrant};

/// Games between agents, in blocks. A block is one seed, played once for each rotation of the
/// seats, so every agent gets every seat's tiles. Results depend on the seed alone, and not on the
/// number of threads.
#[derive(Clone, Debug)]
pub struct Match {
    pub(super) rules: Rules,
    pub(super) agents: Vec<Entrant>,
    pub(super) blocks: Range<u64>,
    pub(super) seed: u64,
    pub(super) logs: Option<PathBuf>,
    pub(super) threads: Option<usize>,
    pub(super) cluster: Option<Arc<Cluster>>,
    pub(super) margin: f64,
    pub(super) until_decided: bool,
    pub(super) stop: Arc<AtomicBool>,
}

/// Which game of a match it is, and who sits where.
#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub block: u64,
    /// The seed of the block's walls.
    pub seed: u64,
    /// The first agent's seat.
    pub first: Seat,
    /// Each seat's agent.
    pub seating: PerSeat<usize>,
}

impl Fixture {
    pub fn agent_seed(&self, seat: Seat) -> u64 {
        derive_seed(self.seed, (4 * self.first.index() + seat.index()) as u64)
    }
}

impl Match {
    /// The most games in one match.
    pub const MAX_GAMES: u64 = MAX_GAMES;
    /// The least difference from the average rank that counts as one, unless another is chosen.
    pub const MARGIN: f64 = 0.05;

    /// A match of at least `games` games, rounded up to whole blocks. There is an agent for each
    /// seat; or two, of which the first meets copies of the second; or one, which plays itself.
    pub fn new(
        rules: Rules,
        agents: impl IntoIterator<Item = impl Into<Entrant>>,
        games: u64,
        seed: u64,
    ) -> Result<Match, BadMatch> {
        let agents: Vec<Entrant> = agents.into_iter().map(Into::into).collect();
        let seats = rules.players().count();
        if ![1, 2, seats].contains(&agents.len()) {
            return Err(BadMatch::Agents { agents: agents.len(), seats });
        }
        if !(1..=Self::MAX_GAMES).contains(&games) {
            return Err(BadMatch::Games);
        }
        Ok(Match {
            rules,
            agents,
            blocks: 0..games.div_ceil(seats as u64),
            seed,
            logs: None,
            threads: None,
            cluster: None,
            margin: Self::MARGIN,
            until_decided: false,
            stop: Arc::default(),
        })
    }

    /// Also writes each game's MJAI log into this folder, which is created if need be. A game whose
    /// log is there already is read and not played again. No file is ever overwritten.
    #[must_use]
    pub fn with_logs(self, folder: PathBuf) -> Match {
        Match { logs: Some(folder), ..self }
    }

    /// Plays on this many threads, instead of as many as rayon's current pool has.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Match {
        Match { threads: Some(threads), ..self }
    }

    /// Has a cluster play the games. Each of its workers calls [`answer`](Self::answer) on the same
    /// match, and the report is the one that threads would give.
    #[must_use]
    pub fn with_cluster(self, cluster: Cluster) -> Match {
        Match { cluster: Some(Arc::new(cluster)), ..self }
    }

    /// Stops soon after this flag is raised, and reports the blocks that are complete.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Match {
        Match { stop, ..self }
    }

    /// Begins with this block instead of block 0.
    pub fn with_first_block(self, first: u64) -> Result<Match, BadMatch> {
        let blocks = first..first.saturating_add(self.blocks.end - self.blocks.start);
        if first < Self::MAX_GAMES { Ok(Match { blocks, ..self }) } else { Err(BadMatch::Block) }
    }

    /// Sets the least difference from the average rank that counts as one.
    pub fn with_margin(self, margin: f64) -> Result<Match, BadMatch> {
        let is_valid = (0.001..=1.0).contains(&margin);
        if is_valid { Ok(Match { margin, ..self }) } else { Err(BadMatch::Margin) }
    }

    /// Stops at the first block after which a sequential [test](shiai_eval::Test) has a verdict.
    pub fn until_decided(self) -> Result<Match, BadMatch> {
        match self.agents.len() {
            1 => Err(BadMatch::NothingToDecide),
            _ => Ok(Match { until_decided: true, ..self }),
        }
    }

    /// The most games that will be played.
    pub fn games(&self) -> u64 {
        (self.blocks.end - self.blocks.start) * self.seats() as u64
    }

    pub(super) fn seats(&self) -> usize {
        self.rules.players().count()
    }

    /// Finds out what would keep an agent from playing any game.
    pub fn check(&self) -> Result<(), BadAgent> {
        self.agents.iter().try_for_each(|agent| agent.check(&self.rules))
    }

    pub(super) fn fixtures(&self, blocks: Range<u64>) -> impl Iterator<Item = Fixture> {
        let players = self.rules.players();
        blocks.flat_map(move |block| {
            let seed = derive_seed(self.seed, block);
            players.seats().into_iter().map(move |first| {
                let agent = |seat| players.turns_between(first, seat).min(self.agents.len() - 1);
                Fixture { block, seed, first, seating: PerSeat::from_fn(players, agent) }
            })
        })
    }

    /// The agents, if all are bots so quick that more games cost less than measuring their luck.
    pub(super) fn simple_bots(&self) -> Option<Vec<BotKind>> {
        let is_simple =
            |kind: &BotKind| matches!(kind, BotKind::Random | BotKind::Tsumogiri | BotKind::Greedy);
        self.agents.iter().map(|agent| agent.built_in().filter(is_simple)).collect()
    }

    pub(super) fn games_at_once(&self) -> usize {
        let wishes = self.agents.iter().filter_map(|agent| agent.driver()?.games_at_once());
        wishes.min().unwrap_or(1).max(1)
    }
}
