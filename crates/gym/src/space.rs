//! Spaces, and the actions in them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Random, Result, Rng};

/// The values that an observation or an action can take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Space {
    /// The whole numbers from 0 up to this one, which is left out.
    Discrete(usize),
    /// Arrays whose numbers each lie between two bounds.
    Box {
        /// The least of each number.
        low: Vec<f32>,
        /// The most of each number.
        high: Vec<f32>,
        /// The array's shape.
        shape: Vec<usize>,
    },
    /// Any other space of a host, as the host writes it. Its values travel flattened.
    Other(String),
}

/// One action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Action {
    /// One of a [`Space::Discrete`].
    Discrete(i64),
    /// The numbers of any other space.
    Continuous(Vec<f64>),
}

/// The actions of one or more environments, end to end.
#[derive(Clone, Copy, Debug)]
pub enum Actions<'a> {
    /// One number each.
    Discrete(&'a [i64]),
    /// As many numbers each as the space has.
    Continuous(&'a [f64]),
}

impl<'a> From<&'a Action> for Actions<'a> {
    fn from(action: &'a Action) -> Actions<'a> {
        match action {
            Action::Discrete(index) => Actions::Discrete(std::slice::from_ref(index)),
            Action::Continuous(numbers) => Actions::Continuous(numbers),
        }
    }
}

impl Default for Space {
    fn default() -> Space {
        Space::Discrete(1)
    }
}

impl Space {
    /// Lists of numbers between these bounds.
    pub fn between<const N: usize>(low: [f32; N], high: [f32; N]) -> Space {
        Space::Box { low: low.into(), high: high.into(), shape: vec![N] }
    }

    /// Lists of numbers that are at most this far from 0.
    pub fn within<const N: usize>(high: [f32; N]) -> Space {
        Space::between(high.map(|most| -most), high)
    }

    /// Checks that these are `count` actions of this space.
    pub fn check(&self, actions: Actions, count: usize) -> Result<()> {
        let outside = |action: &dyn fmt::Debug, index: usize| {
            let place = if count > 1 { format!(" of environment {index}") } else { String::new() };
            Err(Error::Action(format!("the action {action:?}{place} is outside {self}")))
        };
        let sized = |found: usize, each: usize| match count * each {
            wanted if wanted == found => Ok(()),
            wanted => Err(Error::Action(format!(
                "got {found} numbers, and {count} of {self} take {wanted}"
            ))),
        };
        match (self, actions) {
            (&Space::Discrete(n), Actions::Discrete(all)) => {
                sized(all.len(), 1)?;
                // Negative if the action is outside. With no early exit, the loop is vectorised.
                let slack = |&action: &i64| action | (n as i64 - 1).wrapping_sub(action);
                if all.iter().map(slack).fold(0, |a, b| a | b) >= 0 {
                    return Ok(());
                }
                let index = all.iter().position(|action| slack(action) < 0).unwrap_or_default();
                outside(&all[index], index)
            }
            (Space::Box { low, high, .. }, Actions::Continuous(all)) => {
                sized(all.len(), low.len())?;
                let fits = |action: &[f64]| {
                    let mut each = action.iter().zip(low.iter().zip(high));
                    each.all(|(&value, (&low, &high))| (low..=high).contains(&(value as f32)))
                };
                let mut each = all.chunks(low.len().max(1)).enumerate();
                each.find(|(_, action)| !fits(action)).map_or(Ok(()), |(i, a)| outside(&a, i))
            }
            (Space::Other(_), Actions::Continuous(_)) => Ok(()),
            _ => Err(Error::Action(format!("{actions:?} is the wrong kind of action for {self}"))),
        }
    }

    /// An action drawn evenly, from those that the mask allows. The space must be bounded.
    pub fn sample(&self, rng: &mut Rng, mask: Option<&[bool]>) -> Result<Action> {
        let mut below = |n: usize| (rng.unit() * n as f64) as usize;
        match (self, mask) {
            (&Space::Discrete(n), None) => Ok(Action::Discrete(below(n) as i64)),
            (Space::Discrete(_), Some(mask)) => {
                let mut legal = (0..).zip(mask).filter(|(_, legal)| **legal);
                let chosen = legal.nth(below(legal.clone().count()));
                let none = || Error::Failed("no action is legal".into());
                chosen.map(|(action, _)| Action::Discrete(action)).ok_or_else(none)
            }
            (Space::Box { low, high, .. }, _) if low.iter().chain(high).all(|x| x.is_finite()) => {
                let draw =
                    |(&low, &high): (&f32, &f32)| rng.uniform(low.into(), high.into()) as f32;
                Ok(Action::Continuous(low.iter().zip(high).map(draw).map(f64::from).collect()))
            }
            _ => Err(Error::Failed(format!("no action can be drawn evenly from {self}"))),
        }
    }
}

/// `Discrete(2)`, `Box(-2, 2, (1,))`, or `Box(4,)` where the numbers have different bounds.
impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Space::Discrete(n) => write!(f, "Discrete({n})"),
            Space::Other(text) => f.write_str(text),
            Space::Box { low, high, shape } => {
                let sizes = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
                let shape = format!("({sizes}{})", if shape.len() == 1 { "," } else { "" });
                let common =
                    |all: &[f32]| all.first().filter(|&x| all.iter().all(|y| x == y)).copied();
                match common(low).zip(common(high)) {
                    Some((low, high)) => write!(f, "Box({low}, {high}, {shape})"),
                    None => write!(f, "Box{shape}"),
                }
            }
        }
    }
}
