//! Reading, writing and verifying riichi game logs.
//!
//! Every format is read into a [`Record`]. [`replay()`] takes a record through the same referee
//! that self-play uses, compares each result that the record states with the engine's own, and
//! gives a [`Game`]: one event stream, whatever the format was.
//!
//! ```
//! use shiai_logs::{Header, mjai, parse, verify};
//! use shiai_riichi::{Rules, Table};
//!
//! let (rules, mut events) = (Rules::default(), Vec::new());
//! let mut table = Table::new(rules, 5, &mut events);
//! while let Some(view) = table.next_view() {
//!     table.step(view.seat(), view.default_action().unwrap(), &mut events)?;
//! }
//! let text = mjai::game_text(&Header { rules, names: vec![], seed: Some(5), secret: None }, &events);
//! assert_eq!(verify(&parse(&text)?[0])?, events);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choices;
mod claim;
mod complete;
mod decision;
mod error;
#[cfg(not(target_family = "wasm"))]
mod files;
mod guess;
mod json;
mod meta;
pub mod mjai;
mod mjsoul;
mod order;
mod record;
mod replay;
mod secret;
mod tenhou;
mod tenhou6;
mod text;
mod values;

pub use choices::{Choice, choices};
pub use decision::{Candidate, Decision, Opinion};
pub use error::{LogError, MAX_BYTES, Place};
#[cfg(not(target_family = "wasm"))]
pub use files::{Compression, Parcel, Source, WholeFile, find_logs, read, read_text, write_whole};
pub use record::{Header, Record};
pub use replay::{Game, replay, verify};
pub use secret::WallSecret;
pub use text::decode;

/// Reads the games in the text of a log: at least one. The format is known from the content. A game
/// that is damaged part-way is still a record, and [`replay()`] reports the damage.
pub fn parse(text: &str) -> Result<Vec<Record>, LogError> {
    let records = match text.trim_start().bytes().next() {
        Some(b'<') => vec![tenhou::parse(text)?],
        Some(b'{' | b'[') => match json::format(text) {
            Some(json::Format::Mjai) => mjai::parse(text),
            Some(json::Format::Tenhou6) => tenhou6::parse(text)?,
            Some(json::Format::Mjsoul) => mjsoul::parse(text)?,
            None => Vec::new(),
        },
        Some(_) => return Err(LogError::NotALog),
        None => return Err(LogError::Empty),
    };
    if records.is_empty() { Err(LogError::NotALog) } else { Ok(records) }
}
