//! Writing files that are either whole or absent, even if the process is killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes a file so that it is either whole or absent.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = WholeFile::create(path)?;
    file.write_all(bytes).and_then(|()| file.keep())
}

/// A file that has a hidden name, ending in `.partial`, until it is kept. Dropping it removes it.
#[derive(Debug)]
pub struct WholeFile {
    file: File,
    /// The hidden name and the real one; none for a device or a pipe, which cannot be replaced.
    names: Option<(PathBuf, PathBuf)>,
}

impl WholeFile {
    /// Begins the file that is to be at `path`.
    pub fn create(path: &Path) -> io::Result<WholeFile> {
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            return Ok(WholeFile { file: File::create(path)?, names: None });
        }
        // A link stays a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let partial = path.with_file_name(format!(".{name:.48}.{}.partial", unique()));
        Ok(WholeFile { file: File::create(&partial)?, names: Some((partial, path)) })
    }

    /// Gives the file its name.
    pub fn keep(mut self) -> io::Result<()> {
        self.names.as_ref().map_or(Ok(()), |(partial, path)| fs::rename(partial, path))?;
        self.names = None;
        Ok(())
    }
}

fn unique() -> String {
    use std::sync::atomic::{AtomicU64, Ordering};
    static FILES: AtomicU64 = AtomicU64::new(0);
    format!("{}-{}", std::process::id(), FILES.fetch_add(1, Ordering::Relaxed))
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for WholeFile {
    fn drop(&mut self) {
        if let Some((partial, _)) = &self.names {
            let _ = fs::remove_file(partial);
        }
    }
}

/// How a file is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// It is not.
    None,
    /// With gzip.
    Gzip,
    /// With zstd.
    #[cfg(feature = "zstd")]
    Zstd,
}

impl Compression {
    /// The compression that a name asks for, by ending in `.gz` or `.zst`.
    pub fn of(path: &Path) -> Compression {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => Compression::Gzip,
            #[cfg(feature = "zstd")]
            Some("zst") => Compression::Zstd,
            _ => Compression::None,
        }
    }

    /// Compresses what `fill` writes into `out`.
    pub fn write<T, E: From<io::Error>>(
        self,
        mut out: impl Write,
        fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        match self {
            Compression::None => fill(&mut out),
            Compression::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(out, Default::default());
                let filled = fill(&mut encoder)?;
                Ok(encoder.finish().map(|_| filled)?)
            }
            #[cfg(feature = "zstd")]
            Compression::Zstd => {
                let mut encoder = zstd::Encoder::new(out, 0)?;
                let filled = fill(&mut encoder)?;
                Ok(encoder.finish().map(|_| filled)?)
            }
        }
    }
}
