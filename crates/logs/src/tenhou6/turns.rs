//! The order of turns, which the format does not store.
//!
//! A seat's next call names a tile and who discards it, but that seat may discard the same tile more
//! than once. So each discard that could be called is tried both ways, the call first.

use shiai_riichi::{Event, MeldKind, PerSeat, Players, Seat, Tile};

use super::moves::{Give, Hands, Take};
use super::round::RoundJson;

/// Real rounds take a few hundred steps.
const MAX_STEPS: usize = 20_000;

/// The round's moves in order, and whether that is all of them. If not, they are the longest start.
pub(super) fn in_order(hands: &Hands, round: &RoundJson) -> (Vec<Event>, bool) {
    let mut search =
        Search { hands, players: round.players, events: Vec::new(), longest: Vec::new(), steps: 0 };
    match search.draw(round.position.round.dealer, Used::default()) {
        true => (search.events, true),
        false => (search.longest, false),
    }
}

/// How far each seat's lists have been used.
#[derive(Clone, Copy, Default)]
struct Used {
    takes: PerSeat<u8>,
    gives: PerSeat<u8>,
}

struct Search<'a> {
    hands: &'a Hands,
    players: Players,
    events: Vec<Event>,
    longest: Vec<Event>,
    steps: usize,
}

impl Search<'_> {
    fn next_take(&self, seat: Seat, used: &Used) -> Option<Take> {
        self.hands.takes[seat].get(usize::from(used.takes[seat])).copied()
    }

    /// No move can follow, which is right if none is left.
    fn stop(&mut self, used: &Used) -> bool {
        let done = |seat| {
            self.next_take(seat, used).is_none()
                && usize::from(used.gives[seat]) == self.hands.gives[seat].len()
        };
        let all_done = Seat::ALL.into_iter().all(done);
        if !all_done && self.events.len() > self.longest.len() {
            self.longest.clone_from(&self.events);
        }
        all_done
    }

    fn draw(&mut self, seat: Seat, mut used: Used) -> bool {
        let Some(Take::Draw(tile)) = self.next_take(seat, &used) else { return self.stop(&used) };
        used.takes[seat] += 1;
        self.events.push(Event::Draw { seat, tile: Some(tile) });
        self.give(seat, Some(tile), used)
    }

    fn give(&mut self, seat: Seat, drawn: Option<Tile>, mut used: Used) -> bool {
        self.steps += 1;
        let next = self.hands.gives[seat].get(usize::from(used.gives[seat]));
        let Some(&give) = next.filter(|_| self.steps < MAX_STEPS) else { return self.stop(&used) };
        let declared = match give {
            Give::Kan(meld) => Event::Meld { seat, meld },
            Give::Kita => Event::Kita { seat },
            Give::Discard { tile, riichi } => {
                let Some(discarded) = tile.or(drawn) else { return self.stop(&used) };
                used.gives[seat] += 1;
                self.events.extend(riichi.then_some(Event::Riichi { seat }));
                self.events.push(Event::Discard {
                    seat,
                    tile: discarded,
                    tsumogiri: tile.is_none(),
                });
                return self.offer(seat, discarded, used);
            }
        };
        used.gives[seat] += 1;
        self.events.push(declared);
        self.draw(seat, used)
    }

    fn offer(&mut self, from: Seat, tile: Tile, used: Used) -> bool {
        let len = self.events.len();
        // The next seat comes last, since its call may be a chi, which a pon goes before.
        for turns in (1..self.players.count()).rev() {
            let seat = self.players.after(from, turns);
            let Some(Take::Call(meld)) = self.next_take(seat, &used) else { continue };
            if (meld.from(), meld.called()) == (from, Some(tile)) {
                let mut used = used;
                used.takes[seat] += 1;
                self.events.push(Event::Meld { seat, meld });
                let is_kan = meld.kind() == MeldKind::OpenKan;
                if if is_kan { self.draw(seat, used) } else { self.give(seat, None, used) } {
                    return true;
                }
                self.events.truncate(len);
            }
        }
        self.draw(self.players.next(from), used)
    }
}
