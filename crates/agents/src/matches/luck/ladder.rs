//! From scores to expected ranks.

use derive_more::{Add, AddAssign, Mul, Sub, Sum};
use glam::Vec4;
use shiai_riichi::{Length, PerSeat, Public, Seat};

/// The further rounds that a dealer's win is worth.
const REPEAT: f32 = 0.7;
/// The points by which a round typically changes the gap between two seats.
const SWING: f32 = 8000.0;
/// How many rounds' swing is left when the game ends, as a hand's points are only a guess.
const BLUR: f32 = 0.1;

/// Each seat's expected rank less the average, or a change of it.
#[derive(Clone, Copy, Default, Add, AddAssign, Sub, Mul, Sum)]
pub(super) struct Ranks(f32, f32, f32, f32);

impl From<Ranks> for PerSeat<f64> {
    fn from(Ranks(a, b, c, d): Ranks) -> PerSeat<f64> {
        PerSeat([a, b, c, d].map(f64::from))
    }
}

/// The scores in a round, and how much they can still change after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Ladder {
    scores: [f32; 4],
    seats: usize,
    dealer: Seat,
    honba: f32,
    sticks: f32,
    /// The rounds to come if the dealer changes, and if it stays.
    rounds: [f32; 2],
    bust: bool,
}

impl Ladder {
    pub fn of(public: &Public) -> Ladder {
        let (position, rules, seats) =
            (public.position(), public.rules(), public.players().count());
        let left = public.rounds_left() as f32;
        Ladder {
            scores: position.scores.0.map(|score| score.0 as f32),
            seats,
            dealer: public.dealer(),
            honba: f32::from(position.honba) * 100.0 * (seats - 1) as f32,
            sticks: f32::from(position.sticks) * 1000.0,
            rounds: match rules.mode.length {
                Length::Single => [0.0; 2],
                Length::East | Length::Half => [left, left + REPEAT],
            },
            bust: rules.bust,
        }
    }

    /// The ranks if nobody wins.
    pub fn as_it_is(&self) -> Ranks {
        self.ranks(self.scores, false)
    }

    /// The ranks after a win whose ron is worth `points` to a seat that is not the dealer. It is
    /// a self-draw if the winner is the `payer`.
    pub fn after_win(&self, winner: Seat, payer: Seat, points: f32) -> Ranks {
        let mut scores = self.scores;
        let mut pay = |payer: Seat, points: f32| {
            scores[payer.index()] -= points;
            scores[winner.index()] += points;
        };
        let is_dealer = winner == self.dealer;
        if payer != winner {
            pay(payer, points * if is_dealer { 1.5 } else { 1.0 } + self.honba);
        } else {
            for &payer in &Seat::ALL[..self.seats] {
                let share = if is_dealer || payer == self.dealer { 0.5 } else { 0.25 };
                pay(payer, points * share + self.honba / (self.seats - 1) as f32);
            }
        }
        scores[winner.index()] += self.sticks;
        self.ranks(scores, is_dealer)
    }

    /// A seat's rank rises by its chance to end behind each other seat, which is an S-curve in the
    /// gap between them, measured against the swings of the rounds to come.
    fn ranks(&self, scores: [f32; 4], dealer_stays: bool) -> Ranks {
        let is_over = self.bust && scores.iter().any(|&score| score < 0.0);
        let rounds = if is_over { 0.0 } else { self.rounds[usize::from(dealer_stays)] };
        let swing_squared = SWING * SWING * (rounds + BLUR);
        // All six pairs at once, as vectors. Three players have only the first three.
        let ([a, b, c, d], fourth) = (scores, f32::from(self.seats == 4));
        let behind = |gaps: Vec4| 0.5 * gaps / (gaps * gaps + swing_squared).sqrt();
        let [ab, ac, bc, _] = behind(Vec4::new(a - b, a - c, b - c, 0.0)).to_array();
        let [ad, bd, cd, _] = (fourth * behind(Vec4::new(a, b, c, d) - d)).to_array();
        Ranks(-ab - ac - ad, ab - bc - bd, ac + bc - cd, ad + bd + cd)
    }
}
