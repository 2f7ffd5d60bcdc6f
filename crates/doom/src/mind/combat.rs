//! Choosing an enemy, aiming, and footwork.

use glam::Vec2;

use super::memory::Thing;
use super::motor::{REFLEX, RUN, Wish, heading};
use super::weapons::range;
use super::world::World;
use crate::engine::Tic;
use crate::geometry::turn;
use crate::thing::Kind;

/// How long an enemy that has left the screen is still faced.
pub const GRUDGE: Tic = 35;
/// Shots that have hit nothing for this long are not getting through.
const FUTILE: Tic = 105;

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
        (wish.facing, wish.attack) = (Some(point), engaged && aimed && steady);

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
        let merit = |way: &Vec2| {
            away * way.dot(back) + way.dot(back.perp()).abs() + 0.8 * way.dot(self.dodge)
        };
        let mut ways: [Vec2; 16] = std::array::from_fn(|at| {
            Vec2::from_angle(at as f32 * std::f32::consts::FRAC_PI_8).rotate(back)
        });
        ways.sort_by(|good, bad| merit(bad).total_cmp(&merit(good)));
        let clear = ways.into_iter().find(|&way| world.is_clear(position + way * 64.0));
        self.dodge = clear.unwrap_or_default();
        self.dodge * RUN * if away > 2.0 { 0.8 } else { 0.5 }
    }
}
