//! Follows a route to a target, working the doors, lifts and switches on the way.

use std::collections::HashMap;

use glam::Vec2;

use super::atlas::{ARM, Area};
use super::motor::{REFLEX, Wish, heading, speed_for};
use super::survey::{Goal, Survey, Target};
use super::world::World;
use crate::engine::Tic;
use crate::facts::{CELL, HEIGHT, RADIUS, SectorId};
use crate::geometry::turn;
use crate::trigger::By;

/// How many points of the route are looked at to steer.
const LOOKAHEAD: usize = 20;
/// A player who has not got anywhere for this long is held up.
const PATIENCE: Tic = 16;

#[derive(Default)]
pub struct Walker {
    /// What is left of the way, the next point last.
    pub route: Vec<Vec2>,
    /// The goal, the cell and the survey that the route is for.
    routed: Option<(Goal, usize, u32)>,
    /// Whether the route ends in a teleporter, short of its target.
    partial: bool,
    /// The control to set off before going on, for which sector, and when that was decided.
    detour: Option<(Target, SectorId, Tic)>,
    /// How often each door or lift has been set off without letting the player by.
    tries: HashMap<SectorId, u8>,
    /// The time that may still be spent on each goal.
    budgets: HashMap<Goal, i32>,
    /// Where the player last made headway, and when.
    headway: (Vec2, Tic),
    last_run: Tic,
    /// A way to go for a moment, to get free.
    wriggle: (Vec2, Tic),
    snags: u32,
    /// When the trigger was last pulled at a switch.
    shot: Tic,
}

impl Walker {
    pub fn go(&mut self, target: Target, world: &mut World, survey: &mut Survey) -> Wish {
        if std::mem::replace(&mut self.last_run, world.now) + REFLEX < world.now {
            (self.headway, self.detour) = ((world.player.position, world.now), None);
        }
        let budget = self.budgets.entry(target.goal).or_insert(500 + target.distance as i32 / 3);
        *budget -= REFLEX as i32;
        if *budget < 0 {
            return self.give_up(target, world, survey);
        }
        if let Some((_, sector, since)) = self.detour
            && (world.now > since + 700
                || world.atlas.area(sector).is_some_and(|it| it.worked >= Some(since)))
        {
            (self.detour, world.upset) = (None, true);
            survey.renew(world);
        }
        let errand = self.detour.map_or(target, |detour| detour.0);
        if !self.keep_route(errand, world, survey) {
            self.detour = None;
            return Wish::default();
        }

        let (mut wish, waiting) = self.follow(world, survey);
        let arrived = self.route.len() == 1 && !self.partial;
        let there = arrived && self.route[0].distance(world.player.position) < CELL;
        match errand.goal {
            Goal::Work(index) => work(index, errand, arrived, &mut self.shot, &mut wish, world),
            _ if self.route.len() < 4 && !self.partial => {
                wish.facing = Some(errand.point);
                let facing =
                    turn(world.player.angle, heading(&world.player, errand.point)).abs() < 0.3;
                let done = facing || errand.point.distance(world.player.position) < CELL;
                if there && done && !matches!(errand.goal, Goal::Enter(_)) {
                    self.budgets.entry(target.goal).and_modify(|left| *left = (*left).min(8));
                }
            }
            _ => {}
        }
        if waiting || there || world.player.position.distance(self.headway.0) > 1.5 * CELL {
            self.headway = (world.player.position, world.now);
        } else if world.now > self.headway.1 + PATIENCE {
            self.get_free(wish.velocity, target.goal, world);
        }
        if world.now < self.wriggle.1 {
            wish.velocity = self.wriggle.0;
        }
        wish
    }

    pub fn stop(&mut self) {
        self.route.clear();
        self.routed = None;
    }

    fn give_up(&mut self, target: Target, world: &mut World, survey: &mut Survey) -> Wish {
        self.budgets.remove(&target.goal);
        self.detour = None;
        if let Goal::Reach(thing) = target.goal {
            let thing = &mut world.memory.things[thing];
            thing.placed &= !thing.class.is_monster();
        }
        survey.shun(target, world);
        Wish::default()
    }

