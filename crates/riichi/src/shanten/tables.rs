//! Lookups in the tables that `build.rs` computes, which also explains them.

use crate::hand::Hand;
use crate::seat::Players;

/// The shapes of a numbered suit; those of the honours follow them in `CLASS`.
const NUMBER_SHAPES: u32 = 5u32.pow(9);
const SHAPES: usize = (NUMBER_SHAPES + 5u32.pow(7)) as usize;

static CLASS: &[u8; SHAPES] = include_bytes!(concat!(env!("OUT_DIR"), "/class"));
static JOIN: &[u8; 256 * 256] = include_bytes!(concat!(env!("OUT_DIR"), "/join"));
static LACKING: &[u8; 5 * 256 * 256] = include_bytes!(concat!(env!("OUT_DIR"), "/lacking"));

/// For nine bits: their value as base-5 digits, and in the top byte how many are set.
static BASE_5: [u32; 512] = {
    let mut table = [0; 512];
    let mut bits = 1;
    while bits < 512 {
        table[bits] = table[bits & (bits - 1)] + 5u32.pow(bits.trailing_zeros()) + (1 << 24);
        bits += 1;
    }
    table
};

/// What one more tile of each rank adds to a shape; 0 where the suit has no such rank.
type Steps = [u32; 9];
const NUMBER_STEPS: Steps = [1, 5, 25, 125, 625, 3125, 15625, 78125, 390625];
const HONOUR_STEPS: Steps = [1, 5, 25, 125, 625, 3125, 15625, 0, 0];
/// With three players, 1m and 9m make no runs, so they are looked up as two honours.
const TERMINAL_STEPS: Steps = [1, 0, 0, 0, 0, 0, 0, 0, 5];

#[inline]
pub(super) fn steps(suit: usize, players: Players) -> &'static Steps {
    match (suit, players) {
        (0, Players::Three) => &TERMINAL_STEPS,
        (3, _) => &HONOUR_STEPS,
        _ => &NUMBER_STEPS,
    }
}

/// A hand's four shapes, as places in `CLASS`, and its size.
#[derive(Clone, Copy)]
pub(super) struct Shapes {
    pub suits: [u32; 4],
    pub size: usize,
}

impl Shapes {
    /// From each suit's counts as a base-5 number.
    #[inline]
    pub fn new([man, pin, sou, honours]: [u32; 4], size: usize, players: Players) -> Shapes {
        let man = match players {
            Players::Four => man,
            Players::Three => NUMBER_SHAPES + man % 5 + 5 * (man / NUMBER_STEPS[8]),
        };
        Shapes { suits: [man, pin, sou, NUMBER_SHAPES + honours], size }
    }

    #[inline]
    pub fn of(hand: &Hand, players: Players) -> Shapes {
        let sums = [0, 1, 2, 3]
            .map(|suit| hand.planes.iter().map(|plane| BASE_5[plane.lane(suit)]).sum::<u32>());
        let size = sums.iter().sum::<u32>() >> 24;
        Shapes::new(sums.map(|sum| sum & 0xff_ffff), size as usize, players)
    }
}

/// All that matters to shanten about the tiles of one or more suits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Class(u8);

impl Class {
    /// A shape with a fifth copy gives a meaningless class, which callers mask out.
    #[inline]
    pub fn of(shape: u32) -> Class {
        Class(CLASS[(shape as usize).min(SHAPES - 1)])
    }

    #[inline]
    pub fn join(self, other: Class) -> Class {
        Class(JOIN[usize::from(self.0) << 8 | usize::from(other.0)])
    }

    /// The tiles that these suits and `other` together lack for `sets` sets and a pair.
    #[inline]
    pub fn lacking(self, other: Class, sets: usize) -> u8 {
        LACKING[sets.min(4) << 16 | usize::from(self.0) << 8 | usize::from(other.0)]
    }
}
