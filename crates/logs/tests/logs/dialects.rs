//! Other programs' MJAI, from a file and as a live stream.

use serde_json::{Value, json};
use shiai_logs::mjai::{BadLine, Json, Stream};
use shiai_logs::{parse, replay};
use shiai_riichi::{Action, Event, Preset, Rules, Tracker};

use crate::games::{Played, assert_same, hanchan, lines, play, read};

/// The game's objects with no header, and without the fields that are named as `type.field`.
fn without(played: &Played, fields: &[&str]) -> Vec<Value> {
    let mut objects = played.objects();
    objects[0] = json!({"type": "start_game", "seed": [1, 2], "names": played.header.names});
    for object in &mut objects {
        let kind = object["type"].as_str().unwrap().to_owned();
        object
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !fields.contains(&&*format!("{kind}.{key}")));
    }
    objects
}

const SCORE: [&str; 6] =
    ["hora.pai", "hora.tehai", "hora.yaku", "hora.han", "hora.fu", "hora.points"];

/// Moves each event of one type that follows one of another type by some places.
fn shift(objects: &mut [Value], kind: &str, when: impl Fn(&[Value], usize) -> Option<usize>) {
    let mut at = 0;
    while at < objects.len() {
        match when(objects, at).filter(|_| objects[at]["type"] == kind) {
            Some(to) if to < at => objects[to..=at].rotate_right(1),
            Some(to) => {
                objects[at..=to].rotate_left(1);
                at = to;
            }
            None => {}
        }
        at += 1;
    }
}

fn is(objects: &[Value], at: usize, kind: &str) -> bool {
    objects.get(at).is_some_and(|object| object["type"] == kind)
}

/// Dialects that lose nothing, and whether a live stream can restore their order.
fn dialects(played: &Played) -> Vec<(&'static str, bool, Vec<Value>)> {
    let bare = [
        &SCORE[..],
        &["ryukyoku.reason", "ryukyoku.tehais", "ryukyoku.tenpais", "end_game.scores"],
    ]
    .concat();
    let edited = |edit: &dyn Fn(&mut Vec<Value>)| {
        let mut objects = without(played, &[]);
        edit(&mut objects);
        objects
    };
    vec![
        ("Mortal", true, without(played, &bare)),
        (
            "no payments",
            true,
            without(played, &[&bare[..], &["hora.deltas", "ryukyoku.deltas"]].concat()),
        ),
        ("no scores", true, {
            let mut objects = without(
                played,
                &["start_kyoku.scores", "start_kyoku.kyotaku", "kakan.consumed", "pon.target"],
            );
            objects.iter_mut().for_each(|object| object["logs"] = json!([null, {"deep": [[1]]}]));
            objects
        }),
        (
            "no frame",
            true,
            edited(&|objects| {
                objects.retain(|object| {
                    !["reach_accepted", "end_kyoku", "start_game"]
                        .map(Value::from)
                        .contains(&object["type"])
                });
                objects
                    .iter_mut()
                    .filter(|object| object["type"] == "kita")
                    .for_each(|object| object["type"] = json!("nukidora"));
            }),
        ),
        (
            "early dora",
            true,
            edited(&|objects| {
                shift(objects, "dora", |objects, at| {
                    (at > 1 && is(objects, at - 1, "tsumo")).then(|| at - 1)
                })
            }),
        ),
        (
            "late acceptance",
            true,
            edited(&|objects| {
                shift(objects, "reach_accepted", |objects, at| {
                    (!is(objects, at + 1, "ryukyoku")).then_some(at + 1)
                })
            }),
        ),
        (
            "late dora",
            false,
            edited(&|objects| {
                shift(objects, "dora", |objects, at| is(objects, at + 1, "dahai").then_some(at + 1))
            }),
        ),
        (
            "rons in reverse",
            false,
            edited(&|objects| {
                shift(objects, "hora", |objects, at| is(objects, at + 1, "hora").then_some(at + 1))
            }),
        ),
    ]
}

