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
    run(&format!("view . --deal-ins tsumo --html {}", other.unwrap())).fails(2, "would overwrite");
}

#[test]
#[cfg(unix)]
fn a_reviewer_that_cannot_start_is_wrong_usage() {
    let folder = tempdir().unwrap();
    shiai_in(folder.path(), "match greedy --games 1 --mode 4p-red-single --logs . --json").json(0);
    shiai_in(folder.path(), "view . --json --review mjai:no-such-bot").fails(2, "not found");
}
