//! The visibility filter: the only way from the level file to the agent.
//!
//! It casts a ray through columns of the screen. A ray carries the range of slopes that the eye can
//! still see along, which each step, sill and lintel narrows, and ends at a wall or when that range
//! closes. It also ends where the engine's depth buffer does, so nothing passes that the engine did
//! not draw, such as the room behind a false wall.

use glam::Vec2;

use super::Level;
use crate::engine::{Player, View};
use crate::facts::{Glimpse, HEIGHT, Line, NO_SECTOR, RADIUS, Sector, SectorId};
use crate::geometry::{Cell, Grid, Segment};
use crate::thing::Kind;
use crate::trigger::Key;

const RAYS: usize = 80;
/// Map units in a step of the depth buffer, which rounds down.
const DEPTH_STEP: f32 = 7.4;
/// The slope of the top of the screen.
const TOP_SLOPE: f32 = 0.625;
/// How far apart the floor is sampled along a ray.
const STRIDE: f32 = 14.0;

pub struct Sight {
    level: Level,
    lifted: bool,
    sectors: Vec<Sector>,
    told_lines: Vec<bool>,
    /// The number of the look that last had each sector and cell in view.
    sector_looks: Vec<u32>,
    cell_looks: Vec<u32>,
    looks: u32,
    keys: Vec<(Key, Vec2, SectorId)>,
    hits: Vec<(f32, usize)>,
}

/// Distances along a ray are measured along the heading, as in the depth buffer.
struct Ray {
    from: Vec2,
    direction: Vec2,
    eye: f32,
    /// The slopes that it can still see between.
    low: f32,
    high: f32,
    /// How far its floor has been shown.
    sampled: f32,
}

impl Sight {
    /// With `lifted`, everything in the level passes.
    pub fn new(level: Level, lifted: bool) -> Self {
        Self {
            lifted,
            sectors: level.sectors.clone(),
            told_lines: vec![false; level.lines.len()],
            sector_looks: vec![0; level.sectors.len()],
            cell_looks: vec![0; level.grid.len()],
            looks: 0,
            keys: Vec::new(),
            hits: Vec::new(),
            level,
        }
    }

    /// The squares that cells are numbered in.
    pub fn grid(&self) -> Grid {
        self.level.grid
    }

    /// Begins an episode, and returns what is known before the first look.
    pub fn start(&mut self) -> Glimpse {
        let level = &self.level;
        self.sectors.clone_from(&level.sectors);
        self.told_lines.fill(self.lifted);
        self.sector_looks.fill(0);
        self.cell_looks.fill(0);
        self.looks = 0;
        let key = |&(class, at): &(crate::Class, Vec2)| {
            let Kind::Key(key) = class.kind() else { return None };
            let sector = level.floor[level.grid.cell(at)];
            (sector != NO_SECTOR).then_some((key, at, sector))
        };
        self.keys = level.things.iter().filter_map(key).collect();
        if !self.lifted {
            return Glimpse::default();
        }
        let floor = level.floor.iter().copied().enumerate();
        Glimpse {
            sectors: (0..NO_SECTOR).zip(level.sectors.iter().copied()).collect(),
            lines: level.lines.clone(),
            told_floor: floor.filter(|&(_, sector)| sector != NO_SECTOR).collect(),
            told_things: level.things.clone(),
            told_landings: level.landings.clone(),
            ..Glimpse::default()
        }
    }

    /// The keys that the player picks up on this path. The engine has no variable for them, though
    /// its status bar shows them.
    pub fn keys_taken(&mut self, path: Segment, z: f32) -> Vec<Key> {
        let taken = |&mut (_, at, sector): &mut (Key, Vec2, SectorId)| {
            let floor = self.sectors[usize::from(sector)].heights.floor;
            path.points(8.0).any(|point| (point - at).abs().max_element() < RADIUS + 20.0)
                && (-32.0..=HEIGHT as f32).contains(&(f32::from(floor) - z))
        };
        self.keys.extract_if(.., taken).map(|key| key.0).collect()
    }

    /// Replaces `seen` with what is in view.
    pub fn look(&mut self, player: &Player, view: &View, seen: &mut Glimpse) {
        self.looks += 1;
        seen.sectors.clear();
        seen.lines.clear();
        seen.floor.clear();
        for (index, &heights) in view.heights.iter().enumerate() {
            let id = self.level.movable[index];
            self.sectors[usize::from(id)].heights = heights;
            if self.lifted {
                self.show_sector(id, seen);
            }
        }

        // The player feels the floor underfoot, and a known door or lift at arm's length.
        let underfoot = self.level.grid.cell(player.position);
        if self.level.floor[underfoot] != NO_SECTOR {
            self.show_sector(self.level.floor[underfoot], seen);
            self.show_floor(underfoot, seen);
        }
        let felt = self.level.blocks.grid.around(player.position, 2.0 * RADIUS);
        let felt: Vec<_> = felt
            .flat_map(|block| self.level.blocks.of(block))
            .filter(|&index| self.told_lines[index])
            .map(|index| &self.level.lines[index])
            .filter(|line| line.segment.touches(player.position, 2.0 * RADIUS))
            .flat_map(Line::sectors)
            .collect();
        for sector in felt {
            self.show_sector(sector, seen);
        }

        let mut depths = vec![0; view.width];
        for row in view.depth.chunks_exact(view.width.max(1)) {
            for (deepest, &depth) in depths.iter_mut().zip(row) {
                *deepest = depth.max(*deepest);
            }
        }
        let ahead = Vec2::from_angle(player.angle);
        for ray in 0..RAYS.min(view.width) {
            // Looks take turns between two sets of columns.
            let column = (2 * ray + self.looks as usize % 2) * view.width / (2 * RAYS);
            let rightward = (2 * column + 1) as f32 / view.width as f32 - 1.0;
            let reach = (f32::from(depths[column]) + 3.0) * DEPTH_STEP;
            let (from, direction) = (player.position, ahead - ahead.perp() * rightward);
            let (eye, low, high) = (player.eye, -TOP_SLOPE, TOP_SLOPE);
            self.cast(Ray { from, direction, eye, low, high, sampled: 0.0 }, reach, seen);
        }
    }

