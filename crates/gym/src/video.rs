//! Writing mp4 files, through ffmpeg.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::{Error, Frame, Host, Result, host};

/// An H.264 video being written. It is complete after [`Video::finish`], or once it is dropped.
///
/// ```no_run
/// use shiai_gym::{Frame, Video};
///
/// let mut video = Video::create("fade.mp4".as_ref(), 30.0)?;
/// for grey in 0..=255 {
///     video.add(&Frame::filled(320, 240, [grey; 3]))?;
/// }
/// video.finish()?;
/// # Ok::<(), shiai_gym::Error>(())
/// ```
pub struct Video {
    program: PathBuf,
    path: PathBuf,
    fps: f64,
    /// From the first frame on: ffmpeg, and the frames' size.
    encoder: Option<(Child, [usize; 2])>,
    is_finished: bool,
}

impl Video {
    /// The ffmpeg program: the host's, or else the one on `PATH`.
    pub fn ffmpeg() -> Result<PathBuf> {
        let name = format!("ffmpeg{}", std::env::consts::EXE_SUFFIX);
        let on_path = || {
            let folders = std::env::var_os("PATH")?;
            std::env::split_paths(&folders).map(|folder| folder.join(&name)).find(|p| p.is_file())
        };
        let advice = "video needs ffmpeg: put it on PATH, or pip install 'shiai[video]'";
        host().and_then(Host::ffmpeg).or_else(on_path).ok_or_else(|| Error::Setup(advice.into()))
    }

    /// Checks that a video can be written at `path`. A file there is replaced at the first frame.
    pub fn create(path: &Path, fps: f64) -> Result<Video> {
        let bad = |cause: &dyn Display| Error::Setup(format!("{}: {cause}", path.display()));
        shiai_names::check_output(path, shiai_names::FileKind::Video)
            .map_err(|error| Error::Setup(error.to_string()))?;
        let whole = std::path::absolute(path).map_err(|error| bad(&error))?;
        if !(fps > 0.0 && fps <= 1000.0) {
            return Err(bad(&format_args!("a video has up to 1000 frames a second, not {fps}")));
        }
        Ok(Video { program: Video::ffmpeg()?, path: whole, fps, encoder: None, is_finished: false })
    }

    fn failure(&self, cause: impl Display) -> Error {
        Error::Failed(format!("{}: {cause}", self.path.display()))
    }

    fn start(&self, [width, height]: [usize; 2]) -> Result<Child> {
        let mut file = OsString::from("file:");
        file.push(&self.path);
        let mut command = Command::new(&self.program);
        command
            .args(["-y", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgb24"])
            .args(["-video_size", &format!("{width}x{height}")])
            .args(["-framerate", &self.fps.to_string(), "-i", "pipe:"])
            // Browsers and phones play only this pixel format, which needs even sizes.
            .args(["-pix_fmt", "yuv420p", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2"])
            .args(["-vcodec", "libx264", "-preset", "veryfast", "-movflags", "+faststart"])
            .arg(file)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        // Ctrl-C must not reach it, so that it can still complete the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
            .spawn()
            .map_err(|error| self.failure(format_args!("ffmpeg does not start: {error}")))
    }

    /// Appends a frame, which must be of the size of the first.
    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        let size = [frame.width(), frame.height()];
        if self.encoder.is_none() && !self.is_finished {
            self.encoder = Some((self.start(size)?, size));
        }
        match &mut self.encoder {
            None => Err(self.failure("the video is finished")),
            Some((_, first)) if *first != size => {
                let cause = format!("a frame has the size {size:?}, and the first had {first:?}");
                Err(self.failure(cause))
            }
            Some((child, _)) => {
                let input = child.stdin.as_mut().expect("the input is piped");
                // If ffmpeg has stopped, its own message says more than the broken pipe.
                input
                    .write_all(frame.rgb())
                    .or_else(|error| self.finish().and(Err(self.failure(error))))
            }
        }
    }

    /// Waits until the file is complete. Without any frame, none is written.
    pub fn finish(&mut self) -> Result<()> {
        self.is_finished = true;
        let Some((child, _)) = self.encoder.take() else { return Ok(()) };
        let output = child.wait_with_output().map_err(|error| self.failure(error))?;
        if output.status.success() {
            return Ok(());
        }
        let message = String::from_utf8_lossy(&output.stderr);
        Err(self.failure(format_args!("ffmpeg failed ({}): {}", output.status, message.trim())))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
