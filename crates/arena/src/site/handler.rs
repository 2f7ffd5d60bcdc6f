//! What the site's handlers take and give.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use tracing::warn;

use crate::play::Arena;
use crate::store::StoreError;

pub type Shared = State<Arc<Arena>>;

/// An error's status and words. The site makes a page or JSON of it.
pub struct Problem(pub StatusCode, pub String);

pub type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    pub fn missing(what: &str) -> Problem {
        Problem(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn bad(cause: impl ToString) -> Problem {
        Problem(StatusCode::BAD_REQUEST, cause.to_string())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Problem {
        match error {
            StoreError::Refused(cause) => Problem::bad(cause),
            StoreError::Database(error) => {
                warn!(%error, "a page needs the database");
                Problem(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "the database is away; try again soon".into(),
                )
            }
        }
    }
}

pub fn page(template: impl Template) -> Html<String> {
    Html(template.render().expect("a string takes any write"))
}
