//! What `shiai.riichi.play_online` runs.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::{PyConnectionError, PyKeyboardInterrupt};
use pyo3::prelude::*;
use shiai_arena::client::{Client, ClientError, Note, Stop};

use super::matches::{Named, entrant, options};
use crate::args::bounded;
use crate::errors::value_error;

/// Plays on an arena, and returns the report as JSON. `log` takes a level and a line.
#[pyfunction]
pub fn run_bot(
    agent: Named<'_>,
    url: &str,
    token: &str,
    games: Option<i64>,
    timeout: f64,
    log: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let (client, options) = (Client::new(url, token).map_err(value_error)?, options(timeout)?);
    let games = games.map(|games| bounded("games", games, 1..=i64::MAX)).transpose()?;
    let (agent, (py, log)) = (entrant(&agent, &options)?, (log.py(), log.clone().unbind()));
    let mut raised = Ok(());
    let report = py.detach(|| {
        let (stop, failure) = (Cell::new(Stop::No), Cell::new(None));
        // The first Ctrl-C lets the game finish. A second, or any other exception, leaves it.
        let attend = |call: &dyn Fn(Python<'_>) -> PyResult<()>| {
            Python::attach(|py| match call(py) {
                Ok(()) => {}
                Err(error)
                    if error.is_instance_of::<PyKeyboardInterrupt>(py)
                        && stop.get() == Stop::No =>
                {
                    stop.set(Stop::AfterGame);
                }
                Err(error) => {
                    stop.set(Stop::Now);
                    options.stop.store(true, Relaxed);
                    failure.set(Some(error));
                }
            });
            stop.get()
        };
        let note = |note: Note| {
            let level = if matches!(note, Note::Fault(_) | Note::Retrying(_)) { 30 } else { 20 };
            attend(&|py| log.call1(py, (level, note.to_string())).map(drop));
        };
        let report = client.play(&agent, games, note, || attend(&|py| py.check_signals()));
        raised = failure.take().map_or(Ok(()), Err);
        report
    });
    raised?;
    report.map(|report| serde_json::json!(report).to_string()).map_err(|error| match error {
        ClientError::Usage(cause) => value_error(cause),
        ClientError::Failed(cause) => PyConnectionError::new_err(cause),
    })
}
