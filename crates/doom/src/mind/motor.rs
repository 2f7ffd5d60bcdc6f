//! Turns a wish to move and to face somewhere into thrust and turning.

use glam::Vec2;

use crate::engine::{Input, Player, Tic};
use crate::geometry::turn;

/// How often the controls are set while an intent is carried out.
pub const REFLEX: Tic = 2;
/// The fastest that the player tries to go, in units a tic.
pub const RUN: f32 = 18.0;
/// What is left of the player's velocity after a tic on the ground.
const FRICTION: f32 = 0.90625;
/// The units a tic that one unit of thrust adds in a tic.
const THRUST: f32 = 1.0 / 32.0;
/// Degrees a tic.
const FASTEST_TURN: f32 = 25.0;

#[derive(Clone, Copy, Default)]
pub struct Wish {
    pub velocity: Vec2,
    /// The point to face.
    pub facing: Option<Vec2>,
    /// Whether facing it matters more than aiming at an enemy.
    pub busy: bool,
    pub press: bool,
    pub attack: bool,
}

/// The speed from which the player can stop, or turn a corner, within this distance.
pub fn speed_for(distance: f32) -> f32 {
    (1.9 * distance.sqrt()).min(distance / 2.0).min(RUN)
}

/// The heading that faces a point once the player has moved on for a moment.
pub fn heading(player: &Player, point: Vec2) -> f32 {
    let offset = point - player.position;
    let drift = (player.velocity * REFLEX as f32).clamp_length_max(offset.length() / 2.0);
    (offset - drift).to_angle()
}

pub fn controls(player: &Player, wish: Wish) -> Input {
    let limit = (FASTEST_TURN * REFLEX as f32).to_radians();
    let facing = wish.facing.filter(|point| point.distance(player.position) > 1.0);
    let turning = facing.map_or(0.0, |point| turn(player.angle, heading(player, point)));
    let turning = turning.clamp(-limit, limit);
    // Each tic turns before it thrusts.
    let ahead = Vec2::from_angle(player.angle + 0.75 * turning);
    let push = (wish.velocity - player.velocity) / REFLEX as f32 + wish.velocity * (1.0 - FRICTION);
    let (forward, right) = (push.dot(ahead) / THRUST, -push.dot(ahead.perp()) / THRUST);
    let excess = (forward.abs() / 50.0).max(right.abs() / 40.0).max(1.0);
    Input {
        forward: (forward / excess).round(),
        right: (right / excess).round(),
        turn: -turning.to_degrees() / REFLEX as f32,
        attack: wish.attack,
        press: wish.press,
        ..Input::default()
    }
}

/// The velocity that the player would have after holding `input`, with nothing in the way.
pub fn coast(player: &Player, input: &Input, tics: Tic) -> Vec2 {
    (1..=tics).fold(player.velocity, |velocity, tic| {
        let ahead = Vec2::from_angle(player.angle - input.turn.to_radians() * tic as f32);
        (velocity + (ahead * input.forward - ahead.perp() * input.right) * THRUST) * FRICTION
    })
}
