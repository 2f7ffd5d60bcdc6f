//! The monsters, items and obstacles of DOOM and DOOM II.

use crate::trigger::Key;

/// What a weapon fires, in the order of [`Player::ammo`](crate::Player::ammo).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ammo {
    /// For the pistol and the chaingun.
    Bullets,
    /// For the shotguns.
    Shells,
    /// For the rocket launcher.
    Rockets,
    /// For the plasma gun and the BFG.
    Cells,
}

/// What a thing is to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An enemy, and how urgent it is beside a zombie's 2.
    Monster(u8),
    /// An enemy's shot in flight.
    Missile,
    /// An enemy or a barrel that has died.
    Corpse,
    /// Health: what it gives, and the health from which it is left lying.
    Health(u8, u8),
    /// Armour: what it gives, and the armour from which it is left lying.
    Armor(u8, u8),
    /// Ammunition, and how many shots.
    Ammo(Ammo, u8),
    /// A weapon, by its slot.
    Weapon(u8),
    /// A key.
    Key(Key),
    /// Something solid, by its radius.
    Obstacle(u8),
}

const PILLAR: Kind = Kind::Obstacle(16);

/// Each thing's number in a level file, or 0 if it has none, and its class in the engine.
#[rustfmt::skip]
const THINGS: &[(u16, &str, Kind)] = {
    use {Ammo::*, Key::*, Kind::{Armor, Health, Missile, Monster, Obstacle, Weapon}};
    &[
        (3004, "Zombieman", Monster(2)), (9, "ShotgunGuy", Monster(4)), (65, "ChaingunGuy", Monster(6)),
        (84, "WolfensteinSS", Monster(4)), (3001, "DoomImp", Monster(2)), (3002, "Demon", Monster(2)),
        (58, "Spectre", Monster(2)), (3006, "LostSoul", Monster(2)), (3005, "Cacodemon", Monster(2)),
        (69, "HellKnight", Monster(2)), (3003, "BaronOfHell", Monster(2)), (68, "Arachnotron", Monster(3)),
        (71, "PainElemental", Monster(4)), (66, "Revenant", Monster(3)), (67, "Fatso", Monster(3)),
        (64, "Archvile", Monster(8)), (7, "SpiderMastermind", Monster(4)), (16, "Cyberdemon", Monster(4)),
        (72, "CommanderKeen", Monster(1)),
        (0, "DoomImpBall", Missile), (0, "CacodemonBall", Missile), (0, "BaronBall", Missile),
        (0, "RevenantTracer", Missile), (0, "FatShot", Missile), (0, "ArachnotronPlasma", Missile),
        (2014, "HealthBonus", Health(1, 200)), (2011, "Stimpack", Health(10, 100)),
        (2012, "Medikit", Health(25, 100)), (2023, "Berserk", Health(100, 100)),
        (2013, "Soulsphere", Health(100, 200)), (83, "Megasphere", Health(200, 200)),
        (2015, "ArmorBonus", Armor(1, 200)), (2018, "GreenArmor", Armor(100, 100)),
        (2019, "BlueArmor", Armor(200, 200)),
        (2007, "Clip", Kind::Ammo(Bullets, 5)), (2048, "ClipBox", Kind::Ammo(Bullets, 50)),
        (8, "Backpack", Kind::Ammo(Bullets, 50)), (2008, "Shell", Kind::Ammo(Shells, 4)),
        (2049, "ShellBox", Kind::Ammo(Shells, 20)), (2010, "RocketAmmo", Kind::Ammo(Rockets, 1)),
        (2046, "RocketBox", Kind::Ammo(Rockets, 5)), (2047, "Cell", Kind::Ammo(Cells, 20)),
        (17, "CellPack", Kind::Ammo(Cells, 100)),
        (2005, "Chainsaw", Weapon(1)), (2001, "Shotgun", Weapon(3)), (82, "SuperShotgun", Weapon(3)),
        (2002, "Chaingun", Weapon(4)), (2003, "RocketLauncher", Weapon(5)),
        (2004, "PlasmaRifle", Weapon(6)), (2006, "BFG9000", Weapon(7)),
        (13, "RedCard", Kind::Key(Red)), (38, "RedSkull", Kind::Key(Red)), (5, "BlueCard", Kind::Key(Blue)),
        (40, "BlueSkull", Kind::Key(Blue)), (6, "YellowCard", Kind::Key(Yellow)),
        (39, "YellowSkull", Kind::Key(Yellow)),
        (2035, "ExplosiveBarrel", Obstacle(10)), (54, "BigTree", Obstacle(32)), (70, "BurningBarrel", PILLAR),
        (25, "DeadStick", PILLAR), (26, "LiveStick", PILLAR), (27, "HeadOnAStick", PILLAR),
        (28, "HeadsOnAStick", PILLAR), (29, "HeadCandles", PILLAR), (30, "TallGreenColumn", PILLAR),
        (31, "ShortGreenColumn", PILLAR), (32, "TallRedColumn", PILLAR), (33, "ShortRedColumn", PILLAR),
        (35, "Candelabra", PILLAR), (36, "HeartColumn", PILLAR), (37, "SkullColumn", PILLAR),
        (41, "EvilEye", PILLAR), (42, "FloatingSkull", PILLAR), (43, "TorchTree", PILLAR),
        (44, "BlueTorch", PILLAR), (45, "GreenTorch", PILLAR), (46, "RedTorch", PILLAR),
        (47, "Stalagtite", PILLAR), (48, "TechPillar", PILLAR), (55, "ShortBlueTorch", PILLAR),
        (56, "ShortGreenTorch", PILLAR), (57, "ShortRedTorch", PILLAR), (85, "TechLamp", PILLAR),
        (86, "TechLamp2", PILLAR), (2028, "Column", PILLAR),
    ]
};

/// A class of thing, such as the shotgun or the imp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(Option<u8>);

impl Class {
    /// The class that the engine calls `name`, or `None` if it does not matter to the player.
    pub fn named(name: &str) -> Option<Class> {
        let find = |name| THINGS.iter().position(|thing| thing.1 == name).map(|at| at as u8);
        match find(name) {
            Some(at) => Some(Class(Some(at))),
            None => find(name.strip_prefix("Dead")?).map(|_| Class(None)),
        }
    }

    pub(crate) fn numbered(number: u16) -> Option<Class> {
        THINGS
            .iter()
            .position(|thing| thing.0 == number && number != 0)
            .map(|at| Class(Some(at as u8)))
    }

    /// The engine's name for it.
    fn name(self) -> &'static str {
        self.0.map_or("Corpse", |at| THINGS[usize::from(at)].1)
    }

    /// What it is to the player.
    pub(crate) fn kind(self) -> Kind {
        self.0.map_or(Kind::Corpse, |at| THINGS[usize::from(at)].2)
    }

    pub(crate) fn is_monster(self) -> bool {
        matches!(self.kind(), Kind::Monster(_))
    }

    /// Whether the engine's count of kills includes it.
    pub(crate) fn is_counted(self) -> bool {
        self.is_monster() && self.name() != "LostSoul"
    }

    pub(crate) fn is_item(self) -> bool {
        !matches!(self.kind(), Kind::Monster(_) | Kind::Missile | Kind::Corpse | Kind::Obstacle(_))
    }
}
