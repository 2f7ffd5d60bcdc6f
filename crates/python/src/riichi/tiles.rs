//! Tile ids and seats as arguments and results, and tiles as text.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyInt;
use shiai_riichi::{Players, Seat, Tile};
use shiai_wire::{Copies, TileId};

use crate::args::{bounded, wrong_type};
use crate::errors::value_error;

/// A tile id as an argument.
#[derive(Clone, Copy)]
pub struct Id(pub TileId);

impl FromPyObject<'_, '_> for Id {
    type Error = PyErr;

    #[inline(always)]
    fn extract(id: Borrowed<'_, '_, PyAny>) -> PyResult<Id> {
        // Python has one object for each small int, in an array. So its address tells its value,
        // which saves a call for each tile. Any other object is asked.
        static INTS: PyOnceLock<[Py<PyInt>; TileId::COUNT]> = PyOnceLock::new();
        let py = id.py();
        let ints = INTS.get_or_init(py, || std::array::from_fn(|n| PyInt::new(py, n).unbind()));
        let place = id.as_ptr().addr().wrapping_sub(ints[0].as_ptr().addr()) / 32;
        let number = match ints.get(place) {
            Some(int) if id.is(int) => place as i64,
            _ => id.extract().map_err(|_| wrong_type("a tile id is an int from 0 to 135", &id))?,
        };
        TileId::try_from(number).map(Id).map_err(value_error)
    }
}

/// Tile ids in a form that becomes a list; bytes would become `bytes`.
pub fn numbers<'a>(ids: impl IntoIterator<Item = &'a TileId>) -> Vec<usize> {
    ids.into_iter().map(|id| id.index()).collect()
}

/// The seat with this number.
#[inline]
pub fn seat(number: i64, players: Players) -> PyResult<Seat> {
    bounded("a seat", number, 0..=players.count() as i64 - 1).map(|index: usize| Seat::ALL[index])
}

fn named(text: &str) -> PyResult<Tile> {
    text.trim().parse().map_err(value_error)
}

/// The id of one tile, written in MPSZ (`5m`, `0m`, `1z`) or MJAI (`5mr`, `E`): its lowest copy.
#[pyfunction]
fn parse_tile(text: &str) -> PyResult<usize> {
    Ok(TileId::lowest(named(text)?).index())
}

/// The ids of tiles, each getting the lowest copy that is left. A fifth copy is a ValueError.
#[pyfunction]
fn parse_tiles(names: Vec<String>) -> PyResult<Vec<usize>> {
    let mut copies = Copies::new(true);
    names.iter().map(|name| Ok(copies.take(named(name)?).map_err(value_error)?.index())).collect()
}

/// A tile id as MPSZ text: `5m`, `0m` or `1z`.
#[pyfunction]
fn tid_to_mpsz(tid: Id) -> String {
    tid.0.tile(true).to_string()
}

/// A tile id as MJAI text: `5m`, `5mr` or `E`.
#[pyfunction]
fn tid_to_mjai(tid: Id) -> &'static str {
    tid.0.tile(true).mjai()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(parse_tile, module)?)?;
    module.add_function(wrap_pyfunction!(parse_tiles, module)?)?;
    module.add_function(wrap_pyfunction!(tid_to_mpsz, module)?)?;
    module.add_function(wrap_pyfunction!(tid_to_mjai, module)?)
}
