//! The options that say how riichi agents are run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use shiai_agents::{Entrant, Options};
use shiai_criteria::Timing;

use crate::criteria::BackendOptions;
use crate::files::check_agent;
use crate::options::seconds;
use crate::output::harmless;

#[derive(clap::Args)]
#[command(next_help_heading = "Outside agents")]
pub struct AgentOptions {
    /// Seconds that an outside agent has for an answer, and three times that for its first
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Let an MJAI process play game after game in its seat, instead of starting one for each
    #[arg(long)]
    reuse_processes: bool,
    #[command(flatten)]
    pub backend: BackendOptions,
}

impl AgentOptions {
    /// An agent that is not waited for once `stop` is raised.
    pub fn load(&self, name: &str, stop: Arc<AtomicBool>) -> Result<Entrant> {
        check_agent(name)?;
        let (timeout, reuse_processes) = (self.timeout, self.reuse_processes);
        let backend = self.backend.open(Timing::Paused)?;
        let options = Options { timeout, reuse_processes, stop, backend };
        let agent = Entrant::load(name, &options)?;
        agent.warnings().iter().for_each(|warning| eprintln!("warning: {}", harmless(warning)));
        Ok(agent)
    }
}
