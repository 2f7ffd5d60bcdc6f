//! Errors as exceptions, and a dict as options.

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use shiai_gym::{Error, Options};

use crate::errors::value_error;

pyo3::import_exception!(gymnasium.error, ResetNeeded);

/// The exception for an error.
pub fn raised(error: Error) -> PyErr {
    match error {
        Error::Setup(cause) | Error::Action(cause) => value_error(cause),
        Error::ResetNeeded(cause) => ResetNeeded::new_err(cause),
        Error::Failed(cause) => PyRuntimeError::new_err(cause),
    }
}

/// The options in a dict, where NumPy's numbers count as Python's.
pub fn options_of(dict: Option<&Bound<'_, PyDict>>) -> PyResult<Options> {
    let option = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        let value = value.call_method0("tolist").unwrap_or(value);
        let json = crate::json::text(&value)
            .map_err(|cause| PyTypeError::new_err(format!("the option {name}: {cause}")))?;
        Ok((name.to_string(), serde_json::from_str(&json).map_err(value_error)?))
    };
    dict.into_iter().flatten().map(option).collect()
}
