//! A small neural network over sparse inputs.

use glam::Vec4;

/// The width of the hidden layer.
pub(crate) const WIDTH: usize = 32;

pub(crate) type Row = [f32; WIDTH];

/// Takes a position's inputs in a fixed order, so that one description of them serves both for
/// fitting and for use.
pub(crate) trait Inputs: Clone {
    /// Sets the input `offset` places into the current group.
    fn set(&mut self, offset: usize, value: f32);

    /// Ends a group of `size` inputs.
    fn end_group(&mut self, size: usize);

    #[inline(always)]
    fn number(&mut self, value: f32) {
        if value != 0.0 {
            self.set(0, value);
        }
        self.end_group(1);
    }

    #[inline(always)]
    fn flag(&mut self, flag: bool) {
        self.number(f32::from(u8::from(flag)));
    }

    /// One of `size` cases; higher ones count as the last.
    #[inline(always)]
    fn case(&mut self, case: usize, size: usize) {
        self.set(case.min(size - 1), 1.0);
        self.end_group(size);
    }

    /// One case of two dimensions.
    #[inline(always)]
    fn cell(&mut self, (row, rows): (usize, usize), (column, columns): (usize, usize)) {
        self.case(row.min(rows - 1) * columns + column.min(columns - 1), rows * columns);
    }

    /// Any number of `size` cases.
    #[inline(always)]
    fn cases(&mut self, cases: impl IntoIterator<Item = usize>, size: usize) {
        cases.into_iter().for_each(|case| self.set(case.min(size - 1), 1.0));
        self.end_group(size);
    }

    /// A number from 0 to `knots - 1` on a piecewise-linear curve, with one curve for each row.
    #[inline(always)]
    fn curve(&mut self, (row, rows): (usize, usize), value: f32, knots: usize) {
        let value = value.clamp(0.0, (knots - 1) as f32);
        let below = (value as usize).min(knots - 2);
        let at = row.min(rows - 1) * knots + below;
        self.set(at, below as f32 + 1.0 - value);
        self.set(at + 1, value - below as f32);
        self.end_group(rows * knots);
    }
}

/// One hidden layer, and two outputs: a chance, and the points that it is worth if it happens.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Net {
    /// Each input's weights.
    pub inputs: Vec<Row>,
    pub outputs: [Row; 2],
    pub biases: [f32; 2],
}

/// What a [`Net`] predicts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prediction {
    pub chance: f32,
    pub points: f32,
}

/// The points for which the second output is zero.
const USUAL_POINTS: f32 = 5000.0;

impl Net {
    pub fn start(&self) -> Sum<'_> {
        Sum { net: self, rest: &self.inputs, hidden: [0.0; WIDTH] }
    }

    /// `libm` gives the same bits on every platform, which the system's `exp` does not.
    #[inline]
    pub fn predict(&self, hidden: &Row) -> Prediction {
        let [chance, points] = [0, 1].map(|output| {
            let mut lanes = [0.0; 8];
            for (hidden, weights) in
                hidden.as_chunks::<8>().0.iter().zip(self.outputs[output].as_chunks::<8>().0)
            {
                (0..8).for_each(|i| {
                    lanes[i] += if hidden[i] > 0.0 { hidden[i] } else { 0.0 } * weights[i]
                });
            }
            self.biases[output] + lanes.iter().sum::<f32>()
        });
        Prediction {
            chance: 1.0 / (1.0 + libm::expf(-chance.clamp(-20.0, 15.0))),
            points: USUAL_POINTS * libm::expf(points.clamp(-1.6, 2.6)),
        }
    }
}

/// A net's hidden layer while inputs are added to it. A copy continues from the inputs so far.
#[derive(Clone)]
pub(crate) struct Sum<'a> {
    net: &'a Net,
    rest: &'a [Row],
    hidden: Row,
}

impl Sum<'_> {
    #[inline]
    pub fn finish(&self) -> Prediction {
        debug_assert!(self.rest.is_empty(), "the weights were fitted to other inputs");
        self.net.predict(&self.hidden)
    }
}

impl Inputs for Sum<'_> {
    #[inline(always)]
    fn set(&mut self, offset: usize, value: f32) {
        // The compiler does not find these vectors by itself for WebAssembly.
        let weights = self.rest[offset].as_chunks().0;
        for (sum, &weights) in self.hidden.as_chunks_mut().0.iter_mut().zip(weights) {
            *sum = (Vec4::from_array(*sum) + value * Vec4::from_array(weights)).to_array();
        }
    }

    #[inline(always)]
    fn end_group(&mut self, size: usize) {
        self.rest = &self.rest[size..];
    }
}
