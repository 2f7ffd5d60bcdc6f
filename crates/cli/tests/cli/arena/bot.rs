//! A bot that a test steers frame by frame.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use super::home::Arena;

pub struct Bot {
    pub socket: WebSocket<TcpStream>,
    /// Every frame so far.
    pub seen: Vec<Value>,
}

/// A pass, or else the discard of the last tile.
pub fn idle(request: &Value) -> Value {
    let listed = request["possible_actions"].as_array().unwrap().iter();
    listed.max_by_key(|entry| (entry["type"] == "none", entry["type"] == "dahai")).unwrap().clone()
}

pub fn with_id(mut reply: Value, request: &Value) -> Value {
    reply["request_id"] = request["request_id"].clone();
    reply
}

impl Arena {
    pub fn connect(&self, path: &str, token: &str) -> Bot {
        let mut request = format!("ws://{}/ws/{path}", self.address).into_client_request().unwrap();
        if !token.is_empty() {
            request
                .headers_mut()
                .insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        Bot { socket: tungstenite::client(request, stream).unwrap().0, seen: Vec::new() }
    }

    /// The error that a connection gets first of all.
    #[track_caller]
    pub fn refusal(&self, path: &str, token: &str) -> String {
        let mut bot = self.connect(path, token);
        let error = bot.next().unwrap();
        assert_eq!((&error["type"], bot.next()), (&json!("error"), None));
        error["error"].as_str().unwrap().into()
    }

    pub fn terminate(&self) {
        let kill = format!("kill -s TERM {}", self.process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Bot {
    /// The next frame, which must be compact and have sorted keys.
    pub fn next(&mut self) -> Option<Value> {
        loop {
            match self.socket.read().ok()? {
                Message::Text(text) => {
                    let mut frame: Value = text.parse().unwrap();
                    frame.as_object_mut().unwrap().sort_keys();
                    assert_eq!(frame.to_string(), *text);
                    self.seen.push(frame.clone());
                    return Some(frame);
                }
                Message::Close(_) => return None,
                _ => {}
            }
        }
    }

    #[track_caller]
    pub fn until(&mut self, kind: &str) -> Value {
        let found = std::iter::from_fn(|| self.next()).find(|frame| frame["type"] == kind);
        found.unwrap_or_else(|| panic!("no {kind} came; the last frame was {:?}", self.seen.last()))
    }

    pub fn send(&mut self, reply: impl ToString) {
        let _ = self.socket.send(Message::text(reply.to_string()));
    }

    /// Sends a reply, and returns the next ack.
    pub fn reply(&mut self, reply: impl ToString) -> Value {
        self.send(reply);
        self.until("action_ack")
    }

    /// Plays until the arena closes the socket, and returns the last frame.
    pub fn play(&mut self, mut choose: impl FnMut(&Value) -> Value) -> Value {
        while let Some(frame) = self.next() {
            if frame["type"] == "request_action" {
                self.send(choose(&frame));
            }
        }
        self.seen.last().unwrap().clone()
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.seen.iter().filter(move |frame| frame["type"] == kind)
    }

    /// Its game's path under `/api/v1`.
    pub fn game(&self) -> String {
        format!("/games/{}", self.seen[0]["game_uuid"].as_str().unwrap())
    }
}
