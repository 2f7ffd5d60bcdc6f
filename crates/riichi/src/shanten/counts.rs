//! Shanten straight from 34 counts, as other programs hold hands.

use super::tables::Shapes;
use super::{Forms, Spread};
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
    // Eight counts are handled at once, a byte each: ranks 1 to 8 of each suit, then the honours,
    // then the three nines.
    let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|i| counts[at + i]));
    let nines = [counts[8], counts[17], counts[26]].map(u64::from);
    let words =
        [word(0), word(9), word(18), word(26) >> 8, nines[0] | nines[1] << 8 | nines[2] << 16];
    let total = |bytes: u64| (bytes.wrapping_mul(ONES) >> 56) as i8;

    if words.iter().any(|&word| (word | word.wrapping_add(3 * ONES)) & (0xf8 * ONES) != 0) {
        return Err(BadCounts::Copies);
    }
    let size = usize::from(total(words.iter().sum()) as u8);
    if size > 14 {
        return Err(BadCounts::Size);
    }
    if players == Players::Three && words[0] >> 8 != 0 {
        return Err(BadCounts::NotInSet);
    }

    let held = words.map(|word| (word + 3 * ONES) >> 2 & ONES);
    let paired = words.map(|word| (word + 2 * ONES) >> 2 & ONES);
    let orphans =
        |[man, pin, sou, honours, nines]: [u64; 5]| ((man + pin + sou) & 0xff) + honours + nines;
    let spread = Spread {
        kinds: total(held.iter().sum()),
        pairs: total(paired.iter().sum()),
        orphans: total(orphans(held)),
        orphan_pair: orphans(paired) != 0,
    };
    let shape = |suit: usize| {
        base_5(words[suit]) + nines.get(suit).map_or(0, |&nine| nine as u32 * 5u32.pow(8))
    };
    let shapes = Shapes::new([0, 1, 2, 3].map(shape), size, players);
    Ok(Forms::new(shapes.standard_shanten(), size, spread).least())
}

/// Eight bytes as base-5 digits, the lowest first.
#[inline]
fn base_5(digits: u64) -> u32 {
    let twos = digits.wrapping_mul(5 + (1 << 8)) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(25 + (1 << 16)) >> 16 & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(625 + (1 << 32)) >> 32) as u32
}
