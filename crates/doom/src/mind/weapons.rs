//! Which weapon to hold, and what an item is worth.

use crate::engine::Player;
use crate::thing::{Ammo, Class, Kind};

/// What the weapon in a slot fires, and how much of it at least.
fn fuel(slot: u8) -> Option<(Ammo, i32)> {
    match slot {
        2 | 4 => Some((Ammo::Bullets, 1)),
        3 => Some((Ammo::Shells, 1)),
        5 => Some((Ammo::Rockets, 1)),
        6 => Some((Ammo::Cells, 1)),
        7 => Some((Ammo::Cells, 40)),
        _ => None,
    }
}

fn owns(player: &Player, slot: u8) -> bool {
    player.weapons[usize::from(slot) - 1] > 0
}

/// The ammunition of the weapon in hand or, if that has none, of the one that replaces it.
pub fn ammo_in_hand(player: &Player) -> i32 {
    let left =
        |slot| fuel(slot).map(|(ammo, _)| player.ammo[ammo as usize]).filter(|&left| left > 0);
    left(player.weapon).or_else(|| left(best_weapon(player, f32::MAX))).unwrap_or(0)
}

/// The slot of the best weapon that can fire, against an enemy at this distance.
pub fn best_weapon(player: &Player, distance: f32) -> u8 {
    let loaded = |&slot: &u8| {
        owns(player, slot)
            && fuel(slot).is_some_and(|(ammo, least)| player.ammo[ammo as usize] >= least)
    };
    let safe = |&slot: &u8| slot != 5 || distance > 300.0;
    [6, 4, 3, 2, 7, 5].into_iter().filter(safe).find(loaded).unwrap_or(1)
}

/// How far the weapon in hand is worth firing.
pub fn range(player: &Player) -> f32 {
    match player.weapon {
        1 => 64.0,
        3 => 800.0,
        _ => 1000.0,
    }
}

/// How near a fight is held, so that an enemy who moves stays in range.
pub fn reach(player: &Player) -> f32 {
    0.8 * range(player)
}

/// What picking a thing up is worth, in about points of health. It is 0 if it would be left lying.
pub fn worth(class: Class, player: &Player, keys: [bool; 3]) -> f32 {
    let gain =
        |gives: u8, limit: u8, has: i32| (i32::from(limit) - has).clamp(0, gives.into()) as f32;
    let ammo = |ammo: Ammo, shots: u8| {
        let (has, plenty) =
            (player.ammo[ammo as usize] as f32, [100.0, 30.0, 10.0, 100.0][ammo as usize]);
        let used =
            (2..=7).any(|slot| owns(player, slot) && fuel(slot).is_some_and(|it| it.0 == ammo));
        let need = if used { (1.0 - has / plenty).max(0.0) } else { 0.0 };
        (100.0 * f32::from(shots) / plenty).min(40.0) * need
    };
    match class.kind() {
        Kind::Health(gives, limit) => {
            gain(gives, limit, player.health) * (100.0 / player.health.max(25) as f32)
        }
        Kind::Armor(gives, limit) => 0.5 * gain(gives, limit, player.armor),
        Kind::Ammo(kind, shots) => ammo(kind, shots),
        Kind::Weapon(slot) if !owns(player, slot) => 80.0,
        Kind::Weapon(slot) => fuel(slot).map_or(0.0, |(kind, _)| ammo(kind, 4)),
        Kind::Key(key) if !keys[key as usize] => 300.0,
        _ => 0.0,
    }
}
