//! `DiscardOdds`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::{Deserialize, Serialize};
use shiai_agents::Odds;
use shiai_riichi::View;

use crate::pickle::{reduced, restored};

/// The odds of one discard. They count a riichi only once the seat has declared it.
#[pyclass(module = "shiai.riichi", frozen, eq, get_all)]
#[derive(PartialEq, Serialize, Deserialize)]
pub struct DiscardOdds {
    /// The tile's id.
    tile: usize,
    /// The id of the action that discards it.
    action_id: usize,
    /// The chance that the seat wins this round.
    win: f32,
    /// The points that it can expect if it does.
    value: f32,
    /// The chance that an opponent can win on the tile; exactly 0 if no hand could.
    deal_in: f32,
    /// The same chance for each seat.
    deal_in_to: Vec<f32>,
    /// The points that the seat can expect to pay if it deals in.
    loss: f32,
}

impl DiscardOdds {
    /// One for each discard among the view's listed actions.
    pub fn all(view: &View) -> Vec<DiscardOdds> {
        let (odds, players) = (Odds::of(view), view.public().players());
        let listed = shiai_wire::choices(view).into_iter().filter_map(|choice| {
            let action = choice.action()?;
            let odds = odds.discard(view.discarded_by(action)?)?;
            Some(DiscardOdds {
                tile: choice.tile?.index(),
                action_id: action.id(),
                win: odds.win,
                value: odds.value,
                deal_in: odds.deal_in,
                deal_in_to: odds.deal_in_to.of(players).to_vec(),
                loss: odds.loss,
            })
        });
        listed.collect()
    }
}

#[pymethods]
impl DiscardOdds {
    fn __repr__(&self) -> String {
        let DiscardOdds { tile, win, value, deal_in, loss, .. } = self;
        format!(
            "DiscardOdds(tile={tile}, win={win:.3}, value={value:.0}, deal_in={deal_in:.4}, loss={loss:.0})"
        )
    }

    #[staticmethod]
    fn _restore(state: &[u8]) -> PyResult<DiscardOdds> {
        restored(state)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduced(this.as_any(), this.get())
    }
}
