//! A bot that has been let in, and the reasons why one is not.

use tokio::sync::OwnedSemaphorePermit;
use tungstenite::protocol::frame::coding::CloseCode;

use super::link::Link;
use crate::metrics::{Counted, Metrics};
use crate::store::{Bot, Visit};

/// A bot that has been let in.
pub struct Guest {
    pub bot: Bot,
    pub link: Link,
    pub pass: Pass,
}

/// What a bot holds while it is in.
pub struct Pass {
    pub token_hash: String,
    pub _visit: Visit,
    pub _counted: Counted,
    pub permit: OwnedSemaphorePermit,
}

impl Pass {
    /// Lets the bot connect again. The permit is for the time that its socket takes to close.
    pub fn leave(self) -> OwnedSemaphorePermit {
        self.permit
    }
}

/// Why a bot is not let in. Clients give up on a text with "token" or "inactive", and retry on others.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the token is missing; send the header Authorization: Bearer TOKEN")]
    NoToken,
    #[error("invalid token: it is unknown, or has been rotated or retired")]
    BadToken,
    #[error("the bot is inactive: it has to pass a game at /ws/validate first")]
    Pending,
    #[error("the bot is already queued or playing")]
    Duplicate,
    #[error("the arena is full; try again later")]
    Full,
    #[error("the arena's database is away; try again later")]
    Outage,
    #[error("the arena is stopping; try again later")]
    Stopping,
}

impl Refusal {
    pub async fn send(self, metrics: &Metrics, link: Link) {
        let (cause, code) = match self {
            Refusal::NoToken | Refusal::BadToken => ("unauthorized", CloseCode::Policy),
            Refusal::Pending => ("pending", CloseCode::Policy),
            Refusal::Duplicate => ("duplicate", CloseCode::Policy),
            Refusal::Full => ("full", CloseCode::Again),
            Refusal::Outage => ("outage", CloseCode::Again),
            Refusal::Stopping => ("stopping", CloseCode::Restart),
        };
        metrics.refusals.get_or_create(&[("cause", cause)]).inc();
        link.refuse(&self.to_string(), code).await;
    }
}
