//! The page that shows records. `web/decisions` has its source.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use shiai_criteria::{Error, Result};

use crate::shelf::Shelf;

/// The most that one page holds.
const MAX_BYTES: usize = 200 << 20;

fn document(source: &Value) -> String {
    let script = include_str!("../../../web/decisions/index.js");
    let script = script.lines().filter(|line| !line.starts_with("import "));
    format!(
        "{}<style>\n{}{}</style>\n<script type=\"application/json\" id=\"source\">{}</script>\n\
         <script type=\"module\">\n{}{}\n</script>\n</html>\n",
        include_str!("../../../web/decisions/head.html").trim_end().trim_end_matches("</html>"),
        include_str!("../../../web/palette.css"),
        include_str!("../../../web/decisions/style.css"),
        // No text of a record can end the script.
        source.to_string().replace('<', "\\u003c"),
        include_str!("../../../web/viewer/dom.js"),
        script.collect::<Vec<_>>().join("\n"),
    )
}

/// A page that gets its records from its own server. If it is `live`, it follows them as they grow.
///
/// The server answers `episodes` with [`Shelf::names`], `lines?name=…&from=N` with
/// [`Shelf::lines`] from line N on, and `picture?name=…&start=…&length=…` with [`Shelf::jpeg`].
pub fn served(live: bool) -> String {
    document(&json!({ "live": live }))
}

/// A page that holds all the records, and the number of episodes in it.
pub fn whole(shelf: &Shelf) -> Result<(String, usize)> {
    let (mut episodes, mut bytes) = (Vec::new(), 0);
    for name in shelf.names()? {
        if shelf.read(&name)?.is_none() {
            continue;
        }
        let (lines, pictures) =
            (shelf.lines(&name)?, BASE64_STANDARD.encode(shelf.pictures(&name)?));
        bytes += lines.len() + pictures.len();
        if bytes > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Error::Output(format!("a page holds up to {limit} MiB; name one episode")));
        }
        episodes.push(json!({"name": name, "lines": lines, "pictures": pictures}));
    }
    let count = episodes.len();
    Ok((document(&json!({ "episodes": episodes })), count))
}
