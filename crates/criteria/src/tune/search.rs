//! What a search is given.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use shiai_eval::Cluster;

use super::advice::Adviser;
use crate::{Agent, Backend, Criteria, Games, Result, Timing, Wallet};

/// A search, and what it may use.
pub struct Search<'a> {
    /// The game.
    pub games: &'a Games,
    /// The criteria to start from.
    pub start: &'a Criteria,
    /// What reads all criteria.
    pub backend: Backend,
    /// What the game does meanwhile.
    pub timing: Timing,
    /// Who proposes changes; without one, a mutator does.
    pub adviser: Option<&'a dyn Adviser>,
    /// Decides the episodes and the mutations.
    pub seed: u64,
    /// The episodes that a finalist plays. Twice as many are held out.
    pub episodes: usize,
    /// Episodes played at once.
    pub threads: usize,
    /// What plays the episodes instead of threads. It takes no account of what a back end spends.
    pub cluster: Option<&'a Cluster>,
    /// The time for all runs of this search together.
    pub time: Duration,
    /// The most candidates to try.
    pub candidates: u64,
    /// What pays for the models.
    pub wallet: Wallet,
    /// Once this is raised, the search ends with [`Error::Stopped`](crate::Error::Stopped).
    pub stop: &'a AtomicBool,
}

impl Search<'_> {
    /// The agent of a criteria file.
    pub(super) fn agent(&self, text: &str) -> Result<Agent> {
        Agent::new(Criteria::parse(text, self.start.schema)?, self.backend.clone())
    }
}
