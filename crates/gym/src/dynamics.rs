//! The one definition of a Rust environment.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Actions, Error, Frame, Options, Random, Result, SinCos, Spec};

/// The rules of an environment. The value itself holds the settings, and each of its fields is an
/// option by that name. A [`Simulation`](crate::Simulation) or a [`Batch`](crate::Batch) holds the
/// states, and does the seeding, checking, time limits and saving.
#[doc = include_str!("../../../docs/new-environment.md")]
pub trait Dynamics: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// All that changes: `[f64; N]`.
    type State: Numbers<f64>;
    /// What the agent sees: `[f32; N]`.
    type Observation: Numbers<f32>;
    /// `i64` for a discrete action, or `[f64; N]` for a continuous one.
    type Action: Input;

    /// The spaces and the texts. The id and the limits come from its [`Entry`](crate::Entry).
    fn spec(&self) -> Spec;

    /// The first state of an episode. It must not fail without options.
    fn start(&self, random: &mut (impl Random + ?Sized), options: &Options) -> Result<Self::State>;

    /// What chance does to the state before each step, if anything.
    fn disturb(&self, _state: &mut Self::State, _random: &mut (impl Random + ?Sized)) {}

    /// An angle whose sine and cosine [`Dynamics::step`] is to get. Up to a quarter of a radian, a
    /// batch computes those several times faster than `f64::sin_cos`.
    #[inline(always)]
    fn small_angle(&self, _state: Self::State) -> f64 {
        0.0
    }

    /// The next state, the reward, and whether the task is over. The action is in its space.
    /// If this is `#[inline(always)]` and has no calls or loops, a batch vectorises it.
    fn step(
        &self,
        state: Self::State,
        action: Self::Action,
        sin_cos: SinCos,
    ) -> (Self::State, f64, bool);

    /// The reward in place of `reward`, when the task is over and has been over before.
    fn reward_past_end(&self, reward: f64) -> f64 {
        reward
    }

    /// What the agent sees of a state.
    fn observe(&self, state: Self::State) -> Self::Observation;

    /// A picture of a state, which a [`Canvas`](crate::Canvas) helps to make.
    fn draw(&self, state: Self::State) -> Frame;
}

/// An array of up to 32 numbers.
pub trait Numbers<T>:
    Copy + Default + AsRef<[T]> + AsMut<[T]> + Serialize + DeserializeOwned + Send + Sync
{
    /// How many.
    const LEN: usize;
}

impl<T: Copy + Send + Sync, const N: usize> Numbers<T> for [T; N]
where
    [T; N]: Default + Serialize + DeserializeOwned,
{
    const LEN: usize = N;
}

/// An action as [`Dynamics::step`] takes it.
pub trait Input: Copy {
    /// Each of the actions, or none if they are of the other kind.
    fn each(actions: Actions<'_>) -> &[Self];
}

impl Input for i64 {
    fn each(actions: Actions<'_>) -> &[i64] {
        if let Actions::Discrete(all) = actions { all } else { &[] }
    }
}

impl<const N: usize> Input for [f64; N] {
    fn each(actions: Actions<'_>) -> &[[f64; N]] {
        if let Actions::Continuous(all) = actions { all.as_chunks().0 } else { &[] }
    }
}

/// The number that an option of a reset gives, or else the default.
pub fn number(options: &Options, name: &str, default: f64) -> Result<f64> {
    let Some(value) = options.get(name) else { return Ok(default) };
    let bad = || Error::Setup(format!("the option {name} must be a finite number, not {value}"));
    value.as_f64().ok_or_else(bad)
}
