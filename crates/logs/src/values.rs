//! From the numbers and lists of any format to checked values, or to what is wrong with them.

use shiai_riichi::{Indicators, Meld, MeldKind, PerSeat, Players, Round, Seat, Tile, Tiles, Wind};

#[inline]
pub(crate) fn seat(index: usize, players: Players) -> Result<Seat, String> {
    Seat::new(index)
        .filter(|&seat| players.seats().contains(seat))
        .ok_or_else(|| format!("there is no seat {index}"))
}

/// One value for each seat. Lists for three players may have a fourth.
pub(crate) fn per_seat<T: Copy + Default>(
    values: &[T],
    players: Players,
) -> Result<PerSeat<T>, String> {
    if !(players.count()..=4).contains(&values.len()) {
        return Err(format!("a list has {} entries for {} seats", values.len(), players.count()));
    }
    Ok(PerSeat::from_fn(players, |seat| values[seat.index()]))
}

/// A round by Tenhou's number, which counts four to a wind even for three players.
pub(crate) fn round(number: u16, players: Players) -> Result<Round, String> {
    let (wind, dealer) = (usize::from(number / 4), usize::from(number % 4));
    match (Wind::ALL.get(wind), seat(dealer, players)) {
        (Some(&wind), Ok(dealer)) => Ok(Round { wind, dealer }),
        _ => Err(format!("there is no round {number}")),
    }
}

pub(crate) fn hand(tiles: &[Tile]) -> Result<Tiles, String> {
    Tiles::new(tiles).ok_or_else(|| format!("a hand cannot have {} tiles", tiles.len()))
}

/// The indicators that the log calls `what`.
pub(crate) fn indicators(what: &str, tiles: &[Tile]) -> Result<Indicators, String> {
    Indicators::try_from(tiles).map_err(|_| format!("there are more than 5 {what}"))
}

pub(crate) fn meld(kind: MeldKind, tiles: &[Tile], from: Seat) -> Result<Meld, String> {
    Meld::new(kind, tiles, from).map_err(|error| error.to_string())
}

/// The kan that a tile makes of a pon among these melds. Logs do not say again where that came from.
pub(crate) fn added_kan<'a>(
    melds: impl IntoIterator<Item = &'a Meld>,
    added: Tile,
) -> Result<Meld, String> {
    let fits = |pon: &&Meld| pon.kind() == MeldKind::Pon && pon.lowest() == added.kind();
    let pon = melds.into_iter().find(fits).ok_or_else(|| format!("there is no pon of {added}"))?;
    meld(MeldKind::AddedKan, &[pon.tiles(), &[added]].concat(), pon.from())
}
