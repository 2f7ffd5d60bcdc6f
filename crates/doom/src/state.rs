//! What the agent is told at a decision: the fields of the schema, and the same in prose.

use shiai_criteria::{Kind as FieldKind, State, Value};

use crate::engine::{TICS_PER_SECOND, View};
use crate::geometry::turn;
use crate::mind::Mind;
use crate::mind::survey::{Goal, Target};
use crate::mind::weapons::ammo_in_hand;
use crate::schema::{INTENTS, NOWHERE, SCHEMA};
use crate::senses::{self, Track};
use crate::thing::Kind;

/// Prose calls a shorter way "close".
const CLOSE: f32 = 400.0;

pub struct Situation<'a> {
    pub mind: &'a Mind,
    pub view: &'a View,
    pub track: &'a Track,
    /// Whether the player was hurt since the last decision.
    pub hurt: bool,
    pub use_tried: bool,
    /// The monsters that are alive, if the agent may know that.
    pub alive: Option<usize>,
}

/// One of a field's words, by its place among them.
fn word(field: &str, index: usize) -> &'static str {
    match SCHEMA.fields.iter().find(|it| it.name == field).map(|it| it.kind) {
        Some(FieldKind::Word(words)) => words[index.min(words.len() - 1)],
        _ => unreachable!("{field} is a field of words"),
    }
}

fn way(target: Option<Target>) -> f32 {
    target.map_or(NOWHERE, |target| target.distance.min(NOWHERE - 1.0))
}

impl Situation<'_> {
    pub fn state(&self) -> State {
        let Situation { mind, view, track, hurt, use_tried, alive } = *self;
        let (world, survey, player) = (&mind.world, &mind.survey, &mind.world.player);
        let enemies = || view.labels.iter().filter(|label| label.class.is_monster());
        let offsets = enemies().map(|label| label.position - player.position);
        let nearest = offsets.min_by(|near, far| near.length().total_cmp(&far.length()));
        let enemy_side = match nearest.map(|it| turn(player.angle, it.to_angle()).to_degrees()) {
            None => "none",
            Some(-12.0..=12.0) => "center",
            Some(0.0..) => "left",
            Some(_) => "right",
        };
        let placed = world.memory.monsters().filter(|(_, monster)| monster.placed);
        let known = placed.map(|(_, monster)| monster.position.distance(player.position));
        let enemy_distance =
            nearest.map_or_else(|| known.fold(NOWHERE, f32::min), |offset| offset.length());
        let enemies_left = alive.unwrap_or_else(|| world.memory.monsters().count());
        let damage_side =
            mind.hurt.filter(|_| hurt).map_or("none", |it| senses::side(player, it.1));
        let keys =
            world.atlas.keys.iter().rev().fold(0, |bits, &held| 2 * bits + usize::from(held));
        let item = match survey.item.map(|target| target.goal) {
            Some(Goal::Reach(index)) => match world.memory.things[index].class.kind() {
                Kind::Health(..) => "health",
                Kind::Armor(..) => "armor",
                Kind::Weapon(slot) if player.weapons[usize::from(slot) - 1] == 0 => "weapon",
                Kind::Key(_) => "key",
                _ => "ammo",
            },
            _ => "none",
        };
        let (open, blocked) = (senses::openness(view), senses::is_blocked(view));
        let (ammo, threatened) = (ammo_in_hand(player), mind.is_threatened());

        let count = |count: usize| Value::from(count as f64);
        let whole = |number: f32| Value::from(f64::from(number.round()));
        let values = vec![
            f64::from(player.health.max(0)).into(),
            f64::from(player.armor).into(),
            f64::from(ammo).into(),
            f64::from(player.kills).into(),
            ((senses::red_mean(view) * 10.0).round() / 10.0).into(),
            nearest.is_some().into(),
            count(enemies().count()),
            enemy_side.into(),
            blocked.into(),
            use_tried.into(),
            hurt.into(),
            damage_side.into(),
            track.stuck.into(),
            open[0].into(),
            open[1].into(),
            open[2].into(),
            view.labels.iter().any(|label| label.class.is_item()).into(),
            count(track.visited.len()),
            word("keys", keys).into(),
            whole(track.farthest),
            count(track.dead_ends.len()),
            f64::from(world.now / TICS_PER_SECOND).into(),
            word("weapon", usize::from(player.weapon.saturating_sub(1))).into(),
            threatened.into(),
            whole(enemy_distance),
            count(enemies_left),
            item.into(),
            whole(way(survey.item)),
            whole(way(survey.switch)),
            survey.exit.is_some().into(),
            whole(way(survey.exit)),
            survey.unexplored.into(),
        ];

        let how_far = |distance: f32| if distance < CLOSE { "close" } else { "far away" };
        let say = |holds: bool, sentence: &str| if holds { sentence.into() } else { String::new() };
        let sentences = [
            match player.health {
                ..30 => "The player is badly hurt.".into(),
                30..70 => "The player is hurt.".into(),
                70.. => "The player is healthy.".into(),
            },
            say(ammo == 0, "The player is out of ammunition."),
            match enemy_side {
                "none" if threatened => "An enemy is near, out of sight.".into(),
                "none" => "No enemy is in sight.".into(),
                "center" => {
                    format!("An enemy is in sight, straight ahead, {}.", how_far(enemy_distance))
                }
                side => {
                    format!("An enemy is in sight, to the {side}, {}.", how_far(enemy_distance))
                }
            },
            say(hurt, "The player is being hit."),
            say(enemies_left == 0, "No known enemy is alive."),
            say(blocked, "A wall blocks the way ahead."),
            say(track.stuck, "The player is stuck."),
            match item {
                "none" => String::new(),
                "key" | "weapon" => format!("A {item} lies {}.", how_far(way(survey.item))),
                _ => format!("Some {item} lies {}.", how_far(way(survey.item))),
            },
            say(survey.switch.is_some(), "A switch has not been tried."),
            format!("The exit has {}been found.", if survey.exit.is_some() { "" } else { "not " }),
            say(survey.unexplored, "Part of the level is unexplored."),
        ];
        let prose = sentences.iter().filter(|it| !it.is_empty()).map(String::as_str);
        let mut state = State::new(&SCHEMA, values, prose.collect::<Vec<_>>().join(" "));
        state.legal[0] = INTENTS.map(|intent| mind.can(intent)).to_vec();
        state
    }
}
