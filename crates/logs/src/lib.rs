//! Reading, writing and verifying riichi game logs.
//!
//! Every format is read into a [`Record`]. [`verify`] replays a record through the same referee
//! that self-play uses, and compares each result that the record states with the engine's own.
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
//! let text = mjai::game_text(&Header { rules, names: vec![], seed: Some(5) }, &events);
//! assert_eq!(verify(&parse(&text)?[0])?, events);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decision;
mod error;
mod files;
pub mod mjai;
mod record;
mod tenhou;
mod verify;

pub use decision::{Candidate, Decision, Opinion};
pub use error::{LogError, Place};
pub use files::{MAX_BYTES, Source, find_logs, read_text, write_whole};
pub use record::{Claim, Entry, Header, Record};
pub use verify::verify;

/// Reads the games in the text of a log. The format is known from the content.
pub fn parse(text: &str) -> Result<Vec<Record>, LogError> {
    match text.trim_start().bytes().next() {
        Some(b'<') => Ok(vec![tenhou::parse(text)?]),
        Some(b'{') => mjai::parse(text),
        Some(_) => Err(LogError::NotALog),
        None => Err(LogError::Empty),
    }
}

/// Reads the games in a file: plain, gzip or zstd.
pub fn read(path: &std::path::Path) -> Result<Vec<Record>, LogError> {
    parse(&read_text(path)?)
}
