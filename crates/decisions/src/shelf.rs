//! Finding and reading records.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::Value;
use shiai_criteria::{Episode, Result};
use shiai_gym::Frame;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

use crate::failure;
use crate::line::{Header, Line, Span, Step, VERSION};

/// The largest picture.
const MAX_PICTURE: u64 = 16 << 20;

/// The file of pictures that lies beside a record, however that is compressed.
pub(crate) fn pictures_of(record: &Path) -> PathBuf {
    let name = record.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.to_ascii_lowercase().rfind(".jsonl").map_or(&*name, |end| &name[..end]);
    record.with_file_name(format!("{stem}.pictures"))
}

/// The records at a path: one file, or those of a folder, which may still be growing.
#[derive(Clone, Debug)]
pub struct Shelf(PathBuf);

/// One episode.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// What holds throughout.
    pub header: Header,
    /// Its decisions.
    pub steps: Vec<Step>,
    /// How it ended, unless it was cut short.
    pub episode: Option<Episode>,
}

fn is_record_name(name: &str) -> bool {
    let is_plain = !name.starts_with('.') && !name.contains(['/', '\\', ':']);
    is_plain && name.to_ascii_lowercase().contains(".jsonl")
}

impl Shelf {
    /// Nothing is read yet.
    pub fn new(path: &Path) -> Shelf {
        Shelf(path.into())
    }

    /// The shelf at `path`, if its first file is a record of decisions.
    pub fn find(path: &Path) -> Option<Shelf> {
        let shelf = Shelf::new(path);
        let mut texts = shelf.names().ok()?.into_iter().map(|name| shelf.lines(&name));
        let text = texts.find(|text| !text.as_ref().is_ok_and(String::is_empty))?.ok()?;
        text.trim_start().lines().next()?.contains("\"shiai_decisions\"").then_some(shelf)
    }

    /// Whether a file is one of its own.
    pub fn holds(&self, file: &Path) -> bool {
        let paths = self.names().unwrap_or_default().into_iter().flat_map(|name| self.path(&name));
        let mut paths = paths.flat_map(|path| [pictures_of(&path), path]);
        file.canonicalize()
            .is_ok_and(|file| paths.any(|own| own.canonicalize().is_ok_and(|own| own == file)))
    }

    /// The names of its episodes, in order.
    pub fn names(&self) -> Result<Vec<String>> {
        if self.0.is_file() {
            return Ok(vec![self.0.file_name().unwrap_or_default().to_string_lossy().into()]);
        }
        let entries = fs::read_dir(&self.0).map_err(|error| failure(&self.0, error))?.flatten();
        let names = entries.flat_map(|entry| entry.file_name().into_string());
        let mut names: Vec<_> = names.filter(|name| is_record_name(name)).collect();
        names.sort();
        Ok(names)
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        match self.0.is_file() {
            true => Ok(self.0.clone()),
            false if is_record_name(name) => Ok(self.0.join(name)),
            false => Err(failure(&self.0, format_args!("{name:?} is no episode"))),
        }
    }

    /// The whole lines of an episode. One that was being written is left out.
    pub fn lines(&self, name: &str) -> Result<String> {
        let path = self.path(name)?;
        let mut text = shiai_logs::read_text(&path).map_err(|error| failure(&path, error))?;
        let last = text.rfind('\n').map_or(0, |end| end + 1);
        match serde_json::from_str::<Value>(&text[last..]) {
            Ok(_) => text.push('\n'),
            Err(_) => text.truncate(last),
        }
        Ok(text)
    }

    /// An episode, or `None` if its run was killed before it had written a line.
    pub fn read(&self, name: &str) -> Result<Option<Record>> {
        let (path, text, mut record) = (self.path(name)?, self.lines(name)?, None);
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let bad =
                |cause: &dyn std::fmt::Display| failure(&path, format!("line {number}: {cause}"));
            if record.is_none() {
                let first: Value = serde_json::from_str(line).map_err(|error| bad(&error))?;
                match &first["shiai_decisions"] {
                    Value::Null => return Err(bad(&"this is no record of decisions")),
                    version if *version != VERSION => {
                        let cause =
                            format!("it has version {version}, and this shiai reads {VERSION}");
                        return Err(bad(&cause));
                    }
                    _ => {}
                }
            }
            match (serde_json::from_str(line).map_err(|error| bad(&error))?, &mut record) {
                (Line::Start(header), None) => {
                    record = Some(Record { header, steps: Vec::new(), episode: None });
                }
                (Line::Decision(step), Some(Record { steps, episode: None, .. })) => {
                    steps.push(step)
                }
                (Line::End { episode }, Some(Record { episode: end @ None, .. })) => {
                    *end = Some(episode);
                }
                _ => return Err(bad(&"it is out of place; a file holds one episode")),
            }
        }
        Ok(record)
    }

    /// All the pictures of an episode, end to end; empty if it has none.
    pub(crate) fn pictures(&self, name: &str) -> Result<Vec<u8>> {
        let path = pictures_of(&self.path(name)?);
        if path.exists() {
            fs::read(&path).map_err(|error| failure(&path, error))
        } else {
            Ok(Vec::new())
        }
    }

    /// One picture of an episode, as JPEG.
    pub fn jpeg(&self, name: &str, [start, length]: Span) -> Result<Vec<u8>> {
        let (path, mut bytes) = (pictures_of(&self.path(name)?), Vec::new());
        let read = File::open(&path).and_then(|mut file| {
            file.seek(SeekFrom::Start(start))?;
            file.take(length.min(MAX_PICTURE)).read_to_end(&mut bytes)
        });
        read.map(|_| bytes).map_err(|error| failure(&path, error))
    }

    /// One picture of an episode.
    pub fn frame(&self, name: &str, span: Span) -> Result<Frame> {
        let path = pictures_of(&self.path(name)?);
        let bad =
            |cause: &dyn std::fmt::Display| failure(&path, format!("byte {}: {cause}", span[0]));
        let mut decoder = JpegDecoder::new(ZCursor::new(self.jpeg(name, span)?));
        let rgb = decoder.decode().map_err(|error| bad(&error))?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        Frame::new(width, height, rgb).map_err(|error| bad(&error))
    }
}
