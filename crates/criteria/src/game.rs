//! What a game offers to an agent that reads criteria.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Result;

/// What can be said about a game, and what can be done in it.
#[derive(Debug, PartialEq)]
pub struct Schema {
    /// The facts of a state.
    pub fields: &'static [Field],
    /// The things to decide. Each is answered apart from the others.
    pub questions: &'static [Question],
}

/// One named fact of a state.
#[derive(Debug, PartialEq)]
pub struct Field {
    /// Its name in criteria.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// What values it takes.
    pub kind: Kind,
    /// What it means.
    pub about: &'static str,
}

/// What values a [`Field`] takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Any number.
    Number,
    /// `yes` or `no`.
    Flag,
    /// One of these words.
    Word(&'static [&'static str]),
}

impl Field {
    /// A field that holds a number.
    pub const fn number(name: &'static str, about: &'static str) -> Field {
        Field { name, aliases: &[], kind: Kind::Number, about }
    }

    /// A field that holds `yes` or `no`.
    pub const fn flag(name: &'static str, about: &'static str) -> Field {
        Field { name, aliases: &[], kind: Kind::Flag, about }
    }

    /// A field that holds one of some words.
    pub const fn word(
        name: &'static str,
        words: &'static [&'static str],
        about: &'static str,
    ) -> Field {
        Field { name, aliases: &[], kind: Kind::Word(words), about }
    }

    /// The same field with other names too.
    pub const fn or(self, aliases: &'static [&'static str]) -> Field {
        Field { aliases, ..self }
    }

    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }
}

/// One thing to decide.
#[derive(Debug, PartialEq)]
pub struct Question {
    /// The name of its table in a criteria file.
    pub name: &'static str,
    /// The question, as a model is asked it.
    pub about: &'static str,
    /// Its possible answers.
    pub actions: &'static [Action],
}

/// One answer to a [`Question`].
#[derive(Debug, PartialEq)]
pub struct Action {
    /// Its name in a criteria file.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
}

impl Action {
    /// An action with its description.
    pub const fn new(name: &'static str, about: &'static str) -> Action {
        Action { name, about }
    }
}

/// The value of a [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A number, rounded by the game to the digits that matter.
    Number(f64),
    /// Yes or no.
    Flag(bool),
    /// One of the field's words.
    Word(&'static str),
}

impl From<f64> for Value {
    fn from(number: f64) -> Value {
        // Adding zero turns -0 into 0.
        Value::Number(number + 0.0)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Value::Flag(flag)
    }
}

impl From<&'static str> for Value {
    fn from(word: &'static str) -> Value {
        Value::Word(word)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) => number.fmt(f),
            Value::Flag(flag) => f.pad(if *flag { "yes" } else { "no" }),
            Value::Word(word) => f.pad(word),
        }
    }
}

/// What the agent knows when it decides.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct State {
    /// A value for each of the schema's fields, in order.
    pub values: Vec<Value>,
    /// The same in a few plain sentences. It avoids exact numbers, so that states repeat.
    pub prose: String,
    /// For each question, whether each of its actions can be taken now.
    pub legal: Vec<Vec<bool>>,
}

impl State {
    /// A state in which every action is legal.
    pub fn new(schema: &Schema, values: Vec<Value>, prose: String) -> State {
        let legal = schema.questions.iter().map(|question| vec![true; question.actions.len()]);
        State { values, prose, legal: legal.collect() }
    }
}

/// Something worth jumping to in a replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// One word for its sort, such as `kill`.
    pub kind: String,
    /// What happened, in a phrase.
    pub text: String,
}

impl Event {
    /// An event of this sort.
    pub fn new(kind: &str, text: impl Into<String>) -> Event {
        Event { kind: kind.into(), text: text.into() }
    }
}

/// What came of a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// What it earned.
    pub reward: f64,
    /// Whether the episode is over.
    pub done: bool,
    /// Its key events.
    pub events: Vec<Event>,
}

impl Outcome {
    /// Adds what came next.
    pub fn extend(&mut self, next: Outcome) {
        self.reward += next.reward;
        self.done |= next.done;
        self.events.extend(next.events);
    }
}

/// Three bytes a pixel, row after row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Red, green and blue.
    pub rgb: Vec<u8>,
}

/// Named results of an episode.
pub type Figures = serde_json::Map<String, serde_json::Value>;

/// A game for one agent that reads criteria.
pub trait Game {
    /// Its fields and questions.
    fn schema(&self) -> &'static Schema;

    /// Starts the episode of this seed.
    fn reset(&mut self, seed: u64) -> Result<()>;

    /// The present state of an episode that is not over.
    fn state(&mut self) -> Result<State>;

    /// Acts on one choice for each question: the index of an action, or `None` if the criteria call
    /// for none, or do not answer that question. After [`idle`](Self::idle), an action may no
    /// longer be legal, and must then do no harm.
    fn step(&mut self, choices: &[Option<usize>]) -> Result<Outcome>;

    /// The game time since the reset, for a game that does not wait for its player.
    fn clock(&self) -> Option<Duration> {
        None
    }

    /// Goes on with the last choices for about this long, and for at least one tick of its clock.
    fn idle(&mut self, _time: Duration) -> Result<Outcome> {
        Ok(Outcome::default())
    }

    /// What the player sees. All of a game's screens have one size.
    fn screen(&mut self) -> Result<Option<Picture>> {
        Ok(None)
    }

    /// What the player has explored. All of a game's maps have one size.
    fn map(&mut self) -> Result<Option<Picture>> {
        Ok(None)
    }

    /// The results of the episode so far, besides its return.
    fn figures(&self) -> Figures {
        Figures::new()
    }
}
