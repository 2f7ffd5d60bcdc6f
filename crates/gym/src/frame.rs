//! Pictures.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::{Error, Result};

/// Red, green and blue.
pub type Colour = [u8; 3];

/// A picture: three bytes a pixel, row after row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    width: usize,
    height: usize,
    rgb: Vec<u8>,
}

impl Frame {
    /// The width and height of a letter of [`Frame::write`].
    pub const LETTER: [usize; 2] =
        [get_raster_width(FontWeight::Regular, RasterHeight::Size16), 16];

    /// The picture with these bytes.
    pub fn new(width: usize, height: usize, rgb: Vec<u8>) -> Result<Frame> {
        if rgb.is_empty() || width.saturating_mul(height).saturating_mul(3) != rgb.len() {
            let len = rgb.len();
            return Err(Error::Failed(format!("{len} bytes are no RGB frame of {width}×{height}")));
        }
        Ok(Frame { width, height, rgb })
    }

    /// A picture of one colour, of at least one pixel.
    pub fn filled(width: usize, height: usize, colour: Colour) -> Frame {
        let (width, height) = (width.max(1), height.max(1));
        Frame { width, height, rgb: colour.repeat(width * height) }
    }

    /// Its width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Its bytes.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// Gives up its bytes.
    pub fn into_rgb(self) -> Vec<u8> {
        self.rgb
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[Colour] {
        self.rgb.as_chunks().0
    }

    /// Copies a picture onto this one with its top left corner at `[x, y]`, as far as it fits.
    pub fn paste(&mut self, other: &Frame, [x, y]: [usize; 2]) {
        let (x, len) = (3 * x.min(self.width), 3 * other.width.min(self.width.saturating_sub(x)));
        let rows = self.rgb.chunks_mut(3 * self.width).skip(y);
        for (row, from) in rows.zip(other.rgb.chunks(3 * other.width)) {
            row[x..x + len].copy_from_slice(&from[..len]);
        }
    }

    /// Writes a line of ASCII with its top left corner at `[x, y]`, as far as it fits.
    pub fn write(&mut self, text: &str, [x, y]: [usize; 2], colour: Colour) {
        let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        for (index, letter) in text.chars().enumerate() {
            let Some(glyph) = raster(letter).or_else(|| raster('?')) else { continue };
            let rows = self.rgb.as_chunks_mut::<3>().0.chunks_mut(self.width).skip(y);
            for (row, covers) in rows.zip(glyph.raster()) {
                for (pixel, &cover) in row.iter_mut().skip(x + index * Self::LETTER[0]).zip(*covers)
                {
                    let (over, under) = (u16::from(cover), u16::from(255 - cover));
                    for (old, new) in pixel.iter_mut().zip(colour) {
                        *old = ((u16::from(*old) * under + u16::from(new) * over) / 255) as u8;
                    }
                }
            }
        }
    }

    /// The picture at another size. Each pixel is the mean of those that it covers.
    pub fn resized(&self, width: usize, height: usize) -> Frame {
        let covered = |index: usize, old: usize, new: usize| {
            let first = index * old / new;
            first..((index + 1) * old / new).max(first + 1)
        };
        let mut frame = Frame::filled(width, height, [0; 3]);
        let (width, height) = (frame.width, frame.height);
        for (index, pixel) in frame.rgb.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let columns = covered(index % width, self.width, width);
            let rows = covered(index / width, self.height, height);
            let (mut sums, count) = ([0; 3], columns.len() * rows.len());
            for old in rows.flat_map(|row| &self.pixels()[row * self.width..][columns.clone()]) {
                sums.iter_mut().zip(old).for_each(|(sum, &byte)| *sum += usize::from(byte));
            }
            *pixel = sums.map(|sum| (sum / count) as u8);
        }
        frame
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        encode_png(std::slice::from_ref(self), 0).expect("a frame fits a PNG")
    }
}

/// A PNG file of frames of one size. If they are several, each is shown for so many milliseconds.
pub(crate) fn encode_png(frames: &[Frame], delay: u16) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, frames[0].width as u32, frames[0].height as u32);
    encoder.set_color(png::ColorType::Rgb);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0)?;
        encoder.set_frame_delay(delay, 1000)?;
    } else {
        encoder.set_compression(png::Compression::Fast);
    }
    let mut writer = encoder.write_header()?;
    frames.iter().try_for_each(|frame| writer.write_image_data(&frame.rgb))?;
    writer.finish()?;
    Ok(file)
}
