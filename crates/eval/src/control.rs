//! Taking luck out of a mean, with a control variate.

use crate::mean::{Mean, Pairs};

/// A mean of samples that each come with a measure of luck whose expectation is zero.
///
/// From each sample it takes its luck times a slope. The slope is fitted to the earlier samples
/// alone, so it is independent of the luck that it multiplies: the mean has no bias at any length,
/// and a sequential test stays valid. Luck that explains nothing gets a slope near zero.
///
/// ```
/// let mut score = shiai_eval::Controlled::default();
/// for luck in [1.0, -1.0].repeat(500) {
///     score.add(10.0 + luck, luck);
/// }
/// assert!(score.adjusted().variance() < score.raw().variance() / 50.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controlled {
    pairs: Pairs,
    adjusted: Mean,
}

impl Controlled {
    /// Adds one sample. `luck` is in the sample's own unit: an estimate of how much chance added.
    #[inline]
    pub fn add(&mut self, sample: f64, luck: f64) {
        self.adjusted.add(sample - self.slope() * luck);
        self.pairs.add(luck, sample);
    }

    /// Near 1 if the luck is well measured. The limits keep a fit to a few samples harmless.
    fn slope(&self) -> f64 {
        let spread = self.pairs.x.variance();
        if self.pairs.x.count() < 4 || spread == 0.0 {
            return 0.0;
        }
        (self.pairs.covariance() / spread).clamp(0.0, 1.25)
    }

    /// The samples as they came.
    pub fn raw(&self) -> &Mean {
        &self.pairs.y
    }

    /// The samples less their luck.
    pub fn adjusted(&self) -> &Mean {
        &self.adjusted
    }
}
