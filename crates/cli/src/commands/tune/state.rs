//! The file from which a search goes on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shiai_criteria::tune::Progress;

use crate::files::write;
use crate::outcome::usage;

/// The version of the file, stored as `shiai_search`.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<S, P> {
    shiai_search: u32,
    settings: S,
    progress: P,
}

/// A search's file, with the settings that its results depend on.
pub struct StateFile {
    path: PathBuf,
    settings: Value,
}

impl StateFile {
    pub fn beside(output: &Path, settings: Value) -> StateFile {
        StateFile { path: output.with_extension("search.json"), settings }
    }

    /// What earlier runs have done, if there were any.
    pub fn load(&self) -> Result<Option<Progress>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let (name, advice) = (self.path.display(), "choose another -o, or pass --restart");
        let read = || -> Result<Stored<Value, Progress>> {
            let stored: Value = serde_json::from_str(&shiai_logs::read_text(&self.path)?)?;
            ensure!(stored["shiai_search"] == VERSION, "this shiai reads version {VERSION}");
            Ok(serde_json::from_value(stored)?)
        };
        let stored = read().with_context(|| format!("{name} cannot be resumed ({advice})"))?;
        let mut settings = self.settings.as_object().into_iter().flatten();
        match settings.find(|(key, value)| stored.settings[key] != **value) {
            Some((key, _)) => Err(usage(format!("{name} is a search with other {key}; {advice}"))),
            None => Ok(Some(stored.progress)),
        }
    }

    pub fn save(&self, progress: &Progress) -> Result<()> {
        let stored = Stored { shiai_search: VERSION, settings: &self.settings, progress };
        write(&self.path, &format!("{:#}\n", serde_json::json!(stored)))
    }
}
