//! Working on other machines, with results in a fixed order.
//!
//! Placing tasks, and repeating those whose worker died, is left to the [`Scheduler`].

use std::collections::VecDeque;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// How long a task should take: long beside the cost of sending it, and short enough to repeat.
const TASK_SECONDS: f64 = 1.0;
/// The tasks that are under way for each core, so that none waits while the oldest is finished.
const AHEAD: usize = 4;

/// Why a cluster could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClusterError {
    /// The scheduler or a worker failed for good.
    #[error("{0}")]
    Failed(String),
    /// It was asked to stop.
    #[error("interrupted")]
    Stopped,
}

fn failed(cause: impl fmt::Display) -> ClusterError {
    ClusterError::Failed(cause.to_string())
}

/// Has tasks carried out by workers, each of which calls [`answer`].
pub trait Scheduler: Send + Sync {
    /// How many tasks can run at once.
    fn cores(&self) -> Result<usize, ClusterError>;

    /// Queues a task.
    fn submit(&self, task: &[u8]) -> Result<Box<dyn Ticket>, ClusterError>;
}

/// A task that has been submitted. Dropping it withdraws the task.
pub trait Ticket {
    /// The task's answer, if it comes within this time.
    fn wait(&mut self, time: Duration) -> Result<Option<Vec<u8>>, ClusterError>;
}

/// Cuts jobs into tasks for a [`Scheduler`].
pub struct Cluster {
    scheduler: Box<dyn Scheduler>,
    /// How many jobs fill a task, going by the last one.
    fill: AtomicUsize,
}

impl Cluster {
    /// The cluster that this scheduler runs.
    pub fn new(scheduler: Box<dyn Scheduler>) -> Cluster {
        Cluster { scheduler, fill: AtomicUsize::new(1) }
    }

    /// What [`run_in_order`](crate::run_in_order) does on threads: `take` gets each job's result
    /// once, in the order of the jobs, until it breaks or the run `is_stopped`.
    pub fn run_in_order<J: Serialize, T: DeserializeOwned, B>(
        &self,
        mut jobs: impl Iterator<Item = J>,
        is_stopped: impl Fn() -> bool,
        mut take: impl FnMut(T) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, ClusterError> {
        let mut tickets = VecDeque::new();
        loop {
            let cores = self.scheduler.cores()?.max(1);
            while tickets.len() < AHEAD * cores {
                // The last tasks are small, so that all cores finish together.
                let share = jobs.size_hint().1.unwrap_or(usize::MAX) / (2 * cores);
                let task: Vec<J> =
                    jobs.by_ref().take(self.fill.load(Relaxed).min(share).max(1)).collect();
                if task.is_empty() {
                    break;
                }
                tickets.push_back(self.scheduler.submit(&pack(&task)?)?);
            }
            let Some(mut ticket) = tickets.pop_front() else {
                return Ok(ControlFlow::Continue(()));
            };
            let (results, seconds): (Vec<T>, f64) = loop {
                if is_stopped() {
                    return Err(ClusterError::Stopped);
                }
                if let Some(answer) = ticket.wait(Duration::from_millis(100))? {
                    break rmp_serde::from_slice(&answer).map_err(failed)?;
                }
            };
            let fill = (results.len() as f64 * TASK_SECONDS / seconds) as usize;
            self.fill.store(fill.min(16 * results.len()), Relaxed);
            if let ControlFlow::Break(end) = results.into_iter().try_for_each(&mut take) {
                return Ok(ControlFlow::Break(end));
            }
        }
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Cluster")
    }
}

fn pack(value: &impl Serialize) -> Result<Vec<u8>, ClusterError> {
    rmp_serde::to_vec(value).map_err(failed)
}

/// A worker's part: does `work` for each job of a task.
pub fn answer<J: DeserializeOwned, T: Serialize, E: fmt::Display>(
    task: &[u8],
    work: impl FnMut(J) -> Result<T, E>,
) -> Result<Vec<u8>, ClusterError> {
    let (jobs, start) = (rmp_serde::from_slice::<Vec<J>>(task).map_err(failed)?, Instant::now());
    let results: Vec<T> = jobs.into_iter().map(work).collect::<Result<_, E>>().map_err(failed)?;
    pack(&(results, start.elapsed().as_secs_f64()))
}
