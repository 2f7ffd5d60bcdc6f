//! How a command ends, and the exit status that says so.

use std::io;

use anyhow::{Error, Result};
use shiai_agents::{BadAgent, MatchError};
use shiai_arena::client::ClientError;
use shiai_names::BadPath;

/// The exit status of a command that ran to its end, or to Ctrl-C.
#[derive(Clone, Copy)]
pub enum Verdict {
    Success = 0,
    Failure = 1,
    Interrupted = 130,
}

impl Verdict {
    /// That of a command in which an agent played, and may have had a fault.
    pub fn of_play(interrupted: bool, faulted: bool) -> Verdict {
        match (interrupted, faulted) {
            (true, _) => Verdict::Interrupted,
            (false, true) => Verdict::Failure,
            (false, false) => Verdict::Success,
        }
    }
}

const WRONG_USAGE: u8 = 2;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error in how the command was called, rather than in its work. It makes it exit with 2.
pub fn usage(cause: impl std::fmt::Display) -> Error {
    Usage(cause.to_string()).into()
}

/// What could not be found or set up is wrong usage too.
fn is_usage(error: &Error) -> bool {
    error.is::<Usage>()
        || error.is::<BadPath>()
        || error.is::<BadAgent>()
        || matches!(error.downcast_ref(), Some(MatchError::Agent(_)))
        || matches!(error.downcast_ref(), Some(ClientError::Usage(_)))
        || matches!(error.downcast_ref(), Some(shiai_criteria::Error::Setup(_)))
        || matches!(error.downcast_ref(), Some(shiai_gym::Error::Setup(_)))
}

/// Prints the error, if there is one, and returns the exit status.
pub fn conclude(outcome: Result<Verdict>) -> u8 {
    let error = match outcome {
        Ok(verdict) => return verdict as u8,
        Err(error) => error,
    };
    // The reader of a pipe has seen enough.
    if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
        let mut causes: Vec<_> = error.chain().map(ToString::to_string).collect();
        // Some errors say their cause themselves.
        causes.dedup_by(|cause, effect| effect.contains(&*cause));
        eprintln!("error: {}", causes.join(": "));
    }
    if is_usage(&error) { WRONG_USAGE } else { Verdict::Failure as u8 }
}
