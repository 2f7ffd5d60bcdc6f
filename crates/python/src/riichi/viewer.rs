//! What `shiai.riichi.visualizer.GameViewer` is built on.

use std::sync::OnceLock;

use pyo3::prelude::*;
use shiai_logs::{Game, decode, parse, replay};
use shiai_riichi::Event;
use shiai_viewer::page::{Listing, Source, document, fragment};

use super::score::WinResult;
use crate::args::bounded;
use crate::errors::value_error;
use crate::json;

/// A game and its frames.
#[pyclass(module = "shiai._native", frozen)]
pub struct Replay {
    events: Vec<Event>,
    replay: shiai_viewer::Replay,
    source: OnceLock<Source>,
}

impl Replay {
    /// Fails if not even one round can be shown.
    pub fn of(game: Game) -> PyResult<Replay> {
        let replay = shiai_viewer::Replay::new(&game, None);
        if replay.rounds.is_empty() {
            return Err(value_error(replay.error.as_deref().unwrap_or("no round has been logged")));
        }
        Ok(Replay { events: game.events, replay, source: OnceLock::new() })
    }

    fn source(&self) -> &Source {
        self.source.get_or_init(|| Source::inline(&self.replay))
    }

    fn round(&self, index: i64) -> PyResult<&shiai_viewer::RoundReplay> {
        let rounds = &self.replay.rounds;
        let count = rounds.len() as i64;
        let index: i64 = bounded("round_idx", index, -count..=count - 1)?;
        Ok(&rounds[index.rem_euclid(count) as usize])
    }
}

#[pymethods]
impl Replay {
    /// One game of a log file's content, in any format.
    #[staticmethod]
    fn from_bytes(log: &[u8], game: i64) -> PyResult<Replay> {
        let records = decode(log).and_then(|text| parse(&text)).map_err(value_error)?;
        let game: usize = bounded("game", game, 0..=records.len() as i64 - 1)?;
        Replay::of(replay(&records[game]))
    }

    /// A game from its MJAI events, as dicts or JSON.
    #[staticmethod]
    fn from_events(events: &Bound<'_, PyAny>) -> PyResult<Replay> {
        let line = |event: PyResult<Bound<'_, PyAny>>| {
            let event = event?;
            Ok(event.extract::<String>().or_else(|_| json::text(&event)).map_err(value_error)?
                + "\n")
        };
        let text: String = events.try_iter()?.map(line).collect::<PyResult<_>>()?;
        if text.is_empty() {
            return Err(value_error("there are no events"));
        }
        Replay::from_bytes(text.as_bytes(), 0)
    }

    /// HTML for one viewer within another page.
    fn fragment(&self, id: String, step: i64, seat: i64, frozen: bool) -> PyResult<String> {
        let steps = self.events.len() as i64;
        let step: i64 = bounded("step", step, -steps..=steps - 1)?;
        let seat: u8 = bounded("perspective", seat, 0..=self.replay.names.len() as i64 - 1)?;
        let mut attributes = vec![
            ("id", id),
            ("step", step.rem_euclid(steps).to_string()),
            ("seat", seat.to_string()),
        ];
        attributes.extend(frozen.then(|| ("frozen", String::new())));
        Ok(fragment(self.source(), &attributes))
    }

    /// A whole page that works offline.
    fn document(&self, title: &str) -> String {
        document(
            title,
            &[Listing { label: title.into(), source: self.source().clone(), opening: None }],
        )
    }

    /// Each round's wind, dealer, honba and scores.
    fn rounds(&self) -> Vec<(&str, usize, u16, Vec<i32>)> {
        let rounds = self.replay.rounds.iter();
        rounds
            .map(|round| {
                (
                    round.wind,
                    round.dealer,
                    round.honba,
                    round.scores.iter().map(|score| score.0).collect(),
                )
            })
            .collect()
    }

    /// A round's wins.
    fn wins(&self, round_idx: i64) -> PyResult<Vec<WinResult>> {
        let round = self.round(round_idx)?;
        let dealer = shiai_riichi::Seat::ALL[round.dealer];
        let win = |frame: &shiai_viewer::Frame| match &self.events[frame.step] {
            Event::Win(win) => WinResult::of_win(win, dealer),
            _ => None,
        };
        Ok(round.frames.iter().filter_map(win).collect())
    }

    /// A round's key events, as dicts.
    fn key_events<'py>(&self, py: Python<'py>, round_idx: i64) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.round(round_idx)?.key_events)?)
    }
}
