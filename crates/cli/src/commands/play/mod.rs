//! `shiai play`.

mod agents;
mod args;
mod policy;
mod report;
mod steered;
mod studio;

pub use args::Args;

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use shiai_eval::derive_seed;
use shiai_gym::{Error, Moment, Video};

use crate::files::check_agent;
use crate::interrupt::catch_interrupt;
use crate::outcome::{Verdict, usage};
use crate::output::{print, progress};
use report::Report;

pub fn run(args: Args) -> Result<Verdict> {
    check_agent(&args.agent)?;
    let stop = catch_interrupt()?;
    if let Some((kind, criteria)) = args.agent.split_once(':')
        && kind.trim().eq_ignore_ascii_case("criteria")
    {
        return steered::run(&args, criteria.trim(), stop);
    }
    if args.criteria.is_set() {
        let options = "--watch, --record, --backend, --model, --api-url, --delay and --real-time";
        return Err(usage(format_args!("{options} need a criteria: agent")));
    }
    let mut env = shiai_gym::make(&args.env, &args.settings.options())?;
    let mut agent = agents::load(&args.agent, env.spec())?;
    let video = args.video.as_deref().map(|path| Video::create(path, env.spec().fps));
    let mut video = video.transpose()?;

    let (bar, mut episodes) = (progress(args.episodes, "episodes"), Vec::new());
    for index in 0..args.episodes {
        let (seed, mut steps) = (derive_seed(args.seed, index), 0);
        let watch = |moment: Moment| {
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
            Err(error @ Error::Setup(_)) => return Err(error.into()),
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
