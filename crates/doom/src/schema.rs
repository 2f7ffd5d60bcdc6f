//! The fields of a state, and the questions.

use shiai_criteria::{Action, Field, Question, Schema};

use crate::engine::Input;
use crate::mind::Intent;

/// Stands for the distance to something that there is no known way to.
pub const NOWHERE: f32 = 9999.0;

const OPENNESS: &[&str] = &["near", "mid", "far"];

/// The actions of the question `intent`, in order.
pub const INTENTS: [Intent; 6] =
    [Intent::Explore, Intent::Fight, Intent::Retreat, Intent::Collect, Intent::Use, Intent::Exit];

/// The controls for an action of the question `button`. Moves are at walking pace.
pub fn button(action: usize) -> Input {
    let mut input = Input::default();
    match action {
        0 => input.forward = 25.0,
        1 => input.forward = -25.0,
        2 => input.turn_left = true,
        3 => input.turn_right = true,
        4 => input.attack = true,
        5 => input.press = true,
        6 => input.right = -24.0,
        _ => input.right = 24.0,
    }
    input
}

/// What criteria can say about DOOM. A choice of `button` overrides one of `intent`.
#[rustfmt::skip]
pub static SCHEMA: Schema = Schema {
    fields: &[
        Field::number("health", "Health; 100 at the start").or(&["var0", "hp"]),
        Field::number("armor", "Armour").or(&["var1", "armour"]),
        Field::number("ammo", "Ammunition for the weapon in hand, or for the next if that is empty").or(&["var2"]),
        Field::number("kills", "Monsters that have died").or(&["var3"]),
        Field::number("red_mean", "The mean red in the middle of the screen, from 0 to 255"),
        Field::flag("enemy_visible", "A monster is on the screen"),
        Field::number("enemy_count", "Monsters on the screen"),
        Field::word("enemy_side", &["none", "left", "center", "right"], "Where the nearest of them is; `center` is within 12 degrees"),
        Field::flag("front_blocked", "A wall or door is within reach, straight ahead"),
        Field::flag("use_tried", "The `use` button has been pressed since the way became blocked"),
        Field::flag("took_damage", "The player was hurt since the last decision"),
        Field::word("damage_side", &["none", "front", "left", "right", "back"], "Where that came from, going by the push that it gave"),
        Field::flag("stuck_timeout", "The player has stayed within 128 units for 80 tics").or(&["stuck"]),
        Field::word("open_left", OPENNESS, "The room in the left third of the screen"),
        Field::word("open_center", OPENNESS, "The room in the middle third"),
        Field::word("open_right", OPENNESS, "The room in the right third"),
        Field::flag("item_visible", "An item is on the screen"),
        Field::number("visited", "Squares of 128 units that the player has been in"),
        Field::word("keys", &["none", "red", "blue", "red_blue", "yellow", "red_yellow", "blue_yellow", "all"], "The keys held"),
        Field::number("max_dist", "The farthest that the player has been from the start"),
        Field::number("dead_ends", "Squares in which the player has been stuck"),
        Field::number("seconds", "Game time so far"),
        Field::word("weapon", &["melee", "pistol", "shotgun", "chaingun", "rockets", "plasma", "bfg"], "The weapon in hand"),
        Field::flag("threatened", "A monster is on the screen, was a second ago, or has just struck"),
        Field::number("enemy_distance", "The distance to the nearest monster on the screen, or else to the nearest known one"),
        Field::number("enemies_left", "Monsters seen and not seen dead; with the map, all that are alive"),
        Field::word("item", &["none", "health", "armor", "ammo", "weapon", "key"], "The known item that is worth most for the way to it; a key comes first until the exit is found"),
        Field::number("item_distance", "The way to that item"),
        Field::number("switch_distance", "The way to the nearest switch or trip line not yet tried"),
        Field::flag("exit_found", "A way to the exit is known"),
        Field::number("exit_distance", "The way to the exit"),
        Field::flag("unexplored", "There is a way to something that is not known"),
    ],
    questions: &[
        Question {
            name: "intent",
            about: "What should the player do next?",
            actions: &[
                Action::new("explore", "Goes to see what is not known, or else what has not been seen for long"),
                Action::new("fight", "Faces the most urgent monster and keeps moving, or seeks the nearest known one"),
                Action::new("retreat", "Backs away from the threat, facing it"),
                Action::new("collect", "Fetches `item`, and on the way to a key whatever is worth the detour"),
                Action::new("use", "Sets off the nearest switch or trip line not yet tried"),
                Action::new("exit", "Goes to the exit and takes it"),
            ],
        },
        Question {
            name: "trigger",
            about: "Should the player shoot at the monsters in sight?",
            actions: &[
                Action::new("fire", "Aims and shoots, whatever the intent"),
                Action::new("hold", "Does not shoot. With no choice, only `fight` and `retreat` shoot"),
            ],
        },
        Question {
            name: "button",
            about: "Which button should the player hold?",
            actions: &[
                Action::new("move_forward", "Walks forward"),
                Action::new("move_backward", "Walks backward"),
                Action::new("turn_left", "Turns left: 19 degrees in 8 tics, then 28"),
                Action::new("turn_right", "Turns right"),
                Action::new("attack", "Fires straight ahead"),
                Action::new("use", "Opens the door or presses the switch ahead"),
                Action::new("move_left", "Steps left"),
                Action::new("move_right", "Steps right"),
            ],
        },
    ],
};
