//! Frames as arrays, in videos and in a window.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray3, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use shiai_gym::Frame;

use super::convert::raised;
use crate::errors::value_error;

/// A frame as an array of the shape (height, width, 3).
pub fn array_of(py: Python<'_>, frame: Frame) -> PyResult<Bound<'_, PyAny>> {
    let shape = [frame.height(), frame.width(), 3];
    Ok(PyArray1::from_vec(py, frame.into_rgb()).reshape(shape)?.into_any())
}

/// The frame in such an array.
pub fn frame_of(array: &Bound<'_, PyAny>) -> PyResult<Frame> {
    let plain = array.py().import("numpy")?.call_method1("ascontiguousarray", (array,))?;
    match plain.cast::<PyArray3<u8>>() {
        Ok(array) if array.shape()[2] == 3 => {
            Frame::new(array.shape()[1], array.shape()[0], array.to_vec()?).map_err(raised)
        }
        _ => Err(value_error("a frame is a uint8 array of the shape (height, width, 3)")),
    }
}

/// An mp4 file that frames are added to.
#[pyclass(module = "shiai._native")]
struct Video(shiai_gym::Video);

#[pymethods]
impl Video {
    #[new]
    fn new(path: PathBuf, fps: f64) -> PyResult<Video> {
        shiai_gym::Video::create(&path, fps).map(Video).map_err(raised)
    }

    /// Whether there is an ffmpeg to write videos with.
    #[staticmethod]
    fn is_possible() -> bool {
        shiai_gym::Video::ffmpeg().is_ok()
    }

    /// Append a frame.
    fn add(&mut self, frame: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, frame) = (frame.py(), frame_of(frame)?);
        py.detach(|| self.0.add(&frame)).map_err(raised)
    }

    /// Wait until the file is complete.
    fn finish(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.0.finish()).map_err(raised)
    }
}

/// A desktop window of a frame's size. It closes when it is no longer referred to.
#[pyclass(module = "shiai._native", unsendable)]
struct Window(shiai_gym::Window);

#[pymethods]
impl Window {
    #[new]
    fn new(title: &str, frame: &Bound<'_, PyAny>) -> PyResult<Window> {
        shiai_gym::Window::open(title, &frame_of(frame)?).map(Window).map_err(raised)
    }

    /// Show a frame, and return whether the user has left the window open.
    fn show(&mut self, frame: &Bound<'_, PyAny>) -> PyResult<bool> {
        self.0.show(&frame_of(frame)?).map_err(raised)
    }
}

/// A frame as a PNG file.
#[pyfunction]
fn frame_png(frame: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    Ok(frame_of(frame)?.png())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Video>()?;
    module.add_class::<Window>()?;
    module.add_function(wrap_pyfunction!(frame_png, module)?)
}
