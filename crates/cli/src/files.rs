//! The files and folders that commands name and write.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shiai_dataset::Failure;
use shiai_logs::LogError;
use shiai_names::{BadPath, check_file, check_folder};

/// Checks what is either a bundled thing's name or, with an extension, a file.
pub fn check_name_or_file(name: &str) -> Result<(), BadPath> {
    Path::new(name).extension().map_or(Ok(()), |_| check_file(name))
}

/// Checks the file that an agent's name holds, if it holds one.
pub fn check_agent(name: &str) -> Result<(), BadPath> {
    let (kind, rest) = name.split_once(':').unwrap_or_default();
    let (kind, rest) = (kind.trim().to_lowercase(), rest.trim());
    match (&*kind, rest.rsplit_once(':')) {
        ("onnx", _) if !rest.is_empty() => check_file(rest),
        ("criteria", _) => check_name_or_file(rest),
        ("py", Some((file, _))) if file.to_lowercase().ends_with(".py") => check_file(file),
        _ => Ok(()),
    }
}

/// A folder that a command is about to fill. What is made of it and stays empty is removed when
/// this is dropped.
pub struct OutputFolder {
    /// The innermost comes first.
    missing: Vec<PathBuf>,
}

impl OutputFolder {
    pub fn check(folder: &Path) -> Result<OutputFolder, BadPath> {
        check_folder(folder)?;
        let missing = folder.ancestors().take_while(|path| !path.exists());
        Ok(OutputFolder { missing: missing.map(Path::to_owned).collect() })
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        for folder in &self.missing {
            let _ = fs::remove_dir(folder);
        }
    }
}

pub fn cannot_write(file: &Path) -> String {
    format!("cannot write {}", file.display())
}

/// Writes a file that is either whole or absent.
pub fn write(file: &Path, text: &str) -> Result<()> {
    shiai_logs::write_whole(file, text.as_bytes()).with_context(|| cannot_write(file))
}

/// Makes it a failure that `paths` gave neither a game nor another failure.
pub fn demand_logs(paths: &[PathBuf], games: u64, failed: &mut Vec<Failure>) {
    if games == 0 && failed.is_empty() {
        failed.extend(paths.iter().map(|path| Failure::at(path, LogError::NoLogs)));
    }
}
