//! The command's two ends on Ray, between which `shiai._ray` carries the tasks.

use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::Value;
use shiai_eval::{ClusterError, Scheduler, Ticket};

use crate::call::{call, message};

/// A Python object that is closed when it is dropped.
struct Held(Py<PyAny>);

impl Held {
    fn with<T>(
        &self,
        work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T, ClusterError> {
        Python::attach(|py| {
            work(self.0.bind(py)).map_err(|error| ClusterError::Failed(message(py, &error)))
        })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let _ = self.with(|object| object.call_method0("close").map(drop));
    }
}

impl Scheduler for Held {
    fn cores(&self) -> Result<usize, ClusterError> {
        self.with(|scheduler| scheduler.call_method0("cores")?.extract())
    }

    fn submit(&self, task: &[u8]) -> Result<Box<dyn Ticket>, ClusterError> {
        let ticket = self.with(|scheduler| Ok(scheduler.call_method1("submit", (task,))?.unbind()));
        Ok(Box::new(Held(ticket?)))
    }
}

impl Ticket for Held {
    fn wait(&mut self, time: Duration) -> Result<Option<Vec<u8>>, ClusterError> {
        self.with(|ticket| {
            let answer = ticket.call_method1("wait", (time.as_secs_f64(),))?;
            Ok(answer.cast::<PyBytes>().ok().map(|bytes| bytes.as_bytes().to_vec()))
        })
    }
}

pub fn connect(keywords: Value) -> anyhow::Result<Box<dyn Scheduler>> {
    Ok(Box::new(call("shiai._ray", "Scheduler", &keywords, |object| Ok(Held(object.unbind())))?))
}

/// Carries out the tasks of the command with these arguments, the first being its name.
#[pyclass(module = "shiai._native", frozen)]
pub struct Worker(shiai::Worker);

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python<'_>, arguments: Vec<String>) -> PyResult<Worker> {
        let worker = py.detach(|| shiai::worker(&arguments));
        worker.map(Worker).map_err(|error| PyRuntimeError::new_err(format!("{error:#}")))
    }

    /// The answer to one task.
    fn answer(&self, py: Python<'_>, task: &[u8]) -> PyResult<Vec<u8>> {
        py.detach(|| self.0(task)).map_err(|error| PyRuntimeError::new_err(error.to_string()))
    }
}
