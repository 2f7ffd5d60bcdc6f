//! Choosing an enemy, aiming, and footwork.

use glam::Vec2;

use super::memory::Thing;
use super::motor::{REFLEX, RUN, Wish, heading};
use super::weapons::range;
use super::world::World;
use crate::engine::Tic;
use crate::geometry::{Segment, turn};
use crate::thing::Kind;

/// How long an enemy that has left the screen is still faced.
pub const GRUDGE: Tic = 35;
/// Shots that have hit nothing for this long are not getting through.
const FUTILE: Tic = 105;

/// The player shies from any monster that is nearer than this.
const ELBOW_ROOM: f32 = 190.0;
/// How far a barrel's explosion hurts.
const BLAST: f32 = 150.0;

fn barrels(world: &World) -> impl Iterator<Item = Vec2> {
    let is_barrel = |thing: &&Thing| thing.placed && thing.class.kind() == Kind::Obstacle(10);
    world.memory.things.iter().filter(is_barrel).map(|barrel| barrel.position)
}

/// A barrel that is about to blow up within reach of the player.
pub fn lit_barrel(world: &World) -> Option<Vec2> {
    let (barrel, since) = world.memory.burst?;
    // The barrels round it go up a moment later.
    (world.now < since + 28 && barrel.distance(world.player.position) < 1.4 * BLAST)
        .then_some(barrel)
}

/// A velocity that takes the player out of a missile's way, if it is in one's.
pub fn sidestep(world: &World, wished: Vec2) -> Option<Vec2> {
    let position = world.player.position;
    world.memory.missiles.iter().find_map(|(missile, flown)| {
        let (course, to_player) = (flown.try_normalize()?, position - missile.position);
        let ahead = course.dot(to_player);
        // A fireball flies 10 units a tic.
        let miss = course.perp_dot(to_player + wished * (ahead / 10.0).min(8.0));
        if !(0.0..320.0).contains(&ahead) || miss.abs() > 48.0 {
            return None;
        }
        let aside = course.perp() * miss.signum();
        [aside, -aside]
            .into_iter()
            .find(|&way| world.is_clear(position + way * 56.0))
            .map(|way| way * RUN)
    })
}

#[derive(Default)]
pub struct Combat {
    enemy: Option<usize>,
    /// Tics spent firing since the last hit, and the damage dealt up to then.
    missing: (Tic, i32),
    /// The enemies that cannot be hit from where the player was, with that place.
    covered: Vec<(usize, Vec2)>,
    /// The way that the player last dodged.
    dodge: Vec2,
}

impl Combat {
    /// The most urgent enemy that is on the screen, or just was.
    pub fn enemy<'w>(&mut self, world: &'w World) -> Option<&'w Thing> {
        let position = world.player.position;
        self.covered.retain(|(_, from)| from.distance(position) < 160.0);
        let urgency = |&(index, monster): &(usize, &Thing)| {
            let Kind::Monster(threat) = monster.class.kind() else { return 0 };
            let loyalty = if self.enemy == Some(index) { 2.0 } else { 1.0 };
            let sight = if monster.visible { 1.0 } else { 0.1 };
            (1e6 * f32::from(threat) * loyalty * sight
                / (monster.position.distance(position) + 50.0)) as u32
        };
        let enemy = (world.memory.monsters())
            .filter(|(_, monster)| {
                monster.placed && monster.seen_since(world.now.saturating_sub(GRUDGE))
            })
            .filter(|(index, _)| !self.covered.iter().any(|covered| covered.0 == *index))
            .max_by_key(urgency);
        self.enemy = enemy.map(|(index, _)| index);
        enemy.map(|(_, monster)| monster)
    }

    /// Faces the enemy, and if `fire` is set, shoots when the shot would hit.
    pub fn aim(&mut self, enemy: &Thing, fire: bool, wish: &mut Wish, world: &World) {
        let player = &world.player;
        let point = enemy.position_at(world.now + REFLEX);
        let distance = point.distance(player.position);
        // A gun goes off 3 or 4 tics after its key goes down, and the turn goes on meanwhile.
        let aimed = turn(player.angle, heading(player, point)).abs() < 0.7;
        // Bullets spread while the key is held.
        let steady = player.ready || distance < 400.0 || !matches!(player.weapon, 2 | 4);
        let engaged = fire && enemy.visible && distance < range(player);
        let bullet = (point - player.position).normalize_or(Vec2::X) * 2.5 * BLAST;
        let near = Segment::new(player.position, player.position + bullet);
        // One barrel sets off the next.
        let soon = player.position + player.velocity * 12.0;
        let safe = !barrels(world)
            .any(|it| it.distance(player.position).min(it.distance(soon)) < BLAST)
            || !barrels(world).any(|barrel| {
                barrel.distance(player.position) < 2.5 * BLAST
                    && near.nearest(barrel, 0.0).distance(barrel) < 40.0
            });
        (wish.facing, wish.attack) = (Some(point), engaged && aimed && steady && safe);

        if player.damage_dealt != self.missing.1 {
            self.missing = (0, player.damage_dealt);
        }
        self.missing.0 += if engaged { REFLEX } else { 0 };
        if let Some(index) = self.enemy.filter(|_| self.missing.0 > FUTILE) {
            self.covered.push((index, player.position));
            self.missing.0 = 0;
        }
    }

    /// A velocity that keeps moving across the enemy's aim. `away` is how much it also backs off,
    /// or closes in if it is negative.
    pub fn footwork(&mut self, enemy: Vec2, away: f32, world: &World) -> Vec2 {
        let position = world.player.position;
        let back = (position - enemy).normalize_or(Vec2::X);
        let near = world
            .memory
            .monsters()
            .filter(|(_, it)| it.placed && it.seen_since(world.now.saturating_sub(70)));
        let crowd: Vec2 = near
            .map(|(_, monster)| (position - monster.position).normalize_and_length())
            .map(|(back, distance)| back * (ELBOW_ROOM - distance).max(0.0) / 50.0)
            .sum();
        let merit = |way: &Vec2| {
            way.dot(away * back + crowd + 0.8 * self.dodge) + way.dot(back.perp()).abs()
        };
        let mut ways: [Vec2; 16] = std::array::from_fn(|at| {
            Vec2::from_angle(at as f32 * std::f32::consts::FRAC_PI_8).rotate(back)
        });
        ways.sort_by(|good, bad| merit(bad).total_cmp(&merit(good)));
        let (atlas, flees) = (&world.atlas, away > 2.0 || crowd.length() > 1.0);
        let ground = atlas.area(atlas.floor[atlas.grid.cell(enemy)]);
        let chest = ground.map_or(world.player.eye, |area| f32::from(area.now().low) + 40.0);
        let is_good = |&way: &Vec2| {
            let spot = position + way * 64.0;
            !barrels(world)
                .any(|barrel| barrel.distance(spot) < BLAST.min(barrel.distance(position)))
                && (flees
                    || atlas.has_line_of_fire(Segment::new(spot, enemy), [world.player.eye, chest]))
        };
        let is_clear = |&way: &Vec2| world.is_clear(position + way * 64.0);
        let mut clear = ways.into_iter().filter(is_clear);
        // Backing into a corner is worse than passing close.
        let is_long = |&way: &Vec2| !flees || world.is_clear(position + way * 160.0);
        let best = clear.clone().filter(is_good).take(4).find(is_long);
        self.dodge = best
            .or_else(|| clear.clone().find(is_good))
            .or_else(|| clear.next())
            .unwrap_or_default();
        self.dodge * RUN * if flees { 0.8 } else { 0.55 }
    }
}
