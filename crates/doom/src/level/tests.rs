//! The visibility filter and the reader, on levels made of square tiles.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::io::Cursor;

use glam::Vec2;

use super::{BadWad, Level, Sight, Wad};
use crate::engine::{Heights, Player, View};
use crate::facts::Glimpse;
use crate::geometry::{Segment, turn};
use crate::trigger::Effect;

const TILE: f32 = 64.0;
const EAST: f32 = 0.0;

fn middle(column: usize, row: usize) -> Vec2 {
    (Vec2::new(column as f32, row as f32) + 0.5) * TILE
}

/// The lumps of a map in which each tile is a sector. `#` is a wall, `X` a wall with the exit, `D`
/// a closed door, `W` a window with a high sill, `p` a deep pit and `m` a monster.
fn lumps(rows: &[impl AsRef<str>]) -> Vec<(&'static str, Vec<i16>)> {
    let width = rows[0].as_ref().len() as i16;
    let tiles: Vec<u8> = rows.iter().flat_map(|row| row.as_ref().bytes()).collect();
    let is_wall = |tile: i16| b"#X".contains(&tiles[tile as usize]);
    let mut things = vec![96, 96, 0, 1, 7];
    let (mut lines, mut sides, mut vertices, mut sectors) = (vec![], vec![], vec![], vec![]);
    for (id, &tile) in (0..).zip(&tiles) {
        let (floor, ceiling) = match tile {
            b'D' => (0, 0),
            b'W' => (40, 128),
            b'p' => (-256, 128),
            _ => (0, 128),
        };
        sectors.extend([floor, ceiling, 0, 0, 0, 0, 0, 0, 0, 0, 160, 0, 0]);
        sides.extend([0; 14].into_iter().chain([id]));
        let (x, y) = (id % width * 64, id / width * 64);
        if tile == b'm' {
            things.extend([x + 32, y + 32, 0, 3004, 7]);
        }
        let corners = [[x, y], [x, y + 64], [x + 64, y + 64], [x + 64, y], [x, y]];
        for (side, next) in [id - 1, id + width, id + 1, id - width].into_iter().enumerate() {
            if is_wall(id) || tile == b'D' && !is_wall(next) {
                continue;
            }
            let special = match tiles[next as usize] {
                b'X' => 11,
                b'D' => 1,
                _ => 0,
            };
            if is_wall(next) || special != 0 || next > id {
                let (vertex, back) =
                    (vertices.len() as i16 / 2, if is_wall(next) { -1 } else { next });
                vertices.extend(corners[side..side + 2].as_flattened());
                lines.extend([vertex, vertex + 1, 0, special, 0, id, back]);
            }
        }
    }
    let names = ["MAP01", "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS"];
    names.into_iter().zip([vec![], things, lines, sides, vertices, sectors]).collect()
}

fn file(lumps: &[(&str, Vec<i16>)]) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (name, words) in lumps {
        directory
            .extend([12 + body.len(), 2 * words.len()].map(|n| (n as u32).to_le_bytes()).concat());
        directory.extend(format!("{name:\0<8}").bytes());
        body.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }
    let header = [lumps.len(), 12 + body.len()].map(|n| (n as u32).to_le_bytes()).concat();
    [b"PWAD".to_vec(), header, body, directory].concat()
}

fn read(bytes: &[u8]) -> Result<Level, BadWad> {
    Level::read(&mut Wad::new(Cursor::new(bytes))?, "MAP01", 3)
}

fn sight(rows: &[impl AsRef<str>], lifted: bool) -> Sight {
    Sight::new(read(&file(&lumps(rows))).unwrap(), lifted)
}

/// One look, with a depth buffer that is `depth` everywhere.
fn look(sight: &mut Sight, position: Vec2, angle: f32, depth: u8, heights: &[Heights]) -> Glimpse {
    let player = Player { position, angle, eye: 41.0, ..Player::default() };
    let view = View {
        width: 160,
        depth: vec![depth; 160 * 120],
        heights: heights.to_vec(),
        ..View::default()
    };
    let mut seen = Glimpse::default();
    sight.look(&player, &view, &mut seen);
    seen
}

fn has_exit(seen: &Glimpse) -> bool {
    seen.lines.iter().filter_map(|line| line.trigger).any(|trigger| trigger.effect == Effect::Exit)
}

