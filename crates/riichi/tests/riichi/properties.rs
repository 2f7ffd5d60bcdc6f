//! What holds in every game, checked over seeded play with varied rules.

use fastrand::Rng;
use shiai_riichi::*;

use crate::play::{Coverage, choose_action, lively_wall};

fn random_rules(rng: &mut Rng) -> Rules {
    let preset = if rng.bool() { Preset::Tenhou } else { Preset::Mjsoul };
    Rules {
        red_fives: rng.bool(),
        open_tanyao: rng.bool(),
        kuikae_forbidden: rng.bool(),
        head_bump: rng.bool(),
        round_up_mangan: rng.bool(),
        bust: rng.bool(),
        sudden_death_winds: rng.u8(..=3),
        dealer_stops_on_win: rng.bool(),
        dealer_stops_on_tenpai: rng.bool(),
        oka: rng.bool(),
        round_final_points: rng.bool(),
        ..preset.rules(Mode::ALL[rng.usize(..6)])
    }
}

/// Plays `games` games, and shows `check` the table and the new events after each deal and step.
fn in_games(games: u64, mut check: impl FnMut(&Table, &[Event], &mut Rng)) {
    let mut seen = Coverage::default();
    for game in 0..games {
        let (rng, mut events) = (&mut Rng::with_seed(game), Vec::new());
        let (rules, calls) = (random_rules(rng), [0, 15, 60][rng.usize(..3)]);
        let mut table = Table::at(rules, rules.opening(), None, &mut events).unwrap();
        while !table.is_over() {
            match table.asked().into_iter().nth(rng.usize(..table.asked().len().max(1))) {
                Some(seat) => table
                    .step(seat, choose_action(&table.view(seat), calls, rng), &mut events)
                    .unwrap(),
                None => table.deal(&lively_wall(&rules, rng), &mut events).unwrap(),
            }
            check(&table, &events, rng);
            events.drain(..).for_each(|event| seen.note(&event));
        }
    }
    seen.require(
        5,
        &[
            "riichi stick",
            "open kan",
            "closed kan",
            "added kan",
            "chi",
            "north set aside",
            "tsumo",
            "ron",
        ],
    );
}

fn seats(table: &Table) -> SeatSet {
    table.public().players().seats()
}

/// Checks that the hands, the table and what is left of the wall are the whole set.
fn assert_tiles_conserved(table: &Table) {
    let (public, players) = (table.public(), table.public().players());
    let mut face_up = public.indicators().to_vec();
    let mut held = Vec::new();
    for seat in seats(table) {
        face_up.extend(public.river(seat).filter(|made| !made.is_called()).map(Move::tile));
        face_up.extend(public.melds(seat).iter().flat_map(Meld::tiles));
        face_up.extend((0..public.kita(seat)).map(|_| Tile::plain(Kind::NORTH)));
        let tiles = table.view(seat).private().tiles();
        let to_discard = seat == public.turn() && public.phase() != Phase::Claim;
        assert_eq!(tiles.len() + 3 * public.melds(seat).len(), 13 + usize::from(to_discard));
        held.extend(tiles.iter());
    }
    assert_eq!(Hand::from_tiles(face_up.iter().copied()).as_ref(), Ok(public.seen()));

    let earned = public.moves().iter().filter(|made| made.earns_replacement()).count();
    let replaced = earned - usize::from(public.offer().is_some_and(Move::earns_replacement));
    let drawn = Wall::draws(players) - public.tiles_left() - replaced;
    let turned_over =
        |at| (0..public.indicators().len()).any(|nth| Slot::Dora(nth).index(players) == Some(at));
    let left = (13 * players.count() + drawn..Wall::len(players) - replaced)
        .filter(|&at| !turned_over(at));
    let all = left.map(|at| table.wall().tiles()[at]).chain(face_up).chain(held);
    assert_eq!(Hand::from_tiles(all), Ok(public.rules().tile_set()), "{table:?}");
}

#[test]
fn tiles_and_points_are_conserved() {
    in_games(300, |table, _, _| {
        let (position, rules) = (table.public().position(), table.public().rules());
        let total = position.scores.0.into_iter().sum::<Points>()
            + Points::STICK * i32::from(position.sticks);
        assert_eq!(total, rules.start_points * rules.players().count() as i32);
        assert_eq!(table.standings().points.0.into_iter().sum::<Points>(), Points(0));
        if !table.asked().is_empty() {
            assert_tiles_conserved(table);
        }
    });
}

