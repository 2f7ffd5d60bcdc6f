//! `BatchEnv` and `BatchStep`.

use numpy::ndarray::Dimension;
use numpy::{
    Element, PyArray, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayMethods, PyReadwriteArray,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use serde::{Deserialize, Serialize};
use shiai_agents::BotKind;
use shiai_agents::batch::{BadBatch, Batch, Config, Outputs, Progress};
use shiai_riichi::{Action, Mode, PerSeat, Rules};

use super::features::encoder;
use super::observation::Observation;
use super::rule::rules;
use crate::args::{Seed, bounded, wrong_type};
use crate::errors::{IllegalActionError, value_error};
use crate::pickle::{reduced, restored};

/// Where each game of a batch stands, as arrays with a row for each game. Make one of your own
/// arrays to pass as `out`; they must be C-contiguous and have these types and shapes.
#[pyclass(module = "shiai.riichi", frozen, get_all)]
pub struct BatchStep {
    /// uint8 (n, rows, columns): the features of the seat that is to decide.
    features: Py<PyAny>,
    /// bool (n, 87): its legal action ids.
    mask: Py<PyAny>,
    /// int64 (n,): that seat.
    seat: Py<PyAny>,
    /// float32 (n, players): what each seat earned in this step, in thousands of points.
    reward: Py<PyAny>,
    /// bool (n,): whether a game ended. If so, `features`, `mask` and `seat` are of the next one.
    done: Py<PyAny>,
}

impl BatchStep {
    fn arrays(&self) -> [&Py<PyAny>; 5] {
        [&self.features, &self.mask, &self.seat, &self.reward, &self.done]
    }
}

#[pymethods]
impl BatchStep {
    #[new]
    fn new(
        features: Py<PyAny>,
        mask: Py<PyAny>,
        seat: Py<PyAny>,
        reward: Py<PyAny>,
        done: Py<PyAny>,
    ) -> BatchStep {
        BatchStep { features, mask, seat, reward, done }
    }

    fn __eq__(&self, py: Python<'_>, other: &BatchStep) -> PyResult<bool> {
        let equal = py.import("numpy")?.getattr("array_equal")?;
        let mut pairs = self.arrays().into_iter().zip(other.arrays());
        pairs.try_fold(true, |all, pair| Ok(all && equal.call1(pair)?.is_truthy()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<BatchStep>(), PyTuple::new(py, self.arrays())?).into_pyobject(py)
    }
}

/// The array, if it can be written as rows of this type and shape.
fn writable<'py, T: Element, D: Dimension>(
    name: &str,
    array: &Bound<'py, PyAny>,
    shape: &[usize],
) -> PyResult<PyReadwriteArray<'py, T, D>> {
    let fits =
        |array: &&Bound<'py, PyArray<T, D>>| array.shape() == shape && array.is_c_contiguous();
    let array = array.cast::<PyArray<T, D>>().ok().filter(fits).ok_or_else(|| {
        let dtype = T::get_dtype(array.py());
        value_error(format_args!(
            "out.{name} must be a C-contiguous {dtype} array of shape {shape:?}"
        ))
    })?;
    array.try_readwrite().map_err(|cause| value_error(format_args!("out.{name}: {cause}")))
}

/// A copy of the ids, which may share memory with an output.
fn action_ids(ids: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
    if let Some(ids) = ids.cast::<PyArray1<i64>>().ok().and_then(|ids| ids.to_vec().ok()) {
        return Ok(ids);
    }
    let array =
        ids.py().import("numpy")?.call_method1("asarray", (ids,))?.cast_into::<PyUntypedArray>()?;
    if array.ndim() != 1 || !(array.is_empty() || b"iu".contains(&array.dtype().kind())) {
        let (dtype, shape) = (array.dtype(), array.shape());
        return Err(PyTypeError::new_err(format!(
            "action_ids is one row of ints, not {dtype} of shape {shape:?}"
        )));
    }
    Ok(array.call_method1("astype", ("int64",))?.cast::<PyArray1<i64>>()?.to_vec()?)
}

