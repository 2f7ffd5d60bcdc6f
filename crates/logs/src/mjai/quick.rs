//! A short cut for plain draws and discards, which are nine in ten of a log's events.

use shiai_riichi::{Event, Kind, Players, Seat, Tile};

/// Appends a draw or a discard just as the JSON writer would. `false` for any other event.
#[inline]
pub(super) fn write(event: &Event, out: &mut Vec<u8>) -> bool {
    let (start, seat, tile, end) = match *event {
        Event::Draw { seat, tile } => (br#"{"type":"tsumo","actor":"#, seat, tile, "\"}"),
        Event::Discard { seat, tile, tsumogiri } => {
            let end = if tsumogiri { r#"","tsumogiri":true}"# } else { r#"","tsumogiri":false}"# };
            (br#"{"type":"dahai","actor":"#, seat, Some(tile), end)
        }
        _ => return false,
    };
    out.extend_from_slice(start);
    out.push(b'0' + seat.index() as u8);
    out.extend_from_slice(br#","pai":""#);
    out.extend_from_slice(tile.map_or("?", Tile::mjai).as_bytes());
    out.extend_from_slice(end.as_bytes());
    true
}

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
            let (named, rest) = tile_of(name)?;
            (tile.replace(named).is_some(), rest)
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

/// The tile whose name and closing quote `text` begins with, and what follows. Tiles come at random,
/// so a lookup is faster than a parser's branches.
#[inline(always)]
fn tile_of(text: &[u8]) -> Option<(Tile, &[u8])> {
    /// The plain tiles, by their first two bytes. An honour's second is the quote.
    static PLAIN: [[Option<Tile>; 128]; 128] = {
        let (mut tiles, mut index) = ([[None; 128]; 128], 0);
        while let Some(kind) = Kind::from_index(index) {
            let name = Tile::plain(kind).mjai().as_bytes();
            let second = if name.len() == 1 { b'"' } else { name[1] };
            tiles[name[0] as usize][second as usize] = Some(Tile::plain(kind));
            index += 1;
        }
        tiles
    };
    let &[first, second] = text.first_chunk()?;
    let plain = (*PLAIN.get(usize::from(first))?.get(usize::from(second))?)?;
    match &text[1 + usize::from(second != b'"')..] {
        [b'"', rest @ ..] => Some((plain, rest)),
        [b'r', b'"', rest @ ..] if first == b'5' => Some((Tile::new(plain.kind(), true), rest)),
        _ => None,
    }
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
