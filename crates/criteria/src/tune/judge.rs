//! Playing a search's episodes, on threads or on a cluster.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use shiai_eval::{Cluster, ClusterError, run_in_order};

use super::search::Search;
use super::trial::{Sent, Trial};
use crate::{Agent, Error, Result, Turn, play};

/// How many states of an episode are kept at random, and how many of its last.
const SAMPLED: usize = 16;
const LAST: usize = 4;
/// Episodes in a row that may fail before the search gives up.
const FAILURES: u32 = 10;

/// The time and the sum spent at which play ends with [`Error::Spent`].
pub(super) type Limit = (Instant, f64);

/// An episode to be played.
type Job<'a> = (&'a Agent, u64, Option<Limit>);

fn used_up() -> Error {
    Error::Spent("the budget is used up".into())
}

fn is_mishap(error: &Error) -> bool {
    matches!(error, Error::Game(_) | Error::Model(_) | Error::Late(_))
}

pub(super) struct Judge<'a> {
    search: &'a Search<'a>,
    pub crashes: AtomicU64,
}

impl<'a> Judge<'a> {
    pub fn new(search: &'a Search<'a>) -> Judge<'a> {
        Judge { search, crashes: AtomicU64::new(0) }
    }

    fn episode(&self, (agent, seed, limit): Job) -> Result<Trial> {
        let Search { games, timing, wallet, stop, .. } = self.search;
        let (mut sampled, mut last) = (Vec::new(), VecDeque::new());
        let mut random = fastrand::Rng::with_seed(seed);
        let mut follow = |turn: &Turn| {
            match random.usize(..turn.episode.steps as usize) {
                _ if sampled.len() < SAMPLED => sampled.push(turn.state.clone()),
                slot @ ..SAMPLED => sampled[slot] = turn.state.clone(),
                _ => {}
            }
            last.drain(..usize::from(last.len() == LAST));
            let events = turn.outcome.events.clone();
            last.push_back((turn.state.clone(), turn.decision.choices(), events));
            match limit {
                _ if stop.load(Relaxed) => Err(Error::Stopped),
                Some((end, cost)) if Instant::now() > end || wallet.spent() > cost => {
                    Err(used_up())
                }
                _ => Ok(()),
            }
        };
        let episode = games.with(|game| play(game, agent, seed, *timing, &mut follow))?;
        Ok(Trial { total: episode.total, figures: episode.figures, sampled, last })
    }

    /// An episode whose game or model breaks is played once more.
    pub fn attempt(&self, job: Job) -> Result<Trial> {
        self.episode(job).or_else(|error| match error {
            // Ctrl-C also reaches the processes of a game.
            _ if self.search.stop.load(Relaxed) => Err(Error::Stopped),
            error if is_mishap(&error) => {
                self.crashes.fetch_add(1, Relaxed);
                self.episode(job)
            }
            error => Err(error),
        })
    }

    /// Has the cluster play the jobs, and hands their results to `take` in order.
    fn spread(
        &self,
        cluster: &Cluster,
        jobs: &[Job],
        mut take: impl FnMut(Result<Trial>) -> ControlFlow<Error>,
    ) -> ControlFlow<Error> {
        let (next, schema) = (Cell::new(0), self.search.start.schema);
        let is_late = || jobs[next.get()].2.is_some_and(|(end, _)| Instant::now() > end);
        let is_stopped = || self.search.stop.load(Relaxed);
        let tasks = jobs.iter().map(|(agent, seed, _)| (agent.criteria().to_string(), seed));
        let receive = |(trial, crashes): (Result<Trial<Sent>>, u64)| {
            next.set(next.get() + 1);
            self.crashes.fetch_add(crashes, Relaxed);
            take(trial.map(|trial| trial.arrived(schema)))
        };
        match cluster.run_in_order(tasks, || is_stopped() || is_late(), receive) {
            Ok(flow) => flow,
            Err(ClusterError::Failed(cause)) => Break(Error::Output(cause)),
            Err(ClusterError::Stopped) if is_stopped() => Break(Error::Stopped),
            Err(ClusterError::Stopped) => Break(used_up()),
        }
    }

    /// Plays the jobs in order until one fails for good. An episode that breaks twice counts as
    /// missing. For `proven` criteria, many of those are an error.
    fn each<'j>(
        &self,
        jobs: impl Iterator<Item = Job<'j>>,
        proven: bool,
    ) -> (Vec<Option<Trial>>, Option<Error>) {
        let (mut trials, mut failures, mut last) = (Vec::new(), 0, None);
        let take = |trial: Result<Trial>| {
            failures = if trial.is_ok() || !proven { 0 } else { failures + 1 };
            match trial {
                Err(error) if !is_mishap(&error) || failures >= FAILURES => return Break(error),
                Err(error) => {
                    last = Some(error);
                    trials.push(None);
                }
                Ok(trial) => trials.push(Some(trial)),
            }
            Continue(())
        };
        let flow = match self.search.cluster {
            Some(cluster) => self.spread(cluster, &jobs.collect::<Vec<_>>(), take),
            None => run_in_order(jobs, self.search.threads, |job, _| self.attempt(job), take),
        };
        let all_failed = last.filter(|_| proven && trials.iter().all(Option::is_none));
        (trials, flow.break_value().or(all_failed))
    }

    /// The episodes of the best criteria so far that did not break, and their seeds.
    pub fn standard(
        &self,
        best: &Agent,
        seeds: &[u64],
        limit: Limit,
    ) -> Result<(Vec<u64>, Vec<Trial>)> {
        let (trials, error) = self.each(seeds.iter().map(|&seed| (best, seed, Some(limit))), true);
        let whole = seeds.iter().zip(trials).filter_map(|(&seed, trial)| Some((seed, trial?)));
        error.map_or(Ok(whole.unzip()), Err)
    }

    /// Each candidate's episode on each seed.
    pub fn play(
        &self,
        agents: &[&Agent],
        seeds: &[u64],
        limit: Limit,
    ) -> Result<Vec<Vec<Option<Trial>>>> {
        let jobs =
            seeds.iter().flat_map(|&seed| agents.iter().map(move |&a| (a, seed, Some(limit))));
        let (trials, error) = self.each(jobs, false);
        let mut results: Vec<Vec<_>> = agents.iter().map(|_| Vec::new()).collect();
        for (index, trial) in trials.into_iter().enumerate() {
            results[index % agents.len()].push(trial);
        }
        error.map_or(Ok(results), Err)
    }

    /// The episodes of as many of the first seeds as the limit allows, and of at least two.
    pub fn test(
        &self,
        agent: &Agent,
        seeds: &[u64],
        limit: Option<Limit>,
    ) -> Result<Vec<Option<Trial>>> {
        let job = |(index, &seed)| (agent, seed, limit.filter(|_| index >= 2));
        match self.each(seeds.iter().enumerate().map(job), true) {
            (trials, None) => Ok(trials),
            (trials, Some(Error::Spent(_))) if trials.len() >= 2 => Ok(trials),
            (_, Some(error)) => Err(error),
        }
    }
}
