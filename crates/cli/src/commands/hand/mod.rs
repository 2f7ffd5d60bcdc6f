//! `shiai hand`.

mod report;

use anyhow::Result;
use shiai_riichi::{Declared, Holding, Situation, Tile, Wind, parse_tiles};
use shiai_study::{Setting, Study};

use crate::options::RuleOptions;
use crate::outcome::{Verdict, usage};
use crate::output::print;

/// Show a hand's shanten, waits, useful tiles, odds and score
///
/// With 13 tiles it shows the useful tiles, or each wait and its score. With 14 it weighs each
/// discard, with its chance to win and to deal in at a usual table, and scores a complete hand as
/// a win on the last tile written.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  shiai hand 123m456p2378s11z77z\n  shiai hand 123m456p2378s11z77z --against 9p1z8m2p6s\n  shiai hand '234m55p678s(555z)[1111p]' --tsumo --dora 4p"
)]
pub struct Args {
    /// MPSZ (123m0p77z) or MJAI (1m 5pr C) tiles, with (open melds) and [closed kans]
    #[arg(value_name = "TILES", required = true)]
    tiles: Vec<String>,
    /// Which of your turns it is, for the odds
    #[arg(long, value_name = "N", default_value_t = 6)]
    turn: usize,
    /// The discards of an opponent who declared riichi with the last of them, for the odds
    #[arg(long, value_name = "TILES", default_value = "", hide_default_value = true, value_parser = tiles)]
    against: Box<[Tile]>,
    #[command(flatten)]
    rules: RuleOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "How the hand is won")]
    win: WinOptions,
}

#[derive(clap::Args)]
struct WinOptions {
    /// By self-draw, not ron
    #[arg(long)]
    tsumo: bool,
    /// In riichi
    #[arg(long)]
    riichi: bool,
    /// In double riichi
    #[arg(long)]
    double_riichi: bool,
    /// Within a turn of the riichi
    #[arg(long)]
    ippatsu: bool,
    /// On the last tile (haitei or houtei)
    #[arg(long)]
    last_tile: bool,
    /// On the draw after a kan or kita
    #[arg(long, requires = "tsumo")]
    rinshan: bool,
    /// By robbing a kan
    #[arg(long, conflicts_with = "tsumo")]
    chankan: bool,
    /// The winner's wind; east is the dealer
    #[arg(long, value_name = "WIND", default_value = "south")]
    seat_wind: Wind,
    /// The round's wind
    #[arg(long, value_name = "WIND", default_value = "east")]
    round_wind: Wind,
    /// The dora indicators
    #[arg(long, value_name = "TILES", default_value = "", hide_default_value = true, value_parser = tiles)]
    dora: Box<[Tile]>,
    /// The ura-dora indicators
    #[arg(long, value_name = "TILES", default_value = "", hide_default_value = true, value_parser = tiles)]
    ura: Box<[Tile]>,
    /// North tiles set aside, with three players
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=4))]
    kita: u8,
}

impl WinOptions {
    fn situation(&self) -> Situation<'_> {
        Situation {
            tsumo: self.tsumo,
            seat_wind: self.seat_wind,
            round_wind: self.round_wind,
            riichi: Declared::of(self.riichi, self.double_riichi),
            ippatsu: self.ippatsu,
            last_tile: self.last_tile,
            replacement: self.rinshan,
            robbed_kan: self.chankan,
            first_draw: false,
            kita: self.kita,
            dora: &self.dora,
            ura: &self.ura,
        }
    }
}

fn tiles(text: &str) -> Result<Box<[Tile]>> {
    Ok(parse_tiles(text)?.into())
}

pub fn run(args: Args) -> Result<Verdict> {
    let holding: Holding = args.tiles.join(" ").parse().map_err(usage)?;
    let study = Study::new(holding, args.win.situation(), args.rules.rules()?).map_err(usage)?;
    let odds =
        study.odds(Setting { turn: args.turn, riichi_river: &args.against }).map_err(usage)?;
    if args.json {
        print(study.json(&odds))?;
    } else {
        print(report::text(&study, &odds))?;
    }
    Ok(Verdict::Success)
}
