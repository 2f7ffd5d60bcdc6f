//! Plain readings of the screen and of the player's track, which need no map.

use std::collections::HashSet;
use std::f32::consts::FRAC_PI_4;

use glam::Vec2;

use crate::engine::{Player, Tic, View};
use crate::geometry::turn;

const SQUARE: f32 = 128.0;
const STUCK_AFTER: Tic = 80;
/// Depths, in the buffer's steps.
const NEAR: u32 = 7;
const FAR: u32 = 25;

/// The mean depth on the horizon between two shares of the screen's width.
fn depth(view: &View, left: f32, right: f32) -> u32 {
    let column = |share: f32| (share * view.width as f32) as usize;
    // The row just above the middle is clear of the floor and of the weapon.
    let row = &view.depth[view.depth.len() / 2 - view.width..][column(left)..column(right)];
    row.iter().map(|&depth| u32::from(depth)).sum::<u32>() / row.len() as u32
}

/// How much room there is in each third of the screen.
pub fn openness(view: &View) -> [&'static str; 3] {
    [0.0, 1.0, 2.0].map(|third| match depth(view, third / 3.0, (third + 1.0) / 3.0) {
        ..=NEAR => "near",
        FAR.. => "far",
        _ => "mid",
    })
}

pub fn is_blocked(view: &View) -> bool {
    depth(view, 0.45, 0.55) <= NEAR
}

/// The mean red of the middle ninth of the screen.
pub fn red_mean(view: &View) -> f64 {
    let (width, height) = (view.width, view.depth.len() / view.width);
    let rows = view.screen.chunks_exact(3 * width).skip(height / 3).take(height / 3);
    let red = |row: &[u8]| -> u32 {
        row.as_chunks::<3>().0[width / 3..2 * (width / 3)].iter().map(|it| u32::from(it[0])).sum()
    };
    f64::from(rows.map(red).sum::<u32>()) / (width / 3 * (height / 3)) as f64
}

/// Which side of the player a direction is on.
pub fn side(player: &Player, direction: Vec2) -> &'static str {
    match turn(player.angle, direction.to_angle()) / FRAC_PI_4 {
        -1.0..=1.0 => "front",
        1.0..=3.0 => "left",
        -3.0..=-1.0 => "right",
        _ => "back",
    }
}

/// Where the player has been.
pub struct Track {
    /// The path, broken where the player teleported.
    pub trails: Vec<Vec<Vec2>>,
    pub visited: HashSet<[i32; 2]>,
    pub dead_ends: HashSet<[i32; 2]>,
    pub farthest: f32,
    pub stuck: bool,
    /// The place that the player has stayed near, and since when.
    anchor: (Vec2, Tic),
}

impl Track {
    pub fn new(start: Vec2) -> Self {
        let (visited, dead_ends, anchor) = (HashSet::new(), HashSet::new(), (start, 0));
        let mut track = Self {
            trails: vec![vec![start]],
            visited,
            dead_ends,
            farthest: 0.0,
            stuck: false,
            anchor,
        };
        track.extend(start, true, 0);
        track
    }

    pub fn extend(&mut self, position: Vec2, walked: bool, now: Tic) {
        match self.trails.last_mut().filter(|_| walked) {
            Some(trail) if trail[trail.len() - 1].distance(position) < 24.0 => {}
            Some(trail) => trail.push(position),
            None => self.trails.push(vec![position]),
        }
        let square = (position / SQUARE).floor().to_array().map(|along| along as i32);
        self.visited.insert(square);
        self.farthest = self.farthest.max(position.distance(self.trails[0][0]));
        if position.distance(self.anchor.0) > SQUARE {
            self.anchor = (position, now);
        }
        let was_stuck = std::mem::replace(&mut self.stuck, now >= self.anchor.1 + STUCK_AFTER);
        if self.stuck && !was_stuck {
            self.dead_ends.insert(square);
        }
    }
}
