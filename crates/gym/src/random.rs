//! Random numbers, the same as NumPy's for the same seed.

use std::hash::{BuildHasher, RandomState};

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng as _;
use serde::{Deserialize, Serialize};

/// A source of random numbers.
pub trait Random {
    /// A number from 0 to just under 1.
    fn unit(&mut self) -> f64;

    /// A number from `low` to just under `high`.
    fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }
}

/// The generator of `numpy.random.default_rng`, which Gymnasium uses.
///
/// ```
/// use shiai_gym::{Random, Rng};
///
/// assert_eq!(Rng::new(42).unit(), 0.7739560485559633);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rng(Pcg64);

impl Rng {
    /// The generator of a seed, which is spread over the state as NumPy's `SeedSequence` does.
    pub fn new(seed: u128) -> Rng {
        let hasher = |mut key: u32, factor: u32| {
            move |word: u32| {
                let word = word ^ key;
                key = key.wrapping_mul(factor);
                let word = word.wrapping_mul(key);
                word ^ word >> 16
            }
        };
        let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
        let mut pool = [0, 32, 64, 96].map(|shift| hash((seed >> shift) as u32));
        for from in 0..4 {
            for to in (0..4).filter(|&to| to != from) {
                let kept = pool[to].wrapping_mul(0xca01_f9dd);
                let mixed = kept.wrapping_sub(hash(pool[from]).wrapping_mul(0x4973_f715));
                pool[to] = mixed ^ mixed >> 16;
            }
        }
        let mut hash = hasher(0x8b51_f9dd, 0x58f3_8ded);
        let mut number = || {
            let [a, b, c, d] = pool.map(|word| u128::from(hash(word)));
            b << 96 | a << 64 | d << 32 | c
        };
        Rng(Pcg64::new(number(), number()))
    }

    /// A generator that is different each time.
    pub fn unseeded() -> Rng {
        Rng::new(RandomState::new().hash_one(std::process::id()).into())
    }

    /// The draws of one column, when this generator fills a table of `columns` row by row. Once
    /// column 0 is drawn, its generator stands at the end of the table.
    pub(crate) fn column(&self, index: usize, columns: usize) -> Column {
        let mut rng = self.clone();
        rng.0.advance(index as u128);
        Column { rng, columns }
    }
}

impl Random for Rng {
    #[inline]
    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// See [`Rng::column`].
pub(crate) struct Column {
    pub rng: Rng,
    columns: usize,
}

impl Random for Column {
    fn unit(&mut self) -> f64 {
        let unit = self.rng.unit();
        self.rng.0.advance(self.columns as u128 - 1);
        unit
    }
}
