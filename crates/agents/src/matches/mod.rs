//! Duplicate matches: each deal is played from every seat.

mod error;
mod lockstep;
mod logs;
mod luck;
mod outcome;
mod play;
mod remote;
mod report;
mod run;
mod setup;
mod tally;

pub use error::{BadMatch, MatchError};
pub use outcome::{Counts, FaultReport};
pub use report::{AgentReport, Finding, RankVariance, Report, Verdict};
pub use setup::Match;
