//! A match's report in words and a table.

use std::fmt::Write;

use shiai_agents::{AgentReport, Estimate, FaultReport, Finding, Report};

use crate::output::{count, harmless, table};

/// How a figure is written.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Rank,
    Points,
    Share,
}

impl Unit {
    pub fn number(self, value: f64) -> String {
        match self {
            Unit::Rank => format!("{value:.3}"),
            Unit::Points => format!("{value:+.1}"),
            Unit::Share => format!("{:.1}%", 100.0 * value),
        }
    }

    pub fn interval(self, estimate: Estimate) -> String {
        format!("[{}, {}]", self.number(estimate.low), self.number(estimate.high)).replace('%', "")
    }
}

/// One figure of each agent.
pub(super) struct Figure {
    pub name: &'static str,
    pub unit: Unit,
    pub estimates: Vec<Estimate>,
}

/// The ranks and points, the places, and the rates.
pub(super) fn figures(report: &Report) -> [Vec<Figure>; 3] {
    let figure = |name, unit, of: &dyn Fn(&AgentReport) -> Estimate| Figure {
        name,
        unit,
        estimates: report.agents.iter().map(of).collect(),
    };
    let mut results = vec![figure("mean rank", Unit::Rank, &|agent| agent.mean_rank)];
    if report.agents.iter().any(|agent| agent.adjusted_rank != agent.mean_rank) {
        results.push(figure("without luck", Unit::Rank, &|agent| agent.adjusted_rank));
    }
    results.push(figure("points", Unit::Points, &|agent| agent.mean_points));
    let places = ["1st", "2nd", "3rd", "4th"].into_iter().zip(0..report.mode.players.count());
    let places =
        places.map(|(name, place)| figure(name, Unit::Share, &|agent| agent.places[place]));
    let rates = vec![
        figure("win", Unit::Share, &|agent| agent.win_rate),
        figure("deal-in", Unit::Share, &|agent| agent.deal_in_rate),
        figure("riichi", Unit::Share, &|agent| agent.riichi_rate),
        figure("call", Unit::Share, &|agent| agent.call_rate),
    ];
    [results, places.collect(), rates]
}

/// What was played.
pub(super) fn summary(report: &Report, rule: &str) -> String {
    let games = count(report.games, "game");
    format!("{games} of {}, {rule} rules, seed {}", report.mode, report.seed)
}

/// What to bear in mind about the verdict.
pub(super) fn caveats(report: &Report) -> Vec<String> {
    let stopped_by_test = (report.verdict.as_ref())
        .is_some_and(|verdict| verdict.sequential && verdict.result != Finding::Undecided);
    let caveats = [
        stopped_by_test.then(|| {
            "A sequential test stopped the match. It errs at most 5% of the time; the size of a \
             lead that stopped it tends to be overstated."
                .into()
        }),
        (report.faults() > 0).then(|| {
            format!("The results include default moves after {}.", count(report.faults(), "fault"))
        }),
        (report.resumed > 0).then(|| {
            format!("{} came from the logs of an earlier run.", count(report.resumed, "game"))
        }),
        report.interrupted.then(|| "The match was interrupted.".into()),
    ];
    caveats.into_iter().flatten().collect()
}

/// Where a fault happened.
pub(super) fn place(fault: &FaultReport) -> String {
    let FaultReport { seed, block, game, seat, round, line, .. } = fault;
    format!("seed {seed}, block {block}, game {game}, seat {seat}, {round}, event {line}")
}

/// The options that play a fault's block again.
pub(super) fn replay(fault: &FaultReport) -> String {
    format!("--seed {} --first-block {} --games 1", fault.seed, fault.block)
}

/// The report as `shiai match` prints it. `rule` is the name of its rules.
pub fn text(report: &Report, rule: &str) -> String {
    let mut lines = vec![summary(report, rule)];
    let mut headings = vec!["mean [95%]".to_owned()];
    for (number, AgentReport { name, .. }) in (1..).zip(&report.agents) {
        if name.chars().count() <= 20 {
            headings.push(format!(">{}", harmless(name)));
        } else {
            lines.push(format!("agent {number} is {}", harmless(name)));
            headings.push(format!(">agent {number}"));
        }
    }
    let row = |Figure { name, unit, estimates }: Figure| {
        let width = estimates.iter().map(|&estimate| unit.interval(estimate).len()).max();
        let width = width.unwrap_or(0).max("[2.500, 2.500]".len());
        let cell = |estimate: Estimate| {
            format!("  {} {:>width$}", unit.number(estimate.mean), unit.interval(estimate))
        };
        [name.to_owned()].into_iter().chain(estimates.into_iter().map(cell)).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = figures(report).into_iter().flatten().map(row).collect();
    if report.faults() > 0 {
        let faults = report.agents.iter().map(|agent| agent.faults.to_string());
        rows.push(["faults".to_owned()].into_iter().chain(faults).collect());
    }
    if report.games > 0 {
        lines.push(format!("\n{}\n", table(headings.iter().map(String::as_str), rows)));
    }
    lines.extend(
        report.verdict.iter().map(|verdict| format!("Verdict: {}.", harmless(&verdict.text))),
    );
    lines.extend(caveats(report));
    lines.join("\n")
}

/// Each agent's first faults, with what it takes to reproduce them.
pub fn faults(report: &Report) -> String {
    let mut text = String::new();
    for agent in report.agents.iter().filter(|agent| agent.faults > 0) {
        let _ = writeln!(text, "{} had {}", harmless(&agent.name), count(agent.faults, "fault"));
        let mut shown = Vec::new();
        for fault in &agent.first_faults {
            if !shown.contains(&&fault.cause) {
                shown.push(&fault.cause);
                let _ = writeln!(text, "  {}", harmless(&fault.cause));
                let _ = writeln!(text, "    at {}: {}", place(fault), fault.event);
                let _ = writeln!(text, "    to reproduce, add to the command: {}", replay(fault));
                text.extend(fault.stderr.lines().map(|line| format!("    | {}\n", harmless(line))));
            }
        }
        text.push('\n');
    }
    text
}
