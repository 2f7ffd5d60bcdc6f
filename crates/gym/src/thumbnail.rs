//! A few seconds of an environment, as a small moving picture.

use crate::frame::encode_png;
use crate::{Env, Error, Frame, Result, Rng};

/// The width and height that it fits in.
const SIZE: [usize; 2] = [270, 180];
const FRAMES: usize = 36;
/// About how many frames it shows in a second.
const RATE: f64 = 12.0;

/// An animated PNG of random play, the same each time.
pub fn thumbnail(env: &mut dyn Env) -> Result<Vec<u8>> {
    let fps = env.spec().fps.clamp(1.0, 1000.0);
    let steps_a_frame = (fps / RATE).ceil() as usize;
    // An action is held for a while, since a new one at each step hardly moves anything.
    let held = (fps / 3.0).ceil() as usize;
    let (mut rng, mut frames) = (Rng::new(1), Vec::new());
    env.reset(Some(1))?;
    let mut action = env.sample(&mut rng)?;
    for step in 0..FRAMES * steps_a_frame {
        if step % steps_a_frame == 0 {
            frames.push(shrunk(&env.draw()?));
        }
        if step % held == 0 || env.mask()?.is_some() {
            action = env.sample(&mut rng)?;
        }
        if env.step(&action)?.done() {
            env.reset(None)?;
        }
    }
    let delay = (1000.0 * steps_a_frame as f64 / fps) as u16;
    encode_png(&frames, delay).map_err(|error| Error::Failed(error.to_string()))
}

fn shrunk(frame: &Frame) -> Frame {
    let width = SIZE[0].min(frame.width() * SIZE[1] / frame.height());
    frame.resized(width, frame.height() * width / frame.width())
}
