//! Calls from the command into the package.

use pyo3::exceptions::{PyImportError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::Value;

/// What an exception says, without its class.
pub fn message(py: Python<'_>, error: &PyErr) -> String {
    error.value(py).to_string()
}

/// Calls a function of a module with keywords. A missing package or a `ValueError` is wrong usage.
pub fn call<T>(
    module: &str,
    function: &str,
    keywords: &Value,
    read: impl FnOnce(Bound<'_, PyAny>) -> PyResult<T>,
) -> anyhow::Result<T> {
    Python::attach(|py| {
        let attempt = || {
            let keywords = pythonize::pythonize(py, keywords)?.cast_into::<PyDict>()?;
            read(py.import(module)?.call_method(function, (), Some(&keywords))?)
        };
        attempt().map_err(|error| {
            match error.is_instance_of::<PyValueError>(py)
                || error.is_instance_of::<PyImportError>(py)
            {
                true => shiai::usage(message(py, &error)),
                false => anyhow::anyhow!(message(py, &error)),
            }
        })
    })
}

pub fn train(method: &str, keywords: Value) -> anyhow::Result<Value> {
    call("shiai.train", method, &keywords, |report| Ok(pythonize::depythonize(&report)?))
}
