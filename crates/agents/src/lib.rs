//! Riichi agents, and duplicate matches between them.
//!
//! ```
//! use shiai_agents::{BotKind, Match};
//! use shiai_riichi::Rules;
//!
//! let report = Match::new(Rules::default(), vec![BotKind::Greedy, BotKind::Random], 40, 0)?.run(|_| {})?;
//! assert_eq!(report.games, 40);
//! assert!(report.agents[0].mean_rank().mean < 1.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod bots;
pub mod features;
mod matches;

pub use agent::{Agent, play};
pub use bots::{Bot, BotKind, Greedy, Random, Tsumogiri};
pub use matches::{AgentReport, BadMatch, LogFailure, Match, Report};
pub use shiai_odds::{DiscardOdds, Odds};
