//! A batch of Rust environments.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use shiai_gym::{Autoreset, Batch, Outputs, Seeds, Space};

use super::actions::with_actions;
use super::convert::{options_of, raised};
use super::pictures::array_of;
use super::single::GymEnv;

/// A smaller batch keeps the GIL, as giving it up would take longer than the step.
const LARGE: usize = 1024;

type Rows<'py> = Bound<'py, PyArray2<f32>>;
type Column<'py, T> = Bound<'py, PyArray1<T>>;
type Stepped<'py> =
    (Rows<'py>, Column<'py, f64>, Column<'py, bool>, Column<'py, bool>, Option<Rows<'py>>);

/// A batch of Rust environments, which `shiai.gym` dresses as a vector env of Gymnasium's.
#[pyclass(module = "shiai._native")]
pub struct GymBatch {
    batch: Box<dyn Batch>,
    action_space: Space,
    /// The numbers of an observation.
    width: usize,
    model: Py<GymEnv>,
}

#[derive(FromPyObject)]
enum Seed {
    First(u128),
    Each(Vec<Option<u128>>),
}

impl GymBatch {
    fn rows<'py>(&self, py: Python<'py>, numbers: Vec<f32>) -> PyResult<Rows<'py>> {
        let shape = [numbers.len() / self.width, self.width];
        PyArray1::from_vec(py, numbers).reshape(shape)
    }
}

#[pymethods]
impl GymBatch {
    #[new]
    #[pyo3(signature = (model, count, autoreset="NextStep"))]
    fn new(model: Bound<'_, GymEnv>, count: usize, autoreset: &str) -> PyResult<GymBatch> {
        let autoreset: Autoreset =
            serde_json::from_value(autoreset.into()).map_err(crate::errors::value_error)?;
        let batch = model.try_borrow()?.env.batch(count, autoreset).map_err(raised)?;
        let (action_space, width) = (batch.spec().action_space.clone(), batch.width());
        Ok(GymBatch { batch, action_space, width, model: model.unbind() })
    }

    /// Start episodes in all, or in those that `mask` picks, and return every observation.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<Seed>,
        shared: bool,
        mask: Option<Vec<bool>>,
        options: &Bound<'_, PyDict>,
    ) -> PyResult<Rows<'py>> {
        let seeds = match &seed {
            None => Seeds::Keep,
            Some(Seed::First(seed)) if shared => Seeds::Shared(*seed),
            Some(Seed::First(seed)) => Seeds::From(*seed),
            Some(Seed::Each(each)) => Seeds::Each(each),
        };
        self.batch.reset(seeds, mask.as_deref(), &options_of(Some(options))?).map_err(raised)?;
        self.rows(py, self.batch.observations().map_err(raised)?)
    }

    /// Take an action in each. Return the observations, the rewards, both flags, and the last
    /// observations of the episodes that this step replaced.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Stepped<'py>> {
        let (py, count, batch) = (actions.py(), self.batch.count(), &mut *self.batch);
        let observations = PyArray2::zeros(py, [count, self.width], false);
        let rewards = PyArray1::zeros(py, count, false);
        let [terminated, truncated] = [(); 2].map(|()| PyArray1::zeros(py, count, false));
        let mut finals = Vec::new();
        {
            let (mut observations, mut rewards) = (observations.readwrite(), rewards.readwrite());
            let (mut terminated, mut truncated) = (terminated.readwrite(), truncated.readwrite());
            let outputs = Outputs {
                observations: observations.as_slice_mut()?,
                rewards: rewards.as_slice_mut()?,
                terminated: terminated.as_slice_mut()?,
                truncated: truncated.as_slice_mut()?,
                finals: &mut finals,
            };
            let stepped = with_actions(actions, &self.action_space, Some(count), |actions| {
                let step = || batch.step(actions, outputs);
                if count < LARGE { step() } else { py.detach(step) }
            });
            stepped?.map_err(raised)?;
        }
        let finals = (!finals.is_empty()).then(|| self.rows(py, finals)).transpose()?;
        Ok((observations, rewards, terminated, truncated, finals))
    }

    /// A picture of each.
    fn draw<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.batch.draw().map_err(raised)?.into_iter().map(|frame| array_of(py, frame)).collect()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let GymBatch { batch, model, .. } = &*this.try_borrow()?;
        (this.get_type(), (model, batch.count()), batch.save()).into_pyobject(this.py())
    }

    fn __setstate__(&mut self, state: &[u8]) -> PyResult<()> {
        self.batch.restore(state).map_err(raised)
    }
}
