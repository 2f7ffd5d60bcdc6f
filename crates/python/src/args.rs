//! Arguments that many calls take, checked once as they come in.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;

use crate::errors::value_error;

/// A whole number that must lie in `range`. `what` names it in the error.
pub fn bounded<T: TryFrom<i64>>(
    what: &str,
    number: i64,
    range: RangeInclusive<i64>,
) -> PyResult<T> {
    let fitting = T::try_from(number).ok().filter(|_| range.contains(&number));
    fitting.ok_or_else(|| {
        value_error(format_args!(
            "{what} is from {} to {}, not {number}",
            range.start(),
            range.end()
        ))
    })
}

/// A `TypeError` that says what was `expected` in place of `found`.
pub fn wrong_type(expected: impl Display, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().fully_qualified_name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(error) => error,
    }
}

/// A seed.
#[derive(Clone, Copy)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed given, or else a new one under 2⁵³, which JSON readers keep exact.
    pub fn or_random(seed: Option<Seed>) -> u64 {
        seed.map_or_else(|| RandomState::new().hash_one(std::process::id()) >> 11, |seed| seed.0)
    }
}

impl FromPyObject<'_, '_> for Seed {
    type Error = PyErr;

    fn extract(seed: Borrowed<'_, '_, PyAny>) -> PyResult<Seed> {
        seed.extract().map(Seed).map_err(|error: PyErr| {
            if error.is_instance_of::<PyOverflowError>(seed.py()) {
                value_error(format_args!("a seed is from 0 to 2**64 - 1, not {}", *seed))
            } else {
                error
            }
        })
    }
}
