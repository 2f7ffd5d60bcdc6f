//! Draws the sprite.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use image::{Rgba, RgbaImage, imageops};
use riichi_hand::raster_renderer::TileSet;
use riichi_hand::raster_renderer::fluffy_stuff_tile_sets::YELLOW_FLUFFY_STUFF_TILE_SET as ART;
use riichi_hand::{HandTile, Suite, Tile, TilePlacement, TileValue};

const WIDTH: u32 = 90;
const HEIGHT: u32 = 120;
/// The margin around a face.
const INSET: (u32, u32) = (5, 7);
const COLOURS: usize = 64;

fn art(suit: Suite, number: u8) -> Result<RgbaImage, Box<dyn Error>> {
    let tile = HandTile::new(Tile::new(suit, TileValue(number))?, TilePlacement::Normal);
    Ok(imageops::thumbnail(&ART.tile_image(&tile)?, WIDTH - 2 * INSET.0, HEIGHT - 2 * INSET.1))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // The art comes on a shaded tile. Dividing by the blank white dragon leaves it on flat white.
    let blank = art(Suite::Honor, 5)?;
    let mut sheet = RgbaImage::from_pixel(10 * WIDTH, 4 * HEIGHT, Rgba([255; 4]));
    let suits = [
        (Suite::Manzu, 0..=9),
        (Suite::Pinzu, 0..=9),
        (Suite::Souzu, 0..=9),
        (Suite::Honor, 1..=7),
    ];
    for (row, (suit, numbers)) in (0..).zip(suits) {
        for number in numbers {
            for (x, y, ink) in art(suit, number)?.enumerate_pixels() {
                let paper = blank.get_pixel(x, y);
                let flat = |i: usize| {
                    (255.0 * f32::from(ink[i].max(1)) / f32::from(paper[i].max(1))) as u8
                };
                let pixel = Rgba([flat(0), flat(1), flat(2), 255]);
                let column = u32::from(number);
                sheet.put_pixel(column * WIDTH + INSET.0 + x, row * HEIGHT + INSET.1 + y, pixel);
            }
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("tiles.png"), indexed(&sheet)?)?)
}

/// The picture with a palette, which takes a quarter of the bytes. White stays exact.
fn indexed(sheet: &RgbaImage) -> Result<Vec<u8>, Box<dyn Error>> {
    let is_white = |pixel: &Rgba<u8>| pixel.0.iter().all(|&channel| channel > 248);
    let ink: Vec<u8> =
        sheet.pixels().filter(|pixel| !is_white(pixel)).flat_map(|pixel| pixel.0).collect();
    let palette = color_quant::NeuQuant::new(10, COLOURS, &ink);
    let index = |pixel| if is_white(pixel) { COLOURS } else { palette.index_of(&pixel.0) } as u8;
    let pixels: Vec<u8> = sheet.pixels().map(index).collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, sheet.width(), sheet.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette([palette.color_map_rgb(), vec![255; 3]].concat());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}
