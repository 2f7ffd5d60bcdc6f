//! A round's result, much of which is text for people: `30符3飜3900点`, `立直(1飜)`.

use serde::Deserialize;
use serde_json::Value;
use shiai_riichi::{DrawReason, Event, Limit, PerSeat, Points, Ryukyoku, SeatSet, Win, Yaku};

use super::round::{RoundJson, part};
use crate::claim::Claim;
use crate::order::Order;
use crate::record::Entry;
use crate::{json, values};

pub(super) fn read(
    round: &RoundJson,
    kita: PerSeat<u8>,
    order: &Order,
) -> Result<Vec<Entry>, String> {
    let result: Vec<Value> = part("the result", round.result)?;
    let Some((Value::String(name), details)) = result.split_first() else {
        return Err("the round has no result".into());
    };
    let deltas = |list: &Value| {
        let list = Vec::<Points>::deserialize(list)
            .map_err(|error| format!("payments: {}", json::cause(&error)))?;
        values::per_seat(&list, round.players)
    };
    if details.len() >= 2 {
        let (wins @ ([_] | [_, _] | [_, _, _]), []) = details.as_chunks() else {
            return Err("each of up to three wins needs its payments and its details".into());
        };
        return wins
            .iter()
            .map(|[paid, details]| win(round, deltas(paid)?, details, kita, order))
            .collect();
    }

    let paid = details.first().map(deltas).transpose()?.unwrap_or_default();
    let (reason, tenpai) = match name.as_str() {
        "流局" => (Some(DrawReason::Exhaustive), None),
        "全員聴牌" => (Some(DrawReason::Exhaustive), Some(round.players.seats())),
        "全員不聴" => (Some(DrawReason::Exhaustive), Some(SeatSet::EMPTY)),
        "流し満貫" => (Some(DrawReason::NagashiMangan), None),
        "九種九牌" => (Some(DrawReason::NineTerminals), None),
        "四風連打" => (Some(DrawReason::FourWinds), None),
        "四家立直" => (Some(DrawReason::FourRiichi), None),
        "四槓散了" | "四開槓" => (Some(DrawReason::FourKans), None),
        "三家和了" | "三家和" => (Some(DrawReason::TripleRon), None),
        "和了" => return Err("the win has no details".into()),
        // Converters translate these names as they please.
        _ => (None, None),
    };
    let claims = [
        reason.map(Claim::Reason),
        tenpai.map(Claim::Tenpai),
        Some(Claim::Deltas(paid)),
        Some(Claim::Dora(round.dora)),
    ];
    let draw = Ryukyoku {
        reason: reason.unwrap_or(DrawReason::Exhaustive),
        deltas: paid,
        hands: PerSeat::default(),
    };
    let mut entry = Entry::new(Event::Ryukyoku(draw), 0, claims.into_iter().flatten().collect());
    entry.omits.reason = reason.is_none();
    Ok(vec![entry])
}

fn win(
    round: &RoundJson,
    deltas: PerSeat<Points>,
    details: &Value,
    kita: PerSeat<u8>,
    order: &Order,
) -> Result<Entry, String> {
    let seat = |at: usize| {
        (details[at].as_u64().and_then(|seat| values::seat(seat as usize, round.players).ok()))
            .ok_or("a win does not name its winner, discarder and liable seat")
    };
    let (seat, from, liable) = (seat(0)?, seat(1)?, seat(2)?);
    let ura = if order.in_riichi(seat) { round.ura } else { Default::default() };
    let mut claims = vec![Claim::Dora(round.dora)];
    claims.extend((!ura.is_empty()).then_some(Claim::Ura(ura)));
    claims.extend((liable != seat).then_some(Claim::Liable(Some(liable))));

    let texts = details.as_array().into_iter().flatten().skip(3).filter_map(Value::as_str);
    if let Some((value, names)) = texts.collect::<Vec<_>>().split_first() {
        claims.extend(yaku(names, kita[seat]));
        claims.extend(worth(value, round.players.count() as i32)?);
    }
    claims.push(Claim::Deltas(deltas));
    let mut entry = Entry::new(Event::Win(Win { seat, from, deltas, ura, hand: None }), 0, claims);
    entry.omits.ura = ura.is_empty();
    Ok(entry)
}

/// The number that `text` ends with, and what comes before it.
fn last_number<T: std::str::FromStr>(text: &str) -> Option<(&str, T)> {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((before, text[before.len()..].parse().ok()?))
}

