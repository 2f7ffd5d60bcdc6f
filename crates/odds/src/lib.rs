//! The chance to win and the chance to deal in, for each discard, from one seat's view alone.
//!
//! The estimates come from three small networks that were fitted to games of strong players, so
//! they assume that everyone goes on playing as those do. See [`fit`] for how.
//!
//! ```
//! use shiai_odds::Odds;
//! use shiai_riichi::{Rules, Table};
//!
//! let table = Table::new(Rules::default(), 7, &mut ());
//! let odds = Odds::of(&table.next_view().unwrap());
//! let best = odds.discards.iter().max_by(|a, b| a.win.total_cmp(&b.win)).unwrap();
//! assert!(best.win > 0.05 && best.deal_in < 0.001);
//! ```

mod board;
mod chances;
mod danger;
pub mod fit;
mod model;
mod net;
mod opponent;
mod shapes;

pub use board::{Board, centrality, melded, off_suit};
pub use danger::{Risk, Threats};
pub use model::Model;

use shiai_riichi::{PerSeat, Tile, View};
use tinyvec::ArrayVec;

use chances::Chances;

/// The odds of one decision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds {
    /// Each tile that the seat may discard, in sorting order; none if it is not to discard.
    pub discards: ArrayVec<[DiscardOdds; 14]>,
    /// Each opponent's chance of being tenpai; 0 for the seat itself.
    pub tenpai: PerSeat<f32>,
}

/// The odds of one discard. They count a riichi only once the seat has declared it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DiscardOdds {
    /// The tile, whether from the hand or just drawn.
    pub tile: Tile,
    /// The chance that the seat wins this round.
    pub win: f32,
    /// The points that it can expect if it does, with honba but without riichi sticks.
    pub value: f32,
    /// The chance that an opponent can win on this tile; exactly 0 if no hand could.
    pub deal_in: f32,
    /// The same chance for each opponent.
    pub deal_in_to: PerSeat<f32>,
    /// The points that the seat can expect to pay if it deals in; 0 if it cannot.
    pub loss: f32,
}

impl Odds {
    /// The odds by the built-in model.
    pub fn of(view: &View) -> Odds {
        Model::built_in().odds(view)
    }

    /// The odds of discarding this tile, if that is legal.
    pub fn discard(&self, tile: Tile) -> Option<&DiscardOdds> {
        self.discards.iter().find(|odds| odds.tile == tile)
    }
}

impl Model {
    /// The odds by this model.
    pub fn odds(&self, view: &View) -> Odds {
        if view.private().hand().is_empty() {
            return Odds::default();
        }
        let board = Board::of(view);
        let threats = Threats::new(self, &board);
        let mut odds = Odds { discards: ArrayVec::new(), tenpai: threats.tenpai };
        let kinds = view.discardable();
        if kinds.is_empty() {
            return odds;
        }
        let (chances, mut shared) = (Chances::new(&board, &threats), self.win.start());
        chances.describe(&mut shared);
        for kind in kinds {
            let red = Some(Tile::new(kind, true)).filter(|tile| tile.is_red());
            for tile in red
                .into_iter()
                .chain([Tile::plain(kind)])
                .filter(|&tile| view.discard_of(tile).is_some())
            {
                let mut sum = shared.clone();
                chances.describe_discard(tile, &mut sum);
                let (win, risk) = (sum.finish(), &chances.risks[kind.index()]);
                let deal_in = risk.total();
                odds.discards.push(DiscardOdds {
                    tile,
                    win: if board.public.tiles_left() == 0 {
                        0.0
                    } else {
                        win.chance * (1.0 - deal_in)
                    },
                    value: win.points * board.dealer_bonus(board.seat) + board.honba_points(),
                    deal_in,
                    deal_in_to: risk.chance,
                    loss: if deal_in > 0.0 { risk.expected_cost() / deal_in } else { 0.0 },
                });
            }
        }
        odds
    }
}
