//! Reading hands from text.

use std::fmt;
use std::str::FromStr;

use crate::hand::{Hand, TooManyCopies};
use crate::meld::{BadMeld, Meld, MeldKind};
use crate::seat::Seat;
use crate::tile::{Suit, Tile, UnknownTile};

/// Text that is not a hand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    /// A character that has no meaning where it stands.
    #[error("unexpected {found:?} at character {place}; write tiles like 123m406p789s1122z")]
    Unexpected {
        /// The character.
        found: char,
        /// Its place, from 1.
        place: usize,
    },
    /// Digits with no suit after them.
    #[error("the digits at character {0} lack a suit letter: m, p, s or z")]
    NoSuit(usize),
    /// A bracket that is never closed.
    #[error("the bracket at character {0} is not closed")]
    Unclosed(usize),
    /// A tile that does not exist.
    #[error(transparent)]
    Tile(#[from] UnknownTile),
    /// A fifth copy, or a second red five.
    #[error(transparent)]
    Copies(#[from] TooManyCopies),
    /// Brackets around tiles that are no set.
    #[error(transparent)]
    Meld(#[from] BadMeld),
    /// More than a seat can hold.
    #[error("a hand has at most 14 tiles, counting a meld as 3, and this one has {0}")]
    TooLarge(usize),
}

/// Reads tiles in the order written. MPSZ (`123m0p11z`) and MJAI (`1m 5pr E`) may be mixed, in
/// either letter case, with spaces or commas between them.
///
/// ```
/// let tiles = shiai_riichi::parse_tiles("31m 5pr E")?;
/// assert_eq!(shiai_riichi::mpsz(tiles), "31m0p1z");
/// # Ok::<(), shiai_riichi::NotationError>(())
/// ```
pub fn parse_tiles(text: &str) -> Result<Vec<Tile>, NotationError> {
    read_tiles(&text.chars().collect::<Vec<_>>(), 0)
}

/// Reads `text[start..]`.
fn read_tiles(text: &[char], start: usize) -> Result<Vec<Tile>, NotationError> {
    let mut tiles: Vec<Tile> = Vec::new();
    let mut digits = start;
    for (at, &found) in text.iter().enumerate().skip(start) {
        let unexpected = NotationError::Unexpected { found, place: at + 1 };
        let letter = found.to_ascii_lowercase();
        if found.is_ascii_digit() {
            continue;
        } else if digits < at {
            let suit = Suit::ALL.into_iter().find(|suit| suit.letter() == letter);
            let suit = suit.ok_or(if found.is_alphabetic() {
                unexpected
            } else {
                NotationError::NoSuit(digits + 1)
            })?;
            for &digit in &text[digits..at] {
                let tile = Tile::from_digit(digit as u8 - b'0', suit);
                tiles.push(tile.ok_or_else(|| UnknownTile(format!("{digit}{found}")))?);
            }
        } else if letter == 'r' && at >= 2 && text[at - 2] == '5' && !tiles.is_empty() {
            let five = tiles.len() - 1;
            tiles[five] = Some(Tile::new(tiles[five].kind(), true))
                .filter(|t| t.is_red())
                .ok_or(unexpected)?;
        } else if !found.is_whitespace() && found != ',' {
            // A lone lower-case suit letter is more likely a slip than south or the white dragon.
            let honour = found.to_string().parse().ok().filter(|_| !matches!(found, 'p' | 's'));
            tiles.push(honour.ok_or(unexpected)?);
        }
        digits = at + 1;
    }
    if digits < text.len() { Err(NotationError::NoSuit(digits + 1)) } else { Ok(tiles) }
}

impl FromStr for Hand {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Hand, NotationError> {
        Ok(Hand::from_tiles(parse_tiles(text)?)?)
    }
}

/// A seat's whole hand as people write it: concealed tiles, with open melds in round brackets
/// (the called tile first) and closed kans in square ones.
///
/// ```
/// use shiai_riichi::Holding;
///
/// let holding: Holding = "234m55p(678s)(555z)[1111p]".parse()?;
/// assert_eq!((holding.tiles.len(), holding.melds.len()), (5, 3));
/// # Ok::<(), shiai_riichi::NotationError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holding {
    /// The concealed tiles, in the order written.
    pub tiles: Vec<Tile>,
    /// The melds. The text does not say who they were called from.
    pub melds: Vec<Meld>,
}

impl Holding {
    /// Checks that one seat could hold these tiles and melds.
    pub fn new(tiles: Vec<Tile>, melds: Vec<Meld>) -> Result<Holding, NotationError> {
        let holding = Holding { tiles, melds };
        if holding.size() > 14 {
            return Err(NotationError::TooLarge(holding.size()));
        }
        Hand::from_tiles(holding.all_tiles())?;
        Ok(holding)
    }

    /// The number of tiles, counting a meld as 3.
    pub fn size(&self) -> usize {
        self.tiles.len() + 3 * self.melds.len()
    }

    /// The concealed tiles.
    pub fn concealed(&self) -> Hand {
        self.tiles.iter().copied().collect()
    }

    /// The concealed tiles, then those of the melds.
    pub fn all_tiles(&self) -> impl Iterator<Item = Tile> {
        self.tiles.iter().chain(self.melds.iter().flat_map(Meld::tiles)).copied()
    }
}

impl FromStr for Holding {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Holding, NotationError> {
        let text: Vec<char> = text.chars().collect();
        let find = |from: usize, wanted: &[char]| {
            (from..text.len()).find(|&at| wanted.contains(&text[at]))
        };
        let (mut tiles, mut melds, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(open) = find(at, &['(', '[']) {
            tiles.extend(read_tiles(&text[..open], at)?);
            let closed = text[open] == '[';
            let close = find(open, &[if closed { ']' } else { ')' }])
                .ok_or(NotationError::Unclosed(open + 1))?;
            let set = read_tiles(&text[..close], open + 1)?;
            let kind = match set[..] {
                _ if closed => MeldKind::ClosedKan,
                [_, _, _, _] => MeldKind::OpenKan,
                [a, b, ..] if a.kind() == b.kind() => MeldKind::Pon,
                _ => MeldKind::Chi,
            };
            melds.push(Meld::new(kind, &set, Seat::ALL[if closed { 0 } else { 3 }])?);
            at = close + 1;
        }
        tiles.extend(read_tiles(&text, at)?);
        Holding::new(tiles, melds)
    }
}

impl fmt::Display for Holding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.concealed())?;
        self.melds.iter().try_for_each(|meld| write!(f, "{meld}"))
    }
}
