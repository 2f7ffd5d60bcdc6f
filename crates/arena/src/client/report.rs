//! What a client tells of its games.

use serde::Serialize;
use shiai_agents::Fault;
use shiai_riichi::Points;

/// A game that was played to its end.
#[derive(Clone, Debug, Serialize)]
pub struct Played {
    /// Its id, if the arena tells it.
    pub game_uuid: Option<String>,
    /// What the arena committed to at the start, which the game's log should repeat.
    pub wall_commitment: Option<String>,
    /// The bot's seat, from 0.
    pub seat: usize,
    /// Its place, from 1.
    pub rank: u8,
    /// The final scores by seat.
    pub scores: Vec<Points>,
    /// The decisions that the agent failed to make, or that the arena did not accept.
    pub faults: u32,
}

impl Played {
    /// The end of the line about it.
    fn fault_count(&self) -> String {
        match self.faults {
            0 => String::new(),
            1 => ", after 1 fault".into(),
            faults => format!(", after {faults} faults"),
        }
    }
}

/// What a [`Client`](super::Client) has done.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// Whether the arena has shown that it counts as validated: it passed, or played a ranked game.
    pub validated: bool,
    /// Its ranked games.
    pub games: Vec<Played>,
    /// Whether it was told to stop.
    pub interrupted: bool,
}

/// News for whoever watches a [`Client`](super::Client).
#[derive(Clone, Copy, Debug)]
pub enum Note<'a> {
    /// The bot has passed validation in this game.
    Validated(&'a Played),
    /// A ranked game has ended.
    Played(&'a Played),
    /// The first fault of a game.
    Fault(&'a Fault),
    /// The connection failed for this reason, and is tried again.
    Retrying(&'a str),
}

impl std::fmt::Display for Note<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Note::Validated(game) => write!(f, "validation passed{}", game.fault_count()),
            Note::Played(game @ Played { game_uuid, seat, rank, scores, .. }) => {
                write!(f, "place {rank} of {} with {} points", scores.len(), scores[*seat].0)?;
                game_uuid
                    .iter()
                    .try_for_each(|uuid| write!(f, " in game {}", uuid.escape_debug()))?;
                f.write_str(&game.fault_count())
            }
            Note::Fault(Fault { cause, stderr, .. }) => {
                write!(f, "{}", format!("fault: {cause}\n{stderr}").trim_end())
            }
            Note::Retrying(cause) => write!(f, "{cause}; reconnecting"),
        }
    }
}
