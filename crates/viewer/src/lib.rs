//! Replays of riichi games, and the page that shows them.
//!
//! A [`Replay`] holds all that the viewer draws: a [`Frame`] for each event, with the waits,
//! furiten and results worked out, and each round's [`KeyEvent`]s. It serialises to the JSON that
//! the `<shiai-viewer>` element reads, so the element needs no rule of the game.
//!
//! ```
//! use shiai_agents::{Greedy, play};
//! use shiai_logs::{Game, Header};
//! use shiai_riichi::{Rules, Table};
//! use shiai_viewer::{KeyKind, Replay};
//!
//! let (rules, mut events) = (Rules::default(), Vec::new());
//! play(&mut Table::new(rules, 3, &mut events), &mut [Greedy; 4], &mut events)?;
//! let header = Header { rules, names: vec![], seed: Some(3), secret: None };
//! let replay = Replay::new(&Game { header, events, decisions: vec![], error: None }, None);
//! assert!(replay.rounds[0].key_events.iter().any(|key| key.kind == KeyKind::Tenpai));
//! # Ok::<(), shiai_riichi::IllegalAction>(())
//! ```

mod act;
mod decision;
mod frame;
mod key_event;
mod outcome;
#[cfg(feature = "page")]
pub mod page;
mod replay;
mod seat;

pub use act::{Act, ActKind};
pub use decision::{Agreement, Choice, DiscardOdds, Review, Thought};
pub use frame::Frame;
pub use key_event::{KeyEvent, KeyKind};
pub use outcome::{Outcome, YakuLine};
pub use replay::{Replay, Reviewed, RoundReplay};
pub use seat::{LaidTile, SeatState, Wait};

/// A tile's name in MJAI, or `?` if it lies face down.
pub type Face = &'static str;

const HIDDEN: Face = "?";

fn faces<T: Into<shiai_riichi::Tile>>(tiles: impl IntoIterator<Item = T>) -> Vec<Face> {
    tiles.into_iter().map(|tile| tile.into().mjai()).collect()
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
