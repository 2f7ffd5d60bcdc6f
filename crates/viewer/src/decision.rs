//! What agents thought, beside what was played.

use serde::Serialize;
use shiai_logs::{Decision, Opinion};
use shiai_odds::Odds;
use shiai_riichi::{Action, DrawReason, Event, MeldKind, View};

use crate::act::Act;
use crate::{Face, is_default};

/// The most options that are shown for one decision, besides the one played.
const MAX_CHOICES: usize = 5;

/// An agent's opinions on a game that it need not have played.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The agent's name.
    pub agent: String,
    /// Its opinions, in the order of the game.
    pub decisions: Vec<Decision>,
}

/// How often a reviewer would have played as one seat did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Agreement {
    /// The decisions with a real choice, where the log shows what was chosen.
    pub decisions: usize,
    /// Those on which the reviewer agrees.
    pub agreed: usize,
}

/// What one agent thought of one decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Thought {
    /// The seat that decides.
    pub seat: usize,
    /// Whether it is the reviewer's thought, and not the player's own.
    #[serde(skip_serializing_if = "is_default")]
    pub review: bool,
    /// The agent's own choice, the next best options, and the one that was played.
    pub choices: Vec<Choice>,
    /// The agent's reason; empty if it gave none.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: String,
}

/// One option of a [`Thought`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// The option.
    pub act: Act,
    /// The agent's weight on it, if it gave one.
    #[serde(skip_serializing_if = "is_default")]
    pub probability: Option<f32>,
    /// Whether it was played.
    #[serde(skip_serializing_if = "is_default")]
    pub played: bool,
    #[serde(skip)]
    score: Option<f32>,
}

/// The outlook after one discard, from what its seat knows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DiscardOdds {
    /// The discard.
    pub tile: Face,
    /// The chance of winning the round.
    pub win: f32,
    /// The chance that this discard deals in.
    pub deal_in: f32,
    /// The points to expect from that win, to the nearest 100.
    pub value: i32,
}

impl DiscardOdds {
    pub(crate) fn all(view: &View) -> Vec<DiscardOdds> {
        if view.discardable().is_empty() {
            return Vec::new();
        }
        let shown = |odds: shiai_odds::DiscardOdds| DiscardOdds {
            tile: odds.tile.mjai(),
            win: rounded(odds.win),
            deal_in: rounded(odds.deal_in),
            value: 100 * (odds.value / 100.0).round() as i32,
        };
        Odds::of(view).discards.into_iter().map(shown).collect()
    }
}

impl Thought {
    /// `later` are the events after the one that asked for the decision.
    pub(crate) fn new(opinion: &Opinion, view: &View, later: &[Event], review: bool) -> Thought {
        let played = played(view, later).or((!review).then_some(opinion.action));
        let played = played.map(|action| Act::of_action(action, view));
        let bare = |act: Act| Choice {
            played: Some(&act) == played.as_ref(),
            act,
            probability: None,
            score: None,
        };

        let mut choices = vec![bare(Act::of_action(opinion.action, view))];
        for candidate in &opinion.candidates {
            let act = Act::of_action(candidate.action, view);
            let place = choices.iter().position(|choice| choice.act == act).unwrap_or_else(|| {
                choices.push(bare(act));
                choices.len() - 1
            });
            *choices[place].probability.get_or_insert(0.0) += candidate.probability;
            choices[place].score.get_or_insert(candidate.score);
        }
        if !choices.iter().any(|choice| choice.played) {
            choices.extend(played.clone().map(bare));
        }
        let shown = choices
            .into_iter()
            .enumerate()
            .filter(|(place, choice)| *place < MAX_CHOICES || choice.played);
        let choices = shown
            .map(|(_, choice)| Choice { probability: choice.probability.map(rounded), ..choice });
        Thought {
            seat: view.seat().index(),
            review,
            choices: choices.collect(),
            reason: opinion.reason.clone(),
        }
    }

    /// Whether the agent's choice was played; `None` if the log does not show what was.
    pub(crate) fn agrees(&self) -> Option<bool> {
        self.choices.iter().position(|choice| choice.played).map(|place| place == 0)
    }

    /// How far the agent's own choice leads the one played: by score, then by weight. An option
    /// that the agent left out counts as its worst.
    pub(crate) fn lead(&self) -> (f32, f32) {
        let (best, played) = (&self.choices[0], self.choices.iter().find(|choice| choice.played));
        let worst = self.choices.iter().filter_map(|choice| choice.score).reduce(f32::min);
        let gap =
            |best: Option<f32>, played: Option<f32>| best.unwrap_or(0.0) - played.unwrap_or(0.0);
        (
            gap(best.score, played.and_then(|played| played.score).or(worst)),
            gap(best.probability, played.and_then(|played| played.probability)),
        )
    }
}

/// Four decimals are more than the viewer shows, and keep pages small.
fn rounded(probability: f32) -> f32 {
    (probability * 1e4).round() / 1e4
}

/// What the seat did. `None` if the log stops, or another seat's claim may have outranked its own.
fn played(view: &View, later: &[Event]) -> Option<Action> {
    let mut moves = later
        .iter()
        .filter(|event| !matches!(event, Event::Dora { .. } | Event::RiichiAccepted { .. }));
    let next = moves.clone().next()?;
    match next {
        Event::Win(_) => moves
            .find(|event| !matches!(event, Event::Win(win) if win.seat != view.seat()))?
            .action(),
        Event::Ryukyoku(draw) if draw.reason == DrawReason::TripleRon => Some(Action::Ron),
        Event::Ryukyoku(draw) if matches!(draw.reason, DrawReason::Chombo(_)) => None,
        Event::Meld { seat, meld } if *seat != view.seat() => {
            (meld.kind() == MeldKind::Chi).then_some(Action::Pass)
        }
        _ => next.action().or(Some(Action::Pass)),
    }
}
