//! Many games that take one decision each in a call, for training.
//!
//! ```
//! use shiai_agents::batch::{Batch, Config, Outputs};
//! use shiai_riichi::Action;
//!
//! let config = Config::default();
//! let mut batch = Batch::new(config, 8, 1, None, || false)?;
//! let (mut features, mut mask) = (vec![0; 8 * config.encoder.size()], vec![false; 8 * Action::COUNT]);
//! let (mut seat, mut reward, mut done) = ([0; 8], [0.0; 8 * 4], [false; 8]);
//! let outputs =
//!     Outputs { features: &mut features, mask: &mut mask, seat: &mut seat, reward: &mut reward, done: &mut done };
//! batch.step(&[Action::Tsumogiri.id() as i64; 8], outputs)?;
//! assert!(seat.iter().all(|&seat| seat > 0));
//! # Ok::<(), shiai_agents::batch::BadBatch>(())
//! ```

mod config;
mod game;

pub use config::{Config, Reward};

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shiai_eval::derive_seed;
use shiai_riichi::{Action, ActionSet, IllegalAction, View};

use crate::features::mask;
use crate::prefetch::prefetch;
use game::Game;

/// How many [paces](Config::pace) a thread goes before the caller may interrupt. A batch with more
/// games than that is copied as it is played, so that an interrupted call changes nothing.
const WAVE: usize = 256;

/// Where a call writes, with a row for each game. Every value is overwritten.
#[derive(Debug)]
pub struct Outputs<'a> {
    /// The features of the seat that is to decide.
    pub features: &'a mut [u8],
    /// Its legal actions, by id.
    pub mask: &'a mut [bool],
    /// That seat.
    pub seat: &'a mut [i64],
    /// What each seat has earned in this call.
    pub reward: &'a mut [f32],
    /// Whether a game ended in this call. The other rows but `reward` are then of the next game.
    pub done: &'a mut [bool],
}

/// A call that a [`Batch`] refuses. No game has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum BadBatch {
    #[error("a batch has from 1 to {limit} games, not {0}", limit = Batch::MAX_GAMES)]
    Size(usize),
    #[error("a batch runs on 1 to {limit} threads, not {0}", limit = Batch::MAX_THREADS)]
    Threads(usize),
    #[error("every seat has a bot, so the caller has none to play")]
    NoSeat,
    #[error("there must be one action for each of the {games} games, not {found}")]
    Count { games: usize, found: usize },
    #[error("game {game}: an action id is from 0 to {last}, not {id}", last = Action::COUNT - 1)]
    Id { game: usize, id: i64 },
    #[error("game {game}: {cause}")]
    Illegal { game: usize, cause: IllegalAction },
    #[error("the call was interrupted")]
    Interrupted,
    #[error("the saved games are not those of this batch")]
    Progress,
}

/// Games that are stepped together. What they play depends on the seed and the actions, and not on
/// the number of threads or of other games.
#[derive(Clone, Debug)]
pub struct Batch {
    config: Config,
    seed: u64,
    /// Whether the games are still those that a first [`reset`](Self::reset) shows.
    fresh: bool,
    games: Vec<Game>,
    /// Apart from the games, so that checking every action reads little memory.
    legal: Vec<ActionSet>,
    threads: usize,
    interrupted: fn() -> bool,
    /// With the process that started it: a forked child has none of its threads.
    pool: Option<(u32, Arc<rayon::ThreadPool>)>,
}

/// How far each game of a batch has come: enough to play it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    seed: u64,
    fresh: bool,
    games: Vec<(u64, Vec<u8>)>,
}

impl Batch {
    /// The most games in a batch.
    pub const MAX_GAMES: usize = 1 << 20;
    /// The most threads.
    pub const MAX_THREADS: usize = 1024;

