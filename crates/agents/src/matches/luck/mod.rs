//! How much chance added to each seat's rank in a game.
//!
//! With every hand in sight, a rough model gives each seat's expected final rank. The luck of a
//! chance event is that rank after what happened, less its mean over all that could have happened:
//! each tile left in the wall for a draw or an ura-dora indicator, and each rotation of the hands
//! for a deal. No agent sees the wall, so those are equally likely, and luck has a mean of exactly
//! zero however wrong the model is. The model's constants are estimates, and only decide how much
//! variance it explains: the example `variance` measures that.

mod draw;
mod ladder;
mod outlook;
mod round;
#[cfg(test)]
mod tests;

use shiai_riichi::{Event, PerSeat, Rules, Tracker};

use ladder::Ranks;
use outlook::Place;
use round::Round;

/// The luck of each seat in a game with these events. Good luck lowers the rank, so it is negative.
pub(super) fn measure(rules: Rules, events: &[Event]) -> PerSeat<f64> {
    let (mut tracker, mut round) = (Tracker::new(rules), Round::default());
    let mut luck = Ranks::default();
    for event in events {
        match *event {
            Event::Draw { seat, tile: Some(tile) } => {
                round.refresh(&tracker);
                luck += draw::luck(&round, Place { public: tracker.public(), seat }, tile);
                round.wall = round.wall.without(tile);
            }
            Event::Dora { indicator } => round.wall = round.wall.without(indicator),
            Event::Discard { seat, tile, .. } => round.note_discard(tracker.public(), seat, tile),
            Event::Win(ref win) => luck += round.ura_luck(&tracker, win).unwrap_or_default(),
            _ => {}
        }
        tracker.apply(event).expect("the game was refereed");
        if let Event::StartRound(deal) = event {
            luck += round.deal(tracker.public(), deal);
        }
    }
    luck.into()
}
