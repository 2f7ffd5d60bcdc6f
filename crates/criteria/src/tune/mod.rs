//! The search for better criteria.
//!
//! Each generation races a few changes of the best criteria so far on fresh, shared seeds. The
//! weaker half drops out after each heat, and the last one left takes over only if it is clearly
//! ahead. In the end the first and the best criteria are compared on seeds that no race used.

mod advice;
mod chart;
mod judge;
mod mutate;
mod progress;
mod search;
mod trial;

use std::convert::Infallible;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use shiai_eval::{ClusterError, Mean, answer, derive_seed};

pub use advice::Adviser;
pub use chart::chart;
pub use progress::{Generation, Progress, Score, Verdict};
pub use search::Search;

use crate::{Agent, Error, Result};
use judge::{Judge, Limit};
use mutate::Mutator;

/// The candidates of a generation.
const FIELD: usize = 8;
/// How many standard errors a finalist must be ahead by. A search gains more from many likely
/// steps than from a few certain ones, and the held-out seeds judge the sum.
const LEAD: f64 = 1.5;
/// Generations in a row without a new idea, after which there is nothing left to try.
const BARREN: u32 = 20;

/// A candidate in a race.
struct Runner {
    agent: Agent,
    /// How far it is ahead of the best criteria so far, seed by seed.
    lead: Mean,
}

