//! Unordered collections of tiles.

use std::fmt;

use crate::kind_set::KindSet;
use crate::tile::{Kind, Tile, mpsz};

/// Tiles in no order, at most four of a kind and one red five of a suit: a seat's concealed tiles,
/// or all the tiles that it has seen.
///
/// ```
/// use shiai_riichi::Hand;
///
/// let hand: Hand = "11m406p77z".parse()?;
/// assert_eq!(hand.len(), 7);
/// assert_eq!(hand.at_least(2).to_string(), "1m7z");
/// assert_eq!(hand.reds().to_string(), "5p");
/// # Ok::<(), shiai_riichi::NotationError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Hand {
    /// `planes[n]` is the kinds held more than `n` times.
    pub(crate) planes: [KindSet; 4],
    pub(crate) reds: KindSet,
}

/// A tile of which a mahjong set has no further copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is one {0} too many")]
pub struct TooManyCopies(pub Tile);

impl Hand {
    /// No tiles.
    pub const EMPTY: Hand = Hand { planes: [KindSet::EMPTY; 4], reds: KindSet::EMPTY };

    /// Four of each of `kinds`, with one red five a suit if `red_fives` is set.
    pub const fn full_set(kinds: KindSet, red_fives: bool) -> Hand {
        Hand { planes: [kinds; 4], reds: KindSet(kinds.0 & KindSet::FIVES.0).when(red_fives) }
    }

    /// Collects tiles, refusing a fifth copy or a second red five of a suit.
    pub fn from_tiles(tiles: impl IntoIterator<Item = Tile>) -> Result<Hand, TooManyCopies> {
        tiles.into_iter().try_fold(Hand::EMPTY, |hand, tile| {
            let taken = hand.planes[3] | hand.reds.when(tile.is_red());
            if taken.contains(tile.kind()) { Err(TooManyCopies(tile)) } else { Ok(hand.with(tile)) }
        })
    }

    /// The number of tiles.
    #[inline]
    pub fn len(&self) -> usize {
        self.count_in(KindSet::ALL)
    }

    /// Whether there are no tiles.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.kinds().is_empty()
    }

    /// The kinds held.
    #[inline]
    pub fn kinds(&self) -> KindSet {
        self.planes[0]
    }

    /// The kinds held at least `copies` times.
    #[inline]
    pub fn at_least(&self, copies: usize) -> KindSet {
        match copies {
            0 => KindSet::ALL,
            1..=4 => self.planes[copies - 1],
            _ => KindSet::EMPTY,
        }
    }

    /// The fives held in red.
    #[inline]
    pub fn reds(&self) -> KindSet {
        self.reds
    }

    /// The kinds held at least `copies` times without counting red fives.
    #[inline]
    pub fn plain(&self, copies: usize) -> KindSet {
        (self.at_least(copies) - self.reds) | self.at_least(copies + 1)
    }

    /// How many tiles of this kind are held, red or not.
    #[inline]
    pub fn count(&self, kind: Kind) -> usize {
        self.planes.iter().map(|plane| usize::from(plane.contains(kind))).sum()
    }

    /// How many tiles are of one of these kinds.
    #[inline]
    pub fn count_in(&self, kinds: KindSet) -> usize {
        // The three binary digits of each count.
        let [a, b, c, d] = self.planes.map(|plane| plane & kinds);
        (a ^ b ^ c ^ d).len() + 2 * (b ^ d).len() + 4 * d.len()
    }

    /// The count of each kind, by [`Kind::index`].
    pub fn counts(&self) -> [u8; Kind::COUNT] {
        let mut counts = [0; Kind::COUNT];
        self.kinds().into_iter().for_each(|kind| counts[kind.index()] = self.count(kind) as u8);
        counts
    }

    /// Whether this very tile, red or plain, is held.
    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        if tile.is_red() { self.reds } else { self.plain(1) }.contains(tile.kind())
    }

    /// The hand with one more tile. A fifth copy changes nothing.
    #[inline]
    #[must_use]
    pub fn with(&self, tile: Tile) -> Hand {
        let kind = KindSet::of(tile.kind());
        let [a, b, c, d] = self.planes;
        Hand {
            planes: [a | kind, b | a & kind, c | b & kind, d | c & kind],
            reds: self.reds | kind.when(tile.is_red()),
        }
    }

    /// The hand without one copy of a tile that it holds.
    #[inline]
    #[must_use]
    pub fn without(&self, tile: Tile) -> Hand {
        let kind = KindSet::of(tile.kind());
        let mut rest = self.without_one_each(kind);
        rest.reds -= kind.when(tile.is_red());
        rest
    }

    /// One copy fewer of each of `kinds`, with no regard for red fives.
    #[inline]
    pub(crate) fn without_one_each(&self, kinds: KindSet) -> Hand {
        let [a, b, c, d] = self.planes;
        Hand {
            planes: [a - (kinds - b), b - (kinds - c), c - (kinds - d), d - kinds],
            reds: self.reds,
        }
    }

    /// Three copies fewer of each of `kinds`, with no regard for red fives.
    #[inline]
    pub(crate) fn without_three_each(&self, kinds: KindSet) -> Hand {
        let [a, b, c, d] = self.planes;
        Hand { planes: [a - (kinds - d), b - kinds, c - kinds, d - kinds], reds: self.reds }
    }

    /// The tiles of both hands together.
    #[inline]
    #[must_use]
    pub fn plus(&self, other: &Hand) -> Hand {
        let ([a, b, c, d], [w, x, y, z]) = (self.planes, other.planes);
        Hand {
            planes: [a | w, b | x | a & w, c | y | a & x | b & w, d | z | a & y | b & x | c & w],
            reds: self.reds | other.reds,
        }
    }

    /// The tiles that are left when `other`'s are taken away.
    #[inline]
    #[must_use]
    pub fn minus(&self, other: &Hand) -> Hand {
        let rest = other.planes.iter().fold(*self, |rest, &plane| rest.without_one_each(plane));
        Hand { reds: (self.reds - other.reds) & rest.kinds(), ..rest }
    }

    /// The tiles of a [full set](Self::full_set) that are not among these.
    #[inline]
    pub(crate) fn rest_of(&self, set: &Hand) -> Hand {
        let ([a, b, c, d], all) = (self.planes, set.kinds());
        Hand { planes: [all - d, all - c, all - b, all - a], reds: set.reds - self.reds - d }
    }

    /// The tiles in sorting order.
    pub fn iter(&self) -> impl Iterator<Item = Tile> + use<> {
        let mut rest = *self;
        std::iter::from_fn(move || {
            let kind = rest.kinds().first()?;
            let tile = Tile::new(kind, rest.reds.contains(kind));
            rest = rest.without(tile);
            Some(tile)
        })
    }
}

/// Collects tiles that are known to exist together; see [`Hand::from_tiles`] for others.
impl FromIterator<Tile> for Hand {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Hand {
        tiles.into_iter().fold(Hand::EMPTY, |hand, tile| hand.with(tile))
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&mpsz(self.iter()))
    }
}

debug_as_display!(Hand);