/// The claims of a text such as `40符2飜2600点`, `満貫2000-4000点` or `Mangan 4000点∀`.
fn worth(text: &str, seats: i32) -> Result<Vec<Claim>, String> {
    let Some((text, each)) = text.split_once('点') else { return Ok(Vec::new()) };
    let unreadable = || format!("{:?} is not the value of a hand", format!("{text:.40}"));
    let (before, paid) = last_number::<i32>(text).ok_or_else(unreadable)?;
    let points = match before.strip_suffix('-').and_then(last_number::<i32>) {
        Some((_, others)) => {
            others.checked_mul(seats - 2).and_then(|others| others.checked_add(paid))
        }
        None if each.starts_with('∀') => paid.checked_mul(seats - 1),
        None => Some(paid),
    };
    let number_before = |unit| {
        text.split_once(unit).map(|(text, _)| last_number(text).ok_or_else(unreadable)).transpose()
    };
    let limits = [
        (Limit::Sanbaiman, ["三倍満", "Sanbaiman"]),
        (Limit::Baiman, ["倍満", "Baiman"]),
        (Limit::Haneman, ["跳満", "Haneman"]),
        (Limit::Mangan, ["満貫", "Mangan"]),
        (Limit::Yakuman, ["役満", "Yakuman"]),
    ];
    let limit = limits.iter().find(|(_, names)| names.iter().any(|name| text.contains(name)));
    let claims = [
        number_before('飜')?.map(|(_, han)| Claim::Han(han)),
        number_before('符')?.map(|(_, fu)| Claim::Fu(fu)),
        limit.map(|&(limit, _)| Claim::Limit(Some(limit))),
        Some(Claim::Points(Points(points.ok_or_else(unreadable)?))),
    ];
    Ok(claims.into_iter().flatten().collect())
}

/// The names that Tenhou and Mahjong Soul use, where they are not shiai's.
#[rustfmt::skip]
const NAMES: [(Yaku, &str); 17] = {
    use Yaku::*;
    [
        (DoubleRiichi, "両立直"), (SeatWind, "自風"), (RoundWind, "場風"), (SeatWind, "役牌:自風牌"),
        (RoundWind, "役牌:場風牌"), (Tanyao, "断么九"), (Chankan, "搶槓"), (Kokushi13, "国士無双１３面"),
        (Iipeikou, "Pure Double Sequence"), (Ryanpeikou, "Twice Pure Double Sequence"),
        (Sanshoku, "Mixed Triple Sequence"), (SanshokuDoukou, "Triple Triplets"),
        (RoundWind, "Prevalent Wind"), (Haitei, "Under the Sea"), (Houtei, "Under the River"),
        (Junchan, "Fully Outside Hand"), (Sankantsu, "Three Quads"),
    ]
};

/// The claim of names such as `立直(1飜)`. If one is not known, their han are still added up.
fn yaku(texts: &[&str], kita: u8) -> Option<Claim> {
    let mut list = Vec::new();
    for text in texts {
        let (name, worth) = text.rsplit_once('(')?;
        let han = worth.strip_suffix("飜)").and_then(|han| han.parse::<u8>().ok());
        let name = name.strip_suffix(['東', '南', '西', '北']).map_or(name, str::trim_end);
        let own =
            |yaku: &&Yaku| yaku.japanese() == name || yaku.english().eq_ignore_ascii_case(name);
        let alias = NAMES.iter().find(|alias| alias.1 == name).map(|alias| alias.0);
        list.push((Yaku::ALL.iter().find(own).copied().or(alias), han));
    }
    let known: Option<Vec<(Yaku, u8)>> =
        list.iter().map(|&(yaku, han)| Some((yaku?, han.unwrap_or(13)))).collect();
    let has =
        |list: &[(Yaku, u8)], test: fn(Yaku) -> bool| list.iter().any(|&(yaku, _)| test(yaku));
    Some(match known.filter(|known| !known.is_empty()) {
        None => Claim::Han(
            list.iter()
                .try_fold(0, |sum: u8, &(_, han)| sum.checked_add(han?))
                .filter(|&han| han > 0)?,
        ),
        Some(known) if has(&known, Yaku::is_yakuman) => Claim::yaku_families(known),
        Some(known) if has(&known, |yaku| yaku == Yaku::Kita) => Claim::yaku(known),
        Some(known) => Claim::yaku_with_kita_as_dora(known, kita),
    })
}
