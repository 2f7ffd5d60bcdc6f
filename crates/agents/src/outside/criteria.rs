//! Agents steered by sentences, over sensei's options.

use std::path::Path;
use std::sync::Arc;

use shiai_criteria::{Agent, Backend, Criteria, Decision, Error, Schema};
use shiai_eval::derive_seed;
use shiai_logs::{Candidate, Opinion};
use shiai_riichi::choose;

use super::{Ask, Driver, Fault};
use crate::bots::{Dilemma, SCHEMA};

/// The bundled criteria for riichi: each one's name and file.
pub const CRITERIA: [(&str, &str); 1] = [("riichi", include_str!("../../criteria/riichi.toml"))];

/// The criteria that `name` stands for in any game: one of those `bundled` with it, or a file.
pub fn find_criteria(
    name: &str,
    bundled: &[(&str, &str)],
    schema: &'static Schema,
) -> Result<Criteria, Error> {
    let (path, known) = (Path::new(name), bundled.iter().map(|(name, _)| *name));
    let text = match choose("criteria", name, known) {
        Ok(name) => bundled.iter().filter(|one| one.0 == name).map(|one| one.1).collect(),
        Err(error) if !path.exists() && path.extension().is_none() => {
            return Err(Error::Setup(format!("{error} (no such file either)")));
        }
        Err(_) if path.is_dir() => return Err(Error::Setup("a folder, not a file".into())),
        Err(_) => shiai_logs::read_text(path).map_err(|error| Error::Setup(error.to_string()))?,
    };
    Criteria::parse(&text, schema)
}

struct Steered(Agent);

pub(crate) fn load(name: &str, backend: &Backend) -> Result<Arc<dyn Driver>, Error> {
    let criteria = find_criteria(name, &CRITERIA, &SCHEMA)?;
    Ok(Arc::new(Steered(Agent::new(criteria, backend.clone())?)))
}

/// The move, beside the options of the question that settled it and the criterion that won.
fn opinion(dilemma: &Dilemma, decision: &Decision) -> Opinion {
    let action = dilemma.action(&decision.choices());
    let mut opinion = Opinion::from(action);
    let leads_there = |&(question, answer): &(usize, &shiai_criteria::Answer)| {
        answer.choice.and_then(|choice| dilemma.move_of(question, choice)) == Some(action)
    };
    let Some((question, answer)) = decision.answers.iter().enumerate().rfind(leads_there) else {
        return opinion;
    };
    for &(option, chance) in &answer.probabilities {
        let Some(action) = dilemma.move_of(question, option) else { continue };
        let same = opinion.candidates.iter().position(|other| other.action == action);
        let earlier = same.map_or(0.0, |same| opinion.candidates.remove(same).probability);
        let probability = earlier + chance as f32;
        opinion.candidates.push(Candidate { action, score: probability, probability });
    }
    opinion.candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    Opinion { reason: answer.criterion.clone(), ..opinion }
}

impl Driver for Steered {
    fn warnings(&self) -> Vec<String> {
        self.0.unread().iter().map(ToString::to_string).collect()
    }

    fn version(&self) -> String {
        format!("{:?} {}", self.0.backend(), self.0.criteria())
    }

    fn decide(&self, asks: &mut [Ask]) -> Vec<Result<Opinion, Fault>> {
        let answer = |Ask { view, chair, .. }: &mut Ask| {
            let dilemma = match Dilemma::of(view) {
                Ok(dilemma) => dilemma,
                Err(action) => return Ok(action.into()),
            };
            let seed = chair.seed;
            let count = chair.memory::<u64>().get_or_insert(0);
            *count += 1;
            // One failed call has had its retries, so the game does not wait for more of them.
            let decision = self.0.decide(&dilemma.state, derive_seed(seed, *count));
            Ok(opinion(&dilemma, &decision.map_err(Fault::lasting)?))
        };
        asks.iter_mut().map(answer).collect()
    }
}
