//! Stochastic gradient descent for one net.

use std::collections::HashMap;
use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::net::{Inputs, Net, Row, WIDTH};

const LEARNING_RATE: f32 = 0.015;
/// Pulls each weight that a sample touches towards zero. The discards of one round share their
/// outcome, so there are far fewer independent samples than there seem to be.
const DECAY: f32 = 0.001;
/// How much the points count beside the chance.
const POINTS_WEIGHT: f32 = 0.2;
/// The share of a smoothed target that is passed on from each later sample.
const LAMBDA: f32 = 0.6;

/// Inputs that are written down rather than summed.
#[derive(Clone, Default)]
pub(super) struct Listed {
    set: Vec<(u16, f32)>,
    size: usize,
}

impl Inputs for Listed {
    fn set(&mut self, offset: usize, value: f32) {
        self.set.push(((self.size + offset) as u16, value));
    }

    fn end_group(&mut self, size: usize) {
        self.size += size;
    }
}

struct Sample {
    inputs: Range<usize>,
    /// The chance to aim at: at first 1 if the thing happened, else 0.
    target: f32,
    points: Option<f32>,
}

#[derive(Default)]
pub(super) struct Samples {
    inputs: Listed,
    samples: Vec<Sample>,
}

impl Samples {
    pub fn push(&mut self, inputs: &Listed, happened: bool, points: Option<f32>) {
        let start = self.inputs.set.len();
        self.inputs.set.extend(&inputs.set);
        self.inputs.size = inputs.size;
        self.samples.push(Sample {
            inputs: start..self.inputs.set.len(),
            target: f32::from(u8::from(happened)),
            points,
        });
    }

    /// Takes luck out of the targets, by TD(λ): a sample aims at a blend of the outcome and of what
    /// `net` predicts for the later samples of its story. `stories` names each sample's.
    pub fn smooth(&mut self, net: &Net, stories: &[usize]) {
        let mut later = HashMap::new();
        for (sample, story) in self.samples.iter_mut().zip(stories).rev() {
            sample.target = later.get(story).copied().unwrap_or(sample.target);
            let predicted =
                net.predict(&hidden(net, &self.inputs.set[sample.inputs.clone()])).chance;
            later.insert(story, LAMBDA * sample.target + (1.0 - LAMBDA) * predicted);
        }
    }

    /// Minimises the log loss of the chance, and the gamma deviance of the points, which keeps
    /// their mean right. The rate falls to zero in a straight line.
    pub fn train(&self, epochs: usize) -> Net {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut row = |scale: f32| -> Row {
            std::array::from_fn(|_| scale * (random.next_u32() as i32 as f32 / i32::MAX as f32))
        };
        let mut net = Net {
            inputs: (0..self.inputs.size).map(|_| row(0.05)).collect(),
            outputs: [row(0.3), row(0.2)],
            biases: [-2.0, 0.0],
        };
        let (mut order, count) = (self.samples.iter().collect::<Vec<_>>(), self.samples.len());
        for epoch in 0..epochs {
            (1..count).for_each(|last| order.swap(last, random.next_u64() as usize % (last + 1)));
            for (step, sample) in order.iter().enumerate() {
                let rate =
                    LEARNING_RATE * (1.0 - (epoch * count + step) as f32 / (epochs * count) as f32);
                descend(&mut net, &self.inputs.set[sample.inputs.clone()], sample, rate);
            }
        }
        net
    }
}

fn hidden(net: &Net, inputs: &[(u16, f32)]) -> Row {
    let mut hidden = [0.0; WIDTH];
    for &(input, value) in inputs {
        hidden
            .iter_mut()
            .zip(&net.inputs[usize::from(input)])
            .for_each(|(sum, weight)| *sum += value * weight);
    }
    hidden
}

fn descend(
    net: &mut Net,
    inputs: &[(u16, f32)],
    &Sample { target, points, .. }: &Sample,
    rate: f32,
) {
    let hidden = hidden(net, inputs);
    let predicted = net.predict(&hidden);
    let errors = [
        predicted.chance - target,
        points.map_or(0.0, |points| POINTS_WEIGHT * (1.0 - points / predicted.points).max(-8.0)),
    ];
    let mut blame = [0.0; WIDTH];
    for ((weights, bias), error) in net.outputs.iter_mut().zip(&mut net.biases).zip(errors) {
        for i in 0..WIDTH {
            blame[i] += if hidden[i] > 0.0 { rate * error * weights[i] } else { 0.0 };
            weights[i] -= rate * error * hidden[i].max(0.0);
        }
        *bias -= rate * error;
    }
    let kept = 1.0 - rate * DECAY;
    for &(input, value) in inputs {
        net.inputs[usize::from(input)]
            .iter_mut()
            .zip(blame)
            .for_each(|(weight, blame)| *weight = *weight * kept - value * blame);
    }
}
