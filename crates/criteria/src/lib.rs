//! Agents steered by sentences. This crate knows no game.
//!
//! A [`Game`] has a [`Schema`] of fields and questions. [`Criteria`] say in words when each action
//! is right, a [`Backend`] reads them beside the [`State`], and [`play`] runs the episode.
//!
//! ```
//! use shiai_criteria::*;
//!
//! static LAMP: Schema = Schema {
//!     fields: &[Field::number("light", "How bright the room is, from 0 to 100")],
//!     questions: &[Question {
//!         name: "switch",
//!         about: "What should the lamp do?",
//!         actions: &[Action::new("on", "Lights it"), Action::new("off", "Puts it out")],
//!     }],
//! };
//! let text = "goal = 'Keep the room lit.'\n[switch]\non = 'When light < 30.'\noff = 'Otherwise.'";
//! let agent = Agent::new(Criteria::parse(text, &LAMP)?, Backend::Rules)?;
//! let state = State::new(&LAMP, vec![12.0.into()], "The room is dark.".into());
//! assert_eq!(agent.decide(&state, 0)?.choices(), [Some(0)]);
//! # Ok::<(), Error>(())
//! ```

mod agent;
mod episode;
mod file;
mod game;
mod games;
#[cfg(feature = "http")]
pub mod http;
mod model;
mod rules;
pub mod tune;
mod wallet;

pub use agent::{Agent, Answer, Backend, Decision};
pub use episode::{Episode, Observer, Timing, Turn, play};
pub use file::{Criteria, Criterion, Section, VERSION};
pub use game::{
    Action, Event, Field, Figures, Game, Kind, Outcome, Picture, Question, Schema, State, Value,
};
pub use games::{Games, Opener};
pub use model::{Asked, Model, Reply, Request};
pub use rules::Unread;
pub use wallet::Wallet;

/// The result of any call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Error {
    /// Criteria, options or an installation that cannot work.
    #[error("{0}")]
    Setup(String),
    /// The game broke.
    #[error("{0}")]
    Game(String),
    /// The model gave no usable answer.
    #[error("{0}")]
    Model(String),
    /// The service turned the request down, and would do so again.
    #[error("{0}")]
    Refused(String),
    /// The model did not answer by the deadline.
    #[error("{0}")]
    Late(String),
    /// Another call would cost more than the cap allows.
    #[error("{0}")]
    Spent(String),
    /// A record, a video or a page could not be written, or a cluster gave no results.
    #[error("{0}")]
    Output(String),
    /// It was asked to stop.
    #[error("interrupted")]
    Stopped,
}
