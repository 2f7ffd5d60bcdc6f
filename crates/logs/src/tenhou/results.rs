//! The `AGARI` and `RYUUKYOKU` tags.

use shiai_riichi::{
    DrawReason, Event, Indicators, Limit, PerSeat, Points, Ryukyoku, Seat, Win, Yaku,
};

use super::game::{Game, HANDS};
use super::lobby;
use super::meld::Call;
use super::tag::Tag;
use crate::claim::Claim;
use crate::values;

impl Game {
    /// The payments, and the claims that both tags make.
    fn settlement(&self, tag: &Tag) -> Result<(PerSeat<Points>, Vec<Claim>), String> {
        let pairs: [i16; 8] = tag.array("sc")?;
        let before = self.scores(pairs.into_iter().step_by(2))?;
        let deltas = self.scores(pairs.into_iter().skip(1).step_by(2))?;
        let [honba, sticks] = tag.array("ba")?;
        Ok((
            deltas,
            vec![
                Claim::Deltas(deltas),
                Claim::ScoresBefore(before),
                Claim::Honba(honba),
                Claim::Sticks(sticks),
            ],
        ))
    }

    fn indicators(&self, tag: &Tag, key: &str) -> Result<Indicators, String> {
        values::indicators(key, &self.faces(&tag.list(key)?)?)
    }

    pub(super) fn win(&mut self, tag: &Tag) -> Result<(), String> {
        let (seat, from) = (self.seat(tag.number("who")?)?, self.seat(tag.number("fromWho")?)?);
        let (mut hand, tile): (Vec<usize>, usize) = (tag.list("hai")?, tag.number("machi")?);
        hand.remove(hand.iter().position(|&id| id == tile).ok_or("hai lacks the winning tile")?);
        let calls = tag
            .list("m")?
            .into_iter()
            .rev()
            .map(|code| Ok(Call::decode(code, seat, self.rules())?.meld));
        let calls = calls.collect::<Result<Vec<_>, String>>()?;
        let kita = calls.iter().filter(|meld| meld.is_none()).count() as u8;

        let [fu, points, limit] = tag.array::<i32, 3>("ten")?;
        let limits = [
            None,
            Some(Limit::Mangan),
            Some(Limit::Haneman),
            Some(Limit::Baiman),
            Some(Limit::Sanbaiman),
            Some(Limit::Yakuman),
        ];
        let limit =
            *limits.get(limit as usize).ok_or_else(|| format!("there is no limit {limit}"))?;
        let liable = tag.list("paoWho")?.first().map(|&seat| self.seat(seat)).transpose()?;
        let ura = self.indicators(tag, "doraHaiUra")?;
        let mut claims = vec![
            Claim::WinningTile(self.tile(tile)?),
            Claim::Hand(self.hand(&hand)?),
            Claim::Melds(calls.into_iter().flatten().collect()),
            Claim::Kita(kita),
            Claim::Dora(self.indicators(tag, "doraHai")?),
            Claim::Ura(ura),
            Claim::yaku_with_kita_as_dora(self.yaku(tag, seat)?, kita),
            Claim::Fu(fu.try_into().map_err(|_| format!("no hand has {fu} fu"))?),
            Claim::Limit(limit),
            Claim::Points(Points(points)),
            Claim::Liable(liable),
        ];
        let (deltas, settlement) = self.settlement(tag)?;
        claims.extend(settlement);
        self.push(Event::Win(Win { seat, from, deltas, ura, hand: None }), claims);
        Ok(())
    }

    fn yaku(&self, tag: &Tag, seat: Seat) -> Result<Vec<(Yaku, u8)>, String> {
        let pairs: Vec<u8> = tag.list("yaku")?;
        let (pairs, []) = pairs.as_chunks() else {
            return Err("yaku is not a list of pairs".into());
        };
        let yakuman = tag.list("yakuman")?.into_iter().map(|id| [id, 13]);
        let round = self.position.unwrap_or_default().round;
        let winds =
            [round.seat_wind(seat, self.rules().players()), round.wind].map(|wind| wind as u8);
        let known = |[id, han]: [u8; 2]| {
            Ok((
                yaku_of(id, winds)
                    .ok_or_else(|| format!("{seat} cannot have yaku {id} in {round}"))?,
                han,
            ))
        };
        pairs.iter().copied().chain(yakuman).map(known).collect()
    }

    pub(super) fn ryukyoku(&mut self, tag: &Tag) -> Result<(), String> {
        let reason = match tag.text("type")? {
            None => DrawReason::Exhaustive,
            Some("nm") => DrawReason::NagashiMangan,
            Some("yao9") => DrawReason::NineTerminals,
            Some("kaze4") => DrawReason::FourWinds,
            Some("reach4") => DrawReason::FourRiichi,
            Some("kan4") => DrawReason::FourKans,
            Some("ron3") => DrawReason::TripleRon,
            Some(other) => return Err(format!("there is no draw of type {other:?}")),
        };
        let mut hands = PerSeat::default();
        for seat in Seat::ALL {
            hands[seat] = self.hand(&tag.list(HANDS[seat.index()])?)?;
        }
        let (deltas, settlement) = self.settlement(tag)?;
        let claims =
            [Claim::Reason(reason), Claim::Shown(hands)].into_iter().chain(settlement).collect();
        self.push(Event::Ryukyoku(Ryukyoku { reason, deltas, hands }), claims);
        Ok(())
    }

    /// Reads `owari`, which the last result of a game has.
    pub(super) fn end_game(&mut self, tag: &Tag) -> Result<(), String> {
        if tag.text("owari")?.is_none() {
            return Ok(());
        }
        let pairs: [f64; 8] = tag.array("owari")?;
        let column = |offset: usize, unit: f64| {
            PerSeat([0, 2, 4, 6].map(|i| Points((pairs[i + offset] * unit).round() as i32)))
        };
        let (scores, points) = (column(0, 100.0), column(1, 1000.0));
        lobby::learn_from_result(&mut self.record.header.rules, self.private_lobby, scores, points);
        self.close_round();
        self.push(Event::EndGame(None), vec![Claim::Scores(scores), Claim::FinalPoints(points)]);
        Ok(())
    }
}

/// The yaku with Tenhou's id, which for a wind also says which wind it is.
fn yaku_of(id: u8, [seat_wind, round_wind]: [u8; 2]) -> Option<Yaku> {
    match id {
        10..=13 => (id - 10 == seat_wind).then_some(Yaku::SeatWind),
        14..=17 => (id - 14 == round_wind).then_some(Yaku::RoundWind),
        _ => Yaku::ALL.iter().copied().find(|yaku| yaku.tenhou_id() == id),
    }
}
