//! What there is to say about a hand, for `shiai hand` and the JavaScript package.
//!
//! ```
//! use shiai_riichi::{Rules, Situation};
//! use shiai_study::Study;
//!
//! let study = Study::new("123m456p23789s11z".parse()?, Situation::default(), Rules::default())?;
//! assert!(study.json(&[]).contains(r#""waits":["1s","4s"]"#));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod json;
mod setting;

pub use setting::Setting;
pub use shiai_odds::DiscardOdds;

use std::cmp::Reverse;
use std::iter::repeat_n;

use anyhow::{Result, ensure};
use shiai_riichi::{
    Declared, Efficiency, Hand, Holding, Kind, KindSet, Meld, MeldKind, NoWin, Players, Points,
    Prospect, Rules, Score, Situation, Tile, Wind, score,
};

/// A hand that could be held, and how it would be won.
pub struct Study<'a> {
    /// The hand.
    pub holding: Holding,
    /// The rules.
    pub rules: Rules,
    /// How it would be won.
    pub situation: Situation<'a>,
    /// The tiles that are neither in the hand nor indicators.
    unseen: Hand,
}

impl<'a> Study<'a> {
    /// Checks that the hand, the situation and the rules fit together.
    pub fn new(holding: Holding, win: Situation<'a>, rules: Rules) -> Result<Study<'a>> {
        let size = holding.size();
        ensure!(
            !size.is_multiple_of(3),
            "a hand has 13 or 14 tiles, or 3 fewer for each meld left out, and this one has {size}"
        );
        ensure!(win.dora.len().max(win.ura.len()) <= 5, "there are at most 5 indicators");
        ensure!(win.tsumo || !win.replacement, "rinshan needs tsumo");
        ensure!(!win.tsumo || !win.robbed_kan, "chankan is a ron, not a tsumo");
        let sanma = rules.players() == Players::Three;
        ensure!(sanma || win.kita == 0, "kita needs a three-player mode");
        ensure!(
            !sanma || holding.melds.iter().all(|meld| meld.kind() != MeldKind::Chi),
            "there is no chi with three players"
        );
        ensure!(!sanma || win.seat_wind != Wind::North, "three players have no north seat");
        match win.riichi {
            Declared::Nothing => {
                ensure!(!win.ippatsu && win.ura.is_empty(), "ippatsu and ura dora need riichi")
            }
            _ => ensure!(
                !holding.melds.iter().any(Meld::is_open),
                "an open hand cannot be in riichi"
            ),
        }

        let kita = repeat_n(Tile::plain(Kind::NORTH), win.kita.into());
        let seen = Hand::from_tiles(
            holding.all_tiles().chain(win.dora.iter().chain(win.ura).copied()).chain(kita),
        )?;
        let foreign = seen.kinds() - rules.players().kinds();
        ensure!(foreign.is_empty(), "a three-player game has no {foreign}");
        ensure!(rules.red_fives || seen.reds().is_empty(), "these rules have no red fives");

        Ok(Study { holding, rules, situation: win, unseen: rules.tile_set().minus(&seen) })
    }

    /// -1 for a complete hand, and 0 for tenpai.
    pub fn shanten(&self) -> i8 {
        self.holding.concealed().shanten(self.rules.players())
    }

    /// How many tiles of these kinds are left.
    pub fn live(&self, kinds: KindSet) -> usize {
        self.unseen.count_in(kinds)
    }

    /// The useful tiles, for a hand that is about to draw.
    pub fn useful(&self) -> Option<KindSet> {
        (self.holding.size() % 3 == 1)
            .then(|| self.holding.concealed().prospect(self.rules.players()).useful)
    }

    /// Each discard, best first, for a hand that is about to discard.
    pub fn discards(&self) -> Vec<(Kind, Prospect)> {
        if self.holding.size() % 3 == 1 {
            return Vec::new();
        }
        let efficiency = Efficiency::new(&self.holding.concealed(), self.rules.players());
        let mut discards: Vec<_> = efficiency.discards().collect();
        discards
            .sort_by_key(|(_, prospect)| (prospect.shanten, Reverse(self.live(prospect.useful))));
        discards
    }

    /// What a win with this score is paid in all.
    pub fn points(&self, score: &Score) -> Points {
        score.value.total(
            self.situation.seat_wind == Wind::East,
            self.situation.tsumo,
            self.rules.players(),
        )
    }

    /// The score of each wait of a tenpai hand, or that of a complete hand's last tile. A hand
    /// with melds left out has none.
    pub fn wins(&self) -> Vec<(Tile, Result<Score, NoWin>)> {
        let hand = self.holding.concealed();
        let win = |hand: &Hand, tile| {
            (tile, score(hand, &self.holding.melds, tile, &self.situation, &self.rules))
        };
        match (self.holding.size(), self.holding.tiles.last()) {
            (13, _) => hand
                .waits(self.rules.players())
                .into_iter()
                .map(|kind| win(&hand, kind.into()))
                .collect(),
            (14, Some(&tile)) if self.shanten() < 0 => vec![win(&hand.without(tile), tile)],
            _ => Vec::new(),
        }
    }
}
