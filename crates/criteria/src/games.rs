//! Games for many threads.

use std::sync::{Mutex, PoisonError};

use crate::game::Game;
use crate::{Error, Result};

/// Makes another copy of a game.
pub type Opener = Box<dyn Fn() -> Result<Box<dyn Game + Send>> + Send + Sync>;

/// Lends copies of a game, and makes no more of them than are in use at once.
pub struct Games {
    open: Opener,
    idle: Mutex<Vec<Box<dyn Game + Send>>>,
}

impl Games {
    /// None is opened yet.
    pub fn new(open: Opener) -> Games {
        Games { open, idle: Mutex::default() }
    }

    /// Runs `work` on a game that nobody else uses. A game that broke is not lent again.
    pub fn with<T>(&self, work: impl FnOnce(&mut dyn Game) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let free = idle().pop();
        let mut game = free.map_or_else(&self.open, Ok)?;
        let result = work(&mut *game);
        if !matches!(result, Err(Error::Game(_))) {
            idle().push(game);
        }
        result
    }
}
