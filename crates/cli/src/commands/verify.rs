//! `shiai verify`.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use shiai_logs::{LogError, Source, find_logs};
use shiai_riichi::{Event, Rules};

use crate::Verdict;
use crate::options::{LogRules, Threads};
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

#[derive(Default)]
struct Findings {
    games: u64,
    unfinished: u64,
    /// The games whose walls are those that a server committed to.
    committed: u64,
    wins: u64,
    /// Each failure's path and message.
    failed: Vec<(String, String)>,
    /// The files in folders that are no logs.
    skipped: Vec<String>,
}

impl Findings {
    fn of(source: &Source, rules: &[Rules]) -> Findings {
        let (mut found, path) = (Findings::default(), source.path.display().to_string());
        for game in source.games(rules) {
            match game {
                Ok(game) => {
                    let wins = game.events.iter().filter(|event| matches!(event, Event::Win(_)));
                    found.games += 1;
                    found.unfinished += u64::from(game.standings().is_none());
                    found.committed += u64::from(game.header.secret.is_some());
                    found.wins += wins.count() as u64;
                }
                Err(error) => found.failed.push((path.clone(), error.to_string())),
            }
        }
        if found.games == 0 && found.failed.is_empty() {
            found.skipped.push(path);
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
    let rules = args.rules.in_each_mode()?;
    let sources: Vec<Source> = args.paths.iter().flat_map(|path| find_logs(path)).collect();
    let bar = progress(sources.len() as u64, "files");
    let findings =
        sources.par_iter().map(|source| Findings::of(source, &rules)).inspect(|_| bar.inc(1));
    let mut found =
        args.threads.install(|| findings.reduce(Findings::default, Findings::merged))?;
    drop(bar);
    if found.games == 0 && found.failed.is_empty() {
        found.failed.extend(
            args.paths
                .iter()
                .map(|path| (path.display().to_string(), LogError::NoLogs.to_string())),
        );
    }

    if args.json {
        let failed: Vec<_> = found
            .failed
            .iter()
            .map(|(path, message)| json!({"path": path, "message": message}))
            .collect();
        let Findings { games, unfinished, committed, wins, skipped, .. } = &found;
        print(
            json!({"games": games, "wins": wins, "unfinished": unfinished, "committed": committed, "failed": failed, "skipped": skipped}),
        )?;
    } else {
        found
            .failed
            .iter()
            .try_for_each(|(path, message)| print(harmless(&format!("{path}: {message}"))))?;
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
