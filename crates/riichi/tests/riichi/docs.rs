//! Keeps `docs/rules.md` true.

use shiai_riichi::*;
use toml::{Table, Value};

const PAGE: &str = include_str!("../../../../docs/rules.md");

/// The cells of each row of the table under `heading`.
fn rows(heading: &str) -> Vec<Vec<&'static str>> {
    let lines =
        PAGE.lines().skip_while(|&line| line != heading).skip_while(|line| !line.starts_with('|'));
    let rows = lines.take_while(|line| line.starts_with('|')).skip(2);
    rows.map(|row| row.split('|').skip(1).map(str::trim).collect()).collect()
}

/// The pieces of `cell` that are in backticks.
fn code(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}

#[test]
fn the_example_file_gives_the_rules_that_it_says() {
    let file = PAGE.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let expected = Rules {
        red_fives: false,
        head_bump: true,
        start_points: Points(30_000),
        uma: [30, 10, -10, -30].into(),
        ..Rules::mjsoul(Mode::default())
    };
    assert_eq!(Rules::from_toml(file, Mode::default()), Ok(expected));
}

#[test]
fn the_table_of_options_has_each_value_of_each_preset() {
    for (column, preset) in [(1, Preset::Tenhou), (2, Preset::Mjsoul)] {
        for players in [Players::Four, Players::Three] {
            let listed = rows("### Options").into_iter().map(|row| {
                let values = code(row[column]);
                let value = values[if players == Players::Three { values.len() - 1 } else { 0 }];
                (code(row[0])[0].to_string(), value.parse::<Value>().unwrap())
            });
            let mut options =
                Table::try_from(preset.rules(Mode { players, ..Mode::default() })).unwrap();
            options.remove("mode");
            assert_eq!(listed.collect::<Table>(), options, "{preset} {players:?}");
        }
    }
}

#[test]
fn the_table_of_yaku_has_each_with_its_han() {
    let mut listed = Vec::new();
    for row in rows("## Scoring") {
        let han = |cell: &str| if cell == "yakuman" { 13 } else { cell.parse().unwrap_or(0) };
        listed.extend(code(row[2]).into_iter().map(|name| (name, han(row[0]), han(row[1]))));
    }
    let mut yaku: Vec<_> =
        Yaku::ALL.iter().map(|yaku| (yaku.name(), yaku.han(false), yaku.han(true))).collect();
    listed.sort_unstable();
    yaku.sort_unstable();
    assert_eq!(listed, yaku);
}
