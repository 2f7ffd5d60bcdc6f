//! Gymnasium's environments and Python's agents, for Rust to play. `shiai.gym._host` is the other
//! half.

use std::any::Any;
use std::borrow::Cow;
use std::path::PathBuf;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use serde_json::{Map, Value};
use shiai_gym::{
    Action, Actions, Agent, Env, Error, Frame, Host, Options, Result, Rng, Spec, Step,
};

use super::actions::with_actions;
use super::pictures::frame_of;

pub struct PythonHost;

/// Runs `work` with the GIL. What it raises is told as `shiai.gym._host` words it.
fn attached<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    Python::attach(|py| {
        work(py).map_err(|error| {
            let told = helpers(py).and_then(|module| module.call_method1("explain", (&error,)));
            match told.and_then(|told| told.extract()) {
                Ok((true, cause)) => Error::Setup(cause),
                Ok((false, cause)) => Error::Failed(cause),
                Err(_) => Error::Failed(error.to_string()),
            }
        })
    })
}

fn helpers(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("shiai.gym._host")
}

impl Host for PythonHost {
    fn ids(&self) -> Result<Vec<String>> {
        attached(|py| helpers(py)?.call_method0("ids")?.extract())
    }

    fn make(&self, id: &str, options: &Options) -> Result<Box<dyn Env>> {
        attached(|py| {
            let env = helpers(py)?.call_method1("Hosted", (id, pythonize(py, options)?))?;
            let spec = depythonize(&env.call_method0("spec")?)?;
            Ok(Box::new(Hosted { env: env.unbind(), spec }) as _)
        })
    }

    fn agent(&self, name: &str) -> Result<Box<dyn Agent>> {
        attached(|py| {
            Ok(Box::new(Player(helpers(py)?.call_method1("Player", (name,))?.unbind())) as _)
        })
    }

    fn ffmpeg(&self) -> Option<PathBuf> {
        attached(|py| py.import("imageio_ffmpeg")?.call_method0("get_ffmpeg_exe")?.extract()).ok()
    }
}

/// A `shiai.gym._host.Hosted`.
struct Hosted {
    env: Py<PyAny>,
    spec: Spec,
}

impl Hosted {
    fn ask<T>(
        &self,
        method: &str,
        read: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T> {
        attached(|py| read(&self.env.bind(py).call_method0(method)?))
    }
}

/// An action as `Hosted` writes it.
fn action_of(value: &Bound<'_, PyAny>) -> PyResult<Action> {
    value.extract().map(Action::Discrete).or_else(|_| value.extract().map(Action::Continuous))
}

impl Env for Hosted {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        attached(|py| self.env.call_method1(py, "reset", (seed,)).map(drop))
    }

    fn step(&mut self, action: &Action) -> Result<Step> {
        self.spec.action_space.check(action.into(), 1)?;
        attached(|py| {
            let step = self.env.bind(py).call_method1("step", (pythonize(py, action)?,))?;
            let (reward, terminated, truncated) = step.extract()?;
            Ok(Step { reward, terminated, truncated })
        })
    }

    fn observation(&self) -> Result<Cow<'_, [f32]>> {
        self.ask("flattened", |array| Ok(array.cast::<PyArray1<f32>>()?.to_vec()?.into()))
    }

    fn mask(&self) -> Result<Option<Vec<bool>>> {
        self.ask("mask", |mask| mask.extract())
    }

    fn sample(&self, rng: &mut Rng) -> Result<Action> {
        let mask = self.mask()?;
        self.spec.action_space.sample(rng, mask.as_deref()).or_else(|error| match mask {
            None => self.ask("sample", action_of),
            Some(_) => Err(error),
        })
    }

    fn figures(&self) -> Result<Map<String, Value>> {
        self.ask("figures", |figures| Ok(depythonize(figures)?))
    }

    fn draw(&mut self) -> Result<Frame> {
        self.ask("draw", frame_of)
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        let _ = self.ask("close", |_| Ok(()));
    }
}

/// A `shiai.gym._host.Player`.
struct Player(Py<PyAny>);

impl Agent for Player {
    fn begin(&mut self, _: &dyn Env, seed: u64) -> Result<()> {
        attached(|py| self.0.call_method1(py, "begin", (seed,)).map(drop))
    }

    fn act(&mut self, env: &dyn Env) -> Result<Action> {
        if let Some(hosted) = (env as &dyn Any).downcast_ref::<Hosted>() {
            return attached(|py| {
                action_of(&self.0.bind(py).call_method1("play", (&hosted.env,))?)
            });
        }
        let (seen, space) = (env.observation()?, &env.spec().action_space);
        let answer =
            attached(|py| self.0.call_method1(py, "act", (PyArray1::from_slice(py, &seen),)))?;
        Python::attach(|py| {
            let action =
                with_actions(answer.into_bound(py).as_any(), space, None, |one| match one {
                    Actions::Discrete(index) => Action::Discrete(index[0]),
                    Actions::Continuous(numbers) => Action::Continuous(numbers.into()),
                });
            action.map_err(|error| Error::Action(error.value(py).to_string()))
        })
    }
}
