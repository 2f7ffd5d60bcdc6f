//! `shiai match` between built-in bots.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{shiai, shiai_in};

/// Each log's events, by its name.
pub fn logs(folder: &Path) -> BTreeMap<String, Vec<Value>> {
    let read = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap();
        let events = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        (entry.file_name().into_string().unwrap(), events)
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect()
}

fn without(key: &str, mut report: Value) -> Value {
    report.as_object_mut().unwrap().remove(key).unwrap();
    report
}

#[test]
fn results_depend_on_the_seed_and_not_on_threads() {
    for contest in [
        "greedy random greedy tsumogiri --games 600",
        "greedy greedy greedy tsumogiri --until-decided",
        "sensei greedy --mode 3p-red-single --games 30",
    ] {
        let run = |options| shiai(&format!("match {contest} --json {options}")).json(0);
        let alone = run("--threads 1");
        assert_eq!(alone, run("--threads 3"));
        assert_eq!(alone, run("--threads 16"));
        assert_ne!(alone["agents"], run("--seed 1")["agents"]);
    }
}

#[test]
fn each_deal_is_played_from_every_seat() {
    for (mode, seats) in [("4p-red-east", 4), ("3p-red-east", 3)] {
        let folder = tempdir().unwrap();
        let arguments = format!("match greedy random --mode {mode} --games 5 --logs . --json");
        assert_eq!(shiai_in(folder.path(), &arguments).json(0)["games"], 2 * seats);
        let games: Vec<_> = logs(folder.path()).into_values().collect();
        assert_eq!(games.len(), 2 * seats);
        for block in games.chunks(seats) {
            for (seat, game) in block.iter().enumerate() {
                let names = (0..seats).map(|other| if other == seat { "greedy" } else { "random" });
                assert_eq!(game[0]["names"], Value::from_iter(names));
                assert_eq!(game[1]["tehais"], block[0][1]["tehais"]);
            }
        }
        assert_ne!(games[0][1]["tehais"], games[seats][1]["tehais"]);
    }
}

#[test]
fn the_report_is_what_the_logs_hold_and_they_verify() {
    let folder = tempdir().unwrap();
    let arguments = "match sensei greedy --mode 4p-red-east --games 24 --json";
    let report = shiai_in(folder.path(), &format!("{arguments} --logs .")).json(0);
    assert_eq!(report, shiai(arguments).json(0));
    assert_eq!(shiai_in(folder.path(), "verify . --json").json(0)["games"], 24);

    let (mut sums, mut rounds, mut reasons) = (BTreeMap::<&str, f64>::new(), 0.0, 0);
    for (index, game) in logs(folder.path()).into_values().enumerate() {
        let (seat, end) = (index % 4, game.last().unwrap());
        *sums.entry("mean_rank").or_default() += end["ranks"][seat].as_f64().unwrap();
        *sums.entry("mean_points").or_default() += end["points"][seat].as_f64().unwrap();
        reasons +=
            game.iter().filter(|it| it["meta"]["decisions"][0]["reason"].is_string()).count();
        for round in game.split_inclusive(|event| event["type"] == "end_kyoku") {
            rounds += f64::from(round[0]["type"] != "end_game");
            let did = |kinds: &[&str], role: &str, own: bool| {
                let mut events =
                    round.iter().filter(|it| kinds.iter().any(|&kind| it["type"] == kind));
                f64::from(events.any(|it| it[role] == seat && (it["actor"] == seat) == own))
            };
            *sums.entry("win_rate").or_default() += did(&["hora"], "actor", true);
            *sums.entry("deal_in_rate").or_default() += did(&["hora"], "target", false);
            *sums.entry("riichi_rate").or_default() += did(&["reach"], "actor", true);
            *sums.entry("call_rate").or_default() +=
                did(&["chi", "pon", "daiminkan"], "actor", true);
        }
    }
    assert!(reasons > 24 * 20);
    assert_eq!(report["rounds"].as_f64(), Some(rounds));
    let agent = &report["agents"][0];
    for (key, sum) in sums {
        let mean = sum / if key.ends_with("rate") { rounds } else { 24.0 };
        assert!((agent[key].as_f64().unwrap() - mean).abs() < 1e-9 && mean != 0.0, "{key}");
        let [low, high] = [0, 1].map(|end| agent[format!("{key}_ci95")][end].as_f64().unwrap());
        assert!(low < mean && mean < high, "{key}");
    }
    let places = agent["places"].as_array().unwrap().iter().zip(1..);
    let rank: f64 = places.map(|(share, rank)| share.as_f64().unwrap() * f64::from(rank)).sum();
    assert!((agent["mean_rank"].as_f64().unwrap() - rank).abs() < 1e-9);
    assert_eq!((&agent["name"], &agent["faults"]), (&json!("sensei"), &json!(0)));
}

#[test]
fn luck_is_taken_out_unless_all_bots_are_simple() {
    for (agents, is_measured) in [("sensei greedy", true), ("greedy greedy greedy random", false)] {
        let report = shiai(&format!("match {agents} --mode 4p-red-single --games 200 --json"));
        let agent = &report.json(0)["agents"][0];
        assert_eq!(agent["adjusted_rank"] != agent["mean_rank"], is_measured);
    }
}

#[test]
fn intervals_are_honest_when_every_block_is_alike() {
    let interval = |games: u32| {
        let report = shiai(&format!("match greedy random --games {games} --json")).json(0);
        assert_eq!(report["agents"][0]["mean_rank"], 1.0);
        (
            report["agents"][0]["mean_rank_ci95"][1].as_f64().unwrap(),
            report["verdict"]["result"].clone(),
        )
    };
    assert_eq!(interval(1), (4.0, json!("undecided")));
    assert_eq!(interval(8).1, "undecided");
    let (high, verdict) = interval(400);
    assert!((1.1..1.12).contains(&high) && verdict == "better");
}

