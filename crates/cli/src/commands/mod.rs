//! One module for each subcommand.

pub mod arena;
pub mod bot;
pub mod completions;
pub mod convert;
pub mod criteria;
pub mod dataset;
pub mod envs;
pub mod export;
pub mod hand;
pub mod matches;
pub mod play;
pub mod train;
pub mod tune;
pub mod verify;
pub mod view;
