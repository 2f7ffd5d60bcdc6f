//! DOOM on ViZDoom, for the command and for `shiai.doom`.

mod engine;

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;
use shiai_criteria::{Error, Game, Kind, Picture, Result};
use shiai_doom::{Doom, SCHEMA};

use crate::errors::value_error;

/// Starts DOOM with the options of `shiai/Doom-v0`. It holds the GIL only to talk to the engine.
pub fn open(options: &[(String, String)]) -> Result<Box<dyn Game + Send>> {
    Ok(Box::new(engine::start(options)?))
}

/// The game behind `shiai.doom.DoomEnv`.
#[pyclass(module = "shiai._native")]
struct DoomGame(Option<Doom<engine::ViZDoom>>);

type Image<'py> = Option<Bound<'py, PyArray3<u8>>>;

fn raised(py: Python<'_>, error: Error) -> PyErr {
    match (py.check_signals(), error) {
        (Err(signal), _) => signal,
        (_, Error::Stopped) => pyo3::exceptions::PyKeyboardInterrupt::new_err(()),
        (_, Error::Setup(cause)) => value_error(cause),
        (_, error) => PyRuntimeError::new_err(error.to_string()),
    }
}

impl DoomGame {
    fn with<T: Send>(
        &mut self,
        py: Python<'_>,
        call: impl FnOnce(&mut dyn Game) -> Result<T> + Send,
    ) -> PyResult<T> {
        let game = self.0.as_mut().ok_or_else(|| PyRuntimeError::new_err("the game is closed"))?;
        py.detach(|| call(game)).map_err(|error| raised(py, error))
    }
}

fn image(py: Python<'_>, picture: Option<Picture>) -> PyResult<Image<'_>> {
    let array = |it: Picture| PyArray1::from_vec(py, it.rgb).reshape([it.height, it.width, 3]);
    picture.map(array).transpose()
}

#[pymethods]
impl DoomGame {
    #[new]
    fn new(py: Python<'_>, options: Vec<(String, String)>) -> PyResult<Self> {
        let game = py.detach(|| engine::start(&options));
        Ok(Self(Some(game.map_err(|error| raised(py, error))?)))
    }

    /// Each field's name, and its words if it has any.
    #[staticmethod]
    fn fields() -> Vec<(&'static str, &'static [&'static str])> {
        let words = |kind| if let Kind::Word(words) = kind { words } else { &[][..] };
        SCHEMA.fields.iter().map(|field| (field.name, words(field.kind))).collect()
    }

    /// The actions of `intent`, `trigger` and `button`.
    #[staticmethod]
    fn actions() -> Vec<Vec<&'static str>> {
        let questions = SCHEMA.questions.iter();
        questions.map(|it| it.actions.iter().map(|action| action.name).collect()).collect()
    }

    /// Starts the episode of this seed.
    fn reset(&mut self, py: Python<'_>, seed: u64) -> PyResult<()> {
        self.with(py, |game| game.reset(seed))
    }

    /// The fields by name, the prose, and which actions of each question are legal.
    fn state<'py>(
        &mut self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyDict>, String, Vec<Vec<bool>>)> {
        let (state, fields) = (self.with(py, |game| game.state())?, PyDict::new(py));
        for (field, value) in SCHEMA.fields.iter().zip(&state.values) {
            fields.set_item(field.name, pythonize(py, value)?)?;
        }
        Ok((fields, state.prose, state.legal))
    }

    /// Returns the reward, whether the episode is over, and each event's kind and text.
    #[expect(clippy::type_complexity, reason = "it is a Python tuple")]
    fn step(
        &mut self,
        py: Python<'_>,
        choices: Vec<Option<usize>>,
    ) -> PyResult<(f64, bool, Vec<(String, String)>)> {
        let outcome = self.with(py, |game| game.step(&choices))?;
        let events = outcome.events.into_iter().map(|event| (event.kind, event.text));
        Ok((outcome.reward, outcome.done, events.collect()))
    }

    /// What the player sees.
    fn screen<'py>(&mut self, py: Python<'py>) -> PyResult<Image<'py>> {
        image(py, self.with(py, |game| game.screen())?)
    }

    /// What the player knows of the level.
    fn map<'py>(&mut self, py: Python<'py>) -> PyResult<Image<'py>> {
        image(py, self.with(py, |game| game.map())?)
    }

    /// The results of the episode so far.
    fn figures<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &self.with(py, |game| Ok(game.figures()))?)?)
    }

    /// Stops the engine.
    fn close(&mut self) {
        self.0 = None;
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<DoomGame>()
}
