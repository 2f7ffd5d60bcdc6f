//! Ranks and final points, and when a game ends.

use crate::round::{Points, Position, Wind};
use crate::rules::{Length, Rules};
use crate::seat::{PerSeat, Players, Seat};

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Standings {
    /// The final scores. Sticks left on the table have gone to first place.
    pub scores: PerSeat<Points>,
    /// Each seat's place, from 1.
    pub ranks: PerSeat<u8>,
    /// Each seat's gain or loss with uma and oka; +46.0 is `Points(46_000)`.
    pub points: PerSeat<Points>,
}

impl Position {
    /// Each seat's place, from 1. A tie goes to the seat that dealt first.
    #[inline]
    pub fn ranks(&self, players: Players) -> PerSeat<u8> {
        let standing = |seat: Seat| 4 * i64::from(self.scores[seat].0) - seat.index() as i64;
        PerSeat::from_fn(players, |seat| {
            let ahead =
                |other| players.seats().contains(other) & (standing(other) > standing(seat));
            Seat::ALL.into_iter().fold(1, |rank, other| rank + u8::from(ahead(other)))
        })
    }

    /// The result if the game ended here.
    ///
    /// ```
    /// use shiai_riichi::{PerSeat, Points, Position, Rules};
    ///
    /// let scores = PerSeat([25_000, 41_300, 8_700, 25_000].map(Points));
    /// let standings = Position { scores, ..Position::default() }.standings(&Rules::default());
    /// assert_eq!(standings.ranks.0, [2, 1, 4, 3]);
    /// assert_eq!(standings.points.0, [5_000, 51_300, -41_300, -15_000].map(Points));
    /// ```
    pub fn standings(&self, rules: &Rules) -> Standings {
        let players = rules.players();
        let ranks = self.ranks(players);
        let first = players.seats().into_iter().min_by_key(|&seat| ranks[seat]).unwrap_or_default();
        let mut scores = self.scores;
        scores[first] += Points::STICK * i32::from(self.sticks);

        let zero = if rules.oka { rules.target_points } else { rules.start_points };
        let mut points = PerSeat::<Points>::default();
        for seat in players.seats() {
            let Points(score) = scores[seat];
            let rounded = Points((score.abs() + 500) / 1000 * 1000 * score.signum());
            let counted = if rules.round_final_points { rounded } else { scores[seat] };
            let uma =
                rules.uma.get(usize::from(ranks[seat]) - 1).map_or(0, |&uma| i32::from(uma) * 1000);
            points[seat] += counted - zero + Points(uma);
            points[first] += scores[seat] - counted + zero - rules.start_points;
        }
        Standings { scores, ranks, points }
    }

    /// The position of the next round, or `None` if the game ends. `self` is the position after
    /// the payments of the round that ended in `outcome`.
    pub(crate) fn after(&self, outcome: Outcome, rules: &Rules) -> Option<Position> {
        let players = rules.players();
        let scores = self.scores.of(players);
        let last_wind = match rules.mode.length {
            Length::Single => return None,
            Length::East => Wind::East,
            Length::Half => Wind::South,
        };
        if rules.bust && scores.iter().any(|&score| score < Points(0)) {
            return None;
        }

        let following = self.round.next(players);
        let last_round = following.is_none_or(|round| round.wind > last_wind);
        let on_target = rules.sudden_death_winds == 0
            || scores.iter().any(|&score| score >= rules.target_points);
        let dealer_may_stop =
            last_round && on_target && self.ranks(players)[self.round.dealer] == 1;
        // In sudden death a winning dealer ends the game even where it could not choose to.
        let overtime = self.round.wind > last_wind;
        let round = match outcome {
            Outcome::DealerWon if dealer_may_stop && (rules.dealer_stops_on_win || overtime) => {
                return None;
            }
            Outcome::DealerTenpai if dealer_may_stop && rules.dealer_stops_on_tenpai => {
                return None;
            }
            Outcome::DealerWon | Outcome::DealerTenpai | Outcome::Aborted => self.round,
            _ if last_round && on_target => return None,
            _ => following.filter(|round| {
                round.wind as u8 <= (last_wind as u8).saturating_add(rules.sudden_death_winds)
            })?,
        };
        let honba = if outcome == Outcome::OtherWon { 0 } else { self.honba.saturating_add(1) };
        Some(Position { round, honba, ..*self })
    }
}

/// How a round ended, as far as the next one cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    DealerWon,
    OtherWon,
    DealerTenpai,
    DealerNoten,
    Aborted,
}
