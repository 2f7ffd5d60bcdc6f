//! A pole on a cart, after Barto, Sutton and Anderson (1983).

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{BLUE, GUIDE, INK, ORANGE, bounds, names, reach};
use crate::{Canvas, Dynamics, Frame, Options, Random, Result, SinCos, Space, Spec};

/// Balance a pole by pushing its cart. The state is the observation, in 64 bits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CartPole {
    /// Whether the only reward is −1 for failing.
    pub sutton_barto_reward: bool,
    /// In m/s².
    pub gravity: f64,
    /// The cart's mass, in kg.
    pub masscart: f64,
    /// The pole's mass, in kg.
    pub masspole: f64,
    /// Half the pole's length, in m.
    pub length: f64,
    /// The force of a push, in N.
    pub force_mag: f64,
    /// The seconds of a step.
    pub tau: f64,
    /// How far the cart may go from the middle, in m.
    pub x_threshold: f64,
    /// How far the pole may lean.
    pub theta_threshold_radians: f64,
}

impl Default for CartPole {
    fn default() -> CartPole {
        CartPole {
            sutton_barto_reward: false,
            gravity: 9.8,
            masscart: 1.0,
            masspole: 0.1,
            length: 0.5,
            force_mag: 10.0,
            tau: 0.02,
            x_threshold: 2.4,
            theta_threshold_radians: 24.0 * PI / 360.0,
        }
    }
}

impl Dynamics for CartPole {
    type State = [f64; 4];
    type Observation = [f32; 4];
    type Action = i64;

    fn spec(&self) -> Spec {
        let (far, wide) = (2.0 * self.x_threshold, 2.0 * self.theta_threshold_radians);
        Spec {
            summary: "Keep a pole upright by pushing its cart left or right.".into(),
            reward: "1 a step, until the pole falls or the cart leaves".into(),
            observation_space: Space::within([
                far as f32,
                f32::INFINITY,
                wide as f32,
                f32::INFINITY,
            ]),
            observation_names: names(["position", "velocity", "angle", "angular_velocity"]),
            action_space: Space::Discrete(2),
            action_names: names(["left", "right"]),
            fps: 50.0,
            ..Spec::default()
        }
    }

    #[inline]
    fn start(&self, random: &mut (impl Random + ?Sized), options: &Options) -> Result<[f64; 4]> {
        let (low, high) = bounds(options, -0.05, 0.05)?;
        Ok([(); 4].map(|()| random.uniform(low, high)))
    }

    #[inline(always)]
    fn small_angle(&self, [_, _, angle, _]: [f64; 4]) -> f64 {
        angle
    }

    #[inline(always)]
    fn step(&self, state: [f64; 4], action: i64, (sin, cos): SinCos) -> ([f64; 4], f64, bool) {
        let [x, speed, angle, spin] = state;
        let (mass, moment) = (self.masspole + self.masscart, self.masspole * self.length);
        let force = if action == 1 { self.force_mag } else { -self.force_mag };

        let push = (force + moment * (spin * spin) * sin) / mass;
        let inertia = self.length * (4.0 / 3.0 - self.masspole * (cos * cos) / mass);
        let tipping = (self.gravity * sin - cos * push) / inertia;
        let acceleration = push - moment * tipping * cos / mass;

        let (x, angle) = (x + self.tau * speed, angle + self.tau * spin);
        let failed = (x.abs() > self.x_threshold) | (angle.abs() > self.theta_threshold_radians);
        let [alive, fallen] = if self.sutton_barto_reward { [0.0, -1.0] } else { [1.0, 1.0] };
        let state = [x, speed + self.tau * acceleration, angle, spin + self.tau * tipping];
        (state, if failed { fallen } else { alive }, failed)
    }

    fn reward_past_end(&self, reward: f64) -> f64 {
        reward.min(0.0)
    }

    #[inline(always)]
    fn observe(&self, state: [f64; 4]) -> [f32; 4] {
        state.map(|number| number as f32)
    }

    fn draw(&self, [x, _, angle, _]: [f64; 4]) -> Frame {
        let end = self.x_threshold;
        let mut canvas = Canvas::new([600, 400], [0.0, 0.6], 2.0 * end + 0.7);
        canvas.line([[-end, -0.28], [end, -0.28]], 0.03, GUIDE);
        for side in [-1.0, 1.0] {
            canvas.line([[side * end, -0.38], [side * end, -0.18]], 0.03, GUIDE);
        }
        let corners = [[-0.3, -0.18], [0.3, -0.18], [0.3, 0.06], [-0.3, 0.06]];
        canvas.polygon(corners.map(|[right, up]| [x + right, up]), BLUE);
        for side in [-0.18, 0.18] {
            canvas.disc([x + side, -0.19], 0.075, INK);
        }
        canvas.line([[x, 0.0], reach([x, 0.0], -angle, 2.0 * self.length)], 0.08, ORANGE);
        canvas.disc([x, 0.0], 0.03, INK);
        canvas.frame()
    }
}
