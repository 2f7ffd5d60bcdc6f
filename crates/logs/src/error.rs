//! What can be wrong with a log, and where.

use std::{fmt, io};

use shiai_riichi::Position;

/// The most that one file may hold, after decompression. A long game takes under 1 MiB.
pub const MAX_BYTES: u64 = 64 << 20;

/// A log that cannot be read, or that breaks the rules. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    /// The file cannot be read or decompressed.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The file is past [`MAX_BYTES`].
    #[error("the file holds more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// The file holds nothing.
    #[error("the file is empty")]
    Empty,
    /// The file is in no known format.
    #[error("this is not a log: not Tenhou XML, tenhou.net/6 JSON, a Mahjong Soul record or MJAI")]
    NotALog,
    /// A folder or an archive holds no log.
    #[error("no log is found in it")]
    NoLogs,
    /// The game was played under rules that shiai does not have.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// Something is wrong at one place.
    #[error("{place}: {cause}")]
    At {
        /// Where.
        place: Place,
        /// What.
        cause: String,
    },
}

/// A place in a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The round that is being played, if one has begun.
    pub round: Option<Position>,
    /// The number of the event in the file, from 1: its line in MJAI, its tag in XML, and its
    /// place in a JSON list. In tenhou.net/6 JSON it counts the round's moves.
    pub event: usize,
}

impl Place {
    pub(crate) fn error(self, cause: impl fmt::Display) -> LogError {
        LogError::At { place: self, cause: cause.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(round) = self.round {
            write!(f, "{round}, ")?;
        }
        write!(f, "event {}", self.event)
    }
}
