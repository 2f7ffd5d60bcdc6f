//! Winds, rounds, and the position at the start of a round.

use std::fmt;
use std::str::FromStr;

use derive_more::{Add, AddAssign, Display, Div, Mul, Neg, Sub, SubAssign, Sum};
use serde::{Deserialize, Serialize};
use shiai_names::{UnknownName, choose};

use crate::seat::{PerSeat, Players, Seat};
use crate::tile::Kind;

/// A score, or a change of score.
#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Add,
    AddAssign,
    Sub,
    SubAssign,
    Neg,
    Mul,
    Div,
    Sum,
    Display,
)]
pub struct Points(pub i32);

impl Points {
    /// The deposit for a riichi.
    pub const STICK: Points = Points(1000);
    /// The largest score or payment that is accepted from outside, in either direction.
    pub const LIMIT: Points = Points(100_000_000);
}

debug_as_display!(Points);

/// A seat wind or a round wind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[allow(missing_docs)]
pub enum Wind {
    #[default]
    East,
    South,
    West,
    North,
}

impl Wind {
    /// The winds in order.
    pub const ALL: [Wind; 4] = [Wind::East, Wind::South, Wind::West, Wind::North];

    /// The wind's tile.
    #[inline]
    pub const fn kind(self) -> Kind {
        Kind(Kind::EAST.0 + self as u8)
    }
}

/// A wind parses from its name or its tile: `south`, `S` or `2z`.
impl FromStr for Wind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Wind, UnknownName> {
        let by_tile = Wind::ALL.into_iter().find(|wind| name.parse() == Ok(wind.kind()));
        by_tile.map_or_else(|| choose("wind", name, Wind::ALL), Ok)
    }
}

/// A round's name, such as South 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Round {
    /// The round wind.
    pub wind: Wind,
    /// Who deals: seat 0 in East 1, seat 1 in East 2, and so on.
    pub dealer: Seat,
}

impl Round {
    /// The round after this one when the dealer changes. None follows the north wind's last.
    pub fn next(self, players: Players) -> Option<Round> {
        let dealer = players.next(self.dealer);
        let wind = *Wind::ALL.get(self.wind as usize + usize::from(dealer.index() == 0))?;
        Some(Round { wind, dealer })
    }

    /// The wind of a seat in this round.
    #[inline]
    pub fn seat_wind(self, seat: Seat, players: Players) -> Wind {
        Wind::ALL[players.turns_between(self.dealer, seat)]
    }
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.wind, self.dealer.index() + 1)
    }
}

/// Where a game stands: all that one round hands to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The round.
    pub round: Round,
    /// Repeat counters.
    pub honba: u16,
    /// Riichi deposits on the table.
    pub sticks: u16,
    /// Each seat's score.
    pub scores: PerSeat<Points>,
}

/// A [`Position`] that no game can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPosition {
    /// The fourth seat deals in a three-player game.
    #[error("{0} cannot deal in a three-player game")]
    Dealer(Seat),
    /// A score is past [`Points::LIMIT`].
    #[error("a score of {0} is past the limit of ±{limit}", limit = Points::LIMIT)]
    Score(Points),
    /// Honba or sticks are past [`Position::MAX_COUNTERS`].
    #[error("{0} honba or riichi sticks are past the limit of {limit}", limit = Position::MAX_COUNTERS)]
    Counters(u16),
}

impl Position {
    /// The most honba, and the most sticks, that are accepted from outside.
    pub const MAX_COUNTERS: u16 = 10_000;

    pub(crate) fn check(&self, players: Players) -> Result<(), BadPosition> {
        let counters = self.honba.max(self.sticks);
        if !players.seats().contains(self.round.dealer) {
            Err(BadPosition::Dealer(self.round.dealer))
        } else if counters > Self::MAX_COUNTERS {
            Err(BadPosition::Counters(counters))
        } else {
            check_points(&self.scores)
        }
    }
}

pub(crate) fn check_points(points: &PerSeat<Points>) -> Result<(), BadPosition> {
    let past =
        points.0.into_iter().find(|points| !(-Points::LIMIT..=Points::LIMIT).contains(points));
    past.map_or(Ok(()), |points| Err(BadPosition::Score(points)))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {} honba", self.round, self.honba)
    }
}
