//! Saved states: a version and the environment's id, and then postcard's format.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// It rises with any change to a saved type, the settings of each environment included.
const VERSION: u8 = 1;

pub fn save(id: &str, state: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(&(VERSION, id, state)).expect("saved types have a known size")
}

pub fn restore<T: DeserializeOwned>(id: &str, saved: &[u8]) -> Result<T> {
    let bad = |cause: String| Error::Setup(format!("the saved state {cause}"));
    match postcard::take_from_bytes::<(u8, &str)>(saved) {
        Ok(((VERSION, found), _)) if found != id => Err(bad(format!("is of {found}, not {id}"))),
        Ok(((VERSION, _), rest)) => match postcard::take_from_bytes(rest) {
            Ok((state, [])) => Ok(state),
            _ => Err(damaged()),
        },
        Ok(((version, _), _)) => {
            Err(bad(format!("has version {version}, and this shiai reads version {VERSION}")))
        }
        Err(_) => Err(damaged()),
    }
}

pub fn damaged() -> Error {
    Error::Setup("the saved state is damaged".into())
}
