//! What every command does with a mistyped path, and leaves behind when it fails.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::{Run, command, shiai_in};

/// It holds logs in `games`, a record in `runs`, the folder `empty` and the file `note`.
fn home() -> TempDir {
    let home = tempdir().unwrap();
    for line in [
        "match greedy --games 1 --mode 4p-red-single --logs games",
        "play CartPole-v0 criteria:cartpole --episodes 1 --record runs --no-pictures",
    ] {
        shiai_in(home.path(), &format!("{line} --json")).json(0);
    }
    fs::create_dir(home.path().join("empty")).unwrap();
    fs::write(home.path().join("note"), "no log").unwrap();
    home
}

/// Runs the command, and checks that it makes nothing.
#[track_caller]
fn run(home: &Path, line: &str) -> Run {
    let names = || -> BTreeSet<_> {
        fs::read_dir(home).unwrap().map(|entry| entry.unwrap().file_name()).collect()
    };
    let (before, mut command) = (names(), command(home, line));
    let run = command.env("SHIAI_TOKEN", "token").env_remove("SHIAI_DATABASE").output().unwrap();
    assert_eq!(names(), before, "{line}");
    run.into()
}

#[track_caller]
fn assert_refused(path: &str, cause: &str, lines: &[&str]) {
    let home = home();
    for line in lines {
        let run = run(home.path(), &line.replace('@', path));
        let expected = (Some(2), "", &*format!("error: {path}: {cause}\n"));
        assert_eq!((run.status, &*run.stdout, &*run.stderr), expected, "{line}");
    }
}

#[test]
fn a_missing_input_is_wrong_usage() {
    let lines = [
        "match onnx:@ greedy --logs new",
        "match greedy criteria:@",
        "match py:@:Bot greedy",
        "match greedy random --rule @",
        "match greedy random --ray local --ray-file @",
        "view @",
        "view games --json --review onnx:@",
        "hand 11m --rule @",
        "verify games @",
        "verify games --rule @",
        "convert @ -o new/",
        "dataset games @ -o new",
        "dataset games -o new --rule @",
        "train imitate @ -o new.onnx",
        "train ppo --from @ -o new.onnx",
        "train ppo --rule @ -o new.onnx",
        "arena restore @ --data new",
        "arena bots --data @",
        "arena backup --data @ -o new.sqlite",
        "arena rotate-token mine --data @",
        "arena retire-bot mine --data @",
        "bot onnx:@ --url ws://127.0.0.1:0",
        "play CartPole-v1 onnx:@",
        "play CartPole-v1 py:@:Agent",
        "play CartPole-v1 criteria:@ --record new",
        "play Riichi-v0 criteria:riichi --set rule=@",
        "tune CartPole-v1 @ -o new.toml",
        "export @ -o new.parquet",
    ];
    assert_refused("absent.py", "there is no such file or folder", &lines);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_work() {
    let lines = [
        "match greedy random --html @",
        "view games --html @",
        "view runs --html @",
        "view runs --video @",
        "convert games -o @",
        "train imitate games -o @",
        "train ppo -o @",
        "arena backup --data empty -o @",
        "envs --html @",
        "play CartPole-v1 random --video @",
        "tune CartPole-v1 cartpole -o @",
        "export runs -o @",
    ];
    assert_refused("absent/new.mp4", "not a file in an existing folder", &lines);
    assert_refused("absent/", "not a file in an existing folder", &lines[..2]);
}

#[test]
fn an_output_never_replaces_a_file_of_another_kind() {
    let home = home();
    fs::write(home.path().join("bot.py"), "mine").unwrap();
    for (line, ending) in [
        ("match greedy random --html bot.py", "html"),
        ("view --html games/0_000000_0.jsonl games/0_000000_1.jsonl", "html"),
        ("view runs --html bot.py", "html"),
        ("envs --html bot.py", "html"),
        ("view runs --video bot.py", "mp4"),
        ("play CartPole-v1 random --video /dev/null", "mp4"),
        ("convert games -o bot.py", "jsonl"),
        ("convert games -o games.tar.gz", "jsonl"),
        ("convert games/0_000000_0.jsonl -o note", "jsonl"),
        ("train ppo -o bot.py", "onnx"),
        ("arena backup --data empty -o new.py", "sqlite"),
        ("tune CartPole-v1 cartpole -o bot.py", "toml"),
        ("export runs -o table.csv", "parquet"),
    ] {
        if cfg!(unix) || !line.contains("/dev") {
            run(home.path(), line).fails(2, &format!("must end in .{ending}\n"));
        }
    }
    assert_eq!(fs::read_to_string(home.path().join("bot.py")).unwrap(), "mine");
    for line in [
        "view games --html A.HTM",
        "view games --html page",
        "convert games -o a.JSON.zst",
        "convert games -o a.gz",
        "convert games -o a.txt",
    ] {
        shiai_in(home.path(), &format!("{line} --json")).json(0);
    }
    #[cfg(unix)]
    for line in ["view games --html", "convert games/0_000000_0.jsonl -o", "export runs -o"] {
        shiai_in(home.path(), &format!("{line} /dev/null --json")).json(0);
        let out = fs::File::create(home.path().join("out")).unwrap();
        let mut command = command(home.path(), &format!("{line} /dev/stdout"));
        assert!(command.stdout(out).status().unwrap().success(), "{line}");
    }
}

#[test]
fn a_folder_in_place_of_a_file_is_refused() {
    let lines = [
        "match greedy random --rule @",
        "verify games --rule @",
        "match onnx:@ greedy",
        "arena restore @ --data new",
    ];
    assert_refused("empty", "a folder, not a file", &lines);
    run(home().path(), "play CartPole-v1 criteria:empty").fails(2, "a folder, not a file");
}

#[test]
fn a_new_arena_is_announced() {
    let home = tempdir().unwrap();
    let said = |line| {
        Run::from(command(home.path(), line).env_remove("SHIAI_DATABASE").output().unwrap()).stderr
    };
    assert_eq!(said("arena add-bot one --data arnea"), "made a new arena in arnea\n");
    assert_eq!(said("arena add-bot two --data arnea"), "");
}

#[test]
fn a_file_in_the_way_of_a_folder_is_refused() {
    let lines = [
        "match greedy random --logs @/new",
        "convert games -o @/",
        "dataset games -o @",
        "arena serve --data @ --listen 127.0.0.1:0",
        "arena add-bot mine --data @",
        "play CartPole-v1 criteria:cartpole --record @",
    ];
    assert_refused("note", "not a folder", &lines);
}

#[test]
fn work_that_fails_leaves_no_empty_folder() {
    let (home, taken) = (home(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    for line in [
        "dataset empty -o new/er",
        "dataset note -o new/",
        "convert note -o new/",
        &format!("arena serve --data new --listen 127.0.0.1:{port}"),
        "arena serve --data new --listen 127.0.0.1:0 --database elsewhere",
        "arena add-bot house-mine --data new",
        &format!("play CartPole-v1 criteria:cartpole --record new --watch --port {port}"),
    ] {
        assert_eq!(run(home.path(), line).status, Some(1), "{line}");
    }
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let home = home();
    for (line, message) in [
        ("view runs --json --deal-ins greedy", "take riichi logs"),
        ("convert games -o - --json", "--json needs -o"),
        ("play CartPole-v1 random --model m", "need a criteria: agent"),
        ("play CartPole-v1 criteria:cartpole --port 0", "--watch"),
    ] {
        run(home.path(), line).fails(2, message);
    }
}
