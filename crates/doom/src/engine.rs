//! What the agent needs of a DOOM engine.

use glam::Vec2;

use crate::thing::Class;

/// Tics in a second of game time.
pub const TICS_PER_SECOND: u32 = 35;

/// A time in the game, or a length of it, in tics.
pub type Tic = u32;

/// A failure of the engine. A [`shiai_criteria::Error`] is passed on as it is.
pub type EngineError = Box<dyn std::error::Error + Send + Sync>;

/// A running DOOM engine, which waits between calls.
pub trait Engine: Send {
    /// Starts the map anew, and fills all of `frame`.
    fn reset(&mut self, seed: u32, frame: &mut Frame) -> Result<(), EngineError>;

    /// Plays `tics` tics with `input` held, and updates `frame`. Its view is updated only if `look`
    /// is set and the episode goes on.
    fn advance(
        &mut self,
        input: &Input,
        tics: Tic,
        look: bool,
        frame: &mut Frame,
    ) -> Result<(), EngineError>;
}

/// The controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// Thrust forwards: 25 walks and 50 runs.
    pub forward: f32,
    /// Thrust to the right: 24 walks and 40 runs.
    pub right: f32,
    /// Degrees to turn to the right in each tic, as by a mouse.
    pub turn: f32,
    /// The key that turns left.
    pub turn_left: bool,
    /// The key that turns right.
    pub turn_right: bool,
    /// The key that fires.
    pub attack: bool,
    /// The key that opens doors and presses switches. It acts when it goes down.
    pub press: bool,
    /// The slot of a weapon to take out.
    pub weapon: Option<u8>,
}

/// What the engine reports.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The player's own state.
    pub player: Player,
    /// The last view.
    pub view: View,
    /// Whether the player has died or left the map.
    pub finished: bool,
}

/// The player's own state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Player {
    /// Where the player is, in map units.
    pub position: Vec2,
    /// The height of the feet.
    pub z: f32,
    /// The height of the eyes.
    pub eye: f32,
    /// The heading, in radians anticlockwise from east.
    pub angle: f32,
    /// Map units a tic.
    pub velocity: Vec2,
    /// Health; none is left at 0 or below.
    pub health: i32,
    /// Armour.
    pub armor: i32,
    /// Monsters that have died.
    pub kills: i32,
    /// Damage dealt so far.
    pub damage_dealt: i32,
    /// Damage taken so far.
    pub damage_taken: i32,
    /// The slot of the weapon in hand.
    pub weapon: u8,
    /// Whether that weapon is at rest, so that its next shot flies straight.
    pub ready: bool,
    /// Bullets, shells, rockets and cells.
    pub ammo: [i32; 4],
    /// How many weapons each of slots 1 to 7 holds.
    pub weapons: [u8; 7],
}

/// What is on the screen, which spans 90 degrees and is 4 wide to 3 high.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Pixels in a row.
    pub width: usize,
    /// Red, green and blue for each pixel, row by row.
    pub screen: Vec<u8>,
    /// Each pixel's distance along the heading, in steps of about 7.3 map units.
    pub depth: Vec<u8>,
    /// The things that have a pixel on the screen.
    pub labels: Vec<Label>,
    /// The present heights of [`Level::movable`](crate::Level::movable), in that order. They
    /// include sectors out of sight, so only the visibility filter reads them.
    pub heights: Vec<Heights>,
}

/// A thing on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// Names the thing throughout an episode.
    pub id: u32,
    /// What it is.
    pub class: Class,
    /// Where it is.
    pub position: Vec2,
}

/// A sector's floor and ceiling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heights {
    /// The floor's height.
    pub floor: i16,
    /// The ceiling's height.
    pub ceiling: i16,
}
