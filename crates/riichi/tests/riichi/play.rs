//! Seeded play that reaches the rare parts of the rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fastrand::Rng;
use shiai_riichi::*;

/// A wall in which some kinds come first, so that kans, flushes and yakuman are common. One wall
/// in three is a fair shuffle.
pub fn lively_wall(rules: &Rules, rng: &mut Rng) -> Wall {
    let suits = |suits: &[Suit]| suits.iter().fold(KindSet::EMPTY, |s, &t| s | KindSet::suit(t));
    let first = match rng.u8(..12) {
        0..4 => KindSet::EMPTY,
        4 => KindSet::ORPHANS,
        5 => suits(&[Suit::Sou, Suit::Honour]),
        6 | 7 => suits(&[Suit::Pin, Suit::Sou]),
        8 => KindSet::ORPHANS | suits(&[Suit::Pin]),
        9 => KindSet::HONOURS | KindSet::FIVES,
        _ => KindSet::ALL.into_iter().filter(|_| rng.bool()).collect(),
    };
    let mut tiles: Vec<Tile> = rules.tile_set().iter().collect();
    rng.shuffle(&mut tiles);
    tiles.sort_by_cached_key(|tile| !first.contains(tile.kind()) && rng.u8(..16) > 0);
    let front = (4 * (first & rules.players().kinds()).len()).max(16 * rules.players().count());
    rng.shuffle(&mut tiles[..front]);
    Wall::new(&tiles, rules).unwrap()
}

/// Plays towards a win, but sometimes lets one go or does anything at all. `calls` is how often in
/// a hundred it takes a chi or pon.
pub fn choose_action(view: &View, calls: u8, rng: &mut Rng) -> Action {
    let legal = view.legal();
    if rng.u8(..100) < 3 {
        return legal.pick(rng.u32(..)).unwrap();
    }
    let wanted = legal.into_iter().find(|action| {
        let percent = match action {
            Action::Tsumo | Action::Ron => 70,
            Action::Riichi | Action::Kita | Action::Kan(_) | Action::OpenKan => 60,
            Action::Pon { .. } => calls,
            Action::Chi { .. } => calls / 3,
            Action::NineTerminals => 20,
            _ => 0,
        };
        percent > 0 && rng.u8(..100) < percent
    });
    wanted.or(legal.contains(Action::Pass).then_some(Action::Pass)).unwrap_or_else(|| {
        let efficiency = Efficiency::new(&view.private().tiles(), view.public().players());
        let unseen = view.unseen();
        let cost = |action: &Action| {
            let after = efficiency.after(view.discarded_by(*action).unwrap().kind());
            (after.shanten, Reverse(unseen.count_in(after.useful)), rng.u8(..))
        };
        (legal & ActionSet::DISCARDS).into_iter().min_by_key(cost).unwrap()
    })
}

/// How often a test met each situation.
#[derive(Debug, Default)]
pub struct Coverage(BTreeMap<String, usize>);

impl Coverage {
    pub fn add(&mut self, what: impl ToString, times: usize) {
        *self.0.entry(what.to_string()).or_default() += times;
    }

    pub fn of(&self, what: &str) -> usize {
        self.0.get(what).copied().unwrap_or(0)
    }

    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Meld { meld, .. } => self.add(meld.kind(), 1),
            Event::Kita { .. } => self.add("north set aside", 1),
            Event::RiichiAccepted { .. } => self.add("riichi stick", 1),
            Event::Ryukyoku(draw) => self.add(draw.reason, 1),
            Event::EndGame(_) => self.add("game", 1),
            Event::Win(win) => {
                let hand = win.hand.unwrap();
                self.add(if win.seat == win.from { "tsumo" } else { "ron" }, 1);
                self.add("pao", usize::from(hand.liable.is_some()));
                hand.score.yaku().for_each(|(yaku, _)| self.add(yaku, 1));
            }
            _ => {}
        }
    }

    #[track_caller]
    pub fn require(&self, least: usize, situations: &[&str]) {
        for what in situations {
            assert!(self.of(what) >= least, "{what} came up fewer than {least} times: {self:?}");
        }
    }
}
