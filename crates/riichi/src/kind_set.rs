//! Sets of tile kinds, as bits.

use std::fmt;
use std::ops::{Sub, SubAssign};

use derive_more::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor};

use crate::tile::{Kind, Suit, Tile, mpsz};

/// A set of [`Kind`]s. `|`, `&`, `^` and `-` are the set operations.
///
/// ```
/// use shiai_riichi::{KindSet, Suit};
///
/// let ends = KindSet::ORPHANS & KindSet::suit(Suit::Sou);
/// assert_eq!((ends.to_string(), ends.len()), ("19s".into(), 2));
/// ```
// Each suit has a 16-bit lane, so a shift by a few ranks never reaches the next suit.
#[derive(
    Clone, Copy, Default, PartialEq, Eq, Hash, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor,
)]
pub struct KindSet(pub(crate) u64);

impl KindSet {
    /// No kind.
    pub const EMPTY: KindSet = KindSet(0);
    /// All 34 kinds.
    pub const ALL: KindSet = KindSet(Self::NUMBERS.0 | Self::HONOURS.0);
    /// The 27 kinds of a three-player game, which has no 2m to 8m.
    pub const THREE_PLAYER: KindSet = KindSet(Self::ALL.0 & !0b0_1111_1110);
    /// The three numbered suits.
    pub const NUMBERS: KindSet = Self::in_each_suit(0b1_1111_1111);
    /// Winds and dragons.
    pub const HONOURS: KindSet = KindSet(0b111_1111 << 48);
    /// The four winds.
    pub const WINDS: KindSet = KindSet(0b000_1111 << 48);
    /// The three dragons.
    pub const DRAGONS: KindSet = KindSet(0b111_0000 << 48);
    /// Ones and nines.
    pub const TERMINALS: KindSet = Self::in_each_suit(0b1_0000_0001);
    /// Terminals and honours: the thirteen orphans.
    pub const ORPHANS: KindSet = KindSet(Self::TERMINALS.0 | Self::HONOURS.0);
    /// The three fives.
    pub const FIVES: KindSet = Self::in_each_suit(0b0_0001_0000);

    /// The same ranks in each numbered suit; bit 0 is the one.
    pub(crate) const fn in_each_suit(ranks: u64) -> KindSet {
        KindSet(ranks | ranks << 16 | ranks << 32)
    }

    /// The set of one kind.
    #[inline]
    pub const fn of(kind: Kind) -> KindSet {
        KindSet(1 << (kind.0 & 63))
    }

    /// Every kind of a suit.
    #[inline]
    pub const fn suit(suit: Suit) -> KindSet {
        KindSet(Self::ALL.0 & 0xffff << (16 * suit as u32))
    }

    /// Whether `kind` is in the set.
    #[inline]
    pub const fn contains(self, kind: Kind) -> bool {
        self.0 >> (kind.0 & 63) & 1 != 0
    }

    /// Whether the set has no kind.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the two sets share a kind.
    #[inline]
    pub const fn meets(self, other: KindSet) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether every kind of the set is in `other`.
    #[inline]
    pub const fn within(self, other: KindSet) -> bool {
        self.0 & !other.0 == 0
    }

    /// The number of kinds.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The lowest kind.
    #[inline]
    pub const fn first(self) -> Option<Kind> {
        if self.0 == 0 { None } else { Some(Kind(self.0.trailing_zeros() as u8)) }
    }

    /// The set as 34 bits, by [`Kind::index`].
    #[inline]
    pub const fn bits(self) -> u64 {
        let lanes = self.0;
        lanes & 0x1ff
            | lanes >> 7 & 0x1ff << 9
            | lanes >> 14 & 0x1ff << 18
            | lanes >> 21 & 0x7f << 27
    }

    /// The set with these [`bits`](Self::bits). Higher ones are ignored.
    #[inline]
    pub const fn from_bits(bits: u64) -> KindSet {
        KindSet(
            bits & 0x1ff
                | (bits & 0x1ff << 9) << 7
                | (bits & 0x1ff << 18) << 14
                | (bits & 0x7f << 27) << 21,
        )
    }

    /// The numbered kinds that lie `steps` ranks above one of the set (below, if negative).
    /// `steps` must be within ±7.
    #[inline]
    pub const fn shifted(self, steps: i32) -> KindSet {
        let numbers = self.0 & Self::NUMBERS.0;
        KindSet(numbers.rotate_left(steps as u32) & Self::NUMBERS.0)
    }

    /// The set itself if `condition` holds, else the empty set.
    #[inline]
    pub const fn when(self, condition: bool) -> KindSet {
        KindSet(self.0 & (condition as u64).wrapping_neg())
    }

    /// Whether the set has at most `n` kinds; quicker than `len` for a small `n`.
    #[inline]
    pub(crate) fn has_at_most(self, n: usize) -> bool {
        (0..n).fold(self.0, |bits, _| bits & bits.wrapping_sub(1)) == 0
    }

    /// The set of the lowest kind alone.
    #[inline]
    pub(crate) const fn lowest(self) -> KindSet {
        KindSet(self.0 & self.0.wrapping_neg())
    }

    /// The lowest kind of each run that the set holds.
    #[inline]
    pub(crate) const fn run_starts(self) -> KindSet {
        KindSet(self.0 & self.0 >> 1 & self.0 >> 2 & Self::NUMBERS.0)
    }

    /// The kinds of the runs that start at this set's kinds.
    #[inline]
    pub(crate) const fn runs_from(self) -> KindSet {
        KindSet(self.0 | self.0 << 1 | self.0 << 2)
    }

    /// The kinds that make a run with two kinds of the set.
    #[inline]
    pub const fn run_completions(self) -> KindSet {
        let held = self.0 & Self::NUMBERS.0;
        KindSet(
            (held >> 1 & held >> 2 | held << 1 & held >> 1 | held << 1 & held << 2)
                & Self::NUMBERS.0,
        )
    }

    /// The kinds of one suit as nine bits, the lowest for its first.
    #[inline]
    pub const fn ranks(self, suit: Suit) -> usize {
        (self.0 >> (16 * suit as u32) & 0x1ff) as usize
    }
}

impl Sub for KindSet {
    type Output = KindSet;

    #[inline]
    fn sub(self, other: KindSet) -> KindSet {
        KindSet(self.0 & !other.0)
    }
}

impl SubAssign for KindSet {
    #[inline]
    fn sub_assign(&mut self, other: KindSet) {
        *self = *self - other;
    }
}

/// The kinds of a [`KindSet`], lowest first.
#[derive(Clone, Debug)]
pub struct Kinds(KindSet);

impl Iterator for Kinds {
    type Item = Kind;

    #[inline]
    fn next(&mut self) -> Option<Kind> {
        let kind = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(kind)
    }
}

impl IntoIterator for KindSet {
    type Item = Kind;
    type IntoIter = Kinds;

    #[inline]
    fn into_iter(self) -> Kinds {
        Kinds(self)
    }
}

impl FromIterator<Kind> for KindSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> KindSet {
        kinds.into_iter().fold(KindSet::EMPTY, |set, kind| set | KindSet::of(kind))
    }
}

impl fmt::Display for KindSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&mpsz(self.into_iter().map(Tile::plain)))
    }
}

debug_as_display!(KindSet);
