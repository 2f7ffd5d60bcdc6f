//! What each intent would go for: the nearest unknown floor, the most useful item, and so on.

use std::collections::HashMap;

use glam::Vec2;

use super::atlas::{ARM, Control};
use super::flood::Flood;
use super::weapons::{reach, worth};
use super::world::World;
use crate::engine::Tic;
use crate::facts::{CELL, HEIGHT, NO_SECTOR, SectorId};
use crate::geometry::{Cell, Grid, Segment, turn};
use crate::thing::Kind;
use crate::trigger::{By, Effect};

/// How long a goal is left alone after it has been given up.
const SHUN: Tic = 700;
/// What is being gone for counts as this much nearer, so that the player does not dither.
const LOYALTY: f32 = 0.6;
/// On the way to a key, an item is fetched from this far, and farther for each point of its worth.
const DETOUR: [f32; 2] = [200.0, 20.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// To see the floor in a square of 128 units.
    Look(i32, i32),
    /// To see what has become of a sector.
    Check(SectorId),
    /// To stand in a sector.
    Enter(SectorId),
    /// To pick up a thing, or find a monster.
    Reach(usize),
    /// To set off a control.
    Work(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub goal: Goal,
    /// Where to go, and the length of the way.
    pub cell: Cell,
    pub distance: f32,
    /// What to face there.
    pub point: Vec2,
}

pub struct Survey {
    pub flood: Flood,
    pub time: Tic,
    /// Grows with each new survey.
    pub serial: u32,
    pub explore: Option<Target>,
    /// Whether `explore` leads to something that is not known.
    pub unexplored: bool,
    pub item: Option<Target>,
    /// If `item` is a key: what is worth picking up first.
    pub supply: Option<Target>,
    pub switch: Option<Target>,
    pub exit: Option<Target>,
    pub prey: Option<Target>,
    /// Floor last in view before this time is to be looked at again.
    sweep: Tic,
    shunned: HashMap<Goal, Tic>,
}

impl Survey {
    pub fn new(grid: Grid) -> Self {
        Self {
            flood: Flood::new(grid),
            time: 0,
            serial: 0,
            explore: None,
            unexplored: false,
            item: None,
            supply: None,
            switch: None,
            exit: None,
            prey: None,
            sweep: 1,
            shunned: HashMap::new(),
        }
    }

    /// Whether it is time for a new survey. A larger map is surveyed less often, at the same cost.
    /// So is one whose routes are not being followed.
    pub fn is_due(&self, world: &World, followed: bool) -> bool {
        let period = (self.flood.reached.len() as Tic / 600).max(8) * if followed { 1 } else { 4 };
        world.upset || world.now >= self.time + period
    }

    pub fn renew(&mut self, world: &mut World) {
        (self.time, self.serial, world.upset) = (world.now, self.serial + 1, false);
        world.atlas.settle(world.now);
        world.terrain.update(&mut world.atlas);
        self.flood.spread(&world.player, &world.terrain, &world.atlas);
        for index in 0..world.atlas.controls.len() {
            let control = &world.atlas.controls[index];
            if control.is_routine() && !control.reached && self.approach(world, index).is_some() {
                (world.atlas.controls[index].reached, world.atlas.stale) = (true, true);
            }
        }
        self.choose(world);
    }

    /// Chooses the targets again, by the routes of the last survey.
    pub fn choose(&mut self, world: &mut World) {
        let usable = |it: &Control| it.trigger.lock.opens_with(world.atlas.keys);
        let controls = |wanted: &dyn Fn(&Control) -> bool| {
            let all = world.atlas.controls.iter().enumerate();
            let chosen = all.filter(|(_, control)| usable(control) && wanted(control));
            chosen.filter_map(|(index, _)| self.approach(world, index)).collect::<Vec<_>>()
        };
        let mut exits = controls(&|it| it.trigger.effect == Effect::Exit);
        let switches = controls(&|it| it.trigger.moves_sectors() && !it.is_routine() && !it.fired);
        let mut unknowns = controls(&|it| {
            let leads_on =
                it.trigger.by == By::Walk && world.atlas.landings.contains_key(&it.line.tag);
            it.trigger.effect == Effect::Teleport && !it.fired && !leads_on
        });
        // A teleporter may have no way back, so it waits until the rest has been seen.
        unknowns.iter_mut().for_each(|target| target.distance += 4000.0);
        for (id, area) in world.atlas.areas() {
            let (min, max) = area.bounds;
            if area.unsure {
                unknowns.extend(self.near(world, Goal::Check(id), min.midpoint(max), 128.0));
            }
            if area.sector.exit {
                let inside = world.atlas.grid.within(min, max).filter(|&cell| {
                    world.atlas.floor[cell] == id
                        && world.terrain.spots[cell].span.low == area.span.low
                });
                exits.extend(inside.filter_map(|cell| self.at(world, Goal::Enter(id), cell)));
            }
        }
        unknowns.extend(self.frontier(world));

        let nearest = |target: &Target| target.distance;
        self.exit = self.best(world, exits, self.exit, nearest);
        self.switch = self.best(world, switches, self.switch, nearest);
        self.explore = self.best(world, unknowns, self.explore, nearest);
        self.unexplored = self.explore.is_some();
        (self.item, self.supply) = self.items(world);
        self.prey = self.prey(world);
        if !self.unexplored {
            self.explore = self.patrol(world);
        }
    }

    pub fn shun(&mut self, target: Target, world: &mut World) {
        match target.goal {
            Goal::Look(..) => {
                for cell in world.atlas.grid.around(target.point, 2.0 * CELL) {
                    world.atlas.viewed[cell] = world.now + 1;
                }
            }
            Goal::Check(id) => {
                world.atlas.area_mut(id).into_iter().for_each(|it| it.unsure = false)
            }
            goal => drop(self.shunned.insert(goal, world.now + SHUN)),
        }
        self.choose(world);
    }

    /// Whether a target is still to be reached.
    pub fn is_open(&self, target: Target, world: &World) -> bool {
        match target.goal {
            Goal::Look(..) => world.atlas.viewed[target.cell] < self.sweep,
            Goal::Check(id) => world.atlas.area(id).is_some_and(|area| area.unsure),
            Goal::Reach(thing) => world.memory.things[thing].placed,
            Goal::Enter(_) | Goal::Work(_) => true,
        }
    }

    fn best(
        &self,
        world: &World,
        targets: impl IntoIterator<Item = Target>,
        last: Option<Target>,
        cost: impl Fn(&Target) -> f32,
    ) -> Option<Target> {
        let kept = |target: &Target| last.is_some_and(|last| last.goal == target.goal);
        (targets.into_iter())
            .filter(|target| self.shunned.get(&target.goal).is_none_or(|&until| until <= world.now))
            .map(|target| (cost(&target) * if kept(&target) { LOYALTY } else { 1.0 }, target))
            .min_by(|cheap, dear| cheap.0.total_cmp(&dear.0))
            .map(|(_, target)| target)
    }

    fn at(&self, world: &World, goal: Goal, cell: Cell) -> Option<Target> {
        let distance = self.flood.distance(cell)?;
        Some(Target { goal, cell, distance, point: world.terrain.point(cell) })
    }

    fn look_at(&self, world: &World, cell: Cell) -> Option<Target> {
        let square = (world.atlas.grid.centre(cell) / 128.0).floor();
        self.at(world, Goal::Look(square.x as i32, square.y as i32), cell)
    }

    /// The reached cell nearest to a point, if there is one within `reach`.
    fn near(&self, world: &World, goal: Goal, point: Vec2, reach: f32) -> Option<Target> {
        let cells = world.atlas.grid.around(point, reach);
        let targets = cells.filter_map(|cell| self.at(world, goal, cell));
        let nearest = targets.min_by_key(|target| target.point.distance_squared(point) as u32)?;
        Some(Target { point, ..nearest })
    }

    /// Where to stand to set a control off.
    pub fn approach(&self, world: &World, index: usize) -> Option<Target> {
        self.approaches(world, index).min_by(|near, far| near.distance.total_cmp(&far.distance))
    }

    pub fn approaches(&self, world: &World, index: usize) -> impl Iterator<Item = Target> {
        let Control { line, trigger, .. } = world.atlas.controls[index];
        let (line, walks) = (line.segment, trigger.by == By::Walk);
        let offsets: &[f32] = match (trigger.by, trigger.effect) {
            (By::Walk, Effect::Teleport) => &[16.0],
            (By::Walk, _) => &[16.0, -16.0],
            (By::Shot, _) => &[32.0, 64.0, 128.0, 256.0],
            _ => &[28.0, 48.0],
        };
        let inner = Segment::new(line.nearest(line.a, 24.0), line.nearest(line.b, 24.0));
        let middle = line.a.midpoint(line.b);
        let places = inner.points(48.0).chain([middle]);
        places.flat_map(move |on| offsets.iter().map(move |&offset| (on, offset))).filter_map(
            move |(on, offset)| {
                let cell = world.atlas.grid.cell(on + line.normal() * offset);
                let target = self.at(world, Goal::Work(index), cell)?;
                if walks {
                    return [20.0, 6.0].into_iter().find_map(|past| {
                        let beyond =
                            world.atlas.grid.cell(on - line.normal() * offset.signum() * past);
                        let (spots, point) = (&world.terrain.spots, world.terrain.point(beyond));
                        let steps =
                            spots[beyond].free && spots[cell].span.leads_to(spots[beyond].span);
                        let crosses = line
                            .crossing(Segment::new(target.point, point))
                            .is_some_and(|at| at < 0.95);
                        (steps && crosses).then_some(Target { point, ..target })
                    });
                }
                let reach = Segment::new(target.point, on - line.normal());
                let hits =
                    world.atlas.first_in_reach(reach).is_none_or(|first| first.segment == line);
                let near = trigger.by == By::Shot || target.point.distance(on) < ARM - 4.0;
                (hits && near).then_some(Target { point: on, ..target })
            },
        )
    }

    /// The best unknown floor to go and see: near, ahead, and not a mere corner.
    fn frontier(&self, world: &World) -> Option<Target> {
        let (atlas, player) = (&world.atlas, &world.player);
        let is_open =
            |&cell: &Cell| atlas.floor[cell] == NO_SECTOR && atlas.viewed[cell] < self.sweep;
        let mut best: Option<(f32, Target)> = None;
        for cell in self.flood.frontier.iter().copied().filter(is_open) {
            let target = self.look_at(world, cell)?;
            let bound = best.map_or(f32::MAX, |best| best.0);
            if target.distance >= bound {
                break;
            }
            let moved =
                self.explore.map_or(0.0, |last| last.point.distance(target.point).min(400.0));
            let turning = turn(player.angle, (target.point - player.position).to_angle()).abs();
            let cost = target.distance + 0.5 * moved + 40.0 * turning;
            if cost >= bound {
                continue;
            }
            let unknown = atlas.grid.around(target.point, 3.0 * CELL).filter(is_open);
            let size = unknown.filter(|&cell| world.terrain.spots[cell].free).take(12).count();
            let cost = cost + 300.0 * (12 - size) as f32;
            if cost < bound {
                best = Some((cost, target));
            }
        }
        best.map(|best| best.1)
    }

    /// The nearest floor that has not been in view for long. When there is none, everything is
    /// looked at and tried again.
    fn patrol(&mut self, world: &mut World) -> Option<Target> {
        if let Some(last) = self.explore.filter(|it| matches!(it.goal, Goal::Look(..)))
            && self.is_open(last, world)
            && let Some(target) = self.look_at(world, last.cell)
        {
            return Some(target);
        }
        let is_due = |&cell: &Cell| world.atlas.viewed[cell] < self.sweep;
        let is_wide = |&cell: &Cell| {
            let around = world.atlas.grid.steps().map(|step| cell.wrapping_add_signed(2 * step));
            world.terrain.moves[cell].toll == 0 && around.iter().all(is_due)
        };
        let mut cells = self.flood.reached.iter().map(|&cell| cell as Cell).filter(is_due);
        let Some(cell) = cells.find(is_wide) else {
            if world.now > self.sweep + 70 {
                self.sweep = world.now + 1;
                world.atlas.controls.iter_mut().for_each(|control| control.fired = false);
            }
            return None;
        };
        self.look_at(world, cell)
    }

    /// The item to fetch, and what to pick up on the way. Until the exit is found, a key comes
    /// first however far it is, and it must not keep the player from health and ammunition.
    fn items(&self, world: &World) -> (Option<Target>, Option<Target>) {
        let things = &world.memory.things;
        let worth = |index: usize| worth(things[index].class, &world.player, world.atlas.keys);
        let wanted = (0..things.len()).filter(|&index| things[index].placed && worth(index) > 0.0);
        let targets = wanted.filter_map(|index| {
            let point = things[index].position;
            let target = self.near(world, Goal::Reach(index), point, 1.5 * CELL)?;
            let rests = world.atlas.area(world.atlas.floor[world.atlas.grid.cell(point)]);
            let stands = world.terrain.spots[target.cell].span;
            let within =
                |floor: i16| (-32..=HEIGHT).contains(&(i32::from(floor) - i32::from(stands.high)));
            let touches = (world.terrain.point(target.cell) - point).abs().max_element() < 30.0;
            (touches && rests.is_none_or(|area| within(area.span.high))).then_some(target)
        });
        let targets: Vec<_> = targets.collect();
        let thing = |target: &Target| match target.goal {
            Goal::Reach(index) => index,
            _ => unreachable!("an item is reached"),
        };
        let best = |last, wanted: &dyn Fn(&Target) -> bool| {
            let cost = |target: &Target| (target.distance + 100.0) / worth(thing(target));
            self.best(world, targets.iter().copied().filter(wanted), last, cost)
        };
        let is_key = |it: &Target| matches!(things[thing(it)].class.kind(), Kind::Key(_));
        let is_near = |it: &Target| it.distance < DETOUR[0] + DETOUR[1] * worth(thing(it));
        match best(self.item, &is_key).filter(|_| self.exit.is_none()) {
            Some(key) => (Some(key), best(self.supply, &|it| !is_key(it) && is_near(it))),
            None => (best(self.item, &|_| true), None),
        }
    }

    /// The nearest monster. One that cannot be reached is sought where it was seen from, if it can
    /// be shot from there.
    fn prey(&self, world: &World) -> Option<Target> {
        let placed = world.memory.monsters().filter(|(_, monster)| monster.placed);
        let targets = placed.filter_map(|(index, monster)| {
            let near = |point, reach| self.near(world, Goal::Reach(index), point, reach);
            let target = near(monster.position, CELL).or_else(|| match monster.seen {
                Some((_, from)) if from.distance(monster.position) < reach(&world.player) => {
                    near(from, CELL)
                }
                Some(_) => None,
                None => near(monster.position, 6.0 * CELL),
            })?;
            Some(Target { point: monster.position, ..target })
        });
        self.best(world, targets, self.prey, |target| target.distance)
    }
}
