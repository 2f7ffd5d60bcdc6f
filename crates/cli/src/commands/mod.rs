//! One module for each subcommand.

pub mod convert;
pub mod dataset;
pub mod hand;
pub mod matches;
pub mod verify;
pub mod view;
