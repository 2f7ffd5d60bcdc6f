//! The state of one arena process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tokio::sync::Semaphore;

use super::lobby::Lobby;
use crate::config::Config;
use crate::metrics::Metrics;
use crate::store::{Presence, Spool, Store};

/// What all tasks of a process share.
pub struct Arena {
    pub config: Config,
    /// The site's address as people type it, with no slash at the end.
    pub origin: String,
    pub store: Store,
    pub spool: Spool,
    pub presence: Presence,
    pub lobby: Lobby,
    pub metrics: Metrics,
    /// A permit for each bot that may be connected.
    pub room: Arc<Semaphore>,
    pub stopping: AtomicBool,
}

impl Arena {
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }
}
