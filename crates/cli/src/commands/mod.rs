//! One module for each subcommand.

pub mod hand;
pub mod matches;
pub mod verify;
pub mod view;