    /// Makes sure that the route leads from the player to the target. False if none does.
    fn keep_route(&mut self, target: Target, world: &mut World, survey: &mut Survey) -> bool {
        for _ in 0..2 {
            let wanted = Some((target.goal, target.cell, survey.serial));
            let fresh = std::mem::replace(&mut self.routed, wanted) != wanted;
            if survey.flood.distance(target.cell).is_none() {
                self.routed = None;
                return false;
            }
            if fresh {
                (self.route, self.partial) = route(target, world, survey);
            }
            let position = world.player.position;
            let passed = if fresh { (world.now - survey.time) as usize + 2 } else { 6 };
            let near = (self.route.len().saturating_sub(passed)..self.route.len())
                .min_by_key(|&at| self.route[at].distance_squared(position) as u32);
            self.route.truncate(near.map_or(0, |at| at + 1));
            let next = self.route[self.route.len() - 1];
            let on_route = next.distance(position) < 1.5 * CELL || world.is_clear(next);
            if on_route || survey.time == world.now {
                break;
            }
            survey.renew(world);
        }
        true
    }

    /// Runs for the farthest point in a straight line. Also says whether it waits for a door or lift.
    fn follow(&mut self, world: &mut World, survey: &Survey) -> (Wish, bool) {
        let mut ahead: Vec<_> = self.route.iter().rev().take(LOOKAHEAD).copied().collect();
        let position = world.player.position;
        let held = hindrance(&ahead, world);
        let mut facing = ahead[ahead.len() - 1];
        let mut waiting = false;
        if let Some((at, sector)) = held {
            facing = ahead[(at + 3).min(ahead.len() - 1)];
            ahead.truncate(at + 1);
            if at <= 8 {
                waiting = self.open(sector, world, survey) && at <= 2;
            }
        }
        let last = ahead.len() - 1;
        let mut far = [19, 14, 10, 7, 5, 3, 2].into_iter().map(|at| last.min(at));
        let reach = far.find(|&at| world.is_clear(ahead[at])).unwrap_or(last.min(1));
        if reach < last {
            facing = ahead[(reach + 3).min(last)];
        }
        let (direction, distance) = (ahead[reach] - position).normalize_and_length();
        let stops = reach == last && (held.is_some() || self.route.len() <= LOOKAHEAD);
        let speed = if stops { speed_for(distance) } else { speed_for(distance + CELL) };
        let velocity = round_monsters(direction, world) * speed;
        (Wish { velocity, facing: Some(facing), ..Wish::default() }, waiting)
    }

    /// Sees to it that a door or lift moves. Returns whether there is only waiting to do.
    fn open(&mut self, id: SectorId, world: &mut World, survey: &Survey) -> bool {
        let Some(area) = world.atlas.area(id) else { return false };
        if is_coming(area, world.now) {
            return true;
        }
        if self.detour.is_some_and(|detour| detour.1 == id) {
            return false;
        }
        let tries = self.tries.entry(id).or_default();
        *tries =
            if area.worked.is_some_and(|worked| world.now < worked + 350) { *tries + 1 } else { 0 };
        let controls = world.atlas.controls.iter().enumerate().filter(|(_, control)| {
            control.moves(id, area)
                && control.is_routine()
                && control.trigger.lock.opens_with(world.atlas.keys)
        });
        let mut places: Vec<_> =
            controls.flat_map(|(index, _)| survey.approaches(world, index)).collect();
        places.sort_by(|near, far| near.distance.total_cmp(&far.distance));
        let this_side = |place: &Target| {
            let mut way = route(*place, world, survey).0;
            way.reverse();
            hindrance(&way, world).is_none_or(|(_, other)| other != id)
        };
        match places.into_iter().find(this_side).filter(|_| *tries < 5) {
            Some(place) => self.detour = Some((place, id, world.now)),
            None => {
                *tries = 0;
                let until = world.now + 1050;
                world.atlas.area_mut(id).into_iter().for_each(|area| area.broken_until = until);
                (world.atlas.stale, world.upset) = (true, true);
            }
        }
        false
    }

    /// Steps aside, each time in another direction, and makes routes avoid the place.
    fn get_free(&mut self, velocity: Vec2, goal: Goal, world: &mut World) {
        let (position, direction) = (world.player.position, velocity.normalize_or(Vec2::X));
        world.terrain.snag(position + direction * 2.0 * RADIUS, &mut world.atlas);
        self.snags += 1;
        let aside = Vec2::from_angle([1.8, -1.8, 3.1][self.snags as usize % 3]).rotate(direction);
        self.wriggle = (aside * 8.0, world.now + 6);
        self.headway = (position, world.now + 6);
        // There is always somewhere else to look.
        let setback =
            if matches!(goal, Goal::Look(..)) && self.route.len() < 5 { 9999 } else { 60 };
        self.budgets.entry(goal).and_modify(|left| *left -= setback);
        world.upset = true;
    }
}

