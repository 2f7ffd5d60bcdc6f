//! The options in which rule sets differ.

mod file;
mod mode;

pub use file::RuleFileError;
pub use mode::{Length, Mode};

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use shiai_names::{UnknownName, choose};
use tinyvec::{ArrayVec, array_vec};

use crate::hand::Hand;
use crate::round::{Points, Position};
use crate::seat::{PerSeat, Players};

/// The rules of a game. Start from a [`Preset`] and change what differs.
///
/// ```
/// use shiai_riichi::{Mode, Rules};
///
/// let rules = Rules { open_tanyao: false, ..Rules::tenhou(Mode::default()) };
/// assert_eq!(rules, Rules::from_toml("open_tanyao = false", Mode::default())?);
/// # Ok::<(), shiai_riichi::RuleFileError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// How many play, and for how long.
    pub mode: Mode,

    /// One five of each suit is red, and counts as a dora.
    pub red_fives: bool,
    /// Tanyao counts in an open hand.
    pub open_tanyao: bool,
    /// After a chi or pon, the seat may not discard a tile that would have made the same set.
    pub kuikae_forbidden: bool,
    /// Thirteen orphans may rob a closed kan.
    pub allows_ron_on_ankan_for_kokushi_musou: bool,
    /// The dealer is dealt 14 tiles, of which none is "the drawn tile".
    pub dealer_first_discard_is_tedashi: bool,
    /// Three rons on one tile abort the round.
    pub sanchaho_is_draw: bool,
    /// Of several rons on one tile, only the first in turn order wins.
    pub head_bump: bool,

    /// 4 han 30 fu and 3 han 60 fu are mangan.
    pub round_up_mangan: bool,
    /// Thirteen orphans on a 13-sided wait is a double yakuman.
    pub is_kokushi_musou_13machi_double: bool,
    /// Four concealed triplets on a pair wait is a double yakuman.
    pub is_suuankou_tanki_double: bool,
    /// Nine gates on a 9-sided wait is a double yakuman.
    pub is_junsei_chuurenpoutou_double: bool,
    /// Four big winds is a double yakuman.
    pub is_daisuushii_double: bool,
    /// A liable seat answers only for the yakuman that it fed, not for the whole hand.
    pub yakuman_pao_is_liability_only: bool,

    /// Each seat's score at the start.
    pub start_points: Points,
    /// The score that someone needs for the game to end on time.
    pub target_points: Points,
    /// The game ends when a score falls below zero, and riichi needs 1,000 points.
    pub bust: bool,
    /// If nobody has the target at the end, play goes on for up to this many more winds, and
    /// never past the north wind.
    pub sudden_death_winds: u8,
    /// A dealer who wins the last round, leads and has the target ends the game.
    pub dealer_stops_on_win: bool,
    /// The same for a dealer who is tenpai at an exhaustive draw.
    pub dealer_stops_on_tenpai: bool,

    /// The bonus for each place, first place first, in thousands of points.
    pub uma: ArrayVec<[i16; 4]>,
    /// Final points count from the target, not the start, and first place takes the difference.
    pub oka: bool,
    /// Final points are whole thousands, halves going away from zero; first place takes the remainder.
    pub round_final_points: bool,
}

/// An option with a value that no game can be played with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{option} must {requirement}")]
pub struct BadRule {
    option: &'static str,
    requirement: String,
}

impl Rules {
    /// The rules of Tenhou's ranked lobbies.
    pub fn tenhou(mode: Mode) -> Rules {
        let (start, target, uma) = match mode.players {
            Players::Four => (25_000, 30_000, array_vec![20, 10, -10, -20]),
            Players::Three => (35_000, 40_000, array_vec![20, 0, -20]),
        };
        Rules {
            mode,
            red_fives: true,
            open_tanyao: true,
            kuikae_forbidden: true,
            allows_ron_on_ankan_for_kokushi_musou: false,
            dealer_first_discard_is_tedashi: false,
            sanchaho_is_draw: true,
            head_bump: false,
            round_up_mangan: false,
            is_kokushi_musou_13machi_double: false,
            is_suuankou_tanki_double: false,
            is_junsei_chuurenpoutou_double: false,
            is_daisuushii_double: false,
            yakuman_pao_is_liability_only: false,
            start_points: Points(start),
            target_points: Points(target),
            bust: true,
            sudden_death_winds: 1,
            dealer_stops_on_win: true,
            dealer_stops_on_tenpai: true,
            uma,
            oka: true,
            round_final_points: false,
        }
    }

    /// The rules of Mahjong Soul's ranked rooms.
    pub fn mjsoul(mode: Mode) -> Rules {
        Rules {
            allows_ron_on_ankan_for_kokushi_musou: true,
            dealer_first_discard_is_tedashi: true,
            sanchaho_is_draw: false,
            is_kokushi_musou_13machi_double: true,
            is_suuankou_tanki_double: true,
            is_junsei_chuurenpoutou_double: true,
            is_daisuushii_double: true,
            yakuman_pao_is_liability_only: true,
            uma: match mode.players {
                Players::Four => array_vec![15, 5, -5, -15],
                Players::Three => array_vec![15, 0, -15],
            },
            oka: false,
            ..Rules::tenhou(mode)
        }
    }

    /// How many play.
    #[inline]
    pub fn players(&self) -> Players {
        self.mode.players
    }

    /// All the tiles in play.
    #[inline]
    pub fn tile_set(&self) -> Hand {
        Hand::full_set(self.players().kinds(), self.red_fives)
    }

    /// The position at which a game begins.
    pub fn opening(&self) -> Position {
        Position {
            scores: PerSeat::from_fn(self.players(), |_| self.start_points),
            ..Position::default()
        }
    }

    /// Checks the numbers, for rules that come from outside.
    pub fn check(&self) -> Result<(), BadRule> {
        let fail = |option, requirement: String| Err(BadRule { option, requirement });
        for (option, Points(points)) in
            [("start_points", self.start_points), ("target_points", self.target_points)]
        {
            if !(0..=1_000_000).contains(&points) || points % 100 != 0 {
                return fail(
                    option,
                    format!("be a multiple of 100 from 0 to 1000000, not {points}"),
                );
            }
        }
        if self.sudden_death_winds > 3 {
            return fail(
                "sudden_death_winds",
                format!("be from 0 to 3, not {}", self.sudden_death_winds),
            );
        }
        let places = self.players().count();
        if self.uma.len() != places {
            return fail(
                "uma",
                format!("have {places} numbers in mode {}, not {}", self.mode, self.uma.len()),
            );
        }
        if self.uma.iter().any(|uma| uma.unsigned_abs() > 999) {
            return fail(
                "uma",
                "be in thousands of points, from -999 to 999: write 20 for 20000".into(),
            );
        }
        Ok(())
    }
}

impl Default for Rules {
    /// A four-player hanchan by Tenhou's rules.
    fn default() -> Rules {
        Rules::tenhou(Mode::default())
    }
}

/// A named set of rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display)]
pub enum Preset {
    /// [`Rules::tenhou`].
    #[default]
    #[display("tenhou")]
    Tenhou,
    /// [`Rules::mjsoul`].
    #[display("mjsoul")]
    Mjsoul,
}

impl Preset {
    /// The preset's rules for a mode.
    pub fn rules(self, mode: Mode) -> Rules {
        match self {
            Preset::Tenhou => Rules::tenhou(mode),
            Preset::Mjsoul => Rules::mjsoul(mode),
        }
    }
}

impl FromStr for Preset {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Preset, UnknownName> {
        choose("preset", name, [Preset::Tenhou, Preset::Mjsoul])
    }
}
