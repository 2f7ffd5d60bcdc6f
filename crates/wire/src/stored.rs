//! The bytes in which objects are pickled: a version, and then postcard's format.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// It rises with any change to a stored type, the rules' options included.
const VERSION: u8 = 1;

/// Bytes that [`restore`] cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadState {
    /// Another release wrote them.
    #[error("the saved state has version {0}, and this shiai reads version {VERSION}")]
    Version(u8),
    /// They are cut short or altered.
    #[error("the saved state is damaged")]
    Damaged,
}

/// The bytes of a value.
pub fn store(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, vec![VERSION]).expect("stored types have a known size")
}

/// The value that [`store`] was given.
pub fn restore<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, BadState> {
    match bytes {
        [VERSION, rest @ ..] => postcard::from_bytes(rest).map_err(|_| BadState::Damaged),
        [version, ..] => Err(BadState::Version(*version)),
        [] => Err(BadState::Damaged),
    }
}
