//! shiai's own MJAI.

use serde_json::{Value, json};
use shiai_logs::mjai::{Json, annotated_text, game_text};
use shiai_logs::{Decision, Header, Opinion, parse, replay};
use shiai_riichi::{Action, Event, Preset, Rules, Seat, Table, Tracker};

use crate::games::{all_kinds, assert_same, hanchan, lines, play, read};

#[test]
fn every_mode_and_preset_round_trips() {
    for played in all_kinds(8) {
        for seed in [played.header.seed, None] {
            let header = Header { seed, ..played.header.clone() };
            let game = read(&game_text(&header, &played.events)).unwrap();
            assert_same(&game.events, &played.events, &header);
            assert_eq!(game.header, header);
        }
    }
}

#[test]
fn an_event_is_written_as_it_serialises() {
    for played in hanchan(Preset::Tenhou, 1) {
        let players = played.header.rules.players();
        for event in &played.events {
            for json in [Json::new(event, players), Json::for_seat(event, players, Seat::ALL[1])] {
                let mut written = Vec::new();
                json.write(&mut written);
                assert_eq!(String::from_utf8(written).unwrap(), json.to_string());
            }
        }
    }
}

#[test]
fn infinite_scores_still_give_probabilities() {
    let weights = |scores: [f32; 2]| {
        let scores = [Action::Pass, Action::Ron].into_iter().zip(scores);
        let candidates = Opinion::of_scores(scores, 1.0, String::new()).unwrap().candidates;
        [candidates[0].probability, candidates[1].probability]
    };
    assert_eq!(weights([0.0, f32::INFINITY]), [1.0, 0.0]);
    assert_eq!(weights([f32::NEG_INFINITY; 2]), [0.5, 0.5]);
}

#[test]
fn version_1_is_still_read_and_written() {
    let text = include_str!("version-1.jsonl");
    let game = read(text).unwrap();
    assert!(game.standings().is_some() && !game.decisions.is_empty());
    assert_eq!(game.to_mjai(), text);
}

