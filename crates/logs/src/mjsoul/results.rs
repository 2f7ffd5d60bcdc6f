//! Mahjong Soul's wins and draws.

use serde::Deserialize;
use shiai_riichi::{DrawReason, Event, Indicators, PerSeat, Points, Seat, Tiles, Win, Yaku};

use super::events::{Face, Game, faces};
use crate::claim::Claim;
use crate::record::Entry;
use crate::values::{self, hand};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Ending {
    hules: Vec<Hule>,
    old_scores: Vec<Points>,
    delta_scores: Vec<Points>,
    liujumanguan: bool,
    players: Vec<Shown>,
}

/// What else a `NoTile` holds. A win has other things under the same name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Payments {
    scores: Vec<Payment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hule {
    seat: usize,
    zimo: bool,
    hand: Vec<Face>,
    hu_tile: Option<Face>,
    doras: Vec<Face>,
    li_doras: Option<Vec<Face>>,
    ura_dora_indicators: Option<Vec<Face>>,
    yiman: bool,
    count: u8,
    fu: u8,
    fans: Vec<Fan>,
    point_rong: u32,
    point_zimo_qin: u32,
    point_zimo_xian: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fan {
    id: u32,
    val: u8,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shown {
    tingpai: bool,
    hand: Vec<Face>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payment {
    delta_scores: Vec<Points>,
}

fn indicators(list: &[Face]) -> Result<Indicators, String> {
    values::indicators("indicators", &faces(list))
}

impl Game {
    pub fn wins(&mut self, ending: &Ending) -> Result<(), String> {
        let mut hules: Vec<&Hule> = ending.hules.iter().collect();
        if !(1..=3).contains(&hules.len()) {
            return Err(format!("there cannot be {} winners", hules.len()));
        }
        let turns =
            |seat| self.seat(seat).map_or(0, |seat| self.players.turns_between(self.turn, seat));
        hules.sort_by_key(|hule| turns(hule.seat));
        let mut entries = hules.iter().map(|hule| self.win(hule)).collect::<Result<Vec<_>, _>>()?;

        // Several wins have one list of payments between them.
        if !ending.delta_scores.is_empty() {
            let deltas = values::per_seat(&ending.delta_scores, self.players)?;
            let before = values::per_seat(&ending.old_scores, self.players).ok();
            let last = entries.len() - 1;
            entries[0].claims.extend(before.map(Claim::ScoresBefore));
            entries[last].claims.extend(match before {
                _ if last == 0 => Some(Claim::Deltas(deltas)),
                before => before.map(|before| Claim::Scores(added(before, deltas))),
            });
        }
        if let [hule] = hules[..] {
            self.redraw_for_heavenly_hand(hule);
        }
        self.indicators(&hules[0].doras);
        entries.into_iter().for_each(|entry| self.push(entry));
        Ok(())
    }

    /// A dealer who wins on its 14 tiles names one of them as the winning tile, so that one was drawn.
    fn redraw_for_heavenly_hand(&mut self, hule: &Hule) {
        if let [
            ..,
            Entry { event: Event::StartRound(deal), .. },
            Entry { event: Event::Draw { seat, tile: Some(drawn) }, .. },
        ] = &mut self.record.entries[..]
            && let Some(Face(named)) = hule.hu_tile
        {
            let mut dealt = deal.hands[*seat].as_slice().to_vec();
            dealt
                .iter_mut()
                .find(|tile| **tile == named)
                .into_iter()
                .for_each(|tile| std::mem::swap(tile, drawn));
            deal.hands[*seat] = Tiles::new(&dealt).unwrap_or_default();
        }
    }

    fn win(&self, hule: &Hule) -> Result<Entry, String> {
        let seat = self.seat(hule.seat)?;
        let from = if hule.zimo { seat } else { self.turn };
        let ura = hule.li_doras.as_ref().or(hule.ura_dora_indicators.as_ref());
        let ura =
            indicators(ura.filter(|_| self.order.in_riichi(seat)).map_or(&[], Vec::as_slice))?;
        let (tile, mut tiles) = (hule.hu_tile.ok_or("hu_tile is missing")?.0, faces(&hule.hand));
        if let Some(at) =
            tiles.iter().position(|&held| held == tile).filter(|_| tiles.len() % 3 == 2)
        {
            tiles.remove(at);
        }
        let yaku = hule.fans.iter().map(|fan| {
            let yaku = u8::try_from(fan.id).ok().and_then(Yaku::from_id);
            let yaku = yaku.ok_or_else(|| {
                format!("yaku {} is a local yaku, which is not supported", fan.id)
            })?;
            Ok((yaku, if yaku.is_yakuman() { fan.val.max(1).saturating_mul(13) } else { fan.val }))
        });
        let yaku = yaku.collect::<Result<Vec<_>, String>>()?;
        let is_dealer = self.place.round.is_some_and(|position| position.round.dealer == seat);
        let (others, share) = (self.players.count() as i64 - 2, i64::from(hule.point_zimo_xian));
        let points = match (hule.zimo, is_dealer) {
            (false, _) => hule.point_rong.into(),
            (true, true) => share * (others + 1),
            (true, false) => share * others + i64::from(hule.point_zimo_qin),
        };
        let counted = !hule.yiman && !yaku.iter().any(|(yaku, _)| yaku.is_yakuman());
        let claims = [
            Some(Claim::WinningTile(tile)),
            (!tiles.is_empty()).then_some(Claim::Hand(hand(&tiles)?)),
            (!hule.doras.is_empty()).then_some(Claim::Dora(indicators(&hule.doras)?)),
            (!ura.is_empty()).then_some(Claim::Ura(ura)),
            (!yaku.is_empty()).then(|| Claim::yaku(yaku)),
            counted.then_some(Claim::Han(hule.count)),
            counted.then_some(Claim::Fu(hule.fu)),
            (points > 0).then_some(Claim::Points(Points(points.try_into().unwrap_or(i32::MAX)))),
        ];
        let win = Win { seat, from, deltas: PerSeat::default(), ura, hand: None };
        let mut entry = Entry::new(Event::Win(win), 0, claims.into_iter().flatten().collect());
        entry.omits.ura = ura.is_empty();
        Ok(entry)
    }

    pub fn exhaustive_draw(&mut self, ending: &Ending, payments: &Payments) -> Result<(), String> {
        if ending.players.is_empty() {
            self.draw(None, PerSeat::default(), Vec::new());
            return Ok(());
        }
        let reason =
            if ending.liujumanguan { DrawReason::NagashiMangan } else { DrawReason::Exhaustive };
        let (mut hands, mut deltas) = (PerSeat::default(), PerSeat::default());
        for (seat, player) in Seat::ALL.into_iter().zip(&ending.players) {
            hands[seat] = hand(&faces(&player.hand))?;
        }
        for payment in payments.scores.iter().filter(|payment| !payment.delta_scores.is_empty()) {
            deltas = added(deltas, values::per_seat(&payment.delta_scores, self.players)?);
        }
        let tenpai =
            Seat::ALL.into_iter().zip(&ending.players).filter(|(_, player)| player.tingpai);
        let tenpai = Claim::Tenpai(tenpai.map(|(seat, _)| seat).collect());
        self.draw(
            Some(reason),
            hands,
            vec![Claim::Reason(reason), tenpai, Claim::Shown(hands), Claim::Deltas(deltas)],
        );
        Ok(())
    }
}

fn added(a: PerSeat<Points>, b: PerSeat<Points>) -> PerSeat<Points> {
    PerSeat(Seat::ALL.map(|seat| Points(a[seat].0.saturating_add(b[seat].0))))
}
