//! An agent in one game of an arena. It follows the event stream, which every arena sends alike.

use serde_json::value::RawValue;
use serde_json::{Value, json};
use shiai_agents::{Entrant, Fault, Player};
use shiai_logs::mjai::{ActionJson, Stream, read_action};
use shiai_riichi::{Action, Event, PerSeat, Points, Position, View};

use super::frame::Frame;
use super::report::Played;
use crate::secret::random;

pub struct Seated<'a> {
    agent: &'a Entrant,
    /// From the first deal on, which tells three players from four.
    player: Option<Player>,
    stream: Stream,
    /// Whether an event of this round made no sense, so that the view cannot be trusted.
    astray: bool,
    broke_down: bool,
    played: Played,
}

impl<'a> Seated<'a> {
    pub fn new(agent: &'a Entrant, start: &Frame) -> Seated<'a> {
        let (game_uuid, wall_commitment) = (start.game_uuid.clone(), start.wall_commitment.clone());
        let played =
            Played { game_uuid, wall_commitment, seat: 0, rank: 0, scores: Vec::new(), faults: 0 };
        Seated {
            agent,
            player: None,
            stream: Stream::default(),
            astray: false,
            broke_down: false,
            played,
        }
    }

    /// Takes a frame that may be a game event.
    pub fn follow(&mut self, frame: &str) -> Option<Fault> {
        let events = match self.stream.push(frame) {
            Ok(events) => events.to_vec(),
            // Arenas may add types of frame.
            Err(error) if error.is_unknown_type() => return None,
            Err(error) => {
                self.astray = true;
                return Some(Fault::new(format_args!(
                    "the arena's events cannot be followed: {error}"
                )));
            }
        };
        for event in &events {
            if let (Event::StartRound(_), Some(seat)) = (event, self.stream.seat()) {
                self.astray = false;
                self.player.get_or_insert_with(|| {
                    let rules = *self.stream.tracker().public().rules();
                    let mut player = self.agent.sit(rules, seat, u64::from_le_bytes(random()));
                    player.observe(&Event::StartGame);
                    player
                });
            }
            self.player.iter_mut().for_each(|player| player.observe(event));
        }
        None
    }

    /// The reply to a request. It is always one that the arena lists, so it is never a chombo.
    pub fn answer(&mut self, request: &Frame) -> (String, Option<Fault>) {
        let listed = request.possible_actions.as_deref().unwrap_or_default();
        let view = self.stream.own_view().filter(|view| !self.astray && !view.legal().is_empty());
        let chosen = view.zip(self.player.as_mut()).map(|(view, player)| {
            let action = player.decide(&view)?.action;
            let reply = if_listed(&view, action, listed);
            reply.ok_or_else(|| Fault::new(format_args!("the arena does not offer to {action}")))
        });
        let (mut reply, fault) = match chosen {
            Some(Ok(reply)) => (reply, None),
            Some(Err(fault)) => (idle(listed), Some(fault)),
            None => {
                (idle(listed), Some(Fault::new("the arena asks where the rules give no choice")))
            }
        };
        if let Some(id) = request.request_id {
            reply["request_id"] = json!(id);
        }
        (reply.to_string(), fault)
    }

    /// Counts a fault, and tells whether it is worth reporting.
    pub fn count(&mut self, fault: &Fault) -> bool {
        self.played.faults += 1;
        self.broke_down |= fault.lasting;
        self.played.faults == 1 || fault.lasting
    }

    /// Takes `end_game`, which may have no scores. Returns the game, and whether the agent broke down.
    pub fn finish(&mut self, frame: &str, scores: Option<Vec<Points>>) -> (Played, bool) {
        self.follow(frame);
        self.player.iter_mut().for_each(Player::leave);
        let (public, seat) =
            (self.stream.tracker().public(), self.stream.seat().unwrap_or_default());
        let players = public.players();
        let scores = match scores.filter(|scores| scores.len() >= players.count()) {
            Some(scores) => PerSeat::from_fn(players, |seat| scores[seat.index()]),
            None => public.position().standings(public.rules()).scores,
        };
        let rank = Position { scores, ..Position::default() }.ranks(players)[seat];
        let (seat, scores) = (seat.index().min(players.count() - 1), scores.of(players).to_vec());
        (Played { seat, rank, scores, ..self.played.clone() }, self.broke_down)
    }
}

/// The action as MJAI, if the arena lists it.
fn if_listed(view: &View, action: Action, listed: &[&RawValue]) -> Option<Value> {
    // The list does not tell a tsumogiri from another copy of the tile.
    let plain = view.discarded_by(action).and_then(|tile| view.discard_of(tile)).unwrap_or(action);
    let is_it = |entry: &&RawValue| read_action(view, entry.get()) == Ok(plain);
    let is_listed = listed.is_empty() || listed.iter().any(is_it);
    ActionJson::new(view, action).ok().filter(|_| is_listed).map(|reply| json!(reply))
}

/// A pass, or else the last discard, which is the tile just drawn.
fn idle(listed: &[&RawValue]) -> Value {
    let listed =
        listed.iter().flat_map(|entry| entry.get().parse::<Value>()).filter(Value::is_object);
    let idleness = |entry: &Value| (entry["type"] == "none", entry["type"] == "dahai");
    listed.max_by_key(idleness).unwrap_or_else(|| json!({"type": "none"}))
}
