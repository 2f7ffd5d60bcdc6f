//! `shiai view`.

mod deal_ins;
mod decisions;
mod library;
mod review;
mod serve;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use shiai_decisions::Shelf;
use shiai_riichi::Seat;
use shiai_viewer::Replay;
use shiai_viewer::page::{Source, document};

use crate::agents::AgentOptions;
use crate::interrupt::Interrupt;
use crate::output::{check_output, count, harmless, print, progress};
use crate::serve::ServeOptions;
use crate::{Verdict, usage};
use library::{Library, Listed};
use review::Reviewer;

/// The most games that one page or one JSON object holds.
const MAX_AT_ONCE: usize = 500;

/// Replay games or recorded decisions in a browser, or write them into one page
///
/// Shows each round's key events, the odds of each discard, and what the agents thought. It serves
/// the page to this computer only, until Ctrl-C.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shiai view logs/\n  shiai view logs/ --deal-ins bot.py\n  shiai view game.jsonl --review sensei --html game.html"
)]
pub struct Args {
    /// A log in any format that shiai reads, a record of decisions, or a folder of either
    #[arg(value_name = "RECORD")]
    record: PathBuf,
    /// Write one page that works offline, and do not serve
    #[arg(long, value_name = "FILE", conflicts_with_all = ["port", "no_open"])]
    html: Option<PathBuf>,
    /// Add this agent's opinion on every decision, and list its largest disagreements
    #[arg(long, value_name = "AGENT")]
    review: Option<String>,
    /// Review only this seat, from 0
    #[arg(long, value_name = "N", requires = "review", value_parser = clap::value_parser!(u8).range(0..4))]
    seat: Option<u8>,
    /// List the games by the largest deal-in of players with NAME in their name, and open each there
    #[arg(long, value_name = "NAME")]
    deal_ins: Option<String>,
    /// For records of decisions: write an mp4 file with the overlay, and do not serve
    #[arg(long, value_name = "FILE", conflicts_with_all = ["html", "port", "no_open"])]
    video: Option<PathBuf>,
    #[command(flatten)]
    serve: ServeOptions,
    /// Print the replays as one JSON object, and do not serve; with --html, say what was written
    #[arg(long, conflicts_with_all = ["port", "no_open"])]
    json: bool,
    #[command(flatten)]
    outside: AgentOptions,
}

pub fn run(args: Args) -> Result<Verdict> {
    let interrupt = Interrupt::catch()?;
    match show(&args, &interrupt) {
        Err(_) if interrupt.flag().load(Relaxed) => Ok(Verdict::Interrupted),
        outcome => outcome.map(|()| Verdict::Success),
    }
}

fn show(args: &Args, interrupt: &Interrupt) -> Result<()> {
    if let Some(shelf) = Shelf::find(&args.record) {
        return decisions::show(shelf, args, interrupt);
    }
    ensure!(args.video.is_none(), usage("--video takes the records of shiai play --record"));
    let agent =
        args.review.as_ref().map(|name| args.outside.load(name, interrupt.flag())).transpose()?;
    let seat = args.seat.and_then(|seat| Seat::new(seat.into()));
    let reviewer = agent.map(|agent| Reviewer { agent, seat });
    let mut library = Library::open(&args.record, reviewer, interrupt.flag())?;
    if let Some(name) = &args.deal_ins {
        library.keep_deal_ins(name)?;
    }
    args.html.as_deref().map(check_output).transpose()?;
    let title = args.record.file_name().unwrap_or(args.record.as_os_str()).to_string_lossy();
    match &args.html {
        Some(file) => write_page(&library, &title, file, args.json),
        None if args.json => {
            let entry = |game: &Listed, replay: Replay| {
                format!(r#"{{"label":{},"replay":{}}}"#, json!(game.label), replay.to_json())
            };
            Ok(print(format_args!(r#"{{"games":[{}]}}"#, each_replay(&library, entry)?.join(",")))?)
        }
        None => serve::serve(library, &title, args.serve.listen()?),
    }
}

fn write_page(library: &Library, title: &str, file: &Path, json: bool) -> Result<()> {
    ensure!(
        !library.holds(file),
        usage(format_args!("{} is a log, and --html would overwrite it", file.display()))
    );
    let games = each_replay(library, |game, replay| game.listing(Source::inline(&replay)))?;
    let page = document(title, &games);
    shiai_logs::write_whole(file, page.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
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
    let files = games.par_chunk_by(|a, b| a.path == b.path);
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
