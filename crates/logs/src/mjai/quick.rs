//! A short cut for plain draws and discards, which are nine in ten of a log's events.

use shiai_riichi::{Event, Players, Seat, Tile};

/// The draw or discard that `text` begins with, and its length in bytes. It takes the fields in any
/// order, with or without Python's spaces. Anything else is left to the JSON parser.
#[inline]
pub(super) fn draw_or_discard(text: &str, players: Players) -> Option<(Event, usize)> {
    let (mut discards, mut seat, mut tile, mut tsumogiri) = (None, None, None, None);
    let mut rest = text.as_bytes().strip_prefix(b"{")?;
    loop {
        let repeated;
        (repeated, rest) = if let Some(value) = after(rest, b"\"type\":") {
            let (is_discard, rest) = either(value, b"\"dahai\"", b"\"tsumo\"")?;
            (discards.replace(is_discard).is_some(), rest)
        } else if let Some([digit, rest @ ..]) = after(rest, b"\"actor\":") {
            (seat.replace(Seat::new(usize::from(digit.wrapping_sub(b'0')))?).is_some(), rest)
        } else if let Some([b'"', name @ ..]) = after(rest, b"\"pai\":") {
            let (start, len) =
                (text.len() - name.len(), name.iter().take(4).position(|&byte| byte == b'"')?);
            (
                tile.replace(text.get(start..start + len)?.parse::<Tile>().ok()?).is_some(),
                &name[len + 1..],
            )
        } else {
            let (flag, rest) = either(after(rest, b"\"tsumogiri\":")?, b"true", b"false")?;
            (tsumogiri.replace(flag).is_some(), rest)
        };
        match rest {
            _ if repeated => return None,
            [b'}', ..] => break,
            _ => rest = after(rest, b",")?,
        }
    }
    let seat = seat.filter(|&seat| players.seats().contains(seat))?;
    let event = match discards? {
        true => Event::Discard { seat, tile: tile?, tsumogiri: tsumogiri? },
        false => Event::Draw { seat, tile: Some(tile?) },
    };
    Some((event, text.len() - rest.len() + 1))
}

/// What follows `prefix` and perhaps a space.
#[inline(always)]
fn after<'a, const N: usize>(text: &'a [u8], prefix: &[u8; N]) -> Option<&'a [u8]> {
    text.strip_prefix(prefix).map(|rest| rest.strip_prefix(b" ").unwrap_or(rest))
}

/// Whether `text` begins with `yes` or with `no`, and what follows.
#[inline(always)]
fn either<'a, const A: usize, const B: usize>(
    text: &'a [u8],
    yes: &[u8; A],
    no: &[u8; B],
) -> Option<(bool, &'a [u8])> {
    text.strip_prefix(yes)
        .map(|rest| (true, rest))
        .or_else(|| Some((false, text.strip_prefix(no)?)))
}
