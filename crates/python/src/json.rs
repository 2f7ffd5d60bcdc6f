//! Python's dicts and lists as JSON.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString, PyTuple};
use serde::ser::{Error, Serialize, Serializer};

/// How deep containers may nest. It also ends a container that holds itself.
const MAX_DEPTH: usize = 32;

/// The JSON of a value, or why it has none. Anything with `__index__` is an int, as NumPy's are.
pub fn text(value: &Bound<'_, PyAny>) -> Result<String, String> {
    serde_json::to_string(&Value(value.clone(), 0)).map_err(|error| error.to_string())
}

struct Value<'py>(Bound<'py, PyAny>, usize);

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (value, inner) = (&self.0, |item| Value(item, self.1 + 1));
        if let Ok(text) = value.cast::<PyString>() {
            out.serialize_str(text.to_str().map_err(Error::custom)?)
        } else if let Ok(flag) = value.cast::<PyBool>() {
            out.serialize_bool(flag.is_true())
        } else if value.is_none() {
            out.serialize_none()
        } else if let Ok(number) = value.cast::<PyFloat>() {
            out.serialize_f64(number.value())
        } else if self.1 == MAX_DEPTH {
            Err(Error::custom(format_args!("values nest more than {MAX_DEPTH} deep")))
        } else if let Ok(dict) = value.cast::<PyDict>() {
            let dict = dict.copy().map_err(Error::custom)?;
            out.collect_map(dict.iter().map(|(key, item)| (inner(key), inner(item))))
        } else if let Ok(list) = value.cast::<PyList>() {
            out.collect_seq(list.iter().map(inner))
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            out.collect_seq(tuple.iter().map(inner))
        } else if let Ok(number) = value.extract::<i128>() {
            out.serialize_i128(number)
        } else {
            Err(Error::custom(format_args!("{} has no form in JSON", value.get_type())))
        }
    }
}
