//! The mean of independent samples, and how sure it is.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance that an interval misses on one side.
const TAIL: f64 = 0.025;

/// The least and the most that a sample can be. An infinite bound leaves Student's margin as it is.
pub type Bounds = [f64; 2];

/// A mean with its 95% interval.
///
/// The interval is Student's, widened for what the samples may not have shown yet. After n
/// samples, a value at either bound could still have any chance p with (1 − p)ⁿ > 2.5%, which is
/// about 3.7 / n. Its pull on the mean is added to Student's margin in quadrature. That fades on
/// long runs, and keeps the interval honest when samples are few, skewed or all the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean of the samples; NaN if there are none.
    pub mean: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    fn new(mean: f64, variance: f64, samples: f64, chances: f64, bounds: Bounds) -> Estimate {
        let [least, most] = bounds;
        let mean = mean.clamp(least, most);
        // Past this many degrees of freedom the quantile no longer changes, and is slow to find.
        let Ok(student) = StudentsT::new(0.0, 1.0, (samples - 1.0).min(1e4)) else {
            return Estimate { mean, low: least, high: most };
        };
        let margin = student.inverse_cdf(1.0 - TAIL) * (variance / samples).sqrt();
        let unseen = 1.0 - TAIL.powf(1.0 / chances);
        let pull = |distance: f64| if distance.is_finite() { unseen * distance } else { 0.0 };
        let low = mean - margin.hypot(pull(mean - least));
        let high = mean + margin.hypot(pull(most - mean));
        Estimate { mean, low: low.max(least), high: high.min(most) }
    }

    /// The interval's two ends.
    pub fn interval(&self) -> [f64; 2] {
        [self.low, self.high]
    }
}

/// Running sums of samples.
///
/// ```
/// let mut wins = shiai_eval::Mean::default();
/// (0..100).for_each(|_| wins.add(1.0));
/// let estimate = wins.estimate([0.0, 1.0]);
/// assert_eq!((estimate.mean, estimate.high), (1.0, 1.0));
/// assert!((estimate.low - 0.964).abs() < 0.001); // a hundred wins do not prove that it always wins
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mean {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Mean {
    /// Adds one sample.
    #[inline]
    pub fn add(&mut self, sample: f64) {
        self.count += 1.0;
        self.sum += sample;
        self.squares += sample * sample;
    }

    /// The number of samples.
    pub fn count(&self) -> u64 {
        self.count as u64
    }

    /// The mean of the samples; NaN if there are none.
    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }

    /// The variance of one sample; 0 for fewer than two.
    pub fn variance(&self) -> f64 {
        (self.squares_about(self.mean()) / (self.count - 1.0).max(1.0)).max(0.0)
    }

    /// The mean with its interval.
    pub fn estimate(&self, bounds: Bounds) -> Estimate {
        Estimate::new(self.mean(), self.variance(), self.count, self.count, bounds)
    }

    /// The sum of the samples' squared distances from `centre`.
    pub(crate) fn squares_about(&self, centre: f64) -> f64 {
        self.squares - centre * (2.0 * self.sum - centre * self.count)
    }

    /// The sums of a run this many times as long that went just the same.
    pub(crate) fn times(&self, factor: f64) -> Mean {
        Mean { count: self.count * factor, sum: self.sum * factor, squares: self.squares * factor }
    }
}

/// Running sums of pairs of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pairs {
    pub x: Mean,
    pub y: Mean,
    pub products: f64,
}

impl Pairs {
    #[inline]
    pub fn add(&mut self, x: f64, y: f64) {
        self.x.add(x);
        self.y.add(y);
        self.products += x * y;
    }

    pub fn covariance(&self) -> f64 {
        (self.products - self.x.sum * self.y.mean()) / (self.x.count - 1.0).max(1.0)
    }
}

/// The share of trials that are hits, where samples are independent but one sample's trials are
/// not, and their number varies. The variance is by the delta method.
///
/// ```
/// let mut rate = shiai_eval::Rate::default();
/// [(1.0, 8.0), (3.0, 12.0)].into_iter().for_each(|(hits, trials)| rate.add(hits, trials));
/// assert_eq!(rate.estimate(1).mean, 0.2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate(Pairs);

impl Rate {
    /// Adds one sample.
    #[inline]
    pub fn add(&mut self, hits: f64, trials: f64) {
        self.0.add(trials, hits);
    }

    /// The rate with its interval. A sample has `parts` parts, such as games, and what has not
    /// been seen yet is taken to fill at most one of them with hits or with misses.
    pub fn estimate(&self, parts: usize) -> Estimate {
        let Pairs { x: trials, y: hits, .. } = self.0;
        let rate = hits.sum / trials.sum;
        let spread =
            hits.variance() - rate * (2.0 * self.0.covariance() - rate * trials.variance());
        let variance = spread.max(0.0) / trials.mean().powi(2);
        Estimate::new(rate, variance, hits.count, hits.count * parts as f64, [0.0, 1.0])
    }
}
