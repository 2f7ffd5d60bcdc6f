//! What the samples say about their mean.

use crate::mean::{Bounds, Mean};

/// The most that either kind of error may happen.
const ERROR_RATE: f64 = 0.05;

/// Asks whether a mean is above or below `par`, or too close to it to matter.
///
/// If the mean is at par, it is called [`Above`](Verdict::Above) or [`Below`](Verdict::Below) at
/// most 5% of the time. If it is `margin` or more away, it is called [`Level`](Verdict::Level) at
/// most 5% of the time.
///
/// ```
/// use shiai_eval::{Mean, Test, Verdict};
///
/// let test = Test { par: 0.5, margin: 0.05, bounds: [0.0, 1.0], sequential: true };
/// let mut wins = Mean::default();
/// while test.verdict(&wins).is_none() {
///     wins.add(1.0);
/// }
/// assert_eq!((test.verdict(&wins), wins.count()), (Some(Verdict::Above), 12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// The mean if there is no difference.
    pub par: f64,
    /// The least difference that matters.
    pub margin: f64,
    /// What a sample can be.
    pub bounds: Bounds,
    /// Whether the error rates must hold for a run that asks after every sample and stops at the
    /// first verdict. Otherwise they hold for a length chosen beforehand, which needs fewer samples.
    pub sequential: bool,
}

/// The answer of a [`Test`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The mean is below par.
    Below,
    /// The mean is above par.
    Above,
    /// The mean is within the margin of par.
    Level,
}

impl Test {
    /// The verdict, or `None` if the samples cannot tell yet.
    pub fn verdict(&self, samples: &Mean) -> Option<Verdict> {
        let mean = samples.mean();
        let fixed = (!self.sequential).then(|| samples.estimate(self.bounds));
        let rules_out = |value: f64| match fixed {
            Some(estimate) => value < estimate.low || value > estimate.high,
            None => self.mixture_rules_out(samples, value),
        };
        if rules_out(self.par) {
            return Some(if mean < self.par { Verdict::Below } else { Verdict::Above });
        }
        let near = (mean - self.par).abs() < self.margin;
        (near && rules_out(self.par - self.margin) && rules_out(self.par + self.margin))
            .then_some(Verdict::Level)
    }

    /// Robbins's normal-mixture test, in its self-normalised form. With S the sum of the samples'
    /// distances from `value` and V the sum of their squares, √(ρ / (V + ρ)) · exp(S² / 2(V + ρ))
    /// ever reaches 1 / α with a chance of at most α. That is exact for symmetric samples. For
    /// skewed ones, ρ stands for a few samples at the bounds that have not come yet.
    fn mixture_rules_out(&self, samples: &Mean, value: f64) -> bool {
        let rho = (self.bounds[1] - self.bounds[0]).powi(2) * 2.0;
        let sum = (samples.mean() - value) * samples.count() as f64;
        let spread = samples.squares_about(value) + rho;
        sum * sum > spread * (spread / (rho * ERROR_RATE * ERROR_RATE)).ln()
    }

    /// About how many more samples would bring a verdict, if they went like those so far. `None`
    /// if there are too few to go by.
    pub fn samples_needed(&self, samples: &Mean) -> Option<u64> {
        let factors = (0..600).map(|step| 1.05_f64.powi(step));
        let mut enough = factors.filter(|&factor| self.verdict(&samples.times(factor)).is_some());
        let factor = (samples.count() >= 2).then(|| enough.next())??;
        Some(((factor - 1.0) * samples.count() as f64).ceil() as u64)
    }
}
