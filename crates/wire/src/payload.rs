//! RiichiEnv's observation payload: JSON in base64.

use std::cell::Cell;

use base64_simd::{AppendBase64Encode, STANDARD as BASE64};
use memchr::memmem;
use serde::Deserialize;
use shiai_riichi::{Action, ActionSet, Event, Players, Seat, Snapshot, View};
use tinyvec::{ArrayVec, TinyVec};
use xxhash_rust::xxh3::xxh3_64;

use crate::choice::{ActionType, Choice};
use crate::events::Dialect;
use crate::ids::{HandIds, TileId};
use crate::layout::{Layout, MeldIds};
use crate::legal::choices;
use crate::put::{Name, Put, fields, list};

/// A list with an entry for each seat.
type BySeat<T> = ArrayVec<[T; 4]>;

#[inline(always)]
fn by_seat<T: Default>(entries: [T; 4], seats: usize) -> BySeat<T> {
    ArrayVec::from_array_len(entries, seats)
}

/// An observation as RiichiEnv 0.4.11 sends it. Lists by seat are in absolute seat order.
///
/// RiichiEnv's fields leave out much that a seat knows, such as the order of discards across seats.
/// So shiai adds one field, `shiai`, which other readers ignore; see [`snapshot`](Self::snapshot).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[allow(missing_docs, reason = "the names are RiichiEnv's")]
pub struct Payload {
    pub player_id: u8,
    /// Empty for the other seats.
    pub hands: BySeat<HandIds>,
    pub melds: BySeat<ArrayVec<[MeldIds; 4]>>,
    /// Called tiles stay in the river.
    pub discards: BySeat<TinyVec<[TileId; 28]>>,
    pub dora_indicators: ArrayVec<[TileId; 5]>,
    pub scores: BySeat<i32>,
    pub riichi_declared: BySeat<bool>,
    #[serde(rename = "_legal_actions")]
    pub legal_actions: Vec<Choice>,
    /// The MJAI events since the seat's last decision.
    pub events: Vec<String>,
    pub honba: u16,
    pub riichi_sticks: u32,
    pub round_wind: u8,
    pub oya: u8,
    pub kyoku_index: u8,
    /// Kinds; empty on the seat's own turn.
    pub waits: Vec<u8>,
    pub is_tenpai: bool,
    /// Empty for each seat, as RiichiEnv leaves it. Models trained there have never seen it filled.
    pub tsumogiri_flags: BySeat<Vec<bool>>,
    pub riichi_sutehais: BySeat<Option<TileId>>,
    pub last_tedashis: BySeat<Option<TileId>>,
    pub last_discard: Option<TileId>,
    pub drawn_tile: Option<TileId>,
    #[serde(default)]
    pub forced_tedashi: bool,
    #[serde(default)]
    shiai: Option<Extension>,
    #[serde(skip)]
    snapshot: Option<Box<Snapshot>>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Extension {
    version: u32,
    /// A [`Snapshot`] in postcard's format and base64.
    #[serde(default)]
    view: String,
}

thread_local! {
    /// The buffer of the last payload's JSON, which is too large for the allocator's fast path.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

const EVENTS: &[u8] = br#","events":"#;
/// How shiai's field begins, up to the view.
const EXTENSION: &[u8] = br#","shiai":{"version":1,"view":""#;

/// How a payload of shiai's ends: with a hash of all before, which shows that it is as written.
fn ending(json: &[u8]) -> [u8; 30] {
    let mut ending = *br#"","check":"0000000000000000"}}"#;
    let hash = xxh3_64(json);
    for (nth, digit) in ending[11..27].iter_mut().enumerate() {
        *digit = b"0123456789abcdef"[(hash >> (60 - 4 * nth)) as usize & 15];
    }
    ending
}

fn stored_view(base64: &[u8]) -> Option<Snapshot> {
    postcard::from_bytes(&BASE64.decode_to_vec(base64).ok()?).ok()
}

/// Text that is not a payload.
#[derive(Debug, thiserror::Error)]
pub enum BadPayload {
    /// It is longer than [`Payload::MAX_BYTES`].
    #[error("the observation has {0} bytes, past the limit of {limit}", limit = Payload::MAX_BYTES)]
    TooLong(usize),
    /// It is not base64.
    #[error("the observation is not base64")]
    Base64,
    /// A field is missing or of the wrong type.
    #[error("the observation's JSON is unfit: {0}")]
    Json(#[from] serde_json::Error),
    /// A field does not fit the number of players.
    #[error("the observation's {0} does not fit a table of three or four players")]
    Seats(&'static str),
    /// shiai's own field is damaged.
    #[error("the observation's \"shiai\" field is damaged")]
    Extension,
}

impl Payload {
    /// The longest text that is read. Real payloads have a few thousand bytes.
    pub const MAX_BYTES: usize = 16 << 20;
    /// The version of the `shiai` field. One of another version is ignored.
    const VERSION: u32 = 1;

    /// What a seat sees, with its `events` since its last decision.
    pub fn of(view: &View, events: Vec<String>) -> Payload {
        Payload { snapshot: Some(Box::new(view.snapshot())), ..Payload::plain(view, events) }
    }

    /// The same with RiichiEnv's fields only.
    pub fn plain(view: &View, events: Vec<String>) -> Payload {
        let (public, private) = (view.public(), view.private());
        let (layout, position) = (Layout::of(public), public.position());
        let (mut hands, mut rivers) = (
            [HandIds::new(); 4],
            [const { TinyVec::Inline(ArrayVec::from_array_empty([TileId::FIRST; 28])) }; 4],
        );
        hands[view.seat().index()] = TileId::hand(view);
        let [mut riichi_sutehais, mut last_tedashis] = [[None; 4]; 2];
        for discard in &layout.discards {
            let (seat, id) = (discard.made.seat().index(), discard.id);
            rivers[seat].push(id);
            last_tedashis[seat] =
                [Some(id), last_tedashis[seat]][usize::from(discard.made.is_tsumogiri())];
            if discard.made.is_riichi() {
                riichi_sutehais[seat] = Some(id);
            }
        }
        let seats = public.players().count();
        let waits = private.waits().when(private.drawn().is_none());
        let discards = view.legal() & ActionSet::DISCARDS;
        Payload {
            player_id: view.seat().index() as u8,
            hands: by_seat(hands, seats),
            melds: by_seat(layout.melds.0, seats),
            discards: by_seat(rivers, seats),
            dora_indicators: layout.indicators,
            scores: by_seat(position.scores.0.map(|score| score.0), seats),
            riichi_declared: by_seat(Seat::ALL.map(|seat| public.riichi().contains(seat)), seats),
            legal_actions: choices(view),
            events,
            honba: position.honba,
            riichi_sticks: position.sticks.into(),
            round_wind: position.round.wind as u8,
            oya: public.dealer().index() as u8,
            kyoku_index: public.dealer().index() as u8,
            waits: waits.into_iter().map(|kind| kind.index() as u8).collect(),
            is_tenpai: !waits.is_empty(),
            tsumogiri_flags: by_seat(Default::default(), seats),
            riichi_sutehais: by_seat(riichi_sutehais, seats),
            last_tedashis: by_seat(last_tedashis, seats),
            last_discard: layout.discards.last().map(|discard| discard.id),
            drawn_tile: TileId::drawn(view),
            forced_tedashi: public.rules().dealer_first_discard_is_tedashi
                && public.moves().is_empty()
                && !discards.is_empty()
                && !discards.contains(Action::Tsumogiri),
            shiai: None,
            snapshot: None,
        }
    }

    /// The text that goes on the wire.
    pub fn to_base64(&self) -> String {
        BASE64.encode_to_string(self.json(self.snapshot.as_deref(), |out| self.events.put(out)))
    }

    /// Appends the text of [`of`](Self::of) to a `String` or bytes, for `events` from which
    /// nothing is hidden yet. Returns the legal actions.
    pub fn encode(
        view: &View,
        events: &[Event],
        dialect: Dialect,
        out: &mut impl AppendBase64Encode,
    ) -> Vec<Choice> {
        let (payload, players) = (Payload::plain(view, Vec::new()), view.public().players());
        let json = payload.json(Some(&view.snapshot()), |out| {
            list(events, out, |event, out| {
                out.extend_from_slice(&dialect.line(event, players, view.seat()).quoted)
            })
        });
        BASE64.encode_append(&json, out);
        SPARE.set(json);
        payload.legal_actions
    }

    fn json(&self, snapshot: Option<&Snapshot>, events: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut json = SPARE.take();
        json.clear();
        json.reserve(4096);
        let out = &mut json;
        fields!(out, {
            "player_id": self.player_id,
            "hands": self.hands,
            "melds": self.melds,
            "discards": self.discards,
            "dora_indicators": self.dora_indicators,
            "scores": self.scores,
            "riichi_declared": self.riichi_declared,
            "_legal_actions": self.legal_actions,
        });
        out.extend_from_slice(EVENTS);
        events(out);
        fields!(out,
            "honba": self.honba,
            "riichi_sticks": self.riichi_sticks,
            "round_wind": self.round_wind,
            "oya": self.oya,
            "kyoku_index": self.kyoku_index,
            "waits": self.waits,
            "is_tenpai": self.is_tenpai,
            "tsumogiri_flags": self.tsumogiri_flags,
            "riichi_sutehais": self.riichi_sutehais,
            "last_tedashis": self.last_tedashis,
            "last_discard": self.last_discard,
            "drawn_tile": self.drawn_tile,
            "forced_tedashi": self.forced_tedashi,
        );
        match snapshot {
            None => out.push(b'}'),
            Some(snapshot) => {
                let mut room = [0; 1024];
                let stored =
                    postcard::to_slice(snapshot, &mut room).expect("a round has few moves");
                out.extend_from_slice(EXTENSION);
                BASE64.encode_append(stored, out);
                let ending = ending(out);
                out.extend_from_slice(&ending);
            }
        }
        json
    }

    /// The view of a payload that is exactly as shiai wrote it, and the JSON of its `events`. The
    /// other fields follow from the view, so they are not read. Any other text needs
    /// [`from_base64`](Self::from_base64).
    pub fn skim(text: &str) -> Option<(Snapshot, Vec<u8>)> {
        let mut whole = SPARE.take();
        whole.clear();
        BASE64
            .decode_append(Some(text).filter(|text| text.len() <= Payload::MAX_BYTES)?, &mut whole)
            .ok()?;
        let (json, _) = whole.split_last_chunk().filter(|(json, end)| **end == ending(json))?;
        let (before, view) = json.split_at(memchr::memrchr(b'"', json)? + 1);
        let events =
            &before[memmem::find(before.strip_suffix(EXTENSION)?, EVENTS)? + EVENTS.len()..];
        let read = (stored_view(view)?, events[..memmem::find(events, br#","honba":"#)?].to_vec());
        SPARE.set(whole);
        Some(read)
    }

    /// Reads a payload of shiai's or RiichiEnv's, for three or four players.
    pub fn from_base64(text: &str) -> Result<Payload, BadPayload> {
        if text.len() > Payload::MAX_BYTES {
            return Err(BadPayload::TooLong(text.len()));
        }
        let json = BASE64.decode_to_vec(text.trim()).or(Err(BadPayload::Base64))?;
        let mut payload: Payload = serde_json::from_slice(&json)?;
        payload.check_seats()?;
        if let Some(Extension { version: Payload::VERSION, view }) = payload.shiai.take() {
            payload.snapshot =
                Some(stored_view(view.as_bytes()).ok_or(BadPayload::Extension)?.into());
        }
        let snapshot = payload.snapshot();
        let drawn = payload.drawn_tile.filter(|_| !payload.forced_tedashi);
        for choice in &mut payload.legal_actions {
            choice.consume_tiles.sort_unstable();
            choice.no_reds = snapshot.is_some_and(|known| !known.view().public().rules().red_fives);
            if choice.action_type == ActionType::Discard {
                choice.tsumogiri = Some(drawn.is_some() && choice.tile == drawn);
            }
        }
        Ok(payload)
    }

    fn check_seats(&self) -> Result<(), BadPayload> {
        let count = self.scores.len();
        let fields = [
            ("scores", Players::new(count).is_some()),
            ("player_id", usize::from(self.player_id) < count),
            ("oya", usize::from(self.oya) < count),
            ("hands", self.hands.len() == count),
            ("melds", self.melds.len() == count),
            ("discards", self.discards.len() == count),
            ("riichi_declared", self.riichi_declared.len() == count),
            ("tsumogiri_flags", self.tsumogiri_flags.len() == count),
            ("riichi_sutehais", self.riichi_sutehais.len() == count),
            ("last_tedashis", self.last_tedashis.len() == count),
        ];
        fields.iter().find(|field| !field.1).map_or(Ok(()), |field| Err(BadPayload::Seats(field.0)))
    }

    /// All that the seat knows, if shiai wrote the payload.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.snapshot.as_deref().copied()
    }
}

impl Put for Choice {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        #[rustfmt::skip]
        const NAMES: [&str; 12] = [
            "Discard", "Chi", "Pon", "Daiminkan", "Ron", "Riichi", "Tsumo", "Pass", "Ankan", "Kakan",
            "KyushuKyuhai", "Kita",
        ];
        // Most are discards, and a text of known length is copied faster.
        match self.action_type {
            ActionType::Discard => fields!(out, { "action_type": Name("Discard") }),
            other => fields!(out, { "action_type": Name(NAMES[other as usize]) }),
        }
        fields!(out, "tile": self.tile, "consume_tiles": self.consume_tiles, "actor": self.actor);
        out.push(b'}');
    }
}

impl Put for MeldIds {
    fn put(&self, out: &mut Vec<u8>) {
        fields!(out, {
            "meld_type": Name(["Chi", "Pon", "Daiminkan", "Ankan", "Kakan"][self.meld_type as usize]),
            "tiles": self.tiles,
            "opened": self.opened,
            "from_who": self.from_who,
            "called_tile": self.called_tile,
        });
        out.push(b'}');
    }
}
