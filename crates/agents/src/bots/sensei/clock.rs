//! How a hand's value runs down with the turns that are left.

use shiai_odds::{Board, Threats};
use shiai_riichi::{Points, Wall};

use super::Style;
use super::stakes::Stakes;

/// More than the most draws that a seat can have left.
pub(super) const TURNS: usize = 20;

/// What a hand is worth after a discard, by the number of draws that it has left. Zero is the worth
/// of giving up in safety.
pub(super) type Curve = [f32; TURNS];

/// What a usual deal-in costs to a non-dealer who is in riichi, and to one who is not.
const USUAL_COST: [f32; 2] = [6000.0, 4500.0];

/// The rest of the round, by the number of draws that the seat has left.
pub(super) struct Clock {
    /// The most draws that it could have left now.
    pub draws: usize,
    /// The chance that no opponent wins before the next draw.
    survival: Curve,
    /// What the discard after that draw costs, if the seat plays on.
    danger: Curve,
    tenpai_bonus: f32,
    deposit: f32,
}

/// A tenpai hand's chances on each turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    /// The chance to win.
    pub rate: f32,
    /// That chance times the gain.
    pub gain: f32,
}

impl Finish {
    #[inline]
    pub fn add(&mut self, rate: f32, gain: f32) {
        self.rate += rate;
        self.gain += rate * gain;
    }
}

impl Clock {
    pub fn new(board: &Board, threats: &Threats, stakes: &Stakes, style: &Style) -> Clock {
        let (public, players) = (board.public, board.public.players());
        let draws = public.tiles_left().div_ceil(players.count()).min(TURNS - 1);
        let dealer_extra = if board.seat == public.dealer() { 1.3 } else { 1.0 };
        let mut clock = Clock {
            draws,
            survival: [1.0; TURNS],
            danger: [0.0; TURNS],
            tenpai_bonus: stakes.small(style.tenpai_bonus * dealer_extra),
            deposit: stakes.small(Points::STICK.0 as f32),
        };
        for seat in board.opponents() {
            let cost =
                USUAL_COST[usize::from(!public.riichi().contains(seat))] * board.dealer_bonus(seat);
            let (loss, now) =
                (stakes.loss(seat, cost + board.honba_points()), threats.tenpai[seat]);
            let mut later = 0.0;
            for left in (1..=draws).rev() {
                // Hands get ready, and safe tiles run out, as the round goes on.
                let progress = 1.0 - (left * players.count()) as f32 / Wall::draws(players) as f32;
                later += (1.0 - now - later) * 0.1 * (1.5 * progress).clamp(0.0, 1.0);
                clock.survival[left] *= 1.0 - style.opponent_speed * (now + later);
                clock.danger[left] += loss
                    * (0.6 + 0.8 * progress)
                    * (style.later_danger * now + style.unseen_danger * later);
            }
        }
        clock
    }

    /// A tenpai hand that could still give up.
    #[inline]
    pub fn waiting(&self, finish: Finish) -> Curve {
        self.tenpai(finish, 0.0)
    }

    /// A hand that has declared riichi. Its deposit is counted as still to be paid.
    #[inline]
    pub fn in_riichi(&self, finish: Finish) -> Curve {
        let refunded = Finish { gain: finish.gain + finish.rate * self.deposit, ..finish };
        self.tenpai(refunded, f32::MIN).map(|value| value - self.deposit)
    }

    #[inline]
    fn tenpai(&self, Finish { rate, gain }: Finish, floor: f32) -> Curve {
        let (mut curve, miss) = ([0.0; TURNS], (1.0 - rate).max(0.0));
        let gain = gain / rate.max(1.0);
        curve[0] = self.tenpai_bonus;
        for left in 1..=self.draws {
            // A win comes in the middle of the turn on average, so it escapes half of its hazard.
            let survival = self.survival[left];
            curve[left] = gain * (0.5 + 0.5 * survival)
                + miss * survival * (curve[left - 1] - self.danger[left]).max(floor);
        }
        curve
    }

    /// A hand that gets each of `steps` with its chance a turn, and takes one if that gains.
    #[inline]
    pub fn advancing<'a>(&self, steps: impl Iterator<Item = (f32, &'a Curve)> + Clone) -> Curve {
        // A first pass takes every step; the second declines those that the first shows to lose.
        let mut curve = [0.0; TURNS];
        for _ in 0..2 {
            let (mut rate, mut gain) = (0.0, [0.0; TURNS]);
            for (chance, next) in steps.clone() {
                rate += chance;
                (0..TURNS).for_each(|left| {
                    gain[left] +=
                        chance * if next[left] > curve[left] { next[left] } else { curve[left] }
                });
            }
            let (scale, miss) = (1.0 / f32::max(rate, 1.0), (1.0 - rate).max(0.0));
            for left in 1..=self.draws {
                curve[left] = self.survival[left]
                    * (scale * gain[left - 1] + miss * curve[left - 1] - self.danger[left])
                        .max(0.0);
            }
        }
        curve
    }
}

/// The better of two curves at each turn.
#[inline]
pub(super) fn better(a: &Curve, b: &Curve) -> Curve {
    std::array::from_fn(|left| if a[left] > b[left] { a[left] } else { b[left] })
}
