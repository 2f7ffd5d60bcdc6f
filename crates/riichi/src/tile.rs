//! Tile kinds and tiles, with their MPSZ and MJAI names.

use std::fmt;
use std::str::FromStr;

/// One of the three numbered suits, or the honours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    /// Characters, `m`.
    Man,
    /// Circles, `p`.
    Pin,
    /// Bamboo, `s`.
    Sou,
    /// Winds and dragons, `z`.
    Honour,
}

impl Suit {
    /// Every suit, in sorting order.
    pub const ALL: [Suit; 4] = [Suit::Man, Suit::Pin, Suit::Sou, Suit::Honour];

    /// The suit's letter in MPSZ text.
    pub const fn letter(self) -> char {
        ['m', 'p', 's', 'z'][self as usize]
    }
}

/// One of the 34 tile faces. A red five is the same kind as a plain five.
///
/// ```
/// use shiai_riichi::{Kind, Suit};
///
/// let kind = Kind::new(Suit::Pin, 3).unwrap();
/// assert_eq!((kind.to_string(), kind.index()), ("3p".into(), 11));
/// ```
// The byte is the kind's bit in a `KindSet`: 16 × suit + number − 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub(crate) u8);

impl Kind {
    /// The number of kinds.
    pub const COUNT: usize = 34;
    /// The east wind.
    pub const EAST: Kind = Kind(48);
    /// The north wind, which three players set aside as kita.
    pub const NORTH: Kind = Kind(51);
    /// The white dragon.
    pub const WHITE: Kind = Kind(52);
    /// The green dragon.
    pub const GREEN: Kind = Kind(53);
    /// The red dragon.
    pub const RED: Kind = Kind(54);

    /// The kind with this number: 1 to 9, or 1 to 7 for east, south, west, north, white, green, red.
    pub const fn new(suit: Suit, number: u8) -> Option<Kind> {
        let highest = if matches!(suit, Suit::Honour) { 7 } else { 9 };
        if number >= 1 && number <= highest {
            Some(Kind(suit as u8 * 16 + number - 1))
        } else {
            None
        }
    }

    /// The kind with this [`index`](Self::index).
    #[inline]
    pub const fn from_index(index: usize) -> Option<Kind> {
        if index < Self::COUNT { Some(Kind((index / 9 * 16 + index % 9) as u8)) } else { None }
    }

    /// 0–8 for man, 9–17 for pin, 18–26 for sou and 27–33 for honours.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 - 7 * (self.0 >> 4)) as usize
    }

    /// The kind's suit.
    #[inline]
    pub const fn suit(self) -> Suit {
        match self.0 >> 4 & 3 {
            0 => Suit::Man,
            1 => Suit::Pin,
            2 => Suit::Sou,
            _ => Suit::Honour,
        }
    }

    /// The number on the tile, from 1.
    #[inline]
    pub const fn number(self) -> u8 {
        (self.0 & 15) + 1
    }

    /// The kind `steps` higher in the same numbered suit, if there is one.
    #[inline]
    pub const fn offset(self, steps: i8) -> Option<Kind> {
        match self.suit() {
            Suit::Honour => None,
            suit => Kind::new(suit, self.number().wrapping_add_signed(steps)),
        }
    }
}

/// A tile: a [`Kind`], and for a five whether it is red.
///
/// It parses from MPSZ (`5m`, `0m`, `1z`) and from MJAI (`5m`, `5mr`, `E`), and prints as MPSZ.
///
/// ```
/// use shiai_riichi::Tile;
///
/// let tile: Tile = "5pr".parse()?;
/// assert!(tile.is_red());
/// assert_eq!((tile.to_string().as_str(), tile.mjai()), ("0p", "5pr"));
/// # Ok::<(), shiai_riichi::UnknownTile>(())
/// ```
// The kind's byte, plus 64 if red.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tile(u8);

#[rustfmt::skip]
const MJAI_NAMES: [&str; Tile::COUNT] = [
    "1m", "2m", "3m", "4m", "5m", "6m", "7m", "8m", "9m",
    "1p", "2p", "3p", "4p", "5p", "6p", "7p", "8p", "9p",
    "1s", "2s", "3s", "4s", "5s", "6s", "7s", "8s", "9s",
    "E", "S", "W", "N", "P", "F", "C", "5mr", "5pr", "5sr",
];

/// Those of the last tiles, whose MPSZ differs.
const MPSZ_NAMES: [&str; 10] = ["1z", "2z", "3z", "4z", "5z", "6z", "7z", "0m", "0p", "0s"];

impl Tile {
    /// The number of distinct tiles: 34 plain ones and 3 red fives.
    pub const COUNT: usize = 37;

    /// The tile of this kind that is not red.
    #[inline]
    pub const fn plain(kind: Kind) -> Tile {
        Tile(kind.0)
    }

