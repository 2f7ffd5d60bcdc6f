//! A picture of what the agent knows: the map, its track and route, and the things on it.

use glam::Vec2;
use shiai_criteria::Picture;
use shiai_gym::{Canvas, Colour, Point};

use crate::facts::{CELL, Line, STEP};
use crate::mind::Mind;
use crate::mind::atlas::Atlas;
use crate::senses::Track;
use crate::thing::Kind;
use crate::trigger::{Effect, Key, Lock};

const SIZE: u32 = 480;
/// The least that is shown from side to side, in map units.
const LEAST_SPAN: f32 = 1280.0;

const UNKNOWN: Colour = [17, 20, 27];
const UNVIEWED: Colour = [31, 36, 47];
const FLOOR: Colour = [50, 58, 74];
const IN_VIEW: Colour = [84, 96, 118];
const HARMFUL: Colour = [44, 84, 50];
const WALL: Colour = [214, 220, 231];
const LEDGE: Colour = [122, 133, 154];
const DOOR: Colour = [240, 160, 64];
const SWITCH: Colour = [196, 140, 250];
const EXIT: Colour = [74, 222, 128];
const TRAIL: Colour = [76, 132, 196];
const ROUTE: Colour = [103, 232, 249];
const MONSTER: Colour = [248, 82, 82];
const REMEMBERED: Colour = [168, 72, 78];
const ITEM: Colour = [134, 200, 160];
const PLAYER: Colour = [255, 255, 255];

fn place(point: Vec2) -> Point {
    point.to_array().map(f64::from)
}

fn key_colour(key: Key) -> Colour {
    [[255, 96, 128], [96, 150, 255], [250, 224, 70]][key as usize]
}

/// A line's layer, colour and width in pixels, if it is worth drawing.
fn style(line: &Line, atlas: &Atlas) -> Option<(u8, Colour, f64)> {
    let mut floors = line.sectors().filter_map(|id| Some(atlas.area(id)?.sector.heights.floor));
    let step = floors.next().zip(floors.next()).map_or(0, |(a, b)| a.abs_diff(b));
    match line.trigger.map(|trigger| (trigger.effect, trigger.lock)) {
        Some((Effect::Exit, _)) => Some((3, EXIT, 5.0)),
        Some((_, Lock::One(key))) => Some((2, key_colour(key), 2.5)),
        Some((Effect::Door | Effect::Lift, _)) => Some((2, DOOR, 2.0)),
        Some(_) => Some((2, SWITCH, 2.0)),
        None if line.back.is_none() => Some((1, WALL, 1.3)),
        None => (line.solid || i32::from(step) > STEP).then_some((0, LEDGE, 1.0)),
    }
}

pub fn draw(mind: &Mind, track: &Track) -> Picture {
    let (world, player) = (&mind.world, &mind.world.player);
    let atlas = &world.atlas;
    let ends = atlas.lines.iter().flat_map(|line| [line.segment.a, line.segment.b]);
    let (min, max) = ends
        .fold((player.position, player.position), |(min, max), end| (min.min(end), max.max(end)));
    let (centre, span) = (min.midpoint(max), ((max - min).max_element() * 1.06).max(LEAST_SPAN));
    let pixel = span / SIZE as f32;
    let mut canvas = Canvas::new([SIZE; 2], place(centre), span.into());
    let mut fill = |min: Vec2, max: Vec2, colour| {
        canvas.polygon([min, min.with_x(max.x), max, min.with_y(max.y)].map(place), colour);
    };
    fill(centre - span, centre + span, UNKNOWN);

    let shade = |cell: usize| {
        Some(match (atlas.area(atlas.floor[cell])?.sector.harmful, atlas.viewed[cell]) {
            (true, _) => HARMFUL,
            (_, 0) => UNVIEWED,
            (_, viewed) if viewed + 8 > world.now => IN_VIEW,
            _ => FLOOR,
        })
    };
    let cells: Vec<_> =
        atlas.grid.within(min, max).filter_map(|cell| Some((cell, shade(cell)?))).collect();
    for run in cells.chunk_by(|left, right| (left.0 + 1, left.1) == *right) {
        // Runs overlap by a pixel, so that no seams show.
        let (first, last, half) = (run[0], run[run.len() - 1], (CELL + pixel) / 2.0 + pixel / 2.0);
        fill(atlas.grid.centre(first.0) - half, atlas.grid.centre(last.0) + half, first.1);
    }

    let pixel = f64::from(pixel);
    for trail in &track.trails {
        canvas.line(trail.iter().copied().map(place), 1.5 * pixel, TRAIL);
    }
    let mut lines: Vec<_> =
        atlas.lines.iter().filter_map(|it| Some((style(it, atlas)?, it.segment))).collect();
    lines.sort_by_key(|((layer, ..), _)| *layer);
    for ((_, colour, width), line) in lines {
        canvas.line([line.a, line.b].map(place), width * pixel, colour);
    }
    canvas.line(mind.walker.route.iter().copied().map(place), 2.0 * pixel, ROUTE);

    for thing in world.memory.things.iter().filter(|thing| thing.placed) {
        let (radius, colour) = match thing.class.kind() {
            Kind::Monster(_) if thing.visible => (4.5, MONSTER),
            Kind::Monster(_) => (3.5, REMEMBERED),
            Kind::Key(key) => (5.0, key_colour(key)),
            Kind::Obstacle(_) | Kind::Corpse => (1.5, LEDGE),
            Kind::Health(1, _) | Kind::Armor(1, _) => (1.2, ITEM),
            _ => (2.2, ITEM),
        };
        canvas.disc(place(thing.position), radius * pixel, colour);
    }
    for (size, colour) in [(1.35, UNKNOWN), (1.0, PLAYER)] {
        let heading = Vec2::from_angle(player.angle) * size * pixel as f32;
        let arrow = [[9.0, 0.0], [-6.0, 6.0], [-3.0, 0.0], [-6.0, -6.0]].map(Vec2::from);
        canvas.polygon(arrow.map(|corner| place(player.position + heading.rotate(corner))), colour);
    }
    Picture { width: SIZE as usize, height: SIZE as usize, rgb: canvas.frame().into_rgb() }
}
