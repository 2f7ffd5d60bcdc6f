//! The parts of a level, as the visibility filter hands them to the agent.

use glam::Vec2;

use crate::engine::Heights;
use crate::geometry::{Cell, Segment};
use crate::thing::Class;
use crate::trigger::Trigger;

/// The side of a cell of floor, in map units.
pub const CELL: f32 = 16.0;
/// Half the width of the player's body.
pub const RADIUS: f32 = 16.0;
/// The height of the player's body.
pub const HEIGHT: i32 = 56;
/// The highest step that the player climbs.
pub const STEP: i32 = 24;

/// A sector's number in its level.
pub type SectorId = u16;

/// Stands for the sector of a cell that is outside the level, or not known.
pub const NO_SECTOR: SectorId = SectorId::MAX;

/// An area with one floor and one ceiling.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sector {
    pub heights: Heights,
    /// Whether its floor hurts.
    pub harmful: bool,
    /// Whether standing in it ends the level.
    pub exit: bool,
    pub tag: u16,
}

/// A wall, or the border between two sectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub segment: Segment,
    pub front: SectorId,
    pub back: Option<SectorId>,
    /// Whether it stops the player whatever the heights.
    pub solid: bool,
    pub trigger: Option<Trigger>,
    pub tag: u16,
}

impl Line {
    pub fn sectors(&self) -> impl Iterator<Item = SectorId> + use<> {
        [self.front].into_iter().chain(self.back)
    }
}

/// What one look has taught.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glimpse {
    /// The sectors in view, as they are now.
    pub sectors: Vec<(SectorId, Sector)>,
    /// The lines that came into view for the first time.
    pub lines: Vec<Line>,
    /// The floor in view.
    pub floor: Vec<(Cell, SectorId)>,
    /// With the filter lifted: the floor out of view.
    pub told_floor: Vec<(Cell, SectorId)>,
    /// With the filter lifted: where things start.
    pub told_things: Vec<(Class, Vec2)>,
    /// With the filter lifted: where the teleporters of each tag lead.
    pub told_landings: Vec<(u16, Vec2)>,
}
