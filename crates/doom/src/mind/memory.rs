//! The monsters and items that the agent has seen.

use std::collections::HashMap;

use glam::Vec2;

use super::atlas::Atlas;
use crate::engine::{Label, Player, Tic};
use crate::geometry::Segment;
use crate::thing::{Class, Kind};

/// A monster is not believed to move faster than this, in units a tic.
const MAX_SPEED: f32 = 6.0;

pub struct Thing {
    pub class: Class,
    /// Where it was last seen.
    pub position: Vec2,
    pub velocity: Vec2,
    /// When it was last on the screen, and where the player stood.
    pub seen: Option<(Tic, Vec2)>,
    pub visible: bool,
    /// Whether it is believed to be where it was.
    pub placed: bool,
    pub dead: bool,
    /// How often a monster's place has been in view without it, or an item's has been stood on.
    misses: u8,
    obstacle: Option<usize>,
}

impl Thing {
    /// Where it will be at a time soon after it was seen.
    pub fn position_at(&self, time: Tic) -> Vec2 {
        let since = self.seen.map_or(0, |(seen, _)| (time - seen).min(8));
        self.position + self.velocity * since as f32
    }

    pub fn seen_since(&self, time: Tic) -> bool {
        self.seen.is_some_and(|(seen, _)| seen >= time)
    }
}

#[derive(Default)]
pub struct Memory {
    /// A thing keeps its place in this list.
    pub things: Vec<Thing>,
    /// The barrel that was last seen to burst, and when.
    pub burst: Option<(Vec2, Tic)>,
    /// The missiles on the screen, each with how far it has come since the look before.
    pub missiles: Vec<(Label, Vec2)>,
    labels: HashMap<u32, usize>,
}

impl Memory {
    /// Notes a thing that has not been seen, and returns its number.
    pub fn add(&mut self, class: Class, position: Vec2, atlas: &mut Atlas) -> usize {
        let obstacle = match class.kind() {
            Kind::Obstacle(radius) => Some(atlas.add_obstacle(position, radius.into())),
            _ => None,
        };
        self.things.push(Thing {
            class,
            position,
            velocity: Vec2::ZERO,
            seen: None,
            visible: false,
            placed: true,
            dead: false,
            misses: 0,
            obstacle,
        });
        self.things.len() - 1
    }

    /// The monsters not known to be dead, with their numbers.
    pub fn monsters(&self) -> impl Iterator<Item = (usize, &Thing)> {
        self.things.iter().enumerate().filter(|(_, thing)| thing.class.is_monster() && !thing.dead)
    }

    /// Takes in the things on the screen. The atlas has already taken in the same look.
    pub fn see(&mut self, labels: &[Label], player: &Player, now: Tic, atlas: &mut Atlas) {
        self.things.iter_mut().for_each(|thing| thing.visible = false);
        let flown = |&label: &Label| {
            let before = self.missiles.iter().find(|missile| missile.0.id == label.id);
            (label, before.map_or(Vec2::ZERO, |before| label.position - before.0.position))
        };
        self.missiles =
            labels.iter().filter(|it| it.class.kind() == Kind::Missile).map(flown).collect();
        for label in labels {
            let Some(index) = self.identify(label, atlas) else { continue };
            let thing = &mut self.things[index];
            thing.dead = label.class.kind() == Kind::Corpse;
            if let Some(obstacle) = thing.obstacle.take_if(|_| thing.dead) {
                atlas.remove_obstacle(obstacle);
                self.burst = Some((label.position, now));
            }
            thing.velocity = match thing.seen {
                Some((seen, _)) if (1..=8).contains(&(now - seen)) => {
                    let measured = (label.position - thing.position) / (now - seen) as f32;
                    thing.velocity.midpoint(measured).clamp_length_max(MAX_SPEED)
                }
                _ => Vec2::ZERO,
            };
            if thing.class.is_monster() {
                thing.misses = 0;
            }
            (thing.position, thing.seen) = (label.position, Some((now, player.position)));
            // An item that stays when it is stood on is out of reach.
            (thing.visible, thing.placed) = (!thing.dead, !thing.dead && thing.misses < 3);
        }
        for thing in self.things.iter_mut().filter(|it| it.class.is_monster() && it.placed) {
            let in_view = atlas.viewed[atlas.grid.cell(thing.position)] == now + 1;
            if in_view && !thing.visible && thing.position.distance(player.position) < 400.0 {
                thing.misses += 1;
                thing.placed = thing.misses < 3;
            }
        }
    }

    /// A label's number among the things: the one that it had, or that of the nearest thing of its
    /// class that was only told of, or a new one.
    fn identify(&mut self, label: &Label, atlas: &mut Atlas) -> Option<usize> {
        if let Some(&index) = self.labels.get(&label.id) {
            return Some(index);
        }
        if matches!(label.class.kind(), Kind::Corpse | Kind::Missile) {
            return None;
        }
        let reach = if label.class.is_monster() { f32::MAX } else { 8.0 };
        let told = (self.things.iter().enumerate())
            .filter(|(_, thing)| thing.class == label.class && thing.seen.is_none())
            .map(|(index, thing)| (thing.position.distance(label.position), index))
            .filter(|&(distance, _)| distance < reach)
            .min_by(|near, far| near.0.total_cmp(&far.0));
        let index = told.map_or_else(|| self.add(label.class, label.position, atlas), |it| it.1);
        self.labels.insert(label.id, index);
        Some(index)
    }

    /// Forgets the items that the player has walked over.
    pub fn walk(&mut self, path: Segment) {
        for thing in self.things.iter_mut().filter(|it| it.placed && it.class.is_item()) {
            let nearest = if path.a == path.b { path.a } else { path.nearest(thing.position, 0.0) };
            if (nearest - thing.position).abs().max_element() < 33.0 {
                (thing.placed, thing.misses) = (false, thing.misses + 1);
            }
        }
    }
}
