//! What the commands need in order to run criteria: back ends, games, and a way to show records.

mod backend;
mod games;
pub mod shelf;

use shiai_criteria::{Error, Result};

pub use backend::{BackendOptions, TimingOptions, dollars};
pub use games::Venue;

use crate::extras::Extras;
use crate::usage;

fn extras(what: &str, extra: &str) -> Result<Extras> {
    crate::extras::extras(what, extra).map_err(Error::Setup)
}

/// What could not be set up is wrong usage; anything else is a failure of the work.
pub fn blame(error: Error) -> anyhow::Error {
    if matches!(error, Error::Setup(_)) { usage(error) } else { error.into() }
}
