//! The bots' side: from a handshake, through the queue, to the end of a game.

mod chair;
mod door;
mod frames;
mod guest;
mod link;
mod lobby;
mod matching;
mod state;
mod table;

pub use door::routes;
pub use lobby::pair;
pub use state::{Arena, Lobby};
