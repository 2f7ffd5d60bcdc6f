//! `shiai verify`.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use shiai_dataset::Failure;
use shiai_logs::{Source, find_logs};
use shiai_names::check_input;
use shiai_riichi::{Event, Rules};

use crate::files::demand_logs;
use crate::options::{LogRules, Threads};
use crate::outcome::Verdict;
use crate::output::{count, harmless, print, progress};

/// Replay logs through the rules, and compare every recorded result
///
/// Reads Tenhou XML, tenhou.net/6 JSON, Mahjong Soul records and MJAI: plain, gzip or zstd, in
/// folders or zip archives. Exits with 1 if any log fails.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  shiai verify logs/ more.zip")]
pub struct Args {
    /// Log files, or folders or zip archives of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    rules: LogRules,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, serde::Serialize)]
struct Findings {
    games: u64,
    wins: u64,
    unfinished: u64,
    /// The games whose walls are those that a server committed to.
    committed: u64,
    failed: Vec<Failure>,
    /// The files in folders that are no logs.
    skipped: Vec<String>,
}

impl Findings {
    fn of(source: &Source, rules: &[Rules]) -> Findings {
        let mut found = Findings::default();
        for game in source.games(rules) {
            match game {
                Ok(game) => {
                    let wins = game.events.iter().filter(|event| matches!(event, Event::Win(_)));
                    found.games += 1;
                    found.unfinished += u64::from(game.standings().is_none());
                    found.committed += u64::from(game.header.secret.is_some());
                    found.wins += wins.count() as u64;
                }
                Err(error) => found.failed.push(Failure::at(&source.path, error)),
            }
        }
        if found.games == 0 && found.failed.is_empty() {
            found.skipped.push(source.path.display().to_string());
        }
        found
    }

    fn merged(mut self, other: Findings) -> Findings {
        self.games += other.games;
        self.unfinished += other.unfinished;
        self.committed += other.committed;
        self.wins += other.wins;
        self.failed.extend(other.failed);
        self.skipped.extend(other.skipped);
        self
    }
}

pub fn run(args: Args) -> Result<Verdict> {
    args.paths.iter().try_for_each(check_input)?;
    let rules = args.rules.in_each_mode()?;
    let sources: Vec<Source> = args.paths.iter().flat_map(|path| find_logs(path)).collect();
    let bar = progress(sources.len() as u64, "files");
    let findings =
        sources.par_iter().map(|source| Findings::of(source, &rules)).inspect(|_| bar.inc(1));
    let mut found =
        args.threads.pool()?.install(|| findings.reduce(Findings::default, Findings::merged));
    drop(bar);
    demand_logs(&args.paths, found.games, &mut found.failed);

    if args.json {
        print(json!(found))?;
    } else {
        found.failed.iter().try_for_each(|failure| print(harmless(&failure.to_string())))?;
        let mut summary =
            format!("{} with {} passed", count(found.games, "game"), count(found.wins, "win"));
        if found.unfinished > 0 {
            summary += &format!(" ({} unfinished)", found.unfinished);
        }
        if found.committed > 0 {
            summary += &format!(" ({} with committed walls)", found.committed);
        }
        summary += &format!(", {} failed", found.failed.len());
        if !found.skipped.is_empty() {
            summary +=
                &format!(", {} skipped as no log", count(found.skipped.len() as u64, "file"));
        }
        print(summary)?;
    }
    Ok(if found.failed.is_empty() { Verdict::Success } else { Verdict::Failure })
}
