//! Logs on disk. Nothing else in the crate touches files.

mod read;
mod write;

pub use read::{Parcel, Source, find_logs, read, read_text};
pub use write::{Compression, WholeFile, write_whole};
