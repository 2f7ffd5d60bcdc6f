//! Ctrl-C as a request to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The exit status of a command that was interrupted.
pub const STATUS: u8 = 130;

/// From its making on, Ctrl-C and SIGTERM raise a flag, and a second Ctrl-C ends the process.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> io::Result<Interrupt> {
        let raised = Arc::<AtomicBool>::default();
        flag::register_conditional_shutdown(SIGINT, STATUS.into(), raised.clone())?;
        flag::register(SIGINT, raised.clone())?;
        flag::register(SIGTERM, raised.clone())?;
        Ok(Interrupt(raised))
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}
