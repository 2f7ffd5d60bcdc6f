//! Training samples from riichi game logs.
//!
//! A sample is one decision: what the seat knew, as an [`Encoder`]'s bytes, its legal actions, what
//! it did, and how the round and the game ended for it. [`Export`] writes samples as Parquet or
//! Arrow shards, and a [`Loader`] gives shuffled batches from logs or from shards.
//!
//! ```
//! use shiai_agents::{Greedy, play};
//! use shiai_dataset::{Loader, LoaderOptions};
//! use shiai_logs::{Header, mjai};
//! use shiai_riichi::{Rules, Table};
//!
//! let (rules, mut events) = (Rules::default(), Vec::new());
//! let decisions = play(&mut Table::new(rules, 1, &mut events), &mut [Greedy; 4], &mut events)?;
//! let folder = tempfile::tempdir()?;
//! let log = folder.path().join("game.jsonl");
//! std::fs::write(&log, mjai::game_text(&Header { rules, names: vec![], seed: None, secret: None }, &events))?;
//!
//! let loader = Loader::new(&[log], LoaderOptions { batch_size: 64, ..Default::default() })?;
//! let batch = loader.batches(0, 0, 1).next().unwrap()?;
//! assert!(batch.len() == 64 && decisions > 64);
//! assert_eq!(batch.features.len(), 64 * loader.encoder().size());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod export;
mod loader;
mod pool;
mod samples;
mod shard;
mod split;

pub use export::{Export, Report};
pub use loader::{Batches, Loader, LoaderOptions};
pub use samples::{Label, Sampler, Samples};
pub use shard::{Format, VERSION};
pub use shiai_agents::features::Encoder;
pub use split::{BadSplits, Split, Splits};

use std::path::{Path, PathBuf};

/// A file or folder that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{path}: {message}")]
pub struct Failure {
    /// Its path.
    pub path: String,
    /// The place and cause.
    pub message: String,
}

impl Failure {
    /// The failure of this path.
    pub fn at(path: &Path, cause: impl std::fmt::Display) -> Failure {
        Failure { path: path.display().to_string(), message: cause.to_string() }
    }
}

/// The files at or below the paths, each once.
fn sources(paths: &[PathBuf]) -> Vec<shiai_logs::Source> {
    let mut seen = std::collections::HashSet::new();
    let found = paths.iter().flat_map(|path| shiai_logs::find_logs(path));
    let absolute = |path: &Path| {
        std::path::absolute(path).unwrap_or_default().components().collect::<PathBuf>()
    };
    let key =
        |path: &Path| xxhash_rust::xxh3::xxh3_128(absolute(path).as_os_str().as_encoded_bytes());
    found.filter(|source| paths.len() == 1 || seen.insert(key(&source.path))).collect()
}
