//! Two links with a motor between them, after Sutton (1996).

use std::array;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use serde::{Deserialize, Serialize};

use super::{BLUE, GUIDE, INK, ORANGE, bounds, names, reach, square};
use crate::trig::{cos, sin};
use crate::{Canvas, Dynamics, Frame, Options, Random, Result, SinCos, Space, Spec};

const TOP_SPINS: [f64; 2] = [4.0 * PI, 9.0 * PI];
const GRAVITY: f64 = 9.8;
/// The seconds of a step.
const DT: f64 = 0.2;

/// Swing a chain of two links up, each of 1 m, 1 kg and 1 kg·m². The state is the upper link's angle
/// from hanging, the lower one's angle to it, and their angular velocities.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Acrobot {}

/// How fast each part of the state changes, by the equations of Sutton and Barto's book.
fn rates([upper, lower, upper_spin, lower_spin]: [f64; 4], torque: f64) -> [f64; 4] {
    let (sin_lower, cos_lower) = (sin(lower), cos(lower));
    let inertia = 0.25 + (1.25 + cos_lower) + 1.0 + 1.0;
    let coupling = 0.25 + 0.5 * cos_lower + 1.0;
    let lower_load = 0.5 * GRAVITY * cos(upper + lower - FRAC_PI_2);
    let upper_load = -0.5 * square(lower_spin) * sin_lower - lower_spin * upper_spin * sin_lower
        + 1.5 * GRAVITY * cos(upper - FRAC_PI_2)
        + lower_load;
    let drive = torque + coupling / inertia * upper_load - 0.5 * square(upper_spin) * sin_lower;
    let lower_gain = (drive - lower_load) / (1.25 - square(coupling) / inertia);
    [upper_spin, lower_spin, -(coupling * lower_gain + upper_load) / inertia, lower_gain]
}

/// The same angle from −π to π. Turns are taken off one by one, for the sake of the rounding.
fn wrapped(angle: f64) -> f64 {
    let mut angle = if angle.abs() > 1e4 { angle % TAU } else { angle };
    while angle.abs() > PI {
        angle -= TAU.copysign(angle);
    }
    angle
}

impl Dynamics for Acrobot {
    type State = [f64; 4];
    type Observation = [f32; 6];
    type Action = i64;

    fn spec(&self) -> Spec {
        let [upper, lower] = TOP_SPINS.map(|most| most as f32);
        Spec {
            summary: "Swing the tip of two links above the line, with a motor between them.".into(),
            reward: "-1 a step, until the tip is above the line".into(),
            observation_space: Space::within([1.0, 1.0, 1.0, 1.0, upper, lower]),
            observation_names: names([
                "cos_upper",
                "sin_upper",
                "cos_lower",
                "sin_lower",
                "upper_velocity",
                "lower_velocity",
            ]),
            action_space: Space::Discrete(3),
            action_names: names(["clockwise", "coast", "anticlockwise"]),
            fps: 15.0,
            ..Spec::default()
        }
    }

    fn start(&self, random: &mut (impl Random + ?Sized), options: &Options) -> Result<[f64; 4]> {
        let (low, high) = bounds(options, -0.1, 0.1)?;
        Ok([(); 4].map(|()| f64::from(random.uniform(low, high) as f32)))
    }

    fn step(&self, state: [f64; 4], action: i64, _: SinCos) -> ([f64; 4], f64, bool) {
        // One step of the classic Runge-Kutta method.
        let torque = (action - 1) as f64;
        let after = |time: f64, rates: [f64; 4]| array::from_fn(|i| state[i] + time * rates[i]);
        let a = rates(state, torque);
        let b = rates(after(DT / 2.0, a), torque);
        let c = rates(after(DT / 2.0, b), torque);
        let d = rates(after(DT, c), torque);
        let next = after(DT / 6.0, array::from_fn(|i| a[i] + 2.0 * b[i] + 2.0 * c[i] + d[i]));

        let (upper, lower) = (wrapped(next[0]), wrapped(next[1]));
        let spin = |link: usize| next[2 + link].clamp(-TOP_SPINS[link], TOP_SPINS[link]);
        let above = -cos(upper) - cos(lower + upper) > 1.0;
        ([upper, lower, spin(0), spin(1)], if above { 0.0 } else { -1.0 }, above)
    }

    fn observe(&self, [upper, lower, upper_spin, lower_spin]: [f64; 4]) -> [f32; 6] {
        [upper.cos(), upper.sin(), lower.cos(), lower.sin(), upper_spin, lower_spin]
            .map(|number| number as f32)
    }

    fn draw(&self, [upper, lower, ..]: [f64; 4]) -> Frame {
        let mut canvas = Canvas::new([500, 500], [0.0, 0.0], 4.4);
        let elbow = reach([0.0, 0.0], upper, -1.0);
        canvas.line([[-2.1, 1.0], [2.1, 1.0]], 0.025, GUIDE);
        canvas.line([[0.0, 0.0], elbow], 0.18, BLUE);
        canvas.line([elbow, reach(elbow, upper + lower, -1.0)], 0.18, ORANGE);
        for joint in [[0.0, 0.0], elbow] {
            canvas.disc(joint, 0.05, INK);
        }
        canvas.frame()
    }
}
