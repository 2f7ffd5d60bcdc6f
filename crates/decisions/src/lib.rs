//! Records of what a criteria agent saw and decided. This crate knows no game.
//!
//! A [`Writer`] appends an episode to a folder as it is played. A [`Shelf`] finds the episodes of a
//! folder again, and turns them into a [`page`], a Parquet table ([`export`]) or the frames of a
//! video ([`overlay`]). `docs/decisions.md` describes the files.

mod export;
mod line;
mod overlay;
pub mod page;
mod shelf;
mod writer;

pub use export::export;
pub use line::{Answer, Header, Span, Step, VERSION};
pub use overlay::overlay;
pub use shelf::{Record, Shelf};
pub use writer::Writer;

use std::fmt::Display;
use std::path::Path;

use shiai_criteria::Error;

fn failure(path: &Path, cause: impl Display) -> Error {
    Error::Output(format!("{}: {cause}", path.display()))
}
