//! The calibration plot, as SVG.

use shiai_odds::fit::Scored;

const SIDE: f64 = 220.0;
const MARGIN: f64 = 56.0;

/// One panel for each title, with the highest chance on its axes, and a curve for four and for
/// three players.
pub fn calibration(panels: &[(&str, f64, [&Scored; 2])]) -> String {
    let (width, height) = (panels.len() as f64 * (SIDE + MARGIN) + 24.0, SIDE + 84.0);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#333"><rect width="100%" height="100%" fill="#fff"/>"##
    );
    for (index, &(title, top, curves)) in panels.iter().enumerate() {
        let (left, middle) = (MARGIN + index as f64 * (SIDE + MARGIN), SIDE / 2.0);
        svg += &format!(
            r#"{}<g transform="translate({left} 34)"><text x="{middle}" y="-14" text-anchor="middle" font-weight="bold">{title}</text>"#,
            '\n'
        );
        svg += &format!(
            r##"<path d="M0 0V{SIDE}H{SIDE}" fill="none" stroke="#888"/><path d="M0 {SIDE}L{SIDE} 0" stroke="#bbb" stroke-dasharray="4"/>"##
        );
        for share in [0.0, 0.5, 1.0] {
            let (label, x, y) =
                (format!("{:.0}%", 100.0 * share * top), share * SIDE, SIDE - share * SIDE + 4.0);
            svg += &format!(
                r#"<text x="{x}" y="{}" text-anchor="middle">{label}</text><text x="-5" y="{y}" text-anchor="end">{label}</text>"#,
                SIDE + 16.0
            );
        }
        svg += &format!(
            r#"<text x="{middle}" y="{}" text-anchor="middle">predicted</text>"#,
            SIDE + 36.0
        );
        svg += &format!(
            r#"<text transform="translate(-40 {middle}) rotate(-90)" text-anchor="middle">happened</text>"#
        );
        for ((curve, (name, colour)), row) in curves
            .iter()
            .zip([("four players", "#1769aa"), ("three players", "#d9600a")])
            .zip([14, 30])
        {
            svg += &format!(r#"<g fill="{colour}"><text x="10" y="{row}">{name}</text>"#);
            for (predicted, happened) in curve.bins() {
                svg += &format!(
                    r#"<circle cx="{:.1}" cy="{:.1}" r="3"/>"#,
                    SIDE * predicted / top,
                    SIDE - SIDE * happened / top
                );
            }
            svg += "</g>";
        }
        svg += "</g>";
    }
    svg + "\n</svg>\n"
}
