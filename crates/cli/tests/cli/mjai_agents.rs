//! `mjai:` agents: well-behaved, broken and real.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::matches::logs;
use crate::{Run, command, shiai, shiai_in};

fn folder_with_bot() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("bot.sh"), include_str!("bot.sh")).unwrap();
    folder
}

/// The arguments of a match of a command against `greedy`.
fn against_greedy(bot: &str, options: &str) -> String {
    format!("match {} greedy --json {options}", shlex::try_quote(&format!("mjai:{bot}")).unwrap())
}

/// The bot's moves and the default moves are both those of `tsumogiri`.
#[track_caller]
fn assert_plays_as_tsumogiri(report: &Value, options: &str) {
    let expected = shiai(&format!("match tsumogiri greedy --json {options}")).json(0);
    assert_eq!(report["decisions"], expected["decisions"]);
    assert_eq!(report["agents"][0]["mean_points"], expected["agents"][0]["mean_points"]);
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let mut tries = (0..3000).map(|_| sleep(Duration::from_millis(10)));
    assert!(tries.any(|()| condition()), "{what} never happened");
}

/// Twice at once, as wrappers pass a Ctrl-C on.
fn interrupt(process: u32) {
    let kill = format!("kill -s INT {process}; kill -s INT {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Waits for the end of the processes whose ids the bots wrote down. An orphan may stay a zombie.
fn assert_all_ended(folder: &Path) {
    let ids = fs::read_to_string(folder.join("ids")).unwrap();
    assert!(!ids.is_empty());
    for id in ids.split_whitespace() {
        wait_until("a bot's end", || {
            let state = fs::read_to_string(format!("/proc/{id}/stat"));
            state.map_or(true, |state| state.contains(") Z "))
        });
    }
}

#[test]
fn every_dialect_plays() {
    let folder = folder_with_bot();
    for form in ["quiet", "events", "lists", "once"] {
        for options in
            ["--games 8 --mode 4p-red-east", "--games 6 --mode 3p-red-east --reuse-processes"]
        {
            let arguments = against_greedy(&format!("sh bot.sh {form}"), options);
            assert_plays_as_tsumogiri(&shiai_in(folder.path(), &arguments).json(0), options);
        }
    }
}

#[test]
fn a_bot_is_told_its_seat_and_all_that_it_may_see_and_no_more() {
    let folder = folder_with_bot();
    let arguments =
        against_greedy("tee seen{seat} | sh bot.sh events", "--games 4 --logs games --threads 1");
    shiai_in(folder.path(), &arguments).json(0);
    for (seat, log) in logs(&folder.path().join("games")).into_values().enumerate() {
        let seen = fs::read_to_string(folder.path().join(format!("seen{seat}"))).unwrap();
        let seen: Vec<Value> =
            seen.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let names = ["0", "1", "2", "3"];
        assert_eq!(
            seen[0],
            json!({"type": "start_game", "id": seat, "names": names, "can_act": false})
        );
        assert_eq!(seen.len(), log.len());
        for (seen, event) in seen.iter().zip(&log) {
            assert_eq!(seen["type"], event["type"]);
            if event["type"] == "tsumo" {
                assert_eq!(seen["pai"] == "?", event["actor"] != seat);
            } else if event["type"] == "start_kyoku" {
                assert!((0..4).all(|other| (seen["tehais"][other][0] == "?") == (other != seat)));
            }
        }
    }
}

#[test]
fn processes_are_reused_only_if_asked() {
    for (option, started) in [("", 2 + 12), ("--reuse-processes", 2 + 4)] {
        let folder = folder_with_bot();
        let options = format!("--games 12 --threads 1 --mode 4p-red-single {option}");
        // The pause lets both trial processes sign in before the one that plays is chosen.
        let bot = "echo $$ >>ids; until [ $(wc -l <ids) -gt 1 ]; do :; done; exec sh bot.sh lists";
        shiai_in(folder.path(), &against_greedy(bot, &options)).json(0);
        assert_eq!(fs::read_to_string(folder.path().join("ids")).unwrap().lines().count(), started);
        assert_all_ended(folder.path());
    }
}

#[test]
fn a_fault_gets_the_default_move_and_is_shown() {
    let options = "--games 4 --seed 9 --mode 4p-red-east";
    for (misdeed, cause) in [
        ("exit 3", "it ended (exit status: 3)"),
        ("kill -s SEGV $$", "SIGSEGV"),
        ("exec >&-; sleep 600", "it closed its standard output"),
        ("echo thinking", "no MJAI action to its standard output: thinking"),
        ("yes", "no MJAI action to its standard output: y"),
        ("yes \"\"", "1 MiB with no answer"),
        ("cat /dev/zero", "1 MiB with no answer"),
        (r#"echo {\"type\":\"hora\"}"#, "cannot win by tsumo"),
        (r#"echo {\"type\":\"dahai\",\"pai\":\"0z\"}"#, "0z"),
    ] {
        let folder = folder_with_bot();
        let bot =
            format!("exec sh bot.sh quiet 'echo $$ >>ids; echo oh no >&2; sleep .1; {misdeed}'");
        let run =
            shiai_in(folder.path(), &against_greedy(&bot, &format!("{options} --logs games")));
        let report = run.json(1);
        assert_plays_as_tsumogiri(&report, options);
        assert_eq!(
            [0, 1].map(|agent| report["agents"][agent]["faults"].as_u64()),
            [Some(4), Some(0)]
        );
        for text in [cause, "| oh no", "--seed 9 --first-block 0", r#"{"type":"tsumo","actor":0,"#]
        {
            assert!(run.stderr.contains(text), "{text:?} is not in {}", run.stderr);
        }
        let fault = &report["agents"][0]["first_faults"][0];
        let log = &logs(&folder.path().join("games"))["9_000000_0.jsonl"];
        assert_eq!(log[fault["line"].as_u64().unwrap() as usize - 1]["pai"], fault["event"]["pai"]);
        assert_all_ended(folder.path());
    }
}

#[test]
fn a_fault_is_reproduced_by_its_block_and_kept_by_its_log() {
    let folder = folder_with_bot();
    let bot = r#"sh bot.sh lists 'case $pai in E*) exit 1;; esac; echo {\"type\":\"dahai\",\"pai\":\"${pai%%\"*}\"}'"#;
    let run = |options: &str| {
        let arguments = against_greedy(bot, &format!("--mode 4p-red-single {options}"));
        shiai_in(folder.path(), &arguments).json(1)["agents"][0].clone()
    };
    let agent = run("--games 120 --logs games");
    let fault = agent["first_faults"].as_array().unwrap().last().unwrap();
    assert_ne!(fault["block"], 0);
    let again = run(&format!("--games 120 --first-block {} --games 1", fault["block"]));
    assert!(again["first_faults"].as_array().unwrap().contains(fault));
    assert_eq!(run("--games 120 --logs games"), agent);

    fs::write(folder.path().join("bot.sh"), include_str!("bot.sh").to_owned() + "# mended")
        .unwrap();
    let arguments = against_greedy(bot, "--mode 4p-red-single --logs games");
    shiai_in(folder.path(), &arguments).fails(1, "an agent's file has changed");
}

#[test]
fn a_bot_that_never_plays_does_not_hold_up_the_match() {
    let options = "--games 40 --timeout 0.5";
    for (bot, cause) in [
        ("sh bot.sh events 'sleep 600 & echo $$ $! >>ids; wait'", "no answer in 0.5 s"),
        ("echo $$ >>ids; exec sleep 600", "no answer in 1.5 s"),
        ("echo $$ >>ids; echo IndexError >&2; exit 1", "put {seat} in its command"),
        (r#"echo $$ >>ids; exec yes '{"type":"none"}'"#, "it "),
    ] {
        let folder = folder_with_bot();
        let run = shiai_in(folder.path(), &against_greedy(bot, options));
        let report = run.json(1);
        assert_plays_as_tsumogiri(&report, options);
        assert!(report["agents"][0]["faults"].as_u64() >= Some(40));
        assert!(run.stderr.contains(cause), "{cause:?} is not in {}", run.stderr);
        assert_all_ended(folder.path());
    }
    shiai("match mjai:no-such-bot greedy").fails(2, "not found");
}

#[test]
fn a_flood_of_standard_error_is_no_fault() {
    let folder = folder_with_bot();
    let bot = "yes | head -c 3000000 >&2; sh bot.sh lists";
    shiai_in(folder.path(), &against_greedy(bot, "--games 4 --mode 4p-red-single")).json(0);
}

#[test]
fn markup_from_a_bot_stays_text() {
    let folder = folder_with_bot();
    let bot = r#"printf '<script>\033[2J' >&2; exit 1"#;
    let run = shiai_in(folder.path(), &against_greedy(bot, "--games 4 --html page.html"));
    assert!(run.stderr.contains(r"| <script>\u{1b}[2J"), "{}", run.stderr);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("script") && !page.contains("<script"));
}

/// Starts a long match whose bot hangs once there are a dozen logs.
fn start_until_it_hangs(folder: &Path, options: &str) -> (Child, String) {
    let hang = "if [ -e hang ] && [ $(ls games | wc -l) -ge 12 ]; then sleep 600 & echo $$ $! >>ids; wait; fi";
    let bot = format!("{hang}; sh bot.sh lists");
    fs::write(folder.join("hang"), "").unwrap();
    fs::create_dir(folder.join("games")).unwrap();
    let arguments =
        against_greedy(&bot, &format!("{options} --logs games --threads 1 --timeout 500"));
    let child = command(folder, &arguments).stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the hang", || fs::metadata(folder.join("ids")).is_ok_and(|file| file.len() > 0));
    fs::remove_file(folder.join("hang")).unwrap();
    (child, arguments)
}

#[test]
fn ctrl_c_prints_the_result_so_far_and_the_match_resumes() {
    let (folder, options) = (folder_with_bot(), "--games 24 --mode 4p-red-single");
    let (child, arguments) = start_until_it_hangs(folder.path(), options);
    interrupt(child.id());
    let so_far = Run::from(child.wait_with_output().unwrap()).json(130);
    assert_eq!((&so_far["games"], &so_far["interrupted"]), (&json!(12), &json!(true)));
    assert_eq!(so_far["agents"][0]["faults"], 0);
    assert_all_ended(folder.path());

    let whole = shiai_in(folder.path(), &arguments).json(0);
    assert_eq!(whole["resumed"], 12);
    assert_plays_as_tsumogiri(&whole, options);
}

#[test]
fn no_process_outlives_a_match_that_is_killed() {
    let folder = folder_with_bot();
    let (mut child, _) = start_until_it_hangs(folder.path(), "--mode 4p-red-single");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_all_ended(folder.path());
}

fn assert_example_plays(bot: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let arguments =
        format!("match 'mjai:{bot}' tsumogiri --mode 4p-red-east --games 4 --timeout 60 --json");
    let agent = &shiai_in(&root, &arguments).json(0)["agents"][0];
    for key in ["win_rate", "riichi_rate"] {
        assert!(agent[key].as_f64() > Some(0.0), "{key}");
    }
}

#[test]
#[ignore = "needs Python with the mjai package"]
fn the_rulebase_bot_plays_without_faults() {
    assert_example_plays("python examples/mjai/rulebase.py");
}

#[test]
#[ignore = "needs Node, and npm install in examples/mjai"]
fn majiang_plays_without_faults() {
    assert_example_plays("node examples/mjai/majiang.mjs");
}
