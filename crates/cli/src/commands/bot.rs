//! `shiai bot`.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use clap::builder::UnknownArgumentValueParser;
use shiai_arena::client::{Client, Note, Stop};

use crate::agents::AgentOptions;
use crate::interrupt::catch_interrupt;
use crate::outcome::{Verdict, usage};
use crate::output::{count, print};

const NO_TOKEN: &str = "set SHIAI_TOKEN to the bot's token";

/// Put an agent on an arena: shiai's, or any with RiichiLab's protocol
///
/// The token comes from the variable SHIAI_TOKEN. The bot validates if it has to, and then plays
/// ranked games, reconnecting after each and after any failure. Ctrl-C lets it finish its game, and
/// a second Ctrl-C leaves at once. Exits with 1 if the agent had a fault.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  SHIAI_TOKEN=… shiai bot py:bot.py:Bot --url ws://127.0.0.1:7480 --games 3")]
pub struct Args {
    /// random, tsumogiri, greedy, sensei, mjai:COMMAND, py:FILE.py:Class, py:module:Class, onnx:FILE
    /// or criteria:FILE.toml
    agent: String,
    /// The arena's ws:// or wss:// address. With the path /ws/validate, the bot only validates
    #[arg(long)]
    url: String,
    /// Only refused, since other users of the computer can read a command line.
    #[arg(long = "token", hide = true, value_parser = UnknownArgumentValueParser::suggest(NO_TOKEN))]
    _token: Option<String>,
    /// Stop after this many ranked games [default: never]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Print one JSON object at the end
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: AgentOptions,
}

pub fn run(args: Args) -> Result<Verdict> {
    let token = std::env::var("SHIAI_TOKEN").map_err(|_| usage(NO_TOKEN))?;
    let client = Client::new(&args.url, &token)?;
    let stop = catch_interrupt()?;
    // It is waited for even after Ctrl-C, so that it can finish its game.
    let agent = args.options.load(&args.agent, Default::default())?;
    let (mut told, mut faulted) = (false, false);
    let report = client.play(
        &agent,
        args.games,
        |note| match note {
            Note::Fault(_) | Note::Retrying(_) => {
                faulted |= matches!(note, Note::Fault(_));
                eprintln!("{note}");
            }
            _ if args.json => {}
            _ => drop(print(note)),
        },
        || {
            if stop.load(Relaxed) && !std::mem::replace(&mut told, true) {
                eprintln!("stopping after any game in progress; Ctrl-C again leaves it");
            }
            if told { Stop::AfterGame } else { Stop::No }
        },
    )?;
    if args.json {
        print(serde_json::json!(report))?;
    } else if let games @ 2.. = report.games.len() {
        let places: f64 = report.games.iter().map(|game| f64::from(game.rank)).sum();
        print(format_args!(
            "{}, mean rank {:.2}",
            count(games as u64, "game"),
            places / games as f64
        ))?;
    }
    Ok(Verdict::of_play(report.interrupted, faulted))
}
