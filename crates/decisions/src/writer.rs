//! Appending an episode to a folder.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use jpeg_encoder::{ColorType, Encoder};
use shiai_criteria::{Episode, Result};
use shiai_gym::Frame;

use crate::failure;
use crate::line::{Header, Line, Span, Step};
use crate::shelf::pictures_of;

/// The record of one episode. Each line is handed to the system whole, after its pictures, so a
/// killed run loses at most the decision that it was making.
pub struct Writer {
    path: PathBuf,
    lines: File,
    /// The file of pictures and its length, from the first picture on.
    pictures: Option<(File, u64)>,
}

impl Writer {
    /// The number that follows those of the episodes in `folder`, which is made if need be.
    pub fn next_number(folder: &Path) -> Result<u64> {
        let entries = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder));
        let numbers =
            entries.map_err(|error| failure(folder, error))?.flatten().filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                name.strip_prefix("episode-")?.split('.').next()?.parse::<u32>().ok()
            });
        Ok(numbers.max().map_or(0, |last| u64::from(last) + 1))
    }

    /// Starts the episode of the first free number from `number` on. Nothing is overwritten, even
    /// if other runs write to the folder too.
    pub fn create(folder: &Path, mut number: u64, header: &Header) -> Result<Writer> {
        loop {
            let path = folder.join(format!("episode-{number:06}.jsonl"));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(failure(&path, error)),
                Ok(lines) => {
                    let mut writer = Writer { path, lines, pictures: None };
                    return writer.write(&Line::Start(header)).map(|()| writer);
                }
            }
        }
    }

    fn write(&mut self, line: &Line<&Header, &Step>) -> Result<()> {
        let mut text = serde_json::to_vec(line).map_err(|error| failure(&self.path, error))?;
        text.push(b'\n');
        self.lines.write_all(&text).map_err(|error| failure(&self.path, error))
    }

    fn picture(&mut self, frame: &Frame) -> Result<Span, Box<dyn std::error::Error>> {
        let (mut jpeg, width, height) = (Vec::new(), frame.width(), frame.height());
        // A small picture is shown enlarged, flaws and all.
        let encoder = Encoder::new(&mut jpeg, if width < 400 { 93 } else { 75 });
        encoder.encode(frame.rgb(), width.try_into()?, height.try_into()?, ColorType::Rgb)?;
        let (file, length) = match &mut self.pictures {
            Some(pictures) => pictures,
            none => none.insert((File::create_new(pictures_of(&self.path))?, 0)),
        };
        file.write_all(&jpeg)?;
        let span = [*length, jpeg.len() as u64];
        *length += span[1];
        Ok(span)
    }

    /// Appends a decision with its screen and map.
    pub fn step(&mut self, mut step: Step, pictures: &[Option<Frame>; 2]) -> Result<()> {
        for (span, frame) in [&mut step.screen, &mut step.map].into_iter().zip(pictures) {
            let stored = frame.as_ref().map(|frame| self.picture(frame)).transpose();
            *span = stored.map_err(|error| failure(&pictures_of(&self.path), error))?;
        }
        self.write(&Line::Decision(&step))
    }

    /// Notes how the episode ended.
    pub fn finish(mut self, episode: Episode) -> Result<()> {
        self.write(&Line::End { episode })
    }
}
