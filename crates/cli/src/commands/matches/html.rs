//! A match's report as one page, with no script and nothing to fetch.

use askama::Template;
use shiai_agents::{Estimate, Report};

use super::text::{Figure, Unit, caveats, figures, place, replay, summary};

#[derive(Template)]
#[template(path = "match.html")]
struct Page<'a> {
    report: &'a Report,
    /// Whether names need a line of their own, above their figures.
    long_names: bool,
    summary: String,
    caveats: Vec<String>,
    results: Vec<Figure>,
    places: Vec<Figure>,
    rates: Vec<Figure>,
    chart: Option<Chart>,
}

/// The report as `--html` writes it. `rule` is the name of its rules.
pub fn html(report: &Report, rule: &str) -> String {
    let [results, places, rates] = figures(report);
    let (summary, caveats, chart) = (summary(report, rule), caveats(report), Chart::of(report));
    let long_names = report.agents.iter().any(|agent| agent.name.len() > 10);
    let page = Page { report, long_names, summary, caveats, results, places, rates, chart };
    page.render().expect("the template only formats")
}

impl Figure {
    fn written(&self, agent: usize) -> String {
        self.unit.number(self.estimates[agent].mean)
    }

    /// Where a value lies on the axis that this figure's intervals share, in percent.
    fn at(&self, value: f64) -> String {
        let most = self.estimates.iter().map(|estimate| estimate.high).fold(f64::MIN, f64::max);
        let least = match self.unit {
            Unit::Share => 0.0,
            _ => self.estimates.iter().map(|estimate| estimate.low).fold(f64::MAX, f64::min),
        };
        format!("{:.2}%", 3.0 + 94.0 * (value - least) / (most - least).max(1e-9))
    }
}

/// The first agent's rank against the number of games, on a logarithmic axis. Coordinates are
/// percentages of the plot, so that its text keeps its size on any screen.
struct Chart {
    band: String,
    line: String,
    par: f64,
    games: Vec<(f64, String)>,
    ranks: Vec<(f64, String)>,
}

impl Chart {
    fn of(report: &Report) -> Option<Chart> {
        // The first few blocks are too unsure to share an axis with the rest.
        let shown = report.history.iter().filter(|(games, _)| 100 * games >= report.games);
        let points: Vec<(f64, Estimate)> =
            shown.map(|&(games, rank)| (games as f64, rank)).collect();
        let [(first, _), .., (last, _)] = points[..] else { return None };
        let settled = || points[points.len() / 4..].iter().map(|(_, rank)| rank);
        let best = settled().map(|rank| rank.low).fold(report.par(), f64::min);
        let worst = settled().map(|rank| rank.high).fold(report.par(), f64::max);
        let step = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5]
            .into_iter()
            .find(|step| worst - best <= 6.0 * step)?;
        let (top, bottom) = ((best / step).floor(), (worst / step).ceil());
        // Against itself, an agent's rank is always par.
        if top == bottom {
            return None;
        }

        let x = |games: f64| 100.0 * (games / first).ln() / (last / first).ln();
        let y = |rank: f64| 4.0 + 92.0 * (rank / step - top) / (bottom - top);
        let path = |value: fn(&Estimate) -> f64| {
            points
                .iter()
                .map(move |(games, rank)| format!("{:.2},{:.2} ", x(*games), y(value(rank))))
        };
        let round_numbers =
            (0..13).flat_map(|power| [1, 2, 5].map(|unit| unit * 10_u64.pow(power)));
        let games = round_numbers.filter(|&games| (first..=last).contains(&(games as f64)));
        let ranks = (top as i32..=bottom as i32).map(|index| f64::from(index) * step);
        let digits = if step < 0.01 { 3 } else { 2 };
        Some(Chart {
            band: path(|rank| rank.low).chain(path(|rank| rank.high).rev()).collect(),
            line: path(|rank| rank.mean).collect(),
            par: y(report.par()),
            games: games.map(|games| (x(games as f64), short(games))).collect(),
            ranks: ranks.map(|rank| (y(rank), format!("{rank:.digits$}"))).collect(),
        })
    }
}

fn short(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        1000..1_000_000 => format!("{}k", number / 1000),
        _ => format!("{}M", number / 1_000_000),
    }
}
