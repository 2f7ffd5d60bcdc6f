//! Many environments of one kind, stepped in one call.

use std::iter;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::trig::{exact, quick};
use crate::{Actions, Dynamics, Error, Frame, Input, Numbers, Options, Result, Rng, Spec, stored};

/// The most environments in a batch.
const MOST: usize = 1 << 22;
/// Environments are stepped in blocks, so that a set of them is a `u64`.
const BLOCK: usize = 64;

/// When an environment whose episode is over starts the next. These are Gymnasium's modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Autoreset {
    /// In the next step, which ignores its action and earns nothing.
    #[default]
    NextStep,
    /// At once. The last observation goes to [`Outputs::finals`].
    SameStep,
    /// When the caller resets it, which must be before the next step.
    Disabled,
}

/// How a reset seeds a batch.
#[derive(Clone, Copy, Debug)]
pub enum Seeds<'a> {
    /// The generators go on as they are.
    Keep,
    /// Environment `i` gets this seed plus `i`, as in Gymnasium's `SyncVectorEnv`.
    From(u128),
    /// Each environment gets its own seed, or keeps its generator.
    Each(&'a [Option<u128>]),
    /// One generator starts the episodes of all, as in Gymnasium's NumPy CartPole. The options of
    /// this reset then hold for the later episodes too.
    Shared(u128),
}

/// Where a step writes. Each has one row for each environment.
pub struct Outputs<'a> {
    /// What each sees next.
    pub observations: &'a mut [f32],
    /// What each earned.
    pub rewards: &'a mut [f64],
    /// Whether its task is over.
    pub terminated: &'a mut [bool],
    /// Whether its time is up.
    pub truncated: &'a mut [bool],
    /// With [`Autoreset::SameStep`], gains the last observation of each episode that ended.
    pub finals: &'a mut Vec<f32>,
}

/// Many environments of one kind. Each follows the trajectory that it would follow alone.
pub trait Batch: Send + Sync {
    /// What each environment is.
    fn spec(&self) -> &Spec;

    /// How many there are.
    fn count(&self) -> usize;

    /// How many numbers an observation has.
    fn width(&self) -> usize;

    /// Starts an episode in each environment, or in those that `mask` picks.
    fn reset(&mut self, seeds: Seeds, mask: Option<&[bool]>, options: &Options) -> Result<()>;

    /// What they all see, row after row.
    fn observations(&self) -> Result<Vec<f32>>;

    /// Takes an action in each. Panics if the outputs have other sizes than the batch.
    fn step(&mut self, actions: Actions, outputs: Outputs) -> Result<()>;

    /// A picture of each.
    fn draw(&self) -> Result<Vec<Frame>>;

    /// The whole state, the random generators included.
    fn save(&self) -> Vec<u8>;

    /// Goes back to what [`Batch::save`] gave, on a batch of the same id and count.
    fn restore(&mut self, saved: &[u8]) -> Result<()>;
}

/// The [`Batch`] of some [`Dynamics`].
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Runner<D: Dynamics> {
    #[serde(skip)]
    spec: Spec,
    dynamics: D,
    autoreset: Autoreset,
    limit: u32,
    /// Empty until the first reset.
    states: Vec<D::State>,
    steps: Vec<u32>,
    /// For each block, the environments that wait for a new episode.
    waiting: Vec<u64>,
    rngs: Vec<Rng>,
    /// With [`Seeds::Shared`], the generator and the options as JSON.
    shared: Option<(Rng, String)>,
}

