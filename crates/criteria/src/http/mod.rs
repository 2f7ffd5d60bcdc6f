//! Paid models behind an HTTP address.

mod chat;
mod jev;
mod service;

pub use chat::Chat;
pub use jev::Jev;
pub use service::Access;
