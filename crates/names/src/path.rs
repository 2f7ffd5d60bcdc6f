//! Refusing a mistyped path before any work is done.

use std::fmt;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

/// A path that cannot be what it was given for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath(PathBuf, &'static str);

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
            Err(BadPath(path.into(), "there is no such file or folder"))
        }
        _ => Ok(()),
    }
}

/// Fails now for a file that could not be written after hours of work.
pub fn check_output(file: impl AsRef<Path>) -> Result<(), BadPath> {
    let file = file.as_ref();
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let names_folder = file.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || file.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
        return Err(BadPath(file.into(), "not a file in an existing folder"));
    }
    Ok(())
}

/// Fails if a file stands in the way of a folder that is to be filled, and made if need be.
pub fn check_folder(folder: impl AsRef<Path>) -> Result<(), BadPath> {
    // Without its last separator, the name of a file is found.
    let folder = folder.as_ref().components().as_path();
    match folder.ancestors().find(|path| path.exists()) {
        Some(file) if !file.is_dir() => Err(BadPath(file.into(), "not a folder")),
        _ => Ok(()),
    }
}

impl fmt::Display for BadPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.0.display(), self.1)
    }
}

impl std::error::Error for BadPath {}
