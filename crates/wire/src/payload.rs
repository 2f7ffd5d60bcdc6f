//! RiichiEnv's observation payload: JSON in base64.

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use shiai_riichi::{Action, ActionSet, Players, Seat, Snapshot, View};

use crate::choice::{ActionType, Choice};
use crate::ids::TileId;
use crate::layout::{Layout, MeldIds};
use crate::legal::choices;

/// An observation as RiichiEnv 0.4.11 sends it. Lists by seat are in absolute seat order.
///
/// RiichiEnv's fields leave out much that a seat knows, such as the order of discards across seats.
/// So shiai adds one field, `shiai`, which other readers ignore; see [`snapshot`](Self::snapshot).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names are RiichiEnv's")]
pub struct Payload {
    pub player_id: u8,
    /// Empty for the other seats.
    pub hands: Vec<Vec<TileId>>,
    pub melds: Vec<Vec<MeldIds>>,
    /// Called tiles stay in the river.
    pub discards: Vec<Vec<TileId>>,
    pub dora_indicators: Vec<TileId>,
    pub scores: Vec<i32>,
    pub riichi_declared: Vec<bool>,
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
    pub tsumogiri_flags: Vec<Vec<bool>>,
    pub riichi_sutehais: Vec<Option<TileId>>,
    pub last_tedashis: Vec<Option<TileId>>,
    pub last_discard: Option<TileId>,
    pub drawn_tile: Option<TileId>,
    #[serde(default)]
    pub forced_tedashi: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shiai: Option<Extension>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Extension {
    version: u32,
    /// A [`Snapshot`] in postcard's format and base64.
    #[serde(default)]
    view: String,
    #[serde(skip)]
    snapshot: Option<Snapshot>,
}

/// Text that is not a payload.
#[derive(Debug, thiserror::Error)]
pub enum BadPayload {
    /// It is longer than [`Payload::MAX_BYTES`].
    #[error("the observation has {0} bytes, past the limit of {limit}", limit = Payload::MAX_BYTES)]
    TooLong(usize),
    /// It is not base64.
    #[error("the observation is not base64: {0}")]
    Base64(#[from] base64::DecodeError),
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
        let snapshot = Some(view.snapshot());
        let stored = postcard::to_stdvec(&view.snapshot()).expect("a snapshot has a known size");
        let shiai =
            Some(Extension { version: Payload::VERSION, view: BASE64.encode(stored), snapshot });
        Payload { shiai, ..Payload::plain(view, events) }
    }

    /// The same with RiichiEnv's fields only.
    pub fn plain(view: &View, events: Vec<String>) -> Payload {
        let (public, private) = (view.public(), view.private());
        let (layout, position) = (Layout::of(public), public.position());
        let seats = || public.players().seats().into_iter();
        let own = |seat| if seat == view.seat() { TileId::hand(view).to_vec() } else { Vec::new() };
        let last = |seat: Seat, wanted: fn(shiai_riichi::Move) -> bool| {
            layout.river(seat).rfind(|discard| wanted(discard.made)).map(|discard| discard.id)
        };
        let waits = private.waits().when(private.drawn().is_none());
        let discards = view.legal() & ActionSet::DISCARDS;
        Payload {
            player_id: view.seat().index() as u8,
            hands: seats().map(own).collect(),
            melds: seats().map(|seat| layout.melds[seat].to_vec()).collect(),
            discards: seats().map(|seat| layout.river(seat).map(|d| d.id).collect()).collect(),
            dora_indicators: layout.indicators.to_vec(),
            scores: seats().map(|seat| position.scores[seat].0).collect(),
            riichi_declared: seats().map(|seat| public.riichi().contains(seat)).collect(),
            legal_actions: choices(view),
            events,
            honba: position.honba,
            riichi_sticks: position.sticks.into(),
            round_wind: position.round.wind as u8,
            oya: public.dealer().index() as u8,
            kyoku_index: public.dealer().index() as u8,
            waits: waits.into_iter().map(|kind| kind.index() as u8).collect(),
            is_tenpai: !waits.is_empty(),
            tsumogiri_flags: seats().map(|_| Vec::new()).collect(),
            riichi_sutehais: seats().map(|seat| last(seat, |made| made.is_riichi())).collect(),
            last_tedashis: seats().map(|seat| last(seat, |made| !made.is_tsumogiri())).collect(),
            last_discard: layout.discards.last().map(|discard| discard.id),
            drawn_tile: TileId::drawn(view),
            forced_tedashi: public.rules().dealer_first_discard_is_tedashi
                && public.moves().is_empty()
                && !discards.is_empty()
                && !discards.contains(Action::Tsumogiri),
            shiai: None,
        }
    }

    /// The text that goes on the wire.
    pub fn to_base64(&self) -> String {
        let mut json = Vec::with_capacity(4096);
        serde_json::to_writer(&mut json, self).expect("a payload is valid JSON");
        BASE64.encode(json)
    }

    /// Reads a payload of shiai's or RiichiEnv's, for three or four players.
    pub fn from_base64(text: &str) -> Result<Payload, BadPayload> {
        if text.len() > Payload::MAX_BYTES {
            return Err(BadPayload::TooLong(text.len()));
        }
        let mut payload: Payload = serde_json::from_slice(&BASE64.decode(text.trim())?)?;
        payload.check_seats()?;
        payload.shiai.take_if(|extension| extension.version != Payload::VERSION);
        if let Some(Extension { view, snapshot, .. }) = &mut payload.shiai {
            let read = BASE64.decode(view).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
            *snapshot = Some(read.ok_or(BadPayload::Extension)?);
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
        self.shiai.as_ref()?.snapshot
    }
}
