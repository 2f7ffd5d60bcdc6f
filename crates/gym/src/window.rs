//! Frames in a desktop window.

use minifb::WindowOptions;

use crate::{Error, Frame, Result};

/// A window, which closes when it is dropped. It must stay on the thread that opened it.
pub struct Window(minifb::Window);

fn failure(error: minifb::Error) -> Error {
    Error::Failed(format!("{error:?}"))
}

impl Window {
    /// Opens a window of this frame's size. Fails where there is no display.
    pub fn open(title: &str, frame: &Frame) -> Result<Window> {
        let options = WindowOptions::default();
        let mut window =
            minifb::Window::new(title, frame.width(), frame.height(), options).map_err(failure)?;
        window.set_target_fps(0);
        Ok(Window(window))
    }

    /// Shows a frame, and returns whether the user has left the window open.
    pub fn show(&mut self, frame: &Frame) -> Result<bool> {
        let packed = |&[red, green, blue]: &[u8; 3]| u32::from_be_bytes([0, red, green, blue]);
        let pixels: Vec<u32> = frame.pixels().iter().map(packed).collect();
        self.0.update_with_buffer(&pixels, frame.width(), frame.height()).map_err(failure)?;
        Ok(self.0.is_open())
    }
}
