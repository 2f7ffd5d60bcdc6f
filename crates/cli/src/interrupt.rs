//! Ctrl-C as a request to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::outcome::Verdict;

/// From now on, Ctrl-C and SIGTERM raise the flag, and a later Ctrl-C ends the process.
pub fn catch_interrupt() -> io::Result<Arc<AtomicBool>> {
    let [raised, armed] = <[Arc<AtomicBool>; 2]>::default();
    flag::register_conditional_shutdown(SIGINT, Verdict::Interrupted as i32, armed.clone())?;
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
    Ok(raised)
}
