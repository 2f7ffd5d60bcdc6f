//! Writing a dataset on a cluster. A part's logs go to a worker, and its shards come back.

use std::fs;
use std::ops::ControlFlow::{Break, Continue};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use shiai_eval::{Cluster, ClusterError, answer};
use shiai_logs::{Parcel, Source, write_whole};

use super::{Export, Report};
use crate::Failure;
use crate::shard::Outcome;
use crate::split::Split;

#[derive(Serialize, Deserialize)]
struct Job {
    part: usize,
    run: String,
    logs: Vec<Parcel>,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    part: usize,
    report: Report,
    /// The shard of each split that has one.
    shards: [Option<ByteBuf>; 3],
}

impl Export {
    /// What [`run`](Self::run) does, with the same files as its result. Each of the cluster's
    /// workers calls [`answer`](Self::answer) on an export with the same settings and no logs.
    pub fn run_on(
        &self,
        cluster: &Cluster,
        overwrite: bool,
        progress: impl Fn(usize),
    ) -> Result<Report, Failure> {
        self.in_folder(overwrite, |run| {
            let parts = self.parts();
            let mut reports: Vec<_> = (0..parts.len()).map(|part| self.done(part)).collect();
            let (missing, done): (Vec<usize>, Vec<usize>) =
                (0..parts.len()).partition(|&part| reports[part].is_none());
            done.into_iter().for_each(|part| progress(parts[part].len()));
            let jobs = missing.into_iter().map(|part| Job {
                part,
                run: run.into(),
                logs: parts[part].iter().map(Source::parcel).collect(),
            });
            let flow = cluster.run_in_order(
                jobs,
                || false,
                |Answer { part, report, shards }| {
                    // The first split's shard has the report, so it comes last.
                    for (split, shard) in Split::ALL.into_iter().zip(shards).rev() {
                        let written =
                            shard.map(|bytes| write_whole(&self.path(split, part), &bytes));
                        written.transpose().map_or_else(Break, |_| Continue(()))?;
                    }
                    reports[part] = Some(report);
                    progress(parts[part].len());
                    Continue(())
                },
            )?;
            flow.break_value().map_or(Ok(()), Err)?;
            Ok(reports.into_iter().flatten().fold(Report::default(), Report::merged))
        })
    }

    /// On a worker, carries out a task of [`run_on`](Self::run_on).
    pub fn answer(&self, task: &[u8]) -> Result<Vec<u8>, ClusterError> {
        answer(task, |Job { part, run, logs }| -> Outcome<Answer> {
            let scratch = tempfile::tempdir()?;
            let here = Export { folder: scratch.path().into(), ..self.clone() };
            let sources: Vec<Source> = logs.into_iter().map(Source::from).collect();
            let report = here.write(part, &sources, &run, &|_| {})?;
            let shard = |split: Split| {
                let has_one = report.samples[split as usize] > 0;
                has_one.then(|| fs::read(here.path(split, part)).map(ByteBuf::from)).transpose()
            };
            let [train, validation, test] = Split::ALL.map(shard);
            Ok(Answer { part, shards: [train?, validation?, test?], report })
        })
    }
}
