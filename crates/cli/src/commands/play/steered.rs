//! `shiai play` with a criteria agent.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;
use shiai_criteria::{Backend, Episode, Error, Timing, play};
use shiai_decisions::{Header, Shelf, Writer};
use shiai_eval::{derive_seed, run_in_order};
use shiai_gym::{Spec, Video};

use super::args::Args;
use super::report::Report;
use super::studio::Studio;
use crate::criteria::games::{self, Venue};
use crate::criteria::shelf;
use crate::files::OutputFolder;
use crate::outcome::Verdict;
use crate::output::{print, progress};

/// An episode as every agent's is reported.
fn reported(
    episode: Episode,
    venue: &Venue,
    backend: &Backend,
    timing: Timing,
) -> shiai_gym::Episode {
    let Episode { seed, total, steps, dropped, cost, mut figures } = episode;
    let truncated = (venue.is_truncated)(&figures);
    figures.extend(
        matches!(timing, Timing::RealTime { .. }).then(|| ("dropped".into(), dropped.into())),
    );
    figures.extend(matches!(backend, Backend::Model(_)).then(|| ("cost".into(), cost.into())));
    shiai_gym::Episode { seed, total, steps, terminated: !truncated, truncated, figures }
}

pub fn run(args: &Args, criteria: &str, stop: Arc<AtomicBool>) -> Result<Verdict> {
    let options = &args.criteria;
    let (timing, wallet) = (options.timing.timing(&options.backend), options.backend.wallet());
    let _records = options.record.as_deref().map(OutputFolder::check).transpose()?;
    let venue = games::open(&args.env, args.settings.options())?;
    let agent = venue.agent(criteria, options.backend.open(timing)?)?;
    let header = Header::new(&venue.id, venue.options.clone(), &args.agent, &agent, venue.pace);
    let video = args.video.as_deref().map(|path| Video::create(path, 1.0 / header.pace));
    let video = video.transpose()?.map(Mutex::new);

    // The live page follows a record as it grows.
    let scratch =
        (options.watch && options.record.is_none()).then(tempfile::tempdir).transpose()?;
    let folder = options.record.as_deref().or(scratch.as_ref().map(|scratch| scratch.path()));
    let first = folder.map(Writer::next_number).transpose()?.unwrap_or_default();
    let closed = Arc::new(AtomicBool::new(false));
    let server = folder.filter(|_| options.watch).map(|folder| -> Result<_> {
        let (server, closed) = (options.serve.listen()?, closed.clone());
        eprintln!("watch at {}", server.url);
        let routes = shelf::routes(Shelf::new(folder), true);
        Ok(thread::spawn(move || server.run(routes, move || closed.load(Relaxed))))
    });
    let server = server.transpose()?;

    let is_real_time = matches!(timing, Timing::RealTime { .. });
    let work = |index: u64, unwanted: &AtomicBool| -> Result<Episode, Error> {
        if unwanted.load(Relaxed) || stop.load(Relaxed) {
            return Err(Error::Stopped);
        }
        let header = &Header { seed: derive_seed(args.seed, index), ..header.clone() };
        let mut studio = Studio {
            agent: &agent,
            header,
            stop: &stop,
            writer: folder.map(|it| Writer::create(it, first + index, header)).transpose()?,
            video: video.as_ref(),
            keeps_pictures: !options.no_pictures,
            shown: (options.watch && !is_real_time).then(Instant::now),
            pictures: [None, None],
        };
        let episode =
            venue.games.with(|game| play(game, &agent, header.seed, timing, &mut studio))?;
        studio.writer.map(|writer| writer.finish(episode.clone())).transpose()?;
        Ok(episode)
    };
    let in_turn = options.watch || video.is_some() || is_real_time;
    let threads = if in_turn { 1 } else { options.threads.count() };
    let (bar, mut episodes) = (progress(args.episodes, "episodes"), Vec::new());
    let flow = run_in_order(0..args.episodes, threads, work, |episode| {
        bar.inc(1);
        let episode = episode.map(|episode| reported(episode, &venue, agent.backend(), timing));
        episode.map_or_else(Break, |episode| {
            episodes.push(episode);
            Continue(())
        })
    });
    drop(bar);
    // Ctrl-C also reaches the processes of a game, which then fails.
    let failure = flow.break_value().filter(|_| !stop.load(Relaxed));
    let written = video.and_then(|video| video.into_inner().ok()).map(|mut video| video.finish());

    let interrupted = (episodes.len() as u64) < args.episodes;
    if failure.is_none() || !episodes.is_empty() {
        let (id, reward_threshold) = (venue.id.clone(), venue.reward_threshold);
        let (spec, backend) =
            (&Spec { id, reward_threshold, ..Spec::default() }, agent.backend().name());
        let name =
            if args.json { args.agent.clone() } else { format!("{} by {backend}", args.agent) };
        let report =
            Report { spec, agent: &name, seed: args.seed, episodes: &episodes, interrupted };
        if args.json {
            let mut report = report.json();
            (report["backend"], report["cost"]) = (backend.into(), wallet.spent().into());
            report["unread"] = json!(agent.unread());
            print(report)?;
        } else {
            print(report.text())?;
        }
        if !matches!(written, Some(Err(_))) {
            args.say_written(options.record.as_deref())?;
        }
    }
    if let Some(server) = server {
        thread::sleep(Duration::from_millis(500));
        if io::stdout().is_terminal() && !interrupted {
            eprintln!("the page stays open; Ctrl-C stops");
            while !stop.load(Relaxed) {
                thread::sleep(Duration::from_millis(100));
            }
        }
        closed.store(true, Relaxed);
        server.join().ok().context("the page's server failed")??;
    }
    match failure {
        Some(error @ Error::Setup(_)) => return Err(error.into()),
        Some(error) => {
            let (index, seed) = (episodes.len(), derive_seed(args.seed, episodes.len() as u64));
            return Err(error).context(format!("episode {index} (seed {seed})"));
        }
        None => written.transpose()?,
    };
    Ok(if interrupted { Verdict::Interrupted } else { Verdict::Success })
}
