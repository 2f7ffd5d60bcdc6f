//! The tiles that lie face up, with their ids.

use serde::{Deserialize, Serialize};
use shiai_riichi::{BadMeld, Meld, MeldKind, Move, MoveKind, PerSeat, Public, Seat, Tile};
use tinyvec::ArrayVec;

use crate::ids::{Copies, TileId};

/// RiichiEnv's names for the kinds of meld, in its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum MeldType {
    #[default]
    Chi,
    Pon,
    Daiminkan,
    Ankan,
    Kakan,
}

impl MeldType {
    /// Every type, by its number.
    pub const ALL: [MeldType; 5] =
        [MeldType::Chi, MeldType::Pon, MeldType::Daiminkan, MeldType::Ankan, MeldType::Kakan];

    /// The engine's name for it.
    pub fn kind(self) -> MeldKind {
        use MeldKind::*;
        [Chi, Pon, OpenKan, ClosedKan, AddedKan][self as usize]
    }
}

/// A meld as RiichiEnv has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MeldIds {
    /// How it was made.
    pub meld_type: MeldType,
    /// Its tiles, in rising order.
    pub tiles: ArrayVec<[TileId; 4]>,
    /// Whether it opens the hand.
    pub opened: bool,
    /// The seat that discarded the called tile, or -1.
    pub from_who: i8,
    /// The called tile.
    pub called_tile: Option<TileId>,
}

impl MeldIds {
    /// The meld for scoring, which does not ask which tile was called or from whom.
    pub fn meld(&self) -> Result<Meld, BadMeld> {
        let tiles: ArrayVec<[Tile; 4]> = self.tiles.iter().map(|id| id.tile(true)).collect();
        Meld::new(self.meld_type.kind(), &tiles, Seat::default())
    }
}

/// A tile in a river.
#[derive(Clone, Copy, Debug)]
pub struct Discard {
    /// The tile.
    pub id: TileId,
    /// Its marks.
    pub made: Move,
}

/// Every tile that lies face up. A tile keeps its id to the end of the round, and has the same one
/// for every seat.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The discards in order, called ones included.
    pub discards: Vec<Discard>,
    /// Each seat's melds.
    pub melds: PerSeat<ArrayVec<[MeldIds; 4]>>,
    /// The north tiles that each seat has set aside.
    pub kita: PerSeat<ArrayVec<[TileId; 4]>>,
    /// The dora indicators.
    pub indicators: ArrayVec<[TileId; 5]>,
}

impl Layout {
    /// A constant, since the defaults of nested lists are built one item at a time.
    const EMPTY: Layout = {
        let tiles = ArrayVec::from_array_empty([TileId::FIRST; 4]);
        let meld = MeldIds {
            meld_type: MeldType::Chi,
            tiles,
            opened: false,
            from_who: 0,
            called_tile: None,
        };
        Layout {
            discards: Vec::new(),
            melds: PerSeat([ArrayVec::from_array_empty([meld; 4]); 4]),
            kita: PerSeat([tiles; 4]),
            indicators: ArrayVec::from_array_empty([TileId::FIRST; 5]),
        }
    };

    /// Numbers the tiles in the order that they were shown.
    pub fn of(public: &Public) -> Layout {
        let mut copies = Copies::new(public.rules().red_fives);
        let mut layout = Layout::EMPTY;
        layout.discards.reserve(public.moves().len());
        let mut indicators = public.indicators().iter();
        layout.indicators.extend(indicators.next().map(|&tile| copies.take_highest(tile)));
        for &made in public.moves() {
            match made.kind() {
                MoveKind::Discard => {
                    layout.discards.push(Discard { id: copies.take_highest(made.tile()), made })
                }
                MoveKind::Kita => layout.kita[made.seat()].push(copies.take_highest(made.tile())),
                MoveKind::Meld(kind) => {
                    layout.add_meld(public, made, kind, &mut copies);
                    if !matches!(kind, MeldKind::Chi | MeldKind::Pon) {
                        let indicator = indicators.next();
                        layout.indicators.extend(indicator.map(|&tile| copies.take_highest(tile)));
                    }
                }
            }
        }
        layout
    }

    fn add_meld(&mut self, public: &Public, made: Move, kind: MeldKind, copies: &mut Copies) {
        let (melds, tile) = (&mut self.melds[made.seat()], made.tile());
        if kind == MeldKind::AddedKan {
            let is_pon = |meld: &&mut MeldIds| {
                meld.meld_type == MeldType::Pon && meld.tiles[0].kind() == tile.kind()
            };
            for pon in melds.iter_mut().filter(is_pon) {
                pon.meld_type = MeldType::Kakan;
                pon.tiles.push(copies.take_highest(tile));
                pon.tiles.sort_unstable();
            }
            return;
        }
        let meld = public.melds(made.seat())[melds.len()];
        let called_tile = self.discards.last().map(|last| last.id).filter(|_| meld.is_open());
        let own = if kind == MeldKind::Pon { &meld.tiles()[1..3] } else { meld.taken() };
        let mut tiles: ArrayVec<[TileId; 4]> =
            own.iter().map(|&tile| copies.take_highest(tile)).chain(called_tile).collect();
        tiles.sort_unstable();
        melds.push(MeldIds {
            meld_type: MeldType::ALL[kind as usize],
            tiles,
            opened: meld.is_open(),
            from_who: if meld.is_open() { meld.from().index() as i8 } else { -1 },
            called_tile,
        });
    }

    /// A seat's discards in order, called ones included.
    pub fn river(&self, seat: Seat) -> impl DoubleEndedIterator<Item = Discard> {
        self.discards.iter().copied().filter(move |discard| discard.made.seat() == seat)
    }
}

impl TileId {
    /// The id that [`Layout`] gives the tile on offer, without laying out the rest.
    #[inline]
    pub fn offered(public: &Public) -> Option<TileId> {
        let tile = public.offer()?.tile();
        Some(TileId::highest_after(&public.seen().without(tile), tile))
    }
}
