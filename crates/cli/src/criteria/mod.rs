//! What the commands need in order to run criteria: back ends, games, and a way to show records.

mod backend;
mod games;
pub mod shelf;

use std::sync::{Arc, OnceLock};

use shiai_criteria::{Error, Game, Model, Result};

pub use backend::{BackendOptions, TimingOptions, dollars};
pub use games::Venue;

use crate::usage;

/// What criteria need Python for.
#[derive(Clone, Copy)]
pub struct Extras {
    /// Starts DOOM with these options.
    pub doom: OpenDoom,
    /// Loads the entailment model of this name, or else the default one.
    pub nli: fn(Option<&str>) -> Result<Arc<dyn Model>>,
}

type OpenDoom = fn(&[(String, String)]) -> Result<Box<dyn Game + Send>>;

static EXTRAS: OnceLock<Extras> = OnceLock::new();

/// Makes DOOM and the `nli` back end available. The Python package calls it when it is imported.
pub fn provide_extras(extras: Extras) {
    EXTRAS.get_or_init(|| extras);
}

fn extras(what: &str, extra: &str) -> Result<Extras> {
    let advice =
        format!("{what} needs the Python package's shiai command: pip install 'shiai[{extra}]'");
    EXTRAS.get().copied().ok_or(Error::Setup(advice))
}

/// What could not be set up is wrong usage; anything else is a failure of the work.
pub fn blame(error: Error) -> anyhow::Error {
    if matches!(error, Error::Setup(_)) { usage(error) } else { error.into() }
}
