//! Batches of training samples. `shiai.dataset` makes an iterable of them.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use shiai_dataset::{Batches, Label, Loader, LoaderOptions, Samples, Splits};
use shiai_riichi::Action;

use super::features::encoder;
use super::logs::{LogError, in_each_mode};
use crate::args::{Seed, bounded};
use crate::errors::value_error;

/// Files of samples, to be read any number of times.
#[pyclass(module = "shiai._native", frozen)]
pub struct SampleFiles(Loader);

#[pymethods]
impl SampleFiles {
    #[new]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        batch_size: i64,
        shuffle: i64,
        seed: Seed,
        features: Option<&str>,
        split: Option<&str>,
        splits: (f64, f64, Seed),
        skip_forced: bool,
        rule: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<SampleFiles> {
        let options = LoaderOptions {
            batch_size: bounded("batch_size", batch_size, 1..=1 << 20)?,
            shuffle: bounded("shuffle", shuffle, 0..=1 << 24)?,
            seed: seed.0,
            encoder: features.map(encoder).transpose()?,
            split: split.map(str::parse).transpose().map_err(value_error)?,
            splits: Splits::new(splits.0, splits.1, splits.2.0).map_err(value_error)?,
            skip_forced,
            rules: in_each_mode(rule)?,
        };
        let loader = py.detach(|| Loader::new(&paths, options));
        loader.map(SampleFiles).map_err(|failure| LogError::new_err(failure.to_string()))
    }

    /// The encoder's name and version.
    #[getter]
    fn encoder(&self) -> String {
        self.0.encoder().id()
    }

    /// One pass over a worker's share.
    fn batches(&self, epoch: u64, worker: usize, workers: usize) -> SamplePass {
        let batches = Mutex::new(self.0.batches(epoch, worker, workers));
        SamplePass { batches, shape: self.0.encoder().shape() }
    }
}

/// One pass over files of samples.
#[pyclass(module = "shiai._native", frozen)]
pub struct SamplePass {
    batches: Mutex<Batches>,
    shape: [usize; 2],
}

#[pymethods]
impl SamplePass {
    /// The next batch, or None at the end. After a `LogError` the pass goes on with the next game.
    fn take<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let next = py.detach(|| self.batches.lock().unwrap_or_else(PoisonError::into_inner).next());
        let next = next.transpose().map_err(|failure| LogError::new_err(failure.to_string()))?;
        next.map(|samples| self.arrays(py, samples)).transpose()
    }
}

impl SamplePass {
    /// The arrays take over the samples' memory.
    fn arrays<'py>(&self, py: Python<'py>, samples: Samples) -> PyResult<Bound<'py, PyDict>> {
        fn column<'py, T: Element>(
            py: Python<'py>,
            labels: &[Label],
            of: fn(&Label) -> T,
        ) -> Bound<'py, PyArray1<T>> {
            PyArray1::from_iter(py, labels.iter().map(of))
        }
        let (Samples { features, masks, labels }, batch) = (samples, PyDict::new(py));
        let ([rows, columns], count) = (self.shape, labels.len());
        batch.set_item("features", features.into_pyarray(py).reshape([count, rows, columns])?)?;
        batch.set_item(
            "mask",
            masks.into_flattened().into_pyarray(py).reshape([count, Action::COUNT])?,
        )?;
        batch.set_item("action", column(py, &labels, |label| i64::from(label.action)))?;
        batch.set_item("seat", column(py, &labels, |label| i64::from(label.seat)))?;
        batch.set_item("outcome", column(py, &labels, |label| label.outcome))?;
        batch.set_item("won", column(py, &labels, |label| label.won))?;
        batch.set_item("dealt_in", column(py, &labels, |label| label.dealt_in))?;
        batch.set_item("rank", column(py, &labels, |label| i64::from(label.rank)))?;
        batch.set_item("game", column(py, &labels, |label| label.game))?;
        batch.set_item("round", column(py, &labels, |label| i64::from(label.round)))?;
        Ok(batch)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<SampleFiles>()?;
    module.add_class::<SamplePass>()
}
