//! `Conditions`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::{Deserialize, Serialize};
use shiai_riichi::{Declared, Situation, Wind};

use crate::args::bounded;
use crate::pickle::{reduced, restored};

macro_rules! conditions {
    ($($(#[doc = $doc:literal])* $name:ident: $type:ty = $default:tt,)*) => {
        /// All that counts in a win besides the tiles. The default is the dealer's plain ron in East.
        #[pyclass(module = "shiai.riichi", eq, get_all, set_all, from_py_object)]
        #[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
        pub struct Conditions {
            $($(#[doc = $doc])* pub $name: $type,)*
        }

        impl Default for Conditions {
            fn default() -> Conditions {
                Conditions { $($name: $default,)* }
            }
        }

        #[pymethods]
        impl Conditions {
            #[new]
            #[pyo3(signature = ($($name = $default),*))]
            #[allow(clippy::too_many_arguments)]
            fn new($($name: $type),*) -> Conditions {
                Conditions { $($name,)* }
            }

            fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
                let fields = [$(format!("{}={}", stringify!($name), this.getattr(stringify!($name))?)),*];
                Ok(format!("Conditions({})", fields.join(", ")))
            }

            #[staticmethod]
            fn _restore(state: &[u8]) -> PyResult<Conditions> {
                restored(state)
            }

            fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
                reduced(this.as_any(), &*this.try_borrow()?)
            }
        }
    };
}

conditions! {
    /// The winner drew the tile.
    tsumo: bool = false,
    /// The winner is in riichi.
    riichi: bool = false,
    /// It declared riichi on its first discard.
    double_riichi: bool = false,
    /// The win comes within one uninterrupted turn of the riichi.
    ippatsu: bool = false,
    /// The tile is the last draw.
    haitei: bool = false,
    /// The tile is the last discard.
    houtei: bool = false,
    /// The tile was drawn after a kan.
    rinshan: bool = false,
    /// The tile was being added to a pon.
    chankan: bool = false,
    /// The tile is the winner's first draw, and nobody has called.
    tsumo_first_turn: bool = false,
    /// The winner's wind, from 0 for east, which is the dealer's.
    player_wind: i64 = 0,
    /// The round's wind.
    round_wind: i64 = 0,
    /// The riichi sticks on the table. They are no part of any payment.
    riichi_sticks: i64 = 0,
    /// The repeat counters.
    honba: i64 = 0,
    /// The north tiles that the winner has set aside.
    kita_count: i64 = 0,
    /// Whether three play.
    is_sanma: bool = false,
    /// 3 is the same as `is_sanma`.
    num_players: i64 = 4,
}

impl Conditions {
    /// The situation, without the indicators.
    pub fn situation(&self) -> PyResult<Situation<'static>> {
        let wind = |name, wind| bounded(name, wind, 0..=3).map(|wind: usize| Wind::ALL[wind]);
        Ok(Situation {
            tsumo: self.tsumo,
            seat_wind: wind("player_wind", self.player_wind)?,
            round_wind: wind("round_wind", self.round_wind)?,
            riichi: Declared::of(self.riichi, self.double_riichi),
            ippatsu: self.ippatsu,
            last_tile: if self.tsumo { self.haitei } else { self.houtei },
            replacement: self.rinshan && self.tsumo,
            robbed_kan: self.chankan && !self.tsumo,
            first_draw: self.tsumo_first_turn && self.tsumo,
            kita: bounded("kita_count", self.kita_count, 0..=4)?,
            dora: &[],
            ura: &[],
        })
    }
}
