//! What only the Python package can do for the command.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use shiai_criteria::{Game, Model};
use shiai_eval::Scheduler;

/// The parts of the command that need Python. The first two fail as criteria do.
#[derive(Clone, Copy)]
pub struct Extras {
    /// Starts DOOM with these options.
    pub doom: OpenDoom,
    /// Loads the entailment model of this name, or else the default one.
    pub nli: fn(Option<&str>) -> shiai_criteria::Result<Arc<dyn Model>>,
    /// Calls the function of this name in `shiai.train` with these keywords.
    pub train: fn(&str, Value) -> anyhow::Result<Value>,
    /// Connects to Ray; the keywords are those of `shiai._ray.Scheduler`.
    pub ray: fn(Value) -> anyhow::Result<Box<dyn Scheduler>>,
}

type OpenDoom = fn(&[(String, String)]) -> shiai_criteria::Result<Box<dyn Game + Send>>;

static EXTRAS: OnceLock<Extras> = OnceLock::new();

/// Makes them available. The Python package calls it when it is imported.
pub fn provide_extras(extras: Extras) {
    EXTRAS.get_or_init(|| extras);
}

/// Or else the advice to install the `extra` that `what` needs.
pub fn extras(what: &str, extra: &str) -> Result<Extras, String> {
    let advice =
        || format!("{what} needs the Python package's shiai command: pip install 'shiai[{extra}]'");
    EXTRAS.get().copied().ok_or_else(advice)
}
