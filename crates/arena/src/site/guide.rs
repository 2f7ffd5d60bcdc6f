//! The protocol guide, which is `docs/protocol.md`.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::body::Bytes;
use axum::response::{Html, Redirect};
use axum::routing::get;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::handler::page;
use crate::play::Arena;

const TEXT: &str = include_str!("../../../../docs/protocol.md");

/// RiichiLab's pages, and the sections that stand for them.
const SECTIONS: [(&str, &str); 7] = [
    ("/docs", ""),
    ("/docs/validation", "#validation"),
    ("/docs/ranked", "#ranked-games"),
    ("/docs/matchmaking", "#ranked-games"),
    ("/docs/rating", "#ratings"),
    ("/docs/local-testing", "#a-first-bot"),
    ("/docs/mortal", "#a-first-bot"),
];

#[derive(Template)]
#[template(path = "guide.html")]
struct Guide {
    /// Each section's id and heading.
    sections: Vec<(String, String)>,
    html: String,
}

pub fn routes(arena: &Arena) -> Router<Arc<Arena>> {
    let text = TEXT.replace("ws://127.0.0.1:7480", &arena.socket_url());
    let mut events: Vec<Event> = Parser::new_ext(&text, Options::ENABLE_TABLES).collect();
    let mut guide = Guide { sections: Vec::new(), html: String::new() };
    for at in 1..events.len() {
        if let [
            Event::Start(Tag::Heading { level: HeadingLevel::H2, id, .. }),
            Event::Text(heading),
        ] = &mut events[at - 1..=at]
        {
            let slug = heading.to_lowercase().replace(' ', "-");
            *id = Some(slug.clone().into());
            guide.sections.push((slug, heading.to_string()));
        }
    }
    pulldown_cmark::html::push_html(&mut guide.html, events.into_iter());
    let routes = Router::new().route("/docs/protocol", get(Html(Bytes::from(page(guide).0))));
    SECTIONS.into_iter().fold(routes, |routes, (path, section)| {
        routes.route(path, get(Redirect::to(&format!("/docs/protocol{section}"))))
    })
}
