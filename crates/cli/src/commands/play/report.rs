//! What `shiai play` prints.

use serde_json::{Map, Value, json};
use shiai_gym::{Episode, Spec, mean_return};

use crate::output::{count, harmless, table};

/// Up to this many episodes each get a line.
const LISTED: usize = 20;

pub struct Report<'a> {
    pub spec: &'a Spec,
    pub agent: &'a str,
    pub seed: u64,
    pub episodes: &'a [Episode],
    pub interrupted: bool,
}

/// A number with up to two decimals, or text.
fn shown(value: &Value) -> String {
    match value {
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Number(number) if number.is_f64() => {
            format!("{:.2}", number.as_f64().unwrap_or(0.0))
        }
        Value::String(text) => harmless(text),
        other => other.to_string(),
    }
}

impl Report<'_> {
    fn figure_names(&self) -> impl Iterator<Item = &String> + Clone {
        self.episodes.first().into_iter().flat_map(|episode| episode.figures.keys())
    }

    /// The mean of each figure that is a number or a flag.
    fn mean_figures(&self) -> Map<String, Value> {
        let mean = |name: &String| {
            let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
            let each = self.episodes.iter().map(|episode| number(episode.figures.get(name)?));
            Some((name.clone(), json!(each.sum::<Option<f64>>()? / self.episodes.len() as f64)))
        };
        self.figure_names().filter_map(mean).collect()
    }

    pub fn json(&self) -> Value {
        let estimate = mean_return(self.episodes);
        json!({
            "env": self.spec.id,
            "agent": self.agent,
            "seed": self.seed,
            "mean_return": estimate.mean,
            "mean_return_ci95": estimate.interval(),
            "mean_figures": self.mean_figures(),
            "reward_threshold": self.spec.reward_threshold,
            "interrupted": self.interrupted,
            "episodes": self.episodes,
        })
    }

    pub fn text(&self) -> String {
        let (played, id) = (count(self.episodes.len() as u64, "episode"), harmless(&self.spec.id));
        let ending = if self.interrupted { ", interrupted" } else { "" };
        let mut lines = vec![format!("{} on {id}: {played}{ending}", harmless(self.agent))];
        if self.episodes.is_empty() {
            return lines.remove(0);
        }
        if self.episodes.len() <= LISTED {
            let names = ["episode", "return", "steps"].into_iter();
            let names = names.chain(self.figure_names().map(String::as_str));
            let headings: Vec<_> = names.map(|name| format!(">{}", harmless(name))).collect();
            let rows = self.episodes.iter().enumerate().map(|(index, episode)| {
                let own = [json!(index), json!(episode.total), json!(episode.steps)];
                let figures = self.figure_names().map(|name| episode.figures.get(name));
                own.iter()
                    .chain(figures.map(Option::unwrap_or_default))
                    .map(shown)
                    .collect::<Vec<_>>()
            });
            lines.push(format!("\n{}\n", table(headings.iter().map(String::as_str), rows)));
        }
        let estimate = mean_return(self.episodes);
        let interval = match estimate.low.is_finite() {
            true => format!("95% interval {:.2} to {:.2}", estimate.low, estimate.high),
            false => "an interval takes more episodes".into(),
        };
        let goal = self.spec.reward_threshold.map(|goal| format!("; {goal} counts as solved"));
        lines.push(format!(
            "mean return {:.2} ({interval}){}",
            estimate.mean,
            goal.unwrap_or_default()
        ));
        for (name, mean) in self.mean_figures().iter().filter(|_| self.episodes.len() > 1) {
            let raised = self.episodes.iter().filter(|episode| episode.figures[name] == true);
            lines.push(match self.episodes[0].figures[name].is_boolean() {
                true => format!("{} in {} of {played}", harmless(name), raised.count()),
                false => format!("mean {} {}", harmless(name), shown(mean)),
            });
        }
        lines.join("\n")
    }
}
