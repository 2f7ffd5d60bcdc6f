//! Where the player can stand and step, cell by cell, kept up to date with the atlas.

use std::collections::HashMap;

use glam::Vec2;

use super::atlas::{Atlas, Change, Span, WIDEST};
use crate::facts::{Line, NO_SECTOR, RADIUS, STEP};
use crate::geometry::{Cell, Grid, Segment};

/// Where in its cell the player may stand. Moving off the centre finds passages 40 units wide.
const NUDGES: [Vec2; 9] = [
    Vec2::ZERO,
    Vec2::new(4.0, 0.0),
    Vec2::new(-4.0, 0.0),
    Vec2::new(0.0, 4.0),
    Vec2::new(0.0, -4.0),
    Vec2::new(4.0, 4.0),
    Vec2::new(-4.0, 4.0),
    Vec2::new(4.0, -4.0),
    Vec2::new(-4.0, -4.0),
];

// What entering a cell costs besides the step, which costs 5.
const EDGE_TOLL: u8 = 4;
const DOOR_TOLL: u8 = 8;
/// A ride takes about four seconds, and a lift is a few cells long.
const LIFT_TOLL: u8 = 110;
const GATE_TOLL: u8 = 10;
const HARM_TOLL: u8 = 30;
pub const MAX_TOLL: u8 = 120;

/// A place to stand.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub free: bool,
    pub span: Span,
    /// Whether a door or lift is under the player there.
    pub mover: bool,
    pub harmful: bool,
    gate: bool,
    nudge: u8,
}

/// The steps out of a cell, as a bit for each of [`Grid::steps`].
#[derive(Clone, Copy, Default)]
pub struct Moves {
    pub open: u8,
    /// Those that fall too far to climb back.
    pub drops: u8,
    pub toll: u8,
    pub teleports: bool,
}

pub struct Terrain {
    grid: Grid,
    pub spots: Vec<Spot>,
    pub moves: Vec<Moves>,
    /// The teleporter that a step from a cell can set off.
    pub teleporters: HashMap<Cell, Line>,
    /// Tolls for the cells where the player has been held up.
    snags: Vec<u8>,
    queued: Vec<bool>,
}

impl Terrain {
    pub fn new(grid: Grid) -> Self {
        let unknown = Spot {
            free: true,
            span: Span::OPEN,
            mover: false,
            harmful: false,
            gate: false,
            nudge: 0,
        };
        Self {
            grid,
            spots: vec![unknown; grid.len()],
            moves: vec![Moves::default(); grid.len()],
            teleporters: HashMap::new(),
            snags: vec![0; grid.len()],
            queued: vec![false; grid.len()],
        }
    }

    pub fn point(&self, cell: Cell) -> Vec2 {
        self.grid.centre(cell) + NUDGES[usize::from(self.spots[cell].nudge)]
    }

    /// Makes routes avoid a place.
    pub fn snag(&mut self, point: Vec2, atlas: &mut Atlas) {
        for cell in self.grid.around(point, RADIUS) {
            self.snags[cell] = self.snags[cell].saturating_add(30);
            atlas.changes.push(Change::Floor(cell));
        }
    }

    /// Takes in the atlas's changes.
    pub fn update(&mut self, atlas: &mut Atlas) {
        let (grid, mut changed) = (self.grid, Vec::new());
        for change in std::mem::take(&mut atlas.changes) {
            let mut queue = |cell| self.queue(cell, &mut changed);
            match change {
                Change::Floor(cell) => queue(cell),
                Change::Line(segment) => grid.along(segment, WIDEST - 8.0).for_each(queue),
                Change::Within(min, max) => grid.within(min - WIDEST, max + WIDEST).for_each(queue),
            }
        }
        for index in 0..changed.len() {
            let cell = changed[index];
            let (spot, toll) = spot(atlas, grid.centre(cell));
            self.moves[cell].toll = toll.saturating_add(self.snags[cell]).min(MAX_TOLL);
            if std::mem::replace(&mut self.spots[cell], spot) != spot {
                for step in grid.steps() {
                    self.queue(cell.wrapping_add_signed(step), &mut changed);
                }
            }
        }
        for cell in changed {
            self.queued[cell] = false;
            self.link(cell, atlas);
        }
    }

