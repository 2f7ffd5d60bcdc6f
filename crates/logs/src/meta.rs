//! What the players thought, as a log stores it under `meta`: shiai's decisions, and Mortal's values.

use serde::{Deserialize, Serialize};
use shiai_riichi::Action;

use crate::decision::Decision;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Meta {
    /// The decisions that this event asked for.
    #[serde(default)]
    pub decisions: Vec<Written>,
    /// Mortal's value of each action in `mask_bits`, for the decision that made this event.
    #[serde(default, skip_serializing)]
    pub q_values: Option<Vec<Option<f32>>>,
    #[serde(default, skip_serializing)]
    pub mask_bits: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Written {
    pub actor: Id<4>,
    pub action: Id<{ Action::COUNT }>,
    /// Each one's action, score and probability.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<(Id<{ Action::COUNT }>, f32, f32)>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

/// A number under `N`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "usize")]
pub(crate) struct Id<const N: usize>(pub usize);

impl<const N: usize> TryFrom<usize> for Id<N> {
    type Error = String;

    fn try_from(id: usize) -> Result<Id<N>, String> {
        if id < N {
            Ok(Id(id))
        } else {
            Err(format!("meta has {id} where a number under {N} belongs"))
        }
    }
}

impl Meta {
    pub fn of<'a>(decisions: impl Iterator<Item = &'a Decision>) -> Meta {
        // JSON has no infinity.
        let finite = |number: f32| if number.is_nan() { 0.0 } else { number.clamp(-1e38, 1e38) };
        let written = |Decision { seat, opinion, .. }: &Decision| Written {
            actor: Id(seat.index()),
            action: Id(opinion.action.id()),
            candidates: (opinion.candidates.iter())
                .map(|option| {
                    (Id(option.action.id()), finite(option.score), finite(option.probability))
                })
                .collect(),
            reason: opinion.reason.clone(),
        };
        Meta { decisions: decisions.map(written).collect(), ..Meta::default() }
    }
}
