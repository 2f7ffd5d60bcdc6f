//! From an id to an environment.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::classic::{Acrobot, CartPole, MountainCar, MountainCarContinuous, Pendulum};
use crate::single::Single;
use crate::{Agent, Dynamics, Env, Error, Options, Result, Simulation};

/// The environments that are written in Rust.
pub const BUILT_IN: &[Entry] = &[
    Entry::new::<CartPole>("shiai/CartPole-v0", 200, Some(195.0)),
    Entry::new::<CartPole>("shiai/CartPole-v1", 500, Some(475.0)),
    Entry::new::<MountainCar>("shiai/MountainCar-v0", 200, Some(-110.0)),
    Entry::new::<MountainCarContinuous>("shiai/MountainCarContinuous-v0", 999, Some(90.0)),
    Entry::new::<Pendulum>("shiai/Pendulum-v1", 200, None),
    Entry::new::<Acrobot>("shiai/Acrobot-v1", 500, Some(-100.0)),
];

/// An id, and how to make its environment.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// `shiai/Name-vN`.
    pub id: &'static str,
    /// An episode is truncated after this many steps.
    pub max_episode_steps: u32,
    /// The mean return at which it counts as solved.
    pub reward_threshold: Option<f64>,
    build: fn(&Entry) -> Box<dyn Simulation>,
}

impl Entry {
    /// The entry of `D` with its default settings.
    pub const fn new<D: Dynamics + Default>(
        id: &'static str,
        max_episode_steps: u32,
        reward_threshold: Option<f64>,
    ) -> Entry {
        let build = |entry: &Entry| -> Box<dyn Simulation> {
            let Entry { id, max_episode_steps, reward_threshold, .. } = *entry;
            Box::new(Single::new(id, D::default(), max_episode_steps, reward_threshold))
        };
        Entry { id, max_episode_steps, reward_threshold, build }
    }

    /// The built-in entry with this id, from which `shiai/` may be left out.
    pub fn find(id: &str) -> Option<&'static Entry> {
        BUILT_IN.iter().find(|entry| bare_id(entry.id) == bare_id(id))
    }

    /// A new environment with these settings.
    pub fn make(&self, options: &Options) -> Result<Box<dyn Simulation>> {
        let mut env = (self.build)(self);
        env.configure(options)?;
        Ok(env)
    }
}

/// An id without the prefixes that may be left out.
pub fn bare_id(id: &str) -> &str {
    id.trim_start_matches("shiai.gym:").trim_start_matches("shiai/")
}

/// A program around this crate that brings environments and agents of its own: the Python package.
pub trait Host: Send + Sync {
    /// The ids of its environments that are worth listing. It may make others too.
    fn ids(&self) -> Result<Vec<String>>;

    /// The environment of an id that is not built in.
    fn make(&self, id: &str, options: &Options) -> Result<Box<dyn Env>>;

    /// The agent for what follows `py:` in an agent's name.
    fn agent(&self, name: &str) -> Result<Box<dyn Agent>>;

    /// Its own ffmpeg program, if it has one.
    fn ffmpeg(&self) -> Option<PathBuf>;
}

static HOST: OnceLock<&dyn Host> = OnceLock::new();

/// Sets the host. The Python package calls it when it is imported.
pub fn provide_host(host: &'static dyn Host) {
    HOST.get_or_init(|| host);
}

/// The host, if there is one.
pub fn host() -> Option<&'static dyn Host> {
    HOST.get().copied()
}

/// The ids of the built-in environments, and then the host's.
pub fn ids() -> Result<Vec<String>> {
    let hosted = host().map(Host::ids).transpose()?.unwrap_or_default();
    Ok(BUILT_IN.iter().map(|entry| entry.id.into()).chain(hosted).collect())
}

/// The environment of an id: a built-in one, or else the host's.
pub fn make(id: &str, options: &Options) -> Result<Box<dyn Env>> {
    match (Entry::find(id), host()) {
        (Some(entry), _) => Ok(entry.make(options)?),
        (None, Some(host)) => host.make(id, options),
        (None, None) => {
            // Of equally near ids, the latest version is suggested.
            let known = BUILT_IN.iter().rev().map(|entry| bare_id(entry.id));
            let found = shiai_names::choose("environment", bare_id(id), known).map_err(|unknown| {
                Error::Setup(format!(
                    "{unknown}\nRiichi, DOOM, MuJoCo and Gymnasium's own need the Python package's \
                     shiai command: pip install shiai"
                ))
            })?;
            make(found, options)
        }
    }
}