/// `n` games that each take one decision in a step, on all cores and without the GIL.
///
/// A game that ends is replaced at once. `features` names the encoder. `reward` is `"placement"`
/// (final points with uma and oka) or `"score"` (the change of score in each round).
///
/// You play every seat, unless there are `opponents`. With one bot's name, you have seat
/// `i % players` of game `i` and that bot has the others. A list gives a name, or None for you, for
/// each seat.
#[pyclass(module = "shiai.riichi")]
pub struct BatchEnv {
    batch: Batch,
    threads: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct State {
    rules: Rules,
    encoder: String,
    reward: String,
    bots: [Option<String>; 4],
    rotate: bool,
    size: usize,
    threads: Option<usize>,
    progress: Progress,
}

fn bots(names: [Option<String>; 4]) -> PyResult<PerSeat<Option<BotKind>>> {
    let [a, b, c, d] =
        names.map(|name| name.map(|name| name.parse()).transpose().map_err(value_error));
    Ok(PerSeat([a?, b?, c?, d?]))
}

/// Lets Python handle its signals. What a handler raises is left pending, for [`refusal`].
fn interrupted() -> bool {
    Python::attach(|py| py.check_signals().map_err(|error| error.restore(py)).is_err())
}

fn refusal(py: Python<'_>, error: BadBatch) -> PyErr {
    match error {
        BadBatch::Interrupted => PyErr::fetch(py),
        BadBatch::Id { .. } | BadBatch::Illegal { .. } => {
            IllegalActionError::new_err(error.to_string())
        }
        _ => value_error(error),
    }
}

impl BatchEnv {
    fn fresh<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, BatchStep>> {
        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (n, [rows, columns]) = (self.batch.size(), self.batch.config().encoder.shape());
        let step = BatchStep {
            // Clearing this one would cost a good part of the step.
            features: EMPTY
                .import(py, "numpy", "empty")?
                .call1(((n, rows, columns), u8::get_dtype(py)))?
                .unbind(),
            mask: PyArray2::<bool>::zeros(py, [n, Action::COUNT], false).into_any().unbind(),
            seat: PyArray1::<i64>::zeros(py, n, false).into_any().unbind(),
            reward: PyArray2::<f32>::zeros(py, [n, self.num_players()], false).into_any().unbind(),
            done: PyArray1::<bool>::zeros(py, n, false).into_any().unbind(),
        };
        Bound::new(py, step)
    }

    fn run<'py>(
        &mut self,
        py: Python<'py>,
        out: Option<Bound<'py, BatchStep>>,
        work: impl FnOnce(&mut Batch, Outputs) -> Result<(), BadBatch> + Send,
    ) -> PyResult<Bound<'py, BatchStep>> {
        let out = out.map_or_else(|| self.fresh(py), Ok)?;
        let (n, [rows, columns]) = (self.batch.size(), self.batch.config().encoder.shape());
        let [features, mask, seat, reward, done] = out.get().arrays().map(|array| array.bind(py));
        let mut features = writable::<u8, numpy::Ix3>("features", features, &[n, rows, columns])?;
        let mut mask = writable::<bool, numpy::Ix2>("mask", mask, &[n, Action::COUNT])?;
        let mut seat = writable::<i64, numpy::Ix1>("seat", seat, &[n])?;
        let mut reward = writable::<f32, numpy::Ix2>("reward", reward, &[n, self.num_players()])?;
        let mut done = writable::<bool, numpy::Ix1>("done", done, &[n])?;
        let outputs = Outputs {
            features: features.as_slice_mut()?,
            mask: mask.as_slice_mut()?,
            seat: seat.as_slice_mut()?,
            reward: reward.as_slice_mut()?,
            done: done.as_slice_mut()?,
        };
        py.detach(|| work(&mut self.batch, outputs)).map_err(|error| refusal(py, error))?;
        Ok(out)
    }
}

#[pymethods]
impl BatchEnv {
    #[new]
    #[pyo3(signature = (n, game_mode = None, rule = None, seed = None, threads = None, features = "planes", reward = "placement", opponents = None))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        n: i64,
        game_mode: Option<&Bound<'_, PyAny>>,
        rule: Option<&Bound<'_, PyAny>>,
        seed: Option<Seed>,
        threads: Option<i64>,
        features: &str,
        reward: &str,
        opponents: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<BatchEnv> {
        let rules = rules(game_mode, Mode::default(), rule)?;
        let (players, one_name) =
            (rules.players().count(), opponents.and_then(|name| name.extract::<String>().ok()));
        let names: Vec<Option<String>> = match opponents {
            Some(list) if one_name.is_none() => list.extract().map_err(|_| {
                wrong_type("opponents is a bot's name, or a list of names and None", list)
            })?,
            _ => (0..players).map(|seat| one_name.clone().filter(|_| seat > 0)).collect(),
        };
        if names.len() != players {
            return Err(value_error(format_args!(
                "opponents needs an entry for each of the {players} seats, with None for yours"
            )));
        }
        let config = Config {
            rules,
            encoder: encoder(features)?,
            reward: reward.parse().map_err(value_error)?,
            bots: bots(std::array::from_fn(|seat| names.get(seat).cloned().flatten()))?,
            rotate: one_name.is_some(),
        };
        let n = bounded("the number of games", n, 1..=Batch::MAX_GAMES as i64)?;
        let threads = threads
            .map(|threads| bounded("threads", threads, 1..=Batch::MAX_THREADS as i64))
            .transpose()?;
        let batch =
            py.detach(|| Batch::new(config, n, Seed::or_random(seed), threads, interrupted));
        Ok(BatchEnv { batch: batch.map_err(|error| refusal(py, error))?, threads })
    }

