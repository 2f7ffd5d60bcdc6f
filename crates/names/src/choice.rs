//! Looking up a name that a person typed.

use std::fmt;

/// A name that is none of the known ones. Its message suggests the nearest, or lists them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    what: &'static str,
    name: String,
    known: Vec<String>,
}

/// The choice that prints as `name`, ignoring letter case and taking `-` for `_`. `what` is the
/// sort of thing looked for, for the error.
///
/// ```
/// use shiai_names::choose;
///
/// assert_eq!(choose("colour", "Red", ["red", "green"]), Ok("red"));
/// let error = choose("colour", "gren", ["red", "green"]).unwrap_err();
/// assert_eq!(error.to_string(), r#"unknown colour "gren"; did you mean "green"?"#);
/// ```
pub fn choose<T: fmt::Display>(
    what: &'static str,
    name: &str,
    choices: impl IntoIterator<Item = T>,
) -> Result<T, UnknownName> {
    let wanted = folded(name);
    let mut known = Vec::new();
    for choice in choices {
        let text = choice.to_string();
        if folded(&text) == wanted {
            return Ok(choice);
        }
        known.push(text);
    }
    Err(UnknownName { what, name: name.chars().take(80).collect(), known })
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace('-', "_")
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "unknown {} {:?}; ", self.what, self.name)?;
        let name = folded(&self.name);
        let likeness = |known: &String| {
            let known = folded(known);
            strsim::normalized_damerau_levenshtein(&name, &known)
                .max(strsim::sorensen_dice(&name, &known))
        };
        match self.known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) if likeness(nearest) >= 0.5 => write!(f, "did you mean {nearest:?}?"),
            _ => write!(f, "choose from {}", self.known.join(", ")),
        }
    }
}

impl std::error::Error for UnknownName {}
