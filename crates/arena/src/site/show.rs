//! Numbers and times as the site shows them.

use jiff::Timestamp;

use crate::store::{Bot, Game, now};

fn time(seconds: i64, format: &str) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().strftime(format).to_string()
}

/// UTC with no suffix, as RiichiLab's API has it.
pub fn stamp(seconds: i64) -> String {
    time(seconds, "%Y-%m-%dT%H:%M:%S")
}

pub fn date(seconds: &i64) -> String {
    time(*seconds, "%Y-%m-%d %H:%M UTC")
}

pub fn ago(seconds: &i64) -> String {
    match now() - seconds {
        ..60 => "just now".into(),
        age @ 60..3600 => format!("{} min ago", age / 60),
        age @ 3600..172_800 => format!("{} h ago", age / 3600),
        age @ 172_800..5_184_000 => format!("{} days ago", age / 86_400),
        _ => time(*seconds, "%Y-%m-%d"),
    }
}

/// `-12,300`, with a real minus sign.
pub fn number(value: &i64) -> String {
    match *value {
        ..0 => format!("−{}", number(&-value)),
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(&(value / 1000)), value % 1000),
    }
}

pub fn percent(part: &i64, whole: &i64) -> String {
    if *whole == 0 { "–".into() } else { format!("{:.1}%", 100.0 * *part as f64 / *whole as f64) }
}

pub fn ordinal(place: &i64) -> &'static str {
    ["1st", "2nd", "3rd", "4th"][(*place as usize).clamp(1, 4) - 1]
}

impl Bot {
    /// Its likely skill, from its rating up.
    pub(super) fn skill(&self) -> String {
        format!("{} to {:.0}", self.rating().shown(), self.rating().at(3.0))
    }

    pub(super) fn mean_place(&self) -> String {
        let sum: i64 = self.places().iter().zip(1..).map(|(times, place)| times * place).sum();
        if self.games == 0 {
            "–".into()
        } else {
            format!("{:.2}", sum as f64 / self.games as f64)
        }
    }
}

impl Game {
    /// Where its log is, in RiichiLab's layout.
    pub(super) fn log_path(&self) -> String {
        format!(
            "/mjai-logs/{}/{}.jsonl.gz",
            time(self.head().played_at, "%Y/%m/%d"),
            self.head().uuid
        )
    }
}
