//! What `shiai.riichi.match` runs.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyType;
use shiai_agents::{Entrant, Match, MatchError, Options, Report};
use shiai_riichi::Mode;

use super::outside;
use crate::args::{Seed, bounded};
use crate::errors::value_error;

/// An agent's name, and its class or object unless the name says all.
pub type Named<'py> = (String, Option<Bound<'py, PyAny>>);

pub fn entrant((name, source): &Named<'_>, options: &Options) -> PyResult<Entrant> {
    match source {
        None => Entrant::load(name, options).map_err(value_error),
        Some(source) => Ok(Entrant::outside(name, outside::driver(source, options)?)),
    }
}

pub fn options(timeout: f64) -> PyResult<Options> {
    let timeout = Duration::try_from_secs_f64(timeout).ok().filter(|it| !it.is_zero());
    let timeout = timeout.ok_or_else(|| value_error("timeout must be more than 0 seconds"))?;
    Ok(Options { timeout, ..Options::default() })
}

/// The arguments of `match`, as a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings<'py> {
    agents: Vec<Named<'py>>,
    games: Bound<'py, PyAny>,
    seed: Bound<'py, PyAny>,
    mode: Bound<'py, PyAny>,
    rule: Bound<'py, PyAny>,
    rule_name: String,
    threads: Option<i64>,
    logs: Option<PathBuf>,
    until_decided: bool,
    margin: f64,
    first_block: i64,
    timeout: f64,
    reuse_processes: bool,
}

impl Settings<'_> {
    fn contest(&self, options: &Options) -> PyResult<Match> {
        let load = |agent| entrant(agent, options);
        let agents = self.agents.iter().map(load).collect::<PyResult<Vec<_>>>()?;
        for warning in agents.iter().flat_map(Entrant::warnings) {
            self.mode.py().import("warnings")?.call_method1("warn", (warning,))?;
        }
        let rules = super::rule::rules(Some(&self.mode), Mode::default(), Some(&self.rule))?;
        let games = bounded("games", self.games.extract()?, 1..=Match::MAX_GAMES as i64)?;
        let first_block = bounded("first_block", self.first_block, 0..=i64::MAX)?;
        let mut contest = Match::new(rules, agents, games, self.seed.extract::<Seed>()?.0)
            .and_then(|contest| contest.with_first_block(first_block)?.with_margin(self.margin))
            .and_then(
                |contest| if self.until_decided { contest.until_decided() } else { Ok(contest) },
            )
            .map_err(value_error)?
            .with_stop(options.stop.clone());
        // An object that plays every game is called from one thread, and always in the same order.
        let mut sources = self.agents.iter().filter_map(|(_, source)| source.as_ref());
        let is_shared = sources.any(|source| !source.is_instance_of::<PyType>());
        if let Some(threads) = if is_shared { Some(1) } else { self.threads } {
            contest = contest.with_threads(bounded("threads", threads, 1..=1024)?);
        }
        Ok(self.logs.iter().cloned().fold(contest, Match::with_logs))
    }
}

/// Plays on another thread, so that this one can act on Ctrl-C.
fn play(py: Python<'_>, contest: Match, options: &Options) -> PyResult<Report> {
    let (done, mut result) = mpsc::channel();
    thread::spawn(move || {
        let report = contest.run(|_| {});
        drop(contest);
        let _ = done.send(report);
    });
    let mut raised = Ok(());
    let report = loop {
        let result = &mut result;
        match py.detach(move || result.recv_timeout(Duration::from_millis(50))) {
            Err(RecvTimeoutError::Timeout) => {}
            result => break result.expect("the match does not panic"),
        }
        if let Err(error) = py.check_signals() {
            options.stop.store(true, Relaxed);
            raised =
                if error.is_instance_of::<PyKeyboardInterrupt>(py) { raised } else { Err(error) };
        }
    };
    raised?;
    report.map_err(|error| match error {
        MatchError::Agent(_) => value_error(error),
        MatchError::Log { .. } | MatchError::Cluster(_) => PyOSError::new_err(error.to_string()),
    })
}

/// Plays a match. Returns its report as JSON, as text and as a page, and its faults as text.
#[pyfunction]
pub fn run_match(
    py: Python<'_>,
    settings: Settings<'_>,
) -> PyResult<(String, String, String, String)> {
    let options =
        Options { reuse_processes: settings.reuse_processes, ..options(settings.timeout)? };
    let report = play(py, settings.contest(&options)?, &options)?;
    Ok((
        serde_json::json!(report).to_string(),
        shiai::match_text(&report, &settings.rule_name),
        shiai::match_html(&report, &settings.rule_name),
        shiai::match_faults(&report),
    ))
}
