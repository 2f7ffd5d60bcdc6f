//! A study as JSON.

use serde::{Serialize, Serializer};
use shiai_riichi::{KindSet, NoWin, Points, Score, Tile};

use crate::{DiscardOdds, Study};

#[derive(Serialize)]
struct Report<'a> {
    hand: String,
    shanten: i8,
    waits: Names,
    useful: Names,
    live: usize,
    discards: Vec<Discard>,
    wins: &'a [Win],
    score: Option<&'a Win>,
    odds: Vec<Odds>,
}

#[derive(Serialize)]
struct Discard {
    tile: &'static str,
    shanten: i8,
    useful: Names,
    live: usize,
}

#[derive(Serialize)]
struct Win {
    tile: &'static str,
    yaku: Vec<Yaku>,
    han: u8,
    fu: u8,
    limit: Option<String>,
    points: Points,
}

#[derive(Serialize)]
struct Yaku {
    name: &'static str,
    han: u8,
}

#[derive(Serialize)]
struct Odds {
    tile: &'static str,
    win: f32,
    value: f32,
    deal_in: f32,
    loss: f32,
}

struct Names(KindSet);

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.into_iter().map(|kind| Tile::plain(kind).name()))
    }
}

fn text(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("a report is valid JSON")
}

impl Study<'_> {
    /// The whole report, with the result of [`odds`](Self::odds).
    pub fn json(&self, odds: &[DiscardOdds]) -> String {
        let discards = self.discards().into_iter().map(|(kind, prospect)| Discard {
            tile: Tile::plain(kind).name(),
            shanten: prospect.shanten,
            useful: Names(prospect.useful),
            live: self.live(prospect.useful),
        });
        let odds = odds.iter().map(|odds| Odds {
            tile: odds.tile.name(),
            win: odds.win,
            value: odds.value.round(),
            deal_in: odds.deal_in,
            loss: odds.loss.round(),
        });
        let (shanten, useful) = (self.shanten(), self.useful().unwrap_or_default());
        let wins: Vec<Win> = self.wins().into_iter().map(|win| self.win(win)).collect();
        text(Report {
            hand: self.holding.to_string(),
            shanten,
            waits: Names(useful.when(shanten == 0)),
            useful: Names(useful),
            live: self.live(useful),
            discards: discards.collect(),
            wins: &wins,
            score: wins.first().filter(|_| shanten < 0),
            odds: odds.collect(),
        })
    }

    /// The report's `score` alone.
    pub fn score_json(&self) -> String {
        text(self.wins().pop().filter(|_| self.shanten() < 0).map(|win| self.win(win)))
    }

    fn win(&self, (tile, score): (Tile, Result<Score, NoWin>)) -> Win {
        let score = score.ok();
        let yaku = score.iter().flat_map(Score::yaku);
        Win {
            tile: tile.name(),
            yaku: yaku.map(|(yaku, han)| Yaku { name: yaku.name(), han }).collect(),
            han: score.map_or(0, |score| score.han),
            fu: score.map_or(0, |score| score.fu),
            limit: score.and_then(|score| score.value.limit()).map(|limit| limit.to_string()),
            points: score.map_or(Points(0), |score| self.points(&score)),
        }
    }
}
