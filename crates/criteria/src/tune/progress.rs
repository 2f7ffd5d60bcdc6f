//! What a search has done, and what it found.

use serde::{Deserialize, Serialize};
use shiai_eval::Mean;

use crate::Criteria;

/// All that a search needs in order to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The seconds that its runs have taken.
    pub seconds: f64,
    /// The US dollars that they have spent.
    pub cost: f64,
    /// How often a game or a model broke.
    pub crashes: u64,
    /// The first criteria's return on each held-out seed, unless that episode broke.
    pub before: Vec<Option<f64>>,
    /// The seconds and dollars that those took.
    pub reserve: [f64; 2],
    /// Its races.
    pub generations: Vec<Generation>,
}

/// One race.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// How many ran against the best criteria so far.
    pub candidates: u64,
    /// Why each proposal that could not run was turned down.
    pub rejected: Vec<String>,
    /// The mean return of the best criteria so far, on this race's seeds.
    pub mean: f64,
    /// How far the last candidate left was ahead of that.
    pub lead: Option<f64>,
    /// Its file, if it took over.
    pub winner: Option<String>,
}

impl Progress {
    /// How many candidates have run.
    pub fn candidates(&self) -> u64 {
        self.generations.iter().map(|generation| generation.candidates).sum()
    }

    /// The file of the best criteria so far.
    pub fn best(&self, start: &Criteria) -> String {
        let winner = self.generations.iter().rev().find_map(|generation| generation.winner.clone());
        winner.unwrap_or_else(|| start.to_string())
    }
}

/// A mean return with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The mean.
    pub mean: f64,
    /// The interval.
    pub ci95: [f64; 2],
}

/// The first and the best criteria, on the same held-out seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The first criteria's return.
    pub before: Score,
    /// The best criteria's.
    pub after: Score,
    /// The difference, seed by seed.
    pub gain: Score,
    /// The number of seeds.
    pub held_out: u64,
}

impl Verdict {
    pub(super) fn new(before: &[Option<f64>], after: &[Option<f64>]) -> Verdict {
        let mut means = [Mean::default(); 3];
        for (before, after) in before.iter().zip(after).filter_map(|(a, b)| a.zip(*b)) {
            means.iter_mut().zip([before, after, after - before]).for_each(|(mean, x)| mean.add(x));
        }
        let [before, after, gain] = means.map(|mean| {
            let estimate = mean.estimate([f64::NEG_INFINITY, f64::INFINITY]);
            Score { mean: estimate.mean, ci95: estimate.interval() }
        });
        Verdict { before, after, gain, held_out: means[0].count() }
    }
}
