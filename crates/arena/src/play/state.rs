//! The state of one arena process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shiai_riichi::Players;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::Instant;

use super::guest::Guest;
use crate::config::Config;
use crate::metrics::Metrics;
use crate::store::{Bot, Presence, Spool, Store};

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

    /// Whether people reach the site over TLS.
    pub fn is_secure(&self) -> bool {
        self.origin.starts_with("https:")
    }

    /// The address that bots connect to.
    pub fn socket_url(&self) -> String {
        self.origin.replacen("http", "ws", 1)
    }
}

/// Those who wait for a ranked game.
pub struct Lobby {
    pub house: Vec<Bot>,
    /// For three and for four players, longest wait first.
    queues: [Mutex<Vec<Ticket>>; 2],
}

/// One bot's place in a queue.
pub struct Ticket {
    pub account: Option<i64>,
    pub rating: i64,
    pub since: Instant,
    /// Tells the bot's task where to hand it over. It is dropped when the arena stops.
    pub call: oneshot::Sender<oneshot::Sender<Box<Guest>>>,
}

impl Lobby {
    pub fn new(house: Vec<Bot>) -> Lobby {
        Lobby { house, queues: Default::default() }
    }

    pub fn queue(&self, ladder: Players) -> MutexGuard<'_, Vec<Ticket>> {
        self.queues[ladder.count() - 3].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
