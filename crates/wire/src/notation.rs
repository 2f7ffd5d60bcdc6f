//! RiichiEnv's hand notation: MPSZ, with melds in brackets. `(123p0)` is a chi, `(p5z1)` a pon,
//! `(k2z)` a closed kan, `(k2z1)` an open kan and `(s3z1)` an added kan.

use shiai_riichi::{NotationError, Tile, TooManyCopies, mpsz, parse_tiles};

use crate::ids::{Copies, TileId};
use crate::layout::{MeldIds, MeldType};

/// Text that is not a hand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadHand {
    /// The tiles cannot be read.
    #[error(transparent)]
    Notation(#[from] NotationError),
    /// A fifth copy, or a second red five.
    #[error(transparent)]
    Copies(#[from] TooManyCopies),
    /// Brackets around something else than a meld.
    #[error("({0}) is not a meld; write (123p0), (p5z1), (k2z), (k2z1) or (s3z1)")]
    Meld(String),
}

/// Reads the concealed tiles, in the order written, and the melds. Each tile gets the lowest id left.
///
/// ```
/// let (tiles, melds) = shiai_wire::parse_hand("550m(p7z1)")?;
/// assert_eq!(tiles.iter().map(|id| id.index()).collect::<Vec<_>>(), [17, 18, 16]);
/// assert_eq!(shiai_wire::hand_text(&tiles, &melds), "055m(p7z1)");
/// # Ok::<(), shiai_wire::BadHand>(())
/// ```
pub fn parse_hand(text: &str) -> Result<(Vec<TileId>, Vec<MeldIds>), BadHand> {
    let (mut copies, mut tiles, mut melds) = (Copies::new(true), Vec::new(), Vec::new());
    let mut rest = text;
    loop {
        let (concealed, meld) = rest.split_once('(').map_or((rest, None), |(a, b)| (a, Some(b)));
        for tile in parse_tiles(concealed)? {
            tiles.push(copies.take(tile)?);
        }
        let Some(meld) = meld else { return Ok((tiles, melds)) };
        let unclosed = || NotationError::Unclosed(text[..text.len() - meld.len()].chars().count());
        let (inside, after) = meld.split_once(')').ok_or_else(unclosed)?;
        melds.push(parse_meld(inside, &mut copies)?);
        rest = after;
    }
}

fn parse_meld(text: &str, copies: &mut Copies) -> Result<MeldIds, BadHand> {
    let bad = || BadHand::Meld(text.chars().take(20).collect());
    let body = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let (meld_type, size, body) = match body.split_at_checked(1) {
        Some(("p", tile)) => (MeldType::Pon, 3, tile),
        Some(("k", tile)) if matches!(&text[body.len()..], "" | "0") => (MeldType::Ankan, 4, tile),
        Some(("k", tile)) => (MeldType::Daiminkan, 4, tile),
        Some(("s", tile)) => (MeldType::Kakan, 4, tile),
        _ => (MeldType::Chi, 3, body),
    };
    let mut tiles = parse_tiles(body).map_err(|_| bad())?;
    match tiles[..] {
        [first] if meld_type != MeldType::Chi => tiles.resize(size, Tile::plain(first.kind())),
        _ if tiles.len() == size => {}
        _ => return Err(bad()),
    }
    let tiles = tiles.into_iter().map(|tile| copies.take(tile)).collect::<Result<_, _>>()?;
    let opened = meld_type != MeldType::Ankan;
    let mut meld = MeldIds { meld_type, tiles, opened, from_who: -1, called_tile: None };
    meld.tiles.sort_unstable();
    meld.meld().map(|_| meld).map_err(|_| bad())
}

/// The text that [`parse_hand`] reads as these tiles, sorted, and these melds.
pub fn hand_text(tiles: &[TileId], melds: &[MeldIds]) -> String {
    let sorted = |ids: &[TileId], shown: usize| {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        mpsz(ids.iter().take(shown).map(|id| id.tile(true)))
    };
    let meld = |meld: &MeldIds| match meld.meld_type {
        MeldType::Chi => format!("({}0)", sorted(&meld.tiles, 3)),
        MeldType::Pon => format!("(p{}1)", sorted(&meld.tiles, 1)),
        MeldType::Daiminkan => format!("(k{}1)", sorted(&meld.tiles, 1)),
        MeldType::Ankan => format!("(k{})", sorted(&meld.tiles, 1)),
        MeldType::Kakan => format!("(s{}1)", sorted(&meld.tiles, 1)),
    };
    sorted(tiles, tiles.len()) + &melds.iter().map(meld).collect::<String>()
}
