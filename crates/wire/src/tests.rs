use std::collections::HashSet;

use shiai_riichi::{Action, ActionSet, Mode, Preset, Rules, Snapshot, Table, Tracker, View};

use crate::{Dialect, Layout, Payload, Reply, TileId, choices, parse_hand};

/// Shows `check` the table before each decision and at the end, in games with many calls, kans and
/// riichi, and under each kind of rules that changes ids or choices.
fn positions(games: u64, mut check: impl FnMut(&Table, &[shiai_riichi::Event])) {
    for seed in 0..games {
        let mode = Mode::ALL[[1, 4][seed as usize % 2]];
        let rules = [Preset::Tenhou, Preset::Mjsoul][seed as usize / 2 % 2].rules(mode);
        let mut events = Vec::new();
        let mut table = Table::new(Rules { red_fives: seed % 3 > 0, ..rules }, seed, &mut events);
        let mut random = seed as u32;
        while let Some(view) = table.next_view() {
            check(&table, &events);
            events.clear();
            random = random.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            let action = play(&view, random);
            table.step(view.seat(), action, &mut events).unwrap();
        }
        check(&table, &events);
    }
}

fn play(view: &View, random: u32) -> Action {
    let mut options = view.legal() - ActionSet::DISCARDS;
    if view.seat().index() == 0 && options.contains(Action::Pass) {
        options = options & [Action::Pass, Action::Ron].into_iter().collect();
    }
    options.pick(random).unwrap_or_else(|| {
        let tiles = view.private().tiles();
        let best = shiai_riichi::Efficiency::new(&tiles, view.public().players()).best_discards();
        let mut keeping = tiles.iter().filter(|tile| best.contains(tile.kind()));
        keeping.find_map(|tile| view.discard_of(tile)).or(view.legal().pick(random)).unwrap()
    })
}

#[test]
fn ids_are_unique_and_stay_put_on_the_table() {
    let mut before = Vec::new();
    positions(60, |table, _| {
        let (public, layout) = (table.public(), Layout::of(table.public()));
        let red_fives = public.rules().red_fives;
        let river: Vec<TileId> = layout.discards.iter().map(|discard| discard.id).collect();
        assert!(river.is_empty() || river.starts_with(&before));
        assert!(layout.discards.iter().all(|d| d.id.tile(red_fives) == d.made.tile()));
        if public.offer().is_some_and(|offer| offer.is_discard()) {
            assert_eq!(TileId::offered(public), river.last().copied());
        }
        let mut shown = river.clone();
        shown.extend(layout.indicators.into_iter().chain(layout.kita.0.into_iter().flatten()));
        for meld in layout.melds.0.into_iter().flatten() {
            assert!(
                meld.called_tile.is_none_or(|id| river.contains(&id) && meld.tiles.contains(&id))
            );
            shown.extend(meld.tiles.into_iter().filter(|&id| Some(id) != meld.called_tile));
        }
        for view in public.players().seats().into_iter().map(|seat| table.view(seat)) {
            let ids: HashSet<TileId> =
                TileId::hand(&view).into_iter().chain(shown.clone()).collect();
            let tiles: shiai_riichi::Hand = ids.iter().map(|id| id.tile(red_fives)).collect();
            assert_eq!(tiles, public.seen().plus(&view.private().tiles()));
        }
        before = river;
    });
}

#[test]
fn choices_are_the_legal_actions_and_survive_mjai() {
    let mut types = HashSet::new();
    positions(200, |table, _| {
        let Some(view) = table.next_view() else { return };
        let choices = choices(&view);
        assert_eq!(choices.iter().filter_map(|c| c.action()).collect::<ActionSet>(), view.legal());
        for choice in &choices {
            types.insert(choice.action_type);
            assert_eq!(choice.resolve(&view).ok(), choice.action());
            let by_id = crate::Choice { tsumogiri: None, ..*choice };
            assert_eq!(by_id.resolve(&view).ok(), choice.action());
            let text = choice.to_mjai();
            let reply =
                Reply { tsumogiri: choice.tsumogiri, ..serde_json::from_str(&text).unwrap() };
            assert_eq!(reply.select(&choices).unwrap().action(), choice.action());
        }
    });
    assert_eq!(types.len(), crate::ActionType::ALL.len());
}

#[test]
fn a_payload_carries_the_whole_view() {
    let mut tracker = None;
    let round_trip = |view: &View| {
        let payload = Payload::of(view, vec!["{}".into()]);
        let read = Payload::from_base64(&payload.to_base64()).unwrap();
        assert_eq!(read, payload);
        assert_eq!(read.snapshot().unwrap().view(), *view);
        assert_eq!(
            Payload::skim(&payload.to_base64()),
            Some((view.snapshot(), br#"["{}"]"#.into()))
        );
    };
    positions(12, |table, events| {
        let seat = table.asked().first().unwrap_or_default();
        for event in events {
            if *event == shiai_riichi::Event::StartGame {
                tracker = Some(Tracker::new(*table.public().rules()));
            }
            let tracker = tracker.as_mut().unwrap();
            tracker.apply(event).unwrap();
            let blind = Snapshot::without_hand(tracker.public(), seat);
            round_trip(&tracker.view(seat).unwrap_or(blind.view()));
        }
    });
}

#[test]
fn the_quick_ways_agree_with_the_general_ones() {
    let mut turn = 0;
    positions(12, |table, events| {
        let Some(view) = table.next_view() else { return };
        let (mut text, dialect) = (Vec::new(), [Dialect::Shiai, Dialect::RiichiEnv][turn % 2]);
        assert_eq!(Payload::encode(&view, events, dialect, &mut text), choices(&view));
        let line = |event| dialect.line(event, view.public().players(), view.seat()).json.clone();
        let whole = Payload::of(&view, events.iter().map(line).collect());
        assert_eq!(text, whole.to_base64().as_bytes());

        for event in events {
            let (players, seat) = (view.public().players(), view.seat());
            let fresh = shiai_logs::mjai::Json::for_seat(event, players, seat).to_string();
            assert_eq!(Dialect::Shiai.line(event, players, seat).json, fresh);
        }

        turn += 1;
        let place = turn * 7919 % (text.len() - 4);
        text[place] = if text[place] == b'A' { b'B' } else { b'A' };
        assert_eq!(Payload::skim(str::from_utf8(&text).unwrap()), None);
    });
}

#[test]
fn a_damaged_snapshot_is_refused_or_is_a_possible_view() {
    let (mut turn, mut refused) = (0, 0);
    positions(12, |table, _| {
        let Some(view) = table.next_view() else { return };
        for _ in 0..8 {
            turn += 1;
            let mut bytes = postcard::to_stdvec(&view.snapshot()).unwrap();
            let place = turn * 7919 % bytes.len();
            bytes[place] ^= 1 << (turn % 5);
            match postcard::from_bytes::<Snapshot>(&bytes) {
                Ok(snapshot) => {
                    let view = snapshot.view();
                    let listed = Payload::of(&view, Vec::new()).legal_actions;
                    assert!(listed.iter().all(|choice| choice.resolve(&view).is_ok()));
                }
                Err(_) => refused += 1,
            }
        }
    });
    assert!(refused > turn / 4);
}

#[test]
fn bad_notation_names_its_cause() {
    for (text, cause) in [
        ("11111m", "one 1m too many"),
        ("11m(p1m1)", "one 1m too many"),
        ("123m(124p0)", "(124p0) is not a meld"),
        ("123m()", "() is not a meld"),
        ("123m(p5z", "character 5 is not closed"),
        ("123", "lack a suit"),
    ] {
        let error = parse_hand(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
