//! What an agent was thinking.

use shiai_riichi::{Action, Seat};

/// An agent's choice, with the options that it weighed and why it chose so.
#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    /// The action chosen.
    pub action: Action,
    /// The options weighed, best first. It may be empty, or leave legal actions out.
    pub candidates: Vec<Candidate>,
    /// Why, in a short sentence; empty if the agent gives no reason.
    pub reason: String,
}

/// One option that an agent weighed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The option.
    pub action: Action,
    /// How good the agent thinks it is, on its own scale; higher is better.
    pub score: f32,
    /// The agent's weight on it. The candidates' weights add up to 1.
    pub probability: f32,
}

/// An [`Opinion`] at its place in a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The index of the event that asked for it: a draw, a call, a riichi or the tile on offer.
    pub after: usize,
    /// Who decided.
    pub seat: Seat,
    /// What it thought.
    pub opinion: Opinion,
}

impl Opinion {
    /// The opinion of an agent that takes the option with the highest score. Weights are the
    /// softmax of the scores divided by `temperature`. `None` if there are no options.
    pub fn of_scores(
        scores: impl IntoIterator<Item = (Action, f32)>,
        temperature: f32,
        reason: String,
    ) -> Option<Opinion> {
        let candidates =
            scores.into_iter().map(|(action, score)| Candidate { action, score, probability: 0.0 });
        let mut candidates: Vec<Candidate> = candidates.collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = *candidates.first()?;
        // The difference of two infinite scores is no number.
        let weight = |score: f32| match score == best.score {
            true => 1.0,
            false => ((score - best.score) / temperature).exp(),
        };
        let total: f32 = candidates.iter().map(|candidate| weight(candidate.score)).sum();
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.probability = weight(candidate.score) / total);
        Some(Opinion { action: best.action, candidates, reason })
    }
}

/// A bare choice.
impl From<Action> for Opinion {
    fn from(action: Action) -> Opinion {
        Opinion { action, candidates: Vec::new(), reason: String::new() }
    }
}