/// The points from the target back to the player, and whether they stop short at a teleporter.
fn route(target: Target, world: &World, survey: &Survey) -> (Vec<Vec2>, bool) {
    let (terrain, cells) = (&world.terrain, survey.flood.route(target.cell));
    let mut points: Vec<_> = cells.iter().map(|&cell| terrain.point(cell)).collect();
    let jump = points.windows(2).position(|step| step[0].distance(step[1]) > 2.5 * CELL);
    if let Some(at) = jump {
        points.truncate(at + 1);
        if let Some(line) = terrain.teleporters.get(&cells[at]).map(|line| line.segment) {
            points.push(line.nearest(points[at], 8.0) - line.normal() * CELL);
        }
    } else if let Goal::Work(index) = target.goal
        && world.atlas.controls[index].trigger.by == By::Walk
    {
        points.push(target.point);
    }
    points.reverse();
    (points, jump.is_some())
}

/// The last point before a door or lift that is in the way now, and which that is.
fn hindrance(points: &[Vec2], world: &World) -> Option<(usize, SectorId)> {
    let atlas = &world.atlas;
    let moves = |point| world.terrain.spots[atlas.grid.cell(point)].mover;
    points.windows(2).enumerate().find_map(|(at, step)| {
        if !moves(step[0]) && !moves(step[1]) {
            return None;
        }
        let (from, to) = (atlas.footing(step[0], RADIUS)?, atlas.footing(step[1], RADIUS)?);
        if from.leads_to(to) {
            return None;
        }
        // A low door comes before a lift ahead, and that before the lift underfoot.
        let mut causes = [None; 3];
        let needed = i32::from(from.low.max(to.low)) + HEIGHT;
        atlas.touch(step[1], RADIUS, |id, area| {
            if area.door && i32::from(area.now().ceiling) < needed {
                causes[0] = Some(id);
            } else if area.lift && area.now().low == to.low {
                causes[1] = Some(id);
            }
        });
        atlas.touch(step[0], RADIUS, |id, area| causes[2] = causes[2].or(area.lift.then_some(id)));
        Some((at, causes.into_iter().flatten().next()?))
    })
}

/// Whether a door or lift is on its way, or has been set off and may be.
fn is_coming(area: &Area, now: Tic) -> bool {
    let since = |time: Tic| now - time;
    let just_worked =
        area.worked.is_some_and(|worked| area.seen < worked + 8 && since(worked) < 200);
    let moving = area.moved > 0 && area.moved == area.seen && since(area.seen) < 70;
    let returning =
        area.lift && area.now().low < area.top && area.moved > 0 && since(area.moved) < 140;
    just_worked || moving && (area.opening || area.lift) || returning
}

/// Faces a switch or door once it is near, and presses or shoots when that would reach it.
fn work(
    index: usize,
    target: Target,
    arrived: bool,
    shot: &mut Tic,
    wish: &mut Wish,
    world: &mut World,
) {
    let (control, player) = (&world.atlas.controls[index], &world.player);
    let line = control.line.segment;
    let point = line.nearest(player.position, 12.0);
    let near = line.faces(player.position) && point.distance(player.position) < 2.0 * ARM;
    match control.trigger.by {
        By::Walk => {}
        By::Shot if arrived => {
            (wish.facing, wish.busy) = (Some(target.point), true);
            wish.attack =
                player.ready && turn(player.angle, heading(player, target.point)).abs() < 0.02;
            if wish.attack {
                *shot = world.now;
            } else if *shot > 0 && (6..12).contains(&(world.now - *shot)) {
                // By now the gun has gone off.
                *shot = 0;
                world.fire(index);
            }
        }
        By::Push | By::Switch if near || arrived => {
            let point = if arrived { target.point } else { point };
            // The key acts after the first tic's turn, so the player does not turn then.
            wish.press = world.in_reach(player.angle) == Some(line);
            (wish.facing, wish.busy) = ((!wish.press).then_some(point), true);
        }
        _ => {}
    }
}

/// Bends a direction round a monster that stands in it.
fn round_monsters(direction: Vec2, world: &World) -> Vec2 {
    let position = world.player.position;
    let blocking = (world.memory.monsters())
        .filter(|(_, monster)| monster.placed && monster.seen_since(world.now.saturating_sub(12)))
        .map(|(_, monster)| monster.position - position)
        .find(|&to| {
            (0.0..110.0).contains(&to.dot(direction)) && direction.perp_dot(to).abs() < 48.0
        });
    let Some(monster) = blocking else { return direction };
    let away = -direction.perp_dot(monster).signum();
    let bent = [0.8, -0.8, 1.3, -1.3].map(|angle| Vec2::from_angle(away * angle).rotate(direction));
    bent.into_iter().find(|&way| world.is_clear(position + way * 56.0)).unwrap_or(direction)
}
