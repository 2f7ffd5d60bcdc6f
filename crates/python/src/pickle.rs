//! Pickling through versioned bytes. A class has `__reduce__` call [`reduced`], and a static method
//! `_restore` call [`restored`].

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::value_error;

/// What `__reduce__` returns for an `object` with this `state`.
pub fn reduced<'py>(
    object: &Bound<'py, PyAny>,
    state: &impl Serialize,
) -> PyResult<Bound<'py, PyTuple>> {
    (object.get_type().getattr("_restore")?, (shiai_wire::store(state),)).into_pyobject(object.py())
}

/// The state in a pickle.
pub fn restored<T: DeserializeOwned>(state: &[u8]) -> PyResult<T> {
    shiai_wire::restore(state).map_err(value_error)
}
