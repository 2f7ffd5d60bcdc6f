//! Fits the odds to four fifths of a folder of logs, and judges them on the rest. It rewrites the
//! built-in weights and the plot in the docs, and prints the table for the docs.

mod corpus;
mod plot;

use std::path::Path;
use std::{env, fs, io};

use shiai_odds::fit::{Game, fit, judge};
use shiai_riichi::Players;

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder of logs"))?;
    let games = corpus::games(Path::new(&folder));
    let (held_out, fitted): (Vec<&Game>, Vec<&Game>) =
        games.iter().partition(|game| game.is_held_out());
    let sides = [Players::Four, Players::Three].map(|players| {
        held_out.iter().copied().filter(|game| game.rules.players() == players).collect::<Vec<_>>()
    });
    if fitted.len() < 100 || sides.iter().any(Vec::is_empty) {
        return Err(io::Error::other(
            "the folder needs hundreds of games, of both four and three players",
        ));
    }
    println!(
        "fitting to {} games, judging on {} of four players and {} of three",
        fitted.len(),
        sides[0].len(),
        sides[1].len()
    );
    let model = fit(&fitted);
    let [four, three] = sides.map(|games| judge(&model, &games));

    println!("| chance | AUC, 4p | error, 4p | AUC, 3p | error, 3p |\n|---|--:|--:|--:|--:|");
    for (name, four, three) in [
        ("deal-in, discards made", &four.deal_in, &three.deal_in),
        ("deal-in, every legal discard", &four.any_deal_in, &three.any_deal_in),
        ("win", &four.win, &three.win),
        ("tenpai, outside riichi", &four.tenpai, &three.tenpai),
    ] {
        println!(
            "| {name} | {:.3} | {:.4} | {:.3} | {:.4} |",
            four.auc(),
            four.error(),
            three.auc(),
            three.error()
        );
    }
    for (name, four, three) in
        [("value", &four.value, &three.value), ("loss", &four.loss, &three.loss)]
    {
        println!("| {name}, in points | | {:.0} | | {:.0} |", four.error(), three.error());
    }

    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    let plot = plot::calibration(&[
        ("Deal-in", 0.12, [&four.deal_in, &three.deal_in]),
        ("Win", 0.8, [&four.win, &three.win]),
        ("Tenpai, outside riichi", 0.6, [&four.tenpai, &three.tenpai]),
    ]);
    fs::write(home.join("weights.bin"), model.to_bytes())?;
    fs::write(home.join("../../docs/odds-calibration.svg"), plot)
}