#[test]
fn verdicts_are_plain() {
    for (arguments, verdict) in [
        ("greedy random --until-decided", "greedy is better than random."),
        ("random greedy --games 100", "random is worse than greedy."),
        ("greedy random random random --games 100", "greedy is better than the others on average."),
        (
            "tsumogiri tsumogiri --until-decided",
            "tsumogiri is as good as tsumogiri, to within 0.05",
        ),
        ("greedy greedy --games 40", "cannot tell yet; about 400 more games."),
        ("greedy random --until-decided --games 8", "cannot tell yet; about"),
    ] {
        let run = shiai(&format!("match {arguments}"));
        assert!(run.stdout.contains(&format!("Verdict: {verdict}")), "{}", run.stdout);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    }
    assert_eq!(shiai("match greedy --games 4 --json").json(0)["verdict"], Value::Null);
}

#[test]
fn a_sequential_test_leaves_the_logs_of_the_games_that_count() {
    let folder = tempdir().unwrap();
    let arguments = "match greedy random --until-decided --threads 8 --json";
    let report = shiai_in(folder.path(), &format!("{arguments} --logs .")).json(0);
    assert_eq!(report["games"], logs(folder.path()).len());
    assert_eq!(report, shiai(arguments).json(0));
}

#[test]
fn a_match_resumes_from_its_logs_and_overwrites_none() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| shiai_in(folder.path(), &format!("match {arguments} --json"));
    let contest = "sensei random --mode 4p-red-single --games";
    run(&format!("{contest} 16 --logs games")).json(0);
    fs::remove_file(folder.path().join("games/0_000001_2.jsonl")).unwrap();
    let resumed = run(&format!("{contest} 40 --logs games")).json(0);
    assert_eq!(resumed["resumed"], 15);
    assert_eq!(
        without("resumed", resumed),
        without("resumed", run(&format!("{contest} 40")).json(0))
    );

    let before = logs(&folder.path().join("games"));
    run("greedy random --mode 4p-red-single --logs games")
        .fails(1, "a game of other agents or rules");
    assert!(before.iter().all(|(name, log)| logs(&folder.path().join("games"))[name] == *log));
    let log = folder.path().join("games/0_000000_0.jsonl");
    fs::write(&log, &fs::read(&log).unwrap()[..2000]).unwrap();
    run(&format!("{contest} 4 --logs games")).fails(1, "delete it to play it again");
}

#[test]
fn a_rule_file_sets_the_rules() {
    let folder = tempdir().unwrap();
    let write = |text: &str| fs::write(folder.path().join("rules.toml"), text).unwrap();
    let run =
        || shiai_in(folder.path(), "match greedy --games 4 --rule rules.toml --logs games --json");
    write("\u{feff}preset = 'mjsoul'\r\n\r\nstart_points = 30000\r\n");
    run().json(0);
    let games = logs(&folder.path().join("games"));
    assert!(games.values().all(|game| game[1]["scores"] == json!([30000, 30000, 30000, 30000])));
    assert_eq!(shiai_in(folder.path(), "verify games --json").json(0)["games"], 4);
    write("\nred_five = false");
    run().fails(2, r#"rules.toml: line 2: unknown key "red_five""#);
}

#[test]
fn wrong_usage_exits_with_2() {
    for (arguments, message) in [
        ("", "AGENT"),
        ("gredy random", r#"did you mean "greedy"?"#),
        ("mjia:bot random", r#"unknown kind of agent "mjia""#),
        ("bot.py:Mine random", "did you mean py:bot.py:Mine?"),
        ("bot.py random", "did you mean py:bot.py:Class?"),
        ("policy.onnx random", "did you mean onnx:policy.onnx?"),
        ("mine.toml random", "did you mean criteria:mine.toml?"),
        ("mjai: random", "nothing follows the colon"),
        ("py:bot:Bot random", "pip install shiai"),
        ("greedy random random", "3 agents do not fill 4 seats"),
        ("greedy random --games 0", "from 1 to"),
        ("greedy random --mode 5p", "unknown mode"),
        ("greedy random --rule tenho", r#"did you mean "tenhou"?"#),
        ("greedy random --threads 0", "--threads"),
        ("greedy random --timeout 0", "more than 0"),
        ("greedy random --margin NaN", "the margin must be"),
        ("greedy random --first-block 18446744073709551615", "the first block must be"),
        ("greedy --until-decided", "nothing to decide"),
    ] {
        shiai(&format!("match {arguments}")).fails(2, message);
    }
    assert_eq!(shiai("match gredy random").stderr.matches("did you mean").count(), 1);
}

#[test]
fn the_page_holds_the_report() {
    let folder = tempdir().unwrap();
    let arguments = "match greedy greedy greedy random --games 200 --html page.html --json";
    let report = shiai_in(folder.path(), arguments).json(0);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(
        page.contains(report["verdict"]["text"].as_str().unwrap()) && page.contains("<polyline")
    );
    assert!(page.contains(&format!(">{:.3}<", report["agents"][2]["mean_rank"].as_f64().unwrap())));
    assert!(["NaN", "inf%", "http", "<script"].iter().all(|text| !page.contains(text)));

    shiai_in(folder.path(), "match greedy --games 200 --html page.html --json").json(0);
    assert!(!fs::read_to_string(folder.path().join("page.html")).unwrap().contains("NaN"));
}

#[test]
fn the_manual_shows_what_is_printed() {
    let run = shiai("match greedy random --games 400");
    let (report, _speed) = run.stdout.trim_end().rsplit_once('\n').unwrap();
    assert!(include_str!("../../../../docs/matches.md").contains(report), "{report}");
}
