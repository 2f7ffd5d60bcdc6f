//! A car that is too weak to drive straight up a hill, after Moore (1990).

use serde::{Deserialize, Serialize};

use super::{BLUE, GREEN, INK, ORANGE, Precision, bounds, names, square};
use crate::{Canvas, Dynamics, Frame, Options, Random, Result, SinCos, Space, Spec};

const WALL: f64 = -1.2;
const END: f64 = 0.6;
const TOP_SPEED: f64 = 0.07;
const GRAVITY: f64 = 0.0025;

/// Rock a car out of a valley, with three actions. The state is its position and velocity.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MountainCar {
    /// The least velocity with which the flag counts as reached.
    pub goal_velocity: f64,
}

/// [`MountainCar`] with a force of any strength, which costs its square.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MountainCarContinuous {
    /// The least velocity with which the flag counts as reached.
    pub goal_velocity: f64,
}

impl MountainCar {
    const FLAG: f64 = 0.5;
}

impl MountainCarContinuous {
    const FLAG: f64 = 0.45;
}

fn valley() -> Spec {
    let high = [END as f32, TOP_SPEED as f32];
    Spec {
        observation_space: Space::between([WALL as f32, -high[1]], high),
        observation_names: names(["position", "velocity"]),
        fps: 30.0,
        ..Spec::default()
    }
}

fn start(random: &mut (impl Random + ?Sized), options: &Options) -> Result<[f64; 2]> {
    let (low, high) = bounds(options, -0.6, -0.4)?;
    Ok([random.uniform(low, high), 0.0])
}

/// Moves the car, with each result rounded by `round`.
#[inline(always)]
fn roll([x, speed]: [f64; 2], acceleration: f64, round: impl Fn(f64) -> f64) -> [f64; 2] {
    let speed = round(speed + acceleration).clamp(round(-TOP_SPEED), round(TOP_SPEED));
    let x = round(x + speed).clamp(round(WALL), round(END));
    [x, if x == round(WALL) && speed < 0.0 { 0.0 } else { speed }]
}

fn draw(x: f64, flag: f64) -> Frame {
    let ground = |x: f64| [x, 0.45 * (3.0 * x).sin()];
    let mut canvas = Canvas::new([600, 400], [(WALL + END) / 2.0, 0.1], END - WALL + 0.2);
    canvas.line((0..=50).map(|i| ground(WALL - 0.1 + f64::from(i) * 0.04)), 0.009, GREEN);

    let [_, foot] = ground(flag);
    canvas.line([[flag, foot], [flag, foot + 0.2]], 0.008, INK);
    canvas.polygon([[flag, foot + 0.2], [flag + 0.1, foot + 0.165], [flag, foot + 0.13]], ORANGE);

    let ([_, y], (sin, cos)) = (ground(x), (1.35 * (3.0 * x).cos()).atan().sin_cos());
    let on_car = |[ahead, up]: [f64; 2]| [x + ahead * cos - up * sin, y + ahead * sin + up * cos];
    let body = [[-7., 2.5], [7., 2.5], [7., 6.], [3.5, 6.5], [2., 9.5], [-5., 9.5], [-7., 6.]];
    canvas.polygon(body.map(|corner| on_car(corner.map(|length| length / 100.0))), BLUE);
    for ahead in [-0.04, 0.04] {
        canvas.disc(on_car([ahead, 0.024]), 0.02, INK);
    }
    canvas.frame()
}

impl Dynamics for MountainCar {
    type State = [f64; 2];
    type Observation = [f32; 2];
    type Action = i64;

    fn spec(&self) -> Spec {
        Spec {
            summary: "Rock a weak car back and forth until it reaches the flag.".into(),
            reward: "-1 a step, until the flag".into(),
            action_space: Space::Discrete(3),
            action_names: names(["left", "coast", "right"]),
            ..valley()
        }
    }

    fn start(&self, random: &mut (impl Random + ?Sized), options: &Options) -> Result<[f64; 2]> {
        start(random, options)
    }

    #[inline(always)]
    fn step(&self, state: [f64; 2], action: i64, _: SinCos) -> ([f64; 2], f64, bool) {
        let acceleration = (action - 1) as f64 * 0.001 - GRAVITY * (3.0 * state[0]).cos();
        let [x, speed] = roll(state, acceleration, |number| number);
        ([x, speed], -1.0, x >= Self::FLAG && speed >= self.goal_velocity)
    }

    #[inline(always)]
    fn observe(&self, state: [f64; 2]) -> [f32; 2] {
        state.map(|number| number as f32)
    }

    fn draw(&self, [x, _]: [f64; 2]) -> Frame {
        draw(x, Self::FLAG)
    }
}

impl Dynamics for MountainCarContinuous {
    type State = [f64; 2];
    type Observation = [f32; 2];
    type Action = [f64; 1];

    fn spec(&self) -> Spec {
        Spec {
            summary: "Rock a weak car up to the flag, with as little force as you can.".into(),
            reward: "100 at the flag, less 0.1 × force² a step".into(),
            action_space: Space::within([1.0]),
            action_names: names(["force"]),
            ..valley()
        }
    }

    fn start(&self, random: &mut (impl Random + ?Sized), options: &Options) -> Result<[f64; 2]> {
        start(random, options)
    }

    #[inline(always)]
    fn step(&self, state: [f64; 2], [force]: [f64; 1], _: SinCos) -> ([f64; 2], f64, bool) {
        // Gymnasium keeps the state in 32 bits, from the end of the first step on.
        let (kept, given) = (Precision::of(state[0]), Precision::of(force));
        let slope = GRAVITY * kept.round(3.0 * state[0]).cos();
        let acceleration =
            given.round(given.round(force * given.round(0.0015)) - given.round(slope));
        let round = |number| kept.with(given).round(number);
        let [x, speed] = roll(state, acceleration, round);
        let arrived = x >= round(Self::FLAG) && speed >= round(self.goal_velocity);
        let reward = if arrived { 100.0 } else { 0.0 } - square(force) * 0.1;
        (self.observe([x, speed]).map(f64::from), reward, arrived)
    }

    #[inline(always)]
    fn observe(&self, state: [f64; 2]) -> [f32; 2] {
        state.map(|number| number as f32)
    }

    fn draw(&self, [x, _]: [f64; 2]) -> Frame {
        draw(x, Self::FLAG)
    }
}
