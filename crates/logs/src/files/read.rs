//! Finding and reading the files that hold logs.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use shiai_riichi::Rules;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::error::{LogError, MAX_BYTES};
use crate::record::Record;
use crate::replay::{Game, replay};
use crate::text::{ZIP, decode};

/// The text of a file: plain, gzip or zstd, in UTF-8 or with a byte order mark.
pub fn read_text(path: &Path) -> Result<String, LogError> {
    decode(BufReader::new(File::open(path)?))
}

/// Reads the games in a file, a folder or a zip archive, and stops at the first file that cannot be
/// read. [`find_logs`] goes on, and does not hold all games at once.
pub fn read(path: &Path) -> Result<Vec<Record>, LogError> {
    let mut records = Vec::new();
    for source in find_logs(path) {
        records.extend(source.read().map_err(|error| match source.path == path {
            true => error,
            false => io::Error::other(format!("{}: {error}", source.path.display())).into(),
        })?);
    }
    if records.is_empty() { Err(LogError::NoLogs) } else { Ok(records) }
}

/// A file that may hold a log, on disk or in a zip archive.
#[derive(Clone, Debug)]
pub struct Source {
    /// Where it is. In an archive, that is the archive's path and then its own.
    pub path: PathBuf,
    /// Whether it ought to be a log: it was named itself, or has the extension of one. A folder's
    /// other files may be notes and the like.
    pub expected: bool,
    /// Its size in bytes, and a number that changes with its content.
    pub stamp: [u64; 2],
    place: Whereabouts,
}

#[derive(Clone, Debug)]
enum Whereabouts {
    Disk,
    Archive(Arc<ZipArchive<Reopened>>, usize),
    /// It came as a [`Parcel`].
    Memory(Arc<[u8]>),
    /// The path could not be searched.
    Lost(io::ErrorKind, String),
}

/// A [`Source`] with its bytes, for another machine.
#[derive(Debug, Serialize, Deserialize)]
pub struct Parcel {
    path: String,
    expected: bool,
    bytes: Result<ByteBuf, String>,
}

impl From<Parcel> for Source {
    fn from(Parcel { path, expected, bytes }: Parcel) -> Source {
        let place = match bytes {
            Ok(bytes) => Whereabouts::Memory(bytes.into_vec().into()),
            Err(cause) => Whereabouts::Lost(io::ErrorKind::Other, cause),
        };
        Source { path: path.into(), expected, stamp: [0; 2], place }
    }
}

impl Source {
    /// Hands the file's bytes to `read`.
    fn open<T>(&self, read: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        Ok(match &self.place {
            Whereabouts::Disk => read(&mut File::open(&self.path)?),
            Whereabouts::Archive(archive, index) => {
                read(&mut ZipArchive::clone(archive).by_index(*index)?)
            }
            Whereabouts::Memory(bytes) => read(&mut &**bytes),
            Whereabouts::Lost(kind, cause) => Err(io::Error::new(*kind, cause.as_str()))?,
        })
    }

    /// Reads the file as it is stored. What is past the limit of size is left behind.
    pub fn parcel(&self) -> Parcel {
        let mut bytes = Vec::new();
        let read = self.open(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).flatten();
        Parcel {
            path: self.path.to_string_lossy().into(),
            expected: self.expected,
            bytes: read.map(|_| bytes.into()).map_err(|error| error.to_string()),
        }
    }

    /// The games in the file. There are none if it is no log and was not expected to be one.
    pub fn read(&self) -> Result<Vec<Record>, LogError> {
        let text = self.open(|file| decode(BufReader::new(file)))?;
        match text.and_then(|text| crate::parse(&text)) {
            Err(LogError::NotALog | LogError::Empty | LogError::TooLarge) if !self.expected => {
                Ok(Vec::new())
            }
            outcome => outcome,
        }
    }

    /// Each game in the file, replayed and checked; a file that cannot be read is one error. For
    /// `rules`, see [`Record::assume`].
    pub fn games(&self, rules: &[Rules]) -> impl Iterator<Item = Result<Game, LogError>> {
        let (records, error) =
            self.read().map_or_else(|error| (Vec::new(), Some(error)), |records| (records, None));
        let games = records.into_iter().map(|mut record| {
            record.assume(rules);
            replay(&record).checked()
        });
        games.chain(error.map(Err))
    }

    fn new(path: PathBuf, named: bool, stamp: [u64; 2], place: Whereabouts) -> Source {
        const EXTENSIONS: [&str; 10] =
            ["xml", "mjlog", "json", "jsonl", "ndjson", "mjson", "mjai", "gz", "zst", "zip"];
        let extension = path.extension().unwrap_or_default();
        let expected =
            named || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        Source { path, expected, stamp, place }
    }

    fn lost(path: PathBuf, error: &io::Error) -> Source {
        Source::new(path, true, [0; 2], Whereabouts::Lost(error.kind(), error.to_string()))
    }
}

/// The files at or below `path`, by name, and those in the zip archives among them. Hidden files
/// and folders are left out.
pub fn find_logs(path: &Path) -> impl Iterator<Item = Source> + use<> {
    let root = path.to_owned();
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_hidden(entry.file_name().as_encoded_bytes())
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(visible).flat_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_file() => in_file(entry.path(), entry.depth() == 0)
            .unwrap_or_else(|error| vec![Source::lost(entry.into_path(), &error)]),
        // A pipe can be read only once.
        Ok(entry) if entry.depth() == 0 && !entry.file_type().is_dir() => {
            vec![Source::new(entry.into_path(), true, [0; 2], Whereabouts::Disk)]
        }
        Ok(_) => Vec::new(),
        Err(error) => {
            let path = error.path().unwrap_or(&root).to_owned();
            let looped = || io::Error::other("the link leads to a folder that holds it");
            vec![Source::lost(path, &error.into_io_error().unwrap_or_else(looped))]
        }
    })
}

fn is_hidden(name: &[u8]) -> bool {
    (name.starts_with(b".") && name != b"." && name != b"..") || name == b"__MACOSX"
}

/// The file itself, or what it holds if it is a zip archive.
fn in_file(path: &Path, named: bool) -> io::Result<Vec<Source>> {
    let (mut file, mut magic) = (File::open(path)?, [0; ZIP.len()]);
    if file.read(&mut magic)? < magic.len() || magic != ZIP {
        let about = file.metadata()?;
        let changed = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let stamp = [about.len(), changed.unwrap_or_default().as_nanos() as u64];
        return Ok(vec![Source::new(path.to_owned(), named, stamp, Whereabouts::Disk)]);
    }
    let mut archive =
        ZipArchive::new(Reopened { path: path.into(), file: Some(BufReader::new(file)) })?;
    let (shared, mut sources) = (Arc::new(archive.clone()), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(entry.name_raw());
        if entry.is_file() && !name.split(['/', '\\']).any(|part| is_hidden(part.as_bytes())) {
            let (stamp, place) =
                ([entry.size(), entry.crc32().into()], Whereabouts::Archive(shared.clone(), index));
            sources.push(Source::new(path.join(name.trim_start_matches('/')), false, stamp, place));
        }
    }
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(sources)
}

/// A file that each copy opens for itself when it first needs it. So threads share an archive's
/// table of contents, and no file stays open for a source that waits.
#[derive(Debug)]
struct Reopened {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file =
            self.file.take().map_or_else(|| File::open(&self.path).map(BufReader::new), Ok)?;
        Ok(self.file.insert(file))
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Reopened {
        Reopened { path: self.path.clone(), file: None }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }
}
