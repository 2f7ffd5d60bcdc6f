//! Each seat's draws and discards, in which calls are short strings.

use serde_json::Value;
use shiai_riichi::{Meld, MeldKind, PerSeat, Players, Seat, Tile};

use super::round::{RoundJson, part, tile};
use crate::values;

/// What a seat takes when its turn begins.
#[derive(Clone, Copy)]
pub(super) enum Take {
    Draw(Tile),
    Call(Meld),
}

/// What a seat does with its turn.
#[derive(Clone, Copy)]
pub(super) enum Give {
    /// The tile is `None` for the one just drawn.
    Discard {
        tile: Option<Tile>,
        riichi: bool,
    },
    Kan(Meld),
    Kita,
}

#[derive(Default)]
pub(super) struct Hands {
    pub dealt: PerSeat<Vec<Tile>>,
    pub takes: PerSeat<Vec<Take>>,
    pub gives: PerSeat<Vec<Give>>,
}

/// No round has more moves in all.
const MAX_MOVES: usize = 128;
const DRAWN: u8 = 60;

/// A number as itself, and a string as its letter, how many codes come before that, and all codes.
fn split(item: &Value) -> Option<(Option<char>, usize, Vec<u8>)> {
    let Some(text) = item.as_str() else {
        return Some((None, 0, vec![item.as_u64()?.try_into().ok()?]));
    };
    let at =
        text.find(|c: char| c.is_ascii_lowercase()).filter(|at| at % 2 == 0 && text.len() <= 9)?;
    let digits = [&text[..at], &text[at + 1..]].concat();
    let codes = (0..digits.len()).step_by(2).map(|i| digits.get(i..i + 2)?.parse().ok());
    Some((text[at..].chars().next(), at / 2, codes.collect::<Option<_>>()?))
}

impl Hands {
    pub fn read(round: &RoundJson) -> Result<Hands, String> {
        let mut hands = Hands::default();
        for (seat, lists) in round.players.seats().into_iter().zip(round.seats.chunks(3)) {
            let dealt = part::<Vec<u8>>("a deal", lists[0])?;
            if dealt.len() != 13 {
                return Err(format!("{seat} is dealt {} tiles, not 13", dealt.len()));
            }
            hands.dealt[seat] = dealt.into_iter().map(tile).collect::<Result<_, _>>()?;
            let (takes, gives): (Vec<Value>, Vec<Value>) =
                (part("draws", lists[1])?, part("discards", lists[2])?);
            if takes.len().max(gives.len()) > MAX_MOVES {
                return Err(format!("{seat} makes more moves than a round has"));
            }
            let bad = |what, item: &Value| {
                format!("{:.20} cannot be among the {what} of {seat}", item.to_string())
            };
            for item in &takes {
                hands.takes[seat]
                    .push(take(item, seat, round.players).ok_or_else(|| bad("draws", item))?);
            }
            // An open kan leaves a 0 where its discard would be.
            for item in gives.iter().filter(|&item| item != 0) {
                hands.gives[seat].push(
                    give(item, seat, &hands.takes[seat]).ok_or_else(|| bad("discards", item))?,
                );
            }
        }
        Ok(hands)
    }
}

fn tiles(codes: &[u8]) -> Option<Vec<Tile>> {
    codes.iter().map(|&code| tile(code).ok()).collect()
}

fn take(item: &Value, seat: Seat, players: Players) -> Option<Take> {
    let (letter, at, codes) = split(item)?;
    let mut tiles = tiles(&codes).filter(|tiles| at < tiles.len())?;
    let kind = match letter {
        None => return Some(Take::Draw(tiles[0])),
        Some('c') => MeldKind::Chi,
        Some('p') => MeldKind::Pon,
        Some('m') => MeldKind::OpenKan,
        Some(_) => return None,
    };
    // The letter's place says who discarded: left, across or right at a table for four.
    let from = match Players::Four.after(seat, 3 - at.min(2)) {
        empty if !players.seats().contains(empty) => {
            players.after(seat, if at == 0 { 2 } else { 1 })
        }
        from => from,
    };
    tiles.swap(0, at);
    Meld::new(kind, &tiles, from).ok().map(Take::Call)
}

fn give(item: &Value, seat: Seat, takes: &[Take]) -> Option<Give> {
    let (letter, at, codes) = split(item)?;
    match (letter, &codes[..]) {
        (None | Some('r'), &[code]) => {
            let tile = if code == DRAWN { None } else { Some(tile(code).ok()?) };
            Some(Give::Discard { tile, riichi: letter.is_some() })
        }
        (Some('f'), [44]) => Some(Give::Kita),
        (Some('a'), _) => Meld::new(MeldKind::ClosedKan, &tiles(&codes)?, seat).ok().map(Give::Kan),
        (Some('k'), [_, _, _, _]) => {
            let calls = takes.iter().filter_map(|take| match take {
                Take::Call(meld) => Some(meld),
                Take::Draw(_) => None,
            });
            values::added_kan(calls, *tiles(&codes)?.get(at)?).ok().map(Give::Kan)
        }
        _ => None,
    }
}
