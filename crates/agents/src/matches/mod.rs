//! Duplicate matches: each deal is played from every seat.

mod report;

pub use report::{AgentReport, Report};

use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use shiai_eval::derive_seed;
use shiai_logs::{Header, mjai, write_whole};
use shiai_riichi::{Event, PerSeat, Rules, Seat, Sink, Table};

use crate::agent::play;
use crate::bots::BotKind;
use report::Counts;

/// Games between agents, in blocks. A block is one seed, played once for each rotation of the
/// seats, so every agent gets every seat's tiles. Results depend on the seed alone, and not on the
/// number of threads.
#[derive(Clone, Debug)]
pub struct Match {
    rules: Rules,
    agents: Vec<BotKind>,
    blocks: u64,
    seed: u64,
    logs: Option<PathBuf>,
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
}

/// A log that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {path}: {cause}")]
pub struct LogFailure {
    path: PathBuf,
    cause: io::Error,
}

impl Match {
    /// The most games in one match.
    pub const MAX_GAMES: u64 = 1_000_000_000_000;

    /// A match of at least `games` games, rounded up to whole blocks. There is an agent for each
    /// seat; or two, of which the first meets copies of the second; or one, which plays itself.
    pub fn new(
        rules: Rules,
        agents: Vec<BotKind>,
        games: u64,
        seed: u64,
    ) -> Result<Match, BadMatch> {
        let seats = rules.players().count();
        if ![1, 2, seats].contains(&agents.len()) {
            return Err(BadMatch::Agents { agents: agents.len(), seats });
        }
        if !(1..=Self::MAX_GAMES).contains(&games) {
            return Err(BadMatch::Games);
        }
        Ok(Match { rules, agents, blocks: games.div_ceil(seats as u64), seed, logs: None })
    }

    /// Also writes each game's MJAI log into this folder, which is created if need be. A log of
    /// another game is never overwritten.
    #[must_use]
    pub fn with_logs(self, folder: PathBuf) -> Match {
        Match { logs: Some(folder), ..self }
    }

    /// The number of games that will be played.
    pub fn games(&self) -> u64 {
        self.blocks * self.seats() as u64
    }

    fn seats(&self) -> usize {
        self.rules.players().count()
    }

    /// Plays the match on rayon's current thread pool. `progress` is told of each batch of games
    /// as it ends.
    pub fn run(&self, progress: impl Fn(u64) + Sync) -> Result<Report, LogFailure> {
        if let Some(folder) = &self.logs {
            fs::create_dir_all(folder)
                .map_err(|cause| LogFailure { path: folder.clone(), cause })?;
        }
        // Large enough that threads seldom meet, and small enough that they finish together.
        let batch = (self.blocks / 256).clamp(1, 64);
        let empty = || Report::new(self.agents.len());
        let batches = (0..self.blocks.div_ceil(batch)).into_par_iter().map(|index| {
            let mut report = empty();
            (index * batch..self.blocks.min((index + 1) * batch))
                .try_for_each(|block| self.play_block(block, &mut report))?;
            progress(report.games);
            Ok(report)
        });
        batches.try_reduce(empty, |a, b| Ok(a.merged(b)))
    }

    fn play_block(&self, block: u64, report: &mut Report) -> Result<(), LogFailure> {
        let (players, seed) = (self.rules.players(), derive_seed(self.seed, block));
        let mut rank_sums = [0; 4];
        for first in players.seats() {
            let seating = PerSeat::from_fn(players, |seat| {
                players.turns_between(first, seat).min(self.agents.len() - 1)
            });
            let mut counts = Counts::default();
            let (table, decisions) = match &self.logs {
                None => self.play_game(seed, first, &seating, &mut counts),
                Some(folder) => {
                    let mut events = Vec::new();
                    let played =
                        self.play_game(seed, first, &seating, &mut (&mut counts, &mut events));
                    let path =
                        folder.join(format!("{}_{block:06}_{}.jsonl", self.seed, first.index()));
                    self.write_log(&path, seed, &seating, &events)
                        .map_err(|cause| LogFailure { path, cause })?;
                    played
                }
            };
            let standings = table.standings();
            for seat in players.seats() {
                report.agents[seating[seat]].add_game(seat, &counts, &standings);
                rank_sums[seating[seat]] += standings.ranks[seat];
            }
            report.games += 1;
            report.rounds += counts.rounds;
            report.decisions += decisions;
        }
        report.agents.iter_mut().zip(rank_sums).for_each(|(agent, sum)| agent.add_block(sum));
        Ok(())
    }

    /// Plays the game in which the first agent has the seat `first`.
    fn play_game(
        &self,
        seed: u64,
        first: Seat,
        seating: &PerSeat<usize>,
        sink: &mut impl Sink,
    ) -> (Table, u64) {
        let bot = |seat: Seat| {
            self.agents[seating[seat]]
                .bot(derive_seed(seed, (4 * first.index() + seat.index()) as u64))
        };
        let mut table = Table::new(self.rules, seed, sink);
        let decisions = play(&mut table, &mut Seat::ALL.map(bot), sink)
            .expect("built-in bots keep to the rules");
        (table, decisions)
    }

    fn write_log(
        &self,
        path: &Path,
        seed: u64,
        seating: &PerSeat<usize>,
        events: &[Event],
    ) -> io::Result<()> {
        let names = seating
            .of(self.rules.players())
            .iter()
            .map(|&agent| self.agents[agent].to_string())
            .collect();
        let text = mjai::game_text(&Header { rules: self.rules, names, seed: Some(seed) }, events);
        match fs::read(path) {
            Ok(old) if old == text.as_bytes() => Ok(()),
            Ok(_) => Err(io::Error::other("it holds another game; choose another folder or seed")),
            Err(_) => write_whole(path, text.as_bytes()),
        }
    }
}
