//! Shuffled batches, straight from logs or from shards.

use std::path::PathBuf;
use std::sync::Arc;
use std::vec;

use shiai_agents::features::Encoder;
use shiai_logs::{LogError, Record, Source, replay};
use shiai_riichi::Rules;
use xxhash_rust::xxh3::xxh3_64;

use crate::pool::Pool;
use crate::samples::{Sample, Sampler, Samples};
use crate::shard::{Format, Reader};
use crate::split::{Split, Splits};
use crate::{Failure, sources};

/// How a [`Loader`] makes its batches.
#[derive(Clone, Debug)]
pub struct LoaderOptions {
    /// The samples in a batch, at least 1. The last batch may have fewer.
    pub batch_size: usize,
    /// How many samples wait to be drawn at random. With 0, files and samples come in order.
    pub shuffle: usize,
    /// The order is a function of this, the epoch and the worker.
    pub seed: u64,
    /// The encoder; by default that of the shards, or `planes` for logs.
    pub encoder: Option<Encoder>,
    /// Only this part of the games; by default all.
    pub split: Option<Split>,
    /// Which games of logs are held out. Shards keep the split that they were written with.
    pub splits: Splits,
    /// Leave out decisions with only one legal action.
    pub skip_forced: bool,
    /// The rules of logs that do not state theirs; see [`Record::assume`].
    pub rules: Vec<Rules>,
}

impl Default for LoaderOptions {
    fn default() -> LoaderOptions {
        LoaderOptions {
            batch_size: 1024,
            shuffle: 1 << 15,
            seed: 0,
            encoder: None,
            split: None,
            splits: Splits::default(),
            skip_forced: false,
            rules: Vec::new(),
        }
    }
}

/// Files of samples, to be read any number of times. Copies share the list of files.
#[derive(Clone, Debug)]
pub struct Loader {
    files: Arc<[(Source, Option<Format>)]>,
    sampler: Sampler,
    options: LoaderOptions,
}

impl Loader {
    /// Finds the logs and shards at or below `paths`. It fails if a path holds nothing, or if shards
    /// have another encoder than the one asked for, or than each other.
    pub fn new(paths: &[PathBuf], options: LoaderOptions) -> Result<Loader, Failure> {
        if let Some((path, error)) =
            paths.iter().find_map(|path| Some((path, path.metadata().err()?)))
        {
            return Err(Failure::at(path, error));
        }
        let (mut encoder, mut files, found) = (options.encoder, Vec::new(), sources(paths));
        if found.is_empty() {
            return Err(Failure::at(&paths.first().cloned().unwrap_or_default(), LogError::NoLogs));
        }
        for source in found {
            let format = Format::of(&source.path);
            if let Some(format) = format {
                let contents =
                    Reader::open(&source.path, format).and_then(|shard| shard.contents());
                let (its, split) = contents.map_err(|error| Failure::at(&source.path, error))?;
                let wanted = *encoder.get_or_insert(its);
                if its != wanted {
                    let cause = format_args!("the shard holds {}, not {}", its.id(), wanted.id());
                    return Err(Failure::at(&source.path, cause));
                }
                if options.split.is_some_and(|wanted| wanted != split) {
                    continue;
                }
            }
            files.push((source, format));
        }
        let LoaderOptions { skip_forced, splits, ref rules, .. } = options;
        let sampler = Sampler {
            encoder: encoder.unwrap_or_default(),
            skip_forced,
            splits,
            rules: rules.clone(),
        };
        Ok(Loader { files: files.into(), sampler, options })
    }

    /// The encoder of the features.
    pub fn encoder(&self) -> Encoder {
        self.sampler.encoder
    }

    /// One pass over the share of `worker`, who is one of `workers` and counts from 0. In one epoch
    /// the workers together give each sample once.
    pub fn batches(&self, epoch: u64, worker: usize, workers: usize) -> Batches {
        let random = |stream: u64| {
            fastrand::Rng::with_seed(xxh3_64(
                [self.options.seed, epoch, stream].map(u64::to_le_bytes).as_flattened(),
            ))
        };
        // A worker's share does not depend on the epoch, so workers need not agree on that.
        let mut files: Vec<usize> = (worker..self.files.len()).step_by(workers.max(1)).collect();
        if self.options.shuffle > 0 {
            random(u64::MAX).shuffle(&mut files);
        }
        Batches {
            loader: self.clone(),
            files: files.into_iter(),
            file: 0,
            open: Open::Log(Vec::new().into_iter()),
            pool: Pool::new(self.options.shuffle, random(worker as u64)),
            batch: Samples::default(),
        }
    }
}

/// The batches of one pass. A file or game that cannot be read is one error, and the rest go on.
pub struct Batches {
    loader: Loader,
    files: vec::IntoIter<usize>,
    /// The file being read, and what is left of it.
    file: usize,
    open: Open,
    pool: Pool,
    batch: Samples,
}

enum Open {
    Log(vec::IntoIter<Record>),
    Shard(Reader),
}

impl Batches {
    /// Reads further samples, and returns whether any file was left.
    fn refill(&mut self) -> Result<bool, Failure> {
        let (Loader { files, sampler, options }, pool) = (&self.loader, &mut self.pool);
        let failure =
            |file: usize, cause: &dyn std::fmt::Display| Failure::at(&files[file].0.path, cause);
        loop {
            // A file that fails is closed.
            match std::mem::replace(&mut self.open, Open::Log(Vec::new().into_iter())) {
                Open::Log(mut records) => {
                    if let Some(mut record) = records.next() {
                        self.open = Open::Log(records);
                        record.assume(&sampler.rules);
                        let game = replay(&record)
                            .checked()
                            .map_err(|error| failure(self.file, &error))?;
                        if options.split.is_some_and(|split| split != sampler.splits.of(&game)) {
                            continue;
                        }
                        sampler.decisions(&game, |view, label| {
                            pool.add(Sample::Position(view.snapshot(), label));
                        });
                        return Ok(true);
                    }
                }
                Open::Shard(mut shard) => {
                    if shard
                        .read(sampler, |sample| pool.add(sample))
                        .map_err(|error| failure(self.file, &error))?
                    {
                        self.open = Open::Shard(shard);
                        return Ok(true);
                    }
                }
            }
            let Some(file) = self.files.next() else { return Ok(false) };
            self.file = file;
            self.open = match &files[file] {
                (source, None) => {
                    Open::Log(source.read().map_err(|error| failure(file, &error))?.into_iter())
                }
                (source, Some(format)) => {
                    let shard = Reader::open(&source.path, *format)
                        .and_then(|shard| shard.contents().map(|_| shard));
                    Open::Shard(shard.map_err(|error| failure(file, &error))?)
                }
            };
        }
    }
}

impl Iterator for Batches {
    type Item = Result<Samples, Failure>;

    fn next(&mut self) -> Option<Result<Samples, Failure>> {
        let (rows, encoder) = (self.loader.options.batch_size.max(1), self.loader.encoder());
        if self.batch.is_empty() {
            self.batch = Samples::with_capacity(rows.min(1 << 16), encoder.size());
        }
        while self.batch.len() < rows {
            if let Some(sample) = self.pool.take() {
                self.batch.push(encoder, sample);
                continue;
            }
            match self.refill() {
                Ok(read) if read || self.pool.drain() => {}
                Ok(_) => break,
                Err(failure) => return Some(Err(failure)),
            }
        }
        (!self.batch.is_empty()).then(|| Ok(std::mem::take(&mut self.batch)))
    }
}
