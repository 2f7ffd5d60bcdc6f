//! The mean of independent samples, and how sure it is.

use std::ops::AddAssign;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// Running sums of whole-number samples. They are exact, so the order in which threads add them
/// never changes a result.
///
/// ```
/// let mut sums = shiai_eval::Sums::default();
/// [1, 2, 3, 4, 5].into_iter().for_each(|sample| sums.add(sample));
/// let estimate = sums.estimate();
/// assert_eq!(estimate.mean, 3.0);
/// assert!((estimate.margin - 1.963).abs() < 0.001);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    count: u64,
    sum: i128,
    squares: i128,
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean of the samples; NaN if there are none.
    pub mean: f64,
    /// Half the width of the interval, by Student's t; infinite for fewer than two samples.
    pub margin: f64,
}

impl Sums {
    /// Adds one sample.
    pub fn add(&mut self, sample: i64) {
        *self += Sums { count: 1, sum: sample.into(), squares: i128::from(sample).pow(2) };
    }

    /// The mean of the samples.
    pub fn estimate(&self) -> Estimate {
        let n = self.count as f64;
        let variance =
            (i128::from(self.count) * self.squares - self.sum * self.sum) as f64 / (n * (n - 1.0));
        // Past this many degrees of freedom the quantile no longer changes, and is slow to find.
        let t = StudentsT::new(0.0, 1.0, (n - 1.0).min(1e5));
        let margin = t.map_or(f64::INFINITY, |t| t.inverse_cdf(0.975) * (variance / n).sqrt());
        Estimate { mean: self.sum as f64 / n, margin }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Sums) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl Estimate {
    /// The estimate for samples that were each divided by `divisor`.
    #[must_use]
    pub fn per(self, divisor: f64) -> Estimate {
        Estimate { mean: self.mean / divisor, margin: self.margin / divisor }
    }

    /// The interval, cut to the values that the mean can take.
    pub fn interval(self, least: f64, most: f64) -> [f64; 2] {
        [(self.mean - self.margin).max(least), (self.mean + self.margin).min(most)]
    }
}
