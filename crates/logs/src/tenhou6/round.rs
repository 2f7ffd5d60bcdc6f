//! The parts of one round.

use serde::Deserialize;
use serde_json::value::RawValue;
use shiai_riichi::{Indicators, Kind, Players, Points, Position, Suit, Tile};

use crate::{json, values};

/// The most bytes of JSON in one round. The longest take about 1,500, or 10,000 when indented.
const MAX_ROUND: usize = 1 << 16;

/// One entry of `log`, with its parts told apart.
pub(super) struct RoundJson<'a> {
    pub position: Position,
    pub players: Players,
    pub dora: Indicators,
    pub ura: Indicators,
    /// Each seat's deal, draws and discards.
    pub seats: Vec<&'a RawValue>,
    pub result: &'a RawValue,
}

pub(super) fn part<'a, T: Deserialize<'a>>(what: &str, value: &'a RawValue) -> Result<T, String> {
    serde_json::from_str(value.get()).map_err(|error| format!("{what}: {}", json::cause(&error)))
}

impl<'a> RoundJson<'a> {
    pub fn read(round: &'a RawValue) -> Result<RoundJson<'a>, String> {
        if round.get().len() > MAX_ROUND {
            return Err(format!("a round holds more than the limit of {MAX_ROUND} bytes"));
        }
        let parts: Vec<&RawValue> = part("a round", round)?;
        let ([counters, scores, dora, ura, seats @ .., result], 14 | 17) =
            (&parts[..], parts.len())
        else {
            return Err(format!("a round has {} parts, not 17", parts.len()));
        };
        let three = seats
            .get(9)
            .map_or(Ok(true), |deal| part("a deal", deal).map(|deal: Vec<u8>| deal.is_empty()))?;
        let players = if three { Players::Three } else { Players::Four };
        let [number, honba, sticks]: [u16; 3] = part("the round, honba and sticks", counters)?;
        let round = values::round(number, players)?;
        let indicators = |what, list| {
            let tiles = part::<Vec<u8>>(what, list)?
                .into_iter()
                .map(tile)
                .collect::<Result<Vec<_>, _>>()?;
            values::indicators(what, &tiles)
        };
        Ok(RoundJson {
            position: Position {
                round,
                honba,
                sticks,
                scores: values::per_seat(&part::<Vec<Points>>("scores", scores)?, players)?,
            },
            players,
            dora: indicators("dora indicators", dora)?,
            ura: indicators("ura indicators", ura)?,
            seats: seats.to_vec(),
            result,
        })
    }
}

pub(super) fn tile(code: u8) -> Result<Tile, String> {
    let kind =
        |suit: u8, number| Kind::new(*Suit::ALL.get(usize::from(suit.wrapping_sub(1)))?, number);
    match (code / 10, code % 10) {
        (5, suit @ 1..=3) => kind(suit, 5).map(|five| Tile::new(five, true)),
        (suit, number) => kind(suit, number).map(Tile::plain),
    }
    .ok_or_else(|| format!("there is no tile {code}"))
}
