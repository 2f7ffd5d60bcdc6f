//! All that the agent knows, and how it takes in what happens.

use glam::Vec2;

use super::atlas::{ARM, Atlas, Change, Span};
use super::memory::Memory;
use super::terrain::Terrain;
use crate::engine::{Label, Player, Tic};
use crate::facts::{Glimpse, NO_SECTOR, RADIUS, STEP};
use crate::geometry::{Grid, Segment};
use crate::trigger::{By, Effect, Key};

/// Nobody runs this many units in a tic.
const TOO_FAST: f32 = 30.0;

pub struct World {
    pub atlas: Atlas,
    pub terrain: Terrain,
    pub memory: Memory,
    pub player: Player,
    pub now: Tic,
    /// Whether routes worked out before now are of no use.
    pub upset: bool,
    /// Doors opened so far.
    pub doors: u32,
}

impl World {
    pub fn new(grid: Grid, told: &Glimpse, player: Player) -> Self {
        let (mut atlas, mut memory) = (Atlas::new(grid), Memory::default());
        atlas.learn(told, 0);
        for &(class, position) in &told.told_things {
            memory.add(class, position, &mut atlas);
        }
        Self { atlas, terrain: Terrain::new(grid), memory, player, now: 0, upset: true, doors: 0 }
    }

    pub fn see(&mut self, seen: &Glimpse, labels: &[Label]) {
        self.atlas.learn(seen, self.now);
        self.memory.see(labels, &self.player, self.now, &mut self.atlas);
    }

    /// Notes that the use key goes down.
    pub fn press(&mut self) {
        let Some(line) = self.in_reach(self.player.angle) else { return };
        let usable = |control: &super::atlas::Control| {
            control.line.segment == line
                && matches!(control.trigger.by, By::Push | By::Switch)
                && control.trigger.lock.opens_with(self.atlas.keys)
        };
        if let Some(index) = self.atlas.controls.iter().position(usable) {
            self.fire(index);
        }
    }

    /// The line that the use key would meet, at this heading.
    pub fn in_reach(&self, angle: f32) -> Option<Segment> {
        let from = self.player.position;
        let line =
            self.atlas.first_in_reach(Segment::new(from, from + Vec2::from_angle(angle) * ARM));
        line.map(|line| line.segment).filter(|line| line.faces(from))
    }

    pub fn fire(&mut self, index: usize) {
        let control = &self.atlas.controls[index];
        let acts = control.trigger.repeats || !control.fired;
        self.doors += u32::from(acts && control.trigger.effect == Effect::Door);
        self.upset |= !control.fired && !control.is_routine();
        self.atlas.fire(index, self.now);
    }

    /// Follows the player through some tics, and returns the path, unless that was a teleport.
    pub fn follow(&mut self, player: Player, tics: Tic) -> Option<Segment> {
        let path = Segment::new(self.player.position, player.position);
        (self.player, self.now) = (player, self.now + tics);
        if path.a.distance(path.b) > TOO_FAST * tics as f32 {
            self.teleport(path, tics);
            return None;
        }
        self.memory.walk(path);
        for index in 0..self.atlas.controls.len() {
            let control = &self.atlas.controls[index];
            let (line, trigger) = (control.line.segment, control.trigger);
            if trigger.by == By::Walk && trigger.moves_sectors() && line.crossing(path).is_some() {
                self.fire(index);
            }
        }
        Some(path)
    }

    fn teleport(&mut self, jump: Segment, tics: Tic) {
        self.upset = true;
        let gap = |line: Segment| line.nearest(jump.a, 0.0).distance(jump.a);
        let entered = (self.atlas.controls.iter())
            .filter(|it| it.trigger.effect == Effect::Teleport)
            .map(|it| (gap(it.line.segment), it.line.tag))
            .filter(|&(gap, _)| gap < ARM.max(TOO_FAST * tics as f32))
            .min_by(|near, far| near.0.total_cmp(&far.0));
        let Some((_, tag)) = entered else { return };
        self.atlas.landings.insert(tag, jump.b);
        for control in &mut self.atlas.controls {
            if control.trigger.effect == Effect::Teleport && control.line.tag == tag {
                control.fired = true;
                self.atlas.changes.push(Change::Line(control.line.segment));
            }
        }
    }

    pub fn take_key(&mut self, key: Key) {
        self.atlas.keys[key as usize] = true;
        (self.atlas.stale, self.upset) = (true, true);
    }

    /// Whether the player can run straight to a point over known floor, with no wall in the way, no
    /// fall, no teleporter, and no harmful floor unless it is on one.
    pub fn is_clear(&self, to: Vec2) -> bool {
        let (atlas, from) = (&self.atlas, self.player.position);
        let harmful = |point| self.terrain.spots[atlas.grid.cell(point)].harmful;
        let (wading, z) = (harmful(from), self.player.z as i16);
        let mut last = (from, Span { low: z, high: z, ..Span::OPEN });
        Segment::new(from, to).points(RADIUS).skip(1).all(|point| {
            // The player may be against a wall now, but should pass the others with room to spare.
            let half = RADIUS + (point.distance(from) / 16.0 - 2.0).min(2.0);
            let Some(span) = atlas.footing(point, half) else { return false };
            let (before, stood) = std::mem::replace(&mut last, (point, span));
            atlas.floor[atlas.grid.cell(point)] != NO_SECTOR
                && stood.leads_to(span)
                && i32::from(stood.low) - i32::from(span.low) <= STEP
                && (wading || !harmful(point))
                && atlas.gate(Segment::new(before, point)).is_none()
        })
    }
}