fn has_sector(seen: &Glimpse, id: u16) -> bool {
    seen.sectors.iter().any(|sector| sector.0 == id) || seen.floor.iter().any(|cell| cell.1 == id)
}

#[test]
fn nothing_is_known_at_first_unless_the_filter_is_lifted() {
    let rows = ["######", "#.#m.X", "######"];
    assert_eq!(sight(&rows, false).start(), Glimpse::default());
    let told = sight(&rows, true).start();
    assert!(has_exit(&told));
    assert_eq!((told.lines.len(), told.told_floor.len(), told.told_things.len()), (11, 48, 1));
}

#[test]
fn a_switch_passes_once_it_is_faced_and_only_once() {
    let mut sight = sight(&["######", "#....X", "######"], false);
    assert!(!has_exit(&look(&mut sight, middle(2, 1), PI, 255, &[])));
    assert!(has_exit(&look(&mut sight, middle(2, 1), EAST, 255, &[])));
    assert!(!has_exit(&look(&mut sight, middle(2, 1), EAST, 255, &[])));
    sight.start();
    assert!(has_exit(&look(&mut sight, middle(2, 1), EAST, 255, &[])));
}

#[test]
fn a_door_hides_the_next_room_until_it_opens() {
    let mut sight = sight(&["#######", "#..D..X", "#######"], false);
    let shut = look(&mut sight, middle(1, 1), EAST, 255, &[Heights { floor: 0, ceiling: 0 }]);
    assert!(shut.lines.iter().any(|line| line.trigger.is_some_and(|it| it.effect == Effect::Door)));
    assert!(!has_exit(&shut) && !has_sector(&shut, 11));
    let open = look(&mut sight, middle(1, 1), EAST, 255, &[Heights { floor: 0, ceiling: 124 }]);
    assert!(has_exit(&open) && has_sector(&open, 11));
}

#[test]
fn a_door_out_of_view_moves_unnoticed() {
    let mut sight = sight(&["#######", "#...D.X", "#######"], false);
    assert!(has_sector(&look(&mut sight, middle(1, 1), EAST, 255, &[]), 11));
    let open = [Heights { floor: 0, ceiling: 124 }];
    assert!(!has_sector(&look(&mut sight, middle(1, 1), PI, 255, &open), 11));
}

#[test]
fn nothing_passes_that_the_engine_did_not_draw() {
    // The depth buffer ends 100 units away, as it would at a false wall.
    let mut sight = sight(&["#######", "#.....X", "#######"], false);
    let seen = look(&mut sight, middle(1, 1), EAST, 13, &[]);
    assert!(has_sector(&seen, 9) && !has_sector(&seen, 11) && !has_exit(&seen));
}

#[test]
fn a_sill_hides_the_pit_below_it_but_not_the_far_wall() {
    let mut sight = sight(&["########", "#.WppppX", "########"], false);
    let seen = look(&mut sight, middle(1, 1), EAST, 255, &[]);
    assert!(has_exit(&seen));
    assert!(seen.floor.iter().all(|&(_, sector)| sector <= 10));
}

fn maze(random: &mut fastrand::Rng) -> Vec<String> {
    let mut tile = |column, row| match (column, row) {
        (0 | 15, _) | (_, 0 | 15) => '#',
        (8, 8) => '.',
        _ => random.choice(['.', '.', '.', '.', '.', '.', 'm', '#', '#', 'X']).unwrap(),
    };
    (0..16).map(|row| (0..16).map(|column| tile(column, row)).collect()).collect()
}

