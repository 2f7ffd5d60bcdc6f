//! The cheapest route from the player to every cell, by Dijkstra's method with a ring of buckets.

use glam::Vec2;

use super::atlas::Atlas;
use super::terrain::{MAX_TOLL, Terrain};
use crate::engine::Player;
use crate::facts::{CELL, NO_SECTOR, STEP};
use crate::geometry::{Cell, Grid};

const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
/// A drop may have no way back, so it is worth a detour of 400 units.
const DROP: u32 = 125;
const TELEPORT: u32 = 40;
const BUCKETS: usize = 256;
const _: () = assert!(DIAGONAL + DROP + (MAX_TOLL as u32) < BUCKETS as u32);

pub struct Flood {
    costs: Vec<u32>,
    parents: Vec<u32>,
    buckets: Vec<Vec<u32>>,
    /// The cells that can be reached, nearest first.
    pub reached: Vec<u32>,
    /// Those of them that are not known.
    pub frontier: Vec<Cell>,
}

impl Flood {
    pub fn new(grid: Grid) -> Self {
        Self {
            costs: vec![u32::MAX; grid.len()],
            parents: vec![0; grid.len()],
            buckets: vec![Vec::new(); BUCKETS],
            reached: Vec::new(),
            frontier: Vec::new(),
        }
    }

    /// The length of the route to a cell in map units, with its tolls.
    pub fn distance(&self, cell: Cell) -> Option<f32> {
        let cost = self.costs[cell];
        (cost != u32::MAX).then_some(cost as f32 * CELL / STRAIGHT as f32)
    }

    pub fn spread(&mut self, player: &Player, terrain: &Terrain, atlas: &Atlas) {
        for cell in self.reached.drain(..) {
            self.costs[cell as usize] = u32::MAX;
        }
        self.frontier.clear();
        let start = foothold(player.position, Some(player.z), terrain, atlas);
        let steps = atlas.grid.steps();
        let (mut cost, mut waiting) = (0, usize::from(self.offer(start, start, 0)));
        while waiting > 0 {
            while let Some(cell) = self.buckets[cost as usize % BUCKETS].pop() {
                waiting -= 1;
                let cell = cell as Cell;
                if self.costs[cell] != cost {
                    continue;
                }
                self.reached.push(cell as u32);
                let moves = terrain.moves[cell];
                if moves.open == 0 && atlas.floor[cell] == NO_SECTOR {
                    self.frontier.push(cell);
                }
                for (bit, step) in steps.into_iter().enumerate() {
                    let next = cell.wrapping_add_signed(step);
                    if moves.open >> bit & 1 == 1 && self.costs[next] > cost + STRAIGHT {
                        let step = [STRAIGHT, DIAGONAL][bit % 2]
                            + u32::from(moves.drops >> bit & 1) * DROP;
                        let toll = u32::from(terrain.moves[next].toll);
                        waiting += usize::from(self.offer(next, cell, cost + step + toll));
                    }
                }
                if moves.teleports {
                    let landing = atlas.landings[&terrain.teleporters[&cell].tag];
                    let next = foothold(landing, None, terrain, atlas);
                    waiting += usize::from(self.offer(next, cell, cost + TELEPORT));
                }
            }
            cost += 1;
        }
    }

    fn offer(&mut self, cell: Cell, parent: Cell, cost: u32) -> bool {
        let better = cost < self.costs[cell];
        if better {
            (self.costs[cell], self.parents[cell]) = (cost, parent as u32);
            self.buckets[cost as usize % BUCKETS].push(cell as u32);
        }
        better
    }

    /// The cells from the player to a reached cell.
    pub fn route(&self, to: Cell) -> Vec<Cell> {
        let parent = |&cell: &Cell| Some(self.parents[cell] as Cell).filter(|&it| it != cell);
        let mut route: Vec<_> = std::iter::successors(Some(to), parent).collect();
        route.reverse();
        route
    }
}

/// The cell that stands for a point, whose own cell may be too near a wall or on another level.
fn foothold(point: Vec2, z: Option<f32>, terrain: &Terrain, atlas: &Atlas) -> Cell {
    let misfit = |&cell: &Cell| {
        let (span, there) = (terrain.spots[cell].span, terrain.point(cell));
        let levels = f32::from(span.low) - STEP as f32..=f32::from(span.high) + STEP as f32;
        let gate = atlas.gate(crate::geometry::Segment::new(there, point)).is_some();
        (z.is_some_and(|z| !levels.contains(&z)) || gate, there.distance_squared(point) as u32)
    };
    let cells = atlas.grid.around(point, 1.5 * CELL).filter(|&cell| terrain.moves[cell].open != 0);
    cells.min_by_key(misfit).unwrap_or(atlas.grid.cell(point))
}
