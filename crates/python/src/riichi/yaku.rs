//! `Yaku`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// Each yaku's id and `name_en`, in the order in which RiichiEnv lists a hand's yaku.
#[rustfmt::skip]
pub const LISTED: [(u8, &str); 49] = [
    (25, "Chiitoitsu"), (2, "Riichi"), (18, "Double Riichi"), (30, "Ippatsu"), (1, "Menzen Tsumo"),
    (5, "Haitei Raoyue"), (6, "Houtei Raoyui"), (4, "Rinshan Kaihou"), (3, "Chankan"),
    (31, "Dora"), (32, "Aka Dora"), (33, "Ura Dora"), (34, "Nuki Dora"), (12, "Tanyao"), (14, "Pinfu"),
    (7, "Yakuhai (haku)"), (8, "Yakuhai (hatsu)"), (9, "Yakuhai (chun)"), (11, "Yakuhai (round wind)"),
    (10, "Yakuhai (seat wind)"), (23, "Shou Sangen"), (21, "Toitoi"), (22, "San Ankou"),
    (20, "San Kantsu"), (28, "Ryanpeikou"), (13, "Iipeiko"), (16, "Ittsu"), (17, "Sanshoku Doujun"),
    (19, "Sanshoku Doukou"), (29, "Chinitsu"), (27, "Honitsu"), (24, "Honroutou"), (26, "Junchan"),
    (15, "Chantai"), (49, "Kokushi Musou 13-men"), (42, "Kokushi Musou"), (39, "Tsuu iisou"),
    (41, "Chinroutou"), (40, "Ryuu iisou"), (44, "Su Kantsu"), (47, "Junsei Chuuren Poutou"),
    (45, "Chuuren Poutou"), (35, "Tenhou"), (36, "Chiihou"), (48, "Su Ankou Tanki"), (38, "Su Ankou"),
    (37, "Dai Sangen"), (50, "Dai Suusi"), (43, "Sho Suusi"),
];

/// A scoring pattern, or a sort of dora.
#[pyclass(module = "shiai.riichi", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Yaku(shiai_riichi::Yaku);

#[pymethods]
impl Yaku {
    /// Its number, as in `WinResult.yaku`.
    #[getter]
    fn id(&self) -> u8 {
        self.0.id()
    }

    /// Its name in Japanese.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.japanese()
    }

    /// Its name in Latin letters.
    #[getter]
    fn name_en(&self) -> &'static str {
        LISTED.iter().find(|entry| entry.0 == self.id()).map_or(self.0.name(), |entry| entry.1)
    }

    /// Its number in Tenhou's logs.
    #[getter]
    fn tenhou_id(&self) -> u8 {
        self.0.tenhou_id()
    }

    /// Its number in Mahjong Soul's records, which is `id`.
    #[getter]
    fn mjsoul_id(&self) -> u8 {
        self.id()
    }

    fn __repr__(&self) -> String {
        let (id, name, name_en, tenhou_id) =
            (self.id(), self.name(), self.name_en(), self.tenhou_id());
        format!(
            "Yaku(id={id}, name='{name}', name_en='{name_en}', tenhou_id={tenhou_id}, mjsoul_id={id})"
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.import("shiai.riichi")?.getattr("get_yaku_by_id")?, (self.id(),)).into_pyobject(py)
    }
}

/// The yaku with this id, or None.
#[pyfunction]
pub fn get_yaku_by_id(id: i64) -> Option<Yaku> {
    shiai_riichi::Yaku::from_id(id.try_into().ok()?).map(Yaku)
}

/// Every yaku, by rising id.
#[pyfunction]
fn get_all_yaku() -> Vec<Yaku> {
    shiai_riichi::Yaku::ALL.iter().copied().map(Yaku).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Yaku>()?;
    module.add_function(wrap_pyfunction!(get_yaku_by_id, module)?)?;
    module.add_function(wrap_pyfunction!(get_all_yaku, module)?)
}
