//! What the commands know of a game, and what helps to describe one.

use std::time::Duration;

use serde_json::Value;
use shiai_criteria::{Agent, Backend, Error, Figures, Games, Picture, Schema};
use shiai_gym::{Frame, Options};

use crate::files::check_name_or_file;
use crate::output::harmless;

/// An environment with its options, ready to be played on many threads.
pub struct Venue {
    pub id: String,
    pub options: Options,
    pub games: Games,
    /// How long a person is shown each decision.
    pub pace: Duration,
    /// The mean return at which it counts as solved.
    pub reward_threshold: Option<f64>,
    /// Whether an episode with these figures ran out of time.
    pub is_truncated: fn(&Figures) -> bool,
    /// How many episodes it takes to tell two criteria apart, roughly.
    pub race_episodes: usize,
    pub schema: &'static Schema,
    /// The name and the file of each of its bundled criteria.
    pub bundled: &'static [(&'static str, &'static str)],
}

impl Venue {
    /// The agent for bundled criteria or a file. It warns of each sentence that has no effect.
    pub fn agent(&self, name: &str, backend: Backend) -> anyhow::Result<Agent> {
        check_name_or_file(name)?;
        let criteria = shiai_agents::find_criteria(name, self.bundled, self.schema);
        let agent = criteria.and_then(|criteria| Agent::new(criteria, backend));
        let agent = agent.map_err(|error| setup(format!("{name}: {error}")))?;
        for unread in agent.unread() {
            eprintln!("warning: {}", harmless(&format!("{name}: {unread}")));
        }
        Ok(agent)
    }
}

/// Each option with its value as it was typed.
pub fn as_text(options: &Options) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    options.iter().map(|(name, value)| (name.clone(), text(value))).collect()
}

pub fn setup(cause: impl ToString) -> Error {
    Error::Setup(cause.to_string())
}

pub fn picture(frame: Frame) -> Picture {
    Picture { width: frame.width(), height: frame.height(), rgb: frame.into_rgb() }
}
