//! The environments that can be played by criteria.

mod cart_pole;
mod riichi;
mod venue;

pub use venue::Venue;

use std::time::Duration;

use shiai_criteria::{Games, Result};
use shiai_gym::Options;
use shiai_names::choose;

use crate::extras::extras;
use venue::{as_text, setup};

/// The environment as criteria see it. No game is started yet.
pub fn describe(id: &str, options: Options) -> Result<Venue> {
    let bare = shiai_gym::bare_id(id);
    let known = ["CartPole-v0", "CartPole-v1", "Doom-v0", "Riichi-v0"];
    match choose("environment for criteria", bare, known).map_err(setup)? {
        "Doom-v0" => doom(options),
        "Riichi-v0" => riichi::venue(options),
        id => cart_pole::venue(id, options),
    }
}

/// Starts the first game, so that what keeps it from starting is said at once.
pub fn open(id: &str, options: Options) -> Result<Venue> {
    let venue = describe(id, options)?;
    venue.games.with(|_| Ok(())).map(|()| venue)
}

fn doom(options: Options) -> Result<Venue> {
    let pairs = as_text(&options);
    let read = shiai_doom::Options::parse(pairs.iter().map(|(name, value)| (&**name, &**value)))?;
    let open = move || (extras("DOOM", "doom").map_err(setup)?.doom)(&pairs);
    Ok(Venue {
        id: "shiai/Doom-v0".into(),
        options,
        games: Games::new(Box::new(open)),
        pace: Duration::from_secs(read.frame_skip.into()) / shiai_doom::TICS_PER_SECOND,
        reward_threshold: None,
        is_truncated: |figures| figures["exited"] != true && figures["died"] != true,
        race_episodes: 32,
        schema: &shiai_doom::SCHEMA,
        bundled: &shiai_doom::CRITERIA,
    })
}
