//! `RiichiEnv`.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use shiai_logs::mjai::Json;
use shiai_riichi::{Mode, Phase, Players, Position, Seat, Standings};
use shiai_wire::{Choice, Copies, Game, Layout, Settings, Start, TileId};
use tinyvec::ArrayVec;

use super::action::Action;
use super::enums::PHASE;
use super::events::event_dict;
use super::meld::Meld;
use super::observation::Observation;
use super::rule::rules;
use super::score::WinResult;
use super::tiles::{Id, numbers, seat};
use crate::args::{Seed, bounded, wrong_type};
use crate::errors::{BadEventError, IllegalActionError, value_error};
use crate::pickle::{reduced, restored};

/// A game of riichi mahjong.
///
/// `game_mode` is `4p-red-single` (the default), `4p-red-east`, `4p-red-half`, the same with `3p`,
/// or a `GameType`. `rule` is a `GameRule`, `"tenhou"` (the default), `"mjsoul"` or a TOML file.
/// With `chombo`, an illegal action is penalised rather than refused.
#[pyclass(module = "shiai.riichi", eq)]
#[derive(PartialEq)]
pub struct RiichiEnv(pub Game);

impl RiichiEnv {
    #[inline]
    fn players(&self) -> Players {
        self.0.public().players()
    }

    fn position(&self) -> &Position {
        self.0.public().position()
    }

    fn standings(&self) -> Standings {
        self.position().standings(self.0.public().rules())
    }

    fn by_seat<T>(&self, value: impl FnMut(Seat) -> T) -> Vec<T> {
        self.players().seats().into_iter().map(value).collect()
    }

    /// Takes an outside event, and tells whether the game has moved on.
    fn follow(&mut self, event: &Bound<'_, PyAny>) -> PyResult<bool> {
        let bad = |cause: String| BadEventError::new_err(cause);
        let followed = if let Ok(line) = event.cast::<PyString>() {
            self.0.follow(line.to_str()?)
        } else if event.is_instance_of::<PyDict>() {
            self.0.follow(&crate::json::text(event).map_err(bad)?)
        } else {
            return Err(wrong_type("an event is a dict or a JSON string", event));
        };
        followed.map_err(|error| bad(error.to_string()))
    }

    #[inline]
    fn observation(&self, seat: Seat) -> Observation {
        Observation::in_log(self.0.snapshot(seat), self.0.events().clone(), self.0.news_from(seat))
    }

    #[inline]
    fn observations<'py>(
        &self,
        py: Python<'py>,
        seats: impl IntoIterator<Item = Seat>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        for seat in seats {
            dict.set_item(seat.index(), self.observation(seat))?;
        }
        Ok(dict)
    }
}

#[pymethods]
impl RiichiEnv {
    #[new]
    #[pyo3(signature = (game_mode = None, skip_mjai_logging = false, seed = None, round_wind = None, rule = None, *, chombo = false))]
    fn new(
        game_mode: Option<&Bound<'_, PyAny>>,
        skip_mjai_logging: bool,
        seed: Option<Seed>,
        round_wind: Option<i64>,
        rule: Option<&Bound<'_, PyAny>>,
        chombo: bool,
    ) -> PyResult<RiichiEnv> {
        let settings = Settings {
            rules: rules(game_mode, Mode::ALL[0], rule)?,
            default_rules: game_mode.is_none() && rule.is_none(),
            round_wind: bounded("round_wind", round_wind.unwrap_or(0), 0..=3)?,
            log: !skip_mjai_logging,
            chombo,
        };
        Game::new(settings, Seed::or_random(seed)).map(RiichiEnv).map_err(value_error)
    }

