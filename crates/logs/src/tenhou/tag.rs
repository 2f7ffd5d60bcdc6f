//! The attributes of a tag, as numbers and lists of numbers.

use std::cell::OnceCell;
use std::str::FromStr;

use quick_xml::events::BytesStart;
use quick_xml::events::attributes::{AttrError, Attribute};

pub(super) struct Tag<'a> {
    element: &'a BytesStart<'a>,
    /// They are parsed once, when the first is asked for.
    attributes: OnceCell<Result<Vec<Attribute<'a>>, AttrError>>,
}

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| {
        format!("{:?} is not a number in range", text.chars().take(20).collect::<String>())
    })
}

impl<'a> Tag<'a> {
    pub fn new(element: &'a BytesStart<'a>) -> Tag<'a> {
        Tag { element, attributes: OnceCell::new() }
    }

    pub fn name(&self) -> &str {
        self.element.name().into_inner()
    }

    pub fn text(&self, key: &str) -> Result<Option<&str>, String> {
        let parse = || self.element.attributes().with_checks(false).collect();
        let all = self.attributes.get_or_init(parse).as_ref().map_err(ToString::to_string)?;
        Ok(all.iter().find(|one| one.key.0 == key).map(|one| &*one.value))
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
