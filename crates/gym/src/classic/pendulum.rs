//! A pendulum with a motor that is too weak to lift it.

use std::f64::consts::{PI, TAU};
use std::hint::black_box;

use serde::{Deserialize, Serialize};

use super::{GUIDE, INK, ORANGE, Precision, names, reach, square};
use crate::{Canvas, Dynamics, Frame, Options, Random, Result, SinCos, Space, Spec, number};

const TOP_SPIN: f64 = 8.0;
/// The seconds of a step.
const DT: f64 = 0.05;

/// Swing a rod of 1 m and 1 kg up. The state is its angle from upright, and its angular velocity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pendulum {
    /// Gravity, in m/s².
    pub g: f64,
}

impl Default for Pendulum {
    fn default() -> Pendulum {
        Pendulum { g: 10.0 }
    }
}

impl Dynamics for Pendulum {
    type State = [f64; 2];
    type Observation = [f32; 3];
    type Action = [f64; 1];

    fn spec(&self) -> Spec {
        Spec {
            summary: "Swing a pendulum up with a weak motor, and hold it there.".into(),
            reward: "-(angle² + 0.1 × velocity² + 0.001 × torque²) a step".into(),
            observation_space: Space::within([1.0, 1.0, TOP_SPIN as f32]),
            observation_names: names(["cos_angle", "sin_angle", "angular_velocity"]),
            action_space: Space::within([2.0]),
            action_names: names(["torque"]),
            fps: 30.0,
            ..Spec::default()
        }
    }

    fn start(&self, random: &mut (impl Random + ?Sized), options: &Options) -> Result<[f64; 2]> {
        let most = [number(options, "x_init", PI)?, number(options, "y_init", 1.0)?];
        Ok(most.map(|most| random.uniform(-most, most)))
    }

    #[inline(always)]
    fn step(&self, state: [f64; 2], [torque]: [f64; 1], _: SinCos) -> ([f64; 2], f64, bool) {
        let ([angle, spin], given) = (state, Precision::of(torque));
        let effort = match given.is_single {
            true => f64::from(0.001 * (torque as f32).powf(black_box(2.0))),
            false => 0.001 * square(torque),
        };
        let cost = square((angle + PI).rem_euclid(TAU) - PI) + 0.1 * square(spin) + effort;
        let acceleration = 3.0 * self.g / 2.0 * angle.sin() + given.round(3.0 * torque);
        let spin = (spin + acceleration * DT).clamp(-TOP_SPIN, TOP_SPIN);
        ([angle + spin * DT, spin], -cost, false)
    }

    #[inline(always)]
    fn observe(&self, [angle, spin]: [f64; 2]) -> [f32; 3] {
        [angle.cos(), angle.sin(), spin].map(|number| number as f32)
    }

    fn draw(&self, [angle, _]: [f64; 2]) -> Frame {
        let mut canvas = Canvas::new([500, 500], [0.0, 0.0], 2.9);
        canvas.polygon([[0.0, 1.16], [0.07, 1.28], [-0.07, 1.28]], GUIDE);
        canvas.line([[0.0, 0.0], reach([0.0, 0.0], angle, 1.0)], 0.16, ORANGE);
        canvas.disc([0.0, 0.0], 0.045, INK);
        canvas.frame()
    }
}