    /// Starts a game, and returns the observations of the seats that are to act.
    ///
    /// A `seed` gives the same game as it does in the constructor. Without one, the first reset deals
    /// the constructor's game, and later ones deal others that follow from the same seed. `wall` is the
    /// first round's tile ids in the order of drawing, and `kyotaku` the riichi sticks on the table.
    #[pyo3(signature = (oya = None, wall = None, round_wind = None, scores = None, honba = None, kyotaku = None, seed = None))]
    #[allow(clippy::too_many_arguments)]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        oya: Option<i64>,
        wall: Option<Vec<Id>>,
        round_wind: Option<i64>,
        scores: Option<Vec<i32>>,
        honba: Option<i64>,
        kyotaku: Option<i64>,
        seed: Option<Seed>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let counters = 0..=Position::MAX_COUNTERS.into();
        let start = Start {
            dealer: bounded("oya", oya.unwrap_or(0), 0..=3)?,
            round_wind: round_wind.map(|wind| bounded("round_wind", wind, 0..=3)).transpose()?,
            honba: bounded("honba", honba.unwrap_or(0), counters.clone())?,
            sticks: bounded("kyotaku", kyotaku.unwrap_or(0), counters)?,
            scores,
            wall: wall.map(|ids| ids.iter().map(|id| id.0).collect()),
        };
        self.0.reset(start, seed.map(|seed| seed.0)).map_err(value_error)?;
        self.observations(py, self.0.asked())
    }

    /// Takes `{seat: action}` for the seats that were asked, and returns the observations of those
    /// that are to act next, lowest seat first; none once the game is over.
    ///
    /// A seat that is offered a tile passes if it is left out. An illegal action raises
    /// IllegalActionError and changes nothing.
    fn step<'py>(&mut self, actions: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
        let mut answers = ArrayVec::<[(Seat, Choice); 4]>::new();
        for (number, action) in actions {
            let number = number.extract().map_err(|_| wrong_type("a seat is an int", &number))?;
            let seat = seat(number, self.players()).map_err(|error| {
                IllegalActionError::new_err(error.value(actions.py()).to_string())
            })?;
            let action = action.cast::<Action>().map_err(|_| {
                wrong_type("step() takes a shiai.riichi.Action for each seat", &action)
            })?;
            if answers.iter().any(|answer| answer.0 == seat) {
                return Err(IllegalActionError::new_err(format!("{seat} is given two actions")));
            }
            answers.push((seat, action.get().choice));
        }
        self.0.step(&answers).map_err(|error| IllegalActionError::new_err(error.to_string()))?;
        self.observations(actions.py(), self.0.asked())
    }

    /// Whether the game is over.
    fn done(&self) -> bool {
        self.0.public().phase() == Phase::Over
    }

    /// Each seat's score.
    fn scores(&self) -> Vec<i32> {
        self.by_seat(|seat| self.position().scores[seat].0)
    }

    /// Each seat's place, from 1. A tie goes to the seat that dealt first.
    fn ranks(&self) -> Vec<usize> {
        self.by_seat(|seat| self.position().ranks(self.players())[seat].into())
    }

    /// Each seat's final points if the game ended now, in thousands, with the rules' uma and oka.
    ///
    /// `"basic"` instead adds (50, 10, -10, -50) or (40, 0, -40) to the gain since the start. For four
    /// players, `"ouza-tyoujyo"` is (100, 40, -40, -100) and `"ouza-normal"` (50, 20, -20, -50).
    #[pyo3(signature = (rule_name = None))]
    fn points(&self, rule_name: Option<&str>) -> PyResult<Vec<f64>> {
        let Standings { scores, ranks, points } = self.standings();
        let Some(name) = rule_name else {
            return Ok(self.by_seat(|seat| f64::from(points[seat].0) / 1000.0));
        };
        let names = ["basic", "ouza-tyoujyo", "ouza-normal"];
        let names = &names[..if self.players() == Players::Four { 3 } else { 1 }];
        let (weight, bonus) = match (
            *shiai_riichi::choose("rule_name", name, names).map_err(value_error)?,
            self.players(),
        ) {
            (_, Players::Three) => (1.0, [40.0, 0.0, -40.0, 0.0]),
            ("basic", _) => (1.0, [50.0, 10.0, -10.0, -50.0]),
            ("ouza-tyoujyo", _) => (0.0, [100.0, 40.0, -40.0, -100.0]),
            _ => (0.0, [50.0, 20.0, -20.0, -50.0]),
        };
        let gain =
            |seat| f64::from((scores[seat] - self.0.public().rules().start_points).0) / 1000.0;
        Ok(self.by_seat(|seat| weight * gain(seat) + bonus[usize::from(ranks[seat]) - 1]))
    }

    /// What a seat knows now. Looking changes nothing: its new events stay new until it has acted.
    fn get_observation(&self, player_id: i64) -> PyResult<Observation> {
        Ok(self.observation(seat(player_id, self.players())?))
    }

    /// A picture of the table with every known hand, as an RGB array. It points out `player_id`.
    #[pyo3(signature = (player_id = None))]
    fn draw<'py>(&self, py: Python<'py>, player_id: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let own = player_id.map(|id| seat(id, self.players())).transpose()?;
        let hand = |seat| self.0.view(seat).map(|view| *view.private());
        crate::gym::array_of(py, shiai_table_art::draw(self.0.public(), hand, own))
    }

    /// The observations of these seats, or of all.
    #[pyo3(signature = (players = None))]
    fn get_observations<'py>(
        &self,
        py: Python<'py>,
        players: Option<Vec<i64>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let numbers = players.unwrap_or_else(|| self.by_seat(|seat| seat.index() as i64));
        let seats: PyResult<Vec<Seat>> =
            numbers.into_iter().map(|number| seat(number, self.players())).collect();
        self.observations(py, seats?)
    }

    /// Follows a game that is refereed elsewhere, by one MJAI event as a dict or as JSON. Begin with
    /// `start_game` or `start_kyoku`. An impossible event raises BadEventError and changes nothing.
    fn apply_event(&mut self, event: &Bound<'_, PyAny>) -> PyResult<()> {
        self.follow(event).map(drop)
    }

    /// `apply_event`, and then the seat's observation if it has a decision to make.
    fn observe_event(
        &mut self,
        event: &Bound<'_, PyAny>,
        player_id: i64,
    ) -> PyResult<Option<Observation>> {
        let seat = seat(player_id, self.players())?;
        let asked =
            self.follow(event)? && self.0.view(seat).is_some_and(|view| !view.legal().is_empty());
        Ok(asked.then(|| self.observation(seat)))
    }

    /// The game so far as MJAI events, with nothing hidden. It is built anew on each access.
    #[getter]
    fn mjai_log<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (header, events) = (self.0.header(), self.0.events().to_vec(0));
        events.iter().map(|event| event_dict(py, event, Json::for_log(event, &header))).collect()
    }

    /// The game so far, as a `shiai.riichi.visualizer.GameViewer`.
    fn get_viewer<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (header, events) = (self.0.header(), self.0.events().to_vec(0));
        let replay = super::viewer::Replay::of(shiai_logs::Game {
            header,
            events,
            decisions: Vec::new(),
            error: None,
        })?;
        py.import("shiai.riichi.visualizer")?.call_method1("GameViewer", (replay,))
    }

    /// An exact copy, with the same walls to come.
    #[pyo3(name = "clone")]
    fn copy(&self) -> RiichiEnv {
        RiichiEnv(self.0.clone())
    }

    /// The mode as a number, which equals its `GameType`.
    #[getter]
    fn game_mode(&self) -> Option<usize> {
        Mode::ALL.iter().position(|&mode| mode == self.0.public().rules().mode)
    }

    /// 3 or 4.
    #[getter]
    fn num_players(&self) -> usize {
        self.players().count()
    }

    /// The number of action ids: 87.
    #[getter]
    fn action_space_size(&self) -> usize {
        shiai_riichi::Action::COUNT
    }

    /// The seed that gives this game, if one does.
    #[getter]
    fn seed(&self) -> Option<u64> {
        self.0.header().seed
    }

    /// The same as `done()`.
    #[getter]
    fn is_done(&self) -> bool {
        self.done()
    }

    /// Whether a seat is on turn, or a tile is on offer.
    #[getter]
    fn phase(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        PHASE.member(py, usize::from(self.0.public().phase() == Phase::Claim))
    }

    /// The seats that are to act.
    #[getter]
    fn active_players(&self) -> Vec<usize> {
        self.0.asked().into_iter().map(Seat::index).collect()
    }

    /// The seat on turn, or that offers a tile.
    #[getter]
    fn current_player(&self) -> usize {
        self.0.public().turn().index()
    }

    /// Each seat's concealed tiles, with the ids of its own observation. Two seats may use one id.
    #[getter]
    fn hands(&self) -> Vec<Vec<usize>> {
        self.by_seat(|seat| {
            self.0.view(seat).map_or_else(Vec::new, |view| numbers(&TileId::hand(&view)))
        })
    }

    /// The tile that the seat on turn has just drawn.
    #[getter]
    fn drawn_tile(&self) -> Option<usize> {
        TileId::drawn(&self.0.view(self.0.public().turn())?).map(TileId::index)
    }

    /// Each seat's melds.
    #[getter]
    fn melds(&self) -> Vec<Vec<Meld>> {
        let layout = Layout::of(self.0.public());
        self.by_seat(|seat| layout.melds[seat].into_iter().map(Meld).collect())
    }

    /// Each seat's discards in order, called ones included.
    #[getter]
    fn discards(&self) -> Vec<Vec<usize>> {
        let layout = Layout::of(self.0.public());
        self.by_seat(|seat| layout.river(seat).map(|discard| discard.id.index()).collect())
    }

    /// The seat and the tile of the round's latest discard.
    #[getter]
    fn last_discard(&self) -> Option<(usize, usize)> {
        Layout::of(self.0.public())
            .discards
            .last()
            .map(|last| (last.made.seat().index(), last.id.index()))
    }

    /// The north tiles that each seat has set aside.
    #[getter]
    fn kita_tiles(&self) -> Vec<Vec<usize>> {
        let layout = Layout::of(self.0.public());
        self.by_seat(|seat| numbers(&layout.kita[seat]))
    }

    /// The dora indicators that have been turned over.
    #[getter]
    fn dora_indicators(&self) -> Vec<usize> {
        numbers(&Layout::of(self.0.public()).indicators)
    }

    /// The round's whole wall, as `reset(wall=)` takes it. None in a sampled or followed game.
    #[getter]
    fn wall(&self) -> Option<Vec<usize>> {
        let mut copies = Copies::new(self.0.public().rules().red_fives);
        self.0
            .wall()?
            .tiles()
            .iter()
            .map(|&tile| copies.take(tile).ok().map(TileId::index))
            .collect()
    }

    /// The dealer's seat.
    #[getter]
    fn oya(&self) -> usize {
        self.position().round.dealer.index()
    }

    /// The round's number within its wind, from 0.
    #[getter]
    fn kyoku_idx(&self) -> usize {
        self.oya()
    }

    /// The round wind, from 0 for east.
    #[getter]
    fn round_wind(&self) -> u8 {
        self.position().round.wind as u8
    }

    /// The repeat counters.
    #[getter]
    fn honba(&self) -> u16 {
        self.position().honba
    }

    /// The riichi deposits on the table.
    #[getter]
    fn riichi_sticks(&self) -> u16 {
        self.position().sticks
    }

    /// Whether each seat is in riichi.
    #[getter]
    fn riichi_declared(&self) -> Vec<bool> {
        self.by_seat(|seat| self.0.public().riichi().contains(seat))
    }

    /// The wins of the last round that ended, by seat, before honba and sticks. It needs the log.
    #[getter]
    fn win_results(&self) -> BTreeMap<usize, WinResult> {
        let (dealer, wins) = self.0.last_wins();
        wins.iter()
            .filter_map(|win| Some((win.seat.index(), WinResult::of_win(win, dealer)?)))
            .collect()
    }

    fn __repr__(&self) -> String {
        let state = if self.done() { "over".into() } else { self.position().to_string() };
        format!("<RiichiEnv {}: {state}, scores {:?}>", self.0.public().rules().mode, self.scores())
    }

    fn __copy__(&self) -> RiichiEnv {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> RiichiEnv {
        self.copy()
    }

    #[staticmethod]
    fn _restore(state: &[u8]) -> PyResult<RiichiEnv> {
        restored(state).map(RiichiEnv)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduced(this.as_any(), &this.try_borrow()?.0)
    }
}
