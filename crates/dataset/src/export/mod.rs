//! Writing a dataset as shards, so that a run that was killed can go on.
//!
//! The logs are cut into parts by their order and sizes alone. A part gives one shard for each split
//! that it has games of, and the last of those to be finished holds the part's [`Report`]. So the
//! shards are all the state that there is: a part with a report is done, and any other is redone.

mod remote;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shiai_logs::Source;
use xxhash_rust::xxh3::Xxh3;

use crate::samples::{Sampler, Samples};
use crate::shard::{Format, Outcome, Reader, VERSION, Writer};
use crate::split::Split;
use crate::{Failure, sources};

/// A part has from 16 to 512 files, so that there are about 64 parts, and ends early at this size.
const PART_BYTES: u64 = 16 << 20;

/// A dataset to be written.
#[derive(Clone, Debug)]
pub struct Export {
    sampler: Sampler,
    format: Format,
    folder: PathBuf,
    sources: Vec<Source>,
}

/// What a dataset holds, and what was left out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// The games in each of [`Split::ALL`].
    pub games: [u64; 3],
    /// The samples in each.
    pub samples: [u64; 3],
    /// The number of shards.
    pub shards: u64,
    /// How many of them an earlier run had written.
    pub resumed: u64,
    /// The logs that did not verify.
    pub failed: Vec<Failure>,
}

impl Report {
    fn merged(mut self, other: Report) -> Report {
        for split in 0..Split::ALL.len() {
            self.games[split] += other.games[split];
            self.samples[split] += other.samples[split];
        }
        self.failed.extend(other.failed);
        Report { shards: self.shards + other.shards, resumed: self.resumed + other.resumed, ..self }
    }
}

/// Whether a file has the name of a shard, such as `train-00012.parquet`.
fn is_shard(name: &str) -> bool {
    let parts = name.split_once('-').and_then(|(split, rest)| Some((split, rest.split_once('.')?)));
    parts.is_some_and(|(split, (part, format))| {
        split.parse::<Split>().is_ok()
            && part.parse::<u64>().is_ok()
            && format.parse::<Format>().is_ok()
    })
}

impl Export {
    /// Finds the logs at or below `paths`, for shards in `folder`.
    pub fn new(paths: &[PathBuf], folder: &Path, sampler: Sampler, format: Format) -> Export {
        let mut sources = sources(paths);
        // The output may lie among the logs.
        sources.retain(|source| {
            source.expected
                || !is_shard(&source.path.file_name().unwrap_or_default().to_string_lossy())
        });
        Export { sampler, format, folder: folder.to_owned(), sources }
    }

    /// The number of files to read.
    pub fn files(&self) -> usize {
        self.sources.len()
    }

    /// Writes the shards that are missing, on rayon's threads, and tells `progress` of each further
    /// number of files done. Shards of other logs or settings are an error, unless `overwrite` says
    /// to remove them.
    pub fn run(&self, overwrite: bool, progress: impl Fn(usize) + Sync) -> Result<Report, Failure> {
        self.in_folder(overwrite, |run| {
            let parts = self.parts().into_par_iter().enumerate().with_max_len(1);
            let reports = parts.map(|(part, sources)| match self.done(part) {
                Some(report) => {
                    progress(sources.len());
                    Ok(report)
                }
                None => self.write(part, sources, run, &progress),
            });
            reports.try_reduce(Report::default, |a, b| Ok(a.merged(b)))
        })
    }

