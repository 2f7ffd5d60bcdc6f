//! Proposals for the search, from a server that speaks OpenAI's chat completions.

use std::time::Duration;

use serde_json::json;

use super::service::{Access, Service};
use crate::tune::Adviser;
use crate::{Error, Result};

/// The longest answer, in tokens.
const MAX_TOKENS: usize = 4096;

/// A chat model behind `POST /chat/completions`.
pub struct Chat(Service);

impl Chat {
    /// Checks the address, which usually ends in `/v1`. Nothing is sent yet.
    pub fn new(access: Access) -> Result<Chat> {
        Service::new(access, "/chat/completions", Duration::MAX).map(Chat)
    }
}

impl Adviser for Chat {
    fn advise(&self, task: &str, case: &str) -> Result<String> {
        let Chat(service) = self;
        let body = json!({
            "model": service.access.model,
            "messages": [{"role": "system", "content": task}, {"role": "user", "content": case}],
            "max_completion_tokens": MAX_TOKENS,
        });
        let (reply, _) = service.call(&body.to_string(), MAX_TOKENS, "total_tokens")?;
        let text = reply["choices"][0]["message"]["content"].as_str();
        let text = text.ok_or_else(|| Error::Model(service.says("the reply holds no message")))?;
        Ok(service.without_key(text))
    }
}
