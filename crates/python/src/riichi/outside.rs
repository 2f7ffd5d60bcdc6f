//! Python objects as agents of a match.

use std::cell::RefCell;
use std::fmt::Display;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use shiai_agents::{Ask, Chair, Clock, Driver, Fault, Options};
use shiai_logs::{Candidate, Opinion};
use shiai_riichi::Action as Move;

use super::action::Action;
use super::observation::Observation;
use crate::args::wrong_type;
use crate::errors::value_error;

/// Calls a function of `shiai.riichi._outside`.
fn helper<'py>(
    py: Python<'py>,
    name: &str,
    argument: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("shiai.riichi._outside")?.call_method1(name, (argument,))
}

/// The driver for what follows `py:` in an agent's name.
pub fn load(name: &str, options: &Options) -> Result<Arc<dyn Driver>, String> {
    Python::attach(|py| {
        let driver = helper(py, "find_class", name).and_then(|class| driver(&class, options));
        driver.map_err(|error| error.value(py).to_string())
    })
}

/// The driver for a class of agents, or for one agent that plays all its seats.
pub fn driver(source: &Bound<'_, PyAny>, options: &Options) -> PyResult<Arc<dyn Driver>> {
    let class = source.cast::<PyType>().map_or_else(|_| source.get_type(), Bound::clone);
    let batched = source.hasattr("act_batch")?;
    if !batched && !source.hasattr("act")? {
        let name = class.name()?;
        return Err(PyTypeError::new_err(format!("{name} has neither act nor act_batch")));
    }
    Ok(Arc::new(PythonAgent {
        is_class: source.is_instance_of::<PyType>(),
        batched,
        explains: !batched && source.hasattr("explain")?,
        source: Arc::new(source.clone().unbind()),
        version: helper(source.py(), "version_of", class)?.extract()?,
        clock: Clock::new(options),
    }))
}

struct PythonAgent {
    source: Arc<Py<PyAny>>,
    is_class: bool,
    batched: bool,
    explains: bool,
    /// A hash of the file that defines its class, as it was when the agent was loaded.
    version: String,
    clock: Clock,
}

/// An agent that is made when it is first called.
type Instance = Arc<OnceLock<Py<PyAny>>>;
type Answer = Result<Opinion, Fault>;

/// One call of one agent.
struct Call {
    source: Arc<Py<PyAny>>,
    instance: Instance,
    method: Method,
    observations: Vec<Observation>,
}

#[derive(Clone, Copy)]
enum Method {
    Act,
    Explain,
    ActBatch,
}

fn fault(py: Python<'_>, error: PyErr) -> Fault {
    let cause = format!("it raised {:.300}", error.to_string());
    let stderr = helper(py, "traceback_of", error).map(|text| text.to_string());
    Fault { stderr: stderr.unwrap_or_default(), ..Fault::new(cause) }
}

/// The move that an `Action` or an action id stands for.
fn chosen(answer: &Bound<'_, PyAny>, obs: &Observation) -> PyResult<Move> {
    if let Ok(action) = answer.cast::<Action>() {
        return action.get().choice.resolve(&obs.view()?).map_err(value_error);
    }
    let id: i64 =
        answer.extract().map_err(|_| wrong_type("an answer is an Action or its id", answer))?;
    let refuse = |cause: &dyn Display| {
        value_error(format!("it answered the number {id}, which is taken as an action id: {cause}"))
    };
    let action = id.try_into().ok().and_then(Move::from_id);
    let action =
        action.ok_or_else(|| refuse(&format_args!("ids are from 0 to {}", Move::COUNT - 1)))?;
    obs.view()?.check(action).map_err(|cause| refuse(&cause))?;
    Ok(action)
}

fn explained(opinion: &Bound<'_, PyAny>, obs: &Observation) -> PyResult<Opinion> {
    let candidate = |option: PyResult<Bound<'_, PyAny>>| {
        let (action, score, probability): (Bound<'_, PyAny>, _, _) = option?.extract()?;
        Ok(Candidate { action: chosen(&action, obs)?, score, probability })
    };
    Ok(Opinion {
        action: chosen(&opinion.getattr("action")?, obs)?,
        candidates: opinion
            .getattr("candidates")?
            .try_iter()?
            .map(candidate)
            .collect::<PyResult<_>>()?,
        reason: opinion.getattr("reason")?.extract()?,
    })
}

impl Call {
    fn run(self, py: Python<'_>) -> Result<Vec<Answer>, Fault> {
        let source = self.source.bind(py);
        let agent = match self.instance.get() {
            Some(agent) => agent.bind(py),
            None if source.is_instance_of::<PyType>() => {
                let made =
                    source.call0().map_err(|error| Fault { lasting: true, ..fault(py, error) })?;
                self.instance.get_or_init(|| made.unbind()).bind(py)
            }
            None => source,
        };
        let observations = self.observations.into_iter().map(|obs| Bound::new(py, obs));
        let observations =
            observations.collect::<PyResult<Vec<_>>>().map_err(|error| fault(py, error))?;
        let answers = match self.method {
            Method::Act => agent.call_method1("act", (&observations[0],)).map(|one| vec![one]),
            Method::Explain => {
                agent.call_method1("explain", (&observations[0],)).map(|one| vec![one])
            }
            Method::ActBatch => agent
                .call_method1("act_batch", (&observations,))
                .and_then(|all| all.try_iter()?.take(observations.len() + 1).collect()),
        };
        let answers = answers.map_err(|error| fault(py, error))?;
        if answers.len() != observations.len() {
            return Err(Fault::new("act_batch did not give one answer for each observation"));
        }
        let read = |(answer, obs): (&Bound<'_, PyAny>, &Bound<'_, Observation>)| {
            let opinion = match self.method {
                Method::Explain => explained(answer, obs.get()),
                _ => chosen(answer, obs.get()).map(Opinion::from),
            };
            opinion.map_err(|error| Fault::new(error.value(py)))
        };
        Ok(answers.iter().zip(&observations).map(read).collect())
    }
}

