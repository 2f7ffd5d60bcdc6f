//! The lines of a record.

use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use shiai_criteria::{Agent, Episode, Outcome, Turn};

/// The version of the format, stored as `shiai_decisions`.
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Line<H, S> {
    Start(H),
    Decision(S),
    End { episode: Episode },
}

/// What holds for a whole episode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// [`VERSION`].
    pub shiai_decisions: u32,
    /// The environment's id.
    pub env: String,
    /// The options that it was given.
    pub options: Map<String, Value>,
    /// The agent's name.
    pub agent: String,
    /// What read the criteria.
    pub backend: String,
    /// The seed that the game was reset with.
    pub seed: u64,
    /// The seconds for which a replay shows each decision.
    pub pace: f64,
    /// The criteria's goal.
    pub goal: String,
    /// For each question, the criterion of each action.
    pub criteria: IndexMap<String, IndexMap<String, String>>,
    /// What each field of a state means.
    pub fields: IndexMap<String, String>,
}

impl Header {
    /// The header of an agent's episodes, with seed 0.
    pub fn new(
        env: &str,
        options: Map<String, Value>,
        name: &str,
        agent: &Agent,
        pace: Duration,
    ) -> Header {
        let criteria = agent.criteria();
        let sections = criteria.sections.iter().map(|section| {
            let question = criteria.question(section);
            let each = section.criteria.iter();
            let each = each.map(|one| (question.actions[one.action].name.into(), one.text.clone()));
            (question.name.into(), each.collect())
        });
        let fields = criteria.schema.fields.iter();
        Header {
            shiai_decisions: VERSION,
            env: env.into(),
            options,
            agent: name.into(),
            backend: agent.backend().name().into(),
            seed: 0,
            pace: pace.as_secs_f64(),
            goal: criteria.goal.clone(),
            criteria: sections.collect(),
            fields: fields.map(|field| (field.name.into(), field.about.into())).collect(),
        }
    }
}

/// Where a picture starts in an episode's file of pictures, and its length.
pub type Span = [u64; 2];

/// One decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// How many came before it.
    pub step: u64,
    /// The game time in seconds, if the game has a clock.
    pub time: Option<f64>,
    /// The fields.
    pub state: Map<String, Value>,
    /// The state in sentences.
    pub prose: String,
    /// The answer to each question that had a legal action.
    pub answers: IndexMap<String, Answer>,
    /// What read the criteria.
    pub backend: String,
    /// The model that answered; empty if none was asked.
    pub model: String,
    /// How long the decision took.
    pub latency_ms: f64,
    /// What it cost, in US dollars.
    pub cost: f64,
    /// Whether it came too late to be used.
    pub dropped: bool,
    /// What came of it.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The return so far, with this reward.
    #[serde(rename = "return")]
    pub total: f64,
    /// The screen that goes with the state.
    pub screen: Option<Span>,
    /// The explored map.
    pub map: Option<Span>,
}

/// The answer to one question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The probability of each legal action.
    pub probabilities: IndexMap<String, f64>,
    /// The action chosen, if any was called for.
    pub choice: Option<String>,
    /// The words of the criteria that won.
    pub criterion: String,
}

impl Step {
    /// The record of an agent's turn, as yet without pictures.
    pub fn new(agent: &Agent, turn: &Turn) -> Step {
        let (schema, decision) = (agent.criteria().schema, turn.decision);
        let fields = schema.fields.iter().zip(&turn.state.values);
        let asked = schema.questions.iter().zip(&decision.answers);
        let answers = asked.filter(|(_, answer)| !answer.probabilities.is_empty());
        let answers = answers.map(|(question, answer)| {
            let name = |action: usize| question.actions[action].name.to_owned();
            let each = answer.probabilities.iter().map(|&(action, chance)| (name(action), chance));
            let (choice, criterion) = (answer.choice.map(name), answer.criterion.clone());
            (question.name.into(), Answer { probabilities: each.collect(), choice, criterion })
        });
        Step {
            step: turn.episode.steps - 1,
            time: turn.time.map(|time| time.as_millis() as f64 / 1e3),
            state: fields.map(|(field, value)| (field.name.into(), json!(value))).collect(),
            prose: turn.state.prose.clone(),
            answers: answers.collect(),
            backend: agent.backend().name().into(),
            model: decision.model.clone(),
            latency_ms: decision.latency.as_micros() as f64 / 1e3,
            cost: decision.cost,
            dropped: turn.dropped,
            outcome: turn.outcome.clone(),
            total: turn.episode.total,
            screen: None,
            map: None,
        }
    }
}
