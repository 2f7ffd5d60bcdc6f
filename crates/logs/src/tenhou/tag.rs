//! The attributes of a tag, as numbers and lists of numbers.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::BytesStart;

pub(super) struct Tag<'a>(pub &'a BytesStart<'a>);

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| {
        format!("{:?} is not a number in range", text.chars().take(20).collect::<String>())
    })
}

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.name().into_inner()
    }

    pub fn text(&self, key: &str) -> Result<Option<Cow<'_, str>>, String> {
        let attribute = self.0.try_get_attribute(key).map_err(|error| error.to_string())?;
        Ok(attribute.map(|attribute| attribute.value))
    }

    /// The numbers of a comma-separated attribute; none if it is absent or empty.
    pub fn list<T: FromStr>(&self, key: &str) -> Result<Vec<T>, String> {
        let text = self.text(key)?.unwrap_or_default();
        text.split_terminator(',')
            .map(number)
            .collect::<Result<_, _>>()
            .map_err(|cause| format!("{key}: {cause}"))
    }

    pub fn array<T: FromStr, const N: usize>(&self, key: &str) -> Result<[T; N], String> {
        self.list(key)?.try_into().map_err(|found: Vec<T>| match found.len() {
            0 => format!("{key} is missing"),
            count => format!("{key} has {count} numbers, not {N}"),
        })
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<T, String> {
        self.array(key).map(|[number]| number)
    }
}
