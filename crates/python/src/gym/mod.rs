//! The native side of `shiai.gym`.

mod actions;
mod batch;
mod convert;
mod host;
mod pictures;
mod single;

use pyo3::prelude::*;
use shiai_gym::BUILT_IN;

use crate::errors::value_error;
pub use pictures::array_of;

/// The known id that `name` stands for, or a `ValueError` that suggests one.
#[pyfunction]
fn choose_env(name: &str, known: Vec<String>) -> PyResult<String> {
    shiai_riichi::choose("environment", name, known).map_err(value_error)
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
    module.add_function(wrap_pyfunction!(choose_env, module)?)?;
    module.add_function(wrap_pyfunction!(built_in_envs, module)?)
}
