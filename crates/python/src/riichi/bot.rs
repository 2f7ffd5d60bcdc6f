//! The built-in bots, for `shiai.riichi.agents`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use shiai_agents::{Agent, BotKind};
use shiai_riichi::View;

use super::action::Action;
use super::observation::Observation;
use crate::errors::{IllegalActionError, value_error};

/// The built-in bot with this name.
#[pyclass(module = "shiai._native", frozen, eq)]
#[derive(PartialEq)]
pub struct Bot(BotKind);

type Candidates<'py> = Vec<(Bound<'py, Action>, f32, f32)>;

fn deciding(obs: &Observation) -> PyResult<View<'_>> {
    let view = obs.view()?;
    let idle = || IllegalActionError::new_err(format!("{} is not being asked to act", view.seat()));
    if view.legal().is_empty() { Err(idle()) } else { Ok(view) }
}

#[pymethods]
impl Bot {
    #[new]
    fn new(name: &str) -> PyResult<Bot> {
        name.parse().map(Bot).map_err(value_error)
    }

    /// Its choice; a random one follows from `seed`.
    fn act<'py>(&self, obs: &Bound<'py, Observation>, seed: u64) -> PyResult<Bound<'py, Action>> {
        obs.get().listed(obs.py(), self.0.bot(seed).act(&deciding(obs.get())?))
    }

    /// Its choice, its reason, and each option with its score and probability.
    fn explain<'py>(
        &self,
        obs: &Bound<'py, Observation>,
        seed: u64,
    ) -> PyResult<(Bound<'py, Action>, String, Candidates<'py>)> {
        let opinion = self.0.bot(seed).explain(&deciding(obs.get())?);
        let listed = |action| obs.get().listed(obs.py(), action);
        let options = opinion
            .candidates
            .iter()
            .map(|one| Ok((listed(one.action)?, one.score, one.probability)));
        let options = options.collect::<PyResult<_>>()?;
        Ok((listed(opinion.action)?, opinion.reason, options))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Bot>(), (self.0.to_string(),)).into_pyobject(py)
    }
}
