//! Running a match: its blocks are played in batches, and counted in order.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use shiai_eval::{ClusterError, run_in_order};

use super::error::MatchError;
use super::logs::Folder;
use super::play::Played;
use super::report::Report;
use super::setup::Match;
use super::tally::Tally;

/// Why a match ended before its last block.
#[derive(PartialEq)]
enum End {
    Decided,
    Interrupted,
}

type Flow = ControlFlow<Result<End, MatchError>>;

impl Match {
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
}

fn or_break<T, B, E>(result: Result<T, E>) -> ControlFlow<Result<B, E>, T> {
    result.map_or_else(|error| Break(Err(error)), Continue)
}
