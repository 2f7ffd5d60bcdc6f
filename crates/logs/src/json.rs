//! What the readers of JSON share.

use serde::Deserialize;

/// The value that `text` begins with, and the number of bytes that it takes.
pub(crate) fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Result<(T, usize), String> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    match values.next() {
        Some(Ok(value)) => Ok((value, values.byte_offset())),
        Some(Err(error)) => Err(cause(&error)),
        None => Err("there is no JSON here".into()),
    }
}

/// The error's message, kept short however long the text that it quotes.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the JSON is cut short".into();
    }
    format!("{:.300}", error.to_string().replace(" at line 1 column ", " at column "))
}
