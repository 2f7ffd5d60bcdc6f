//! Actions as RiichiEnv has them: a type, a tile and the tiles that it uses.

use std::fmt;

use serde::{Deserialize, Serialize};
use shiai_riichi::{Action, ChiPlace, IllegalAction, Kind, Tile, View};
use tinyvec::ArrayVec;

use crate::ids::TileId;
use crate::layout::MeldType;
use crate::put::{Name, Put, fields, list};

/// RiichiEnv's types of action, in its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum ActionType {
    Discard,
    Chi,
    Pon,
    Daiminkan,
    Ron,
    Riichi,
    Tsumo,
    #[default]
    Pass,
    Ankan,
    Kakan,
    KyushuKyuhai,
    Kita,
}

impl ActionType {
    /// Every type, by its number.
    pub const ALL: [ActionType; 12] = {
        use ActionType::*;
        [Discard, Chi, Pon, Daiminkan, Ron, Riichi, Tsumo, Pass, Ankan, Kakan, KyushuKyuhai, Kita]
    };

    /// The first type that MJAI calls so.
    #[inline]
    pub fn named(name: &str) -> Option<ActionType> {
        let name = if name == "nukidora" { "kita" } else { name };
        ActionType::ALL.into_iter().find(|known| known.mjai() == name)
    }

    /// Its `type` in MJAI.
    #[inline]
    pub fn mjai(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; 12] = [
            "dahai", "chi", "pon", "daiminkan", "hora", "reach", "hora", "none", "ankan", "kakan",
            "ryukyoku", "kita",
        ];
        NAMES[self as usize]
    }
}

/// An action that names physical tiles. Several may stand for one [`Action`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// What sort of action it is.
    pub action_type: ActionType,
    /// The tile that is discarded, called, added, set aside or won on.
    pub tile: Option<TileId>,
    /// The tiles from the hand in rising order; for an added kan, those of the pon.
    pub consume_tiles: ArrayVec<[TileId; 4]>,
    /// Who acts.
    pub actor: Option<u8>,
    /// Whether a discard is of the tile just drawn, if that is known.
    #[serde(skip)]
    pub tsumogiri: Option<bool>,
    /// Whether the game has no red fives, so that 16, 52 and 88 are plain.
    #[serde(skip)]
    pub no_reds: bool,
}

/// A [`Choice`] that a seat cannot make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadChoice {
    /// The rules do not allow the action.
    #[error(transparent)]
    Illegal(#[from] IllegalAction),
    /// The tiles are missing, or are not those of the action.
    #[error("{0} does not name the tiles that such an action takes here")]
    Tiles(Choice),
}

impl Choice {
    /// The tile with this id.
    #[inline]
    pub(crate) fn face(&self, id: TileId) -> Tile {
        id.tile(!self.no_reds)
    }

    /// The action, as far as it can be told without a game. `None` if the tiles make no such action.
    #[inline]
    pub fn action(&self) -> Option<Action> {
        let red = || self.consume_tiles.iter().any(|&id| self.face(id).is_red());
        Some(match self.action_type {
            ActionType::Discard if self.tsumogiri == Some(true) => Action::Tsumogiri,
            ActionType::Discard => Action::Discard(self.face(self.tile?)),
            ActionType::Chi => {
                let [a, b] = self.consume_tiles[..] else { return None };
                let called = self.tile?.kind();
                let fits = |place: &ChiPlace| place.partners(called) == Some([a.kind(), b.kind()]);
                Action::Chi { place: ChiPlace::ALL.into_iter().find(fits)?, red: red() }
            }
            ActionType::Pon => Action::Pon { red: red() },
            ActionType::Daiminkan => Action::OpenKan,
            ActionType::Ankan | ActionType::Kakan => {
                Action::Kan(self.tile.or(self.consume_tiles.first().copied())?.kind())
            }
            ActionType::Ron => Action::Ron,
            ActionType::Riichi => Action::Riichi,
            ActionType::Tsumo => Action::Tsumo,
            ActionType::Pass => Action::Pass,
            ActionType::KyushuKyuhai => Action::NineTerminals,
            ActionType::Kita => Action::Kita,
        })
    }

    /// The legal action that this stands for. Which copy of a tile it names matters only for a
    /// discard: the drawn tile's id is tsumogiri, and any other is a tile from the hand.
    #[inline]
    pub fn resolve(&self, view: &View) -> Result<Action, BadChoice> {
        let choice = Choice { no_reds: !view.public().rules().red_fives, ..*self };
        let action = match (choice.action_type, choice.tile) {
            (ActionType::Discard, Some(id)) => choice.discard(id, view),
            _ => choice.action().ok_or(BadChoice::Tiles(*self))?,
        };
        view.check(action)?;
        if let Some(meld) = view.meld_of(action) {
            // An added kan lists its pon, and the other melds what they take from the hand.
            let uses = if choice.action_type == ActionType::Kakan { 3 } else { meld.taken().len() };
            let in_meld = |id: &TileId| meld.hand().kinds().contains(id.kind());
            let same = MeldType::ALL[meld.kind() as usize].action() == choice.action_type
                && choice.tile.is_none_or(|id| id.kind() == meld.tile().kind())
                && [0, uses].contains(&choice.consume_tiles.len())
                && choice.consume_tiles.iter().all(in_meld);
            if !same {
                return Err(BadChoice::Tiles(*self));
            }
        } else if action == Action::Kita && choice.tile.is_some_and(|id| id.kind() != Kind::NORTH) {
            return Err(BadChoice::Tiles(*self));
        }
        Ok(action)
    }

    #[inline]
    fn discard(&self, id: TileId, view: &View) -> Action {
        let (tile, private) = (self.face(id), view.private());
        let tsumogiri = private.drawn() == Some(tile)
            && view.legal().contains(Action::Tsumogiri)
            && (self.tsumogiri.unwrap_or_else(|| TileId::drawn(view) == Some(id))
                || !private.hand().contains(tile));
        if tsumogiri { Action::Tsumogiri } else { Action::Discard(tile) }
    }

    /// The action as MJAI, exactly as RiichiEnv writes it and RiichiLab lists it: with sorted keys,
    /// and no `target` or `tsumogiri`.
    pub fn to_mjai(&self) -> String {
        let mut json = Vec::with_capacity(64);
        self.write_mjai(&mut json);
        String::from_utf8(json).expect("JSON is UTF-8")
    }

    /// Appends [`to_mjai`](Self::to_mjai).
    pub fn write_mjai(&self, out: &mut Vec<u8>) {
        let (start, name) = (out.len(), |id| Name(self.face(id).mjai()));
        if let Some(actor) = self.actor {
            fields!(out, "actor": actor);
        }
        if !self.consume_tiles.is_empty() {
            out.extend_from_slice(br#","consumed":"#);
            list(self.consume_tiles, out, |id, out| name(id).put(out));
        }
        let named =
            !matches!(self.action_type, ActionType::Ron | ActionType::Tsumo | ActionType::Riichi);
        if let Some(id) = self.tile.filter(|_| named) {
            fields!(out, "pai": name(id));
        }
        fields!(out, "type": Name(self.action_type.mjai()));
        out[start] = b'{';
        out.push(b'}');
    }
}

impl MeldType {
    /// The action that makes such a meld.
    pub(crate) fn action(self) -> ActionType {
        use ActionType::*;
        [Chi, Pon, Daiminkan, Ankan, Kakan][self as usize]
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_mjai())
    }
}
