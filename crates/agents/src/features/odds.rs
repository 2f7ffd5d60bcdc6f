//! The `planes+odds` encoder: the [`planes`], and after them the [`Odds`] of each
//! discard. `docs/datasets.md` describes each plane.
//!
//! Its version rises with that of `planes`, and whenever the odds are fitted anew.

use shiai_odds::Odds;
use shiai_riichi::{Kind, View};

use super::planes::{self, Rivers, slot};

const NAMES: [&str; 12] = [
    "win",
    "value",
    "red_win",
    "red_value",
    "deal_in",
    "loss",
    "next.deal_in",
    "across.deal_in",
    "previous.deal_in",
    "next.tenpai",
    "across.tenpai",
    "previous.tenpai",
];

/// The number of planes.
pub const COUNT: usize = planes::COUNT + NAMES.len();

/// The name of each plane, in order.
pub fn names() -> impl Iterator<Item = String> {
    planes::names().chain(NAMES.map(String::from))
}

/// Writes into `out`, which holds exactly [`COUNT`] planes of zeros.
pub(super) fn encode(view: &View, earlier: Option<&mut Rivers>, out: &mut [u8]) {
    let (plain, added) = out.split_at_mut(planes::COUNT * Kind::COUNT);
    planes::encode(view, earlier, plain);
    let added: &mut [[u8; Kind::COUNT]; NAMES.len()] =
        added.as_chunks_mut().0.try_into().expect("there is a plane for each name");
    let [win, value, red_win, red_value, deal_in, loss, of_seats @ ..] = added;
    let (deal_in_to, tenpai) = of_seats.split_at_mut(3);

    let (odds, players) = (Odds::of(view), view.public().players());
    let others = players.starting_at(view.seat()).skip(1);
    let others = others.map(|seat| (seat, slot(players, view.seat(), seat) - 1));
    for (seat, slot) in others.clone() {
        tenpai[slot].fill(chance(odds.tenpai[seat]));
    }
    for discard in &odds.discards {
        let kind = discard.tile.kind().index();
        let (win, value) = if discard.tile.is_red() {
            (&mut *red_win, &mut *red_value)
        } else {
            (&mut *win, &mut *value)
        };
        (win[kind], value[kind]) = (chance(discard.win), points(discard.value));
        (deal_in[kind], loss[kind]) = (danger(discard.deal_in), points(discard.loss));
        others
            .clone()
            .for_each(|(seat, slot)| deal_in_to[slot][kind] = danger(discard.deal_in_to[seat]));
    }
}

fn chance(chance: f32) -> u8 {
    (255.0 * chance + 0.5) as u8
}

/// Most chances to deal in are under 2%, so the root is stored. Only a safe tile gets 0.
fn danger(chance: f32) -> u8 {
    (255.0 * chance.sqrt()).ceil() as u8
}

fn points(points: f32) -> u8 {
    (points / 200.0 + 0.5) as u8
}
