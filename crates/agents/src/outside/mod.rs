//! Agents that are not built in, and so may fail.

pub(crate) mod criteria;
pub(crate) mod mjai;
#[cfg(feature = "onnx")]
pub mod network;
#[cfg(feature = "onnx")]
pub(crate) mod onnx;
mod process;

use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use shiai_criteria::Backend;
use shiai_logs::Opinion;
use shiai_riichi::{Event, Rules, Seat, View};

use crate::agent::Agent;

/// Speaks for an outside agent, in all its seats and on all threads.
pub trait Driver: Send + Sync {
    /// Says what would keep the agent from playing any game by these rules.
    fn check(&self, _rules: &Rules) -> Result<(), String> {
        Ok(())
    }

    /// What its user should know, though it can play.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// What decides its play besides its name and the scripts that the name mentions.
    fn version(&self) -> String {
        String::new()
    }

    /// How many games a thread should play side by side, if it matters to the agent.
    fn games_at_once(&self) -> Option<usize> {
        None
    }

    /// One answer for each question, in order. The caller checks that they are legal.
    fn decide(&self, asks: &mut [Ask]) -> Vec<Result<Opinion, Fault>>;

    /// The chair's game is over, and its news are the last.
    fn leave(&self, _chair: &mut Chair) {}
}

/// A decision that a [`Driver`] is asked for.
pub struct Ask<'a> {
    /// What the seat knows, and may do.
    pub view: View<'a>,
    /// The seat.
    pub chair: &'a mut Chair,
    /// Whether the options weighed and the reason are wanted, or only the action.
    pub explain: bool,
}

/// One seat of one game, as a [`Driver`] knows it.
pub struct Chair {
    /// The game's rules.
    pub rules: Rules,
    /// The seat.
    pub seat: Seat,
    /// A seed for the agent's own random choices.
    pub seed: u64,
    /// The events since its last decision, as it may see them.
    pub news: Vec<Event>,
    memory: Box<dyn Any + Send>,
}

impl Chair {
    pub(crate) fn new(rules: Rules, seat: Seat, seed: u64) -> Chair {
        Chair { rules, seat, seed, news: Vec::new(), memory: Box::new(()) }
    }

    /// What the driver keeps for this seat until the game ends.
    pub fn memory<T: Any + Send>(&mut self) -> &mut Option<T> {
        if !self.memory.is::<Option<T>>() {
            self.memory = Box::new(None::<T>);
        }
        self.memory.downcast_mut().expect("the type was just checked")
    }
}

/// An agent's failure to give a legal answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// What went wrong.
    pub cause: String,
    /// The end of what the agent wrote to its standard error, or its traceback.
    pub stderr: String,
    /// Whether the agent is out for the rest of the game.
    pub lasting: bool,
}

impl Fault {
    /// A fault of one decision.
    pub fn new(cause: impl Display) -> Fault {
        Fault { cause: cause.to_string(), stderr: String::new(), lasting: false }
    }

    /// A fault that puts the agent out for the rest of the game.
    pub fn lasting(cause: impl Display) -> Fault {
        Fault { lasting: true, ..Fault::new(cause) }
    }
}

/// How outside agents are run.
#[derive(Clone, Debug)]
pub struct Options {
    /// How long an answer may take. A process has three times that for its first one.
    pub timeout: Duration,
    /// Whether an MJAI process goes on to another game in the same seat, instead of a new one
    /// being started.
    pub reuse_processes: bool,
    /// Once this is raised, no agent is waited for.
    pub stop: Arc<AtomicBool>,
    /// What reads the sentences of a `criteria:` agent.
    pub backend: Backend,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            timeout: Duration::from_secs(10),
            reuse_processes: false,
            stop: Arc::default(),
            backend: Backend::Rules,
        }
    }
}

/// Waits for one agent's answers, and gives up on an agent that keeps hanging.
#[derive(Debug)]
pub struct Clock {
    options: Options,
    hangs: AtomicU32,
}

impl Clock {
    /// Games in a row in which an agent may hang before it is no longer asked.
    const HANGS: u32 = 3;

    /// A clock for one agent.
    pub fn new(options: &Options) -> Clock {
        Clock { options: options.clone(), hangs: AtomicU32::new(0) }
    }

    /// Fails if the agent has hung too often to be asked again.
    pub fn check(&self) -> Result<(), Fault> {
        if self.hangs.load(Relaxed) < Self::HANGS {
            return Ok(());
        }
        Err(Fault::lasting(format_args!("it hung {} times running, and is left out", Self::HANGS)))
    }

    /// The next message, or `None` if no more can come. The `first` answer may take longer.
    pub fn wait<T>(&self, messages: &Receiver<T>, first: bool) -> Result<Option<T>, Fault> {
        let limit = self.options.timeout.saturating_mul(if first { 3 } else { 1 });
        let start = Instant::now();
        while let Some(left) = limit.checked_sub(start.elapsed()) {
            match messages.recv_timeout(left.min(Duration::from_millis(50))) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(_) if self.options.stop.load(Relaxed) => {
                    return Err(Fault::lasting("it was interrupted"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.hangs.fetch_add(1, Relaxed);
        Err(Fault::lasting(format_args!("it gave no answer in {} s", limit.as_secs_f64())))
    }

    /// The agent saw a game to its end.
    pub fn forgive(&self) {
        self.hangs.store(0, Relaxed);
    }
}

/// Makes an [`Agent`] for each seat.
pub(crate) struct Custom<F>(pub F);

impl<A: Agent + Send + 'static, F: Fn(u64) -> A + Send + Sync> Driver for Custom<F> {
    fn decide(&self, asks: &mut [Ask]) -> Vec<Result<Opinion, Fault>> {
        let answer = |Ask { view, chair, explain }: &mut Ask| {
            let seed = chair.seed;
            let agent = chair.memory().get_or_insert_with(|| self.0(seed));
            Ok(if *explain { agent.explain(view) } else { agent.act(view).into() })
        };
        asks.iter_mut().map(answer).collect()
    }
}
