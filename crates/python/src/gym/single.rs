//! One Rust environment.

use numpy::PyArray1;
use pyo3::exceptions::PyUserWarning;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pythonize::pythonize;
use shiai_gym::{Entry, Options, Random, Simulation, Space, Step};

use super::actions::with_actions;
use super::convert::{options_of, raised};
use super::pictures::array_of;
use crate::errors::value_error;

type Observation<'py> = Bound<'py, PyArray1<f32>>;

/// A Rust environment, which `shiai.gym` dresses as one of Gymnasium's.
#[pyclass(module = "shiai._native")]
pub struct GymEnv {
    pub env: Box<dyn Simulation>,
    action_space: Space,
    has_warned: bool,
}

/// The `np_random` of a Gymnasium environment, and what it raised.
struct Numpy<'a, 'py>(&'a Bound<'py, PyAny>, PyResult<()>);

impl Random for Numpy<'_, '_> {
    fn unit(&mut self) -> f64 {
        let py = self.0.py();
        let generator = self.0.getattr(intern!(py, "np_random"));
        let unit = generator.and_then(|rng| rng.call_method0(intern!(py, "random"))?.extract());
        unit.map_err(|error| self.1 = Err(error)).unwrap_or(0.5)
    }
}

impl GymEnv {
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Observation<'py>> {
        Ok(PyArray1::from_slice(py, &self.env.observation().map_err(raised)?))
    }
}

#[pymethods]
impl GymEnv {
    #[new]
    #[pyo3(signature = (id, options=None))]
    fn new(id: &str, options: Option<&Bound<'_, PyDict>>) -> PyResult<GymEnv> {
        let unknown = || value_error(format_args!("{id:?} is not a built-in environment"));
        let mut all = Options::from_iter([("max_episode_steps".into(), serde_json::Value::Null)]);
        all.extend(options_of(options)?);
        let env = Entry::find(id).ok_or_else(unknown)?.make(&all).map_err(raised)?;
        Ok(GymEnv { action_space: env.spec().action_space.clone(), env, has_warned: false })
    }

    /// Its spaces, names and texts.
    fn spec<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, self.env.spec())?)
    }

    /// Every setting, with its value.
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.env.settings())?)
    }

    /// Change these settings.
    fn configure(&mut self, options: &Bound<'_, PyDict>) -> PyResult<()> {
        self.env.configure(&options_of(Some(options))?).map_err(raised)
    }

    /// Start an episode with the random numbers of `owner.np_random`.
    fn reset<'py>(
        &mut self,
        owner: &Bound<'py, PyAny>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Observation<'py>> {
        let mut random = Numpy(owner, Ok(()));
        self.env.reset_with(&mut random, &options_of(options)?).map_err(raised)?;
        random.1.and_then(|()| self.observation(owner.py()))
    }

    /// Take an action, and return Gymnasium's five values.
    fn step<'py>(
        &mut self,
        owner: &Bound<'py, PyAny>,
        action: &Bound<'_, PyAny>,
    ) -> PyResult<(Observation<'py>, f64, bool, bool, Bound<'py, PyDict>)> {
        let (py, was_over, mut random) = (owner.py(), self.env.is_over(), Numpy(owner, Ok(())));
        let step = with_actions(action, &self.action_space, None, |action| {
            self.env.step_with(action, &mut random)
        });
        let Step { reward, terminated, truncated } = step?.map_err(raised)?;
        random.1?;
        if was_over && !std::mem::replace(&mut self.has_warned, true) {
            let message = c"step() was called after the episode had ended: call reset() first";
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), message, 2)?;
        }
        Ok((self.observation(py)?, reward, terminated, truncated, PyDict::new(py)))
    }

    /// The physical state, or None before the first reset.
    fn state(&self) -> Option<Vec<f64>> {
        self.env.state().map(<[f64]>::to_vec)
    }

    /// Replace the physical state.
    fn set_state(&mut self, state: Vec<f64>) -> PyResult<()> {
        self.env.set_state(&state).map_err(raised)
    }

    /// A picture of the present state.
    fn draw<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        array_of(py, self.env.draw().map_err(raised)?)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let env = &this.try_borrow()?.env;
        (this.get_type(), (&env.spec().id,), env.save()).into_pyobject(this.py())
    }

    fn __setstate__(&mut self, state: &[u8]) -> PyResult<()> {
        self.env.restore(state).map_err(raised)
    }
}
