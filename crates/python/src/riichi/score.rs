//! `WinResult`, `Score` and `calculate_score`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::{Deserialize, Serialize};
use shiai_riichi::{NoWin, Players, Points, Seat, Value, Win};

use super::yaku::{LISTED, Yaku, get_yaku_by_id};
use crate::args::bounded;
use crate::pickle::{reduced, restored};

/// Who pays what for a win, honba included. A payment that does not apply is 0.
#[pyclass(module = "shiai.riichi", frozen, eq, hash, get_all)]
#[derive(PartialEq, Hash, Serialize, Deserialize)]
pub struct Score {
    /// What the winner receives.
    total: i32,
    /// What the discarder pays.
    pay_ron: i32,
    /// What the dealer pays for another seat's self-draw.
    pay_tsumo_oya: i32,
    /// What each seat but the dealer pays for a self-draw.
    pay_tsumo_ko: i32,
}

impl Score {
    fn new(value: Value, dealer: bool, tsumo: bool, honba: u16, players: Players) -> Score {
        let (bonus, others) = (100 * i32::from(honba), players.count() as i32 - 1);
        let paid = |Points(points), applies: bool| if applies { points } else { 0 };
        Score {
            total: value.total(dealer, tsumo, players).0 + bonus * others,
            pay_ron: paid(value.ron(dealer) + Points(bonus * others), !tsumo),
            pay_tsumo_oya: paid(value.tsumo_share(true) + Points(bonus), tsumo && !dealer),
            pay_tsumo_ko: paid(value.tsumo_share(dealer) + Points(bonus), tsumo),
        }
    }
}

#[pymethods]
impl Score {
    fn __repr__(&self) -> String {
        let Score { total, pay_ron, pay_tsumo_oya, pay_tsumo_ko } = self;
        format!(
            "Score(total={total}, pay_ron={pay_ron}, pay_tsumo_oya={pay_tsumo_oya}, pay_tsumo_ko={pay_tsumo_ko})"
        )
    }

    #[staticmethod]
    fn _restore(state: &[u8]) -> PyResult<Score> {
        restored(state)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduced(this.as_any(), this.get())
    }
}

/// The payments for a hand of this many han and fu. Each 13 han is a yakuman.
#[pyfunction]
#[pyo3(signature = (han, fu, is_oya, is_tsumo, honba = 0, num_players = 4))]
fn calculate_score(
    han: i64,
    fu: i64,
    is_oya: bool,
    is_tsumo: bool,
    honba: i64,
    num_players: i64,
) -> PyResult<Score> {
    let (han, fu): (u8, u8) = (bounded("han", han, 1..=255)?, bounded("fu", fu, 0..=170)?);
    let fu = if fu == 25 { fu } else { fu.next_multiple_of(10) };
    let value = if han >= 13 { Value::yakuman(han / 13) } else { Value::new(han, fu, false) };
    let players = Players::new(bounded("num_players", num_players, 3..=4)?).unwrap_or_default();
    Ok(Score::new(value, is_oya, is_tsumo, bounded("honba", honba, 0..=10_000)?, players))
}

/// What a hand is worth. If it is no win, its numbers are 0.
#[pyclass(module = "shiai.riichi", frozen, eq, hash)]
#[derive(Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct WinResult {
    /// Whether the hand is complete and has a yaku.
    #[pyo3(get)]
    is_win: bool,
    /// Whether it is complete, with or without a yaku.
    #[pyo3(get)]
    has_win_shape: bool,
    /// Whether it is a yakuman, other than by counting han.
    #[pyo3(get)]
    yakuman: bool,
    /// What the discarder pays.
    #[pyo3(get)]
    ron_agari: i32,
    /// What the dealer pays for another seat's self-draw.
    #[pyo3(get)]
    tsumo_agari_oya: i32,
    /// What each seat but the dealer pays for a self-draw.
    #[pyo3(get)]
    tsumo_agari_ko: i32,
    /// The han, dora included; 13 for each yakuman.
    #[pyo3(get)]
    han: u8,
    /// The fu; 0 for a yakuman.
    #[pyo3(get)]
    fu: u8,
    /// The seat that is liable for a yakuman.
    #[pyo3(get)]
    pao_payer: Option<usize>,
    /// A bit for each yaku's id.
    ids: u64,
}

impl WinResult {
    /// The result of scoring a hand.
    pub fn new(
        score: Result<shiai_riichi::Score, NoWin>,
        dealer: bool,
        tsumo: bool,
        honba: u16,
        players: Players,
    ) -> WinResult {
        let Ok(score) = score else {
            return WinResult {
                has_win_shape: score == Err(NoWin::NoYaku),
                ..WinResult::default()
            };
        };
        let payments = Score::new(score.value, dealer, tsumo, honba, players);
        WinResult {
            is_win: true,
            has_win_shape: true,
            yakuman: score.yakuman > 0,
            ron_agari: payments.pay_ron,
            tsumo_agari_oya: payments.pay_tsumo_oya,
            tsumo_agari_ko: payments.pay_tsumo_ko,
            han: score.han,
            fu: if score.yakuman > 0 { 0 } else { score.fu },
            pao_payer: None,
            ids: score.yaku().fold(0, |ids, (yaku, _)| ids | 1 << yaku.id()),
        }
    }

    /// The result of a win that shows its hand, before honba and sticks.
    pub fn of_win(win: &Win, dealer: Seat) -> Option<WinResult> {
        let hand = win.hand?;
        let result = WinResult::new(
            Ok(hand.score),
            win.seat == dealer,
            win.seat == win.from,
            0,
            Players::Four,
        );
        Some(WinResult { pao_payer: hand.liable.map(Seat::index), ..result })
    }
}

#[pymethods]
impl WinResult {
    /// The ids of its yaku and sorts of dora.
    #[getter]
    fn yaku(&self) -> Vec<i64> {
        LISTED.iter().map(|entry| entry.0.into()).filter(|id| self.ids >> id & 1 == 1).collect()
    }

    /// `yaku` as objects, with their names.
    fn yaku_list(&self) -> Vec<Yaku> {
        self.yaku().into_iter().filter_map(get_yaku_by_id).collect()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let names =
            "is_win yakuman ron_agari tsumo_agari_oya tsumo_agari_ko yaku han fu".split(' ');
        let fields = names.map(|name| Ok(format!("{name}={}", this.getattr(name)?)));
        Ok(format!("WinResult({})", fields.collect::<PyResult<Vec<_>>>()?.join(", ")))
    }

    #[staticmethod]
    fn _restore(state: &[u8]) -> PyResult<WinResult> {
        restored(state)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduced(this.as_any(), this.get())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Score>()?;
    module.add_class::<WinResult>()?;
    module.add_function(wrap_pyfunction!(calculate_score, module)?)
}
