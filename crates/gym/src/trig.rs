//! Sines and cosines that equal the C library's to the last bit, as NumPy's do.
//!
//! A balanced pole or a double pendulum blows one wrong bit up into another episode within a few
//! hundred steps, so "nearly the same" would not give Gymnasium's trajectory.

/// The sine and cosine for [`Dynamics::step`](crate::Dynamics::step), in a form that a batch can
/// vectorise. It is quick for angles of up to a quarter of a radian; for wider ones, a batch is
/// faster with `f64::sin_cos`.
pub trait Trig {
    /// The sine and the cosine.
    fn sin_cos(&mut self, angle: f64) -> (f64, f64);
}

// Inlined, these two would be merged into `sincos`, which now and then rounds the other way.
#[inline(never)]
pub(crate) fn sin(angle: f64) -> f64 {
    angle.sin()
}

#[inline(never)]
pub(crate) fn cos(angle: f64) -> f64 {
    angle.cos()
}

/// Asks the C library.
pub(crate) struct Exact;

impl Trig for Exact {
    #[inline]
    fn sin_cos(&mut self, angle: f64) -> (f64, f64) {
        (sin(angle), cos(angle))
    }
}

/// Taylor's series with no branch, and Ziv's rounding test: a result is trusted if it rounds alike
/// when moved either way by the sum of its own error and glibc's. The few steps that are `unsure`
/// must be made again with [`Exact`].
#[derive(Default)]
pub(crate) struct Quick {
    pub unsure: bool,
}

impl Trig for Quick {
    #[inline(always)]
    fn sin_cos(&mut self, x: f64) -> (f64, f64) {
        const ULP: f64 = f64::EPSILON;
        let (size, xx) = (x.abs(), x * x);
        // `terms` are the factorials that divide the powers of x², whose signs alternate.
        let series =
            |terms: [f64; 5]| terms.iter().rev().fold(0.0, |sum, term| 1.0 / term - xx * sum);
        let sin_rest =
            x * xx * (xx * series([120., 5040., 362880., 39916800., 6227020800.]) - 1.0 / 6.0);
        let cos_rest = xx * xx * series([24., 720., 40320., 3628800., 479001600.]) - 0.5 * xx;

        // From 0.126 on, glibc's sine starts from a table with steps of 1/128, as its cosine does.
        let table = if size < 0.125 { size / 2048.0 } else { 1.0 / 200.0 };
        let sin_error = ULP * (3.0 * sin_rest.abs() + table);
        let cos_error = ULP * (1.0 / 32768.0 + size / 128.0 - 1.125 * cos_rest);
        let (sin, cos) = (x + (sin_rest + sin_error), 1.0 + (cos_rest + cos_error));
        let rounds_alike =
            (sin == x + (sin_rest - sin_error)) & (cos == 1.0 + (cos_rest - cos_error));
        self.unsure |= !(rounds_alike & (size <= 0.25));
        (sin, cos)
    }
}

#[cfg(all(test, target_env = "gnu"))]
mod tests {
    use super::*;
    use crate::{Random, Rng};

    #[test]
    fn quick_results_are_exact_or_unsure() {
        let (mut rng, mut unsure) = (Rng::new(1), 0);
        for widest in [1e-4, 0.01, 0.05, 0.13, 0.26] {
            for _ in 0..1_000_000 {
                let (angle, mut quick) = (rng.uniform(-widest, widest), Quick::default());
                let found = quick.sin_cos(angle);
                assert!(quick.unsure || found == Exact.sin_cos(angle), "{angle}");
                unsure += u32::from(quick.unsure);
            }
        }
        assert!(unsure < 250_000, "{unsure}");
    }
}
