//! Samples, shards and batches, from self-play logs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use shiai_agents::features::mask;
use shiai_agents::{Agent, Greedy};
use shiai_dataset::{
    Encoder, Export, Format, Label, Loader, LoaderOptions, Report, Sampler, Split, Splits,
};
use shiai_logs::{Header, mjai};
use shiai_riichi::{Action, Event, Rules, Table};
use tempfile::{TempDir, tempdir};

type Sample = (Label, Vec<u8>, [bool; Action::COUNT]);

/// A folder with logs of short games.
fn logs(games: u64) -> TempDir {
    let folder = tempdir().unwrap();
    for seed in 0..games {
        let rules =
            Rules::tenhou(["4p-red-single", "3p-red-single"][seed as usize % 2].parse().unwrap());
        let mut events = Vec::new();
        shiai_agents::play(
            &mut Table::new(rules, seed, &mut events),
            &mut [Greedy; 4],
            &mut events,
        )
        .unwrap();
        let text =
            mjai::game_text(&Header { rules, names: vec![], seed: None, secret: None }, &events);
        fs::write(folder.path().join(format!("{seed:03}.jsonl")), text).unwrap();
    }
    folder
}

fn in_order(encoder: Encoder) -> LoaderOptions {
    LoaderOptions { batch_size: 100, shuffle: 0, encoder: Some(encoder), ..Default::default() }
}

fn share(path: &Path, options: LoaderOptions, [epoch, worker, workers]: [usize; 3]) -> Vec<Sample> {
    let loader = Loader::new(&[path.into()], options).unwrap();
    let rows = |batch: shiai_dataset::Samples| {
        let features = batch.features.chunks(loader.encoder().size()).map(<[u8]>::to_vec);
        batch
            .labels
            .iter()
            .zip(features)
            .zip(&batch.masks)
            .map(|((&label, features), &mask)| (label, features, mask))
            .collect::<Vec<_>>()
    };
    loader.batches(epoch as u64, worker, workers).flat_map(|batch| rows(batch.unwrap())).collect()
}

fn load(path: &Path, options: LoaderOptions) -> Vec<Sample> {
    share(path, options, [0, 0, 1])
}

fn sorted(mut samples: Vec<Sample>) -> Vec<Sample> {
    samples.sort();
    samples
}

fn splits() -> Splits {
    Splits::new(0.3, 0.2, 1).unwrap()
}