impl Search<'_> {
    /// Goes on from `progress` until a budget is used up. `save` is called with each new winner,
    /// at most once a second otherwise, and at the end.
    pub fn run(
        &self,
        progress: &mut Progress,
        mut save: impl FnMut(&Progress) -> Result<()>,
    ) -> Result<Verdict> {
        let (started, earlier) = (Instant::now(), progress.seconds);
        self.wallet.adjust(progress.cost);
        let judge = Judge::new(self);
        let mut saved = started;
        let mut note = |progress: &mut Progress, matters: bool| {
            progress.seconds = earlier + started.elapsed().as_secs_f64();
            progress.cost = self.wallet.spent();
            progress.crashes += judge.crashes.swap(0, Relaxed);
            if matters || saved.elapsed().as_secs() > 0 {
                saved = Instant::now();
                save(progress)?;
            }
            Ok(())
        };
        let verdict = self.search(&judge, progress, &mut note);
        note(progress, true).and(verdict)
    }

    /// On a worker of the [`cluster`](Self::cluster), carries out a task of the same search.
    pub fn answer(&self, task: &[u8]) -> Result<Vec<u8>, ClusterError> {
        let (judge, mut agents) = (Judge::new(self), Vec::<(String, Result<Agent>)>::new());
        answer(task, |(text, seed): (String, u64)| {
            let at = agents.iter().position(|(known, _)| *known == text).unwrap_or_else(|| {
                agents.push((text.clone(), self.agent(&text)));
                agents.len() - 1
            });
            let agent = agents[at].1.as_ref().map_err(Error::clone);
            let trial = agent.and_then(|agent| judge.attempt((agent, seed, None)));
            Ok::<_, Infallible>((trial, judge.crashes.swap(0, Relaxed)))
        })
    }

    fn search(
        &self,
        judge: &Judge,
        progress: &mut Progress,
        note: &mut dyn FnMut(&mut Progress, bool) -> Result<()>,
    ) -> Result<Verdict> {
        let seeds = |stream: u64, count: usize| -> Vec<u64> {
            let stream = derive_seed(self.seed, stream);
            (0..count as u64).map(|index| derive_seed(stream, index)).collect()
        };
        let (first, held_out) = (self.agent(&self.start.to_string())?, seeds(0, 2 * self.episodes));
        let left = |progress: &Progress| self.time.as_secs_f64() - progress.seconds;
        let until = |seconds: f64| Instant::now() + Duration::from_secs_f64(seconds.max(0.0));

        // The first criteria's test comes first, and shows what must be kept for the last one.
        if progress.before.is_empty() {
            let (started, spent) = (Instant::now(), self.wallet.spent());
            let limit = (until(left(progress) / 4.0), self.wallet.cap() / 4.0);
            let trials = judge.test(&first, &held_out, Some(limit))?;
            progress.before = trials.iter().map(|trial| Some(trial.as_ref()?.total)).collect();
            progress.reserve = [started.elapsed().as_secs_f64(), self.wallet.spent() - spent];
            note(progress, true)?;
        }
        let [mut seconds, cost] = progress.reserve;
        let mut barren = 0;
        while progress.candidates() < self.candidates && barren < BARREN {
            let limit = (until(left(progress) - 1.2 * seconds), self.wallet.cap() - 1.5 * cost);
            let best = self.agent(progress.best(self.start).as_str())?;
            let stream = 1 + progress.generations.len() as u64;
            let (size, seeds) =
                (self.candidates - progress.candidates(), seeds(stream, self.episodes));
            let (generation, pace) = match self.race(judge, &best, &seeds, size, limit) {
                Err(Error::Spent(_)) => break,
                outcome => outcome?,
            };
            // Better criteria may play longer episodes.
            seconds = seconds.max(pace * progress.before.len() as f64);
            barren = if generation.candidates == 0 { barren + 1 } else { 0 };
            let has_winner = generation.winner.is_some();
            progress.generations.push(generation);
            note(progress, has_winner)?;
        }

        let (before, best) = (&progress.before, progress.best(self.start));
        if best == self.start.to_string() {
            return Ok(Verdict::new(before, before));
        }
        let after = judge.test(&self.agent(&best)?, &held_out[..before.len()], None)?;
        let after: Vec<_> = after.iter().map(|trial| Some(trial.as_ref()?.total)).collect();
        Ok(Verdict::new(before, &after))
    }

    /// One generation of up to `size` candidates, and the seconds that an episode of `best` takes.
    fn race(
        &self,
        judge: &Judge,
        best: &Agent,
        seeds: &[u64],
        size: u64,
        limit: Limit,
    ) -> Result<(Generation, f64)> {
        let started = Instant::now();
        let (seeds, standard) = judge.standard(best, seeds, limit)?;
        let pace = started.elapsed().as_secs_f64() / seeds.len() as f64;
        let mean = standard.iter().map(|trial| trial.total).sum::<f64>() / seeds.len() as f64;
        let mut generation = Generation { mean, ..Generation::default() };

        let size = FIELD.min(size as usize);
        let mut mutator = Mutator::new(best.criteria(), &standard, seeds[0]);
        let mut field = Vec::new();
        for attempt in (0..size).take_while(|_| Instant::now() < limit.0) {
            let Some(adviser) = self.adviser else { break };
            if self.stop.load(Relaxed) || self.wallet.spent() > limit.1 {
                break;
            }
            let advice = advice::ask(adviser, best.criteria(), &standard, attempt);
            match advice.and_then(|text| self.agent(&text)) {
                Ok(agent) if mutator.is_new(agent.criteria()) => field.push(agent),
                Err(error @ (Error::Refused(_) | Error::Spent(_))) => return Err(error),
                Ok(_) => generation.rejected.push("it was proposed before".into()),
                Err(error) => generation.rejected.push(error.to_string()),
            }
        }
        let mutants = std::iter::from_fn(|| mutator.propose()).take(size - field.len());
        field.extend(mutants.flat_map(|criteria| self.agent(&criteria.to_string())));
        generation.candidates = field.len() as u64;

        let runner = |agent| Runner { agent, lead: Mean::default() };
        let (mut field, mut played): (Vec<Runner>, _) =
            (field.into_iter().map(runner).collect(), 0);
        for halvings in (0..=FIELD.ilog2()).rev() {
            let heat = &seeds[played..seeds.len().div_ceil(1 << halvings)];
            let agents: Vec<&Agent> = field.iter().map(|runner| &runner.agent).collect();
            let mut results = judge.play(&agents, heat, limit)?.into_iter();
            // Criteria that break the game do not get to skip those seeds.
            field.retain_mut(|runner| {
                let mut pairs = results.next().into_iter().flatten().zip(&standard[played..]);
                pairs.all(|(own, best)| {
                    own.map(|own| runner.lead.add(own.total - best.total)).is_some()
                })
            });
            played += heat.len();
            let ahead = |runner: &Runner| runner.lead.mean();
            field.sort_by(|a, b| ahead(b).total_cmp(&ahead(a)));
            field.truncate(1 << halvings.saturating_sub(1));
            // After half of the seeds, one that is behind will hardly end clearly ahead.
            if halvings == 1 && field.first().is_some_and(|runner| ahead(runner) <= 0.0) {
                break;
            }
        }
        if let Some(Runner { agent, lead }) = field.first() {
            let error = (lead.variance() / lead.count() as f64).sqrt();
            generation.lead = Some(lead.mean()).filter(|lead| lead.is_finite());
            let wins = played == seeds.len() && lead.mean() > LEAD * error;
            generation.winner = wins.then(|| agent.criteria().to_string());
        }
        Ok((generation, pace))
    }
}
