//! The level as far as the agent knows it.

use std::collections::HashMap;

use glam::Vec2;

use crate::engine::Tic;
use crate::facts::{Glimpse, HEIGHT, Line, NO_SECTOR, STEP, Sector, SectorId};
use crate::geometry::{Blocks, Cell, Grid, Segment};
use crate::trigger::{By, Effect, Trigger};

/// The widest square that [`Atlas::touch`] may be asked about reaches this far from its centre.
pub const WIDEST: f32 = 28.0;
/// How far the use key reaches.
pub const ARM: f32 = 64.0;

/// The heights that routes may count on, given the doors and lifts that the player can work.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    pub low: i16,
    pub high: i16,
    pub ceiling: i16,
}

impl Span {
    pub const OPEN: Span = Span { low: i16::MIN, high: i16::MIN, ceiling: i16::MAX };

    pub fn and(self, other: Span) -> Span {
        let ceiling = self.ceiling.min(other.ceiling);
        Span { low: self.low.max(other.low), high: self.high.max(other.high), ceiling }
    }

    pub fn has_room_over(self, floor: i16) -> bool {
        i32::from(self.ceiling) - i32::from(floor) >= HEIGHT
    }

    /// DOOM's rule for a step.
    pub fn leads_to(self, next: Span) -> bool {
        next.has_room_over(next.low.max(self.low))
            && i32::from(next.low) - i32::from(self.high) <= STEP
    }
}

/// A known sector.
#[derive(Clone)]
pub struct Area {
    /// As it was last seen.
    pub sector: Sector,
    pub span: Span,
    pub door: bool,
    pub lift: bool,
    pub seen: Tic,
    /// When it was last seen to have moved, and whether that made room.
    pub moved: Tic,
    pub opening: bool,
    /// When the player last set it off.
    pub worked: Option<Tic>,
    /// It has been set off, and not seen at rest since.
    pub unsure: bool,
    /// Until then it is not counted on to move, because working it failed.
    pub broken_until: Tic,
    pub bounds: (Vec2, Vec2),
    /// The highest that its floor has been, and the lowest floor beside it.
    pub top: i16,
    bottom: i16,
}

impl Area {
    pub fn now(&self) -> Span {
        let heights = self.sector.heights;
        Span { low: heights.floor, high: heights.floor, ceiling: heights.ceiling }
    }
}

/// A known line that does something.
#[derive(Clone)]
pub struct Control {
    pub line: Line,
    pub trigger: Trigger,
    pub fired: bool,
    /// Whether a route to it has been found.
    pub reached: bool,
}

impl Control {
    pub fn moves(&self, id: SectorId, area: &Area) -> bool {
        let behind = self.trigger.by == By::Push || self.line.tag == 0;
        self.trigger.moves_sectors()
            && if behind { self.line.back == Some(id) } else { self.line.tag == area.sector.tag }
    }

    /// Whether routes work it as they go.
    pub fn is_routine(&self) -> bool {
        let Trigger { by, effect, repeats, .. } = self.trigger;
        effect == Effect::Lift || effect == Effect::Door && (repeats || by == By::Push)
    }
}

/// A place whose footing must be worked out again.
pub enum Change {
    Floor(Cell),
    Line(Segment),
    Within(Vec2, Vec2),
}

pub struct Atlas {
    pub grid: Grid,
    pub lines: Vec<Line>,
    blocks: Blocks,
    areas: Vec<Option<Area>>,
    /// The sector of each known cell.
    pub floor: Vec<SectorId>,
    /// When each cell was last in view or given up, counting from 1.
    pub viewed: Vec<Tic>,
    pub controls: Vec<Control>,
    /// Where the teleporters of each tag lead.
    pub landings: HashMap<u16, Vec2>,
    pub keys: [bool; 3],
    /// Centres and radii. A radius of 0 is an obstacle that has gone.
    pub obstacles: Vec<(Vec2, f32)>,
    obstacle_blocks: Blocks,
    pub changes: Vec<Change>,
    /// Whether what can be worked may have changed.
    pub stale: bool,
}

