//! `shiai view`.

mod args;
mod deal_ins;
mod decisions;
mod library;
mod review;
mod serve;

pub use args::Args;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use shiai_decisions::Shelf;
use shiai_names::{FileKind, check_input, check_output};
use shiai_riichi::Seat;
use shiai_viewer::Replay;
use shiai_viewer::page::{Source, document};

use crate::files::write;
use crate::interrupt::catch_interrupt;
use crate::outcome::{Verdict, usage};
use crate::output::{count, harmless, print, progress};
use library::{Library, Listed};
use review::Reviewer;

/// The most games that one page or one JSON object holds.
const MAX_AT_ONCE: usize = 500;

pub fn run(args: Args) -> Result<Verdict> {
    check_input(&args.record)?;
    args.html.iter().try_for_each(|page| check_output(page, FileKind::Page))?;
    let stop = catch_interrupt()?;
    let shown = match Shelf::find(&args.record) {
        Some(shelf) => decisions::show(shelf, &args, stop.clone()).map(|()| Verdict::Success),
        None => show(&args, stop.clone()),
    };
    match shown {
        Err(_) if stop.load(Relaxed) => Ok(Verdict::Interrupted),
        shown => shown,
    }
}

fn show(args: &Args, stop: Arc<AtomicBool>) -> Result<Verdict> {
    ensure!(args.video.is_none(), usage("--video takes the records of shiai play --record"));
    let agent =
        args.review.as_ref().map(|name| args.outside.load(name, stop.clone())).transpose()?;
    let seat = args.seat.and_then(|seat| Seat::new(seat.into()));
    let reviewer = agent.map(|agent| Reviewer { agent, seat, faulted: false.into() });
    let mut library = Library::open(&args.record, args.deal_ins.as_deref(), reviewer, stop)?;
    if let Some(file) = args.html.as_deref().filter(|file| library.holds(file)) {
        let file = file.display();
        return Err(usage(format_args!("{file} is a log, and --html would overwrite it")));
    }
    if let Some(name) = &args.deal_ins {
        library.keep_deal_ins(name)?;
    }
    let title = args.record.file_name().unwrap_or(args.record.as_os_str()).to_string_lossy();
    match &args.html {
        Some(file) => write_page(&library, &title, file, args.json)?,
        None if args.json => {
            let entry = |game: &Listed, replay: Replay| {
                format!(r#"{{"label":{},"replay":{}}}"#, json!(game.label), replay.to_json())
            };
            print(format_args!(r#"{{"games":[{}]}}"#, each_replay(&library, entry)?.join(",")))?;
        }
        None => {
            return serve::serve(library, &title, args.serve.listen()?).map(|()| Verdict::Success);
        }
    }
    Ok(Verdict::of_play(false, library.has_faults()))
}

fn write_page(library: &Library, title: &str, file: &Path, json: bool) -> Result<()> {
    let games = each_replay(library, |game, replay| game.listing(Source::inline(&replay)))?;
    let page = document(title, &games);
    write(file, &page)?;
    Ok(if json {
        print(
            json!({"html": file.display().to_string(), "games": games.len(), "bytes": page.len()}),
        )
    } else {
        print(format_args!(
            "wrote {} to {} ({} kB)",
            count(games.len() as u64, "game"),
            file.display(),
            page.len() / 1000
        ))
    }?)
}

/// What `convert` makes of each game and its replay. A damaged game gets a warning.
fn each_replay<T: Send>(
    library: &Library,
    convert: impl Fn(&Listed, Replay) -> T + Sync,
) -> Result<Vec<T>> {
    let games = &library.games;
    ensure!(
        games.len() <= MAX_AT_ONCE,
        "there are {}, and --html and --json take up to {MAX_AT_ONCE}",
        count(games.len() as u64, "game")
    );
    let bar = progress(games.len() as u64, "games");
    let files = games.par_chunk_by(|a, b| a.path() == b.path());
    let converted = files.map(|games| {
        let replays = library.replays(games)?;
        bar.inc(games.len() as u64);
        let converted = games.iter().zip(replays).map(|(game, replay)| {
            if let Some(error) = &replay.error {
                bar.suspend(|| {
                    eprintln!("warning: {}", harmless(&format!("{}: {error}", game.label)))
                });
            }
            convert(game, replay)
        });
        Ok(converted.collect())
    });
    Ok(converted.collect::<Result<Vec<Vec<T>>>>()?.into_iter().flatten().collect())
}
