//! A study as JSON.

use serde_json::{Value, json};
use shiai_riichi::{KindSet, NoWin, Points, Score, Tile};

use crate::{DiscardOdds, Study};

impl Study<'_> {
    /// The whole report, with the result of [`odds`](Self::odds).
    pub fn json(&self, odds: &[DiscardOdds]) -> Value {
        let names =
            |kinds: KindSet| kinds.into_iter().map(|kind| kind.to_string()).collect::<Vec<_>>();
        let win = |(tile, score): &(Tile, Result<Score, NoWin>)| {
            let yaku: Vec<_> = score
                .iter()
                .flat_map(Score::yaku)
                .map(|(yaku, han)| json!({"name": yaku.name(), "han": han}))
                .collect();
            let score = score.ok();
            json!({
                "tile": tile.to_string(),
                "yaku": yaku,
                "han": score.map_or(0, |score| score.han),
                "fu": score.map_or(0, |score| score.fu),
                "limit": score.and_then(|score| score.value.limit()).map(|limit| limit.to_string()),
                "points": score.map_or(Points(0), |score| self.points(&score)),
            })
        };
        let discards = self.discards().into_iter().map(|(kind, prospect)| {
            json!({
                "tile": kind.to_string(),
                "shanten": prospect.shanten,
                "useful": names(prospect.useful),
                "live": self.live(prospect.useful),
            })
        });
        let odds = odds.iter().map(|odds| {
            json!({
                "tile": odds.tile.to_string(),
                "win": odds.win,
                "value": odds.value.round(),
                "deal_in": odds.deal_in,
                "loss": odds.loss.round(),
            })
        });
        let (useful, wins) = (self.useful().unwrap_or_default(), self.wins());
        json!({
            "hand": self.holding.to_string(),
            "shanten": self.shanten(),
            "waits": names(useful.when(self.shanten() == 0)),
            "useful": names(useful),
            "live": self.live(useful),
            "discards": discards.collect::<Vec<_>>(),
            "wins": wins.iter().map(win).collect::<Vec<_>>(),
            "score": wins.first().filter(|_| self.shanten() < 0).map(win),
            "odds": odds.collect::<Vec<_>>(),
        })
    }
}