#[test]
fn all_that_passes_is_in_the_field_of_view_and_in_line_of_sight() {
    let (mut random, mut checked) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..40 {
        let level = read(&file(&lumps(&maze(&mut random)))).unwrap();
        let walls: Vec<_> = level.lines.iter().filter(|it| it.solid).map(|it| it.segment).collect();
        let (eye, angle) = (middle(8, 8) + random.f32() * 15.0, random.f32() * TAU);
        let in_sight = |point: Vec2| {
            let hides = |wall: &Segment| {
                wall.crossing(Segment::new(eye, point)).is_some_and(|at| at < 0.999)
            };
            turn(angle, (point - eye).to_angle()).abs() < FRAC_PI_4 + 0.01
                && !walls.iter().any(hides)
        };
        let mut sight = Sight::new(level, false);
        let seen = look(&mut sight, eye, angle, 255, &[]);
        for line in &seen.lines {
            assert!(line.segment.points(0.25).any(in_sight), "{line:?} from {eye} at {angle}");
        }
        for &(cell, _) in seen.floor.iter().filter(|it| it.0 != sight.grid().cell(eye)) {
            let corner = sight.grid().centre(cell) - 7.99;
            let points = (0..33 * 33)
                .map(|at| corner + Vec2::new((at % 33) as f32, (at / 33) as f32) * 0.499);
            assert!(points.into_iter().any(in_sight), "{corner} from {eye} at {angle}");
        }
        checked += seen.lines.len() + seen.floor.len();
    }
    assert!(checked > 2000, "{checked}");
}

#[test]
fn changing_what_is_out_of_sight_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let (rows, other, angle) = (maze(&mut random), maze(&mut random), random.f32() * TAU);
        let eye = middle(8, 8) + 3.3;
        let seen = look(&mut sight(&rows, false), eye, angle, 255, &[]);
        let is_kept = |column, row| {
            let near = |point: Vec2| point.distance(middle(column, row)) < 33.0;
            (column, row) == (8, 8)
                || seen.lines.iter().any(|it| near(it.segment.a.midpoint(it.segment.b)))
        };
        let tile = |column, row: usize| {
            char::from(if is_kept(column, row) { &rows } else { &other }[row].as_bytes()[column])
        };
        let mixed: Vec<String> =
            (0..16).map(|row| (0..16).map(|column| tile(column, row)).collect()).collect();
        assert_ne!(mixed, rows);
        assert_eq!(look(&mut sight(&mixed, false), eye, angle, 255, &[]), seen);
    }
}

#[test]
fn a_bad_file_gets_its_cause() {
    let good = lumps(&["####", "#.mX", "####"]);
    let cause = |bytes: &[u8]| read(bytes).err().expect("it is refused").to_string();
    let edited = |edit: fn(&mut Vec<(&str, Vec<i16>)>)| {
        let mut lumps = good.clone();
        edit(&mut lumps);
        cause(&file(&lumps))
    };
    assert_eq!(read(&file(&good)).unwrap().monsters(), 1);
    assert!(cause(b"").starts_with("not a WAD file"));
    assert!(cause(b"PK\x03\x04 a zip file").starts_with("not a WAD file"));
    assert_eq!(cause(&file(&good)[..100]), "damaged: its directory lies past the end of the file");
    assert_eq!(edited(|it| it[0].0 = "E1M1"), "no map MAP01; it has E1M1");
    assert_eq!(edited(|it| it[0].0 = "A;QUIT"), "no map MAP01; it has none");
    assert_eq!(edited(|it| it.truncate(5)), "damaged: MAP01 has no SECTORS");
    assert_eq!(edited(|it| it[2].1.push(0)), "damaged: LINEDEFS of MAP01 ends inside a record");
    assert_eq!(
        edited(|it| it[2].1[7] = 99),
        "damaged: line 1 of MAP01 needs vertex 99, which is missing"
    );
    assert_eq!(edited(|it| it[1].1[3] = 2), "damaged: MAP01 has no start for the player");
    assert!(edited(|it| it[1].0 = "TEXTMAP").contains("UDMF format"));
    assert!(edited(|it| it.push(("BEHAVIOR", vec![]))).contains("Hexen format"));
    assert!(
        edited(|it| it[4].1[..4].copy_from_slice(&[-30000, -30000, 30000, 30000]))
            .contains("larger")
    );
}

#[test]
fn damage_never_causes_a_panic() {
    let good = file(&lumps(&["#######", "#.mD.WX", "#######"]));
    let (mut random, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..400 {
        let mut bytes = good.clone();
        for _ in 0..3 {
            bytes[random.usize(..good.len())] = random.u8(..);
        }
        match read(&bytes) {
            Ok(level) => drop(look(&mut Sight::new(level, false), middle(1, 1), EAST, 255, &[])),
            Err(_) => refused += 1,
        }
    }
    assert!((40..360).contains(&refused), "{refused}");
}
