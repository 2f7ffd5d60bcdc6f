//! A cap on spending.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// US dollars that calls may spend. Its copies share the sum spent.
#[derive(Clone, Debug)]
pub struct Wallet {
    cap: f64,
    spent: Arc<Mutex<f64>>,
}

impl Wallet {
    /// A wallet from which nothing is spent yet.
    pub fn new(cap: f64) -> Wallet {
        Wallet { cap, spent: Arc::default() }
    }

    fn sum(&self) -> MutexGuard<'_, f64> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most that may be spent.
    pub fn cap(&self) -> f64 {
        self.cap
    }

    /// What has been spent or set aside.
    pub fn spent(&self) -> f64 {
        *self.sum()
    }

    /// Sets aside the most that a call can cost, before it is made.
    pub fn reserve(&self, cost: f64) -> Result<()> {
        let mut spent = self.sum();
        if *spent + cost > self.cap {
            let cap = self.cap;
            return Err(Error::Spent(format!("the cap of ${cap} is reached; see --max-cost")));
        }
        *spent += cost;
        Ok(())
    }

    /// Corrects the sum by what turned out, whatever the cap.
    pub fn adjust(&self, change: f64) {
        *self.sum() += change;
    }
}
