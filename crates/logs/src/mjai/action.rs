//! A seat's actions as MJAI, and a bot's replies as actions.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde::{Deserialize, Deserializer};
use shiai_riichi::{
    Action, ActionSet, ChiPlace, IllegalAction, Meld, MeldKind, Tile, Tiles, View, mpsz,
};

use super::line::{Pai, all_shown};
use super::write::{Json, fields};
use super::{MELDS, named};
use crate::json;

/// A legal action that serialises as the reply of an MJAI bot, and prints as one line of JSON.
///
/// ```
/// use shiai_logs::mjai::{ActionJson, read_action};
/// use shiai_riichi::{Action, Rules, Table};
///
/// let table = Table::new(Rules::default(), 7, &mut ());
/// let view = table.next_view().unwrap();
/// let reply = ActionJson::new(&view, Action::Tsumogiri)?.to_string();
/// assert!(reply.starts_with(r#"{"type":"dahai","actor":0,"pai":"#));
/// assert_eq!(read_action(&view, &reply)?, Action::Tsumogiri);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ActionJson<'a> {
    view: View<'a>,
    action: Action,
}

impl<'a> ActionJson<'a> {
    /// The reply that takes `action`. A pass is always possible: it is `none`, which a bot also
    /// answers when it is not asked.
    pub fn new(view: &View<'a>, action: Action) -> Result<ActionJson<'a>, IllegalAction> {
        if action != Action::Pass {
            view.check(action)?;
        }
        Ok(ActionJson { view: *view, action })
    }
}

impl std::fmt::Display for ActionJson<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}

impl Serialize for ActionJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (view, action, mut map) = (&self.view, self.action, serializer.serialize_map(None)?);
        let (actor, public) = (view.seat().index(), view.public());
        match (action, view.discarded_by(action), view.meld_of(action)) {
            (_, Some(tile), _) => {
                fields!(map, "type": "dahai", "actor": actor, "pai": tile.mjai(), "tsumogiri": action == Action::Tsumogiri);
            }
            (_, _, Some(meld)) => Json::meld(&mut map, view.seat(), &meld)?,
            (Action::Tsumo | Action::Ron, ..) => {
                let tile = view.private().drawn().or(public.offer().map(|offer| offer.tile()));
                fields!(map, "type": "hora", "actor": actor, "target": public.turn().index(), "pai": tile.map(Tile::mjai));
            }
            (Action::Riichi, ..) => fields!(map, "type": "reach", "actor": actor),
            (Action::Kita, ..) => fields!(map, "type": "kita", "actor": actor, "pai": "N"),
            (Action::NineTerminals, ..) => fields!(map, "type": "ryukyoku", "actor": actor),
            _ => fields!(map, "type": "none", "actor": actor),
        }
        map.end()
    }
}

/// A bot's reply that is no legal action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadReply {
    /// It names no action.
    #[error("{0}")]
    Malformed(String),
    /// The rules do not allow the action.
    #[error(transparent)]
    Illegal(#[from] IllegalAction),
}

#[derive(Deserialize)]
#[serde(expecting = "an MJAI action, which is an object with a type")]
struct Reply<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    pai: Option<Pai>,
    tile: Option<Pai>,
    tsumogiri: Option<bool>,
    consumed: Option<Vec<Pai>>,
}

/// The legal action that a bot's reply names.
///
/// `actor`, `target` and unknown fields are ignored, and `tile` may stand for `pai`. `hora` is a
/// tsumo or a ron. `tsumogiri` only chooses between copies of the tile; without it the drawn one
/// goes. `consumed` may come in any order, and a field that is left out matches any legal action.
pub fn read_action(view: &View, json: &str) -> Result<Action, BadReply> {
    let reply =
        serde_json::from_str(json).map_err(|error| BadReply::Malformed(json::cause(&error)))?;
    select(view, &reply)
}

/// [`read_action`] for an object from any source, such as a `&serde_json::Value` or a Python dict.
pub fn read_action_from<'de>(
    view: &View,
    reply: impl Deserializer<'de>,
) -> Result<Action, BadReply> {
    select(
        view,
        &Reply::deserialize(reply).map_err(|error| BadReply::Malformed(error.to_string()))?,
    )
}

fn select(view: &View, reply: &Reply) -> Result<Action, BadReply> {
    let tile = reply.pai.or(reply.tile).and_then(|pai| pai.0);
    let action = match (&*reply.kind, tile) {
        ("none", _) => Action::Pass,
        ("reach", _) => Action::Riichi,
        ("hora", _) if view.seat() == view.public().turn() => Action::Tsumo,
        ("hora", _) => Action::Ron,
        ("ryukyoku", _) => Action::NineTerminals,
        ("kita" | "nukidora", _) => Action::Kita,
        ("dahai", Some(tile)) => {
            let from_hand =
                reply.tsumogiri == Some(false) && view.legal().contains(Action::Discard(tile));
            let drawn = (view.private().drawn() == Some(tile)).then_some(Action::Tsumogiri);
            view.discard_of(tile).or(drawn).filter(|_| !from_hand).unwrap_or(Action::Discard(tile))
        }
        ("dahai", None) => {
            let first = (view.legal() & ActionSet::DISCARDS).into_iter().next();
            first.filter(|_| reply.tsumogiri != Some(true)).unwrap_or(Action::Tsumogiri)
        }
        (other, _) => {
            let unknown =
                || BadReply::Malformed(format!("MJAI has no action {:?}", format!("{other:.40}")));
            return meld(view, named(&MELDS, other).ok_or_else(unknown)?, tile, reply);
        }
    };
    Ok(view.check(action).map(|()| action)?)
}

fn meld(
    view: &View,
    kind: MeldKind,
    tile: Option<Tile>,
    reply: &Reply,
) -> Result<Action, BadReply> {
    let consumed =
        reply.consumed.as_deref().map(all_shown).transpose().map_err(BadReply::Malformed)?;
    let matches = |meld: &Meld| {
        // A kan takes every copy, so only its kind matters.
        if meld.is_kan() {
            tile.iter().chain(consumed.iter().flatten()).all(|tile| tile.kind() == meld.lowest())
        } else {
            tile.is_none_or(|tile| tile == meld.tile())
                && consumed
                    .as_ref()
                    .is_none_or(|tiles| Tiles::new(tiles) == Tiles::new(meld.taken()))
        }
    };
    let is_it = |&action: &Action| {
        view.meld_of(action).is_some_and(|meld| meld.kind() == kind && matches(&meld))
    };
    if let Some(action) = view.legal().into_iter().find(is_it) {
        return Ok(action);
    }

    // The nearest action gives the reason, unless that one is legal.
    let consumed = consumed.unwrap_or_default();
    let called = tile.or(view.public().offer().map(|offer| offer.tile())).unwrap_or_default();
    let red = consumed.iter().any(|tile| tile.is_red());
    view.check(match kind {
        MeldKind::Chi => {
            let below = consumed.iter().filter(|own| own.kind() < called.kind()).count();
            Action::Chi { place: ChiPlace::ALL[below.min(2)], red }
        }
        MeldKind::Pon => Action::Pon { red },
        MeldKind::OpenKan => Action::OpenKan,
        _ => Action::Kan(consumed.first().unwrap_or(&called).kind()),
    })?;
    let own = mpsz(consumed.into_iter().take(4));
    Err(BadReply::Malformed(format!("{} has no {kind} of {called} with {own}", view.seat())))
}
