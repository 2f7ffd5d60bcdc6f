//! How likely each opponent is to be tenpai, and to win on a tile.

use shiai_riichi::{Kind, PerSeat, Seat};

use crate::board::Board;
use crate::model::Model;
use crate::net::Sum;
use crate::opponent::Opponent;

/// The threat from each opponent.
pub struct Threats<'a> {
    /// Each opponent's chance of being tenpai; 0 for the seat itself.
    pub tenpai: PerSeat<f32>,
    board: &'a Board<'a>,
    opponents: [Option<(Opponent<'a>, Sum<'a>)>; 3],
}

/// What one discard risks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Risk {
    /// The chance that each seat can win on it; exactly 0 where no hand could.
    pub chance: PerSeat<f32>,
    /// What each seat's win would cost, with honba.
    pub cost: PerSeat<f32>,
}

impl Risk {
    /// The chance that anyone can win on the tile.
    pub fn total(&self) -> f32 {
        self.chance.0.iter().fold(0.0, |either, chance| either + (1.0 - either) * chance)
    }

    /// The chance times the cost, over all seats.
    pub fn expected_cost(&self) -> f32 {
        self.chance.0.iter().zip(self.cost.0).map(|(chance, cost)| chance * cost).sum()
    }
}

impl<'a> Threats<'a> {
    /// Reads the opponents on a board.
    pub fn new(model: &'a Model, board: &'a Board<'a>) -> Threats<'a> {
        let mut threats =
            Threats { tenpai: PerSeat::default(), board, opponents: [None, None, None] };
        let unseen = board.unseen.counts();
        for (slot, seat) in threats.opponents.iter_mut().zip(board.opponents()) {
            let opponent = Opponent::new(board, seat, &unseen);
            let (mut tenpai, mut wait) = (model.tenpai.start(), model.wait.start());
            threats.tenpai[seat] = if opponent.is_surely_tenpai() {
                1.0
            } else {
                opponent.describe(&mut tenpai);
                tenpai.finish().chance
            };
            opponent.describe(&mut wait);
            *slot = Some((opponent, wait));
        }
        threats
    }

    /// What discarding a tile of this kind risks now.
    pub fn risk(&self, kind: Kind) -> Risk {
        let mut risk = Risk::default();
        for (opponent, sum) in self
            .opponents
            .iter()
            .flatten()
            .filter(|(opponent, _)| opponent.shapes.possible.contains(kind))
        {
            let mut sum = sum.clone();
            opponent.describe_tile(kind, &mut sum);
            let wait = sum.finish();
            risk.chance[opponent.seat] = self.tenpai[opponent.seat] * wait.chance;
            risk.cost[opponent.seat] =
                wait.points * self.board.dealer_bonus(opponent.seat) + self.board.honba_points();
        }
        risk
    }
}

impl Board<'_> {
    /// How much more a seat's wins pay than a non-dealer's.
    #[inline]
    pub fn dealer_bonus(&self, seat: Seat) -> f32 {
        if seat == self.public.dealer() { 1.5 } else { 1.0 }
    }

    /// What the honba add to a win.
    #[inline]
    pub fn honba_points(&self) -> f32 {
        100.0 * f32::from(self.public.position().honba) * (self.public.players().count() - 1) as f32
    }
}