type Outcome = Result<Vec<Answer>, Fault>;

/// Calls to make in turn.
struct Job {
    calls: Vec<Call>,
    outcomes: Sender<Outcome>,
    /// It is dropped after the last.
    _busy: Sender<()>,
}

/// A thread that makes the calls of one of a match's threads, so that one that hangs can be left.
struct Caller {
    jobs: Sender<Job>,
    /// Its number in Python.
    ident: Arc<OnceLock<u64>>,
}

thread_local!(static CALLER: RefCell<Option<Caller>> = const { RefCell::new(None) });

impl Caller {
    fn start() -> Caller {
        let (jobs, mut queue) = mpsc::channel::<Job>();
        let caller = Caller { jobs, ident: Arc::default() };
        let ident = caller.ident.clone();
        let serve = move |py: Python<'_>| {
            ident.get_or_init(|| {
                let own =
                    py.import("threading").and_then(|module| module.call_method0("get_ident"));
                own.and_then(|own| own.extract()).unwrap_or_default()
            });
            let next = |queue: &mut Receiver<Job>| py.detach(move || queue.recv());
            while let Ok(Job { calls, outcomes, _busy }) = next(&mut queue) {
                let _ = calls.into_iter().try_for_each(|call| outcomes.send(call.run(py)));
            }
        };
        // The stack of a main thread, since agents may recurse.
        let thread = thread::Builder::new().stack_size(8 << 20);
        thread.spawn(|| Python::attach(serve)).expect("a thread can be started");
        caller
    }

    /// Raises an exception in the call that it is stuck in. That takes the GIL, which the call may
    /// never give up, so it is left to yet another thread.
    fn abandon(self) {
        let Some(&ident) = self.ident.get() else { return };
        thread::spawn(move || {
            Python::try_attach(|py| drop((helper(py, "interrupt", ident), self)))
        });
    }
}

impl PythonAgent {
    /// With `act`, a call for each seat's own agent. With `act_batch`, one call of the agent that
    /// the games played side by side share.
    fn calls(&self, asks: &mut [Ask]) -> Vec<Call> {
        let call = |asks: &mut [Ask]| {
            let known = asks.iter_mut().find_map(|ask| ask.chair.memory::<Instance>().clone());
            let instance = known.unwrap_or_default();
            let method = match (self.batched, self.explains && asks[0].explain) {
                (true, _) => Method::ActBatch,
                (false, true) => Method::Explain,
                (false, false) => Method::Act,
            };
            let observe = |Ask { view, chair, .. }: &mut Ask| {
                chair.memory().get_or_insert_with(|| instance.clone());
                Observation::new(view, chair.news.iter().copied())
            };
            let observations = asks.iter_mut().map(observe).collect();
            Call { source: self.source.clone(), instance, method, observations }
        };
        asks.chunks_mut(if self.batched { usize::MAX } else { 1 }).map(call).collect()
    }

    /// Adds answers until each question has one, or a call hangs.
    fn ask(&self, asks: &mut [Ask], answers: &mut Vec<Answer>) {
        let calls = self.calls(asks);
        let sizes =
            calls.iter().map(|call| (call.observations.len(), call.instance.get().is_none()));
        let sizes: Vec<_> = sizes.collect();
        let (caller, (sender, outcomes)) =
            (CALLER.take().unwrap_or_else(Caller::start), mpsc::channel());
        let (_busy, idle) = mpsc::channel();
        let _ = caller.jobs.send(Job { calls, outcomes: sender, _busy });
        // Being woken for each answer costs more than a quick agent's call.
        let _ = idle.recv_timeout(Duration::from_millis(2));
        for (size, is_new) in sizes {
            match self.clock.wait(&outcomes, is_new && self.is_class) {
                Ok(Some(outcome)) => {
                    answers.extend(outcome.unwrap_or_else(|fault| vec![Err(fault); size]))
                }
                failed => {
                    let fault = failed.err().unwrap_or_else(|| Fault::lasting("its thread ended"));
                    answers.extend(vec![Err(fault); size]);
                    return caller.abandon();
                }
            }
        }
        CALLER.set(Some(caller));
    }
}

impl Driver for PythonAgent {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn games_at_once(&self) -> Option<usize> {
        Some(match (self.batched, self.is_class) {
            (true, _) => 256,
            (false, true) => 16,
            (false, false) => 1,
        })
    }

    fn decide(&self, asks: &mut [Ask]) -> Vec<Answer> {
        let mut answers = Vec::with_capacity(asks.len());
        while answers.len() < asks.len() {
            match self.clock.check() {
                Ok(()) => self.ask(&mut asks[answers.len()..], &mut answers),
                Err(fault) => answers.resize(asks.len(), Err(fault)),
            }
        }
        answers
    }

    fn leave(&self, _: &mut Chair) {
        self.clock.forgive();
    }
}