    /// The red tile of this kind if `red` is set and the kind is a five, else the plain one.
    #[inline]
    pub const fn new(kind: Kind, red: bool) -> Tile {
        let five = (kind.0 & 15 == 4) & (kind.0 < 48);
        Tile(kind.0 | ((red & five) as u8) << 6)
    }

    /// The tile with this [`index`](Self::index).
    #[inline]
    pub const fn from_index(index: usize) -> Option<Tile> {
        match (Kind::from_index(index), index) {
            (Some(kind), _) => Some(Tile::plain(kind)),
            (None, ..Self::COUNT) => Some(Tile::new(Kind((index as u8 - 34) * 16 + 4), true)),
            (None, _) => None,
        }
    }

    /// The kind's index for a plain tile, and 34, 35 and 36 for the red fives.
    #[inline]
    pub const fn index(self) -> usize {
        const INDEXES: &[u8; 128] = &{
            let (mut indexes, mut index) = ([0; 128], 0);
            while let Some(tile) = Tile::from_index(index) {
                indexes[tile.0 as usize] = index as u8;
                index += 1;
            }
            indexes
        };
        INDEXES[self.0 as usize % 128] as usize
    }

    /// The tile with this id in Tenhou's numbering: 0 to 135, four to a kind. With red fives, the
    /// first copy of each five (16, 52 and 88) is red.
    #[inline]
    pub const fn from_id(id: usize, red_fives: bool) -> Option<Tile> {
        match Kind::from_index(id / 4) {
            Some(kind) => Some(Tile::new(kind, red_fives && id.is_multiple_of(4))),
            None => None,
        }
    }

    /// The tile's face.
    #[inline]
    pub const fn kind(self) -> Kind {
        Kind(self.0 & 63)
    }

    /// Whether this is a red five.
    #[inline]
    pub const fn is_red(self) -> bool {
        self.0 >= 64
    }

    /// The tile's name in MJAI.
    #[inline]
    pub const fn mjai(self) -> &'static str {
        MJAI_NAMES[self.index()]
    }

    /// The tile's name in MPSZ, as it prints.
    #[inline]
    pub const fn name(self) -> &'static str {
        match self.index().checked_sub(Kind::EAST.index()) {
            Some(nth) => MPSZ_NAMES[nth],
            None => self.mjai(),
        }
    }

    /// The tile that MPSZ writes with this digit and suit; 0 is the red five.
    pub(crate) fn from_digit(digit: u8, suit: Suit) -> Option<Tile> {
        match (digit, suit) {
            (0, Suit::Honour) => None,
            (0, _) => Kind::new(suit, 5).map(|five| Tile::new(five, true)),
            _ => Kind::new(suit, digit).map(Tile::plain),
        }
    }

    pub(crate) fn digit(self) -> u8 {
        if self.is_red() { 0 } else { self.kind().number() }
    }
}

impl From<Kind> for Tile {
    fn from(kind: Kind) -> Tile {
        Tile::plain(kind)
    }
}

/// Tiles sort by kind, with a red five before the plain ones.
impl Ord for Tile {
    #[inline]
    fn cmp(&self, other: &Tile) -> std::cmp::Ordering {
        (self.kind(), other.is_red()).cmp(&(other.kind(), self.is_red()))
    }
}

impl PartialOrd for Tile {
    #[inline]
    fn partial_cmp(&self, other: &Tile) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// Text that names no tile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a tile; tiles are 1m-9m, 1p-9p, 1s-9s, 0m or 5mr for a red five, and 1z-7z or E S W N P F C"
)]
pub struct UnknownTile(pub String);

impl FromStr for Tile {
    type Err = UnknownTile;

    fn from_str(text: &str) -> Result<Tile, UnknownTile> {
        let numbered = |digit: u8, letter: u8| {
            let suit =
                Suit::ALL.into_iter().find(|s| s.letter() as u8 == letter.to_ascii_lowercase());
            Tile::from_digit(digit.wrapping_sub(b'0'), suit?)
        };
        match *text.as_bytes() {
            [letter] => (b"ESWNPFC".iter().position(|&name| name == letter.to_ascii_uppercase()))
                .and_then(|honour| Tile::from_index(27 + honour)),
            [digit, letter] => numbered(digit, letter),
            [b'5', letter, b'r' | b'R'] => numbered(b'0', letter),
            _ => None,
        }
        .ok_or_else(|| UnknownTile(text.chars().take(20).collect()))
    }
}

impl FromStr for Kind {
    type Err = UnknownTile;

    fn from_str(text: &str) -> Result<Kind, UnknownTile> {
        text.parse().map(Tile::kind)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Tile::plain(*self).fmt(f)
    }
}

debug_as_display!(Kind, Tile);

/// Tiles in the order given, as MPSZ text: `123m55z`.
pub fn mpsz(tiles: impl IntoIterator<Item = Tile>) -> String {
    let mut text = String::new();
    for tile in tiles {
        let letter = tile.kind().suit().letter();
        if text.ends_with(letter) {
            text.pop();
        }
        text.extend([char::from(b'0' + tile.digit()), letter]);
    }
    text
}
