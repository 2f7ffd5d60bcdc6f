//! Reading the games of a folder.

use std::path::Path;

use shiai_logs::{find_logs, read, verify};
use shiai_odds::fit::Game;

/// Every game below `folder` that verifies.
pub fn games(folder: &Path) -> Vec<Game> {
    let records = find_logs(folder).flat_map(|source| read(&source.path).unwrap_or_default());
    records
        .filter_map(|record| {
            Some(Game { rules: record.header.rules, events: verify(&record).ok()? })
        })
        .collect()
}
