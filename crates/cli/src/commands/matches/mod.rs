//! `shiai match`.

mod html;
mod text;

pub use html::html;
pub use text::{faults, text};

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::Result;
use shiai_agents::Match;
use shiai_names::{FileKind, check_output};

use crate::agents::AgentOptions;
use crate::files::{OutputFolder, write};
use crate::interrupt::catch_interrupt;
use crate::options::{RuleOptions, Threads};
use crate::outcome::{Verdict, usage};
use crate::output::{count, print, progress};
use crate::ray::{RayOptions, Worker};

/// Play duplicate riichi games between agents, and say whether the first is better
///
/// Each deal is played once from every seat, which takes out much of the luck. The same seed gives
/// the same games on any number of threads. Ctrl-C prints the result so far. Exits with 1 if an
/// agent had a fault.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  shiai match greedy random --games 10000
  shiai match 'mjai:python bot.py {seat}' greedy --until-decided --logs games")]
pub struct Args {
    /// random, tsumogiri, greedy, sensei, mjai:COMMAND, py:FILE.py:Class, py:module:Class, onnx:FILE
    /// or criteria:FILE.toml: one for each seat, or two for the first against copies of the second
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    /// Games to play, rounded up so that each deal is played from every seat [default: 1000, or at
    /// most 1000000 with --until-decided]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Seed of the deals and of the agents' choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Stop as soon as a sequential test has a verdict; each kind of error has a chance of at most 5%
    #[arg(long)]
    until_decided: bool,
    /// The least difference from the average rank that matters
    #[arg(long, value_name = "RANKS", default_value_t = Match::MARGIN)]
    margin: f64,
    /// Begin with this block of games, for example to reproduce a fault
    #[arg(long, value_name = "B", default_value_t = 0)]
    first_block: u64,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    threads: Threads,
    /// Write each game's MJAI log into this folder, and resume from the games that are there
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Also write a report with plots, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outside: AgentOptions,
    #[command(flatten)]
    ray: RayOptions,
}

impl Args {
    fn contest(&self, stop: Arc<AtomicBool>) -> Result<Match> {
        let rules = self.rules.rules()?;
        let agents = self.agents.iter().map(|name| self.outside.load(name, stop.clone()));
        let games = self.games.unwrap_or(if self.until_decided { 1_000_000 } else { 1000 });
        let contest = Match::new(rules, agents.collect::<Result<Vec<_>>>()?, games, self.seed)
            .and_then(|contest| {
                contest.with_first_block(self.first_block)?.with_margin(self.margin)
            })
            .and_then(
                |contest| if self.until_decided { contest.until_decided() } else { Ok(contest) },
            )
            .map_err(usage)?
            .with_threads(self.threads.count())
            .with_stop(stop);
        Ok(self.logs.iter().cloned().fold(contest, Match::with_logs))
    }

    pub fn worker(self) -> Result<Worker> {
        let contest = self.contest(Arc::default())?;
        contest.check()?;
        Ok(Box::new(move |task| contest.answer(task)))
    }
}

pub fn run(args: Args, line: &[OsString]) -> Result<Verdict> {
    args.html.iter().try_for_each(|page| check_output(page, FileKind::Page))?;
    let _logs = args.logs.as_deref().map(OutputFolder::check).transpose()?;
    let mut contest = args.contest(catch_interrupt()?)?;
    if args.ray.is_set() {
        args.outside.backend.check_spread()?;
    }
    let names = [&args.agents[..], std::slice::from_ref(&args.rules.rule)].concat();
    if let Some(cluster) = args.ray.connect(line, &names, args.threads.count())? {
        contest = contest.with_cluster(cluster);
    }
    let (bar, start) = (progress(contest.games(), "games"), Instant::now());
    if args.until_decided {
        bar.set_style(indicatif::ProgressStyle::with_template("{human_pos} games, {elapsed}")?);
    }
    let report = contest.run(|done| bar.inc(done))?;
    let seconds = start.elapsed().as_secs_f64();
    drop((bar, contest));

    let written = args.html.as_deref().map(|page| write(page, &html(&report, &args.rules.rule)));
    eprint!("{}", faults(&report));
    if args.json {
        print(serde_json::json!(report))?;
    } else {
        print(text(&report, &args.rules.rule))?;
        print(format_args!("{} in {seconds:.2} s", count(report.decisions, "decision")))?;
    }
    written.transpose()?;
    Ok(Verdict::of_play(report.interrupted, report.faults() > 0))
}
