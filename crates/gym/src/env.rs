//! What every environment offers.

use std::any::Any;
use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Action, Frame, Result, Rng, Space};

/// Named settings, of an environment or of a reset.
pub type Options = Map<String, Value>;

/// What an environment is. Texts and names are empty where they are not known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    /// The id that opens it, such as `shiai/CartPole-v1`.
    pub id: String,
    /// The task, in a sentence.
    pub summary: String,
    /// What is rewarded, in a phrase.
    pub reward: String,
    /// What it shows.
    pub observation_space: Space,
    /// A name for each number of an observation.
    pub observation_names: Vec<String>,
    /// What it takes.
    pub action_space: Space,
    /// A name for each discrete action, or for each number of a continuous one.
    pub action_names: Vec<String>,
    /// An episode is truncated after this many steps.
    pub max_episode_steps: Option<u32>,
    /// The mean return at which it counts as solved.
    pub reward_threshold: Option<f64>,
    /// The steps that a video shows in a second.
    pub fps: f64,
}

/// What came of one action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// What it earned.
    pub reward: f64,
    /// Whether the task is over, won or lost.
    pub terminated: bool,
    /// Whether the time is up.
    pub truncated: bool,
}

impl Step {
    /// Whether the episode is over, for either reason.
    pub fn done(&self) -> bool {
        self.terminated || self.truncated
    }
}

/// An environment for one agent.
pub trait Env: Any + Send + Sync {
    /// Its spaces, limits and names.
    fn spec(&self) -> &Spec;

    /// Starts an episode. A seed decides it and, given the same actions, all that follow.
    fn reset(&mut self, seed: Option<u64>) -> Result<()>;

    /// Takes an action. Steps may go on after the episode is over.
    fn step(&mut self, action: &Action) -> Result<Step>;

    /// What the agent sees now, flattened.
    fn observation(&self) -> Result<Cow<'_, [f32]>>;

    /// Which discrete actions are legal now, if not all of them always are.
    fn mask(&self) -> Result<Option<Vec<bool>>> {
        Ok(None)
    }

    /// A legal action, drawn evenly.
    fn sample(&self, rng: &mut Rng) -> Result<Action> {
        self.spec().action_space.sample(rng, self.mask()?.as_deref())
    }

    /// Named results of the episode so far, which reports give beside its return.
    fn figures(&self) -> Result<Map<String, Value>> {
        Ok(Map::new())
    }

    /// A picture of the present state. All have one size.
    fn draw(&mut self) -> Result<Frame>;
}
