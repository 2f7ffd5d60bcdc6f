//! Duplicate matches: each deal is played from every seat.

mod lockstep;
mod logs;
mod luck;
mod outcome;
mod play;
mod remote;
mod report;
mod tally;

pub use outcome::FaultReport;
pub use report::{AgentReport, Finding, RankVariance, Report, Verdict};

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use shiai_eval::{Cluster, ClusterError, derive_seed, run_in_order};
use shiai_riichi::{PerSeat, Rules, Seat};

use crate::bots::BotKind;
use crate::entrant::{BadAgent, Entrant};
use logs::Folder;
use outcome::Outcome;
use tally::Tally;

/// Games between agents, in blocks. A block is one seed, played once for each rotation of the
/// seats, so every agent gets every seat's tiles. Results depend on the seed alone, and not on the
/// number of threads.
#[derive(Clone, Debug)]
pub struct Match {
    rules: Rules,
    agents: Vec<Entrant>,
    blocks: Range<u64>,
    seed: u64,
    logs: Option<PathBuf>,
    threads: Option<usize>,
    cluster: Option<Arc<Cluster>>,
    margin: f64,
    until_decided: bool,
    stop: Arc<AtomicBool>,
}

/// A match that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadMatch {
    /// The agents do not fill the seats.
    #[error(
        "{agents} agents do not fill {seats} seats: give one for each seat, or two for one against copies of the other"
    )]
    Agents {
        /// How many were given.
        agents: usize,
        /// How many play.
        seats: usize,
    },
    /// No games, or more than [`Match::MAX_GAMES`].
    #[error("a match has from 1 to {} games", Match::MAX_GAMES)]
    Games,
    /// A first block past the last that a match can have.
    #[error("the first block must be under {}", Match::MAX_GAMES)]
    Block,
    /// A margin that is no difference of rank.
    #[error("the margin must be from 0.001 to 1")]
    Margin,
    /// A sequential test of one agent.
    #[error("there is nothing to decide about an agent that plays itself")]
    NothingToDecide,
}

/// Why a match could not go on.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    /// An agent cannot play at all.
    #[error(transparent)]
    Agent(#[from] BadAgent),
    /// A log cannot be written, or another file is in its place.
    #[error("{path}: {cause}")]
    Log {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The cluster failed.
    #[error(transparent)]
    Cluster(#[from] ClusterError),
}

/// Which game of a match it is, and who sits where.
#[derive(Clone, Copy)]
struct Fixture {
    block: u64,
    /// The seed of the block's walls.
    seed: u64,
    /// The first agent's seat.
    first: Seat,
    /// Each seat's agent.
    seating: PerSeat<usize>,
}

impl Fixture {
    fn agent_seed(&self, seat: Seat) -> u64 {
        derive_seed(self.seed, (4 * self.first.index() + seat.index()) as u64)
    }
}

/// The games of some blocks in order. If the match was stopped, the last ones are missing.
type Played = Vec<(Fixture, Outcome)>;

/// Why a match ended before its last block.
#[derive(PartialEq)]
enum End {
    Decided,
    Interrupted,
}

type Flow = ControlFlow<Result<End, MatchError>>;

impl Match {
    /// The most games in one match.
    pub const MAX_GAMES: u64 = 1_000_000_000_000;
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

    fn seats(&self) -> usize {
        self.rules.players().count()
    }

    /// Finds out what would keep an agent from playing any game.
    pub fn check(&self) -> Result<(), BadAgent> {
        self.agents.iter().try_for_each(|agent| agent.check(&self.rules))
    }

    /// Plays the match. `progress` is told how many more games have been counted.
    pub fn run(&self, mut progress: impl FnMut(u64)) -> Result<Report, MatchError> {
        self.check()?;
        let open = |path: &PathBuf| Folder::open(path, self.rules, self.seed, &self.agents);
        let folder = self.logs.as_ref().map(open).transpose()?;
        let (folder, seats) = (folder.as_ref(), self.seats());

        let mut tally = Tally::new(self);
        let take = |played: Result<Played, MatchError>| {
            let mut played = or_break(played)?;
            for block in played.chunks_exact_mut(seats) {
                if let Some(folder) = folder {
                    or_break(block.iter_mut().try_for_each(|game| folder.save(game)))?;
                }
                tally.add_block(block);
                if self.until_decided && tally.is_decided() {
                    return Break(Ok(End::Decided));
                }
            }
            progress(played.len() as u64);
            Continue(())
        };
        let flow = match &self.cluster {
            None => self.run_here(folder, take),
            Some(cluster) => match self.spread(cluster, self.batches(), folder, take) {
                Err(ClusterError::Stopped) => Break(Ok(End::Interrupted)),
                flow => flow?,
            },
        };
        Ok(tally.report(flow.break_value().transpose()? == Some(End::Interrupted)))
    }

    fn run_here(
        &self,
        folder: Option<&Folder>,
        mut take: impl FnMut(Result<Played, MatchError>) -> Flow,
    ) -> Flow {
        let work = |blocks: Range<u64>, unwanted: &AtomicBool| {
            let stopped = || self.stop.load(Relaxed) || unwanted.load(Relaxed);
            let fixtures: Vec<_> = self.fixtures(blocks).collect();
            (fixtures.len(), self.play_or_resume(&fixtures, folder, &stopped))
        };
        let threads = self.threads.unwrap_or_else(rayon::current_num_threads);
        run_in_order(self.batches(), threads, work, |(wanted, played)| {
            let is_cut = played.as_ref().is_ok_and(|played| played.len() < wanted);
            take(played)?;
            if is_cut { Break(Ok(End::Interrupted)) } else { Continue(()) }
        })
    }

    /// The blocks, cut into what a thread plays at a time.
    fn batches(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let Range { start, end } = self.blocks;
        let batch = match self.simple_bots() {
            // Large enough that threads seldom meet, and small enough that they finish together.
            Some(_) if !self.until_decided && self.logs.is_none() => {
                ((end - start) / 256).clamp(1, 64)
            }
            _ => self.games_at_once().div_ceil(self.seats()) as u64,
        };
        (start..end).step_by(batch as usize).map(move |from| from..end.min(from + batch))
    }

    fn fixtures(&self, blocks: Range<u64>) -> impl Iterator<Item = Fixture> {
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
    fn simple_bots(&self) -> Option<Vec<BotKind>> {
        let is_simple =
            |kind: &BotKind| matches!(kind, BotKind::Random | BotKind::Tsumogiri | BotKind::Greedy);
        self.agents.iter().map(|agent| agent.built_in().filter(is_simple)).collect()
    }

    fn games_at_once(&self) -> usize {
        let wishes = self.agents.iter().filter_map(|agent| agent.driver()?.games_at_once());
        wishes.min().unwrap_or(1).max(1)
    }
}

fn or_break<T, B, E>(result: Result<T, E>) -> ControlFlow<Result<B, E>, T> {
    result.map_or_else(|error| Break(Err(error)), Continue)
}