    fn queue(&mut self, cell: Cell, queue: &mut Vec<Cell>) {
        if !std::mem::replace(&mut self.queued[cell], true) {
            queue.push(cell);
        }
    }

    fn link(&mut self, cell: Cell, atlas: &Atlas) {
        let here = self.spots[cell];
        let mut moves = Moves { toll: self.moves[cell].toll, ..Moves::default() };
        if let Some(area) = atlas.area(atlas.floor[cell]).filter(|_| here.free) {
            for (bit, step) in self.grid.steps().into_iter().enumerate() {
                let next = cell.wrapping_add_signed(step);
                let there = self.spots[next];
                if !there.free || !here.span.leads_to(there.span) {
                    continue;
                }
                let gate = || atlas.gate(Segment::new(self.point(cell), self.point(next)));
                if let Some(&line) = here.gate.then(gate).flatten() {
                    if atlas.landings.contains_key(&line.tag) {
                        moves.teleports = true;
                        self.teleporters.insert(cell, line);
                    }
                    continue;
                }
                let unseen = atlas.floor[next] == NO_SECTOR && there.span.high == i16::MIN;
                let landing = if unseen { area.span.high } else { there.span.high };
                moves.open |= 1 << bit;
                moves.drops |=
                    u8::from(i32::from(here.span.low) - i32::from(landing) > STEP) << bit;
            }
            // A diagonal needs one of the two straight steps beside it.
            moves.open &= 0x55 | moves.open.rotate_left(1) | moves.open.rotate_right(1);
        }
        self.moves[cell] = moves;
    }
}

/// How the player can stand in the cell with this centre, and its toll.
fn spot(atlas: &Atlas, centre: Vec2) -> (Spot, u8) {
    let harmful =
        atlas.area(atlas.floor[atlas.grid.cell(centre)]).is_some_and(|it| it.sector.harmful);
    let mut spot =
        Spot { free: true, span: Span::OPEN, mover: false, harmful, gate: false, nudge: 0 };
    let stand = |point, half| {
        let (mut span, mut lowest, mut mover) = (Span::OPEN, i16::MAX, false);
        let free = atlas.touch(point, half, |_, area| {
            (span, lowest) = (span.and(area.span), lowest.min(area.span.low));
            mover |= area.door || area.lift;
        });
        if !span.has_room_over(span.high) {
            // A lift goes back down when it has no room for its rider.
            span.high = span.low;
        }
        let level = i32::from(span.low) - i32::from(lowest) <= STEP;
        (free && span.has_room_over(span.low)).then_some((span, mover, level))
    };
    let place = |(nudge, &offset)| Some((nudge, stand(centre + offset, RADIUS + 0.5)?));
    // No nudge gets clear of a wall that is this close.
    let hopeful = || stand(centre, RADIUS - 3.5).is_some();
    let found = place((0, &Vec2::ZERO))
        .or_else(|| hopeful().then(|| (0..).zip(&NUDGES).skip(1).find_map(place)).flatten());
    let Some((nudge, (span, mover, _))) = found else {
        return (Spot { free: false, ..spot }, 0);
    };
    (spot.nudge, spot.span, spot.mover) = (nudge, span, mover);
    spot.gate = atlas.lines_near(centre).any(|line| {
        line.trigger.is_some_and(|it| !it.moves_sectors()) && line.segment.touches(centre, WIDEST)
    });
    let roomy = stand(centre, WIDEST - 2.0).is_some_and(|(.., level)| level);
    let tolls = [
        (!roomy, EDGE_TOLL),
        (mover, if span.low < span.high { LIFT_TOLL } else { DOOR_TOLL }),
        (spot.gate, GATE_TOLL),
        (harmful, HARM_TOLL),
    ];
    (spot, tolls.into_iter().filter(|toll| toll.0).map(|toll| toll.1).sum())
}
