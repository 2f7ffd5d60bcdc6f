//! Riichi positions in the terms of RiichiEnv and RiichiLab: tiles with ids from 0 to 135, legal
//! actions listed for each physical tile, the base64 payload that carries an observation, and a
//! [`Game`] in which all seats that are asked answer at once.
//!
//! ```
//! use shiai_riichi::{Rules, Table};
//! use shiai_wire::{Payload, Reply};
//!
//! let table = Table::new(Rules::default(), 7, &mut ());
//! let view = table.next_view().unwrap();
//! let sent = Payload::of(&view, Vec::new()).to_base64();
//!
//! let payload = Payload::from_base64(&sent)?;
//! assert_eq!(payload.snapshot().unwrap().view(), view);
//! let reply = payload.legal_actions[0].to_mjai();
//! let choice = serde_json::from_str::<Reply>(&reply)?.select(&payload.legal_actions).unwrap();
//! assert!(view.legal().contains(choice.resolve(&view)?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod events;
mod game;
mod ids;
mod journal;
mod layout;
mod legal;
mod notation;
mod payload;
mod put;
mod reply;
mod stored;
#[cfg(test)]
mod tests;

pub use choice::{ActionType, BadChoice, Choice};
pub use events::{Dialect, Line};
pub use game::{BadStart, BadStep, Game, Settings, Start};
pub use ids::{BadId, Copies, HandIds, TileId};
pub use journal::Journal;
pub use layout::{Discard, Layout, MeldIds, MeldType};
pub use legal::{choices, for_each_choice, waits};
pub use notation::{BadHand, hand_text, parse_hand};
pub use payload::{BadPayload, Payload};
pub use reply::Reply;
pub use stored::{BadState, restore, store};
