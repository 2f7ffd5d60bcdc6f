//! Filling in what a source leaves out of an event, from the state of the game.

use shiai_riichi::{
    Action, Deal, DrawReason, Event, PerSeat, Points, Public, Ryukyoku, Seat, SeatSet, Situation,
    Tile, Tiles, Tracker, Win, WinningHand, score,
};

use crate::record::{Entry, claimed};

/// The entry's event, with the flags, scores and reason that it omits. `tracker` is just before it.
#[inline]
pub(crate) fn completed(entry: &Entry, tracker: &Tracker) -> Event {
    let (omits, public) = (entry.omits, tracker.public());
    match entry.event {
        Event::Discard { seat, tile, .. } if omits.tsumogiri => {
            let dealt = public.rules().dealer_first_discard_is_tedashi && public.moves().is_empty();
            let tsumogiri = !dealt
                && match tracker.view(seat) {
                    Some(view) => view.private().drawn() == Some(tile),
                    None => {
                        public.riichi().contains(seat)
                            || entry.event.action() == Some(Action::Tsumogiri)
                    }
                };
            Event::Discard { seat, tile, tsumogiri }
        }
        Event::StartRound(Deal { mut position, indicator, hands }) => {
            if omits.scores {
                position.scores = public.position().scores;
            }
            if omits.sticks {
                position.sticks = public.position().sticks;
            }
            Event::StartRound(Deal { position, indicator, hands })
        }
        Event::Ryukyoku(draw) if omits.reason => {
            Event::Ryukyoku(Ryukyoku { reason: reason(tracker), ..draw })
        }
        event => event,
    }
}

/// The same, and a result also gets its payments and hands as far as they are stated or can be
/// worked out. Stated payments stand.
pub(crate) fn with_results(entry: &Entry, tracker: &Tracker) -> Event {
    let public = tracker.public();
    match completed(entry, tracker) {
        Event::Win(win) => {
            let paid = stated_deltas(entry, public);
            let agrees = |own: &Win| paid.is_none_or(|paid| paid == own.deltas);
            let ura_known = !public.riichi().contains(win.seat) || !win.ura.is_empty();
            let own = scored(&win, entry, tracker).filter(|_| ura_known).filter(agrees);
            Event::Win(own.unwrap_or(Win { deltas: paid.unwrap_or_default(), ..win }))
        }
        Event::Ryukyoku(draw) => Event::Ryukyoku(settled(draw, entry, tracker)),
        Event::EndGame(_) => Event::EndGame(Some(public.position().standings(public.rules()))),
        event => event,
    }
}

/// The payments that a result states, as such or by the scores after it.
pub(crate) fn stated_deltas(entry: &Entry, public: &Public) -> Option<PerSeat<Points>> {
    let before = public.position().scores;
    let change = |after: PerSeat<Points>| {
        PerSeat::from_fn(public.players(), |seat| {
            Points(after[seat].0.saturating_sub(before[seat].0))
        })
    };
    claimed!(entry, Deltas).or(claimed!(entry, Scores).map(change))
}

/// A win as the rules score it with its own ura indicators, if the hand is known or shown, and wins.
pub(crate) fn scored(win: &Win, entry: &Entry, tracker: &Tracker) -> Option<Win> {
    let (public, seat) = (tracker.public(), win.seat);
    // Only a possible win may be scored.
    tracker.clone().apply(&Event::Win(Win { deltas: PerSeat::default(), ..*win })).ok()?;
    let private = tracker.view(seat).map(|view| view.private());
    let hand = match private {
        Some(private) => *private.hand(),
        None => {
            let tiles = claimed!(entry, Hand)?;
            shiai_riichi::Hand::from_tiles(tiles.as_slice().iter().copied()).ok()?
        }
    };
    let tile = match private {
        _ if seat != win.from => public.moves().last()?.tile(),
        Some(private) => private.drawn()?,
        None => claimed!(entry, WinningTile)?,
    };
    let melds = public.melds(seat);
    let held = melds.iter().flat_map(|meld| meld.tiles()).copied().chain(hand.iter()).chain([tile]);
    if hand.len() + 3 * melds.len() != 13 || shiai_riichi::Hand::from_tiles(held).is_err() {
        return None;
    }
    let ura = if public.riichi().contains(seat) { win.ura } else { Default::default() };
    let situation = Situation { ura: &ura, ..public.situation(seat) };
    let score = score(&hand, melds, tile, &situation, public.rules()).ok()?;
    let hand = WinningHand {
        tiles: packed(hand.iter()),
        tile,
        score,
        points: score.value.total(seat == public.dealer(), situation.tsumo, public.players()),
        liable: public.liable_for(seat).map(|(liable, _)| liable),
    };
    Some(Win { deltas: public.win_deltas(seat, &score), ura, hand: Some(hand), ..*win })
}

fn packed(tiles: impl Iterator<Item = Tile>) -> Tiles {
    Tiles::new(&tiles.collect::<Vec<_>>()).unwrap_or_default()
}

/// The draw that can end the round here.
fn reason(tracker: &Tracker) -> DrawReason {
    use DrawReason::*;
    let fits = |&reason: &DrawReason| {
        let draw = Ryukyoku { reason, deltas: PerSeat::default(), hands: PerSeat::default() };
        tracker.clone().apply(&Event::Ryukyoku(draw)).is_ok()
    };
    // Hidden hands could always have called ron, so with those it is the last resort.
    let all_known = tracker.known() == tracker.public().players().seats();
    let reasons =
        [TripleRon, NineTerminals, FourWinds, FourKans, FourRiichi, Exhaustive, TripleRon];
    match reasons.into_iter().skip(usize::from(!all_known)).find(fits) {
        Some(Exhaustive) if !tracker.public().nagashi().is_empty() => NagashiMangan,
        reason => reason.unwrap_or(Exhaustive),
    }
}

/// A draw with its payments, and the known hands that it shows.
fn settled(mut draw: Ryukyoku, entry: &Entry, tracker: &Tracker) -> Ryukyoku {
    let public = tracker.public();
    for view in Seat::ALL.into_iter().filter_map(|seat| tracker.view(seat)) {
        let shown = match draw.reason {
            DrawReason::Exhaustive | DrawReason::NagashiMangan | DrawReason::FourRiichi => {
                !view.private().waits().is_empty()
            }
            DrawReason::NineTerminals => view.seat() == public.turn(),
            DrawReason::TripleRon => view.seat() != public.turn(),
            _ => false,
        };
        let tiles = view.private().tiles();
        draw.hands[view.seat()] = if shown { packed(tiles.iter()) } else { Tiles::default() };
    }
    let tenpai: SeatSet = claimed!(entry, Tenpai).unwrap_or(draw.tenpai());
    let deltas = stated_deltas(entry, public).unwrap_or_else(|| match draw.reason {
        DrawReason::Exhaustive => public.noten_deltas(tenpai),
        DrawReason::NagashiMangan => public.mangan_deltas(public.nagashi()),
        _ => PerSeat::default(),
    });
    Ryukyoku { deltas, ..draw }
}
