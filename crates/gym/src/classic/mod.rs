//! The classic control tasks.
//!
//! Each gives the trajectory of Gymnasium's task of that name, bit for bit. So the order of the
//! arithmetic matters, and so does each place where NumPy rounds to 32 bits.

mod acrobot;
mod cart_pole;
mod mountain_car;
mod pendulum;

pub use acrobot::Acrobot;
pub use cart_pole::CartPole;
pub use mountain_car::{MountainCar, MountainCarContinuous};
pub use pendulum::Pendulum;

use std::hint::black_box;

use crate::{Colour, Error, Options, Point, Result, number};

const INK: Colour = [38, 50, 66];
const GUIDE: Colour = [176, 186, 198];
const BLUE: Colour = [47, 111, 191];
const ORANGE: Colour = [232, 137, 46];
const GREEN: Colour = [56, 150, 96];

fn names<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}

/// The point at `length` from `from`, at an angle that is counted anticlockwise from straight up.
fn reach([x, y]: Point, angle: f64, length: f64) -> Point {
    [x - length * angle.sin(), y + length * angle.cos()]
}

/// The range of the first state: the options `low` and `high`, or else these.
#[inline(always)]
fn bounds(options: &Options, low: f64, high: f64) -> Result<(f64, f64)> {
    if options.is_empty() {
        return Ok((low, high));
    }
    let (low, high) = (number(options, "low", low)?, number(options, "high", high)?);
    if low > high {
        return Err(Error::Setup(format!("the option low, {low}, is above high, {high}")));
    }
    Ok((low, high))
}

/// Python's `x ** 2`, which calls `pow`, and that now and then rounds otherwise than `x * x`.
fn square(x: f64) -> f64 {
    x.powf(black_box(2.0))
}

/// NumPy reckons with a `float32` in 32 bits. A number is taken to be one if it fits in one.
#[derive(Clone, Copy)]
struct Precision {
    is_single: bool,
}

impl Precision {
    fn of(number: f64) -> Precision {
        Precision { is_single: f64::from(number as f32) == number }
    }

    /// The precision of a sum of numbers of these two.
    fn with(self, other: Precision) -> Precision {
        Precision { is_single: self.is_single && other.is_single }
    }

    fn round(self, number: f64) -> f64 {
        if self.is_single { f64::from(number as f32) } else { number }
    }
}
