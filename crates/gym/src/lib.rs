//! Environments for one agent.
//!
//! An [`Env`] is anything that can be reset, stepped and drawn, whether Rust or a [`Host`] runs it.
//! [`make`] opens one by its id, and [`play`] runs an [`Agent`] through an episode of it. An
//! environment in Rust is written once, as [`Dynamics`], which gives both a [`Simulation`] and a
//! [`Batch`].
//!
//! ```
//! use shiai_gym::{Action, Options, make};
//!
//! let mut env = make("CartPole-v1", &Options::new())?;
//! env.reset(Some(42))?;
//! assert_eq!(env.observation()?[0], 0.027395604); // as in Gymnasium
//! let mut steps = 1;
//! while !env.step(&Action::Discrete(1))?.done() {
//!     steps += 1;
//! }
//! assert_eq!((steps, env.draw()?.width()), (10, 600));
//! # Ok::<(), shiai_gym::Error>(())
//! ```

mod batch;
mod canvas;
mod classic;
mod dynamics;
mod env;
mod episode;
mod error;
mod frame;
mod random;
mod registry;
mod single;
mod space;
mod stored;
mod thumbnail;
mod trig;
mod video;
#[cfg(feature = "window")]
mod window;

pub use batch::{Autoreset, Batch, Outputs, Seeds};
pub use canvas::{Canvas, Point};
pub use dynamics::{Dynamics, Input, Numbers, number};
pub use env::{Env, Options, Spec, Step};
pub use episode::{Agent, Episode, Moment, RandomAgent, mean_return, play};
pub use error::{Error, Result};
pub use frame::{Colour, Frame};
pub use random::{Random, Rng};
pub use registry::{BUILT_IN, Entry, Host, bare_id, host, ids, make, provide_host};
pub use single::Simulation;
pub use space::{Action, Actions, Space};
pub use thumbnail::thumbnail;
pub use trig::SinCos;
pub use video::Video;
#[cfg(feature = "window")]
pub use window::Window;
