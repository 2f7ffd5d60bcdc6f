//! Criteria on a small game of their own.

mod grammar;
mod search;
mod timing;

use std::time::Duration;

use shiai_criteria::*;

static SCHEMA: Schema = Schema {
    fields: &[
        Field::number("health", "").or(&["hp"]),
        Field::number("ammo", ""),
        Field::flag("enemy_visible", ""),
        Field::word("room", &["near", "mid", "far"], ""),
    ],
    questions: &[Question {
        name: "move",
        about: "",
        actions: &[
            Action::new("attack", ""),
            Action::new("retreat", ""),
            Action::new("turn_left", ""),
            Action::new("turn_right", ""),
            Action::new("use", ""),
        ],
    }],
};

fn agent(table: &str) -> Result<Agent> {
    Agent::new(Criteria::parse(&format!("[move]\n{table}"), &SCHEMA)?, Backend::Rules)
}

fn state(health: f64, enemy_visible: bool, room: &'static str) -> State {
    State::new(
        &SCHEMA,
        vec![health.into(), 20.0.into(), enemy_visible.into(), room.into()],
        "".into(),
    )
}

/// Random states, in which attacking pays exactly if an enemy is visible and health is over 40.
struct Drill {
    random: fastrand::Rng,
    state: State,
    clock: Duration,
    steps: u32,
    /// The seeds that it breaks on.
    breaks: fn(u64) -> bool,
}

const STEP: Duration = Duration::from_millis(10);

impl Drill {
    fn new(breaks: fn(u64) -> bool) -> Drill {
        let (random, state) = (fastrand::Rng::with_seed(0), state(0.0, false, "far"));
        Drill { random, state, clock: Duration::ZERO, steps: 0, breaks }
    }
}

impl Game for Drill {
    fn schema(&self) -> &'static Schema {
        &SCHEMA
    }

    fn reset(&mut self, seed: u64) -> Result<()> {
        *self = Drill { random: fastrand::Rng::with_seed(seed), ..Drill::new(self.breaks) };
        if (self.breaks)(seed) { Err(Error::Game("it broke".into())) } else { Ok(()) }
    }

    fn state(&mut self) -> Result<State> {
        self.state = state(self.random.u8(..100).into(), self.random.bool(), "far");
        self.steps += 1;
        Ok(self.state.clone())
    }

    fn step(&mut self, choices: &[Option<usize>]) -> Result<Outcome> {
        let pays =
            matches!(self.state.values[..], [Value::Number(40.5..), _, Value::Flag(true), _]);
        let reward = if choices == [Some(0)] { [-1.0, 1.0][usize::from(pays)] } else { 0.0 };
        Ok(Outcome { reward, ..self.idle(STEP)? })
    }

    fn clock(&self) -> Option<Duration> {
        Some(self.clock)
    }

    fn idle(&mut self, time: Duration) -> Result<Outcome> {
        self.clock += time;
        Ok(Outcome { done: self.steps >= 20 && time <= STEP, ..Outcome::default() })
    }
}
