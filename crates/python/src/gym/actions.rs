//! Python's actions as those of a space.

use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use shiai_gym::{Actions, Space};

use crate::errors::value_error;

/// Calls `take` with the actions of a batch of `count`, or else with a single action. Their type
/// and shape are checked here, and their values by the environment.
pub fn with_actions<T>(
    value: &Bound<'_, PyAny>,
    space: &Space,
    count: Option<usize>,
    take: impl FnOnce(Actions) -> T,
) -> PyResult<T> {
    let own = if let Space::Box { shape, .. } = space { &shape[..] } else { &[] };
    let shape = || count.iter().chain(own).copied();
    if let Space::Discrete(_) = space {
        if let (None, Ok(index)) = (count, value.extract()) {
            return Ok(take(Actions::Discrete(&[index])));
        }
        let array = match exactly::<i64>(value, shape()) {
            Some(array) => array.clone(),
            None => converted(value, space, shape().collect(), b"iub", "whole numbers")?,
        };
        return Ok(take(Actions::Discrete(array.try_readonly()?.as_slice()?)));
    }
    let numbers = match exactly::<f32>(value, shape()) {
        Some(array) => array.to_vec()?.into_iter().map(f64::from).collect(),
        None => converted(value, space, shape().collect(), b"iuf", "numbers")?.to_vec()?,
    };
    Ok(take(Actions::Continuous(&numbers)))
}

/// The value, if it is already a plain array of this type and shape.
fn exactly<'a, 'py, T: Element>(
    value: &'a Bound<'py, PyAny>,
    shape: impl Iterator<Item = usize>,
) -> Option<&'a Bound<'py, PyArrayDyn<T>>> {
    let array = value.cast::<PyArrayDyn<T>>().ok()?;
    let is_plain = array.is_c_contiguous() && array.data().is_aligned();
    (is_plain && array.shape().iter().copied().eq(shape)).then_some(array)
}

/// A copy of anything that NumPy reads as an array of this shape and one of these kinds.
fn converted<'py, T: Element>(
    value: &Bound<'py, PyAny>,
    space: &Space,
    shape: Vec<usize>,
    kinds: &[u8],
    what: &str,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let py = value.py();
    let array: Bound<'_, PyUntypedArray> =
        py.import("numpy")?.call_method1("asarray", (value,))?.cast_into()?;
    if !kinds.contains(&array.dtype().kind()) {
        let found = value.repr()?.to_string();
        return Err(value_error(format_args!("actions of {space} are {what}, not {found:.200}")));
    }
    if array.shape() != shape {
        let (wanted, found) = (PyTuple::new(py, shape)?, PyTuple::new(py, array.shape())?);
        let cause = format_args!("expected actions of {space} in the shape {wanted}, not {found}");
        return Err(value_error(cause));
    }
    Ok(array.call_method1("astype", (numpy::dtype::<T>(py), "C"))?.cast_into()?)
}