#[test]
fn exactly_the_legal_actions_are_accepted_and_their_events_name_them() {
    let mut events = Vec::new();
    in_games(60, |table, _, _| {
        assert_eq!(table.asked().is_empty(), table.is_over() || table.needs_wall());
        for seat in Seat::ALL {
            let view = table.view(seat);
            assert_eq!(table.asked().contains(seat), !view.legal().is_empty());
            assert_eq!(
                view.default_action().is_some_and(|action| view.legal().contains(action)),
                !view.legal().is_empty()
            );
            let discards = view.legal().into_iter().filter_map(|action| view.discarded_by(action));
            assert_eq!(view.discardable(), discards.clone().map(Tile::kind).collect());
            assert!(
                discards
                    .into_iter()
                    .all(|tile| view.discarded_by(view.discard_of(tile).unwrap()) == Some(tile))
            );
            let mut refusing = *table;
            for action in (0..Action::COUNT).map(|id| Action::from_id(id).unwrap()) {
                events.clear();
                if !view.legal().contains(action) {
                    let error = refusing.step(seat, action, &mut events).unwrap_err();
                    assert_eq!((error.seat, error.action, events.len()), (seat, action, 0));
                    continue;
                }
                { *table }.step(seat, action, &mut events).unwrap();
                // An answer may wait for others, or lose to one.
                let own =
                    events.iter().filter(|event| event.actor().is_none_or(|actor| actor == seat));
                let reported = own.filter_map(Event::action).next();
                let may_lose = table.public().offer().is_some() && reported.is_none();
                assert!(reported == Some(action) || may_lose, "{action} gave {events:?}");
            }
            assert_eq!(refusing, *table);
        }
    });
}

#[test]
fn a_tracker_fed_one_seats_events_has_that_seats_view() {
    let mut trackers = [Tracker::new(Rules::default()); 5];
    in_games(300, |table, events, _| {
        if events.first() == Some(&Event::StartGame) {
            trackers.fill(Tracker::new(*table.public().rules()));
        }
        for event in events {
            trackers[4].apply(event).unwrap();
            for seat in seats(table) {
                trackers[seat.index()].apply(&event.seen_by(seat)).unwrap();
            }
        }
        // A tracker does not hear that a seat has answered until the offer closes.
        if events.is_empty() || table.needs_wall() {
            return;
        }
        for seat in seats(table) {
            assert_eq!(trackers[seat.index()].known(), SeatSet::of(seat));
            assert_eq!(trackers[seat.index()].view(seat), Some(table.view(seat)));
            assert_eq!(trackers[4].view(seat), Some(table.view(seat)));
        }
    });
}

#[test]
fn sampling_changes_nothing_that_the_seat_sees_and_plays_to_the_end() {
    let (mut samples, mut in_riichi) = (0, 0);
    in_games(150, |table, _, rng| {
        let seat = Seat::ALL[rng.usize(..table.public().players().count())];
        let view = table.view(seat);
        if table.asked().is_empty() {
            return assert_eq!(view.sample(0), Err(NoSample::NoRound));
        }
        let mut sample =
            view.sample(rng.u64(..)).unwrap_or_else(|error| panic!("{error}: {table:?}"));
        if !view.legal().is_empty() || table.public().offer().is_none() {
            assert_eq!(sample.view(seat), view);
            assert_tiles_conserved(&sample);
            for other in view.public().riichi().without(seat) {
                assert!(!sample.view(other).private().waits().is_empty());
                in_riichi += 1;
            }
        }
        samples += 1;
        if samples % 20 == 0 {
            while let Some(view) = sample.next_view() {
                sample.step(view.seat(), view.legal().pick(rng.u32(..)).unwrap(), &mut ()).unwrap();
            }
            assert!(sample.is_over());
        }
    });
    assert!(in_riichi > 1000);
}

