//! Real games.

use std::collections::{BTreeMap, BTreeSet};

use shiai_logs::{Game, find_logs, read_text};
use shiai_riichi::Event;

use crate::games::{assert_same, corpus, read};

/// The games that verify, and the errors of those that do not, by file name.
fn sweep(folder: &str) -> (Vec<(String, Game)>, BTreeMap<String, String>) {
    let (mut games, mut errors) = (Vec::new(), BTreeMap::new());
    for source in find_logs(&corpus(folder)) {
        let name = source.path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        for game in source.games(&[]) {
            match game {
                Ok(game) => games.push((name.to_owned(), game)),
                Err(error) => _ = errors.insert(name.to_owned(), error.to_string()),
            }
        }
    }
    (games, errors)
}

fn wins(games: &[(String, Game)]) -> usize {
    games
        .iter()
        .flat_map(|game| &game.1.events)
        .filter(|event| matches!(event, Event::Win(_)))
        .count()
}

#[track_caller]
fn assert_refused(errors: &BTreeMap<String, String>, expected: &[(&str, &str)]) {
    assert!(errors.keys().eq(expected.iter().map(|file| file.0)), "{errors:#?}");
    for (name, why) in expected {
        assert!(errors[*name].contains(why), "{name}: {}", errors[*name]);
    }
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn every_tenhou_game_verifies() {
    let mut total = 0;
    for (folder, count) in [("4p", 2093), ("3p", 537), ("2009", 1009)] {
        let (games, errors) = sweep(&format!("tenhou-xml/{folder}"));
        assert_refused(&errors, &[]);
        assert_eq!(games.iter().filter(|game| game.1.standings().is_some()).count(), count);
        total += if folder == "2009" { 0 } else { wins(&games) };
        for (name, game) in games.iter().step_by(10) {
            assert_same(&read(&game.to_mjai()).unwrap().events, &game.events, name);
        }
    }
    assert_eq!(total, 21_633);
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn other_lobbies_are_refused_by_name() {
    let (games, errors) = sweep("tenhou-xml/unusual");
    assert!(matches!(&games[..], [(_, game)] if game.standings().is_none()));
    assert_refused(
        &errors,
        &[
            ("dnovikoff_chip", "a jansou lobby"),
            ("dnovikoff_newattr2023", "a tournament lobby with custom rules"),
            ("dnovikoff_ratio", "a special lobby"),
            ("dnovikoff_ratio1", "a jansou lobby"),
            ("dnovikoff_sanma", "a special lobby"),
        ],
    );
}

/// Each refused file contradicts itself, as the comment before it shows.
#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn the_other_formats_verify_and_convert() {
    let expected: [(_, _, &[_]); 3] = [
        // Seat 2 calls seat 0's red dragon only after seat 1 has had a turn.
        (
            "mjai",
            9,
            &[("mateces_sample-nuki", "East 2, 0 honba, event 202: seat 2 cannot call pon")],
        ),
        (
            "majsoul",
            8,
            &[
                // The payment lacks a riichi stick that the file's own final scores give the winner.
                (
                    "hidacow_kokushi_peinuki",
                    "[-48000, 0, 48000, 0], but the rules give [-48000, 0, 49000, 0]",
                ),
                // It has the stick of a riichi that dealt in; the next round's scores do not.
                (
                    "shimyuki32_Sample",
                    "[0, 7500, 0, -4500], but the rules give [0, 6500, 0, -4500]",
                ),
            ],
        ),
        (
            "tenhou-json",
            81,
            &[
                // The loser's riichi stood for a turn, yet its stick goes to nobody.
                (
                    "equim_confusing_nakis_1",
                    "[1600, 0, -1600, 0], but the rules give [2600, 0, -1600, 0]",
                ),
                // Seat 1 is named as the winner, while seat 2 is paid.
                ("equim_confusing_nakis_2", "seat 1 cannot win by ron: the hand is not complete"),
            ],
        ),
    ];
    for (folder, count, refused) in expected {
        let (games, errors) = sweep(folder);
        assert_refused(&errors, refused);
        assert_eq!(games.len(), count, "{folder}");
        for (name, game) in &games {
            let again = read(&game.to_mjai()).expect(name);
            assert_same(&again.events, &game.events, name);
            assert_eq!(again.decisions, game.decisions, "{name}");
        }
        if let Some((_, game)) = games.iter().find(|game| game.0 == "mortal_example") {
            assert_eq!(game.decisions.len(), 105);
            assert!(
                game.decisions
                    .iter()
                    .all(|made| made.opinion.candidates[0].action == made.opinion.action)
            );
        }
    }
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn a_game_in_two_formats_gives_the_same_events() {
    let json: BTreeMap<String, Game> = sweep("tenhou-json").0.into_iter().collect();
    let mut pairs = 0;
    for source in find_logs(&corpus("tenhou-xml")) {
        let name = source.path.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let Some(other) = json.get(name) else { continue };
        let game = source.games(&[]).next().unwrap().unwrap();
        // Without final scores, JSON does not show whether final points were rounded.
        let shared = other.events.len() - usize::from(other.header.rules != game.header.rules);
        assert_same(&other.events[..shared], &game.events[..shared], name);
        assert_eq!(
            other.standings().map(|end| end.scores),
            game.standings().map(|end| end.scores).filter(|_| other.standings().is_some())
        );
        pairs += 1;
    }
    assert_eq!(pairs, 37);
}

/// Where the attributes of result tags are, as the tag's name, the key and the value's range.
fn attributes(xml: &str) -> Vec<(&str, &str, std::ops::Range<usize>)> {
    let mut found = Vec::new();
    for (start, _) in xml.match_indices('<') {
        let tag = &xml[start + 1..start + xml[start..].find('>').unwrap()];
        let name = tag.split_whitespace().next().unwrap();
        if ["AGARI", "RYUUKYOKU", "INIT", "REACH"].contains(&name) {
            for (at, _) in tag.match_indices("=\"") {
                let value = start + 1 + at + 2;
                let key = tag[..at].split_whitespace().last().unwrap();
                found.push((name, key, value..value + xml[value..].find('"').unwrap()));
            }
        }
    }
    found
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn any_one_attribute_altered_fails_with_its_round_and_event() {
    let texts = ["4p", "3p"]
        .into_iter()
        .flat_map(|folder| find_logs(&corpus(&format!("tenhou-xml/{folder}"))));
    let mut tried = BTreeMap::<String, usize>::new();
    for xml in texts.map(|source| read_text(&source.path).unwrap()) {
        let three = xml.contains("hai3=\"\"");
        // The first deal may be at any position.
        let later = attributes(&xml).into_iter().skip_while(|found| found.0 == "INIT");
        for (tag, key, range) in later.filter(|found| !found.2.is_empty()) {
            let tries = tried.entry(format!("{tag} {key} {three}")).or_default();
            *tries += 1;
            let items: Vec<&str> = xml[range.clone()].split(',').collect();
            for at in (0..items.len()).filter(|_| *tries <= 3) {
                // These are no results: the dice, dealt tiles that may never be used, ura indicators
                // that may hit nothing, and the name of a yaku that gives no han.
                if key == "doraHaiUra"
                    || (key == "seed" && at >= 3)
                    || (tag == "INIT" && key.starts_with("hai"))
                    || (key == "yaku" && at % 2 == 0 && items[at + 1] == "0")
                {
                    continue;
                }
                // Four ids share a face, and the low bits of a meld choose among copies.
                let step = match key {
                    "m" => 3 << 11,
                    _ if key.starts_with("hai") || key.starts_with("dora") || key == "machi" => 4,

                    _ => 1,
                };
                let mut changed: Vec<String> = items.iter().map(|item| item.to_string()).collect();
                changed[at] = match items[at].parse::<f64>() {
                    Ok(number) => (number + f64::from(step)).to_string(),
                    Err(_) => if items[at] == "yao9" { "nm" } else { "yao9" }.into(),
                };
                let what = format!("<{tag} {key}=\"{}\">, item {at}", changed.join(","));
                let outcome =
                    read(&[&xml[..range.start], &changed.join(","), &xml[range.end..]].concat());
                let error = outcome.map(|_| "passes").expect_err(&what).to_string();
                assert!(error.contains(" honba, event "), "{what}: {error}");
            }
        }
    }
    let keys: BTreeSet<&str> = tried.keys().map(|key| key.rsplit_once(' ').unwrap().0).collect();
    for key in [
        "AGARI paoWho",
        "AGARI yakuman",
        "AGARI owari",
        "RYUUKYOKU owari",
        "RYUUKYOKU type",
        "REACH ten",
    ] {
        assert!(keys.contains(key), "no game has {key}");
    }
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn an_altered_result_fails_in_the_other_formats() {
    let files = [
        (
            "tenhou-json/4p/equim_ranked_game.json",
            &[
                ("符", "0符"),
                ("点\"", "0点\""),
                ("(1飜)", "(2飜)"),
                ("55000", "55100"),
                ("65", "66"),
            ][..],
        ),
        (
            "majsoul/decoded/injusticejudge.json",
            &[
                ("\"point_rong\": ", "\"point_rong\": 1"),
                ("\"val\": ", "\"val\": 1"),
                ("\"tingpai\": true", "\"tingpai\": false"),
            ],
        ),
        (
            "mjai/selfplay-gimite/apricot_2025-08-23-085608.jsonl",
            &[
                ("\"fan\":", "\"fan\":1"),
                ("\"fu\":", "\"fu\":1"),
                ("[\"sangenpai\"", "[\"pinfu\""),
                ("\"hora_points\":", "\"hora_points\":1"),
                ("[48600,", "[48700,"),
            ],
        ),
        (
            "mjai/selfplay-mortal/smly_126_204_0_mjai.jsonl",
            &[("[-4000,", "[-3900,"), ("[1000,1000,1000,", "[0,1500,1500,")],
        ),
    ];
    for (file, changes) in files {
        let text = read_text(&corpus(file)).unwrap();
        read(&text).expect(file);
        for (from, to) in changes {
            assert!(text.contains(from), "{file} has no {from}");
            assert!(read(&text.replace(from, to)).is_err(), "{file} passes with {to}");
        }
    }
}
