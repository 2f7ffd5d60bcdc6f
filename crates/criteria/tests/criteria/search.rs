use std::sync::atomic::AtomicBool;

use shiai_criteria::tune::{Adviser, Progress, Search, Verdict};

use super::*;

struct Run<'a> {
    table: &'a str,
    breaks: fn(u64) -> bool,
    adviser: Option<&'a dyn Adviser>,
    threads: usize,
}

const USUAL: Run = Run {
    table: "attack = 'Fire when health > 90.'\nuse = 'Otherwise.'",
    breaks: |_| false,
    adviser: None,
    threads: 2,
};

impl Run<'_> {
    fn until(&self, candidates: u64, progress: &mut Progress) -> Result<Verdict> {
        let breaks = self.breaks;
        let search = Search {
            games: &Games::new(Box::new(move || Ok(Box::new(Drill::new(breaks))))),
            start: &agent(self.table)?.criteria().clone(),
            backend: Backend::Rules,
            timing: Timing::Paused,
            adviser: self.adviser,
            seed: 3,
            episodes: 16,
            threads: self.threads,
            cluster: None,
            time: Duration::from_secs(3600),
            candidates,
            wallet: Wallet::new(1.0),
            stop: &AtomicBool::new(false),
        };
        search.run(progress, |_| Ok(()))
    }
}

#[test]
fn the_mutator_nears_the_best_play_and_a_resumed_search_goes_the_same_way() {
    let (mut whole, mut parts) = (Progress::default(), Progress::default());
    let verdict = USUAL.until(240, &mut whole).unwrap();
    // Perfect play earns 20 × 0.5 × 0.59.
    assert!(verdict.before.mean < 1.0 && verdict.after.mean > 4.5, "{verdict:?}");
    assert!(verdict.gain.ci95[0] > 0.0 && verdict.held_out == 32, "{verdict:?}");

    USUAL.until(80, &mut parts).unwrap();
    let mut parts: Progress = serde_json::from_value(serde_json::json!(parts)).unwrap();
    assert_eq!(Run { threads: 1, ..USUAL }.until(240, &mut parts), Ok(verdict));
    assert_eq!(parts.generations, whole.generations);
}

#[test]
fn perfect_criteria_are_not_traded_for_lucky_ones() {
    let perfect = Run { table: "attack = 'When health > 40 and enemy_visible.'", ..USUAL };
    assert_eq!(perfect.until(80, &mut Progress::default()).unwrap().gain.mean, 0.0);
}

#[test]
fn broken_episodes_are_left_out_and_a_broken_game_is_an_error() {
    let mut progress = Progress::default();
    let verdict = Run { breaks: |seed| seed % 8 == 0, ..USUAL }.until(80, &mut progress).unwrap();
    assert!(
        progress.crashes > 0 && verdict.held_out < 32 && verdict.gain.mean > 0.0,
        "{verdict:?}"
    );
    let broken = Run { breaks: |_| true, ..USUAL }.until(80, &mut Progress::default());
    assert_eq!(broken, Err(Error::Game("it broke".into())));
}

#[test]
fn an_adviser_sees_failures_and_its_answer_is_only_read() {
    struct Oracle(&'static str);
    impl Adviser for Oracle {
        fn advise(&self, task: &str, case: &str) -> Result<String> {
            assert!(task.contains("health or hp") && case.contains("health > 90"));
            assert!(case.contains("Return -") && case.contains("enemy_visible="), "{case}");
            Ok(self.0.into())
        }
    }
    let (mut wise, mut wild) = (Progress::default(), Progress::default());
    let answer =
        Oracle("Try:\n```toml\n[move]\nattack = 'When hp > 40 and enemy_visible'\n```\nDone");
    Run { adviser: Some(&answer), ..USUAL }.until(8, &mut wise).unwrap();
    assert!(wise.generations[0].winner.as_ref().unwrap().contains("hp > 40"));

    Run { adviser: Some(&Oracle("import os")), ..USUAL }.until(8, &mut wild).unwrap();
    assert_eq!((wild.candidates(), wild.generations[0].rejected.len()), (8, 8));
}
