//! What the commands need in order to run criteria: back ends, games, and a way to show records.

mod backend;
pub mod games;
pub mod shelf;

pub use backend::{BackendOptions, TimingOptions, dollars};
