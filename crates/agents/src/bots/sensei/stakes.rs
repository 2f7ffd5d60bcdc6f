//! What points are worth, given the scores and the rounds that are left.
//!
//! Sensei plays for its final place. It takes each score difference to drift like a random walk
//! until the game ends, so that the chance to finish above an opponent is a logistic curve of the
//! difference: nearly straight early on, and a step in the last round. Values are scaled to read
//! as points at the start of a game.

use shiai_odds::{Board, Risk};
use shiai_riichi::{Length, PerSeat, Points, Seat, Value};

use super::Style;

/// The logistic scale of one round's change in a score difference.
const DRIFT: f32 = 3900.0;
/// What keeping the deal is worth, in points.
const DEALER_REPEAT: f32 = 700.0;
/// The chances that ura dora and ippatsu add 0, 1, 2 or 3 han to a riichi.
const LUCK: [f32; 4] = [0.56, 0.31, 0.10, 0.03];
/// The fu that values are kept for; others count as the next lower one.
const FU: [u8; 5] = [20, 25, 30, 40, 50];
const HAN: usize = 14;

pub(super) struct Stakes {
    /// The seat's lead over each opponent.
    leads: PerSeat<Option<f32>>,
    /// The rounds that follow this one.
    rounds_left: f32,
    greed: f32,
    /// The worth of a round that the seat does not win.
    baseline: f32,
    /// The gain from a win, by fu and han.
    gains: [[f32; HAN]; FU.len()],
}

impl Stakes {
    pub fn new(board: &Board, style: &Style) -> Stakes {
        let (public, seat) = (board.public, board.seat);
        let position = public.position();
        let mut leads = PerSeat::default();
        for other in board.opponents() {
            let tie_break = if seat < other { 50.0 } else { -50.0 };
            leads[other] =
                Some((position.scores[seat] - position.scores[other]).0 as f32 + tie_break);
        }
        let goes_on = public.rules().mode.length != Length::Single;
        let rounds_left = public.rounds_left() as f32;
        let mut stakes = Stakes {
            leads,
            rounds_left,
            greed: style.greed,
            baseline: 0.0,
            gains: [[0.0; HAN]; FU.len()],
        };
        stakes.baseline = stakes.worth(0.7, -style.losing_cost, |_| style.losing_cost / 3.0);

        let dealer = seat == public.dealer();
        let extra = board.honba_points() + (Points::STICK.0 * i32::from(position.sticks)) as f32;
        let mut last = (Points(0), 0.0);
        for han in 1..HAN {
            for (class, &fu) in FU.iter().enumerate() {
                let points = Value::new(han as u8, fu, public.rules().round_up_mangan).ron(dealer);
                if points != last.0 {
                    last = (points, stakes.gain(points.0 as f32 + extra, dealer && goes_on));
                }
                stakes.gains[class][han] = last.1;
            }
        }
        stakes
    }

    /// The worth of the scores after the seat's changes by `own` and each opponent's by `theirs`,
    /// with `more_rounds` still to play besides those left.
    fn worth(&self, more_rounds: f32, own: f32, theirs: impl Fn(Seat) -> f32) -> f32 {
        let scale = DRIFT * (self.rounds_left + more_rounds + 0.04).sqrt();
        let leads =
            Seat::ALL.into_iter().filter_map(|seat| Some(self.leads[seat]? + own - theirs(seat)));
        let beaten: f32 = leads.map(|lead| 1.0 / (1.0 + libm::expf(-lead / scale))).sum();
        self.greed * own + (1.0 - self.greed) * 3.0 * DRIFT * beaten
    }

    fn gain(&self, points: f32, repeats: bool) -> f32 {
        let (more_rounds, own) =
            if repeats { (0.8, points + DEALER_REPEAT) } else { (0.0, points) };
        // A win that cannot lift the seat still beats losing.
        (self.worth(more_rounds, own, |_| -points / 3.0) - self.baseline).max(self.greed * points)
    }

    /// The gain from a win of this han and fu.
    #[inline]
    pub fn win(&self, han: u8, fu: u8) -> f32 {
        let class = FU.iter().filter(|&&least| least <= fu).count().saturating_sub(1);
        self.gains[class][usize::from(han).min(HAN - 1)]
    }

    /// The same for a riichi, whose own han is counted in `han`.
    #[inline]
    pub fn riichi_win(&self, han: u8, fu: u8) -> f32 {
        (0..).zip(LUCK).map(|(luck, chance)| chance * self.win(han + luck, fu)).sum()
    }

    /// What paying `points` to `winner` loses, beyond what any lost round does.
    pub fn loss(&self, winner: Seat, points: f32) -> f32 {
        let paid = self.worth(0.0, -points, |seat| if seat == winner { points } else { 0.0 });
        (self.baseline - paid).max(self.greed * points)
    }

    /// What a discard with this risk loses on average.
    pub fn expected_loss(&self, risk: &Risk) -> f32 {
        let seats = Seat::ALL.into_iter().filter(|&seat| risk.chance[seat] > 0.0);
        seats.map(|seat| risk.chance[seat] * self.loss(seat, risk.cost[seat])).sum()
    }

    /// The worth of a small sum, such as a deposit or the payment for tenpai.
    pub fn small(&self, points: f32) -> f32 {
        self.worth(0.3, points / 2.0, |_| -points / 6.0)
            - self.worth(0.3, -points / 2.0, |_| points / 6.0)
    }
}
