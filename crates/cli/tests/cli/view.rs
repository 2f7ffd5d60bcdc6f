//! `shiai view`. The viewer's own tests have the rest.

use std::fs;

use tempfile::tempdir;

use crate::shiai_in;

#[test]
fn deal_ins_come_worst_first_and_the_page_replaces_no_log() {
    let folder = tempdir().unwrap();
    let run = |line: &str| shiai_in(folder.path(), line);
    run("match tsumogiri greedy --games 24 --mode 4p-red-single --logs . --json").json(0);
    let games = run("view . --deal-ins TSUMO --json").json(0)["games"].take();
    let labels = games.as_array().unwrap().iter().map(|game| game["label"].as_str().unwrap());
    let (points, listed): (Vec<_>, Vec<_>) =
        labels.map(|label| label.split_once(" in ").unwrap()).unzip();
    assert!(points.len() > 1 && points.iter().map(|it| it.parse::<i32>().unwrap()).is_sorted());

    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    let other = names.flat_map(|name| name.into_string()).find(|name| !listed.contains(&&**name));
    fs::rename(folder.path().join(other.unwrap()), folder.path().join("log.html")).unwrap();
    run("view . --deal-ins tsumo --html log.html").fails(2, "would overwrite");
    run("view . --deal-ins Mien --json").fails(2, "the players are greedy, tsumogiri");
}

#[test]
#[cfg(unix)]
fn a_reviewer_that_cannot_start_is_wrong_usage() {
    let folder = tempdir().unwrap();
    shiai_in(folder.path(), "match greedy --games 1 --mode 4p-red-single --logs . --json").json(0);
    shiai_in(folder.path(), "view . --json --review mjai:no-such-bot").fails(2, "not found");
}

#[test]
#[cfg(unix)]
fn a_fault_of_the_reviewer_fails_the_command_once_the_page_is_written() {
    let folder = tempdir().unwrap();
    shiai_in(folder.path(), "match greedy --games 1 --mode 4p-red-single --logs . --json").json(0);
    fs::write(folder.path().join("bot.sh"), include_str!("bot.sh")).unwrap();
    let view = |bot: &str| {
        let line = format!("view 0_000000_0.jsonl --html a.html --json --review 'mjai:{bot}'");
        shiai_in(folder.path(), &line)
    };
    fs::write(folder.path().join("pass.sh"), r#"echo '{"type":"none"}'"#).unwrap();
    assert_eq!(view(r#"sh bot.sh events "sh pass.sh""#).json(1)["games"], 1);
    view("sh bot.sh events").json(0);
}
