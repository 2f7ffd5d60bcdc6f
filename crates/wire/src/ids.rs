//! Tile ids. The engine knows kinds and red fives only, so copies are numbered here, from what one
//! seat sees: its own tiles take the lowest ids of their kind, and tiles on the table the highest.
//! Ids are therefore unique within an observation, and say nothing about hidden tiles.

use serde::{Deserialize, Serialize};
use shiai_riichi::{Hand, Kind, KindSet, Tile, TooManyCopies, View};
use tinyvec::ArrayVec;

/// One of the 136 physical tiles: four to a kind, the first of each five being the red one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "i64", into = "u8")]
pub struct TileId(u8);

/// A number that is no tile id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a tile id is from 0 to 135, not {0}")]
pub struct BadId(pub i64);

impl TileId {
    /// The number of ids.
    pub const COUNT: usize = 4 * Kind::COUNT;
    pub(crate) const FIRST: TileId = TileId(0);

    #[inline]
    fn copy(kind: Kind, nth: usize) -> TileId {
        TileId((4 * kind.index() + (nth & 3)) as u8)
    }

    /// The lowest id of this very tile, red or plain, in a set with red fives.
    #[inline]
    pub fn lowest(tile: Tile) -> TileId {
        TileId::nth_lowest(tile, 0, true)
    }

    #[inline]
    fn nth_lowest(tile: Tile, nth: usize, red_fives: bool) -> TileId {
        let first_plain = usize::from(red_fives & KindSet::FIVES.contains(tile.kind()));
        TileId::copy(tile.kind(), if tile.is_red() { 0 } else { first_plain + nth })
    }

    #[inline]
    fn nth_highest(tile: Tile, nth: usize) -> TileId {
        TileId::copy(tile.kind(), if tile.is_red() { 0 } else { 7 - nth })
    }

    /// The highest id that is left once `shown` have taken theirs.
    #[inline]
    pub(crate) fn highest_after(shown: &Hand, tile: Tile) -> TileId {
        TileId::nth_highest(tile, plain_count(shown, tile.kind()))
    }

    /// The id as a number.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The tile with this id, in a set with or without red fives.
    #[inline]
    pub fn tile(self, red_fives: bool) -> Tile {
        Tile::from_id(self.index(), red_fives).unwrap_or_default()
    }

    /// The tile's face.
    #[inline]
    pub fn kind(self) -> Kind {
        self.tile(false).kind()
    }
}

impl TryFrom<i64> for TileId {
    type Error = BadId;

    #[inline]
    fn try_from(id: i64) -> Result<TileId, BadId> {
        if (0..TileId::COUNT as i64).contains(&id) { Ok(TileId(id as u8)) } else { Err(BadId(id)) }
    }
}

impl From<TileId> for u8 {
    fn from(id: TileId) -> u8 {
        id.0
    }
}

/// Hands out ids that it has not handed out before.
///
/// ```
/// use shiai_riichi::parse_tiles;
/// use shiai_wire::Copies;
///
/// let mut copies = Copies::new(true);
/// let ids = parse_tiles("11550m")?.into_iter().map(|tile| copies.take(tile).unwrap().index());
/// assert_eq!(ids.collect::<Vec<_>>(), [0, 1, 17, 18, 16]);
/// # Ok::<(), shiai_riichi::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Copies {
    /// How many of each tile, by [`Tile::index`].
    taken: [u8; Tile::COUNT],
    red_fives: bool,
}

impl Copies {
    /// A whole set, with or without red fives.
    pub fn new(red_fives: bool) -> Copies {
        Copies { taken: [0; Tile::COUNT], red_fives }
    }

    /// The lowest id left. A fourth plain five gets the red one's id.
    pub fn take(&mut self, tile: Tile) -> Result<TileId, TooManyCopies> {
        let [plain, red] = [false, true].map(|red| Tile::new(tile.kind(), red));
        let (plains, reds) =
            (self.taken[plain.index()], self.taken[red.index()] * u8::from(red.is_red()));
        if plains + reds == 4 || (tile.is_red() && reds > 0) {
            return Err(TooManyCopies(tile));
        }
        self.taken[tile.index()] += 1;
        Ok(TileId::nth_lowest(tile, plains.into(), self.red_fives))
    }

    /// The highest id left, for a tile that is known to be left.
    #[inline]
    pub(crate) fn take_highest(&mut self, tile: Tile) -> TileId {
        let taken = &mut self.taken[tile.index()];
        *taken += 1;
        TileId::nth_highest(tile, usize::from(*taken) - 1)
    }
}

#[inline]
fn plain_count(tiles: &Hand, kind: Kind) -> usize {
    tiles.count(kind) - usize::from(tiles.reds().contains(kind))
}

/// The ids of a seat's concealed tiles: rising, and then the drawn tile's.
pub type HandIds = ArrayVec<[TileId; 14]>;

impl TileId {
    /// The ids of the viewer's concealed tiles.
    #[inline]
    pub fn hand(view: &View) -> HandIds {
        let (hand, red_fives) = (view.private().hand(), view.public().rules().red_fives);
        // Four bits for each kind, one for each copy.
        let mut copies = [0u64; 4];
        for (nth, kinds) in (0..4).map(|nth| (nth, hand.plain(nth + 1))) {
            let skip = KindSet::FIVES.when(red_fives);
            copies[nth] |= (kinds - skip).bits();
            copies[(nth + 1) & 3] |= (kinds & skip).bits();
        }
        copies[0] |= hand.reds().bits();
        let mut ids = HandIds::new();
        for first in (0..Kind::COUNT).step_by(16) {
            let mut held = (0..4).fold(0, |held, nth| held | spread(copies[nth] >> first) << nth);
            while held != 0 {
                ids.push(TileId(4 * first as u8 + held.trailing_zeros() as u8));
                held &= held - 1;
            }
        }
        ids.extend(TileId::drawn(view));
        ids
    }

    /// The id of the tile that the viewer has just drawn.
    #[inline]
    pub fn drawn(view: &View) -> Option<TileId> {
        let (private, red_fives) = (view.private(), view.public().rules().red_fives);
        let tile = private.drawn()?;
        Some(TileId::nth_lowest(tile, plain_count(private.hand(), tile.kind()), red_fives))
    }
}

/// Moves each of the lowest 16 bits to four times its place.
#[inline]
fn spread(bits: u64) -> u64 {
    let bits = bits & 0xffff;
    let bits = (bits | bits << 24) & 0x0000_00ff_0000_00ff;
    let bits = (bits | bits << 12) & 0x000f_000f_000f_000f;
    let bits = (bits | bits << 6) & 0x0303_0303_0303_0303;
    (bits | bits << 3) & 0x1111_1111_1111_1111
}