    /// Starts every game. A `seed` gives the same games as it does in the constructor. Without one,
    /// the first reset shows the constructor's games, and later ones deal others.
    #[pyo3(signature = (seed = None, *, out = None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<Seed>,
        out: Option<Bound<'py, BatchStep>>,
    ) -> PyResult<Bound<'py, BatchStep>> {
        self.run(py, out, |batch, outputs| batch.reset(seed.map(|seed| seed.0), outputs))
    }

    /// Takes an action id for each game, and plays on to your next decision in it. The arrays are
    /// new, unless `out` is given. One illegal id raises IllegalActionError and no game changes.
    #[pyo3(signature = (action_ids, *, out = None))]
    fn step<'py>(
        &mut self,
        action_ids: &Bound<'py, PyAny>,
        out: Option<Bound<'py, BatchStep>>,
    ) -> PyResult<Bound<'py, BatchStep>> {
        let ids = self::action_ids(action_ids)?;
        self.run(action_ids.py(), out, |batch, outputs| batch.step(&ids, outputs))
    }

    /// The observation of the seat that is to decide in one game. It has no events.
    fn observation(&self, game: i64) -> PyResult<Observation> {
        let game = bounded("a game's index", game, 0..=self.batch.size() as i64 - 1)?;
        Ok(Observation::new(&self.batch.view(game).expect("the index is in range"), []))
    }

    /// 3 or 4.
    #[getter]
    fn num_players(&self) -> usize {
        self.batch.config().rules.players().count()
    }

    /// The encoder's name and version, such as `planes-v1`. Store it with a model.
    #[getter]
    fn encoder(&self) -> String {
        self.batch.config().encoder.id()
    }

    /// The shape of one game's features.
    #[getter]
    fn feature_shape(&self) -> (usize, usize) {
        self.batch.config().encoder.shape().into()
    }

    fn __len__(&self) -> usize {
        self.batch.size()
    }

    fn __eq__(&self, other: &BatchEnv) -> bool {
        self.batch.config() == other.batch.config()
            && self.batch.progress() == other.batch.progress()
    }

    fn __repr__(&self) -> String {
        format!(
            "<BatchEnv of {} games: {}, {}>",
            self.batch.size(),
            self.batch.config().rules.mode,
            self.encoder()
        )
    }

    /// An exact copy, with the same games to come.
    #[pyo3(name = "clone")]
    fn copy(&self) -> BatchEnv {
        BatchEnv { batch: self.batch.clone(), threads: self.threads }
    }

    fn __copy__(&self) -> BatchEnv {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> BatchEnv {
        self.copy()
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, state: &[u8]) -> PyResult<BatchEnv> {
        let State { rules, encoder: id, reward, bots: names, rotate, size, threads, progress } =
            restored(state)?;
        rules.check().map_err(value_error)?;
        let (encoder, reward) = (encoder(&id)?, reward.parse().map_err(value_error)?);
        let config = Config { rules, encoder, reward, bots: bots(names)?, rotate };
        let mut batch = Batch::new(config, size, 0, threads, interrupted)
            .map_err(|error| refusal(py, error))?;
        batch.resume(&progress).map_err(value_error)?;
        Ok(BatchEnv { batch, threads })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let BatchEnv { batch, threads } = &*this.try_borrow()?;
        let Config { rules, encoder, reward, bots, rotate } = *batch.config();
        let state = State {
            rules,
            encoder: encoder.id(),
            reward: reward.to_string(),
            bots: bots.0.map(|bot| bot.map(|bot| bot.to_string())),
            rotate,
            size: batch.size(),
            threads: *threads,
            progress: batch.progress(),
        };
        reduced(this.as_any(), &state)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<BatchEnv>()?;
    module.add_class::<BatchStep>()
}
