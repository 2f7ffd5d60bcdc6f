//! The options of `shiai play`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use shiai_criteria::Timing;

use crate::criteria::{BackendOptions, TimingOptions};
use crate::options::{EnvOptions, Threads};
use crate::output::print;
use crate::serve::ServeOptions;

/// Play episodes of an environment with one agent, and report the mean return
///
/// The same seed gives the same episodes. Ctrl-C prints the result so far.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  shiai play CartPole-v1 random --episodes 100
  shiai play Pendulum-v1 py:agent.py:Swinger --set g=9.81 --video swing.mp4
  shiai play Doom-v0 criteria:doom-exit --watch")]
pub struct Args {
    /// An id from `shiai envs`, or any of Gymnasium's
    #[arg(value_name = "ENV")]
    pub(super) env: String,
    /// random, py:FILE.py:Class, py:module:Class, onnx:FILE, criteria:FILE.toml or criteria:NAME
    #[arg(value_name = "AGENT")]
    pub(super) agent: String,
    #[command(flatten)]
    pub(super) settings: EnvOptions,
    /// Episodes to play, up to 10000000
    #[arg(long, value_name = "N", default_value_t = 10,
        value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    pub(super) episodes: u64,
    /// Seed of the episodes and of the agent's choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(super) seed: u64,
    /// Record the episodes, one after another, in this mp4 file
    #[arg(long, value_name = "FILE")]
    pub(super) video: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten, next_help_heading = "Criteria agents")]
    pub(super) criteria: CriteriaOptions,
}

#[derive(clap::Args)]
#[command(mut_arg("port", |port| port.requires("watch")))]
#[command(mut_arg("no_open", |no_open| no_open.requires("watch")))]
pub struct CriteriaOptions {
    /// Show the decisions on a live page, at the game's own pace
    #[arg(long)]
    pub(super) watch: bool,
    /// Add every decision to the records in this folder
    #[arg(long, value_name = "DIR")]
    pub(super) record: Option<PathBuf>,
    /// Record without the screen and the map, which take most of the time and space
    #[arg(long, requires = "record")]
    pub(super) no_pictures: bool,
    #[command(flatten)]
    pub(super) threads: Threads,
    #[command(flatten)]
    pub(super) serve: ServeOptions,
    #[command(flatten)]
    pub(super) backend: BackendOptions,
    #[command(flatten)]
    pub(super) timing: TimingOptions,
}

impl CriteriaOptions {
    /// Whether any is given that other agents could not honour.
    pub fn is_set(&self) -> bool {
        let is_timed = self.timing.timing(&self.backend) != Timing::Paused;
        self.watch || self.record.is_some() || self.backend.is_set() || is_timed
    }
}

impl Args {
    pub(super) fn say_written(&self, record: Option<&Path>) -> Result<()> {
        let mut written = self.video.as_deref().into_iter().chain(record).filter(|_| !self.json);
        Ok(written.try_for_each(|path| print(format_args!("wrote {}", path.display())))?)
    }
}
