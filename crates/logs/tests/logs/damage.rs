//! Damaged input never panics, and what is read from it is a possible game.

use serde_json::json;
use shiai_logs::mjai::Stream;
use shiai_logs::{choices, parse, read_text, replay};
use shiai_riichi::{Preset, Rules, Seat, Tracker};

use crate::games::{corpus, lines, play};

/// The text with a few cuts, repeats, and words changed for others of its own or for extremes.
fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    const EXTREMES: [&str; 12] = [
        "0",
        "3",
        "4",
        "-1",
        "60",
        "135",
        "255",
        "65535",
        "2147483647",
        "-2147483648",
        "1e99",
        "?",
    ];
    let mut words: Vec<&str> = text
        .split_inclusive(|c: char| !c.is_alphanumeric())
        .flat_map(|word| {
            let (word, end) =
                word.split_at(word.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            [word, end]
        })
        .filter(|word| !word.is_empty())
        .collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        let end = words.len().min(at + random.usize(1..40));
        let number = (at..words.len())
            .find(|&at| words[at].starts_with(|c: char| c.is_ascii_digit()))
            .unwrap_or(at);
        let alike = words[other..].iter().find(|word| {
            word.len() == words[number].len() && word.starts_with(|c: char| c.is_ascii_digit())
        });
        match random.u8(..10) {
            0 => words.truncate(at + 1),
            1 => _ = words.drain(at.max(1)..end.max(1)),
            2 => _ = words.splice(at..at, words[at..end].to_vec()),
            3 => words.swap(at, other),
            4..7 => words[number] = random.choice(EXTREMES).unwrap(),
            _ => words[number] = alike.copied().unwrap_or("1"),
        }
    }
    words.concat()
}

fn survives(text: &str, trials: u64) {
    let mut refused = 0;
    for seed in 0..trials {
        let text = damaged(text, &mut fastrand::Rng::with_seed(seed));
        let games: Vec<_> = parse(&text).unwrap_or_default().iter().map(replay).collect();
        refused += u64::from(games.is_empty() || games.iter().any(|game| game.error.is_some()));
        for game in games {
            let mut tracker = Tracker::new(game.header.rules);
            assert!(game.events.iter().all(|event| tracker.apply(event).is_ok()), "seed {seed}");
            choices(game.header.rules, &game.events, |choice| {
                assert!(choice.view.legal().contains(choice.action))
            });
            if game.error.is_none() {
                assert_eq!(
                    crate::games::read(&game.to_mjai()).expect(&text).events,
                    game.events,
                    "seed {seed}"
                );
            }
        }
    }
    assert!(refused > trials / 10, "only {refused} of {trials} were refused");
}

#[test]
fn mjai() {
    for mode in ["4p-red-single", "3p-red-east"] {
        let played = play(Rules::tenhou(mode.parse().unwrap()), 1);
        let players = played.header.rules.players();
        let seen = played
            .events
            .iter()
            .map(|event| json!(shiai_logs::mjai::Json::for_seat(event, players, Seat::ALL[1])));
        let seen = lines(&seen.collect::<Vec<_>>());
        for text in [&played.text(), &lines(&played.objects()[1..]), &seen] {
            survives(text, 300);
        }
        for seed in 0..200 {
            let mut stream = Stream::default();
            damaged(&seen, &mut fastrand::Rng::with_seed(seed))
                .lines()
                .for_each(|line| _ = stream.push(line));
        }
    }
}

#[test]
fn mahjong_soul() {
    for mode in ["4p-red-single", "3p-red-east"] {
        survives(
            &json!(crate::mjsoul::record(&play(Preset::Mjsoul.rules(mode.parse().unwrap()), 1)))
                .to_string(),
            300,
        );
    }
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn tenhou_xml() {
    for folder in ["tenhou-xml/4p", "tenhou-xml/3p", "tenhou-xml/2009"] {
        survives(
            &read_text(&shiai_logs::find_logs(&corpus(folder)).next().unwrap().path).unwrap(),
            400,
        );
    }
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn tenhou_json() {
    for file in [
        "3p/hidacow_double_nukidora",
        "4p/equim_suukantsu_1",
        "partial/equim_confusing_nakis_0",
        "partial/equim_double_ron",
    ] {
        survives(&read_text(&corpus(&format!("tenhou-json/{file}.json"))).unwrap(), 600);
    }
}
