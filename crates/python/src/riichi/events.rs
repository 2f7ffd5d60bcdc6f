//! MJAI in Python's terms: the events that an observation holds, and a bot's replies.

use std::sync::OnceLock;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use pythonize::pythonize;
use shiai_logs::mjai::Json;
use shiai_riichi::{Event, Players, Seat, Tile};
use shiai_wire::{ActionType, Dialect, Journal, Line, Reply};

use crate::errors::value_error;

/// What happened since a seat's last decision.
pub enum News {
    /// The end of a game's log, from this index on. Nothing in it is hidden yet.
    Log(Journal<Event>, usize),
    /// The events of a payload.
    Text(Vec<String>),
    /// The same as the JSON that shiai wrote, which few agents ever ask to have read.
    Unread(Vec<u8>),
}

static SHARED: [OnceLock<Py<PyString>>; Line::COMMON] = [const { OnceLock::new() }; Line::COMMON];

impl News {
    /// Each event as the seat sees it, in JSON.
    pub fn lines(&self, players: Players, seat: Seat) -> Vec<String> {
        match self {
            News::Log(log, from) => {
                let line = |event| Dialect::Shiai.line(event, players, seat).json.clone();
                log.to_vec(*from).iter().map(line).collect()
            }
            News::Text(lines) => lines.clone(),
            News::Unread(json) => serde_json::from_slice(json).unwrap_or_default(),
        }
    }

    /// The same for Python, which shares the strings of common events.
    pub fn list<'py>(
        &self,
        py: Python<'py>,
        players: Players,
        viewer: Seat,
    ) -> PyResult<Bound<'py, PyList>> {
        let News::Log(log, from) = self else {
            return PyList::new(py, self.lines(players, viewer));
        };
        // The log is locked meanwhile, so this neither runs Python's code nor lets go of the GIL.
        let line = |event: &Event| {
            let shared = Line::common(event, viewer).map(|place| &SHARED[place]);
            if let Some(text) = shared.and_then(OnceLock::get) {
                return text.bind(py).clone();
            }
            let mut json = Vec::with_capacity(512);
            Json::for_seat(event, players, viewer).write(&mut json);
            let text = PyString::from_bytes(py, &json).expect("JSON is UTF-8");
            shared.inspect(|shared| _ = shared.set(text.clone().unbind()));
            text
        };
        let mut lines = Vec::with_capacity(log.len().saturating_sub(*from));
        log.read(*from, &mut |events| lines.extend(events.iter().map(line)));
        PyList::new(py, lines)
    }
}

/// The dict that `json.loads` would make of an event's `json`.
pub fn event_dict<'py>(py: Python<'py>, event: &Event, json: Json) -> PyResult<Bound<'py, PyAny>> {
    Ok(match event {
        // Its yaku are pairs, which would otherwise become tuples.
        Event::Win(_) => pythonize(py, &serde_json::to_value(json).map_err(value_error)?)?,
        _ => pythonize(py, &json)?,
    })
}

/// The reply in a dict, if it is one. It reads four keys, where serde would copy them all first.
pub fn reply(dict: &Bound<'_, PyDict>) -> Option<Reply<'static>> {
    let py = dict.py();
    let field = |key| dict.get_item(key).ok().flatten().filter(|value| !value.is_none());
    let tile = |name: Bound<'_, PyAny>| name.extract::<&str>().ok()?.parse::<Tile>().ok();
    let name = field(intern!(py, "type"))?;
    let r#type = ActionType::named(name.extract().ok()?)?.mjai().into();
    let mut reply = Reply { r#type, ..Reply::default() };
    if let Some(name) = field(intern!(py, "pai")).or_else(|| field(intern!(py, "tile"))) {
        reply.pai = Some(tile(name)?);
    }
    if let Some(names) = field(intern!(py, "consumed")) {
        for name in names.try_iter().ok()? {
            reply.consumed.try_push(tile(name.ok()?)?).is_none().then_some(())?;
        }
    }
    reply.tsumogiri =
        field(intern!(py, "tsumogiri")).map(|flag| flag.extract()).transpose().ok()?;
    Some(reply)
}
