//! Checking the names that a person typed: of one among some choices, or of a file.

mod choice;
mod path;

pub use choice::{UnknownName, choose};
pub use path::{BadPath, FileKind, check_file, check_folder, check_input, check_output};
