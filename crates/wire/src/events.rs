//! A seat's events as text. Nearly all are among a few thousand, whose text is made only once.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde_json::Value;
use shiai_logs::mjai::Json;
use shiai_riichi::{Action, ChiPlace, Event, Players, Seat, Tile};

/// Which fields an event has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Those of [`Json::for_seat`].
    Shiai,
    /// Only RiichiEnv's, with sorted keys: no `id` at the start, and no hands or yaku in a result.
    RiichiEnv,
}

/// One event as one seat sees it.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its JSON.
    pub json: String,
    /// That text as a JSON string, as a payload holds it.
    pub(crate) quoted: Vec<u8>,
}

impl Line {
    /// How many events have a [`common`](Self::common) text.
    pub const COMMON: usize = 4 * Line::PER_SEAT;
    /// For each tile a draw, a discard, a tsumogiri, an indicator, and from each seat the eight chis
    /// and pons; and then five events with no tile.
    const PER_SEAT: usize = (4 + 4 * 8) * Tile::COUNT + 5;

    /// A number for the text that `viewer` gets, unless the event is a kan or has more to tell.
    #[inline(always)]
    pub fn common(event: &Event, viewer: Seat) -> Option<usize> {
        let of = |row: usize, tile: Tile| 5 + row * Tile::COUNT + tile.index();
        let (seat, place) = match *event {
            Event::Draw { seat, tile } => {
                let shown = tile.filter(|_| seat == viewer);
                (seat, shown.map_or(0, |tile| of(0, tile)))
            }
            Event::Discard { seat, tile, tsumogiri } => {
                (seat, of(1 + usize::from(tsumogiri), tile))
            }
            Event::Dora { indicator } => (Seat::default(), of(3, indicator)),
            Event::Meld { seat, meld } if !meld.is_kan() => {
                let first = Action::Chi { place: ChiPlace::Low, red: false };
                let call = event.action()?.id() - first.id();
                (seat, of(4 + 8 * meld.from().index() + call, meld.tile()))
            }
            Event::Riichi { seat } => (seat, 1),
            Event::RiichiAccepted { seat } => (seat, 2),
            Event::Kita { seat } => (seat, 3),
            Event::EndRound => (Seat::default(), 4),
            _ => return None,
        };
        Some(seat.index() * Line::PER_SEAT + place)
    }
}

impl Dialect {
    /// An event without what `viewer` may not see.
    ///
    /// ```
    /// use shiai_riichi::{Event, Players, Seat};
    /// use shiai_wire::Dialect;
    ///
    /// let draw = Event::Draw { seat: Seat::ALL[1], tile: "1m".parse().ok() };
    /// let line = Dialect::RiichiEnv.line(&draw, Players::Four, Seat::ALL[0]);
    /// assert_eq!(line.json, r#"{"actor":1,"pai":"?","type":"tsumo"}"#);
    /// ```
    #[inline]
    pub fn line(self, event: &Event, players: Players, viewer: Seat) -> Cow<'static, Line> {
        static MADE: [[OnceLock<Box<Line>>; Line::COMMON]; 2] =
            [const { [const { OnceLock::new() }; Line::COMMON] }; 2];
        let make = || self.make(event, players, viewer);
        match Line::common(event, viewer) {
            Some(place) => Cow::Borrowed(MADE[self as usize][place].get_or_init(|| make().into())),
            None => Cow::Owned(make()),
        }
    }

    fn make(self, event: &Event, players: Players, viewer: Seat) -> Line {
        let whole = Json::for_seat(event, players, viewer);
        let json = match self {
            Dialect::Shiai => serde_json::to_string(&whole),
            Dialect::RiichiEnv => serde_json::to_string(&trimmed(event, whole)),
        };
        let json = json.expect("an event is valid JSON");
        // An event's text has no backslash or control character.
        let mut quoted = Vec::with_capacity(2 * json.len());
        quoted.push(b'"');
        for byte in json.bytes() {
            if byte == b'"' {
                quoted.push(b'\\');
            }
            quoted.push(byte);
        }
        quoted.push(b'"');
        Line { json, quoted }
    }
}

fn trimmed(event: &Event, whole: Json) -> Value {
    let kept: Option<&[&str]> = match event {
        Event::StartGame | Event::EndGame(_) => Some(&[]),
        Event::Win(_) => Some(&["actor", "target", "deltas", "ura_markers", "tsumo"]),
        Event::Ryukyoku(_) => Some(&["deltas", "reason"]),
        _ => None,
    };
    let mut value = serde_json::json!(whole);
    if let Value::Object(fields) = &mut value {
        fields.retain(|key, _| key == "type" || kept.is_none_or(|kept| kept.contains(&&**key)));
        fields.sort_keys();
    }
    value
}
