//! A hand's study as text.

use shiai_riichi::{NoWin, Score, Tile, Wind};
use shiai_study::{DiscardOdds, Study};

use crate::output::{count, table};

fn distance(shanten: i8) -> String {
    match shanten {
        ..0 => "complete".into(),
        0 => "tenpai".into(),
        _ => format!("{shanten}-shanten"),
    }
}

pub fn text(study: &Study, odds: &[DiscardOdds]) -> String {
    let mut parts = vec![format!("{}: {}", study.holding, distance(study.shanten()))];
    if let Some(useful) = study.useful() {
        let title = if study.shanten() == 0 { "waits" } else { "useful tiles" };
        parts[0] +=
            &format!("\n{title}: {useful} ({} left)", count(study.live(useful) as u64, "tile"));
    }
    let wins = study.wins();
    if !wins.is_empty() {
        let how = if study.situation.tsumo { "tsumo" } else { "ron" };
        parts.push(table(
            [how, "value", ">points", "yaku"],
            wins.iter().map(|(tile, score)| win_row(study, *tile, score)),
        ));
    }
    if study.useful().is_none() && study.shanten() >= 0 {
        let rows = study.discards().into_iter().map(|(kind, prospect)| {
            // Of a red and a plain five, the plain one is shown.
            let odds = odds.iter().rfind(|odds| odds.tile.kind() == kind);
            let cell = |text: fn(&DiscardOdds) -> String| odds.map_or("-".into(), text);
            [
                odds.map_or(kind.into(), |odds| odds.tile).to_string(),
                distance(prospect.shanten),
                cell(|odds| format!("{:.1}%", 100.0 * odds.win)),
                cell(|odds| format!("{:.0}", (odds.value / 100.0).round() * 100.0)),
                cell(|odds| format!("{:.1}%", 100.0 * odds.deal_in)),
                study.live(prospect.useful).to_string(),
                prospect.useful.to_string(),
            ]
        });
        parts.push(table(
            ["discard", "leaves", ">win", ">worth", ">deal-in", ">left", "useful tiles"],
            rows,
        ));
    }
    parts.join("\n\n")
}

fn win_row(study: &Study, tile: Tile, score: &Result<Score, NoWin>) -> [String; 4] {
    let Ok(score) = score else {
        return [tile.to_string(), "no yaku".into(), "0".into(), String::new()];
    };
    let value = match (score.yakuman, score.value.limit()) {
        (0, None) => format!("{} han {} fu", score.han, score.fu),
        (0, Some(limit)) => format!("{} han {} fu, {limit}", score.han, score.fu),
        (1, _) => "yakuman".into(),
        (times, _) => format!("{times}x yakuman"),
    };
    let [single, double] = [false, true].map(|dealer| score.value.tsumo_share(dealer));
    let shares = match (study.situation.tsumo, study.situation.seat_wind) {
        (false, _) => String::new(),
        (true, Wind::East) => format!(" ({double} all)"),
        (true, _) => format!(" ({single}/{double})"),
    };
    let yaku: Vec<String> = score.yaku().map(|(yaku, han)| format!("{yaku} {han}")).collect();
    [tile.to_string(), value, format!("{}{shares}", study.points(score)), yaku.join(", ")]
}