/// `event` with another seat, tile or flag, or some other event of the game.
fn damaged(event: Event, earlier: &[Event], rng: &mut Rng) -> Event {
    let (seat, tile) =
        (Seat::ALL[rng.usize(..4)], Tile::from_index(rng.usize(..Tile::COUNT)).unwrap());
    let extreme = PerSeat([Points([i32::MIN, i32::MAX, Points::LIMIT.0][rng.usize(..3)]); 4]);
    let sort =
        [MeldKind::Pon, MeldKind::OpenKan, MeldKind::ClosedKan, MeldKind::AddedKan][rng.usize(..4)];
    match (event, rng.u8(..8)) {
        (_, 0) => earlier[rng.usize(..earlier.len())],
        (_, 1) => [
            Event::Kita { seat },
            Event::Riichi { seat },
            Event::RiichiAccepted { seat },
            Event::Dora { indicator: tile },
        ][rng.usize(..4)],
        (_, 2) => {
            let tiles = &[Tile::plain(tile.kind()); 4][usize::from(sort == MeldKind::Pon)..];
            Event::Meld { seat, meld: Meld::new(sort, tiles, Seat::ALL[rng.usize(..4)]).unwrap() }
        }
        (Event::Draw { .. }, _) => Event::Draw { seat, tile: rng.bool().then_some(tile) },
        (Event::Discard { .. }, _) => Event::Discard { seat, tile, tsumogiri: rng.bool() },
        (Event::Meld { meld, .. }, _) => Event::Meld { seat, meld },
        (Event::Win(win), 3..5) => Event::Win(Win { deltas: extreme, ..win }),
        (Event::Win(win), _) => Event::Win(Win { seat, ..win }),
        (Event::Ryukyoku(draw), _) => Event::Ryukyoku(Ryukyoku { deltas: extreme, ..draw }),
        (Event::StartRound(deal), 3..5) => {
            Event::StartRound(Deal { hands: PerSeat::default(), ..deal })
        }
        (Event::StartRound(deal), _) => {
            let round = Round { dealer: seat, ..deal.position.round };
            Event::StartRound(Deal {
                position: Position { round, scores: extreme, ..deal.position },
                ..deal
            })
        }
        _ => Event::EndRound,
    }
}

#[test]
fn a_tracker_survives_damaged_events_and_is_unchanged_by_those_it_refuses() {
    let (mut log, mut accepted, mut refused) = (Vec::new(), 0, 0);
    in_games(100, |table, events, rng| {
        log.extend_from_slice(events);
        if !table.is_over() {
            return;
        }
        for viewer in seats(table) {
            let mut sound = Tracker::new(*table.public().rules());
            let log: Vec<Event> = log.iter().map(|event| event.seen_by(viewer)).collect();
            for (at, event) in log.iter().enumerate() {
                let mut tracker = sound;
                for &later in log[at..].iter().take(if at % 16 == 0 { 100 } else { 1 }) {
                    for event in [damaged(later, &log, rng), later] {
                        let before = tracker;
                        if tracker.apply(&event).is_err() {
                            assert_eq!(tracker, before);
                            refused += 1;
                        } else if event != later {
                            accepted += 1;
                            // What a bot would go on to do must not panic either.
                            let _ = tracker
                                .view(viewer)
                                .map(|view| (view.default_action(), view.sample(0)));
                        }
                    }
                }
                sound.apply(event).unwrap();
            }
        }
        log.clear();
    });
    assert!(accepted > 1000 && refused > 100_000, "{accepted} {refused}");
}

#[test]
fn a_step_allocates_nothing() {
    let mut rng = Rng::with_seed(1);
    let allocations = allocation_counter::measure(|| {
        for seed in 0..100 {
            let mut table = Table::new(random_rules(&mut rng), seed, &mut ());
            while let Some(view) = table.next_view() {
                table.step(view.seat(), choose_action(&view, 30, &mut rng), &mut ()).unwrap();
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total, 1);
}

#[test]
fn pick_gives_each_action_an_equal_share_in_order() {
    let mut rng = Rng::with_seed(1);
    assert_eq!(ActionSet::EMPTY.pick(u32::MAX), None);
    for _ in 0..5000 {
        let (ids, density) = (rng.usize(1..=Action::COUNT), rng.u8(..));
        let set: ActionSet =
            (0..ids).filter(|_| rng.u8(..) <= density).filter_map(Action::from_id).collect();
        let start = |nth: usize| ((nth as u64) << 32).div_ceil(set.len() as u64);
        for (nth, action) in set.into_iter().enumerate() {
            for fraction in [start(nth), rng.u64(start(nth)..start(nth + 1)), start(nth + 1) - 1] {
                assert_eq!(set.pick(fraction as u32), Some(action), "{set:?}");
            }
        }
    }
}

#[test]
fn each_action_has_its_own_id() {
    assert!((0..87).all(|id| Action::from_id(id).unwrap().id() == id));
    assert_eq!(Action::from_id(87), None);
}