/// The set of the flags that are raised, of up to [`BLOCK`].
#[inline(always)]
fn set_of(flags: &[bool]) -> u64 {
    let (eights, rest) = flags.as_chunks::<8>();
    let rest = rest.iter().rev().fold(0, |set, &flag| set << 1 | u64::from(flag));
    // The product gathers the low bit of each byte in the top byte.
    let gather = |eight: &[bool; 8]| {
        u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    eights.iter().rev().fold(rest, |set, eight| set << 8 | gather(eight))
}

#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// Steps one block, and returns the set of those whose task is over or whose time is up. Those in
/// `idle` are about to be restarted, so their results need not be right.
#[multiversion(targets("x86_64+avx2+bmi1"))]
fn step_block<D: Dynamics>(
    (dynamics, limit, idle): (&D, u32, u64),
    actions: &[D::Action],
    states: &mut [D::State],
    steps: &mut [u32],
    rewards: &mut [f64],
    terminated: &mut [bool],
    truncated: &mut [bool],
) -> u64 {
    let n = actions.len().min(BLOCK);
    let (states, rewards, terminated) = (&mut states[..n], &mut rewards[..n], &mut terminated[..n]);
    // The processor overlaps the rounds of two short loops better than those of one long one.
    let (mut sines, mut cosines, mut unsure) = ([0.0; BLOCK], [0.0; BLOCK], [false; BLOCK]);
    for i in 0..n {
        let (found, is_sure) = quick(dynamics.small_angle(states[i]));
        ((sines[i], cosines[i]), unsure[i]) = (found, !is_sure);
    }
    for i in members(set_of(&unsure) & !idle) {
        (sines[i], cosines[i]) = exact(dynamics.small_angle(states[i]));
    }
    for i in 0..n {
        (states[i], rewards[i], terminated[i]) =
            dynamics.step(states[i], actions[i], (sines[i], cosines[i]));
    }
    for (steps, truncated) in steps.iter_mut().zip(&mut *truncated) {
        *steps = steps.wrapping_add(1);
        *truncated = *steps >= limit;
    }
    set_of(terminated) | set_of(truncated)
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn observe<D: Dynamics>(dynamics: &D, states: &[D::State], rows: &mut [f32]) {
    for (row, &state) in rows.chunks_exact_mut(D::Observation::LEN).zip(states) {
        row.copy_from_slice(dynamics.observe(state).as_ref());
    }
}

impl<D: Dynamics> Runner<D> {
    pub fn new(spec: Spec, dynamics: D, count: usize, autoreset: Autoreset) -> Result<Runner<D>> {
        if !(1..=MOST).contains(&count) {
            return Err(Error::Setup(format!("a batch has 1 to {MOST} environments, not {count}")));
        }
        Ok(Runner {
            limit: spec.max_episode_steps.unwrap_or(u32::MAX),
            spec,
            dynamics,
            autoreset,
            states: Vec::new(),
            steps: vec![0; count],
            waiting: vec![0; count.div_ceil(BLOCK)],
            rngs: iter::repeat_with(Rng::unseeded).take(count).collect(),
            shared: None,
        })
    }

    fn started(&self) -> Result<&[D::State]> {
        if self.states.is_empty() { Err(Error::not_reset()) } else { Ok(&self.states) }
    }

    /// Starts an episode in each of these environments.
    fn start(&mut self, chosen: &[usize], options: &Options) -> Result<()> {
        let shared = self.shared.as_ref().map(|(rng, _)| rng.clone());
        for (index, &i) in chosen.iter().enumerate() {
            self.steps[i] = 0;
            self.states[i] = match &shared {
                None => self.dynamics.start(&mut self.rngs[i], options)?,
                Some(rng) => {
                    let mut column = rng.column(index, chosen.len());
                    let state = self.dynamics.start(&mut column, options)?;
                    if let (0, Some((rng, _))) = (index, &mut self.shared) {
                        *rng = column.rng;
                    }
                    state
                }
            };
        }
        Ok(())
    }
}

impl<D: Dynamics> Batch for Runner<D> {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn count(&self) -> usize {
        self.steps.len()
    }

    fn width(&self) -> usize {
        D::Observation::LEN
    }

    fn reset(&mut self, seeds: Seeds, mask: Option<&[bool]>, options: &Options) -> Result<()> {
        let count = self.count();
        let fits = |what: &str, len: usize| match len == count {
            true => Ok(()),
            false => Err(Error::Setup(format!("got {len} {what} for {count} environments"))),
        };
        if let Seeds::Each(each) = seeds {
            fits("seeds", each.len())?;
        }
        mask.map_or(Ok(()), |mask| fits("flags in the reset mask", mask.len()))?;
        let chosen: Vec<_> = (0..count).filter(|&i| mask.is_none_or(|mask| mask[i])).collect();
        if chosen.len() < count {
            self.started()?;
        }
        // Bad options are found out before anything changes.
        self.dynamics.start(&mut Rng::new(0), options)?;

        let shared = match seeds {
            Seeds::Keep => self.shared.take().map(|(rng, _)| rng),
            Seeds::Shared(seed) => Some(Rng::new(seed)),
            Seeds::From(_) | Seeds::Each(_) => None,
        };
        self.shared = shared.map(|rng| (rng, serde_json::Value::from(options.clone()).to_string()));
        for &i in &chosen {
            let seed = match seeds {
                Seeds::Keep => None,
                Seeds::From(first) | Seeds::Shared(first) => Some(first.wrapping_add(i as u128)),
                Seeds::Each(each) => each[i],
            };
            if let Some(seed) = seed {
                self.rngs[i] = Rng::new(seed);
            }
            self.waiting[i / BLOCK] &= !(1 << (i % BLOCK));
        }
        self.states.resize(count, D::State::default());
        self.start(&chosen, options)
    }

    fn observations(&self) -> Result<Vec<f32>> {
        let mut rows = vec![0.0; self.count() * D::Observation::LEN];
        observe(&self.dynamics, self.started()?, &mut rows);
        Ok(rows)
    }

    fn step(&mut self, actions: Actions, outputs: Outputs) -> Result<()> {
        let Outputs { observations, rewards, terminated, truncated, finals } = outputs;
        let count = self.started()?.len();
        let sizes = [observations.len(), rewards.len(), terminated.len(), truncated.len()];
        assert_eq!(sizes, [count * D::Observation::LEN, count, count, count]);
        self.spec.action_space.check(actions, count)?;
        if self.autoreset == Autoreset::Disabled
            && let Some(block) = self.waiting.iter().position(|&set| set != 0)
        {
            let index = block * BLOCK + self.waiting[block].trailing_zeros() as usize;
            return Err(Error::ResetNeeded(format!(
                "the episode of environment {index} is over and autoreset is disabled: reset it first"
            )));
        }

        let mut restarts = Vec::with_capacity(count / 8);
        for (block, actions) in D::Action::each(actions).chunks(BLOCK).enumerate() {
            let (first, idle) = (block * BLOCK, self.waiting[block]);
            let span = first..first + actions.len();
            let states = &mut self.states[span.clone()];
            for (i, (state, rng)) in states.iter_mut().zip(&mut self.rngs[first..]).enumerate() {
                if idle >> i & 1 == 0 {
                    self.dynamics.disturb(state, rng);
                }
            }
            let done = step_block(
                (&self.dynamics, self.limit, idle),
                actions,
                states,
                &mut self.steps[span.clone()],
                &mut rewards[span.clone()],
                &mut terminated[span.clone()],
                &mut truncated[span],
            );
            if self.autoreset == Autoreset::SameStep {
                for i in members(done) {
                    finals.extend_from_slice(self.dynamics.observe(states[i]).as_ref());
                    restarts.push(first + i);
                }
            } else {
                self.waiting[block] = done & !idle;
                for i in members(idle).map(|i| first + i) {
                    (rewards[i], terminated[i], truncated[i]) = (0.0, false, false);
                    restarts.push(i);
                }
            }
        }
        if !restarts.is_empty() {
            let kept = self.shared.as_ref().and_then(|(_, json)| serde_json::from_str(json).ok());
            self.start(&restarts, &kept.unwrap_or_default())?;
        }
        observe(&self.dynamics, &self.states, observations);
        Ok(())
    }

    fn draw(&self) -> Result<Vec<Frame>> {
        Ok(self.started()?.iter().map(|&state| self.dynamics.draw(state)).collect())
    }

    fn save(&self) -> Vec<u8> {
        stored::save(&self.spec.id, self)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let (saved, count): (Self, _) = (stored::restore(&self.spec.id, saved)?, self.count());
        if saved.count() != count {
            let found = saved.count();
            return Err(Error::Setup(format!(
                "the saved batch has {found} environments, not {count}"
            )));
        }
        let last_block = (count - 1) % BLOCK;
        if ![0, count].contains(&saved.states.len())
            || (saved.rngs.len(), saved.waiting.len()) != (count, self.waiting.len())
            || saved.waiting.last().is_some_and(|set| set >> last_block > 1)
        {
            return Err(stored::damaged());
        }
        *self = Runner { spec: self.spec.clone(), ..saved };
        Ok(())
    }
}
