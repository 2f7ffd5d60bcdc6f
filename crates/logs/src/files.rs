//! Finding, reading and writing the files that hold logs.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::LogError;
use crate::record::Record;
use crate::text::decode;

/// The text of a file: plain, gzip or zstd, in UTF-8 or with a byte order mark.
pub fn read_text(path: &Path) -> Result<String, LogError> {
    decode(BufReader::with_capacity(1 << 15, File::open(path)?))
}

/// Reads the games in a file: plain, gzip or zstd.
pub fn read(path: &Path) -> Result<Vec<Record>, LogError> {
    crate::parse(&read_text(path)?)
}

/// Writes a file so that it is either whole or absent, even if the process is killed.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let partial = path.with_file_name(format!(".{name}.{}.partial", std::process::id()));
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).inspect_err(|_| {
        let _ = fs::remove_file(&partial);
    })
}

/// A file that may hold a log.
#[derive(Debug)]
pub struct Source {
    /// Where it is.
    pub path: PathBuf,
    /// Whether it ought to be a log: it was named itself, or has the extension of one. A folder's
    /// other files may be notes and the like.
    pub expected: bool,
    /// Why the path could not be searched, if so.
    pub error: Option<io::Error>,
}

/// The files at or below `path`, by name. Hidden files and folders are left out.
pub fn find_logs(path: &Path) -> impl Iterator<Item = Source> + use<> {
    const EXTENSIONS: [&str; 7] = ["xml", "mjlog", "json", "jsonl", "mjson", "gz", "zst"];
    let root = path.to_owned();
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(visible)
        .filter_map(move |entry| match entry {
            Ok(entry)
                if entry.file_type().is_dir()
                    || (entry.depth() > 0 && !entry.file_type().is_file()) =>
            {
                None
            }
            Ok(entry) => {
                let extension = entry.path().extension().unwrap_or_default();
                let expected = entry.depth() == 0
                    || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
                Some(Source { path: entry.into_path(), expected, error: None })
            }
            Err(error) => {
                let path = error.path().unwrap_or(&root).to_owned();
                let error = error.into_io_error().unwrap_or_else(|| {
                    io::Error::other("the link leads to a folder that holds it")
                });
                Some(Source { path, expected: true, error: Some(error) })
            }
        })
}
