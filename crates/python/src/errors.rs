//! The exceptions.

use std::fmt::Display;

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

create_exception!(
    shiai.riichi,
    IllegalActionError,
    PyValueError,
    "An action that the rules do not allow, or from a seat that is not asked. The game is as it was."
);
create_exception!(
    shiai.riichi,
    BadEventError,
    PyValueError,
    "An MJAI event that is malformed, or cannot happen where it came. The game is as it was."
);

/// A `ValueError` with the cause's message.
pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("IllegalActionError", module.py().get_type::<IllegalActionError>())?;
    module.add("BadEventError", module.py().get_type::<BadEventError>())
}
