//! The strong built-in bot. It puts a value on each option, in points, and takes the best.

mod choices;
mod clock;
mod dilemma;
mod discards;
mod estimate;
mod outlook;
mod reason;
mod search;
mod stakes;
mod style;

pub use dilemma::{Dilemma, SCHEMA};
pub use style::Style;

use shiai_logs::Opinion;
use shiai_riichi::{Action, View};

use crate::agent::Agent;
use choices::{choices, obvious};

/// The gap in value at which an option gets 1/e of the weight of a better one.
const TEMPERATURE: f32 = 100.0;

/// Searches for the fastest and most valuable hand, calls for a yaku, weighs each discard's danger
/// by the odds, and plays for its final place. It has no randomness, and no memory between moves.
///
/// ```
/// use shiai_agents::{Agent, Sensei};
/// use shiai_riichi::{Rules, Table};
///
/// let table = Table::new(Rules::default(), 7, &mut ());
/// let opinion = Sensei::default().explain(&table.next_view().unwrap());
/// assert_eq!(opinion.action, opinion.candidates[0].action);
/// assert!(opinion.reason.contains("useful tiles"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Sensei {
    style: Style,
}

impl Sensei {
    /// A sensei with another temperament.
    pub fn new(style: Style) -> Sensei {
        Sensei { style }
    }
}

impl Agent for Sensei {
    fn act(&mut self, view: &View) -> Action {
        obvious(view)
            .or_else(|| Some(choices(view, &self.style).first()?.action))
            .unwrap_or(Action::Pass)
    }

    fn explain(&mut self, view: &View) -> Opinion {
        let (scores, reason) = match obvious(view) {
            Some(action) => (vec![(action, 0.0)], reason::for_obvious(view, action)),
            None => {
                let choices = choices(view, &self.style);
                (
                    choices.iter().map(|choice| (choice.action, choice.score.round())).collect(),
                    reason::for_best(view, &choices),
                )
            }
        };
        Opinion::of_scores(scores, TEMPERATURE, reason).unwrap_or(Action::Pass.into())
    }
}
