//! `Observation`.

use std::sync::OnceLock;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use shiai_agents::features::mask;
use shiai_riichi::{ActionSet, Event, Move, Players, Seat, Snapshot, View};
use shiai_wire::{Choice, Dialect, Game, Journal, Payload, TileId};

use super::action::Action;
use super::env::RiichiEnv;
use super::events::{News, reply};
use super::features::encoder;
use super::meld::Meld;
use super::odds::DiscardOdds;
use super::tiles::numbers;
use crate::args::{Seed, bounded};
use crate::errors::{IllegalActionError, value_error};

/// All that one seat knows at one moment, and what it may do. It never changes.
///
/// Lists with an entry for each seat are in absolute seat order. Tiles are ids from 0 to 135.
#[pyclass(module = "shiai.riichi", frozen, eq)]
pub struct Observation {
    /// Missing if the observation was read from a payload that RiichiEnv wrote.
    snapshot: Option<Snapshot>,
    news: News,
    /// RiichiEnv's fields, without the events. They are worked out when one is first asked for.
    fields: OnceLock<Box<Payload>>,
}

impl Observation {
    /// What a seat sees, with the events since its last decision. They are hidden from it here.
    pub fn new(view: &View, news: impl IntoIterator<Item = Event>) -> Observation {
        let mut log = Journal::default();
        log.extend(news);
        Observation::in_log(view.snapshot(), log, 0)
    }

    /// The same without a copy of the events: they are those of `log` from index `from` on.
    #[inline]
    pub fn in_log(snapshot: Snapshot, log: Journal<Event>, from: usize) -> Observation {
        Observation {
            snapshot: Some(snapshot),
            news: News::Log(log, from),
            fields: OnceLock::new(),
        }
    }

    /// The seat's view, or the error for a payload that has none.
    pub fn view(&self) -> PyResult<View<'_>> {
        self.snapshot.as_ref().map(Snapshot::view).ok_or_else(|| {
            value_error(
                "this observation was read from a payload that holds only RiichiEnv's fields, which \
                 are too few for this; feed the game's events to RiichiEnv.observe_event() instead",
            )
        })
    }

    /// The first listed action with this meaning, which must be legal.
    pub fn listed<'py>(
        &self,
        py: Python<'py>,
        action: shiai_riichi::Action,
    ) -> PyResult<Bound<'py, Action>> {
        if let Some(choice) =
            self.choices().into_iter().find(|choice| choice.action() == Some(action))
        {
            return Action::object(py, choice);
        }
        let refusal = self.snapshot.and_then(|known| known.view().check(action).err());
        let cause = refusal
            .map_or_else(|| format!("{} cannot {action}", self.seat()), |why| why.to_string());
        Err(IllegalActionError::new_err(cause))
    }

    fn fields(&self) -> &Payload {
        self.fields.get_or_init(|| {
            let snapshot = self.snapshot.as_ref().expect("a payload brings its fields");
            Box::new(Payload::plain(&snapshot.view(), Vec::new()))
        })
    }

    #[inline]
    fn seat(&self) -> Seat {
        let stated = || Seat::ALL[usize::from(self.fields().player_id)];
        self.snapshot.as_ref().map_or_else(stated, |known| known.view().seat())
    }

    #[inline]
    fn players(&self) -> Players {
        let stated = || Players::new(self.fields().scores.len()).unwrap_or_default();
        self.snapshot.as_ref().map_or_else(stated, |known| known.view().public().players())
    }

    fn choices(&self) -> Vec<Choice> {
        let stated = || self.fields().legal_actions.clone();
        self.snapshot.as_ref().map_or_else(stated, |known| shiai_wire::choices(&known.view()))
    }

    fn lines(&self) -> Vec<String> {
        self.news.lines(self.players(), self.seat())
    }

    fn by_seat<T>(&self, value: impl Fn(&View, Seat) -> T) -> PyResult<Vec<T>> {
        let view = self.view()?;
        Ok(self.players().seats().into_iter().map(|seat| value(&view, seat)).collect())
    }

    fn marks(&self, marked: fn(Move) -> bool) -> PyResult<Vec<Vec<bool>>> {
        self.by_seat(|view, seat| view.public().river(seat).map(marked).collect())
    }
}

