//! The options of `shiai view`.

use std::path::PathBuf;

use crate::agents::AgentOptions;
use crate::serve::ServeOptions;

/// Replay games or recorded decisions in a browser, or write them into one page
///
/// Shows each round's key events, the odds of each discard, and what the agents thought. It serves
/// the page to this computer only, until Ctrl-C. With --html or --json, it exits with 1 if the
/// reviewer had a fault.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shiai view logs/\n  shiai view logs/ --deal-ins bot.py\n  shiai view game.jsonl --review sensei --html game.html"
)]
pub struct Args {
    /// A log in any format that shiai reads, a record of decisions, or a folder of either
    #[arg(value_name = "RECORD")]
    pub(super) record: PathBuf,
    /// Write one page that works offline, and do not serve
    #[arg(long, value_name = "FILE", conflicts_with_all = ["port", "no_open"])]
    pub(super) html: Option<PathBuf>,
    /// Add this agent's opinion on every decision, and list its largest disagreements
    #[arg(long, value_name = "AGENT")]
    pub(super) review: Option<String>,
    /// Review only this seat, from 0
    #[arg(long, value_name = "N", requires = "review", value_parser = clap::value_parser!(u8).range(0..4))]
    pub(super) seat: Option<u8>,
    /// List the games by the largest deal-in of players with NAME in their name, and open each there
    #[arg(long, value_name = "NAME")]
    pub(super) deal_ins: Option<String>,
    /// For records of decisions: write an mp4 file with the overlay, and do not serve
    #[arg(long, value_name = "FILE", conflicts_with_all = ["html", "port", "no_open"])]
    pub(super) video: Option<PathBuf>,
    #[command(flatten)]
    pub(super) serve: ServeOptions,
    /// Print the replays as one JSON object, and do not serve; with --html, say what was written
    #[arg(long, conflicts_with_all = ["port", "no_open"])]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) outside: AgentOptions,
}
