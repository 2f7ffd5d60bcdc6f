//! Rebuilding a round's wall from the tiles that its log shows.

use shiai_riichi::{BadWall, Event, Position, Rules, Slot, Tile, Wall};

use super::ura;
use crate::record::Entry;

/// A wall that deals the round that `entries` begin with, at `position`. If there is none, the
/// index of the entry at fault, and why.
pub(super) fn rebuild(
    entries: &[Entry],
    position: &Position,
    rules: &Rules,
) -> Result<Wall, (usize, String)> {
    let players = rules.players();
    let mut known: Vec<(usize, Slot, Tile)> = Vec::with_capacity(136);
    let (mut draws, mut replacements, mut indicators, mut uras) = (0.., 0.., 0.., 0);
    let next = |counter: &mut std::ops::RangeFrom<usize>| counter.next().unwrap_or_default();
    let mut replacing = false;
    for (at, entry) in entries.iter().enumerate() {
        match entry.event {
            Event::StartRound(deal) if at == 0 => {
                for (turns, seat) in players.starting_at(deal.position.round.dealer).enumerate() {
                    let tiles = deal.hands[seat].as_slice();
                    if tiles.len() != 13 {
                        return Err((
                            at,
                            format!(
                                "the log shows {} of the 13 tiles dealt to {seat}",
                                tiles.len()
                            ),
                        ));
                    }
                    known.extend(
                        tiles
                            .iter()
                            .enumerate()
                            .map(|(nth, &tile)| (at, Slot::Deal { turns, nth }, tile)),
                    );
                }
                known.push((at, Slot::Dora(next(&mut indicators)), deal.indicator));
            }
            Event::Draw { tile: None, .. } => return Err((at, "the drawn tile is hidden".into())),
            Event::Draw { tile: Some(tile), .. } => {
                let slot = if replacing {
                    Slot::Replacement(next(&mut replacements))
                } else {
                    Slot::Draw(next(&mut draws))
                };
                known.push((at, slot, tile));
                replacing = false;
            }
            Event::Meld { meld, .. } => replacing = meld.is_kan(),
            Event::Kita { .. } => replacing = true,
            Event::Dora { indicator } => {
                known.push((at, Slot::Dora(next(&mut indicators)), indicator))
            }
            Event::Win(win) => {
                let ura = match uras {
                    0 if ura::is_omitted(entries, at) => {
                        let shown = known.iter().map(|&(.., tile)| tile);
                        ura::explaining(entries, position, rules, shown).unwrap_or_default()
                    }
                    _ => win.ura,
                };
                known.extend(
                    ura.iter()
                        .enumerate()
                        .skip(uras)
                        .map(|(nth, &tile)| (at, Slot::Ura(nth), tile)),
                );
                uras = uras.max(ura.len());
            }
            Event::StartRound(_) | Event::EndRound | Event::EndGame(_) => break,
            _ => {}
        }
    }
    Wall::stacked(known.iter().map(|&(_, slot, tile)| (slot, tile)), rules).map_err(|error| {
        match error {
            BadWall::Tile { index, .. } | BadWall::Slot { index } => {
                (known[index].0, error.to_string())
            }
            BadWall::Length { .. } => (0, error.to_string()),
        }
    })
}
