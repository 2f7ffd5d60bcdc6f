//! The native side of `shiai.gym`.

mod actions;
mod batch;
mod host;
mod pictures;
mod single;

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use shiai_gym::{BUILT_IN, Error, Options};

use crate::errors::value_error;
pub use pictures::array_of;

pyo3::import_exception!(gymnasium.error, ResetNeeded);

/// The exception for an error.
fn raised(error: Error) -> PyErr {
    match error {
        Error::Setup(cause) | Error::Action(cause) => value_error(cause),
        Error::ResetNeeded(cause) => ResetNeeded::new_err(cause),
        Error::Failed(cause) => PyRuntimeError::new_err(cause),
    }
}

/// The options in a dict, where NumPy's numbers count as Python's.
fn options_of(dict: Option<&Bound<'_, PyDict>>) -> PyResult<Options> {
    let option = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        let value = value.call_method0("tolist").unwrap_or(value);
        let json = crate::json::text(&value)
            .map_err(|cause| PyTypeError::new_err(format!("the option {name}: {cause}")))?;
        Ok((name.to_string(), serde_json::from_str(&json).map_err(value_error)?))
    };
    dict.into_iter().flatten().map(option).collect()
}

/// The id, time limit and reward threshold of each Rust environment.
#[pyfunction]
fn built_in_envs() -> Vec<(&'static str, u32, Option<f64>)> {
    BUILT_IN
        .iter()
        .map(|entry| (entry.id, entry.max_episode_steps, entry.reward_threshold))
        .collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    shiai_gym::provide_host(&host::PythonHost);
    module.add_class::<single::GymEnv>()?;
    module.add_class::<batch::GymBatch>()?;
    pictures::register(module)?;
    module.add_function(wrap_pyfunction!(built_in_envs, module)?)
}
