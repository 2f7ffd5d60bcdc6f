//! Finding a player's largest deal-in of a game.

use shiai_logs::Game;
use shiai_riichi::{Event, Points, Seat};

/// What a move cost, and where it was decided.
#[derive(Clone, Copy)]
pub struct DealIn {
    /// The change of the player's score, below 0.
    pub points: Points,
    /// The event that the move answered.
    pub step: usize,
    pub seat: Seat,
}

/// Whether a player's name has `name` in it, in any letter case.
pub fn is_called(player: &str, name: &str) -> bool {
    player.to_lowercase().contains(&name.to_lowercase())
}

/// Among the players who are [called](is_called) so.
pub fn largest(game: &Game, name: &str) -> Option<DealIn> {
    let events = &game.events;
    let is_named =
        |seat: Seat| game.header.names.get(seat.index()).is_some_and(|own| is_called(own, name));
    let mut deal_ins: Vec<DealIn> = Vec::new();
    for (at, event) in events.iter().enumerate() {
        let Event::Win(win) = event else { continue };
        if win.from == win.seat || !is_named(win.from) {
            continue;
        }
        // Its last event is the move itself.
        let mut own = (0..at).rev().filter(|&step| events[step].actor() == Some(win.from));
        let (step, points) = (own.nth(1).unwrap_or(at), win.deltas[win.from]);
        match deal_ins.last_mut().filter(|last| last.step == step) {
            Some(double_ron) => double_ron.points += points,
            None => deal_ins.push(DealIn { points, step, seat: win.from }),
        }
    }
    deal_ins.into_iter().min_by_key(|deal_in| deal_in.points)
}
