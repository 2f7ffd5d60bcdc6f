//! The environments that can be played by criteria.

mod cart_pole;
mod riichi;

use std::time::Duration;

use serde_json::Value;
use shiai_criteria::{Agent, Backend, Criteria, Error, Figures, Games, Picture, Result, Schema};
use shiai_gym::{Frame, Options};
use shiai_riichi::choose;

use super::extras;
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

/// Each option with its value as it was typed.
fn as_text(options: &Options) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    options.iter().map(|(name, value)| (name.clone(), text(value))).collect()
}

fn setup(cause: impl ToString) -> Error {
    Error::Setup(cause.to_string())
}

fn picture(frame: Frame) -> Picture {
    Picture { width: frame.width(), height: frame.height(), rgb: frame.into_rgb() }
}

fn doom(options: Options) -> Result<Venue> {
    let pairs = as_text(&options);
    let read = shiai_doom::Options::parse(pairs.iter().map(|(name, value)| (&**name, &**value)))?;
    Ok(Venue {
        id: "shiai/Doom-v0".into(),
        options,
        games: Games::new(Box::new(move || (extras("DOOM", "doom")?.doom)(&pairs))),
        pace: Duration::from_secs(read.frame_skip.into()) / shiai_doom::TICS_PER_SECOND,
        reward_threshold: None,
        is_truncated: |figures| figures["exited"] != true && figures["died"] != true,
        race_episodes: 32,
        schema: &shiai_doom::SCHEMA,
        bundled: &shiai_doom::CRITERIA,
    })
}

impl Venue {
    /// No game is started yet.
    pub fn describe(id: &str, options: Options) -> Result<Venue> {
        let bare = id.trim_start_matches("shiai.gym:").trim_start_matches("shiai/");
        let known = ["CartPole-v0", "CartPole-v1", "Doom-v0", "Riichi-v0"];
        match choose("environment for criteria", bare, known).map_err(setup)? {
            "Doom-v0" => doom(options),
            "Riichi-v0" => riichi::venue(options),
            id => cart_pole::venue(id, options),
        }
    }

    /// Starts the first game, so that what keeps it from starting is said at once.
    pub fn open(id: &str, options: Options) -> Result<Venue> {
        let venue = Venue::describe(id, options)?;
        venue.games.with(|_| Ok(())).map(|()| venue)
    }

    /// The agent for bundled criteria or a file. It warns of each sentence that has no effect.
    pub fn agent(&self, name: &str, backend: Backend) -> Result<Agent> {
        let criteria = shiai_agents::find_criteria(name, self.bundled, self.schema);
        let agent = criteria.and_then(|criteria: Criteria| Agent::new(criteria, backend));
        let agent = agent.map_err(|error| setup(format!("{name}: {error}")))?;
        for unread in agent.unread() {
            eprintln!("warning: {}", harmless(&format!("{name}: {unread}")));
        }
        Ok(agent)
    }
}
