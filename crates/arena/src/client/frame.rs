//! What an arena sends.

use serde::Deserialize;
use serde_json::value::RawValue;
use shiai_riichi::Points;

/// The fields that the client reads of any frame.
#[derive(Deserialize)]
pub struct Frame<'a> {
    #[serde(default)]
    pub r#type: &'a str,
    pub error: Option<String>,
    pub game_uuid: Option<String>,
    pub wall_commitment: Option<String>,
    #[serde(borrow)]
    pub request_id: Option<&'a RawValue>,
    #[serde(borrow)]
    pub possible_actions: Option<Vec<&'a RawValue>>,
    pub status: Option<&'a str>,
    reason: Option<String>,
    message: Option<String>,
    pub passed: Option<bool>,
    pub scores: Option<Vec<Points>>,
}

impl Frame<'_> {
    pub fn why(&self) -> String {
        printable(
            self.reason.as_ref().or(self.message.as_ref()).map_or("no reason is given", |why| why),
        )
    }
}

/// An arena's words, without what steers a terminal.
pub fn printable(text: &str) -> String {
    text.chars().take(1000).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
