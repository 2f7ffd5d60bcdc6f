//! DOOM as a [`Game`](shiai_criteria::Game) for agents that read criteria.
//!
//! This crate holds no engine. [`Doom`] plays on any [`Engine`], and the Python package has one
//! over ViZDoom. The [`Level`] reaches the agent through one visibility filter. From what that
//! lets through, the agent keeps a map, finds routes, works doors, lifts and switches, and aims.
//!
//! ```
//! use shiai_criteria::{Agent, Backend, Criteria};
//! use shiai_doom::{CRITERIA, Options, SCHEMA};
//!
//! let options = Options::parse([("skill", "4"), ("knows_map", "true")])?;
//! assert!(options.knows_map);
//! for (_name, text) in CRITERIA {
//!     assert!(Agent::new(Criteria::parse(text, &SCHEMA)?, Backend::Rules)?.unread().is_empty());
//! }
//! # Ok::<(), shiai_criteria::Error>(())
//! ```

mod engine;
mod facts;
mod game;
mod geometry;
mod level;
mod mind;
mod options;
mod picture;
mod schema;
mod senses;
mod state;
mod thing;
mod trigger;

pub use engine::{
    Engine, EngineError, Frame, Heights, Input, Label, Player, TICS_PER_SECOND, Tic, View,
};
pub use game::Doom;
pub use glam::Vec2;
pub use level::{BadWad, Level, Wad};
pub use options::{Launch, Options};
pub use schema::SCHEMA;
pub use thing::Class;

/// The bundled criteria: each one's name and file.
pub const CRITERIA: [(&str, &str); 3] = [
    ("doom-article", include_str!("../criteria/doom-article.toml")),
    ("doom-exit", include_str!("../criteria/doom-exit.toml")),
    ("doom-clear", include_str!("../criteria/doom-clear.toml")),
];
