//! Segments, angles and grids, in map units. Angles are radians, anticlockwise from east.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

/// The turn from one heading to another, from -π to π.
pub fn turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// A line from `a` to `b`. Its front is on the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub a: Vec2,
    pub b: Vec2,
}

impl Segment {
    pub fn new(a: Vec2, b: Vec2) -> Self {
        Self { a, b }
    }

    pub fn faces(self, point: Vec2) -> bool {
        (self.b - self.a).perp_dot(point - self.a) < 0.0
    }

    /// The unit vector that points out of the front.
    pub fn normal(self) -> Vec2 {
        -(self.b - self.a).perp().normalize_or_zero()
    }

    /// Whether it passes through the square that reaches `half` from `centre`, as DOOM's bodies do.
    pub fn touches(self, centre: Vec2, half: f32) -> bool {
        let along = self.b - self.a;
        self.a.min(self.b).cmplt(centre + half).all()
            && self.a.max(self.b).cmpgt(centre - half).all()
            && along.perp_dot(centre - self.a).abs() < half * along.abs().element_sum()
    }

    /// Where `path` crosses it, as a share of `path`.
    pub fn crossing(self, path: Segment) -> Option<f32> {
        let (along, step, gap) = (self.b - self.a, path.b - path.a, self.a - path.a);
        let inverse = step.perp_dot(along).recip();
        let (on_path, on_self) = (gap.perp_dot(along) * inverse, gap.perp_dot(step) * inverse);
        // The slack keeps a path from slipping between two lines that share an end.
        ((0.0..=1.0).contains(&on_path) && (-1e-4..=1.0001).contains(&on_self)).then_some(on_path)
    }

    /// Its point nearest to `point`, keeping `inset` away from both ends if it is long enough.
    pub fn nearest(self, point: Vec2, inset: f32) -> Vec2 {
        let (unit, length) = (self.b - self.a).normalize_and_length();
        let inset = inset.min(length / 2.0);
        self.a + unit * unit.dot(point - self.a).clamp(inset, length - inset)
    }

    /// Points from `a` to `b`, both included, at most `spacing` apart.
    pub fn points(self, spacing: f32) -> impl Iterator<Item = Vec2> {
        let parts = (self.a.distance(self.b) / spacing) as usize + 1;
        (0..=parts).map(move |part| self.a.lerp(self.b, part as f32 / parts as f32))
    }
}

/// A square of a [`Grid`], numbered row by row from the south-west.
pub type Cell = usize;

/// Squares that cover a level.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    origin: Vec2,
    size: f32,
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// Covers the rectangle, with a border so that every cell in it has neighbours.
    pub fn covering(min: Vec2, max: Vec2, size: f32) -> Self {
        let origin = ((min / size).floor() - 4.0) * size;
        let cells = ((max - origin) / size).ceil() + 4.0;
        Self { origin, size, width: cells.x as usize, height: cells.y as usize }
    }

    pub fn with_size(self, size: f32) -> Self {
        let extent = Vec2::new(self.width as f32, self.height as f32) * self.size;
        Self::covering(self.origin, self.origin + extent, size)
    }

    pub fn len(self) -> usize {
        self.width * self.height
    }

    /// Points outside fall in the nearest cell that has all its neighbours.
    fn column_and_row(self, point: Vec2) -> (usize, usize) {
        let place = (point - self.origin) * self.size.recip();
        let clamp = |at: f32, cells: usize| (at as i32).clamp(1, cells as i32 - 2) as usize;
        (clamp(place.x, self.width), clamp(place.y, self.height))
    }

    pub fn cell(self, point: Vec2) -> Cell {
        let (column, row) = self.column_and_row(point);
        row * self.width + column
    }

    pub fn centre(self, cell: Cell) -> Vec2 {
        let (cell, width) = (cell as u32, self.width as u32);
        self.origin + (Vec2::new((cell % width) as f32, (cell / width) as f32) + 0.5) * self.size
    }

    /// The steps to a cell's neighbours, anticlockwise from east. The odd ones are diagonal.
    pub fn steps(self) -> [isize; 8] {
        let up = self.width as isize;
        [1, up + 1, up, up - 1, -1, -up - 1, -up, 1 - up]
    }

    pub fn within(self, min: Vec2, max: Vec2) -> impl Iterator<Item = Cell> {
        let ((left, bottom), (right, top)) = (self.column_and_row(min), self.column_and_row(max));
        (bottom..=top).flat_map(move |row| row * self.width + left..row * self.width + right + 1)
    }

    pub fn around(self, point: Vec2, reach: f32) -> impl Iterator<Item = Cell> {
        self.within(point - reach, point + reach)
    }

    /// The cells that have a point within `margin` of the segment, along either axis.
    pub fn along(self, line: Segment, margin: f32) -> impl Iterator<Item = Cell> {
        self.within(line.a.min(line.b) - margin, line.a.max(line.b) + margin)
            .filter(move |&cell| line.touches(self.centre(cell), margin + self.size / 2.0))
    }

    /// The cells that a ray meets, each with how far along the ray it is left.
    pub fn ray(self, from: Vec2, direction: Vec2) -> impl Iterator<Item = (Cell, f32)> {
        let (mut column, mut row) = self.column_and_row(from);
        let stride = self.size / direction.abs().max(Vec2::splat(1e-9));
        let offset = (from - self.centre(self.cell(from))) * direction.signum();
        let mut leaves = (0.5 - offset / self.size) * stride;
        std::iter::from_fn(move || {
            let met = (column < self.width && row < self.height)
                .then(|| (row * self.width + column, leaves.min_element()));
            if leaves.x < leaves.y {
                column = column.wrapping_add_signed(direction.x.signum() as isize);
                leaves.x += stride.x;
            } else {
                row = row.wrapping_add_signed(direction.y.signum() as isize);
                leaves.y += stride.y;
            }
            met
        })
    }
}

/// Finds what lies near a point: each block lists the entries within a margin of it.
#[derive(Clone)]
pub struct Blocks {
    pub grid: Grid,
    margin: f32,
    entries: Vec<Vec<u32>>,
}

impl Blocks {
    pub fn new(cover: Grid, margin: f32) -> Self {
        let grid = cover.with_size(64.0);
        Self { grid, margin, entries: vec![Vec::new(); grid.len()] }
    }

    pub fn insert(&mut self, entry: usize, place: Segment) {
        for block in self.grid.along(place, self.margin) {
            self.entries[block].push(entry as u32);
        }
    }

    pub fn of(&self, block: Cell) -> impl Iterator<Item = usize> {
        self.entries[block].iter().map(|&entry| entry as usize)
    }

    pub fn near(&self, point: Vec2) -> impl Iterator<Item = usize> {
        self.of(self.grid.cell(point))
    }
}
