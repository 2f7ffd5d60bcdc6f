//! `Action`.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};
use shiai_wire::{ActionType, BadChoice, Choice, TileId};

use super::enums::ACTION_TYPE;
use super::tiles::{Id, numbers};
use crate::args::bounded;
use crate::errors::value_error;

/// One move by one seat. It cannot be changed, and equals another with the same type, tiles and actor.
///
/// Take actions from `Observation.legal_actions()`, or make one. A discard of the drawn tile's id is
/// tsumogiri and one of another copy is not, unless `tsumogiri` says otherwise. `red_fives` is false
/// where ids 16, 52 and 88 are plain.
#[pyclass(module = "shiai.riichi", frozen, eq, hash)]
pub struct Action {
    pub choice: Choice,
    /// What sort of move it is.
    #[pyo3(get)]
    action_type: Py<PyAny>,
    mjai: PyOnceLock<Py<PyString>>,
}

impl PartialEq for Action {
    fn eq(&self, other: &Action) -> bool {
        self.key() == other.key()
    }
}

impl Hash for Action {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// For each seat: the discard of each id from the hand, the same as tsumogiri, and the pass.
const COMMON: usize = 2 * TileId::COUNT + 1;
static SHARED: [[PyOnceLock<Py<Action>>; COMMON]; 4] =
    [const { [const { PyOnceLock::new() }; COMMON] }; 4];

impl Action {
    fn key(&self) -> impl Eq + Hash {
        let Choice { action_type, tile, consume_tiles, actor, .. } = self.choice;
        (action_type, tile, consume_tiles, actor)
    }

    fn of(py: Python<'_>, choice: Choice) -> PyResult<Action> {
        let action_type = ACTION_TYPE.member(py, choice.action_type as usize)?;
        Ok(Action { choice, action_type, mjai: PyOnceLock::new() })
    }

    /// The object for a legal choice. Nearly all are discards and passes, which are made only once.
    #[inline(always)]
    pub fn object(py: Python<'_>, choice: Choice) -> PyResult<Bound<'_, Action>> {
        let place = match (choice.action_type, choice.tile, choice.tsumogiri) {
            (ActionType::Discard, Some(id), Some(drawn)) => {
                Some(2 * id.index() + usize::from(drawn))
            }
            (ActionType::Pass, None, _) => Some(COMMON - 1),
            _ => None,
        };
        let seat = choice.actor.and_then(|seat| SHARED.get(usize::from(seat)));
        let shared = seat.zip(place).filter(|_| !choice.no_reds && choice.consume_tiles.is_empty());
        let make = || Py::new(py, Action::of(py, choice)?);
        match shared {
            Some((seat, place)) => Ok(seat[place].get_or_try_init(py, make)?.bind(py).clone()),
            None => make().map(|action| action.into_bound(py)),
        }
    }
}

#[pymethods]
impl Action {
    #[new]
    #[pyo3(signature = (r#type = 7, tile = None, consume_tiles = None, actor = None, tsumogiri = None, red_fives = true))]
    #[pyo3(
        text_signature = "(type=..., tile=None, consume_tiles=None, actor=None, tsumogiri=None, red_fives=True)"
    )]
    fn new(
        py: Python<'_>,
        r#type: i64,
        tile: Option<Id>,
        consume_tiles: Option<Vec<Id>>,
        actor: Option<i64>,
        tsumogiri: Option<bool>,
        red_fives: bool,
    ) -> PyResult<Action> {
        let consumed = consume_tiles.unwrap_or_default();
        bounded::<usize>("the number of consume_tiles", consumed.len() as i64, 0..=4)?;
        let mut choice = Choice {
            action_type: ActionType::ALL[bounded::<usize>("an ActionType", r#type, 0..=11)?],
            tile: tile.map(|id| id.0),
            consume_tiles: consumed.iter().map(|id| id.0).collect(),
            actor: actor.map(|seat| bounded("a seat", seat, 0..=3)).transpose()?,
            tsumogiri,
            no_reds: !red_fives,
        };
        choice.consume_tiles.sort_unstable();
        Action::of(py, choice)
    }

    /// The id of the tile that is discarded, called, added, set aside or won on.
    #[getter]
    fn tile(&self) -> Option<usize> {
        self.choice.tile.map(TileId::index)
    }

    /// The ids of the tiles from the hand that a meld uses; for an added kan, those of the pon.
    #[getter]
    fn consume_tiles(&self) -> Vec<usize> {
        numbers(&self.choice.consume_tiles)
    }

    /// The seat that acts.
    #[getter]
    fn actor(&self) -> Option<u8> {
        self.choice.actor
    }

    /// For a listed discard, whether it is the tile just drawn.
    #[getter]
    fn tsumogiri(&self) -> Option<bool> {
        self.choice.tsumogiri
    }

    /// Its id from 0 to 86, as in `Observation.action_mask()`. Different moves never share one.
    #[getter]
    fn id(&self) -> PyResult<usize> {
        Ok(self.choice.action().ok_or_else(|| value_error(BadChoice::Tiles(self.choice)))?.id())
    }

    /// The action as MJAI JSON.
    fn to_mjai(&self, py: Python<'_>) -> &Py<PyString> {
        self.mjai.get_or_init(py, || PyString::new(py, &self.choice.to_mjai()).unbind())
    }

    /// A dict of `type` as an int, `tile`, `consume_tiles` and `actor`.
    pub fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        dict.set_item("type", self.choice.action_type as u8)?;
        dict.set_item("tile", self.tile())?;
        dict.set_item("consume_tiles", self.consume_tiles())?;
        dict.set_item("actor", self.actor())?;
        Ok(dict)
    }

    fn __repr__(&self) -> String {
        let shown =
            |number: Option<usize>| number.map_or("None".into(), |number| number.to_string());
        format!(
            "Action(action_type={:?}, tile={}, consume_tiles={:?}, actor={})",
            self.choice.action_type,
            shown(self.tile()),
            self.consume_tiles(),
            shown(self.actor().map(usize::from)),
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Choice { action_type, actor, tsumogiri, no_reds, .. } = self.choice;
        let parts =
            (action_type as u8, self.tile(), self.consume_tiles(), actor, tsumogiri, !no_reds);
        (py.get_type::<Action>(), parts).into_pyobject(py)
    }
}