impl PartialEq for Observation {
    fn eq(&self, other: &Observation) -> bool {
        self.snapshot == other.snapshot
            && (self.snapshot.is_some() || self.fields() == other.fields())
            && self.lines() == other.lines()
    }
}

fn optional(ids: &[Option<TileId>]) -> Vec<Option<usize>> {
    ids.iter().map(|id| id.map(TileId::index)).collect()
}

#[pymethods]
impl Observation {
    /// What the seat may do; empty if it is not asked. A move is listed once for each physical tile
    /// that it could use.
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let mut actions = Vec::with_capacity(16);
        let mut failure = None;
        let add = |choice| match Action::object(py, choice) {
            Ok(action) => actions.push(action),
            Err(error) => failure = Some(error),
        };
        match &self.snapshot {
            Some(known) => shiai_wire::for_each_choice(&known.view(), add),
            None => self.choices().into_iter().for_each(add),
        }
        failure.map_or_else(|| PyList::new(py, actions), Err)
    }

    /// The MJAI events since the seat's last decision, as JSON strings, with hidden tiles as `?`.
    fn new_events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.news.list(py, self.players(), self.seat())
    }

    /// The legal action that an MJAI reply names, as JSON or a dict; None if there is none.
    ///
    /// `actor` and `target` are ignored, and `tsumogiri` chooses between copies of a tile.
    fn select_action_from_mjai<'py>(
        &self,
        mjai_data: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, Action>>> {
        let reply = match mjai_data.cast::<PyString>() {
            Ok(text) => text.to_str().ok().and_then(|text| serde_json::from_str(text).ok()),
            Err(_) => mjai_data.cast::<PyDict>().ok().and_then(reply),
        };
        let choice = reply.and_then(|reply| reply.select(&self.choices()));
        choice.map(|choice| Action::object(mjai_data.py(), choice)).transpose()
    }

    /// A bool array of 87 that says which action ids are legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let stated = || self.choices().iter().filter_map(Choice::action).collect::<ActionSet>();
        PyArray1::from_slice(
            py,
            &mask(self.snapshot.as_ref().map_or_else(stated, |known| known.view().legal())),
        )
    }

    /// The legal action with this id. Raises IllegalActionError, with the reason, if it is not legal.
    fn action<'py>(&self, py: Python<'py>, id: i64) -> PyResult<Bound<'py, Action>> {
        let id = bounded("an action id", id, 0..=shiai_riichi::Action::COUNT as i64 - 1)?;
        self.listed(py, shiai_riichi::Action::from_id(id).expect("the id is in range"))
    }

    /// The position as a uint8 array, from the encoder with this name or id.
    #[pyo3(signature = (name = "planes"))]
    fn features<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let (encoder, view) = (encoder(name)?, self.view()?);
        let array = PyArray2::zeros(py, encoder.shape(), false);
        encoder.encode(&view, array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    /// The chances to win and to deal in, for each discard in `legal_actions()` and in that order.
    fn odds(&self) -> PyResult<Vec<DiscardOdds>> {
        Ok(DiscardOdds::all(&self.view()?))
    }

    /// Each seat's chance of being tenpai, as far as this seat can tell; 0 for itself.
    fn tenpai_odds(&self) -> PyResult<Vec<f32>> {
        Ok(shiai_agents::Odds::of(&self.view()?).tenpai.of(self.players()).to_vec())
    }

    /// A playable game that agrees with all that this seat knows. The tiles that it has not seen are
    /// dealt at random, and a seat in riichi gets a tenpai hand.
    #[pyo3(signature = (seed = None))]
    fn sample_env(&self, seed: Option<Seed>) -> PyResult<RiichiEnv> {
        Game::sampled(&self.view()?, Seed::or_random(seed)).map(RiichiEnv).map_err(value_error)
    }

    /// The observation as RiichiEnv's base64 payload.
    fn serialize_to_base64(&self) -> String {
        if let (Some(known), News::Log(log, from)) = (&self.snapshot, &self.news) {
            let mut text = String::new();
            Payload::encode(&known.view(), &log.to_vec(*from), Dialect::Shiai, &mut text);
            return text;
        }
        let mut payload = match &self.snapshot {
            Some(known) => Payload::of(&known.view(), Vec::new()),
            None => self.fields().clone(),
        };
        payload.events = self.lines();
        payload.to_base64()
    }

    /// Reads a payload that shiai or RiichiEnv wrote, for three or four players.
    #[staticmethod]
    fn deserialize_from_base64(s: &str) -> PyResult<Observation> {
        if let Some((snapshot, events)) = Payload::skim(s) {
            let (snapshot, news) = (Some(snapshot), News::Unread(events));
            return Ok(Observation { snapshot, news, fields: OnceLock::new() });
        }
        let mut payload = Payload::from_base64(s).map_err(value_error)?;
        let (snapshot, news) =
            (payload.snapshot(), News::Text(std::mem::take(&mut payload.events)));
        let fields = if snapshot.is_some() { OnceLock::new() } else { Box::new(payload).into() };
        Ok(Observation { snapshot, news, fields })
    }

    /// The main attributes, the legal actions as dicts and the new events as JSON strings.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let (py, dict) = (this.py(), PyDict::new(this.py()));
        let names = "player_id hands melds discards dora_indicators scores riichi_declared honba \
                     riichi_sticks round_wind oya";
        names.split(' ').try_for_each(|name| dict.set_item(name, this.getattr(name)?))?;
        let actions = this
            .get()
            .choices()
            .into_iter()
            .map(|choice| Action::object(py, choice)?.get().to_dict(py));
        dict.set_item("legal_actions", actions.collect::<PyResult<Vec<_>>>()?)?;
        dict.set_item("events", this.get().new_events(py)?)?;
        Ok(dict)
    }

    /// The seat whose observation it is.
    #[getter]
    fn player_id(&self) -> usize {
        self.seat().index()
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

    /// The seat's concealed tiles in order, with a drawn tile last.
    #[getter]
    fn hand(&self) -> Vec<usize> {
        let stated = || numbers(&self.fields().hands[self.player_id()]);
        self.snapshot.as_ref().map_or_else(stated, |known| numbers(&TileId::hand(&known.view())))
    }

    /// Each seat's concealed tiles; empty for the other seats.
    #[getter]
    fn hands(&self) -> Vec<Vec<usize>> {
        self.fields().hands.iter().map(numbers).collect()
    }

    /// The tile that the seat has just drawn.
    #[getter]
    fn drawn_tile(&self) -> Option<usize> {
        let stated = || self.fields().drawn_tile;
        self.snapshot
            .as_ref()
            .map_or_else(stated, |known| TileId::drawn(&known.view()))
            .map(TileId::index)
    }

    /// Each seat's melds.
    #[getter]
    fn melds(&self) -> Vec<Vec<Meld>> {
        self.fields().melds.iter().map(|melds| melds.iter().copied().map(Meld).collect()).collect()
    }

    /// Each seat's discards in order, called ones included.
    #[getter]
    fn discards(&self) -> Vec<Vec<usize>> {
        self.fields().discards.iter().map(numbers).collect()
    }

    /// For each of `discards`, whether it was the tile just drawn. RiichiEnv's payloads leave it empty.
    #[getter]
    fn tsumogiri_flags(&self) -> Vec<Vec<bool>> {
        self.marks(Move::is_tsumogiri).unwrap_or_else(|_| self.fields().tsumogiri_flags.to_vec())
    }

    /// For each of `discards`, whether another seat called it.
    #[getter]
    fn called_flags(&self) -> PyResult<Vec<Vec<bool>>> {
        self.marks(Move::is_called)
    }

    /// The round's latest discard.
    #[getter]
    fn last_discard(&self) -> Option<usize> {
        self.fields().last_discard.map(TileId::index)
    }

    /// Each seat's latest discard from the hand.
    #[getter]
    fn last_tedashis(&self) -> Vec<Option<usize>> {
        optional(&self.fields().last_tedashis)
    }

    /// The discard with which each seat declared riichi.
    #[getter]
    fn riichi_sutehais(&self) -> Vec<Option<usize>> {
        optional(&self.fields().riichi_sutehais)
    }

    /// Whether each seat is in riichi, from its riichi discard on.
    #[getter]
    fn riichi_declared(&self) -> &[bool] {
        &self.fields().riichi_declared
    }

    /// Whether each seat's win would have ippatsu.
    #[getter]
    fn ippatsu(&self) -> PyResult<Vec<bool>> {
        self.by_seat(|view, seat| view.public().ippatsu().contains(seat))
    }

    /// How many north tiles each seat has set aside.
    #[getter]
    fn kita_counts(&self) -> PyResult<Vec<usize>> {
        self.by_seat(|view, seat| view.public().kita(seat).into())
    }

    /// The dora indicators that have been turned over.
    #[getter]
    fn dora_indicators(&self) -> Vec<usize> {
        numbers(&self.fields().dora_indicators)
    }

    /// How many more tiles can be drawn.
    #[getter]
    fn tiles_left(&self) -> PyResult<usize> {
        Ok(self.view()?.public().tiles_left())
    }

    /// Each seat's score.
    #[getter]
    fn scores(&self) -> &[i32] {
        &self.fields().scores
    }

    /// The repeat counters.
    #[getter]
    fn honba(&self) -> u16 {
        self.fields().honba
    }

    /// The riichi deposits on the table.
    #[getter]
    fn riichi_sticks(&self) -> u32 {
        self.fields().riichi_sticks
    }

    /// The round wind, from 0 for east.
    #[getter]
    fn round_wind(&self) -> u8 {
        self.fields().round_wind
    }

    /// The dealer's seat.
    #[getter]
    fn oya(&self) -> u8 {
        self.fields().oya
    }

    /// The round's number within its wind, from 0.
    #[getter]
    fn kyoku_index(&self) -> u8 {
        self.fields().kyoku_index
    }

    /// The kinds (0 to 33) that the seat waits on. On its turn, those that some legal discard leaves.
    #[getter]
    fn waits(&self) -> Vec<usize> {
        match &self.snapshot {
            Some(known) => {
                shiai_wire::waits(&known.view()).into_iter().map(|kind| kind.index()).collect()
            }
            None => self.fields().waits.iter().map(|&kind| kind.into()).collect(),
        }
    }

    /// Whether there are `waits`.
    #[getter]
    fn is_tenpai(&self) -> bool {
        !self.waits().is_empty()
    }

    /// Whether the hand, without a drawn tile, waits on a tile that the seat discarded or let by.
    #[getter]
    fn is_furiten(&self) -> PyResult<bool> {
        Ok(self.view()?.is_furiten())
    }

    /// How far the hand is from tenpai: 0 is tenpai, and -1 is complete.
    #[getter]
    fn shanten(&self) -> PyResult<i8> {
        Ok(self.view()?.private().tiles().shanten(self.players()))
    }

    /// Whether the rules count this discard as from the hand, though the seat has drawn.
    #[getter]
    fn forced_tedashi(&self) -> bool {
        self.fields().forced_tedashi
    }

    /// `new_events()` as dicts.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let events: Result<Vec<serde_json::Value>, _> =
            self.lines().iter().map(|line| serde_json::from_str(line)).collect();
        Ok(pythonize::pythonize(py, &events.map_err(value_error)?)?)
    }

    fn __repr__(&self) -> String {
        let hand = shiai_wire::hand_text(&self.fields().hands[self.player_id()], &[]);
        format!("<Observation of {}: {hand}, {} legal actions>", self.seat(), self.choices().len())
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let read = py.get_type::<Observation>().getattr("deserialize_from_base64")?;
        (read, (self.serialize_to_base64(),)).into_pyobject(py)
    }
}
