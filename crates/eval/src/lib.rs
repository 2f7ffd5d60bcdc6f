//! Seeds and statistics for comparing agents. It knows no game.

mod mean;
mod seed;

pub use mean::{Estimate, Sums};
pub use seed::derive_seed;
