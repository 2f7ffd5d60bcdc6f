//! Sines and cosines that equal the C library's to the last bit, as NumPy's do.
//!
//! A balanced pole or a double pendulum blows one wrong bit up into another episode within a few
//! hundred steps, so "nearly the same" would not give Gymnasium's trajectory.

/// The sine and the cosine of [`Dynamics::small_angle`](crate::Dynamics::small_angle).
pub type SinCos = (f64, f64);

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
pub(crate) fn exact(angle: f64) -> SinCos {
    (sin(angle), cos(angle))
}

/// The results of [`quick`] where it is sure, and else of [`exact`].
#[inline(always)]
pub(crate) fn sin_cos(angle: f64) -> SinCos {
    let (found, is_sure) = quick(angle);
    if is_sure { found } else { exact(angle) }
}

/// Taylor's series, with no branch so that it is vectorised, and whether to trust it. That is Ziv's
/// test: a result must round alike when moved either way by the sum of its own error and glibc's.
#[inline(always)]
pub(crate) fn quick(x: f64) -> (SinCos, bool) {
    const ULP: f64 = f64::EPSILON;
    let (size, xx) = (x.abs(), x * x);
    // The powers of x², with alternating signs, divided by these factorials.
    let series = |factorials: [f64; 5]| {
        let [a, b, c, d, e] = factorials.map(f64::recip);
        a - b * xx + xx * xx * (c - d * xx + e * (xx * xx))
    };
    let sin_rest = x * xx * (xx * series([120., 5040., 362880., 39916800., 6227020800.]) - 1. / 6.);
    let cos_rest = xx * xx * series([24., 720., 40320., 3628800., 479001600.]) - 0.5 * xx;

    // From 0.126 on, glibc's sine starts from a table with steps of 1/128, as its cosine does.
    let table = if size < 0.125 { size / 2048.0 } else { 1.0 / 200.0 };
    let sin_error = ULP * (3.0 * sin_rest.abs() + table);
    let cos_error = ULP * (1.0 / 32768.0 + size / 128.0 - 1.125 * cos_rest);
    let (sin, cos) = (x + (sin_rest + sin_error), 1.0 + (cos_rest + cos_error));
    let rounds_alike = (sin == x + (sin_rest - sin_error)) & (cos == 1.0 + (cos_rest - cos_error));
    ((sin, cos), rounds_alike & (size <= 0.25))
}

#[cfg(all(test, target_env = "gnu"))]
mod tests {
    use super::*;
    use crate::{Random, Rng};

    #[test]
    fn quick_results_are_exact_or_unsure() {
        let (mut rng, mut unsure) = (Rng::new(1), 0);
        for widest in [1e-4, 0.01, 0.05, 0.13, 0.26] {
            for _ in 0..4_000_000 {
                let angle = rng.uniform(-widest, widest);
                let (found, is_sure) = quick(angle);
                assert!(!is_sure || found == exact(angle), "{angle}");
                unsure += u32::from(!is_sure);
            }
        }
        assert!(unsure < 1_000_000, "{unsure}");
    }
}