/// Each way to change one value within `value`, or to leave it out.
fn alterations(value: &Value) -> Vec<Value> {
    match value {
        Value::Bool(flag) => vec![json!(!flag)],
        Value::Number(number) if number.is_f64() => vec![json!(number.as_f64().unwrap() + 0.1)],
        Value::Number(number) => {
            vec![json!(number.as_i64().unwrap() + 1), json!(number.as_i64().unwrap() + 100)]
        }
        Value::String(text) => {
            let others = ["1p", "9s", "riichi", "pinfu", "exhaustive_draw", "nagashimangan"];
            others.into_iter().filter(|other| other != text).map(Value::from).collect()
        }
        Value::Array(items) if items.is_empty() => vec![json!(["1p"])],
        Value::Array(items) => (0..items.len())
            .flat_map(|at| {
                let with = move |item: Option<Value>| {
                    [&items[..at], item.as_slice(), &items[at + 1..]].concat().into()
                };
                alterations(&items[at]).into_iter().map(Some).chain([None]).map(with)
            })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn any_one_result_altered_fails_at_its_event() {
    let mut kinds = std::collections::BTreeSet::new();
    for played in hanchan(Preset::Tenhou, 1) {
        let objects = played.objects();
        let text: Vec<String> = objects.iter().map(Value::to_string).collect();
        let is_result = |object: &Value| {
            ["hora", "ryukyoku", "start_kyoku", "end_game"]
                .map(Value::from)
                .contains(&object["type"])
        };
        // The first deal may be at any position.
        for (at, object) in
            objects.iter().enumerate().skip(2).filter(|(_, object)| is_result(object))
        {
            for (key, value) in object.as_object().unwrap().iter().skip(1) {
                kinds.insert(format!("{} {key}", object["type"].as_str().unwrap()));
                let left_out = (key != "tsumo").then_some(Value::Null);
                let step = if key.starts_with("tehai") { 11 } else { 1 };
                for altered in alterations(value).into_iter().step_by(step).chain(left_out) {
                    let mut changed = object.clone();
                    changed[key] = altered;
                    let log =
                        [&text[..at], &[changed.to_string()], &text[at + 1..]].concat().join("\n");
                    let error = read(&log).expect_err(&changed.to_string()).to_string();
                    assert!(
                        error.contains(&format!(" honba, event {}: ", at + 1)),
                        "{changed}: {error}"
                    );
                }
            }
        }
    }
    for kind in
        ["hora yaku", "hora ura_markers", "hora tsumo", "ryukyoku tenpais", "end_game points"]
    {
        assert!(kinds.contains(kind), "no game has {kind}");
    }
}

#[test]
fn an_impossible_move_names_its_round_event_and_cause() {
    let played = play(Rules::default(), 3);
    let mut objects = played.objects();
    objects[3]["actor"] = json!(2);
    let game = replay(&parse(&lines(&objects)).unwrap()[0]);
    assert_eq!(game.events, played.events[..3]);
    let error = game.error.unwrap().to_string();
    assert!(error.starts_with("East 1, 0 honba, event 4: seat 2 cannot discard"), "{error}");
}

#[test]
fn a_log_that_lacks_any_line_or_its_end_fails() {
    let played = play(Rules::tenhou("4p-red-east".parse().unwrap()), 2);
    let text = played.text();
    let all: Vec<&str> = text.lines().collect();
    for at in 1..all.len() {
        assert!(
            read(&[&all[..at], &all[at + 1..]].concat().join("\n")).is_err(),
            "without line {at}"
        );
        let cut = replay(&parse(&all[..at].join("\n")).unwrap()[0]);
        assert!(cut.error.is_some(), "cut at {at}");
        assert!(
            played.events.starts_with(&cut.events) && (at - 1..=at).contains(&cut.events.len())
        );
    }
}

#[test]
fn an_unfinished_game_says_so_and_is_read_back() {
    let played = play(Rules::default(), 4);
    for len in (2..played.events.len())
        .step_by(7)
        .filter(|&len| !matches!(played.events[len - 1], Event::Dora { .. }))
    {
        let game = read(&game_text(&played.header, &played.events[..len])).unwrap();
        assert_same(&game.events, &played.events[..len], len);
        assert!(game.standings().is_none());
    }
}

#[test]
fn a_chombo_round_trips() {
    let (rules, mut events) = (Rules::default(), Vec::new());
    Table::new(rules, 1, &mut events).chombo(Seat::ALL[0], &mut events).unwrap();
    let game =
        read(&game_text(&Header { rules, names: vec![], seed: Some(1), secret: None }, &events))
            .unwrap();
    assert_same(&game.events, &events, "chombo");
}

#[test]
fn a_later_version_is_refused() {
    let text = play(Rules::default(), 1).text().replacen("\"shiai\":1", "\"shiai\":2", 1);
    let error = read(&text).unwrap_err().to_string();
    assert_eq!(error, "event 1: start_game: the log has version 2, and this shiai reads version 1");
}

#[test]
fn a_seats_stream_holds_neither_the_seed_nor_hidden_tiles() {
    for played in all_kinds(1) {
        let (rules, seed) = (played.header.rules, played.header.seed.unwrap().to_string());
        for me in rules.players().seats() {
            let others: Vec<Decision> = (rules.players().seats().without(me).into_iter())
                .map(|seat| Decision { after: 0, seat, opinion: Action::Ron.into() })
                .collect();
            for event in &played.events {
                let line = Json::for_seat(event, rules.players(), me).with(&others).to_string();
                assert!(
                    !line.contains("seed") && !line.contains(&seed) && !line.contains("meta"),
                    "{line}"
                );
                let object: Value = serde_json::from_str(&line).unwrap();
                match event {
                    Event::StartGame => {
                        assert_eq!(object, json!({"type": "start_game", "id": me.index()}))
                    }
                    Event::Draw { seat, .. } => assert_eq!(object["pai"] == "?", *seat != me),
                    Event::StartRound(_) => {
                        for seat in rules.players().seats() {
                            assert_eq!(
                                object["tehais"][seat.index()] == json!(["?"; 13].to_vec()),
                                seat != me
                            );
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn a_seats_view_replays_and_converts() {
    for (played, nth) in all_kinds(2).zip(0..) {
        let players = played.header.rules.players();
        let me = players.after(Seat::ALL[0], nth);
        let text: String = played
            .events
            .iter()
            .map(|event| format!("{}\n", Json::for_seat(event, players, me)))
            .collect();
        let mut record = parse(&text).unwrap().remove(0);
        record.assume(&[played.header.rules]);
        let game = replay(&record).checked().unwrap();
        let seen: Vec<Event> = played.events.iter().map(|event| event.seen_by(me)).collect();
        assert_same(&game.events, &seen, &played.header);
        assert_same(&read(&game.to_mjai()).unwrap().events, &seen, &played.header);
        if text.contains("\"han\":1,") {
            assert!(read(&text.replacen("\"han\":1,", "\"han\":2,", 1)).is_err());
        }
    }
}

#[test]
fn decisions_round_trip_with_passes_and_outranked_calls() {
    let played = play(Rules::default(), 6);
    let mut tracker = Tracker::new(played.header.rules);
    let mut decisions = Vec::new();
    for (after, event) in played.events.iter().enumerate() {
        tracker.apply(event).unwrap();
        for &(_, seat, action) in played.answers.iter().filter(|answer| answer.0 == after) {
            let scores = tracker
                .view(seat)
                .unwrap()
                .legal()
                .into_iter()
                .map(|option| (option, option.id() as f32 / 7.0));
            let opinion = Opinion::of_scores(scores, 0.3, format!("\"why\" {after}\n")).unwrap();
            decisions.push(Decision { after, seat, opinion: Opinion { action, ..opinion } });
        }
    }
    assert!(decisions.iter().any(|decision| decision.opinion.action == Action::Pass));
    assert_eq!(
        read(&annotated_text(&played.header, &played.events, &decisions)).unwrap().decisions,
        decisions
    );

    decisions[0].opinion.candidates[0].score = f32::NEG_INFINITY;
    let game = read(&annotated_text(&played.header, &played.events, &decisions)).unwrap();
    assert!(game.decisions[0].opinion.candidates[0].score < -1e30);
}
