//! How often a built-in bot picks the discard that the players of a folder of logs picked:
//! `cargo run --release -p shiai-agents --example agreement -- sensei FOLDER [EVERY_NTH_FILE]`.

use std::error::Error;
use std::path::Path;

use shiai_agents::{Agent, BotKind};
use shiai_logs::find_logs;
use shiai_riichi::{Action, Event, Tracker, View};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, folder, rest @ ..] = &arguments[..] else {
        return Err("give a bot and a folder of logs".into());
    };
    let mut bot = name.parse::<BotKind>()?.bot(0);
    let step = rest.first().map_or(Ok(1), |step| step.parse::<usize>())?.max(1);
    // Agreements and discards, for three and for four players.
    let mut counts = [(0, 0); 2];
    let sources = find_logs(Path::new(folder)).step_by(step);
    for game in sources.flat_map(|source| source.games(&[]).flatten().collect::<Vec<_>>()) {
        let mut tracker = Tracker::new(game.header.rules);
        // The kind that the bot would discard on this turn, as it stood before any riichi.
        let mut choice = None;
        for event in game.events {
            if let (Event::Discard { tile, .. }, Some(kind)) = (event, choice) {
                let count = &mut counts[game.header.rules.players().count() - 3];
                *count = (count.0 + u32::from(Some(tile.kind()) == kind), count.1 + 1);
            }
            tracker.apply(&event)?;
            if let Some(view) = tracker
                .view(tracker.public().turn())
                .filter(|_| matches!(event, Event::Draw { .. } | Event::Meld { .. }))
            {
                choice = (view.discardable().len() > 1).then(|| discard(&mut bot, &tracker, &view));
            }
        }
    }
    for (players, (agreed, discards)) in (3..).zip(counts) {
        println!(
            "{players} players: {:.1}% of {discards} discards outside riichi",
            100.0 * f64::from(agreed) / f64::from(discards)
        );
    }
    Ok(())
}

/// The kind that the bot discards, after declaring riichi if it wants to; `None` if it does neither.
fn discard(bot: &mut impl Agent, tracker: &Tracker, view: &View) -> Option<shiai_riichi::Kind> {
    match bot.act(view) {
        Action::Riichi => {
            let mut declared = *tracker;
            declared.apply(&Event::Riichi { seat: view.seat() }).ok()?;
            discard(bot, &declared, &declared.view(view.seat())?)
        }
        action => view.discarded_by(action).map(|tile| tile.kind()),
    }
}
