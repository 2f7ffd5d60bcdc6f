//! What the readers of JSON share.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

/// What may lie between the objects of a file: one a line, or in a list.
#[inline]
pub(crate) fn is_between_values(letter: char) -> bool {
    matches!(letter, '\n' | ',' | '[' | ']' | ' ' | '\r' | '\t')
}

pub(crate) enum Format {
    Mjai,
    Tenhou6,
    Mjsoul,
}

/// The format, by the first key of the first object that only one format has. JSON that breaks off
/// before such a key goes to the MJAI reader, which says where.
pub(crate) fn format(text: &str) -> Option<Format> {
    struct Keys<'a>(&'a mut Option<Format>);

    impl<'de> Visitor<'de> for Keys<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
            while let Some(key) = map.next_key::<String>()? {
                *self.0 = match key.as_str() {
                    // Mahjong Soul's actions have a number as their type.
                    "type" => {
                        Some(map.next_value::<String>().map_or(Format::Mjsoul, |_| Format::Mjai))
                    }
                    "log" => Some(Format::Tenhou6),
                    "head" | "data" | "rounds" | "actions" | "records" => Some(Format::Mjsoul),
                    _ => map.next_value::<IgnoredAny>().map(|_| None)?,
                };
                if self.0.is_some() {
                    break;
                }
            }
            Ok(())
        }
    }

    let (mut found, text) = (None, text.trim_start_matches(is_between_values));
    let read = serde_json::Deserializer::from_str(text).deserialize_map(Keys(&mut found));
    found.or((text.starts_with("{\"") && read.is_err()).then_some(Format::Mjai))
}

/// The value that `text` begins with, and the number of bytes that it takes.
pub(crate) fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Result<(T, usize), String> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    match values.next() {
        Some(Ok(value)) => Ok((value, values.byte_offset())),
        Some(Err(error)) => Err(cause(&error)),
        None => Err("there is no JSON here".into()),
    }
}

/// The value that `text` begins with.
pub(crate) fn value<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    first(text).map(|(value, _)| value)
}

/// The error's message, kept short however long the text that it quotes.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the JSON is cut short".into();
    }
    format!("{:.300}", error.to_string().replace(" at line 1 column ", " at column "))
}
