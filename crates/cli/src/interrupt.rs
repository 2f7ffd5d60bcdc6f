//! Ctrl-C as a request to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The exit status of a command that was interrupted.
pub const STATUS: u8 = 130;

/// From its making on, Ctrl-C and SIGTERM raise a flag, and a later Ctrl-C ends the process.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> io::Result<Interrupt> {
        let [raised, armed] = <[Arc<AtomicBool>; 2]>::default();
        flag::register_conditional_shutdown(SIGINT, STATUS.into(), armed.clone())?;
        flag::register(SIGINT, raised.clone())?;
        flag::register(SIGTERM, raised.clone())?;
        // Wrappers such as `timeout` pass one Ctrl-C on twice, so the second must come later.
        let watched = raised.clone();
        thread::Builder::new().spawn(move || {
            while !armed.load(Relaxed) {
                let was_raised = watched.load(Relaxed);
                thread::sleep(Duration::from_millis(500));
                armed.store(was_raised, Relaxed);
            }
        })?;
        Ok(Interrupt(raised))
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}
