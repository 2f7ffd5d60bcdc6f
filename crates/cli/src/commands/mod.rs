//! One module for each subcommand.

pub mod arena;
pub mod bot;
pub mod convert;
pub mod dataset;
pub mod envs;
pub mod hand;
pub mod matches;
pub mod play;
pub mod verify;
pub mod view;
