//! MJAI: one JSON object for each event.
//!
//! A game's log is written with [`game_text`], whose first line holds the [`Header`](crate::Header).
//! A seat's own stream is written with [`Json::for_seat`], which is never given the header and so
//! cannot reveal the seed. A [`Stream`] follows a live game in any dialect, and [`ActionJson`] and
//! [`read_action`] carry a bot's replies.

mod action;
mod file;
mod line;
pub(crate) mod meta;
mod quick;
mod read;
mod results;
mod state;
mod stream;
mod write;

pub use action::{ActionJson, BadReply, read_action, read_action_from};
pub(crate) use file::parse;
pub use meta::read_opinion;
pub use stream::{BadLine, Stream};
pub use write::{Json, annotated_text, game_text};

use shiai_riichi::{DrawReason, MeldKind};

/// The version of shiai's additions to MJAI, written as `shiai` in `start_game`.
pub const VERSION: u32 = 1;

const MELDS: [(MeldKind, &str); 5] = [
    (MeldKind::Chi, "chi"),
    (MeldKind::Pon, "pon"),
    (MeldKind::OpenKan, "daiminkan"),
    (MeldKind::ClosedKan, "ankan"),
    (MeldKind::AddedKan, "kakan"),
];

/// The first name of each is the one written, RiichiEnv's. The others are gimite's.
const REASONS: [(DrawReason, &str); 12] = [
    (DrawReason::Exhaustive, "exhaustive_draw"),
    (DrawReason::NagashiMangan, "nagashimangan"),
    (DrawReason::NineTerminals, "kyushu_kyuhai"),
    (DrawReason::FourWinds, "sufuurenta"),
    (DrawReason::FourRiichi, "suucha_riichi"),
    (DrawReason::FourKans, "suukansansen"),
    (DrawReason::TripleRon, "sanchaho"),
    (DrawReason::Exhaustive, "fanpai"),
    (DrawReason::NineTerminals, "kyushukyuhai"),
    (DrawReason::FourWinds, "sufonrenta"),
    (DrawReason::FourRiichi, "suchareach"),
    (DrawReason::FourKans, "sukaikan"),
];

/// The reason for a chombo, followed by the seat, as RiichiEnv's clients expect it.
const CHOMBO: &str = "Error: Illegal Action by Player ";

fn name_of<T: PartialEq>(table: &[(T, &'static str)], value: T) -> &'static str {
    table.iter().find(|entry| entry.0 == value).map_or("", |entry| entry.1)
}

fn named<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
}
