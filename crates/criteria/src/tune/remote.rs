//! A search's episodes on a cluster.

use std::cell::Cell;
use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use serde::Deserialize;
use shiai_eval::{Cluster, ClusterError, answer};

use super::Search;
use super::trial::{Job, Judge, Trial};
use crate::{Agent, Error, Kind, Result, Schema, State, Value};

/// A [`State`] as it arrives, before its words are found in the schema.
#[derive(Deserialize)]
struct Sent {
    values: Vec<serde_json::Value>,
    prose: String,
    legal: Vec<Vec<bool>>,
}

impl Sent {
    fn state(self, schema: &Schema) -> State {
        let value = |(value, field): (&serde_json::Value, &crate::Field)| match field.kind {
            Kind::Number => Value::Number(value.as_f64().unwrap_or(f64::NAN)),
            Kind::Flag => Value::Flag(*value == true),
            Kind::Word(words) => {
                Value::Word(words.iter().copied().find(|word| value == word).unwrap_or_default())
            }
        };
        let values = self.values.iter().zip(schema.fields).map(value).collect();
        State { values, prose: self.prose, legal: self.legal }
    }
}

impl Judge<'_> {
    /// Has the cluster play the jobs, and hands their results to `take` in order.
    pub(super) fn spread(
        &self,
        cluster: &Cluster,
        jobs: &[Job],
        mut take: impl FnMut(Result<Trial>) -> ControlFlow<Error>,
    ) -> ControlFlow<Error> {
        let (next, schema) = (Cell::new(0), self.search.start.schema);
        let is_late = || jobs[next.get()].2.is_some_and(|(end, _)| Instant::now() > end);
        let is_stopped = || self.search.stop.load(Relaxed);
        let tasks = jobs.iter().map(|(agent, seed, _)| (agent.criteria().to_string(), seed));
        let receive = |(trial, crashes): (Result<Trial<Sent>>, u64)| {
            next.set(next.get() + 1);
            self.crashes.fetch_add(crashes, Relaxed);
            take(trial.map(|trial| trial.map(|sent| sent.state(schema))))
        };
        match cluster.run_in_order(tasks, || is_stopped() || is_late(), receive) {
            Ok(flow) => flow,
            Err(ClusterError::Failed(cause)) => Break(Error::Output(cause)),
            Err(ClusterError::Stopped) if is_stopped() => Break(Error::Stopped),
            Err(ClusterError::Stopped) => Break(Error::Spent("the budget is used up".into())),
        }
    }
}

impl Search<'_> {
    /// On a worker of the [`cluster`](Self::cluster), carries out a task of the same search.
    pub fn answer(&self, task: &[u8]) -> Result<Vec<u8>, ClusterError> {
        let (judge, mut agents) = (Judge::new(self), Vec::<(String, Result<Agent>)>::new());
        answer(task, |(text, seed): (String, u64)| {
            let at = agents.iter().position(|(known, _)| *known == text).unwrap_or_else(|| {
                agents.push((text.clone(), self.agent(&text)));
                agents.len() - 1
            });
            let agent = agents[at].1.as_ref().map_err(Error::clone);
            let trial = agent.and_then(|agent| judge.attempt((agent, seed, None)));
            Ok::<_, Infallible>((trial, judge.crashes.swap(0, Relaxed)))
        })
    }
}
