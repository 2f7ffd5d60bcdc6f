//! What is kept of an episode, for a proposer to learn from.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Event, Field, Figures, Kind, Schema, State, Value};

/// One episode.
#[derive(Serialize, Deserialize)]
pub(super) struct Trial<S = State> {
    pub total: f64,
    pub figures: Figures,
    pub sampled: Vec<S>,
    pub last: VecDeque<(S, Vec<Option<usize>>, Vec<Event>)>,
}

/// A [`State`] as it arrives from a cluster, before its words are found in the schema.
#[derive(Deserialize)]
pub(super) struct Sent {
    values: Vec<serde_json::Value>,
    prose: String,
    legal: Vec<Vec<bool>>,
}

impl Sent {
    fn state(self, schema: &Schema) -> State {
        let value = |(value, field): (&serde_json::Value, &Field)| match field.kind {
            Kind::Number => Value::Number(value.as_f64().unwrap_or(f64::NAN)),
            Kind::Flag => Value::Flag(*value == true),
            Kind::Word(words) => {
                Value::Word(words.iter().copied().find(|word| value == word).unwrap_or_default())
            }
        };
        let values = self.values.iter().zip(schema.fields).map(value).collect();
        State { values, prose: self.prose, legal: self.legal }
    }
}

impl Trial<Sent> {
    pub fn arrived(self, schema: &Schema) -> Trial {
        let Trial { total, figures, sampled, last } = self;
        let sampled = sampled.into_iter().map(|sent| sent.state(schema)).collect();
        let last =
            last.into_iter().map(|(sent, chosen, events)| (sent.state(schema), chosen, events));
        Trial { total, figures, sampled, last: last.collect() }
    }
}
