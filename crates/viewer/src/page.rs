//! The `<shiai-viewer>` element, and HTML that holds it.

use std::io::Write;

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderStringWriter;
use flate2::Compression;
use flate2::write::GzEncoder;
use html_escape::{encode_double_quoted_attribute, encode_text};
use shiai_riichi::Seat;

use crate::replay::Replay;

/// The ES module that defines the element, with its style and tile art. It loads nothing else.
pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.js"));

/// The colours of shiai's pages, as CSS variables.
pub const PALETTE: &str = include_str!("../../../web/palette.css");

/// The icon of shiai's pages, as an address.
pub const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Crect x='2' width='12' height='16' rx='2' fill='%23175c4c'/%3E%3Ccircle cx='8' cy='8' r='3' fill='none' stroke='white' stroke-width='2'/%3E%3C/svg%3E";

/// Where an element finds a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    attribute: &'static str,
    value: String,
}

impl Source {
    /// In the HTML itself, as gzip in base64.
    pub fn inline(replay: &Replay) -> Source {
        let mut gzip =
            GzEncoder::new(EncoderStringWriter::new(&BASE64_STANDARD), Compression::new(3));
        let text = gzip.write_all(replay.to_json().as_bytes()).and_then(|()| gzip.finish());
        Source { attribute: "data", value: text.expect("a string takes any write").into_inner() }
    }

    /// At an address that answers with [`Replay::to_json`].
    pub fn url(url: impl Into<String>) -> Source {
        Source { attribute: "src", value: url.into() }
    }
}

/// One game of a [`document`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Its name in the list of games, and in permalinks.
    pub label: String,
    /// Where its replay is.
    pub source: Source,
    /// The step that it opens at and the seat at the bottom, if not its start.
    pub opening: Option<(usize, Seat)>,
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", encode_double_quoted_attribute(value))
}

/// A whole page that shows one game at a time, and keeps the view in its address.
pub fn document(title: &str, games: &[Listing]) -> String {
    let option = |Listing { label, source, opening }: &Listing| {
        let source = attribute(&format!("data-{}", source.attribute), &source.value);
        let opening = opening
            .map(|(step, seat)| format!(" data-step=\"{step}\" data-seat=\"{}\"", seat.index()));
        let opening = opening.unwrap_or_default();
        format!(
            "<option{}{opening}{source}>{}</option>\n",
            attribute("value", label),
            encode_text(label)
        )
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{} · shiai</title>\n<link rel=\"icon\" href=\"{ICON}\">\n\
         <style>body {{ margin: 0 }} :not(:defined) {{ display: none }}</style>\n\
         <shiai-viewer page><select slot=\"games\"{}>\n{}</select></shiai-viewer>\n\
         <noscript>The viewer needs JavaScript.</noscript>\n\
         <script type=\"module\">\n{SCRIPT}</script>\n</html>\n",
        encode_text(title),
        if games.len() == 1 { " class=\"single\" tabindex=\"-1\"" } else { "" },
        games.iter().map(option).collect::<String>(),
    )
}

/// An element and its script, to be put in another page such as a notebook, any number of times.
/// `attributes` are the element's own, such as `("step", "120")`.
pub fn fragment(source: &Source, attributes: &[(&'static str, String)]) -> String {
    let attributes: String =
        attributes.iter().map(|(name, value)| attribute(name, value)).collect();
    format!(
        "<shiai-viewer{attributes}{}></shiai-viewer>\n<script type=\"module\">\n{SCRIPT}</script>\n",
        attribute(source.attribute, &source.value),
    )
}
