//! How many play, and for how long.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use shiai_names::{UnknownName, choose};

use crate::seat::Players;

/// How long a game lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Length {
    /// One round, whatever its result.
    Single,
    /// The east wind (tonpuusen).
    East,
    /// The east and south winds (hanchan).
    #[default]
    Half,
}

/// The number of players and the length of a game, written like `4p-red-half`.
///
/// ```
/// use shiai_riichi::{Length, Mode, Players};
///
/// assert_eq!("3p-red-east".parse(), Ok(Mode { players: Players::Three, length: Length::East }));
/// assert!("4p-red-hanchan".parse::<Mode>().is_err());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub struct Mode {
    /// How many play.
    pub players: Players,
    /// For how long.
    pub length: Length,
}

impl Mode {
    /// Every mode: four players and then three, each from the shortest game to the longest.
    pub const ALL: [Mode; 6] = [
        Mode { players: Players::Four, length: Length::Single },
        Mode { players: Players::Four, length: Length::East },
        Mode { players: Players::Four, length: Length::Half },
        Mode { players: Players::Three, length: Length::Single },
        Mode { players: Players::Three, length: Length::East },
        Mode { players: Players::Three, length: Length::Half },
    ];
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str((*self).into())
    }
}

impl FromStr for Mode {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Mode, UnknownName> {
        choose("mode", name, Mode::ALL)
    }
}

impl TryFrom<String> for Mode {
    type Error = UnknownName;

    fn try_from(name: String) -> Result<Mode, UnknownName> {
        name.parse()
    }
}

impl From<Mode> for &'static str {
    fn from(mode: Mode) -> &'static str {
        let names = match mode.players {
            Players::Four => ["4p-red-single", "4p-red-east", "4p-red-half"],
            Players::Three => ["3p-red-single", "3p-red-east", "3p-red-half"],
        };
        names[mode.length as usize]
    }
}