#[test]
fn each_dialect_gives_the_same_events() {
    let mut changed = std::collections::BTreeSet::new();
    let double_ron = |played: &Played| {
        played.events.windows(2).any(|pair| matches!(pair, [Event::Win(_), Event::Win(_)]))
    };
    for played in hanchan(Preset::Tenhou, 12)
        .chain((0..).map(|seed| play(Rules::default(), seed)).find(double_ron))
    {
        let plain = without(&played, &[]);
        for (name, live, objects) in dialects(&played) {
            changed.extend((objects != plain).then_some(name));
            let what = (name, &played.header);
            assert_same(&read(&lines(&objects)).expect(name).events, &played.events, what);
            let (mut stream, mut events) = (Stream::default(), Vec::new());
            for object in objects.iter().filter(|_| live) {
                events.extend(stream.push_from(object).expect(name));
            }
            assert_same(&events, if live { &played.events } else { &[] }, what);
        }
    }
    assert_eq!(changed.len(), 8, "only {changed:?} were exercised");
}

#[test]
fn a_dealer_with_14_tiles_means_mahjong_soul() {
    for played in hanchan(Preset::Mjsoul, 5) {
        let mut objects = without(&played, &[]);
        for at in
            (0..objects.len()).rev().filter(|&at| matches!(played.events[at], Event::StartRound(_)))
        {
            let draw = objects.remove(at + 1);
            objects[at]["tehais"][draw["actor"].as_u64().unwrap() as usize]
                .as_array_mut()
                .unwrap()
                .push(draw["pai"].clone());
        }
        let game = read(&lines(&objects)).unwrap();
        assert_same(&game.events, &played.events, &played.header);
        assert_eq!(game.header.rules, played.header.rules);
        let mut stream = Stream::default();
        let live: Vec<Event> =
            objects.iter().flat_map(|object| stream.push_from(object).unwrap().to_vec()).collect();
        assert_same(&live, &played.events, &played.header);
    }
}

#[test]
fn the_length_and_the_red_fives_are_told_from_the_log() {
    for mode in shiai_riichi::Mode::ALL {
        let rules = Rules {
            red_fives: mode.length == shiai_riichi::Length::Single,
            bust: true,
            ..Rules::tenhou(mode)
        };
        let unbusted = |played: &Played| matches!(played.events.last(), Some(Event::EndGame(Some(end))) if end.scores.0.iter().all(|score| score.0 >= 0));
        let played = (0..).map(|seed| play(rules, seed)).find(unbusted).unwrap();
        assert_eq!(read(&lines(&without(&played, &[]))).unwrap().header.rules, rules);
    }
}

#[test]
fn a_missing_tsumogiri_flag_is_the_drawn_tile() {
    let played = play(Rules::default(), 1);
    let game = read(&lines(&without(&played, &["dahai.tsumogiri"]))).unwrap();
    for pair in game.events.windows(2) {
        if let [Event::Draw { tile: drawn, .. }, Event::Discard { tile, tsumogiri, .. }] = *pair {
            assert_eq!(tsumogiri, drawn == Some(tile));
        }
    }
}

#[test]
fn unshown_ura_indicators_are_not_invented() {
    let mut hidden = 0;
    for played in hanchan(Preset::Tenhou, 10) {
        let mut objects = without(&played, &[&SCORE[..], &["hora.ura_markers"]].concat());
        let unscored = |event: &Event| match *event {
            Event::Win(win) if !win.ura.is_empty() => {
                Event::Win(shiai_riichi::Win { ura: Default::default(), hand: None, ..win })
            }
            event => event,
        };
        let expected: Vec<Event> = played.events.iter().map(unscored).collect();
        let game = read(&lines(&objects)).unwrap();
        assert_same(&game.events, &expected, &played.header);
        assert_same(&read(&game.to_mjai()).unwrap().events, &expected, &played.header);
        if let Some(at) = expected.iter().zip(&played.events).position(|(a, b)| a != b) {
            hidden += 1;
            objects[at]["deltas"][0] = json!(objects[at]["deltas"][0].as_i64().unwrap() + 100);
            assert!(read(&lines(&objects)).is_err());
        }
    }
    assert!(hidden > 10);
}

#[test]
fn layout_does_not_matter() {
    let played = play(Rules::default(), 2);
    let objects = played.objects();
    let sorted = |object: &Value| {
        let mut object = object.clone();
        object.sort_all_objects();
        object
    };
    let layouts = [
        json!(objects).to_string(),
        format!("{:#}", json!(objects)),
        objects.chunks(5).map(|chunk| format!("{}\r\n\r\n", json!(chunk))).collect(),
        lines(&objects.iter().map(sorted).collect::<Vec<_>>())
            .replace(",\"", ", \"")
            .replace("\":", "\": "),
    ];
    for (nth, text) in layouts.iter().enumerate() {
        assert_same(&read(text).unwrap().events, &played.events, nth);
    }
}

