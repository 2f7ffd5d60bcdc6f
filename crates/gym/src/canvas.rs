//! Drawing shapes in an environment's own units.

use multiversion::multiversion;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::{Colour, Frame};

/// A place: to the right, and up.
pub type Point = [f64; 2];

/// A white sheet for smooth shapes. Those that are not finite are left out.
pub struct Canvas {
    pixmap: Pixmap,
    transform: Transform,
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn through(points: impl IntoIterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for [x, y] in points {
        let extend = if path.is_empty() { PathBuilder::move_to } else { PathBuilder::line_to };
        extend(&mut path, x as f32, y as f32);
    }
    path
}

#[multiversion(targets("x86_64+avx2"))]
fn without_alpha(rgba: &[u8]) -> Vec<u8> {
    let pixels = rgba.as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
    pixels.collect::<Vec<_>>().into_flattened()
}

impl Canvas {
    /// A sheet of `[width, height]` pixels that shows `span` units from side to side, with `centre`
    /// in the middle. Panics if it has no pixels.
    pub fn new([width, height]: [u32; 2], centre: Point, span: f64) -> Canvas {
        let size = tiny_skia::IntSize::from_wh(width, height).expect("a canvas has pixels");
        let white = vec![255; 4 * width as usize * height as usize];
        let scale = width as f32 / span as f32;
        Canvas {
            pixmap: Pixmap::from_vec(white, size).expect("the size fits the bytes"),
            transform: Transform::from_translate(-centre[0] as f32, -centre[1] as f32)
                .post_scale(scale, -scale)
                .post_translate(width as f32 / 2.0, height as f32 / 2.0),
        }
    }

    fn fill(&mut self, path: PathBuilder, colour: Colour) {
        if let Some(path) = path.finish() {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, self.transform, None);
        }
    }

    /// Fills the shape with these corners.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, colour: Colour) {
        self.fill(through(corners), colour);
    }

    /// Fills a circle.
    pub fn disc(&mut self, [x, y]: Point, radius: f64, colour: Colour) {
        let mut path = PathBuilder::new();
        path.push_circle(x as f32, y as f32, radius as f32);
        self.fill(path, colour);
    }

    /// Draws a line with round ends through these points.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f64, colour: Colour) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Bevel);
        let stroke = Stroke { width: width as f32, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = through(points).finish() {
            self.pixmap.stroke_path(&path, &paint(colour), &stroke, self.transform, None);
        }
    }

    /// The finished picture.
    pub fn frame(&self) -> Frame {
        let (width, height) = (self.pixmap.width() as usize, self.pixmap.height() as usize);
        Frame::new(width, height, without_alpha(self.pixmap.data())).expect("the sizes agree")
    }
}
