//! `--ray`. A worker is given the same command line, and answers tasks instead of running it.

use std::ffi::OsString;

use anyhow::Result;
use serde_json::json;
use shiai_eval::{Cluster, ClusterError};
use shiai_names::check_input;

use crate::extras::extras;
use crate::outcome::usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct RayOption {
    /// Do the work on a Ray cluster: HOST:PORT, ray://HOST:PORT, auto, or local for a private one
    #[arg(long, value_name = "ADDRESS")]
    pub ray: Option<String>,
}

#[derive(clap::Args)]
pub struct RayOptions {
    #[command(flatten)]
    address: RayOption,
    /// Also send this file or folder to the workers
    #[arg(long, value_name = "PATH", requires = "ray")]
    ray_file: Vec<String>,
}

impl RayOptions {
    pub fn is_set(&self) -> bool {
        self.address.ray.is_some()
    }

    /// The cluster, if one is asked for. Its workers get the command `line`, and the files that the
    /// `names` mention. A private one has this many `cores`.
    pub fn connect(
        &self,
        line: &[OsString],
        names: &[String],
        cores: usize,
    ) -> Result<Option<Cluster>> {
        let Some(address) = &self.address.ray else { return Ok(None) };
        self.ray_file.iter().try_for_each(check_input)?;
        let line: Vec<_> = line.iter().map(|word| word.to_string_lossy()).collect();
        let keywords = json!({
            "address": address, "line": line, "names": names, "files": self.ray_file, "cores": cores,
        });
        Ok(Some(Cluster::new((extras("--ray", "ray").map_err(usage)?.ray)(keywords)?)))
    }
}

/// Carries out a task of a command that runs on a cluster.
pub type Worker = Box<dyn Fn(&[u8]) -> Result<Vec<u8>, ClusterError> + Send + Sync>;
