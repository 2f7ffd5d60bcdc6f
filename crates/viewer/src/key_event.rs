//! The moments of a round that are worth a link.

use serde::Serialize;
use shiai_riichi::{Event, KindSet, PerSeat, Points, Seat, Tracker};

use crate::act::{Act, ActKind};
use crate::{Face, faces, is_default};

/// What sort of moment a [`KeyEvent`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyKind {
    /// The hand reaches tenpai, or is dealt it. The tiles are its waits.
    Tenpai,
    /// A tenpai hand changes its waits. The tiles are the new ones.
    WaitChanged,
    /// A hand gives up tenpai.
    TenpaiBroken,
    /// The discard that declares riichi. The tile is that discard.
    Riichi,
    /// A chi.
    Chi,
    /// A pon.
    Pon,
    /// Any kan.
    Kan,
    /// The move that another seat wins on.
    DealIn,
    /// A win by self-draw.
    Tsumo,
    /// A win on another seat's tile.
    Ron,
    /// One of a reviewer's largest disagreements with what was played.
    Disagreement,
}

/// A moment of a round that is worth a link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct KeyEvent {
    /// What happens.
    pub kind: KeyKind,
    /// The [`step`](crate::Frame::step) of the frame that shows it.
    pub step: usize,
    /// To whom.
    pub seat: usize,
    /// That seat's turn: 1 up to and with its first discard, and so on.
    pub turn: usize,
    /// The tiles that it is about.
    pub tiles: Vec<Face>,
    /// Of a disagreement, the sort of move that was played.
    #[serde(skip_serializing_if = "is_default")]
    pub played: Option<ActKind>,
    /// Of a win or a deal-in, the change of the seat's score. A double ron is one deal-in.
    #[serde(skip_serializing_if = "is_default")]
    pub points: Option<Points>,
}

/// Finds the key events of one round.
#[derive(Default)]
pub(crate) struct Spotter {
    /// Each seat's waits when it last had 3n + 1 tiles.
    waits: PerSeat<KindSet>,
    /// The step and turn of the last move that another seat could win on, until one does.
    offer: Option<(usize, usize)>,
}

impl Spotter {
    /// Adds the key events that `event` makes to the round's. `tracker` has applied it.
    pub fn spot(
        &mut self,
        step: usize,
        event: &Event,
        act: &Act,
        tracker: &Tracker,
        found: &mut Vec<KeyEvent>,
    ) {
        let public = tracker.public();
        let turn_of = |seat| public.river(seat).count() + usize::from(act.kind != ActKind::Discard);
        let key = |kind, seat: Seat, tiles| KeyEvent {
            kind,
            step,
            seat: seat.index(),
            turn: turn_of(seat),
            tiles,
            played: None,
            points: match event {
                Event::Win(win) => Some(win.deltas[seat]),
                _ => None,
            },
        };

        let settled = match event.actor() {
            None if act.kind == ActKind::Deal => public.players().seats().into_iter().collect(),
            Some(seat) if matches!(act.kind, ActKind::Discard | ActKind::Kan | ActKind::Kita) => {
                self.offer = Some((step, turn_of(seat)));
                vec![seat]
            }
            _ => Vec::new(),
        };
        let own = match act.kind {
            ActKind::Chi => Some(KeyKind::Chi),
            ActKind::Pon => Some(KeyKind::Pon),
            ActKind::Kan => Some(KeyKind::Kan),
            ActKind::Tsumo => Some(KeyKind::Tsumo),
            ActKind::Ron => Some(KeyKind::Ron),
            _ => None,
        };
        found.extend(own.zip(event.actor()).map(|(kind, seat)| key(kind, seat, act.tiles.clone())));
        for view in settled.into_iter().filter_map(|seat| tracker.view(seat)) {
            let waits = view.private().waits();
            let change = wait_change(std::mem::replace(&mut self.waits[view.seat()], waits), waits);
            found.extend(change.map(|kind| key(kind, view.seat(), faces(waits))));
        }
        match *event {
            Event::Discard { seat, .. } if public.offer().is_some_and(|made| made.is_riichi()) => {
                found.push(key(KeyKind::Riichi, seat, act.tiles.clone()));
            }
            Event::Win(win) if win.from != win.seat => {
                let Some((step, turn)) = self.offer.take() else {
                    let first = found.iter_mut().filter(|key| key.kind == KeyKind::DealIn);
                    let points = first.flat_map(|key| &mut key.points);
                    return points.for_each(|points| *points += win.deltas[win.from]);
                };
                let tiles = faces(public.moves().last().map(|made| made.tile()));
                found.push(KeyEvent { step, turn, ..key(KeyKind::DealIn, win.from, tiles) });
            }
            _ => {}
        }
    }
}

fn wait_change(before: KindSet, after: KindSet) -> Option<KeyKind> {
    match (before.is_empty(), after.is_empty()) {
        _ if before == after => None,
        (true, _) => Some(KeyKind::Tenpai),
        (_, true) => Some(KeyKind::TenpaiBroken),
        _ => Some(KeyKind::WaitChanged),
    }
}
