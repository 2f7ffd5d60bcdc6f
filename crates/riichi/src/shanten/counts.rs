//! Shanten straight from 34 counts, as other programs hold hands.

use super::Suits;
use super::tables::{Shape, shapes};
use crate::seat::Players;
use crate::tile::Kind;

/// Counts that are not a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadCounts {
    /// A count is above 4.
    #[error("a hand has at most 4 tiles of a kind")]
    Copies,
    /// The counts add up to more than 14.
    #[error("a hand has at most 14 tiles")]
    Size,
    /// Three players, and one of 2m to 8m.
    #[error("a three-player game has no 2m to 8m")]
    NotInSet,
}

/// One in each byte.
const ONES: u64 = u64::MAX / 255;

/// [`Hand::shanten`](crate::Hand::shanten) for the count of each kind, by [`Kind::index`].
///
/// ```
/// use shiai_riichi::{Players, shanten_of_counts};
///
/// let mut counts = [0; 34];
/// counts[..9].copy_from_slice(&[3, 1, 1, 1, 1, 1, 1, 1, 3]);
/// assert_eq!(shanten_of_counts(&counts, Players::Four), Ok(0));
/// ```
#[inline]
pub fn shanten_of_counts(counts: &[u8; Kind::COUNT], players: Players) -> Result<i8, BadCounts> {
    // Eight counts are handled at once, a byte each: ranks 1 to 8 of each suit, and the honours.
    let word = |at: usize| counts[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
    let [man, pin, sou, honours] = [word(0), word(9), word(18), word(26) >> 8];
    let excess = [word(0), word(8), word(16), word(24), word(26)]
        .iter()
        .fold(0, |excess, &word| excess | word | word.wrapping_add(3 * ONES));
    if excess & (0xf8 * ONES) != 0 {
        return Err(BadCounts::Copies);
    }
    if players == Players::Three && man >> 8 != 0 {
        return Err(BadCounts::NotInSet);
    }
    let sums = [sum(man, counts[8]), sum(pin, counts[17]), sum(sou, counts[26]), sum(honours, 0)];
    let suits = Suits::of(shapes(sums, players));
    if suits.summary.size() <= 14 { Ok(suits.forms().least()) } else { Err(BadCounts::Size) }
}

/// A suit's low four and high five counts, each as a base-5 number.
#[inline(always)]
fn sum(counts: u64, nines: u8) -> Shape {
    let twos = counts.wrapping_mul(5 + (1 << 8)) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(25 + (1 << 16));
    (fours as Shape >> 16) + (((fours >> 48) as Shape + 625 * Shape::from(nines)) << 16)
}
