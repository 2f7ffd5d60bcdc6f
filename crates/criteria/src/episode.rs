//! An agent playing one episode, with the game paused or running.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use shiai_eval::derive_seed;

use crate::agent::{Agent, Decision};
use crate::game::{Figures, Game, Outcome, State};
use crate::{Error, Result};

/// What the game does while the agent thinks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// It waits.
    #[default]
    Paused,
    /// It runs for this long, however long the agent takes. Results repeat exactly.
    Delayed(Duration),
    /// It keeps pace with the wall clock.
    RealTime {
        /// An answer that took longer than this is dropped.
        stale: Duration,
    },
}

/// How an episode went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    /// The seed that the game was reset with.
    pub seed: u64,
    /// The sum of its rewards.
    #[serde(rename = "return")]
    pub total: f64,
    /// The number of decisions.
    pub steps: u64,
    /// How many of them came too late to be used.
    pub dropped: u64,
    /// What they cost, in US dollars.
    pub cost: f64,
    /// The game's own results.
    #[serde(flatten)]
    pub figures: Figures,
}

/// One decision, and what came of it.
pub struct Turn<'a> {
    /// The episode so far, with this turn, but without the game's figures.
    pub episode: &'a Episode,
    /// The game time of the state, if the game has a clock.
    pub time: Option<Duration>,
    /// What the agent knew.
    pub state: &'a State,
    /// What it made of that.
    pub decision: &'a Decision,
    /// Whether the decision came too late to be used.
    pub dropped: bool,
    /// All that happened until the next state.
    pub outcome: &'a Outcome,
}

/// Follows an episode. An error ends it.
pub trait Observer {
    /// The game is in the state that the agent is about to see.
    fn look(&mut self, _game: &mut dyn Game) -> Result<()> {
        Ok(())
    }

    /// The agent has decided on that state, and the game has gone on.
    fn turn(&mut self, turn: &Turn) -> Result<()>;
}

impl<F: FnMut(&Turn) -> Result<()>> Observer for F {
    fn turn(&mut self, turn: &Turn) -> Result<()> {
        self(turn)
    }
}

/// Plays the episode of one seed.
pub fn play(
    game: &mut dyn Game,
    agent: &Agent,
    seed: u64,
    timing: Timing,
    observer: &mut dyn Observer,
) -> Result<Episode> {
    game.reset(seed)?;
    if timing != Timing::Paused && game.clock().is_none() {
        return Err(Error::Setup("this game has no clock: it always waits for its player".into()));
    }
    let (start, mut episode) = (Instant::now(), Episode { seed, ..Episode::default() });
    loop {
        if let Timing::RealTime { .. } = timing {
            // A step is simulated at once, and the agent must not see its end early.
            thread::sleep(game.clock().unwrap_or_default().saturating_sub(start.elapsed()));
        }
        let (state, time) = (game.state()?, game.clock());
        observer.look(game)?;
        let decide = || agent.decide(&state, derive_seed(seed, episode.steps));
        let (decision, mut outcome, dropped) = match timing {
            Timing::Paused => (decide()?, Outcome::default(), false),
            Timing::Delayed(delay) => (decide()?, game.idle(delay)?, false),
            Timing::RealTime { stale } => {
                let asked = Instant::now();
                match while_running(game, start, decide)? {
                    (Err(Error::Late(_)), outcome) => {
                        let latency = asked.elapsed();
                        (Decision { latency, ..Decision::default() }, outcome, true)
                    }
                    (decision, outcome) => (decision?, outcome, asked.elapsed() > stale),
                }
            }
        };
        if !outcome.done {
            outcome.extend(if dropped {
                game.idle(Duration::ZERO)?
            } else {
                game.step(&decision.choices())?
            });
        }
        episode.total += outcome.reward;
        episode.steps += 1;
        episode.dropped += u64::from(dropped);
        episode.cost += decision.cost;
        let (state, decision, outcome) = (&state, &decision, &outcome);
        observer.turn(&Turn { episode: &episode, time, state, decision, dropped, outcome })?;
        if outcome.done {
            return Ok(Episode { figures: game.figures(), ..episode });
        }
    }
}

/// Thinks on another thread, and meanwhile keeps the game's clock level with the time since `start`.
fn while_running<T: Send>(
    game: &mut dyn Game,
    start: Instant,
    think: impl FnOnce() -> T + Send,
) -> Result<(T, Outcome)> {
    const GLANCE: Duration = Duration::from_millis(10);
    thread::scope(|scope| {
        let ((answer, answered), mut outcome) = (mpsc::channel(), Outcome::default());
        scope.spawn(move || answer.send(think()));
        loop {
            let thought = answered.recv_timeout(GLANCE);
            let behind = start.elapsed().saturating_sub(game.clock().unwrap_or_default());
            if behind >= GLANCE && !outcome.done {
                outcome.extend(game.idle(behind)?);
            }
            match thought {
                Ok(thought) => return Ok((thought, outcome)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(_) => return Err(Error::Model("the back end stopped".into())),
            }
        }
    })
}
