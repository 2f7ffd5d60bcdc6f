//! Riichi agents, and duplicate matches between them.
//!
//! ```
//! use shiai_agents::{BotKind, Match};
//! use shiai_riichi::Rules;
//!
//! let report = Match::new(Rules::default(), vec![BotKind::Greedy, BotKind::Random], 40, 0)?.run(|_| {})?;
//! assert_eq!(report.games, 40);
//! assert!(report.agents[0].mean_rank.mean < 1.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
pub mod batch;
mod bots;
mod entrant;
pub mod features;
mod matches;
mod outside;
mod prefetch;

pub use agent::{Agent, play};
pub use bots::{Bot, BotKind, Dilemma, Greedy, Random, SCHEMA, Sensei, Style, Tsumogiri};
pub use entrant::{BadAgent, Entrant, Loader, Player, missing_kind, provide_python};
pub use matches::{
    AgentReport, BadMatch, Counts, FaultReport, Finding, Match, MatchError, RankVariance, Report,
    Verdict,
};
pub use outside::criteria::{CRITERIA, find_criteria};
#[cfg(feature = "onnx")]
pub use outside::network;
pub use outside::{Ask, Chair, Clock, Driver, Fault, Options};
pub use prefetch::prefetch;
pub use shiai_eval::Estimate;
pub use shiai_odds::{DiscardOdds, Odds};
