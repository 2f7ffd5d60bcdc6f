//! Refusing a mistyped path before any work is done.

use std::fmt;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

/// A path that cannot be what it was given for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath(PathBuf, String);

/// Fails if nothing is at a path that is to be read.
///
/// ```
/// let error = shiai_names::check_input("absent.xml").unwrap_err();
/// assert_eq!(error.to_string(), "absent.xml: there is no such file or folder");
/// ```
pub fn check_input(path: impl AsRef<Path>) -> Result<(), BadPath> {
    let path = path.as_ref();
    // Any other cause is left to the reader to name.
    match path.metadata().map_err(|error| error.kind()) {
        Err(NotFound | NotADirectory) => {
            Err(BadPath(path.into(), "there is no such file or folder".into()))
        }
        _ => Ok(()),
    }
}

/// As [`check_input`], where a folder will not do.
pub fn check_file(path: impl AsRef<Path>) -> Result<(), BadPath> {
    match path.as_ref() {
        folder if folder.is_dir() => Err(BadPath(folder.into(), "a folder, not a file".into())),
        file => check_input(file),
    }
}

/// What an output file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// HTML.
    Page,
    /// MJAI, which may be compressed.
    Log,
    /// Parquet.
    Table,
    /// TOML.
    Criteria,
    /// ONNX.
    Policy,
    /// MP4.
    Video,
    /// SQLite.
    Backup,
}

impl FileKind {
    /// What it is called, and its endings with the usual one first.
    fn endings(self) -> (&'static str, &'static [&'static str]) {
        match self {
            FileKind::Page => ("a page", &["html", "htm"]),
            FileKind::Log => ("an MJAI log", &["jsonl", "json", "ndjson", "mjson", "mjai"]),
            FileKind::Table => ("a Parquet table", &["parquet"]),
            FileKind::Criteria => ("a criteria file", &["toml"]),
            FileKind::Policy => ("a policy", &["onnx"]),
            FileKind::Video => ("a video", &["mp4"]),
            FileKind::Backup => ("a backup", &["sqlite", "sqlite3", "db"]),
        }
    }

    fn fits(self, file: &Path) -> bool {
        let ends_in = |file: &Path, endings: &[&str]| {
            file.extension()
                .is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        let is_packed = self == FileKind::Log && ends_in(file, &["gz", "zst"]);
        let name = if is_packed { &file.with_extension("") } else { file };
        let is_free = !file.metadata().is_ok_and(|about| about.len() > 0);
        match self {
            _ if ends_in(name, self.endings().1) => true,
            FileKind::Policy | FileKind::Video => false,
            _ if is_packed && name.extension().is_none() => true,
            _ => is_stream(file) || (is_free && !ends_in(name, FORMATS)),
        }
    }
}

/// Endings that promise a format.
const FORMATS: &[&str] = &[
    "arrow", "csv", "html", "json", "jsonl", "mjlog", "mp4", "onnx", "parquet", "pdf", "png", "py",
    "tar", "toml", "xml", "yaml", "zip",
];

/// Whether it is a device, a pipe or an open descriptor, whose name says nothing of its content.
fn is_stream(file: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|place| file.starts_with(place));
    file.metadata().is_ok_and(|about| is_descriptor || !about.is_file())
}

/// Fails now for a file that could not be written after hours of work. A name without an ending of
/// its kind must be free, and must not promise another format.
///
/// ```
/// use shiai_names::{FileKind, check_output};
///
/// assert!(check_output("games.JSONL.gz", FileKind::Log).is_ok());
/// let error = check_output("bot.py", FileKind::Page).unwrap_err();
/// assert_eq!(error.to_string(), "bot.py: the name of a page must end in .html");
/// ```
pub fn check_output(file: impl AsRef<Path>, kind: FileKind) -> Result<(), BadPath> {
    let file = file.as_ref();
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let names_folder = file.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || file.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
        return Err(BadPath(file.into(), "not a file in an existing folder".into()));
    }
    if !kind.fits(file) {
        let (what, endings) = kind.endings();
        let cause = format!("the name of {what} must end in .{}", endings[0]);
        return Err(BadPath(file.into(), cause));
    }
    Ok(())
}

/// Fails if a file stands in the way of a folder that is to be filled, and made if need be.
pub fn check_folder(folder: impl AsRef<Path>) -> Result<(), BadPath> {
    // Without its last separator, the name of a file is found.
    let folder = folder.as_ref().components().as_path();
    match folder.ancestors().find(|path| path.exists()) {
        Some(file) if !file.is_dir() => Err(BadPath(file.into(), "not a folder".into())),
        _ => Ok(()),
    }
}

impl fmt::Display for BadPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.0.display(), self.1)
    }
}

impl std::error::Error for BadPath {}
