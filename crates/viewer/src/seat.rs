//! One seat's part of the table.

use serde::Serialize;
use shiai_riichi::{
    Kind, KindSet, Meld, MeldKind, PerSeat, Phase, Points, Public, Seat, Tile, Tiles, Tracker,
    View, Wind, score,
};

use crate::{Face, HIDDEN, faces, is_default};

/// All that is drawn for one seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SeatState {
    /// The concealed tiles in order, without the one just drawn.
    pub hand: Vec<Face>,
    /// The tile just drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub drawn: Option<Face>,
    /// The melds in the order made, each from left to right.
    pub melds: Vec<Vec<LaidTile>>,
    /// The discards, called ones included.
    pub river: Vec<LaidTile>,
    /// How many north tiles are set aside.
    #[serde(skip_serializing_if = "is_default")]
    pub kita: u8,
    /// Whether the seat is in riichi.
    #[serde(skip_serializing_if = "is_default")]
    pub riichi: bool,
    /// Whether the hand has been shown to the table, at a win or a draw.
    #[serde(skip_serializing_if = "is_default")]
    pub shown: bool,
    /// The shanten of `hand`, if it is known.
    #[serde(skip_serializing_if = "is_default")]
    pub shanten: Option<i8>,
    /// What completes `hand`.
    #[serde(skip_serializing_if = "is_default")]
    pub waits: Vec<Wait>,
    /// Whether the seat is barred from ron.
    #[serde(skip_serializing_if = "is_default")]
    pub furiten: bool,
    /// The seat's tiles on which another seat could call ron.
    #[serde(skip_serializing_if = "is_default")]
    pub deals_in: Vec<Face>,
}

/// A tile in a river or a meld.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LaidTile {
    /// The tile.
    pub tile: Face,
    /// Whether it lies sideways: a riichi discard, or the tile that a meld called.
    #[serde(skip_serializing_if = "is_default")]
    pub sideways: bool,
    /// The tile that was added to a pon, and lies sideways above this one.
    #[serde(skip_serializing_if = "is_default")]
    pub added: Option<Face>,
    /// Whether it was discarded as soon as drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub tsumogiri: bool,
    /// Whether another seat took it from the river.
    #[serde(skip_serializing_if = "is_default")]
    pub called: bool,
}

/// A tile that completes a hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Wait {
    /// The tile.
    pub tile: Face,
    /// The copies that the seat has not seen.
    pub live: usize,
    /// Of those, the ones in no other hand either; `None` unless every hand is known.
    pub in_wall: Option<usize>,
    /// What a ron on it pays before ura dora, honba and sticks; `None` if it has no yaku.
    pub ron: Option<Points>,
}

impl SeatState {
    /// Every seat, in a round that has no result yet.
    pub(crate) fn all(tracker: &Tracker) -> Vec<SeatState> {
        let seats = tracker.public().players().seats();
        let ron_kinds = |seat| {
            let view = tracker.view(seat).filter(|view| !view.is_furiten())?;
            let waits = view.private().waits().into_iter();
            Some(waits.filter(|&kind| ron_points(&view, kind).is_some()).collect::<KindSet>())
        };
        let rons = PerSeat(Seat::ALL.map(|seat| ron_kinds(seat).unwrap_or_default()));
        let state = |seat: Seat| {
            let others = seats.without(seat).into_iter();
            SeatState::new(
                tracker,
                seat,
                others.fold(KindSet::EMPTY, |all, other| all | rons[other]),
            )
        };
        seats.into_iter().map(state).collect()
    }

    fn new(tracker: &Tracker, seat: Seat, fatal: KindSet) -> SeatState {
        let public = tracker.public();
        let river = public.river(seat).map(|discard| LaidTile {
            sideways: discard.is_riichi(),
            tsumogiri: discard.is_tsumogiri(),
            called: discard.is_called(),
            ..LaidTile::upright(discard.tile())
        });
        let open = SeatState {
            melds: public.melds(seat).iter().map(|meld| lay_out(meld, seat)).collect(),
            river: river.collect(),
            kita: public.kita(seat),
            riichi: public.riichi().contains(seat),
            ..SeatState::default()
        };
        let Some(view) = tracker.view(seat) else { return open.face_down(public, seat) };
        let private = view.private();
        let mut deals_in = faces(private.tiles().iter().filter(|tile| fatal.contains(tile.kind())));
        deals_in.dedup();
        SeatState {
            hand: faces(private.hand().iter()),
            drawn: private.drawn().map(Tile::mjai),
            shanten: Some(private.hand().shanten(public.players()).max(0)),
            waits: private
                .waits()
                .into_iter()
                .map(|kind| Wait::new(tracker, &view, kind))
                .collect(),
            furiten: view.is_furiten(),
            deals_in,
            ..open
        }
    }

    fn face_down(self, public: &Public, seat: Seat) -> SeatState {
        let phase = (public.turn() == seat).then(|| public.phase());
        let size = 13 - 3 * self.melds.len() + usize::from(phase == Some(Phase::CallDiscard));
        let drawn = matches!(phase, Some(Phase::Turn | Phase::RiichiDiscard)).then_some(HIDDEN);
        SeatState { hand: vec![HIDDEN; size], drawn, ..self }
    }

    /// Turns the hand face up, with the tiles that a result gives for it if it was not known.
    pub(crate) fn show(&mut self, tiles: Tiles, drawn: Option<Tile>) {
        self.shown = true;
        if self.shanten.is_none() {
            self.hand = faces(tiles.hand().iter());
            self.drawn = drawn.map(Tile::mjai);
        }
    }
}

impl LaidTile {
    fn upright(tile: Tile) -> LaidTile {
        LaidTile { tile: tile.mjai(), ..LaidTile::default() }
    }
}

impl Wait {
    fn new(tracker: &Tracker, view: &View, kind: Kind) -> Wait {
        let live = view.unseen().count(kind);
        let others = view.public().players().seats().without(view.seat()).into_iter();
        let held: Option<usize> =
            others.map(|other| Some(tracker.view(other)?.private().tiles().count(kind))).sum();
        Wait {
            tile: Tile::plain(kind).mjai(),
            live,
            in_wall: held.map(|held| live - held),
            ron: ron_points(view, kind),
        }
    }
}

/// What the seat would be paid if this kind were discarded now, furiten aside.
fn ron_points(view: &View, kind: Kind) -> Option<Points> {
    let (public, seat) = (view.public(), view.seat());
    let situation = public.ron_now(seat);
    let win =
        score(view.private().hand(), public.melds(seat), kind.into(), &situation, public.rules());
    Some(win.ok()?.value.ron(situation.seat_wind == Wind::East))
}

/// The called tile lies sideways, on the side of the seat that it came from. Three players sit as
/// four do, with one chair empty.
fn lay_out(meld: &Meld, owner: Seat) -> Vec<LaidTile> {
    let mut tiles: Vec<LaidTile> = meld.tiles().iter().copied().map(LaidTile::upright).collect();
    if meld.kind() == MeldKind::ClosedKan {
        // A red five sorts first, and is kept in sight.
        tiles.rotate_right(1);
        (tiles[0].tile, tiles[3].tile) = (HIDDEN, HIDDEN);
        return tiles;
    }
    let added = tiles.pop_if(|_| meld.kind() == MeldKind::AddedKan).map(|added| added.tile);
    let called = LaidTile { sideways: true, added, ..tiles.remove(0) };
    let place = match (4 + meld.from().index() - owner.index()) % 4 {
        1 => tiles.len(),
        2 => 1,
        _ => 0,
    };
    tiles.insert(place, called);
    tiles
}
