//! An agent playing episodes.

use std::ops::ControlFlow;

use serde::Serialize;
use serde_json::{Map, Value};
use shiai_eval::{Estimate, Mean, derive_seed};

use crate::{Action, Env, Result, Rng};

/// A player of any [`Env`].
pub trait Agent {
    /// An episode has just started. Any random choices in it should follow from `seed`.
    fn begin(&mut self, _env: &dyn Env, _seed: u64) -> Result<()> {
        Ok(())
    }

    /// Its action in the present state.
    fn act(&mut self, env: &dyn Env) -> Result<Action>;
}

/// Picks evenly among the legal actions.
pub struct RandomAgent(Rng);

impl Default for RandomAgent {
    fn default() -> RandomAgent {
        RandomAgent(Rng::new(0))
    }
}

impl Agent for RandomAgent {
    fn begin(&mut self, _: &dyn Env, seed: u64) -> Result<()> {
        self.0 = Rng::new(seed.into());
        Ok(())
    }

    fn act(&mut self, env: &dyn Env) -> Result<Action> {
        env.sample(&mut self.0)
    }
}

/// How an episode went, or has gone so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Episode {
    /// The seed that the environment was reset with.
    pub seed: u64,
    /// The sum of its rewards.
    #[serde(rename = "return")]
    pub total: f64,
    /// How many actions were taken.
    pub steps: u64,
    /// Whether the task was over, won or lost.
    pub terminated: bool,
    /// Whether the time was up.
    pub truncated: bool,
    /// The environment's own [figures](Env::figures), once it has ended.
    #[serde(flatten)]
    pub figures: Map<String, Value>,
}

/// What the watcher of [`play`] is shown after the reset, and after each step.
pub struct Moment<'a> {
    /// The environment.
    pub env: &'a mut dyn Env,
    /// The episode so far.
    pub episode: &'a Episode,
}

/// Plays the episode of one seed. If `watch` breaks before the end, there is no result.
///
/// ```
/// use std::ops::ControlFlow::Continue;
/// use shiai_gym::{Options, RandomAgent, make, play};
///
/// let mut env = make("MountainCar-v0", &Options::new())?;
/// let episode = play(&mut *env, &mut RandomAgent::default(), 1, |_| Ok(Continue(())))?;
/// assert_eq!(episode.map(|episode| episode.total), Some(-200.0));
/// # Ok::<(), shiai_gym::Error>(())
/// ```
pub fn play(
    env: &mut dyn Env,
    agent: &mut dyn Agent,
    seed: u64,
    mut watch: impl FnMut(Moment) -> Result<ControlFlow<()>>,
) -> Result<Option<Episode>> {
    let mut episode = Episode { seed, ..Episode::default() };
    env.reset(Some(seed))?;
    agent.begin(env, derive_seed(seed, 0))?;
    let mut flow = watch(Moment { env, episode: &episode })?;
    while flow.is_continue() {
        let action = agent.act(env)?;
        let step = env.step(&action)?;
        episode.total += step.reward;
        episode.steps += 1;
        (episode.terminated, episode.truncated) = (step.terminated, step.truncated);
        if step.done() {
            episode.figures = env.figures()?;
        }
        flow = watch(Moment { env, episode: &episode })?;
        if step.done() {
            return Ok(Some(episode));
        }
    }
    Ok(None)
}

/// The mean return with Student's 95% interval, which is infinite for a single episode.
pub fn mean_return(episodes: &[Episode]) -> Estimate {
    let mut mean = Mean::default();
    episodes.iter().for_each(|episode| mean.add(episode.total));
    mean.estimate([f64::NEG_INFINITY, f64::INFINITY])
}
