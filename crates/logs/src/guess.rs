//! The rules of a log that does not state them.

use shiai_riichi::{Event, Length, Mode, Players, Preset, Rules, Tile};

use crate::record::Record;
use crate::tenhou::as_in_2009;

impl Record {
    /// Says which rules a log was played by, in each mode that it might have. A log that states its
    /// own keeps them. The mode, and whether there are red fives, are still told from the log.
    pub fn assume(&mut self, in_each_mode: &[Rules]) {
        let mut guesses: Vec<Rules> = Vec::new();
        for guess in &self.possible_rules {
            let given = in_each_mode.iter().find(|rules| rules.mode == guess.mode);
            let rules = given.map(|&rules| Rules { red_fives: guess.red_fives, ..rules });
            guesses.extend(rules.filter(|rules| !guesses.contains(rules)));
        }
        if !guesses.is_empty() {
            self.set_rules(guesses);
        }
    }

    /// Lists the rules that the entries may have been played by: each preset at each length, the
    /// likeliest first.
    pub(crate) fn guess_rules(&mut self, players: Players, presets: &[Preset], lengths: &[Length]) {
        let is_red = |tile: &Tile| tile.is_red();
        let shows_red = self.entries.iter().any(|entry| match &entry.event {
            Event::StartRound(deal) => {
                deal.indicator.is_red()
                    || deal.hands.0.iter().any(|hand| hand.as_slice().iter().any(is_red))
            }
            Event::Draw { tile: Some(tile), .. }
            | Event::Discard { tile, .. }
            | Event::Dora { indicator: tile } => tile.is_red(),
            Event::Meld { meld, .. } => meld.has_red(),
            _ => false,
        });
        // A round or two may pass with no red five in sight.
        let reds: &[bool] = match (shows_red, self.entries.len()) {
            (true, _) => &[true],
            (false, ..400) => &[true, false],
            (false, _) => &[false, true],
        };
        let mut guesses = Vec::new();
        for &red_fives in reds {
            for &preset in presets {
                for &length in lengths {
                    guesses.push(Rules { red_fives, ..preset.rules(Mode { players, length }) });
                }
            }
        }
        let older = guesses.iter().filter(|rules| rules.oka).map(|&rules| as_in_2009(rules));
        self.set_rules(guesses.iter().copied().chain(older).collect());
    }

    pub(crate) fn set_rules(&mut self, guesses: Vec<Rules>) {
        (self.header.rules, self.possible_rules) = (guesses[0], guesses);
    }
}
