//! Why a match cannot begin, or go on.

use std::path::PathBuf;

use shiai_eval::ClusterError;

use crate::entrant::BadAgent;

pub(super) const MAX_GAMES: u64 = 1_000_000_000_000;

/// A match that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadMatch {
    /// The agents do not fill the seats.
    #[error(
        "{agents} agents do not fill {seats} seats: give one for each seat, or two for one against copies of the other"
    )]
    Agents {
        /// How many were given.
        agents: usize,
        /// How many play.
        seats: usize,
    },
    /// No games, or more than [`MAX_GAMES`](crate::Match::MAX_GAMES).
    #[error("a match has from 1 to {MAX_GAMES} games")]
    Games,
    /// A first block past the last that a match can have.
    #[error("the first block must be under {MAX_GAMES}")]
    Block,
    /// A margin that is no difference of rank.
    #[error("the margin must be from 0.001 to 1")]
    Margin,
    /// A sequential test of one agent.
    #[error("there is nothing to decide about an agent that plays itself")]
    NothingToDecide,
}

/// Why a match could not go on.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    /// An agent cannot play at all.
    #[error(transparent)]
    Agent(#[from] BadAgent),
    /// A log cannot be written, or another file is in its place.
    #[error("{path}: {cause}")]
    Log {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// The cluster failed.
    #[error(transparent)]
    Cluster(#[from] ClusterError),
}
