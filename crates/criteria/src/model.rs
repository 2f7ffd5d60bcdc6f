//! What a decision model is asked, and answers.

use crate::Result;

/// A model that reads criteria and a state.
pub trait Model: Send + Sync {
    /// The name of the back end, such as `jev`.
    fn backend(&self) -> &str;

    /// Weighs the options of each question.
    fn ask(&self, request: &Request) -> Result<Reply>;
}

/// One decision. Each question has at least two options.
#[derive(Clone, Debug, PartialEq)]
pub struct Request<'a> {
    /// What the agent is after.
    pub goal: &'a str,
    /// The state as `name=value` pairs.
    pub fields: String,
    /// The state in sentences.
    pub prose: &'a str,
    /// What is to be decided.
    pub questions: Vec<Asked<'a>>,
}

/// One question of a [`Request`].
#[derive(Clone, Debug, PartialEq)]
pub struct Asked<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its wording.
    pub about: &'a str,
    /// The name and the criterion of each legal action.
    pub options: Vec<(&'a str, &'a str)>,
}

/// A model's answer to a [`Request`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// For each question, a probability for each option.
    pub probabilities: Vec<Vec<f64>>,
    /// The model that answered, by its exact name.
    pub model: String,
    /// What the call cost, in US dollars.
    pub cost: f64,
}
