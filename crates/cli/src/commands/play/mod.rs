//! `shiai play`.

mod agents;
mod policy;
mod report;
mod steered;
mod studio;

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use serde_json::Value;
use shiai_eval::derive_seed;
use shiai_gym::{Agent, Env, Error, Moment, Video};

use crate::criteria::Venue;
use crate::interrupt::Interrupt;
use crate::output::{print, progress};
use crate::{Verdict, usage};
use report::Report;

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
    #[command(flatten)]
    env: EnvOptions,
    /// random, py:FILE.py:Class, py:module:Class, onnx:FILE, criteria:FILE.toml or criteria:NAME
    #[arg(value_name = "AGENT")]
    agent: String,
    /// Episodes to play, up to 10000000
    #[arg(long, value_name = "N", default_value_t = 10,
        value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    episodes: u64,
    /// Seed of the episodes and of the agent's choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Record the episodes, one after another, in this mp4 file
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Criteria agents")]
    criteria: steered::CriteriaOptions,
}

/// An environment and its options.
#[derive(clap::Args)]
pub struct EnvOptions {
    /// An id from `shiai envs`, or any of Gymnasium's
    #[arg(value_name = "ENV")]
    id: String,
    /// An option of the environment. A value that is not JSON is text
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, Value)>,
}

fn setting(text: &str) -> Result<(String, Value)> {
    let (key, value) = text.split_once('=').context("write KEY=VALUE")?;
    let value = match value.trim() {
        // Python's spellings would otherwise be text, and "False" is true there.
        "True" => true.into(),
        "False" => false.into(),
        "None" => Value::Null,
        value => serde_json::from_str(value).unwrap_or_else(|_| {
            let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
            number.map_or_else(|| value.into(), Value::from)
        }),
    };
    Ok((key.trim().into(), value))
}

impl EnvOptions {
    /// The environment as criteria see it.
    pub fn venue(&self) -> Result<Venue> {
        Venue::open(&self.id, self.set.iter().cloned().collect()).map_err(crate::criteria::blame)
    }

    /// The options' values that are text, and so may name files.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.set.iter().filter_map(|(_, value)| Some(value.as_str()?.to_owned()))
    }

    pub fn make(&self) -> Result<Box<dyn Env>> {
        shiai_gym::make(&self.id, &self.set.iter().cloned().collect()).map_err(blame)
    }
}

/// What could not be set up is wrong usage; anything else is a failure of the work.
pub fn blame(error: Error) -> anyhow::Error {
    if matches!(error, Error::Setup(_)) { usage(error) } else { error.into() }
}

impl Args {
    fn say_written(&self, record: Option<&Path>) -> Result<()> {
        let mut written = self.video.as_deref().into_iter().chain(record).filter(|_| !self.json);
        Ok(written.try_for_each(|path| print(format_args!("wrote {}", path.display())))?)
    }
}

pub fn run(args: Args) -> Result<Verdict> {
    let stop = Interrupt::catch()?.flag();
    if let Some((kind, criteria)) = args.agent.split_once(':')
        && kind.trim().eq_ignore_ascii_case("criteria")
    {
        return steered::run(&args, criteria.trim(), stop);
    }
    if args.criteria.is_set() {
        let options = "--watch, --record, --backend, --delay and --real-time";
        return Err(usage(format_args!("{options} need a criteria: agent")));
    }
    let mut env = args.env.make()?;
    let mut agent = agents::load(&args.agent, env.spec())?;
    let video = args.video.as_deref().map(|path| Video::create(path, env.spec().fps));
    let mut video = video.transpose().map_err(blame)?;

    let (bar, mut episodes) = (progress(args.episodes, "episodes"), Vec::new());
    for index in 0..args.episodes {
        let (seed, mut steps) = (derive_seed(args.seed, index), 0);
        let watch = |moment: Moment<dyn Agent>| {
            steps = moment.episode.steps;
            if let Some(video) = &mut video {
                video.add(&moment.env.draw()?)?;
            }
            Ok(if stop.load(Relaxed) { Break(()) } else { Continue(()) })
        };
        match shiai_gym::play(&mut *env, &mut *agent, seed, watch) {
            Ok(Some(episode)) => episodes.push(episode),
            Ok(None) => break,
            // Ctrl-C also reaches the processes of a game, which then fails.
            Err(_) if stop.load(Relaxed) => break,
            Err(error @ Error::Setup(_)) => return Err(blame(error)),
            Err(error) => {
                return Err(error).context(format!("episode {index} (seed {seed}), step {steps}"));
            }
        }
        bar.inc(1);
    }
    drop(bar);

    let written = video.as_mut().map(Video::finish).transpose();
    let interrupted = (episodes.len() as u64) < args.episodes;
    let (spec, agent, seed) = (env.spec(), &*args.agent, args.seed);
    let report = Report { spec, agent, seed, episodes: &episodes, interrupted };
    if args.json {
        print(report.json())?
    } else {
        print(report.text())?
    }
    written?;
    args.say_written(None)?;
    Ok(if interrupted { Verdict::Interrupted } else { Verdict::Success })
}
