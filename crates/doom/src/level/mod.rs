//! The level file. Its contents are private to this module, and leave it only through [`Sight`].

mod sight;
#[cfg(test)]
mod tests;
mod wad;

use std::io::{Read, Seek};

use glam::Vec2;
pub(crate) use sight::Sight;
pub use wad::{BadWad, Wad};

use crate::engine::Heights;
use crate::facts::{CELL, Line, NO_SECTOR, Sector, SectorId};
use crate::geometry::{Blocks, Grid, Segment};
use crate::thing::Class;
use crate::trigger::{By, Effect, Trigger};

/// A level of 32,768 units square has about this many cells.
const MAX_CELLS: usize = 4_300_000;

/// A map, as it is at the start of a game at one skill.
pub struct Level {
    grid: Grid,
    lines: Vec<Line>,
    blocks: Blocks,
    sectors: Vec<Sector>,
    /// The sector at the centre of each cell.
    floor: Vec<SectorId>,
    things: Vec<(Class, Vec2)>,
    landings: Vec<(u16, Vec2)>,
    movable: Vec<SectorId>,
}

impl Level {
    /// Reads a map, with the things of a single player's game at a skill from 1 to 5.
    pub fn read(wad: &mut Wad<impl Read + Seek>, map: &str, skill: u8) -> Result<Level, BadWad> {
        let sectors: Vec<_> = wad.records(map, "SECTORS")?.into_iter().map(sector).collect();
        let lines = lines(wad, map, sectors.len())?;
        let ends = || lines.iter().flat_map(|line| [line.segment.a, line.segment.b]);
        let (Some(min), Some(max)) = (ends().reduce(Vec2::min), ends().reduce(Vec2::max)) else {
            return Err(BadWad::Damaged(format!("{map} has no lines")));
        };
        let grid = Grid::covering(min, max, CELL);
        if grid.len() > MAX_CELLS {
            return Err(BadWad::Unsupported(format!("{map} is larger than 32,768 units square")));
        }
        let mut blocks = Blocks::new(grid, 0.5);
        for (index, line) in lines.iter().enumerate() {
            blocks.insert(index, line.segment);
        }
        let floor = paint_floor(grid, &lines);

        let placed = wad.records::<5>(map, "THINGS")?;
        if !placed.iter().any(|thing| thing[3] == 1) {
            return Err(BadWad::Damaged(format!("{map} has no start for the player")));
        }
        let (this_skill, multiplayer) = (1 << (skill.clamp(2, 4) - 2), 16);
        let placed = placed
            .iter()
            .filter(|thing| thing[4] & (this_skill | multiplayer) == this_skill)
            .map(|&[x, y, _, number, _]| (number, point([x, y])));
        let things = placed
            .clone()
            .filter_map(|(number, at)| Some((Class::numbered(number)?, at)))
            .collect();
        let landings = placed
            .filter(|&(number, _)| number == 14)
            .filter_map(|(_, at)| Some((sectors.get(usize::from(floor[grid.cell(at)]))?.tag, at)))
            .collect();
        let movable = movable(&lines, &sectors);
        Ok(Level { grid, lines, blocks, sectors, floor, things, landings, movable })
    }

    /// The sectors whose heights can change, by their number in the file.
    pub fn movable(&self) -> &[SectorId] {
        &self.movable
    }

    /// How many monsters there are to kill.
    pub fn monsters(&self) -> usize {
        self.things.iter().filter(|thing| thing.0.is_counted()).count()
    }
}

fn point([x, y]: [u16; 2]) -> Vec2 {
    Vec2::new(f32::from(x as i16), f32::from(y as i16))
}

fn sector([floor, ceiling, .., special, tag]: [u16; 13]) -> Sector {
    let heights = Heights { floor: floor as i16, ceiling: ceiling as i16 };
    let harmful = matches!(special & 31, 4 | 5 | 7 | 11 | 16) || special & 0x60 != 0;
    Sector { heights, harmful, exit: special == 11, tag }
}

fn lines(wad: &mut Wad<impl Read + Seek>, map: &str, sectors: usize) -> Result<Vec<Line>, BadWad> {
    let (vertices, sides) = (wad.records(map, "VERTEXES")?, wad.records::<15>(map, "SIDEDEFS")?);
    let mut lines = Vec::new();
    for (index, record) in wad.records(map, "LINEDEFS")?.into_iter().enumerate() {
        let [a, b, flags, special, tag, front, back] = record;
        let missing = |what, number| {
            BadWad::Damaged(format!(
                "line {index} of {map} needs {what} {number}, which is missing"
            ))
        };
        let vertex = |at: u16| vertices.get(usize::from(at)).ok_or_else(|| missing("vertex", at));
        let side = |at: u16| match sides.get(usize::from(at)) {
            Some(&[.., sector]) if usize::from(sector) < sectors.min(NO_SECTOR.into()) => {
                Ok(sector)
            }
            Some(&[.., sector]) => Err(missing("sector", sector)),
            None => Err(missing("side", at)),
        };
        let segment = Segment::new(point(*vertex(a)?), point(*vertex(b)?));
        let (front, back) = (side(front)?, (back != u16::MAX).then(|| side(back)).transpose()?);
        let solid = back.is_none() || flags & 1 != 0;
        if segment.a != segment.b {
            lines.push(Line { segment, front, back, solid, trigger: Trigger::of(special), tag });
        }
    }
    Ok(lines)
}

fn movable(lines: &[Line], sectors: &[Sector]) -> Vec<SectorId> {
    let all = lines.iter().filter_map(|line| line.trigger).any(|it| it.effect == Effect::Floors);
    let mut moves: Vec<bool> = sectors.iter().map(|sector| all || sector.tag != 0).collect();
    for line in lines {
        if let (Some(trigger), Some(back)) = (line.trigger, line.back) {
            moves[usize::from(back)] |= trigger.by == By::Push || line.tag == 0;
        }
    }
    (0..NO_SECTOR).zip(moves).filter_map(|(id, moves)| moves.then_some(id)).collect()
}

/// Finds the sector of every cell, by following each row from line to line.
fn paint_floor(grid: Grid, lines: &[Line]) -> Vec<SectorId> {
    let mut rows = vec![Vec::new(); grid.height];
    for line in lines {
        let Segment { a, b } = line.segment;
        let east = if a.y < b.y { line.front } else { line.back.unwrap_or(NO_SECTOR) };
        for cell in grid.within(a.min(b), a.min(b).with_y(a.y.max(b.y))) {
            // Vertices are whole numbers, so this meets none.
            let y = grid.centre(cell).y + 0.25;
            if (a.y < y) != (b.y < y) {
                rows[cell / grid.width].push((a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y), east));
            }
        }
    }
    let mut floor = vec![NO_SECTOR; grid.len()];
    for (row, crossings) in rows.iter_mut().enumerate() {
        crossings.sort_by(|left, right| left.0.total_cmp(&right.0));
        for pair in crossings.windows(2) {
            let column = |x: f32| grid.cell(Vec2::new(x + CELL / 2.0 - 0.01, 0.0)) % grid.width;
            floor[row * grid.width..][column(pair[0].0)..column(pair[1].0)].fill(pair[0].1);
        }
    }
    floor
}
