//! Each discard of a game, with the truth that its seat could not see.

use shiai_riichi::{Event, Kind, Seat, Situation, Tile, Tracker, View, score};

use super::Game;

pub(super) struct Moment<'a> {
    tracker: &'a Tracker,
    /// A number that the discards of one round share.
    pub round: usize,
    /// The view of the seat that is about to discard.
    pub view: View<'a>,
    /// What it discarded.
    pub tile: Tile,
    /// Whether another seat won on that tile.
    pub dealt_in: bool,
    /// What the seat then paid.
    pub paid: f32,
    /// The points of its hand, if it won this round.
    pub won: Option<f32>,
}

pub(super) fn for_each_discard(games: &[&Game], mut visit: impl FnMut(&Moment)) {
    let mut rounds = 0;
    for game in games {
        let mut tracker = Tracker::new(game.rules);
        for round in game.events.split_inclusive(|event| *event == Event::EndRound) {
            let wins =
                || {
                    round.iter().rev().take(4).filter_map(|event| {
                        if let Event::Win(win) = event { Some(win) } else { None }
                    })
                };
            // The seat decided before the indicator that its discard turned over.
            let mut deciding = tracker;
            rounds += 1;
            for (at, event) in round.iter().enumerate() {
                if let &Event::Discard { seat, tile, .. } = event {
                    let dealt_in = matches!(round.get(at + 1), Some(Event::Win(_)));
                    let paid = wins().map(|win| -win.deltas[seat].0 as f32).sum();
                    let won = wins()
                        .find(|win| win.seat == seat)
                        .and_then(|win| Some(win.hand?.points.0 as f32));
                    let view = deciding.view(seat).expect("every hand is shown");
                    visit(&Moment {
                        tracker: &deciding,
                        round: rounds,
                        view,
                        tile,
                        dealt_in,
                        paid,
                        won,
                    });
                }
                tracker.apply(event).expect("a table's events are possible");
                if !matches!(event, Event::Dora { .. }) {
                    deciding = tracker;
                }
            }
        }
    }
}

impl Moment<'_> {
    fn view_of(&self, seat: Seat) -> View<'_> {
        self.tracker.view(seat).expect("every hand is shown")
    }

    pub fn is_tenpai(&self, seat: Seat) -> bool {
        !self.view_of(seat).private().waits().is_empty()
    }

    /// What `seat` would score by ron on this kind, if it could. `luck` picks its ura dora.
    pub fn ron_points(&self, seat: Seat, kind: Kind, luck: usize) -> Option<f32> {
        let (view, public) = (self.view_of(seat), self.tracker.public());
        if !view.private().waits().contains(kind) || view.is_furiten() {
            return None;
        }
        let unseen: Vec<Tile> = view.unseen().iter().collect();
        let ura: Vec<Tile> = (1..=public.indicators().len())
            .map(|nth| unseen[luck * nth * 7919 % unseen.len()])
            .collect();
        let situation = Situation { robbed_kan: false, ura: &ura, ..public.situation(seat) };
        let tile = Tile::new(kind, !self.view.private().tiles().contains(kind.into()));
        let win =
            score(view.private().hand(), public.melds(seat), tile, &situation, public.rules())
                .ok()?;
        Some(win.value.ron(seat == public.dealer()).0 as f32)
    }
}
