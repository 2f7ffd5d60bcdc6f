//! A match on a cluster. Workers play the games, and the match's own machine keeps the logs.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use shiai_eval::{Cluster, ClusterError, answer};

use super::error::MatchError;
use super::logs::{Folder, Labels};
use super::outcome::Outcome;
use super::play::Played;
use super::setup::{Fixture, Match};

/// The games that one thread would play side by side.
#[derive(Serialize, Deserialize)]
struct Job<L> {
    blocks: Range<u64>,
    /// The places among those games of the ones that have a log already.
    logged: Vec<usize>,
    /// What the logs say of the agents, if logs are wanted.
    labels: Option<L>,
}

/// The blocks, with an outcome for each game that had no log.
type Answer = (Range<u64>, Vec<Option<Outcome>>);

impl Match {
    /// Has the cluster play each batch of blocks, and hands them to `take` in order.
    pub(super) fn spread<B>(
        &self,
        cluster: &Cluster,
        batches: impl Iterator<Item = Range<u64>>,
        folder: Option<&Folder>,
        mut take: impl FnMut(Result<Played, MatchError>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, ClusterError> {
        let job = |blocks: Range<u64>| {
            let logged = folder.map_or_else(Vec::new, |folder| {
                let fixtures = self.fixtures(blocks.clone()).enumerate();
                fixtures.filter(|(_, fixture)| folder.has(fixture)).map(|(at, _)| at).collect()
            });
            Job { blocks, logged, labels: folder.map(Folder::labels) }
        };
        let complete = |(fixture, outcome): (Fixture, Option<Outcome>)| {
            let outcome = match outcome {
                Some(outcome) => Some(outcome),
                None => self.resume(&fixture, folder)?,
            };
            let gone = || ClusterError::Failed("a log was removed during the match".into());
            Ok((fixture, outcome.ok_or_else(gone)?))
        };
        cluster.run_in_order(
            batches.map(job),
            || self.stop.load(Relaxed),
            |(blocks, outcomes): Answer| {
                take(self.fixtures(blocks).zip(outcomes).map(complete).collect())
            },
        )
    }

    /// On a worker of a [cluster](Self::with_cluster), carries out a task of the same match.
    pub fn answer(&self, task: &[u8]) -> Result<Vec<u8>, ClusterError> {
        answer(task, |Job::<Labels> { blocks, logged, labels }| {
            let all = self.fixtures(blocks.clone()).enumerate();
            let fixtures: Vec<_> =
                all.filter(|(at, _)| !logged.contains(at)).map(|(_, fixture)| fixture).collect();
            let mut played = self.play(&fixtures, labels.as_ref(), || false);
            let outcome = |at| if logged.contains(&at) { None } else { played.next() };
            let outcomes = (0..fixtures.len() + logged.len()).map(outcome).collect();
            Ok::<Answer, Infallible>((blocks, outcomes))
        })
    }
}
