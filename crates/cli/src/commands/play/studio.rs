//! Keeping and showing what a criteria agent does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::sleep;
use std::time::{Duration, Instant};

use shiai_criteria::{Agent, Error, Game, Observer, Picture, Result, Turn};
use shiai_decisions::{Header, Step, Writer, overlay};
use shiai_gym::{Frame, Video};

/// Follows one episode.
pub struct Studio<'a> {
    pub agent: &'a Agent,
    pub header: &'a Header,
    pub stop: &'a AtomicBool,
    pub writer: Option<Writer>,
    pub video: Option<&'a Mutex<Video>>,
    /// Whether the record gets pictures.
    pub keeps_pictures: bool,
    /// If a person watches: when the last decision was due.
    pub shown: Option<Instant>,
    /// The screen and the map of the present state.
    pub pictures: [Option<Frame>; 2],
}

fn output(error: shiai_gym::Error) -> Error {
    Error::Output(error.to_string())
}

impl Observer for Studio<'_> {
    fn look(&mut self, game: &mut dyn Game) -> Result<()> {
        if self.video.is_some() || (self.writer.is_some() && self.keeps_pictures) {
            let frame = |it: Picture| Frame::new(it.width, it.height, it.rgb).map_err(output);
            let [screen, map] = [game.screen()?, game.map()?].map(|it| it.map(frame).transpose());
            self.pictures = [screen?, map?];
        }
        Ok(())
    }

    fn turn(&mut self, turn: &Turn) -> Result<()> {
        if let Some(Ok(mut video)) = self.video.map(Mutex::lock) {
            let frame = overlay(self.header, &Step::new(self.agent, turn), &self.pictures);
            video.add(&frame).map_err(output)?;
        }
        if let Some(writer) = &mut self.writer {
            let pictures = if self.keeps_pictures { &self.pictures } else { &[None, None] };
            writer.step(Step::new(self.agent, turn), pictures)?;
        }
        if let Some(shown) = &mut self.shown {
            *shown = Instant::now().max(*shown + Duration::from_secs_f64(self.header.pace));
            sleep(shown.saturating_duration_since(Instant::now()));
        }
        if self.stop.load(Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }
}
