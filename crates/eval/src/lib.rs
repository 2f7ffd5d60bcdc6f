//! Seeds and statistics for comparing agents. It knows no game.
//!
//! A run is cut into blocks, each seeded by [`derive_seed`]. [`run_in_order`] plays them on many
//! threads, or a [`Cluster`] on many machines, and hands them over in order, so nothing depends on
//! where they ran. Each block is one sample of a [`Mean`] or a [`Rate`], a [`Controlled`] mean takes
//! known luck out, and a [`Test`] says what the samples show.

mod cluster;
mod control;
mod mean;
mod order;
mod seed;
mod verdict;

pub use cluster::{Cluster, ClusterError, Scheduler, Ticket, answer};
pub use control::Controlled;
pub use mean::{Bounds, Estimate, Mean, Rate};
pub use order::run_in_order;
pub use seed::derive_seed;
pub use verdict::{Test, Verdict};
