//! What a line's special number does, for DOOM's numbers and Boom's.

/// A key's colour. Cards and skulls of one colour open the same doors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Red,
    Blue,
    Yellow,
}

impl Key {
    pub(crate) const ALL: [Key; 3] = [Key::Red, Key::Blue, Key::Yellow];
}

/// The keys that a line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    None,
    One(Key),
    Any,
    All,
}

impl Lock {
    pub fn opens_with(self, keys: [bool; 3]) -> bool {
        match self {
            Lock::None => true,
            Lock::One(key) => keys[key as usize],
            Lock::Any => keys.contains(&true),
            Lock::All => !keys.contains(&false),
        }
    }
}

/// How the player sets a line off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// Use, acting on the sector behind the line.
    Push,
    /// Use, acting on the sectors that have the line's tag, as the next two do.
    Switch,
    Walk,
    Shot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Raises a ceiling.
    Door,
    /// Lowers a floor, which comes back.
    Lift,
    /// Moves a floor, which stays.
    Floor,
    /// Moves floors that have no tag: stairs, or the ring round a pillar.
    Floors,
    Teleport,
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger {
    pub special: u16,
    pub by: By,
    pub effect: Effect,
    pub repeats: bool,
    pub lock: Lock,
}

impl Trigger {
    /// `None` for what never opens a way: lights, scrolling, crushers, closing doors, and lines for
    /// monsters alone.
    pub fn of(special: u16) -> Option<Trigger> {
        use {By::*, Effect::*};
        let (by, effect, repeats) = match special {
            1 | 26..=28 | 117 => (Push, Door, true),
            31..=34 | 118 => (Push, Door, false),
            29 | 103 | 111 | 112 | 133 | 135 | 137 | 166 => (Switch, Door, false),
            61 | 63 | 99 | 114 | 115 | 134 | 136 | 186 => (Switch, Door, true),
            2 | 4 | 40 | 108 | 109 => (Walk, Door, false),
            86 | 90 | 105 | 106 | 151 => (Walk, Door, true),
            46 => (Shot, Door, true),
            21 | 122 | 162 => (Switch, Lift, false),
            62 | 123 | 181 => (Switch, Lift, true),
            10 | 53 | 121 => (Walk, Lift, false),
            87 | 88 | 120 => (Walk, Lift, true),
            14 | 15 | 18 | 20 | 23 | 55 | 71 | 101 | 102 | 131 | 140 => (Switch, Floor, false),
            158..=161 | 221 | 229 | 233 | 237 => (Switch, Floor, false),
            45 | 60 | 64..=70 | 132 => (Switch, Floor, true),
            176..=180 | 211 | 222 | 230 | 234 | 238 => (Switch, Floor, true),
            5 | 19 | 22 | 30 | 36..=38 | 56 | 58 | 59 | 119 | 130 => (Walk, Floor, false),
            142..=144 | 219 | 227 | 231 | 235 => (Walk, Floor, false),
            82..=84 | 91..=96 | 98 | 128 | 129 => (Walk, Floor, true),
            147..=149 | 212 | 220 | 228 | 232 | 236 => (Walk, Floor, true),
            24 | 47 => (Shot, Floor, false),
            7 | 9 | 127 => (Switch, Floors, false),
            191 | 258 | 259 => (Switch, Floors, true),
            8 | 100 | 146 => (Walk, Floors, false),
            155 | 256 | 257 => (Walk, Floors, true),
            174 | 209 => (Switch, Teleport, false),
            195 | 210 => (Switch, Teleport, true),
            39 | 207 | 243 | 262 => (Walk, Teleport, false),
            97 | 208 | 244 | 263 => (Walk, Teleport, true),
            11 | 51 => (Switch, Exit, false),
            52 | 124 => (Walk, Exit, false),
            197 | 198 => (Shot, Exit, false),
            _ => return Trigger::generalised(special),
        };
        let lock = match special {
            28 | 33 | 134 | 135 => Lock::One(Key::Red),
            26 | 32 | 99 | 133 => Lock::One(Key::Blue),
            27 | 34 | 136 | 137 => Lock::One(Key::Yellow),
            _ => Lock::None,
        };
        Some(Trigger { special, by, effect, repeats, lock })
    }

    /// Boom's numbers that are made of bit fields.
    fn generalised(special: u16) -> Option<Trigger> {
        let (effect, lock) = match special {
            0x3000..0x3400 => (Effect::Floors, Lock::None),
            0x3400..0x3800 => (Effect::Lift, Lock::None),
            0x3800..0x3c00 => match special >> 6 & 7 {
                0 => (Effect::Door, Lock::Any),
                7 => (Effect::Door, Lock::All),
                key => (Effect::Door, Lock::One(Key::ALL[usize::from(key - 1) % 3])),
            },
            0x3c00..0x4000 if special & 0x40 == 0 => (Effect::Door, Lock::None),
            0x4000..0x6000 if special & 0x40 != 0 => (Effect::Door, Lock::None),
            0x6000..0x8000 => (Effect::Floor, Lock::None),
            _ => return None,
        };
        let by = [By::Walk, By::Switch, By::Shot, By::Push][usize::from(special >> 1 & 3)];
        Some(Trigger { special, by, effect, repeats: special & 1 == 1, lock })
    }

    pub fn moves_sectors(self) -> bool {
        !matches!(self.effect, Effect::Teleport | Effect::Exit)
    }
}
