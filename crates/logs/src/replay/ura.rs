//! Ura-dora indicators for a log that does not show them.

use shiai_riichi::{Deal, Event, Indicators, Position, Rules, Tile, Tracker, Win, Yaku};

use crate::complete::{completed, scored, stated_deltas};
use crate::record::{Entry, claimed};

fn is_win(entry: &&Entry) -> bool {
    matches!(entry.event, Event::Win(_))
}

/// Whether the ura indicators go unshown at the win at `at`, and at each other win on that tile.
pub(super) fn is_omitted(entries: &[Entry], at: usize) -> bool {
    let (earlier, later) = (entries[..at].iter().rev().take(2), entries[at..].iter().take(3));
    let mut wins = earlier.take_while(is_win).chain(later.take_while(is_win));
    entries[at].omits.ura && wins.all(|win| claimed!(win, Ura).is_none_or(|ura| ura.is_empty()))
}

/// Indicators among the tiles that are not `shown`, with which the wins of the round that `entries`
/// begin with are paid as the log states.
pub(super) fn explaining(
    entries: &[Entry],
    position: &Position,
    rules: &Rules,
    shown: impl Iterator<Item = Tile>,
) -> Option<Indicators> {
    let (mut tracker, first) =
        (Tracker::new(*rules), entries.iter().position(|entry| is_win(&entry))?);
    for entry in &entries[..first] {
        let event = match entry.event {
            Event::StartRound(deal) => Event::StartRound(Deal { position: *position, ..deal }),
            _ => completed(entry, &tracker),
        };
        tracker.apply(&event).ok()?;
    }
    let wins: Vec<(Win, &Entry)> = (entries[first..].iter().take(3))
        .map_while(
            |entry| if let Event::Win(win) = entry.event { Some((win, entry)) } else { None },
        )
        .collect();
    if !wins.iter().any(|(win, _)| tracker.public().riichi().contains(win.seat)) {
        return None;
    }
    let fits = |ura: Indicators| {
        let mut tracker = tracker;
        wins.iter().all(|&(win, entry)| {
            scored(&Win { ura, ..win }, entry, &tracker).is_some_and(|own| {
                let han = own.hand.map(|hand| hand.score.han);
                stated_deltas(entry, tracker.public()).is_none_or(|paid| paid == own.deltas)
                    && claimed!(entry, Han).is_none_or(|stated| Some(stated) == han)
                    && tracker.apply(&Event::Win(own)).is_ok()
            })
        })
    };

    // Tiles that give each winner the same han are alike, so few of each sort need trying.
    let count = tracker.public().indicators().len();
    let rest =
        shown.fold(
            rules.tile_set(),
            |rest, tile| if rest.contains(tile) { rest.without(tile) } else { rest },
        );
    let gains = |tile: Tile| -> Vec<Option<u8>> {
        let ura = [tile].into_iter().collect();
        let gain = |&(win, entry)| {
            Some(scored(&Win { ura, ..win }, entry, &tracker)?.hand?.score.han_of(Yaku::UraDora))
        };
        wins.iter().map(gain).collect()
    };
    let mut pool: Vec<_> = rest.iter().map(|tile| (gains(tile), tile)).collect();
    pool.sort();
    let sorts: Vec<Vec<Tile>> = pool
        .chunk_by(|a, b| a.0 == b.0)
        .map(|sort| sort.iter().map(|tile| tile.1).collect())
        .collect();
    choose(Indicators::new(), count, &sorts, &fits)
}

/// `chosen` and `more` further tiles, the first few of each sort, such that they fit.
fn choose(
    chosen: Indicators,
    more: usize,
    sorts: &[Vec<Tile>],
    fits: &impl Fn(Indicators) -> bool,
) -> Option<Indicators> {
    let Some((sort, others)) = sorts.split_first().filter(|_| more > 0) else {
        return (more == 0 && fits(chosen)).then_some(chosen);
    };
    (0..=more.min(sort.len())).rev().find_map(|taken| {
        choose(chosen.iter().chain(&sort[..taken]).copied().collect(), more - taken, others, fits)
    })
}
