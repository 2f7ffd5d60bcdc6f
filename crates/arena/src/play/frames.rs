//! The frames that are not game events. Like RiichiLab's, they are compact and their keys sorted.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};
use shiai_riichi::{Event, Points, Seat, View};
use shiai_wire::{Dialect, Payload};

pub fn error(text: &str) -> String {
    json!({"error": text, "type": "error"}).to_string()
}

pub fn start_game(uuid: &str, seat: Seat, commitment: &str) -> String {
    let id = seat.index();
    json!({"game_uuid": uuid, "id": id, "type": "start_game", "wall_commitment": commitment})
        .to_string()
}

pub fn end_game(scores: &[Points]) -> String {
    json!({"scores": scores, "type": "end_game"}).to_string()
}

pub fn validation_result(failure: Option<&str>) -> String {
    match failure {
        None => json!({"passed": true, "type": "validation_result"}),
        Some(why) => {
            json!({"message": why, "passed": false, "reason": why, "type": "validation_result"})
        }
    }
    .to_string()
}

/// `news` are the events since the seat's last request.
pub fn request_action(
    view: &View,
    news: &[Event],
    id: u32,
    grace_ms: u32,
    bank_ms: u32,
) -> Vec<u8> {
    let mut frame = Vec::with_capacity(6144);
    frame.extend_from_slice(br#"{"observation":""#);
    let choices = Payload::encode(view, news, Dialect::RiichiEnv, &mut frame);
    frame.extend_from_slice(br#"","possible_actions":["#);
    for choice in choices {
        choice.write_mjai(&mut frame);
        frame.push(b',');
    }
    frame.pop();
    let deadline_ms = u64::from(grace_ms) + u64::from(bank_ms);
    let _ = write!(
        frame,
        r#"],"request_id":{id},"time":{{"bank_ms":{bank_ms},"deadline_ms":{deadline_ms},"grace_ms":{grace_ms}}},"type":"request_action"}}"#
    );
    frame
}

/// An `action_ack`.
#[derive(Default, Serialize)]
pub struct Ack<'a> {
    /// The default move that was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempted: Option<Value>,
    pub bank_consumed_ms: u32,
    pub bank_ms: u32,
    pub elapsed_ms: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub legal_types: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
    pub request_id: u32,
    pub status: Status,
    pub r#type: &'static str,
}

impl Ack<'_> {
    pub fn json(self) -> Vec<u8> {
        let whole = Ack { message: self.reason, r#type: "action_ack", ..self };
        serde_json::to_vec(&whole).expect("an ack is valid JSON")
    }
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(into = "&str")]
pub enum Status {
    #[default]
    Accepted,
    Rejected,
    Unparseable,
    Stale,
    Defaulted,
}

impl Status {
    pub const NAMES: [&str; 5] = ["accepted", "rejected", "unparseable", "stale", "defaulted"];
}

impl From<Status> for &str {
    fn from(status: Status) -> &'static str {
        Status::NAMES[status as usize]
    }
}
