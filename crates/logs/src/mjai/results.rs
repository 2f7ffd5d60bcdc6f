//! `hora`, `ryukyoku` and `end_game`, with the claims that each dialect makes.

use serde::Deserialize;
use serde_json::Value;
use shiai_riichi::{DrawReason, Event, Points, Ryukyoku, Seat, Tiles, Win, Yaku};

use super::line::{Line, all_shown, field, hand, optional, shown};
use super::state::Reader;
use super::{CHOMBO, REASONS, named};
use crate::claim::Claim;
use crate::record::Entry;
use crate::values;

/// gimite's names, where they are not shiai's.
#[rustfmt::skip]
const GIMITE_YAKU: [(Yaku, &str); 35] = {
    use Yaku::*;
    [
        (MenzenTsumo, "menzenchin_tsumoho"), (Riichi, "reach"), (Rinshan, "rinshankaiho"),
        (Haitei, "haiteiraoyue"), (Houtei, "hoteiraoyui"), (Haku, "sangenpai"), (SeatWind, "jikaze"),
        (RoundWind, "bakaze"), (Tanyao, "tanyaochu"), (Iipeikou, "ipeko"), (Chanta, "honchantaiyao"),
        (Ittsu, "ikkitsukan"), (Sanshoku, "sanshokudojun"), (DoubleRiichi, "double_reach"),
        (SanshokuDoukou, "sanshokudoko"), (Toitoi, "toitoiho"), (Sanankou, "sananko"),
        (Shousangen, "shosangen"), (Honroutou, "honroto"), (Chiitoitsu, "chitoitsu"),
        (Junchan, "junchantaiyao"), (Honitsu, "honiso"), (Ryanpeikou, "ryanpeko"),
        (Chinitsu, "chiniso"), (RedFive, "akadora"), (UraDora, "uradora"), (Tenhou, "tenho"),
        (Chiihou, "chiho"), (Suuankou, "suanko"), (Tsuuiisou, "tsuiso"), (Ryuuiisou, "ryuiso"),
        (Chinroutou, "chinroto"), (Kokushi, "kokushimuso"), (Shousuushii, "shosushi"),
        (Daisuushii, "daisushi"),
    ]
};

fn yaku_list(list: &Value) -> Result<Vec<(Yaku, u8)>, String> {
    let list = Vec::<(&str, u8)>::deserialize(list).map_err(|error| format!("yaku: {error}"))?;
    let find = |name: &str| match name {
        "sukantsu" => Some(Yaku::Suukantsu),
        "churenpoton" => Some(Yaku::Chuuren),
        _ => {
            Yaku::ALL.iter().copied().find(|yaku| yaku.name() == name).or(named(&GIMITE_YAKU, name))
        }
    };
    let known =
        |&(name, han)| Ok((find(name).ok_or_else(|| format!("there is no yaku {name:.40}"))?, han));
    list.iter().map(known).collect()
}

impl Reader {
    /// The claims on payments and scores.
    fn settle(&self, line: &Line, entry: &mut Entry) -> Result<(), String> {
        optional!(self, line, deltas);
        entry.claims.extend(self.points(&line.deltas)?.map(Claim::Deltas));
        entry.claims.extend(self.points(&line.scores)?.map(Claim::Scores));
        Ok(())
    }