    /// Deals `games` games, to be played on `threads` threads, or one for each core. A long call
    /// asks `interrupted` several times a second, on the caller's thread, and gives up if it says so.
    pub fn new(
        config: Config,
        games: usize,
        seed: u64,
        threads: Option<usize>,
        interrupted: fn() -> bool,
    ) -> Result<Batch, BadBatch> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.unwrap_or_else(|| cores().min(Batch::MAX_THREADS));
        if !(1..=Batch::MAX_GAMES).contains(&games) {
            return Err(BadBatch::Size(games));
        } else if !(1..=Batch::MAX_THREADS).contains(&threads) {
            return Err(BadBatch::Threads(threads));
        } else if config.bots.of(config.rules.players()).iter().all(Option::is_some) {
            return Err(BadBatch::NoSeat);
        }
        let (size, mut games) = (games, Vec::with_capacity(games));
        for index in 0..size {
            if (index + 1).is_multiple_of(config.pace() * WAVE) && interrupted() {
                return Err(BadBatch::Interrupted);
            }
            games.push(Game::new(&config, index, derive_seed(seed, index as u64), 0));
        }
        let legal = games.iter().map(|game| game.view().legal()).collect();
        Ok(Batch { config, seed, fresh: true, games, legal, threads, interrupted, pool: None })
    }

    /// What the games have in common.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The number of games.
    pub fn size(&self) -> usize {
        self.games.len()
    }

    /// The view of the seat that is to decide in a game.
    pub fn view(&self, game: usize) -> Option<View<'_>> {
        self.games.get(game).map(Game::view)
    }

    /// Starts every game again. A seed gives the same games as it does in [`new`](Self::new).
    /// Without one, the first reset shows those games, and later ones deal others.
    ///
    /// # Panics
    ///
    /// If an output does not have a row for each game.
    pub fn reset(&mut self, seed: Option<u64>, outputs: Outputs) -> Result<(), BadBatch> {
        let fresh = self.fresh;
        self.each(outputs, |config, index, game, _| {
            match seed {
                Some(seed) => *game = Game::new(config, index, derive_seed(seed, index as u64), 0),
                None if fresh => {}
                None => game.restart(config),
            }
            false
        })?;
        self.seed = seed.unwrap_or(self.seed);
        Ok(())
    }

    /// Takes one action id for each game, and plays on to the caller's next decision in it.
    ///
    /// # Panics
    ///
    /// If an output does not have a row for each game.
    pub fn step(&mut self, ids: &[i64], outputs: Outputs) -> Result<(), BadBatch> {
        if ids.len() != self.size() {
            return Err(BadBatch::Count { games: self.size(), found: ids.len() });
        }
        let action = |game: usize| Action::from_id(usize::try_from(ids[game]).ok()?);
        for (game, legal) in self.legal.iter().enumerate() {
            let action = action(game).ok_or_else(|| BadBatch::Id { game, id: ids[game] })?;
            if legal.bits() >> ids[game] & 1 == 0 {
                self.games[game]
                    .view()
                    .check(action)
                    .map_err(|cause| BadBatch::Illegal { game, cause })?;
            }
        }
        self.each(outputs, |config, index, game, reward| {
            game.step(config, action(index).expect("the id was checked"), reward)
        })
    }

    /// Lets `advance` play in each game and add to its rewards, and writes where the game then stands.
    fn each(
        &mut self,
        outputs: Outputs,
        advance: impl Fn(&Config, usize, &mut Game, &mut [f32]) -> bool + Sync,
    ) -> Result<(), BadBatch> {
        let (config, games) = (self.config, self.size());
        let (size, players) = (config.encoder.size(), config.rules.players().count());
        let Outputs { features, mask: masks, seat, reward, done } = outputs;
        let lengths = [features.len(), masks.len(), seat.len(), reward.len(), done.len()];
        assert_eq!(lengths, [size, Action::COUNT, 1, players, 1].map(|row| row * games));
        reward.fill(0.0);

        let share = games.div_ceil(8 * self.threads).clamp(config.pace(), 4 * config.pace());
        let pool = if share < games && self.threads > 1 { self.pool() } else { None };
        let wave = self.threads * config.pace() * WAVE;
        let mut before = Vec::new();
        let mut parts = (self.games.chunks_mut(share).zip(self.legal.chunks_mut(share)))
            .zip(features.chunks_mut(share * size).zip(masks.chunks_mut(share * Action::COUNT)))
            .zip(
                seat.chunks_mut(share)
                    .zip(reward.chunks_mut(share * players))
                    .zip(done.chunks_mut(share)),
            )
            .enumerate()
            .map(|(part, (((games, legal), (features, mask)), ((seat, reward), done)))| {
                (part * share, games, legal, Outputs { features, mask, seat, reward, done })
            });
        let run = |(first, games, legal, out): (usize, &mut [Game], &mut [ActionSet], Outputs)| {
            for (row, game) in games.iter_mut().enumerate() {
                prefetch(std::ptr::from_ref(game).wrapping_add(1), size_of::<Game>());
                out.done[row] = advance(
                    &config,
                    first + row,
                    game,
                    &mut out.reward[row * players..][..players],
                );
                let view = game.view();
                (legal[row], out.seat[row]) = (view.legal(), view.seat().index() as i64);
                out.mask[row * Action::COUNT..][..Action::COUNT]
                    .copy_from_slice(&mask(view.legal()));
                game.encode(&config, &mut out.features[row * size..][..size]);
            }
        };
        for start in (0..games).step_by(wave.next_multiple_of(share)) {
            if start > 0 && (self.interrupted)() {
                drop(parts);
                self.games.splice(..before.len(), before);
                self.legal = self.games.iter().map(|game| game.view().legal()).collect();
                return Err(BadBatch::Interrupted);
            }
            let parts = parts.by_ref().take(wave.div_ceil(share));
            let parts = parts
                .inspect(|part| before.extend(part.1.iter().filter(|_| games > wave).cloned()));
            match &pool {
                Some(pool) => {
                    let parts: Vec<_> = parts.collect();
                    pool.install(|| parts.into_par_iter().for_each(run));
                }
                None => parts.for_each(run),
            }
        }
        self.fresh = false;
        Ok(())
    }

    /// `None` if the system gives no threads, and the caller's must do.
    fn pool(&mut self) -> Option<Arc<rayon::ThreadPool>> {
        let process = std::process::id();
        std::mem::forget(self.pool.take_if(|(owner, _)| *owner != process));
        if self.pool.is_none() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
            self.pool = Some((process, Arc::new(pool.ok()?)));
        }
        self.pool.as_ref().map(|(_, pool)| pool.clone())
    }

    /// Where the games stand.
    pub fn progress(&self) -> Progress {
        Progress {
            seed: self.seed,
            fresh: self.fresh,
            games: self.games.iter().map(Game::progress).collect(),
        }
    }

    /// Brings the games to where those of a batch with the same size and [`Config`] stood.
    pub fn resume(&mut self, progress: &Progress) -> Result<(), BadBatch> {
        let games = progress.games.iter().enumerate().map(|(index, (episode, ids))| {
            Game::replayed(
                &self.config,
                index,
                derive_seed(progress.seed, index as u64),
                *episode,
                ids,
            )
        });
        let games = games.collect::<Option<Vec<Game>>>().filter(|games| games.len() == self.size());
        self.games = games.ok_or(BadBatch::Progress)?;
        self.legal = self.games.iter().map(|game| game.view().legal()).collect();
        (self.seed, self.fresh) = (progress.seed, progress.fresh);
        Ok(())
    }
}
