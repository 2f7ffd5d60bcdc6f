//! Why a call fails.

/// The result of any call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A Rust environment is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An unknown id, a bad option or state, or something that is not installed.
    #[error("{0}")]
    Setup(String),
    /// An action outside the action space.
    #[error("{0}")]
    Action(String),
    /// No episode has been started.
    #[error("{0}")]
    ResetNeeded(String),
    /// A hosted environment, an agent, a video or a window failed.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    pub(crate) fn not_reset() -> Error {
        Error::ResetNeeded("no episode has started: call reset() first".into())
    }
}