    fn cast(&mut self, mut ray: Ray, reach: f32, seen: &mut Glimpse) {
        let path = Segment::new(ray.from, ray.from + ray.direction * reach);
        let (mut entered, mut sector) = (-1.0, self.level.floor[self.level.grid.cell(ray.from)]);
        for (block, left) in self.level.blocks.grid.ray(ray.from, ray.direction) {
            self.hits.clear();
            self.hits.extend(self.level.blocks.of(block).filter_map(|index| {
                let distance = self.level.lines[index].segment.crossing(path)? * reach;
                (entered < distance && distance <= left).then_some((distance, index))
            }));
            self.hits.sort_unstable_by(|near, far| far.0.total_cmp(&near.0));
            while let Some((distance, index)) = self.hits.pop() {
                match self.cross(&mut ray, distance, index, seen) {
                    Some(next) => sector = next,
                    None => return,
                }
            }
            if left >= reach {
                break;
            }
            entered = left;
        }
        if sector != NO_SECTOR {
            self.show_stretch(&mut ray, reach - 3.0 * DEPTH_STEP, sector, seen);
        }
    }

    /// Follows the ray up to a line, and returns the sector that it goes on into.
    fn cross(
        &mut self,
        ray: &mut Ray,
        distance: f32,
        index: usize,
        seen: &mut Glimpse,
    ) -> Option<SectorId> {
        let line = &self.level.lines[index];
        let (near, far) = match line.back {
            Some(back) if !line.segment.faces(ray.from) => (back, Some(line.front)),
            back => (line.front, back),
        };
        self.show_stretch(ray, distance, near, seen);
        let Some(far) = far else {
            self.show_line(index, seen);
            return None;
        };
        let [here, there] = [near, far].map(|id| self.sectors[usize::from(id)].heights);
        let slope = |height: f32| (height - ray.eye) / distance.max(0.01);
        let sill = f32::from(here.floor.max(there.floor));
        let lintel = slope(here.ceiling.min(there.ceiling).into());
        if slope(sill + HEIGHT as f32) > ray.low || lintel < ray.high {
            self.show_line(index, seen);
        }
        (ray.low, ray.high) = (ray.low.max(slope(sill)), ray.high.min(lintel));
        (ray.low < ray.high).then_some(far)
    }

    /// Shows the floor along the ray, wherever some of a body standing on it would be in view.
    fn show_stretch(&mut self, ray: &mut Ray, until: f32, sector: SectorId, seen: &mut Glimpse) {
        let stride = STRIDE / ray.direction.length();
        while ray.sampled < until {
            let cell = self.level.grid.cell(ray.from + ray.direction * ray.sampled);
            let under = self.level.floor[cell];
            // The cell's centre may lie in the next sector, which passes only if it is in view too.
            if self.cell_looks[cell] != self.looks
                && (under == sector
                    || self.sector_looks.get(usize::from(under)) == Some(&self.looks))
            {
                let feet = f32::from(self.sectors[usize::from(under)].heights.floor) - ray.eye;
                if feet + HEIGHT as f32 > ray.low * ray.sampled && feet < ray.high * ray.sampled {
                    self.show_sector(under, seen);
                    self.show_floor(cell, seen);
                }
            }
            ray.sampled += stride;
        }
    }

    fn show_line(&mut self, index: usize, seen: &mut Glimpse) {
        let line = self.level.lines[index];
        line.sectors().for_each(|sector| self.show_sector(sector, seen));
        if !std::mem::replace(&mut self.told_lines[index], true) {
            seen.lines.push(line);
        }
    }

    fn show_sector(&mut self, id: SectorId, seen: &mut Glimpse) {
        if std::mem::replace(&mut self.sector_looks[usize::from(id)], self.looks) != self.looks {
            seen.sectors.push((id, self.sectors[usize::from(id)]));
        }
    }

    fn show_floor(&mut self, cell: Cell, seen: &mut Glimpse) {
        if std::mem::replace(&mut self.cell_looks[cell], self.looks) != self.looks {
            seen.floor.push((cell, self.level.floor[cell]));
        }
    }
}
