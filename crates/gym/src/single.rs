//! One Rust environment.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::batch::Runner;
use crate::trig::sin_cos;
use crate::{
    Action, Actions, Autoreset, Batch, Dynamics, Env, Error, Frame, Input, Numbers, Options,
    Random, Result, Rng, Spec, Step, stored,
};

/// What a Rust environment offers beyond an [`Env`].
pub trait Simulation: Env {
    /// Starts an episode with the caller's random numbers, and options such as `low` and `high`.
    fn reset_with(&mut self, random: &mut dyn Random, options: &Options) -> Result<()>;

    /// Steps with the caller's random numbers.
    fn step_with(&mut self, action: Actions, random: &mut dyn Random) -> Result<Step>;

    /// Whether this episode has terminated.
    fn is_over(&self) -> bool;

    /// The physical state, once an episode has started.
    fn state(&self) -> Option<&[f64]>;

    /// Replaces the physical state.
    fn set_state(&mut self, state: &[f64]) -> Result<()>;

    /// Every setting, with its value.
    fn settings(&self) -> Options;

    /// Changes these settings. `max_episode_steps` is one more, and may be null for no limit.
    fn configure(&mut self, options: &Options) -> Result<()>;

    /// The whole state, the random generator included.
    fn save(&self) -> Vec<u8>;

    /// Goes back to what [`Simulation::save`] gave, on this or another environment of the same id.
    fn restore(&mut self, saved: &[u8]) -> Result<()>;

    /// A batch of `count` such environments, with the same settings.
    fn batch(&self, count: usize, autoreset: Autoreset) -> Result<Box<dyn Batch>>;
}

/// The [`Env`] of some [`Dynamics`].
pub(crate) struct Single<D: Dynamics> {
    spec: Spec,
    observation: D::Observation,
    now: Saved<D>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
struct Saved<D: Dynamics> {
    dynamics: D,
    state: Option<D::State>,
    steps: u32,
    is_over: bool,
    rng: Rng,
}

impl<D: Dynamics> Single<D> {
    /// It must be reset before its first step.
    pub fn new(id: &str, dynamics: D, limit: u32, reward_threshold: Option<f64>) -> Single<D> {
        let (id, max_episode_steps) = (id.into(), Some(limit));
        Single {
            spec: Spec { id, max_episode_steps, reward_threshold, ..dynamics.spec() },
            observation: Default::default(),
            now: Saved { dynamics, state: None, steps: 0, is_over: false, rng: Rng::unseeded() },
        }
    }

    fn enter(&mut self, state: D::State) {
        self.observation = self.now.dynamics.observe(state);
        self.now.state = Some(state);
    }

    fn adopt(&mut self, now: Saved<D>, max_episode_steps: Option<u32>) {
        let (id, reward_threshold) = (self.spec.id.clone(), self.spec.reward_threshold);
        self.spec = Spec { id, max_episode_steps, reward_threshold, ..now.dynamics.spec() };
        self.now = now;
        if let Some(state) = self.now.state {
            self.enter(state);
        }
    }
}

impl<D: Dynamics> Env for Single<D> {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let mut rng = seed.map_or_else(|| self.now.rng.clone(), |seed| Rng::new(seed.into()));
        self.reset_with(&mut rng, &Options::new())?;
        self.now.rng = rng;
        Ok(())
    }

    fn step(&mut self, action: &Action) -> Result<Step> {
        let mut rng = self.now.rng.clone();
        let step = self.step_with(action.into(), &mut rng)?;
        self.now.rng = rng;
        Ok(step)
    }

    fn observation(&self) -> Result<Cow<'_, [f32]>> {
        self.now.state.map(|_| self.observation.as_ref().into()).ok_or_else(Error::not_reset)
    }

    fn draw(&mut self) -> Result<Frame> {
        self.now.state.map(|state| self.now.dynamics.draw(state)).ok_or_else(Error::not_reset)
    }
}

impl<D: Dynamics> Simulation for Single<D> {
    fn reset_with(&mut self, random: &mut dyn Random, options: &Options) -> Result<()> {
        self.enter(self.now.dynamics.start(random, options)?);
        (self.now.steps, self.now.is_over) = (0, false);
        Ok(())
    }

    fn step_with(&mut self, action: Actions, random: &mut dyn Random) -> Result<Step> {
        let Saved { dynamics, state, steps, is_over, .. } = &mut self.now;
        let mut state = state.ok_or_else(Error::not_reset)?;
        self.spec.action_space.check(action, 1)?;
        dynamics.disturb(&mut state, random);
        let (state, mut reward, terminated) =
            dynamics.step(state, D::Action::each(action)[0], sin_cos(dynamics.small_angle(state)));
        if terminated && *is_over {
            reward = dynamics.reward_past_end(reward);
        }
        *is_over |= terminated;
        *steps = steps.saturating_add(1);
        let truncated = self.spec.max_episode_steps.is_some_and(|limit| *steps >= limit);
        self.enter(state);
        Ok(Step { reward, terminated, truncated })
    }

    fn is_over(&self) -> bool {
        self.now.is_over
    }

    fn state(&self) -> Option<&[f64]> {
        self.now.state.as_ref().map(AsRef::as_ref)
    }

    fn set_state(&mut self, numbers: &[f64]) -> Result<()> {
        let (mut state, len) = (D::State::default(), D::State::LEN);
        if numbers.len() != len || !numbers.iter().all(|number| number.is_finite()) {
            return Err(Error::Setup(format!("a state is {len} finite numbers, not {numbers:?}")));
        }
        state.as_mut().copy_from_slice(numbers);
        self.enter(state);
        Ok(())
    }

    fn settings(&self) -> Options {
        match serde_json::to_value(&self.now.dynamics) {
            Ok(Value::Object(settings)) => settings,
            _ => Options::new(),
        }
    }

    fn configure(&mut self, options: &Options) -> Result<()> {
        const LIMIT: &str = "max_episode_steps";
        let (mut now, mut limit) = (self.now.clone(), self.spec.max_episode_steps);
        let mut settings = self.settings();
        let known: Vec<_> = settings.keys().cloned().chain([LIMIT.into()]).collect();
        let id = &self.spec.id;
        for (name, value) in options {
            let name = shiai_names::choose("option", name, &known)
                .map_err(|unknown| Error::Setup(format!("{id}: {unknown}")))?;
            let bad = |cause| Error::Setup(format!("the option {name} of {id}: {cause}"));
            if name == LIMIT {
                let steps = Option::<std::num::NonZeroU32>::deserialize(value).map_err(bad)?;
                limit = steps.map(u32::from);
            } else {
                settings.insert(name.clone(), value.clone());
                now.dynamics = D::deserialize(&settings).map_err(bad)?;
            }
        }
        self.adopt(now, limit);
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        stored::save(&self.spec.id, &(&self.now, self.spec.max_episode_steps))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let (now, limit) = stored::restore(&self.spec.id, saved)?;
        self.adopt(now, limit);
        Ok(())
    }

    fn batch(&self, count: usize, autoreset: Autoreset) -> Result<Box<dyn Batch>> {
        Ok(Box::new(Runner::new(self.spec.clone(), self.now.dynamics.clone(), count, autoreset)?))
    }
}