    /// Lets `write` have the folder to itself, cleared of all but this run's whole shards.
    fn in_folder(
        &self,
        overwrite: bool,
        write: impl FnOnce(&str) -> Outcome<Report>,
    ) -> Result<Report, Failure> {
        let attempt = || -> Outcome<Report> {
            fs::create_dir_all(&self.folder)?;
            // Not every system can lock a folder.
            let lock = File::open(&self.folder).ok();
            if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
                return Err("another run is writing to this folder".into());
            }
            let run = self.fingerprint();
            self.clear(&run, overwrite)?;
            write(&run)
        };
        attempt().map_err(|error| Failure::at(&self.folder, error))
    }

    /// A hash of all that the shards depend on.
    fn fingerprint(&self) -> String {
        let mut hash = Xxh3::new();
        let settings =
            format!("{VERSION} {} {} {:?}", self.format, self.sampler.encoder.id(), self.sampler);
        hash.update(settings.as_bytes());
        for source in &self.sources {
            hash.update(source.path.file_name().unwrap_or_default().as_encoded_bytes());
            hash.update(source.stamp.map(u64::to_le_bytes).as_flattened());
        }
        format!("{:016x}", hash.digest())
    }

    fn parts(&self) -> Vec<&[Source]> {
        let (most, mut files, mut bytes) = ((self.sources.len() / 64).clamp(16, 512), 0, 0u64);
        let ends_part = |source: &Source| {
            (files, bytes) = (files + 1, bytes.saturating_add(source.stamp[0]));
            let ends = files == most || bytes >= PART_BYTES;
            if ends {
                (files, bytes) = (0, 0);
            }
            ends
        };
        self.sources.split_inclusive(ends_part).collect()
    }

    /// Removes what a killed run left half written, and deals with another dataset's shards.
    fn clear(&self, run: &str, overwrite: bool) -> Outcome<()> {
        for entry in fs::read_dir(&self.folder)? {
            let (path, name) = entry
                .map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
            let partial = name
                .strip_prefix('.')
                .and_then(|name| Some(name.strip_suffix(".partial")?.rsplit_once('.')?.0));
            let is_ours = || {
                let shard = Format::of(&path).and_then(|format| Reader::open(&path, format).ok());
                shard.is_some_and(|shard| shard.metadata.get("run").is_some_and(|its| its == run))
            };
            if partial.is_some_and(is_shard) || (is_shard(&name) && overwrite && !is_ours()) {
                fs::remove_file(&path)?;
            } else if is_shard(&name) && !is_ours() {
                let advice = "choose another folder, or pass --overwrite to replace it";
                return Err(
                    format!("{name} is not a shard of these logs and options; {advice}").into()
                );
            }
        }
        Ok(())
    }

    fn path(&self, split: Split, part: usize) -> PathBuf {
        self.folder.join(format!("{split}-{part:05}.{}", self.format))
    }

    /// The report of a part whose shards are all there.
    fn done(&self, part: usize) -> Option<Report> {
        let report: Report = Split::ALL.into_iter().find_map(|split| {
            let shard = Reader::open(&self.path(split, part), self.format).ok()?;
            serde_json::from_str(shard.metadata.get("report")?).ok()
        })?;
        let present =
            |split: Split| report.samples[split as usize] == 0 || self.path(split, part).exists();
        Split::ALL.into_iter().all(present).then_some(Report { resumed: report.shards, ..report })
    }

    fn write(
        &self,
        part: usize,
        sources: &[Source],
        run: &str,
        progress: &impl Fn(usize),
    ) -> Outcome<Report> {
        let (mut report, mut samples) = (Report::default(), Samples::default());
        let mut shards: [Option<Writer>; 3] = Default::default();
        for source in sources {
            for game in source.games(&self.sampler.rules) {
                let game = match game {
                    Ok(game) => game,
                    Err(error) => {
                        report.failed.push(Failure::at(&source.path, error));
                        continue;
                    }
                };
                let split = self.sampler.splits.of(&game);
                self.sampler.sample(&game, &mut samples);
                report.games[split as usize] += 1;
                report.samples[split as usize] += samples.len() as u64;
                let shard = match &mut shards[split as usize] {
                    _ if samples.is_empty() => continue,
                    Some(shard) => shard,
                    empty => empty.insert(Writer::create(
                        &self.path(split, part),
                        self.format,
                        self.sampler.encoder,
                        split,
                        run,
                    )?),
                };
                shard.write(&mut samples, &source.path.to_string_lossy())?;
            }
            progress(1);
        }
        let mut shards: Vec<Writer> = shards.into_iter().flatten().collect();
        report.shards = shards.len() as u64;
        while let Some(shard) = shards.pop() {
            shard.finish(
                shards
                    .is_empty()
                    .then(|| serde_json::to_string(&report))
                    .transpose()?
                    .map(|note| ("report", note)),
            )?;
        }
        Ok(report)
    }
}