#[test]
fn a_single_round_is_an_unfinished_game() {
    let played = play(Rules::default(), 2);
    let deals: Vec<usize> = (0..played.events.len())
        .filter(|&at| matches!(played.events[at], Event::StartRound(_)))
        .collect();
    let game = read(&lines(&played.objects()[deals[2]..deals[3]])).unwrap();
    assert_same(&game.events[1..], &played.events[deals[2]..deals[3]], "the third round");
    assert!(game.standings().is_none());
    let error = read(&lines(&played.objects()[deals[2]..deals[3] - 5])).unwrap_err().to_string();
    assert!(error.ends_with("in the middle of a round"), "{error}");
}

#[test]
fn the_games_after_a_damaged_one_are_still_read() {
    let [first, second] = [1, 2].map(|seed| play(Rules::default(), seed));
    let cut: String = first.text().lines().take(30).map(|line| format!("{line}\n")).collect();
    let games: Vec<_> = parse(&format!("{cut}{{\"type\":\"ts\n{}", second.text()))
        .unwrap()
        .iter()
        .map(replay)
        .collect();
    assert_eq!(games[0].events, first.events[..30]);
    assert!(
        games[0].error.as_ref().unwrap().to_string().starts_with("East 1, 0 honba, event 31: ")
    );
    assert_eq!(
        (games.len(), &games[1].events, games[1].error.is_none()),
        (2, &second.events, true)
    );
}

#[test]
fn a_seats_stream_offers_what_the_table_does() {
    for played in hanchan(Preset::Tenhou, 3) {
        let rules = played.header.rules;
        for me in rules.players().seats() {
            let (mut stream, mut tracker) = (Stream::default(), Tracker::new(rules));
            for (at, event) in played.events.iter().enumerate() {
                stream.push(&Json::for_seat(event, rules.players(), me).to_string()).unwrap();
                tracker.apply(event).unwrap();
                let asked = played.answers.iter().any(|answer| (answer.0, answer.1) == (at, me));
                assert_eq!(stream.own_view().is_some_and(|view| !view.legal().is_empty()), asked);
                assert!(!asked || stream.own_view() == tracker.view(me));
            }
        }
    }
}

#[test]
fn a_refused_line_leaves_the_stream_as_it_was() {
    let played = play(Rules::default(), 5);
    let (mut stream, mut events) = (Stream::new(played.header.rules), Vec::new());
    for line in played.text().lines() {
        assert!(matches!(stream.push(r#"{"type":"dahai","actor":9}"#), Err(BadLine::Malformed(_))));
        assert!(matches!(
            stream.push(r#"{"type":"kita","actor":0}"#),
            Err(BadLine::Impossible { .. })
        ));
        assert!(
            stream.push(r#"{"type":"request_action","possible_actions":[]}"#).unwrap().is_empty()
        );
        events.extend(stream.push(line).unwrap());
    }
    assert_same(&events, &played.events, "the stream");
}

#[test]
fn mortals_values_become_a_decision() {
    let played = play(Rules::default(), 1);
    let (mut objects, Event::Discard { tile, .. }) = (without(&played, &[]), played.events[3])
    else {
        panic!()
    };
    let Event::StartRound(deal) = played.events[1] else { panic!() };
    let other =
        *deal.hands.0[0].as_slice().iter().find(|other| other.index() != tile.index()).unwrap();
    let values = if tile.index() < other.index() { [0.5, -1.0] } else { [-1.0, 0.5] };
    objects[3]["meta"] = json!({"q_values": values, "mask_bits": 1u64 << tile.index() | 1 << other.index(), "is_greedy": true});
    let [decision] = read(&lines(&objects)).unwrap().decisions.try_into().unwrap();
    let options: Vec<(Action, f32)> =
        decision.opinion.candidates.iter().map(|option| (option.action, option.score)).collect();
    assert_eq!((decision.after, decision.opinion.action), (2, played.answers[0].2));
    assert_eq!(options, [(played.answers[0].2, 0.5), (Action::Discard(other), -1.0)]);
}