impl Atlas {
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            lines: Vec::new(),
            blocks: Blocks::new(grid, WIDEST),
            areas: Vec::new(),
            floor: vec![NO_SECTOR; grid.len()],
            viewed: vec![0; grid.len()],
            controls: Vec::new(),
            landings: HashMap::new(),
            keys: [false; 3],
            obstacles: Vec::new(),
            obstacle_blocks: Blocks::new(grid, WIDEST + 32.0),
            changes: Vec::new(),
            stale: false,
        }
    }

    pub fn area(&self, id: SectorId) -> Option<&Area> {
        self.areas.get(usize::from(id))?.as_ref()
    }

    pub fn area_mut(&mut self, id: SectorId) -> Option<&mut Area> {
        self.areas.get_mut(usize::from(id))?.as_mut()
    }

    pub fn areas(&self) -> impl Iterator<Item = (SectorId, &Area)> {
        (0..NO_SECTOR).zip(&self.areas).filter_map(|(id, area)| Some((id, area.as_ref()?)))
    }

    pub fn learn(&mut self, seen: &Glimpse, now: Tic) {
        for &(id, sector) in &seen.sectors {
            self.learn_sector(id, sector, now);
        }
        for &line in &seen.lines {
            self.learn_line(line);
        }
        for &(cell, id) in seen.floor.iter().chain(&seen.told_floor) {
            if std::mem::replace(&mut self.floor[cell], id) == NO_SECTOR {
                self.changes.push(Change::Floor(cell));
                self.stretch(id, self.grid.centre(cell));
            }
        }
        for &(cell, _) in &seen.floor {
            self.viewed[cell] = now + 1;
        }
        self.landings.extend(seen.told_landings.iter().copied());
    }

    fn learn_sector(&mut self, id: SectorId, sector: Sector, now: Tic) {
        if self.areas.len() <= usize::from(id) {
            self.areas.resize(usize::from(id) + 1, None);
        }
        let heights = sector.heights;
        let Some(area) = &mut self.areas[usize::from(id)] else {
            self.stale |= sector.tag != 0;
            self.areas[usize::from(id)] = Some(Area {
                sector,
                span: Span { low: heights.floor, high: heights.floor, ceiling: heights.ceiling },
                door: false,
                lift: false,
                seen: now,
                moved: 0,
                opening: false,
                worked: None,
                unsure: false,
                broken_until: 0,
                bounds: (Vec2::MAX, Vec2::MIN),
                top: heights.floor,
                bottom: heights.floor,
            });
            return;
        };
        let before = std::mem::replace(&mut area.sector, sector).heights;
        if before != heights {
            area.opening = heights.ceiling > before.ceiling || heights.floor < before.floor;
            (area.moved, area.top) = (now, area.top.max(heights.floor));
            self.stale = true;
        } else if area.worked.is_some_and(|worked| now >= worked + 8) {
            area.unsure = false;
        }
        area.seen = now;
    }

    fn learn_line(&mut self, line: Line) {
        self.blocks.insert(self.lines.len(), line.segment);
        self.lines.push(line);
        self.changes.push(Change::Line(line.segment));
        let floors = line.sectors().filter_map(|id| Some(self.area(id)?.sector.heights.floor));
        let lowest = floors.min().unwrap_or(i16::MAX);
        for id in line.sectors() {
            self.stretch(id, line.segment.a);
            self.stretch(id, line.segment.b);
            if let Some(area) = self.area_mut(id).filter(|area| lowest < area.bottom) {
                area.bottom = lowest;
                self.stale |= area.lift;
            }
        }
        if let Some(trigger) = line.trigger {
            self.controls.push(Control { line, trigger, fired: false, reached: false });
            self.stale = true;
        }
    }

    fn stretch(&mut self, id: SectorId, point: Vec2) {
        if let Some(Area { bounds, .. }) = self.area_mut(id) {
            *bounds = (bounds.0.min(point), bounds.1.max(point));
        }
    }

    /// Adds something solid, and returns its number.
    pub fn add_obstacle(&mut self, centre: Vec2, radius: f32) -> usize {
        self.obstacle_blocks.insert(self.obstacles.len(), Segment::new(centre, centre + 0.5));
        self.obstacles.push((centre, radius));
        self.changes.push(Change::Within(centre - radius, centre + radius));
        self.obstacles.len() - 1
    }

    pub fn remove_obstacle(&mut self, index: usize) {
        let (centre, radius) = self.obstacles[index];
        self.obstacles[index].1 = 0.0;
        self.changes.push(Change::Within(centre - radius, centre + radius));
    }

    /// Works out which sectors routes may count on to move.
    pub fn settle(&mut self, now: Tic) {
        let stale = std::mem::take(&mut self.stale);
        for (id, area) in (0..NO_SECTOR).zip(&mut self.areas) {
            let Some(area) = area else { continue };
            let mended = (1..=now).contains(&area.broken_until);
            if mended {
                area.broken_until = 0;
            }
            if !(stale || mended) {
                continue;
            }
            let before = (area.span, area.door, area.lift);
            (area.door, area.lift) = (false, false);
            for control in
                self.controls.iter().filter(|control| control.moves(id, area)).collect::<Vec<_>>()
            {
                let at_hand = control.reached || control.line.sectors().any(|side| side == id);
                if at_hand
                    && control.is_routine()
                    && control.trigger.lock.opens_with(self.keys)
                    && area.broken_until == 0
                {
                    area.door |= control.trigger.effect == Effect::Door;
                    area.lift |= control.trigger.effect == Effect::Lift;
                }
            }
            area.span = area.now();
            if area.door {
                area.span.ceiling = i16::MAX;
            }
            if area.lift {
                (area.span.low, area.span.high) = (area.bottom.min(area.span.low), area.top);
            }
            if before != (area.span, area.door, area.lift) && area.bounds.0.x <= area.bounds.1.x {
                self.changes.push(Change::Within(area.bounds.0, area.bounds.1));
            }
        }
    }

    /// Notes that the player has set a control off.
    pub fn fire(&mut self, index: usize, now: Tic) {
        let control = &mut self.controls[index];
        let first = !std::mem::replace(&mut control.fired, true);
        if !first && !control.trigger.repeats {
            return;
        }
        for (id, area) in (0..NO_SECTOR).zip(&mut self.areas) {
            if let Some(area) = area.as_mut().filter(|area| control.moves(id, area)) {
                area.worked = Some(now);
                area.unsure |= first && !control.is_routine();
            }
        }
        // The other lines that do the same need not be tried.
        let deed = (control.trigger, control.line.tag);
        for other in self.controls.iter_mut().filter(|it| it.line.tag != 0 && !it.is_routine()) {
            other.fired |= (other.trigger, other.line.tag) == deed;
        }
    }

    pub fn lines_near(&self, point: Vec2) -> impl Iterator<Item = &Line> {
        self.blocks.near(point).map(|index| &self.lines[index])
    }

    /// Visits the known sectors under a square. Returns false if something solid is in it.
    pub fn touch(&self, centre: Vec2, half: f32, mut visit: impl FnMut(SectorId, &Area)) -> bool {
        let mut visit = |id| self.area(id).into_iter().for_each(|area| visit(id, area));
        for line in self.lines_near(centre).filter(|line| line.segment.touches(centre, half)) {
            if line.solid {
                return false;
            }
            line.sectors().for_each(&mut visit);
        }
        visit(self.floor[self.grid.cell(centre)]);
        !self.obstacle_blocks.near(centre).any(|index| {
            let (at, radius) = self.obstacles[index];
            radius > 0.0 && (at - centre).abs().max_element() < radius + half
        })
    }

    /// The heights under a square as they were last seen, or `None` if something solid is in it.
    pub fn footing(&self, centre: Vec2, half: f32) -> Option<Span> {
        let mut span = Span::OPEN;
        self.touch(centre, half, |_, area| span = span.and(area.now())).then_some(span)
    }

    /// The teleporter or exit that a short step would set off.
    pub fn gate(&self, step: Segment) -> Option<&Line> {
        self.lines_near(step.a).find(|line| {
            line.trigger.is_some_and(|trigger| trigger.by == By::Walk && !trigger.moves_sectors())
                && line.segment.crossing(step).is_some()
                && (line.segment.faces(step.a)
                    || line.trigger.is_some_and(|it| it.effect == Effect::Exit))
        })
    }

    /// Whether no known line stops a shot along the path, from one height to another.
    pub fn has_line_of_fire(&self, path: Segment, heights: [f32; 2]) -> bool {
        self.crossings(path).all(|(share, line)| {
            let (opening, z) = (self.opening(line), heights[0] + (heights[1] - heights[0]) * share);
            line.back.is_some() && (f32::from(opening.low)..f32::from(opening.ceiling)).contains(&z)
        })
    }

    /// The known lines that a path crosses, in no order and maybe twice, with where it does.
    fn crossings(&self, path: Segment) -> impl Iterator<Item = (f32, &Line)> {
        let near = path.points(2.0 * WIDEST).flat_map(|point| self.lines_near(point));
        near.filter_map(move |line| Some((line.segment.crossing(path)?, line)))
    }

    fn opening(&self, line: &Line) -> Span {
        line.sectors().filter_map(|id| self.area(id)).map(Area::now).fold(Span::OPEN, Span::and)
    }

    /// The first known line on the path that the use key would stop at.
    pub fn first_in_reach(&self, path: Segment) -> Option<&Line> {
        let is_shut = |line: &Line| {
            let opening = self.opening(line);
            line.back.is_none() || opening.ceiling <= opening.low
        };
        let takes_use = |line: &Line| {
            line.segment.faces(path.a)
                && line.trigger.is_some_and(|trigger| matches!(trigger.by, By::Push | By::Switch))
        };
        self.crossings(path)
            .filter(|(_, line)| takes_use(line) || is_shut(line))
            .min_by(|near, far| near.0.total_cmp(&far.0))
            .map(|(_, line)| line)
    }
}
