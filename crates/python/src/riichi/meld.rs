//! `Meld`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use shiai_wire::{MeldIds, MeldType, TileId};

use super::enums::MELD_TYPE;
use super::tiles::{Id, numbers};
use crate::args::bounded;
use crate::errors::value_error;

/// A set that lies on the table. It cannot be changed.
///
/// `from_who` is the seat that discarded `called_tile`, or -1.
#[pyclass(module = "shiai.riichi", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Meld(pub MeldIds);

#[pymethods]
impl Meld {
    #[new]
    #[pyo3(signature = (meld_type, tiles, opened, from_who = -1, called_tile = None))]
    #[pyo3(text_signature = "(meld_type, tiles, opened, from_who=-1, called_tile=None)")]
    fn new(
        meld_type: i64,
        tiles: Vec<Id>,
        opened: bool,
        from_who: i64,
        called_tile: Option<Id>,
    ) -> PyResult<Meld> {
        bounded::<usize>("the number of tiles in a meld", tiles.len() as i64, 3..=4)?;
        let meld = MeldIds {
            meld_type: MeldType::ALL[bounded::<usize>("a MeldType", meld_type, 0..=4)?],
            tiles: tiles.iter().map(|id| id.0).collect(),
            opened,
            from_who: bounded("from_who", from_who, -1..=3)?,
            called_tile: called_tile.map(|id| id.0),
        };
        meld.meld().map(|_| Meld(meld)).map_err(value_error)
    }

    /// How the set was laid down.
    #[getter]
    fn meld_type(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        MELD_TYPE.member(py, self.0.meld_type as usize)
    }

    /// The ids of all its tiles.
    #[getter]
    fn tiles(&self) -> Vec<usize> {
        numbers(&self.0.tiles)
    }

    /// Whether it opens the hand; all but a closed kan do.
    #[getter]
    fn opened(&self) -> bool {
        self.0.opened
    }

    /// The seat whose discard was called, or -1.
    #[getter(from_who)]
    fn source(&self) -> i8 {
        self.0.from_who
    }

    /// The id of the discard that was called.
    #[getter]
    fn called_tile(&self) -> Option<usize> {
        self.0.called_tile.map(TileId::index)
    }

    fn __repr__(&self) -> String {
        let MeldIds { meld_type, opened, from_who, .. } = self.0;
        let opened = if opened { "True" } else { "False" };
        let called = self.called_tile().map_or("None".into(), |id| id.to_string());
        format!("Meld(MeldType.{meld_type:?}, {:?}, {opened}, {from_who}, {called})", self.tiles())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let parts = (
            self.0.meld_type as u8,
            self.tiles(),
            self.opened(),
            self.source(),
            self.called_tile(),
        );
        (py.get_type::<Meld>(), parts).into_pyobject(py)
    }
}
