//! A picture of a search's progress.

use std::fmt::Write;

use super::progress::{Progress, Verdict};

const LEFT: f64 = 64.0;
const RIGHT: f64 = 600.0;
const TOP: f64 = 64.0;
const BOTTOM: f64 = 340.0;
const GREEN: &str = "#0c7561";
const GREY: &str = "#97a3a7";
const ORANGE: &str = "#d9730d";

/// Round numbers from `low` to `high`, about five.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = f64> {
    let unit = 10_f64.powf(((high - low) / 6.0).log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * unit);
    let step = steps.into_iter().find(|step| (high - low) / step <= 7.0).unwrap_or(unit);
    let marks = (low / step).ceil() as i64..=(high / step).floor() as i64;
    marks.map(move |mark| (mark as f64 * step * 1e9).round() / 1e9)
}

/// An SVG image: the return of each generation's best and finalist, and the held-out result.
pub fn chart(progress: &Progress, verdict: &Verdict) -> String {
    let races = &progress.generations;
    let scores = [("before", verdict.before, GREY), ("after", verdict.after, GREEN)];
    let values = races.iter().flat_map(|race| [race.mean, race.mean + race.lead.unwrap_or(0.0)]);
    let values = values.chain(scores.iter().flat_map(|score| score.1.ci95));
    let (low, high) = (values.clone().fold(f64::NAN, f64::min), values.fold(f64::NAN, f64::max));
    let (low, high) = if (high - low).is_finite() { (low, high) } else { (0.0, 0.0) };
    let margin = if high > low { (high - low) / 20.0 } else { 1.0 };
    let (low, high, most) = (low - margin, high + margin, progress.candidates().max(8) as f64);
    let x = |candidates: f64| LEFT + (RIGHT - LEFT) * candidates / most;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value.clamp(low, high) - low) / (high - low);

    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 396' font-family='sans-serif' \
         font-size='13' fill='#1d2528' text-anchor='middle'>\n\
         <rect width='760' height='396' fill='white'/>\n\
         <g text-anchor='start'><text x='{LEFT}' y='24' font-size='16' font-weight='bold'>Mean \
         return</text>\n<text x='{LEFT}' y='46'><tspan fill='{GREEN}'>━</tspan> best so far, on \
         fresh seeds <tspan dx='14' fill='{ORANGE}'>●</tspan> a finalist that took over \
         <tspan dx='14' fill='{GREY}'>●</tspan> one that did not</text></g>\n\
         <text x='332' y='384'>candidates tried</text><text x='685' y='384'>held out, 95%</text>\n"
    );
    for tick in ticks(low, high) {
        let y = y(tick);
        let _ = writeln!(
            svg,
            "<path d='M{LEFT} {y:.1}H744' stroke='#e2ded5'/>\
             <text x='56' y='{y:.1}' dy='4' text-anchor='end'>{tick}</text>"
        );
    }
    for tick in ticks(0.0, most) {
        let _ = writeln!(svg, "<text x='{:.1}' y='360'>{tick}</text>", x(tick));
    }
    let (mut line, mut tried) = (String::new(), 0.0);
    for race in races {
        let _ = write!(line, "{:.1},{:.1} ", x(tried), y(race.mean));
        tried += race.candidates as f64;
        if let Some(lead) = race.lead {
            let (radius, colour) = if race.winner.is_some() { (4.5, ORANGE) } else { (2.5, GREY) };
            let (x, y) = (x(tried), y(race.mean + lead));
            let _ = writeln!(svg, "<circle cx='{x:.1}' cy='{y:.1}' r='{radius}' fill='{colour}'/>");
        }
    }
    let _ =
        writeln!(svg, "<polyline points='{line}' fill='none' stroke='{GREEN}' stroke-width='2'/>");
    for ((name, score, colour), x) in scores.into_iter().zip([655, 715]) {
        let ([low, high], mean) = (score.ci95.map(y), y(score.mean));
        let _ = writeln!(
            svg,
            "<path d='M{x} {low:.1}V{high:.1}' stroke='{colour}' stroke-width='3'/>\
             <circle cx='{x}' cy='{mean:.1}' r='5' fill='{colour}'/><text x='{x}' y='360'>{name}</text>"
        );
    }
    svg + "</svg>\n"
}