    pub(super) fn win(&self, line: &Line, entry: &mut Entry) -> Result<Win, String> {
        let (seat, from) = (self.actor(line)?, self.seat(*field!(line, target))?);
        if line.tsumo.is_some_and(|tsumo| tsumo != (seat == from)) {
            return Err("tsumo does not agree with actor and target".into());
        }
        let whole = self.strict && line.unscored != Some(true);
        if whole {
            let _ = (field!(line, pai), field!(line, tehai), field!(line, yaku), field!(line, han));
            let _ = (field!(line, fu), field!(line, points), field!(line, ura_markers));
        }
        let ura = line.ura_markers.as_ref().or(line.uradora_markers.as_ref());
        let ura = values::indicators("ura_markers", &all_shown(ura.map_or(&[], Vec::as_slice))?)?;
        entry.omits.ura = ura.is_empty() && !whole;
        // Some servers show the indicators at every win, which matters only in riichi.
        let counts = !ura.is_empty() && self.order.in_riichi(seat);
        entry.claims.extend((whole || counts).then_some(Claim::Ura(ura)));

        let tile = line.pai.as_ref().map(shown).transpose()?;
        entry.claims.extend(tile.map(Claim::WinningTile));
        if let Some(tiles) = &line.tehai {
            let mut tiles = hand(tiles)?.as_slice().to_vec();
            if !whole && tiles.len() % 3 == 2 {
                // gimite's hand holds a self-drawn tile.
                let at = tiles.iter().position(|&held| Some(held) == tile);
                tiles.remove(at.unwrap_or(tiles.len() - 1));
            }
            let tiles = Tiles::new(&tiles).filter(|_| whole || !tiles.is_empty());
            entry.claims.extend(tiles.map(Claim::Hand));
        }
        let mut yakuman = false;
        match (line.yaku.as_deref(), line.yakus.as_deref()) {
            (Some(list), _) if self.strict => {
                let mut list = yaku_list(list)?;
                list.sort_unstable();
                entry.claims.push(Claim::Yaku(list));
            }
            // Other programs have names of their own, and then the payments have to do.
            (Some(list), _) | (_, Some(list)) => {
                if let Some(list) = yaku_list(list).ok().filter(|list| !list.is_empty()) {
                    yakuman = list.iter().any(|(yaku, _)| yaku.is_yakuman());
                    entry.claims.push(Claim::yaku_families(list));
                }
            }
            _ => {}
        }
        // Dialects differ in the han and fu that they give a yakuman.
        if whole || !yakuman {
            let han =
                line.han.map(|han| u8::try_from(han).map_err(|_| format!("no hand has {han} han")));
            entry.claims.extend(han.transpose()?.map(Claim::Han));
            entry.claims.extend(line.fu.filter(|&fu| whole || fu > 0).map(Claim::Fu));
        }
        if let Some(points) = line.points.as_deref().filter(|points| whole || points.is_number()) {
            let points = Points::deserialize(points).map_err(|error| format!("points: {error}"))?;
            entry.claims.push(Claim::Points(points));
        }
        if whole || line.pao.is_some() {
            entry.claims.push(Claim::Liable(line.pao.map(|seat| self.seat(seat)).transpose()?));
        }
        self.settle(line, entry)?;
        Ok(Win {
            seat,
            from,
            deltas: self.points(&line.deltas)?.unwrap_or_default(),
            ura,
            hand: None,
        })
    }

    pub(super) fn ryukyoku(&self, line: &Line, entry: &mut Entry) -> Result<Ryukyoku, String> {
        let name = optional!(self, line, reason).map(String::as_str);
        let reason = match name.and_then(|name| name.strip_prefix(CHOMBO)?.parse().ok()) {
            Some(seat) => Some(DrawReason::Chombo(self.seat(seat)?)),
            None => name.and_then(|name| named(&REASONS, name)),
        };
        if self.strict && reason.is_none() {
            return Err(format!("there is no reason {:.40}", name.unwrap_or_default()));
        }
        entry.omits.reason = reason.is_none();
        entry.claims.extend(reason.map(Claim::Reason));

        let hands =
            optional!(self, line, tehais).map(|hands| self.hands(hands.iter().map(Vec::as_slice)));
        let hands = hands.transpose()?;
        // Dialects differ in what they show at an abortive draw.
        if self.strict || reason == Some(DrawReason::Exhaustive) {
            optional!(self, line, tenpais);
            let tenpai = self.points(&line.tenpais)?;
            let seats =
                tenpai.map(|tenpai| Seat::ALL.into_iter().filter(|&seat| tenpai[seat]).collect());
            entry.claims.extend(seats.map(Claim::Tenpai));
            entry.claims.extend(hands.map(Claim::Shown));
        }
        self.settle(line, entry)?;
        Ok(Ryukyoku {
            reason: reason.unwrap_or(DrawReason::Exhaustive),
            deltas: self.points(&line.deltas)?.unwrap_or_default(),
            hands: hands.unwrap_or_default(),
        })
    }

    pub(super) fn end_game(&self, line: &Line, entry: &mut Entry) -> Result<Event, String> {
        optional!(self, line, scores);
        entry.claims.extend(self.points(&line.scores)?.map(Claim::Scores));
        if self.strict {
            let points = Vec::<f64>::deserialize(&**field!(line, points))
                .map_err(|error| format!("points: {error}"))?;
            let points: Vec<Points> =
                points.iter().map(|points| Points((points * 1000.0).round() as i32)).collect();
            entry.claims.push(Claim::Ranks(self.per_seat(field!(line, ranks))?));
            entry.claims.push(Claim::FinalPoints(self.per_seat(&points)?));
        }
        Ok(Event::EndGame(None))
    }
}
