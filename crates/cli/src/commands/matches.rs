//! `shiai match`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use shiai_agents::{AgentReport, BotKind, Match};

use crate::options::{RuleOptions, Threads};
use crate::output::{count, print, progress, table};
use crate::{Verdict, usage};

/// Play duplicate riichi games between agents
///
/// Each deal is played once from every seat, which takes out much of the luck. The same seed gives
/// the same games on any number of threads.
#[derive(clap::Args)]
#[command(after_help = "Example: shiai match greedy random --games 10000")]
pub struct Args {
    /// random, tsumogiri or greedy: one for each seat, or two for the first against copies of the second
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<BotKind>,
    /// Games to play, rounded up so that each deal is played from every seat
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// Seed of the deals and of the agents' choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    threads: Threads,
    /// Write each game's MJAI log into this folder
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Verdict> {
    let rules = args.rules.rules()?;
    let mut games = Match::new(rules, args.agents.clone(), args.games, args.seed).map_err(usage)?;
    if let Some(folder) = args.logs {
        games = games.with_logs(folder);
    }
    let (bar, start) = (progress(games.games(), "games"), Instant::now());
    let report = args.threads.install(|| games.run(|done| bar.inc(done)))??;
    let seconds = start.elapsed().as_secs_f64();
    drop(bar);

    let interval =
        |agent: &AgentReport| agent.mean_rank().interval(1.0, rules.players().count() as f64);
    let agents = args.agents.iter().zip(&report.agents);
    if args.json {
        let agents = agents.map(|(name, agent)| {
            json!({
                "name": name.to_string(),
                "mean_rank": agent.mean_rank().mean,
                "mean_rank_ci95": interval(agent),
                "mean_points": agent.mean_points(),
                "win_rate": agent.win_rate(),
                "deal_in_rate": agent.deal_in_rate(),
                "riichi_rate": agent.riichi_rate(),
                "faults": 0,
            })
        });
        print(json!({
            "games": report.games,
            "rounds": report.rounds,
            "decisions": report.decisions,
            "mode": rules.mode,
            "seed": args.seed,
            "agents": agents.collect::<Vec<_>>(),
        }))?;
    } else {
        let percent = |rate: f64| format!("{:.1}%", 100.0 * rate);
        let rows = agents.map(|(name, agent)| {
            let [low, high] = interval(agent);
            [
                name.to_string(),
                format!("{:.3}", agent.mean_rank().mean),
                format!("{low:.3} to {high:.3}"),
                format!("{:+.1}", agent.mean_points()),
                percent(agent.win_rate()),
                percent(agent.deal_in_rate()),
                percent(agent.riichi_rate()),
            ]
        });
        print(format_args!(
            "{} of {}, {} rules, seed {}\n",
            count(report.games, "game"),
            rules.mode,
            args.rules.rule,
            args.seed
        ))?;
        print(table(
            ["agent", ">mean rank", ">95% interval", ">points", ">win", ">deal-in", ">riichi"],
            rows,
        ))?;
        print(format_args!("\n{} in {seconds:.2} s", count(report.decisions, "decision")))?;
    }
    Ok(Verdict::Success)
}
