//! Finding an MJAI reply in a list of choices. It needs no view, so it also serves a payload from
//! a server that sends none.

use std::borrow::Cow;

use serde::Deserialize;
use shiai_riichi::Tile;
use tinyvec::ArrayVec;

use crate::choice::{ActionType, Choice};

/// The parts of an MJAI action that tell it from the others. The rest is ignored.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Reply<'a> {
    /// The MJAI `type`.
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    /// The tile that the action is about.
    #[serde(default, alias = "tile", deserialize_with = "tile")]
    pub pai: Option<Tile>,
    /// The tiles that a meld uses, in any order.
    #[serde(default, deserialize_with = "tiles")]
    pub consumed: ArrayVec<[Tile; 4]>,
    /// Which copy to discard, where there is a choice.
    pub tsumogiri: Option<bool>,
}

#[derive(Default, Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

fn tile<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<Tile>, D::Error> {
    let name = Option::<Name>::deserialize(input)?;
    name.map(|name| name.0.parse()).transpose().map_err(serde::de::Error::custom)
}

fn tiles<'de, D: serde::Deserializer<'de>>(input: D) -> Result<ArrayVec<[Tile; 4]>, D::Error> {
    let names = Option::<ArrayVec<[Name; 4]>>::deserialize(input)?.unwrap_or_default();
    names.iter().map(|name| name.0.parse().map_err(serde::de::Error::custom)).collect()
}

impl Reply<'_> {
    /// The first of `choices` that the reply describes.
    pub fn select(&self, choices: &[Choice]) -> Option<Choice> {
        let stated = ActionType::named(&self.r#type)?;
        // MJAI has one name for both wins.
        let types = [stated, if stated == ActionType::Ron { ActionType::Tsumo } else { stated }];
        let mut consumed = self.consumed;
        consumed.sort_unstable();
        let mut fitting = choices.iter().copied().filter(|choice| {
            let named = |pai: Tile| match (choice.action_type, choice.tile) {
                (ActionType::Ankan, Some(id)) => id.kind() == pai.kind(),
                (ActionType::Ron | ActionType::Tsumo, _) | (_, None) => true,
                (_, Some(id)) => choice.face(id) == pai,
            };
            let uses = choice.consume_tiles.iter().map(|&id| choice.face(id));
            types.contains(&choice.action_type)
                && self.pai.is_none_or(named)
                && (consumed.is_empty() || uses.eq(consumed))
        });
        let first = fitting.next()?;
        let preferred =
            |choice: &Choice| self.tsumogiri.is_none() || choice.tsumogiri == self.tsumogiri;
        Some([first].into_iter().chain(fitting).find(preferred).unwrap_or(first))
    }
}
