//! Asking a chat model for a change. Its answer is only ever read as a criteria file.

use std::fmt::Write;

use super::trial::Trial;
use crate::{Criteria, Kind, Result, Schema};

/// How many of the worst episodes are shown.
const SHOWN: usize = 3;

/// A model that answers in free text.
pub trait Adviser: Sync {
    /// Its answer to a standing task and the case at hand.
    fn advise(&self, task: &str, case: &str) -> Result<String>;
}

fn task(schema: &Schema) -> String {
    let mut text = String::from(
        "You improve the criteria of a game-playing agent. Criteria are a TOML file with a table \
         for each question, and in it sentences for each action. Write sentences such as \"When a \
         < 3 and b=yes.\", \"Only when c=far or d > 2.\", \"Never when e=no.\" and \"Otherwise.\" \
         Of the actions that are called for, the first in its table is taken. Make one focused \
         change that raises the return, and answer with the whole file in one ```toml block.\n\n\
         Fields:\n",
    );
    for field in schema.fields {
        let values = match field.kind {
            Kind::Number => "a number".into(),
            Kind::Flag => "yes, no".into(),
            Kind::Word(words) => words.join(", "),
        };
        let names = field.names().collect::<Vec<_>>().join(" or ");
        let _ = writeln!(text, "- {names} ({values}): {}", field.about);
    }
    for question in schema.questions {
        let _ = writeln!(text, "\n[{}] {}", question.name, question.about);
        for action in question.actions {
            let _ = writeln!(text, "- {}: {}", action.name, action.about);
        }
    }
    text
}

fn case(criteria: &Criteria, trials: &[Trial], attempt: usize) -> String {
    let mut trials: Vec<&Trial> = trials.iter().collect();
    trials.sort_by(|a, b| a.total.total_cmp(&b.total));
    let mean = trials.iter().map(|trial| trial.total).sum::<f64>() / trials.len() as f64;
    let mut text = format!("```toml\n{criteria}```\nThe mean return is {mean:.2}. Failures:\n");
    // Each proposal is shown other failures, so that they differ.
    let worse_half = trials[..trials.len().div_ceil(2)].iter().cycle().skip(attempt * SHOWN);
    for trial in worse_half.take(SHOWN.min(trials.len() / 2).max(1)) {
        let figures = serde_json::Value::from(trial.figures.clone());
        let _ = writeln!(text, "\nReturn {:.2} {figures}. Its last decisions:", trial.total);
        for (state, choices, events) in &trial.last {
            for (field, value) in criteria.schema.fields.iter().zip(&state.values) {
                let _ = write!(text, "{}={value} ", field.name);
            }
            text += "->";
            for (question, choice) in criteria.schema.questions.iter().zip(choices) {
                text.extend(choice.iter().flat_map(|&choice| [" ", question.actions[choice].name]));
            }
            text.extend(events.iter().flat_map(|event| ["; ", &event.text]));
            text.push('\n');
        }
    }
    text
}

/// The file in the adviser's answer: its last fenced block, or else all of it.
pub(super) fn ask(
    adviser: &dyn Adviser,
    criteria: &Criteria,
    trials: &[Trial],
    attempt: usize,
) -> Result<String> {
    let answer = adviser.advise(&task(criteria.schema), &case(criteria, trials, attempt))?;
    let block = answer.split("```").skip(1).step_by(2).last();
    Ok(block.and_then(|block| block.split_once('\n')).map_or(&*answer, |block| block.1).into())
}
