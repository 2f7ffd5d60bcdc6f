//! The moves of a round, two bytes each.

use std::fmt;

use crate::meld::MeldKind;
use crate::seat::Seat;
use crate::tile::Tile;

/// What sort of move a [`Move`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// A discard.
    Discard,
    /// A call or a kan.
    Meld(MeldKind),
    /// A north tile set aside.
    Kita,
}

/// A discard, meld or kita, as everyone saw it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Move {
    tile: Tile,
    /// From the lowest: two bits of seat, three of kind, and the three flags.
    bits: u8,
}

const KINDS: [MoveKind; 8] = [
    MoveKind::Discard,
    MoveKind::Meld(MeldKind::Chi),
    MoveKind::Meld(MeldKind::Pon),
    MoveKind::Meld(MeldKind::OpenKan),
    MoveKind::Meld(MeldKind::ClosedKan),
    MoveKind::Meld(MeldKind::AddedKan),
    MoveKind::Kita,
    MoveKind::Kita,
];
const KIND: u8 = 0b111 << 2;
const TSUMOGIRI: u8 = 1 << 5;
const RIICHI: u8 = 1 << 6;
const CALLED: u8 = 1 << 7;

impl Move {
    #[inline]
    pub(super) fn new(seat: Seat, kind: MoveKind, tile: Tile) -> Move {
        let kind = match kind {
            MoveKind::Discard => 0,
            MoveKind::Meld(meld) => 1 + meld as u8,
            MoveKind::Kita => 6,
        };
        Move { tile, bits: seat.index() as u8 | kind << 2 }
    }

    #[inline]
    pub(super) fn discard(seat: Seat, tile: Tile, tsumogiri: bool, riichi: bool) -> Move {
        Move {
            tile,
            bits: seat.index() as u8
                | (TSUMOGIRI * u8::from(tsumogiri))
                | (RIICHI * u8::from(riichi)),
        }
    }

    #[inline]
    pub(super) fn mark_called(&mut self) {
        self.bits |= CALLED;
    }

    /// Who moved.
    #[inline]
    pub fn seat(self) -> Seat {
        Seat::new(usize::from(self.bits & 3)).unwrap_or_default()
    }

    /// What sort of move it is.
    #[inline]
    pub fn kind(self) -> MoveKind {
        // Most are discards, which a caller's `match` then tells by one test.
        if self.is_discard() {
            MoveKind::Discard
        } else {
            KINDS[usize::from((self.bits & KIND) >> 2)]
        }
    }

    /// The tile that was discarded, called, added or set aside.
    #[inline]
    pub fn tile(self) -> Tile {
        self.tile
    }

    /// Whether it is a discard.
    #[inline]
    pub fn is_discard(self) -> bool {
        self.bits & KIND == 0
    }

    /// Whether it is a discard of the tile just drawn.
    #[inline]
    pub fn is_tsumogiri(self) -> bool {
        self.bits & TSUMOGIRI != 0
    }

    /// Whether it is the discard that declared riichi.
    #[inline]
    pub fn is_riichi(self) -> bool {
        self.bits & RIICHI != 0
    }

    /// Whether it is a discard that another seat called.
    #[inline]
    pub fn is_called(self) -> bool {
        self.bits & CALLED != 0
    }

    /// Whether it is a kan or a kita, which a replacement draw follows.
    #[inline]
    pub fn earns_replacement(self) -> bool {
        self.bits & KIND >= 3 << 2
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:?} {}", self.seat(), self.kind(), self.tile)?;
        let flags = [(TSUMOGIRI, " tsumogiri"), (RIICHI, " riichi"), (CALLED, " called")];
        flags
            .iter()
            .filter(|(flag, _)| self.bits & flag != 0)
            .try_for_each(|(_, name)| f.write_str(name))
    }
}