fn export(logs: &Path, folder: &Path, format: Format) -> Export {
    Export::new(
        &[logs.into()],
        folder,
        Sampler { encoder: Encoder::Tokens, splits: splits(), ..Default::default() },
        format,
    )
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn samples_are_what_the_players_saw_and_did() {
    for &encoder in Encoder::ALL {
        let (rules, mut events, mut live) =
            (Rules::tenhou("4p-red-east".parse().unwrap()), Vec::new(), Vec::new());
        let mut table = Table::new(rules, 3, &mut events);
        while let Some(view) = table.next_view() {
            let (mut features, action) = (vec![0; encoder.size()], Greedy.act(&view));
            encoder.encode(&view, &mut features);
            let round = events.iter().filter(|event| matches!(event, Event::EndRound)).count();
            live.push((
                round as u16,
                view.seat().index() as u8,
                action.id() as u8,
                features,
                mask(view.legal()),
            ));
            table.step(view.seat(), action, &mut events).unwrap();
        }
        let folder = tempdir().unwrap();
        fs::write(
            folder.path().join("a.jsonl"),
            mjai::game_text(&Header { rules, names: vec![], seed: None, secret: None }, &events),
        )
        .unwrap();
        let samples = load(folder.path(), in_order(encoder));

        // Only a pass that a ron hides is missing, as greedy never calls.
        let mut found = samples.iter().peekable();
        for (round, seat, action, features, mask) in &live {
            let same = |sample: &&Sample| {
                (sample.0.round, sample.0.seat, sample.0.action, &sample.1, &sample.2)
                    == (*round, *seat, *action, features, mask)
            };
            assert!(found.next_if(same).is_some() || usize::from(*action) == Action::Pass.id());
        }
        assert!(found.next().is_none() && samples.len() + 10 > live.len());

        let end = table.standings();
        let outcomes: BTreeMap<_, _> =
            samples.iter().map(|(label, ..)| ((label.round, label.seat), *label)).collect();
        for seat in (0..4).filter(|&seat| end.ranks.0[seat] > 1) {
            let own = outcomes.values().filter(|label| usize::from(label.seat) == seat);
            assert_eq!(
                25_000 + own.clone().map(|label| label.outcome).sum::<i32>(),
                end.scores.0[seat].0
            );
            assert!(own.clone().all(|label| label.rank == end.ranks.0[seat]));
        }
        let wins = events
            .iter()
            .filter_map(|event| if let Event::Win(win) = event { Some(win) } else { None });
        assert_eq!(
            outcomes.values().filter(|label| label.won && label.outcome > 0).count(),
            wins.clone().count()
        );
        assert_eq!(
            outcomes.values().filter(|label| label.dealt_in && label.outcome < 0).count(),
            wins.filter(|win| win.seat != win.from).count()
        );
    }
}

#[test]
fn shards_hold_the_same_samples_as_the_logs_split_by_game() {
    let logs = logs(40);
    for format in [Format::Parquet, Format::Arrow] {
        let (shards, mut seen) = (tempdir().unwrap(), BTreeSet::new());
        let report = export(logs.path(), shards.path(), format).run(false, drop).unwrap();
        for split in Split::ALL {
            let options =
                LoaderOptions { split: Some(split), splits: splits(), ..in_order(Encoder::Tokens) };
            let samples = load(logs.path(), options.clone());
            assert!(samples == load(shards.path(), LoaderOptions { encoder: None, ..options }));
            let games: BTreeSet<i64> = samples.iter().map(|sample| sample.0.game).collect();
            assert_eq!(
                [games.len(), samples.len()],
                [report.games, report.samples].map(|counts| counts[split as usize] as usize)
            );
            assert!(!games.is_empty() && games.into_iter().all(|game| seen.insert(game)));
        }
        assert_eq!((seen.len(), report.shards), (40, files(shards.path()).len() as u64));
        let error = Loader::new(&[shards.path().into()], in_order(Encoder::Planes)).unwrap_err();
        assert_eq!(error.message, "the shard holds tokens-v1, not planes-v1");
    }
}

#[test]
fn a_run_goes_on_from_whatever_shards_are_left() {
    let logs = logs(40);
    fs::write(logs.path().join("005.jsonl"), "{\"type\":").unwrap();
    for format in [Format::Parquet, Format::Arrow] {
        let shards = tempdir().unwrap();
        let run = || export(logs.path(), shards.path(), format).run(false, drop).unwrap();
        let (report, whole) = (run(), files(shards.path()));
        assert_eq!((report.failed.len(), report.resumed), (1, 0));
        assert_eq!(run(), Report { resumed: report.shards, ..report.clone() });
        for lost in whole.keys().step_by(2) {
            fs::remove_file(lost).unwrap();
            fs::write(shards.path().join(format!(".train-00001.{format}.7-0.partial")), "half")
                .unwrap();
            let again = run();
            assert!((1..report.shards).contains(&again.resumed));
            assert_eq!(Report { resumed: 0, ..again }, report);
            assert!(files(shards.path()).keys().eq(whole.keys()));
        }
        assert!(
            sorted(load(shards.path(), in_order(Encoder::Tokens))).len() as u64
                == report.samples.iter().sum::<u64>()
        );
    }
}

#[test]
fn another_dataset_is_replaced_only_on_request() {
    let (logs, shards) = (logs(20), tempdir().unwrap());
    fs::write(shards.path().join("notes.txt"), "mine").unwrap();
    export(logs.path(), shards.path(), Format::Arrow).run(false, drop).unwrap();
    let before = files(shards.path());
    fs::remove_file(logs.path().join("000.jsonl")).unwrap();
    for format in [Format::Arrow, Format::Parquet] {
        let error = export(logs.path(), shards.path(), format).run(false, drop).unwrap_err();
        assert!(error.message.contains("--overwrite") && files(shards.path()) == before);
    }
    let report = export(logs.path(), shards.path(), Format::Parquet).run(true, drop).unwrap();
    assert_eq!(
        (report.games.iter().sum::<u64>(), report.shards + 1),
        (19, files(shards.path()).len() as u64)
    );
}

#[test]
fn workers_share_each_sample_once_in_a_seeded_order() {
    let logs = logs(12);
    let all = load(logs.path(), in_order(Encoder::Tokens));
    for shuffle in [1, 200, 1 << 20] {
        let options = LoaderOptions { shuffle, ..in_order(Encoder::Tokens) };
        let pass = |at| share(logs.path(), options.clone(), at);
        assert!(
            sorted((0..5).flat_map(|worker| pass([worker, worker, 5])).collect())
                == sorted(all.clone())
        );
        assert!(
            pass([0, 0, 1]) == pass([0, 0, 1])
                && pass([0, 0, 1]) != pass([1, 0, 1])
                && pass([0, 0, 1]) != all
        );
    }
    let free = load(logs.path(), LoaderOptions { skip_forced: true, ..in_order(Encoder::Tokens) });
    assert!(
        free.len() < all.len()
            && free.iter().eq(all.iter().filter(|sample| sample
                .2
                .iter()
                .filter(|&&legal| legal)
                .count()
                > 1))
    );
}

#[test]
fn a_broken_file_is_one_error_and_the_rest_go_on() {
    let logs = logs(4);
    let all = load(logs.path(), in_order(Encoder::Tokens)).len();
    fs::write(logs.path().join("001x.json"), "{\"type\":\"dahai\"}").unwrap();
    let loader = Loader::new(&[logs.path().into()], in_order(Encoder::Tokens)).unwrap();
    let (good, bad): (Vec<_>, Vec<_>) = loader.batches(0, 0, 1).partition(Result::is_ok);
    assert_eq!(good.iter().flatten().map(|batch| batch.len()).sum::<usize>(), all);
    assert!(matches!(&bad[..], [Err(failure)] if failure.path.ends_with("001x.json")));
}
