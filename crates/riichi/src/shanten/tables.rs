//! Lookups in the tables that `build.rs` computes, which also explains them.

use derive_more::{Add, Sub};

use crate::hand::Hand;
use crate::seat::Players;
use crate::tile::Suit;

macro_rules! table {
    ($name:literal, $width:literal, $len:expr) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
            .as_chunks::<$width>()
            .0
            .first_chunk::<{ $len }>()
            .unwrap()
    };
}

// Lengths are powers of two, so that an index is masked rather than checked.
static PARTS: &[[u8; 8]; 1 << 13] = table!("parts", 8, 1 << 13);
static CLASS: &[[u8; 1]; 1 << 19] = table!("class", 1, 1 << 19);
static PARITY: &[[u8; 2]; 1 << 8] = table!("parity", 2, 1 << 8);
static JOIN: &[[u8; 1]; 1 << 16] = table!("join", 1, 1 << 16);
static FINISH: &[[u8; 2]; 5 << 16] = table!("finish", 2, 5 << 16);

/// One suit's tiles, as the places in `PARTS` of its low ranks and, 16 bits up, of its high ranks.
pub(super) type Shape = u32;

/// The shapes with no tiles.
const NO_NUMBERS: Shape = 625 << 16;
const NO_HONOURS: Shape = 3750 | (3750 + 625) << 16;

/// What one more tile of each rank adds to a shape; 0 where the suit has no such rank.
type Steps = [Shape; 9];
const NUMBER_STEPS: Steps = [1, 5, 25, 125, 1 << 16, 5 << 16, 25 << 16, 125 << 16, 625 << 16];
const HONOUR_STEPS: Steps = [1, 5, 25, 125, 1 << 16, 5 << 16, 25 << 16, 0, 0];
/// With three players, 1m and 9m make no runs, so they are looked up as two honours.
const TERMINAL_STEPS: Steps = [1, 0, 0, 0, 0, 0, 0, 0, 5];

/// The sum of the steps of any nine bits.
static STEPS_OF: [Shape; 512] = {
    let (mut table, mut bits) = ([0; 512], 1usize);
    while bits < 512 {
        table[bits] = table[bits & (bits - 1)] + NUMBER_STEPS[bits.trailing_zeros() as usize];
        bits += 1;
    }
    table
};

#[inline(always)]
pub(super) fn steps(suit: usize, players: Players) -> &'static Steps {
    static BY_SUIT: [&Steps; 5] =
        [&TERMINAL_STEPS, &NUMBER_STEPS, &NUMBER_STEPS, &HONOUR_STEPS, &NUMBER_STEPS];
    BY_SUIT[if (suit == 0) & (players == Players::Four) { 4 } else { suit & 3 }]
}

/// The four shapes, from each suit's sum of [`NUMBER_STEPS`].
#[inline(always)]
pub(super) fn shapes([man, pin, sou, honours]: [Shape; 4], players: Players) -> [Shape; 4] {
    let man = match players {
        Players::Four => NO_NUMBERS + man,
        Players::Three => NO_HONOURS + (man & 0xffff) + TERMINAL_STEPS[8] * (man / NUMBER_STEPS[8]),
    };
    [man, NO_NUMBERS + pin, NO_NUMBERS + sou, NO_HONOURS + honours]
}

#[inline(always)]
pub(super) fn shapes_of(hand: &Hand, players: Players) -> [Shape; 4] {
    let [a, b, c, d] = hand.planes;
    let sum = |suit| {
        STEPS_OF[a.ranks(suit)]
            + STEPS_OF[b.ranks(suit)]
            + STEPS_OF[c.ranks(suit)]
            + STEPS_OF[d.ranks(suit)]
    };
    shapes([sum(Suit::Man), sum(Suit::Pin), sum(Suit::Sou), sum(Suit::Honour)], players)
}

/// The counts of one suit, or added up, of several.
#[derive(Clone, Copy, Add, Sub)]
pub(super) struct Summary(u64);

impl Summary {
    /// A shape with a fifth copy or over 14 tiles gives nonsense, which callers mask out.
    #[inline(always)]
    pub fn of(shape: Shape) -> Summary {
        let part = |place: Shape| u64::from_le_bytes(PARTS[place as usize % PARTS.len()]);
        Summary(part(shape) + part(shape >> 16))
    }

    /// The class of one suit.
    #[inline(always)]
    pub fn class(self) -> Class {
        Class(CLASS[self.0 as usize % CLASS.len()][0])
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        usize::from((self.0 >> 24) as u8)
    }

    /// How many kinds are held, and held twice; then the same among terminals and honours.
    #[inline(always)]
    pub fn spread(self) -> [i8; 4] {
        let [.., kinds, pairs, orphans, orphan_pairs] = self.0.to_le_bytes();
        [kinds as i8, pairs as i8, orphans as i8, orphan_pairs as i8]
    }
}

/// All that matters to the standard form about the tiles of one or more suits.
#[derive(Clone, Copy)]
pub(super) struct Class(u8);

/// The best ways for a hand to become complete, as they bear on one of its suits.
#[derive(Clone, Copy)]
pub(super) struct Finish(u16);

impl Class {
    #[inline(always)]
    pub fn join(self, other: Class) -> Class {
        Class(JOIN[usize::from(self.0) << 8 | usize::from(other.0)][0])
    }

    /// For a hand of `size` tiles that is these suits and the `rest`.
    #[inline(always)]
    pub fn finish(self, rest: Class, size: usize) -> Finish {
        let sets = (size / 3).min(4);
        Finish(u16::from_le_bytes(
            FINISH[sets << 16 | usize::from(rest.0) << 8 | usize::from(self.0)],
        ))
    }

    /// One tile changes a need by at most 1, so these bits change for just the targets that it helps.
    #[inline(always)]
    pub fn parity(self) -> u64 {
        u16::from_le_bytes(PARITY[usize::from(self.0)]).into()
    }
}

impl Finish {
    #[inline(always)]
    pub fn shanten(self) -> i8 {
        (self.0 >> 10) as i8 - 1
    }

    /// The suit's targets that are part of a best way, as ten bits.
    #[inline(always)]
    pub fn targets(self) -> u64 {
        u64::from(self.0 & 0x3ff)
    }
}
