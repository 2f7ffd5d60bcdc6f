//! `shiai convert`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::{fs, iter, slice};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::json;
use shiai_dataset::Failure;
use shiai_logs::{Compression, Game, LogError, Source, WholeFile, find_logs};
use shiai_names::{FileKind, check_folder, check_input, check_output};
use shiai_riichi::Rules;

use crate::files::{cannot_write, demand_logs, write};
use crate::options::{LogRules, Threads};
use crate::outcome::{Verdict, usage};
use crate::output::{count, harmless, print, progress};

/// Convert logs of any format to MJAI
///
/// Each game is verified first. The output has one event a line, with the rules, names and every
/// result. Exits with 1 if any game fails; the others are still written.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  shiai convert game.mjlog -o game.jsonl")]
pub struct Args {
    /// A log file, or a folder or zip archive of them
    #[arg(value_name = "LOG")]
    log: PathBuf,
    /// The .jsonl file to write, compressed if .gz or .zst follows. A folder, or a name with no
    /// extension for several files, gets one .jsonl for each [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    rules: LogRules,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long, requires = "output")]
    json: bool,
}

/// One file's games as MJAI, and what is wrong with the others.
struct Converted<'a> {
    source: &'a Source,
    text: String,
    games: u64,
    errors: Vec<LogError>,
}

impl<'a> Converted<'a> {
    fn of(source: &'a Source, rules: &[Rules]) -> Converted<'a> {
        let mut done = Converted { source, text: String::new(), games: 0, errors: Vec::new() };
        for game in source.games(rules) {
            match game.as_ref().map(Game::to_mjai) {
                Ok(text) => (done.text, done.games) = (done.text + &text, done.games + 1),
                Err(_) => done.errors.extend(game.err()),
            }
        }
        done
    }
}

/// Files are converted in parallel this many at a time, and written in order.
const AT_ONCE: usize = 64;

pub fn run(args: Args) -> Result<Verdict> {
    check_input(&args.log)?;
    let (rules, sources) = (args.rules.in_each_mode()?, find_logs(&args.log).collect::<Vec<_>>());
    let output = args.output.as_deref().filter(|&path| path != "-");
    ensure!(output.is_some() || !args.json, usage("--json needs -o with a file or folder"));
    let several = sources.iter().any(|source| source.path != args.log);
    let folder = output.filter(|path| {
        path.is_dir()
            || path.to_string_lossy().ends_with(std::path::is_separator)
            || (several && path.extension().is_none())
    });
    let file = output.filter(|_| folder.is_none());
    folder.map(check_folder).transpose()?;
    file.map(|file| check_output(file, FileKind::Log)).transpose()?;
    let inputs: HashSet<PathBuf> = (sources.iter().map(|source| &source.path).chain([&args.log]))
        .flat_map(|path| path.canonicalize())
        .collect();
    let is_input = |path: &Path| path.canonicalize().is_ok_and(|path| inputs.contains(&path));
    if let Some(path) = file.filter(|&path| is_input(path)) {
        return Err(usage(format_args!(
            "{} is being converted, so it cannot be the output",
            path.display()
        )));
    }

    let (mut games, mut failed, mut names) = (0, Vec::new(), HashSet::new());
    let (pool, bar) = (args.threads.pool()?, progress(sources.len() as u64, "files"));
    let mut convert = |out: &mut dyn Write| -> Result<u64> {
        for chunk in sources.chunks(AT_ONCE) {
            let work =
                || chunk.par_iter().map(|source| Converted::of(source, &rules)).collect::<Vec<_>>();
            for done in pool.install(work) {
                failed
                    .extend(done.errors.iter().map(|error| Failure::at(&done.source.path, error)));
                games += done.games;
                match folder {
                    _ if done.games == 0 => {}
                    Some(folder) => {
                        let free = |path: &PathBuf| !is_input(path) && names.insert(path.clone());
                        let path = file_names(folder, &args.log, &done.source.path)
                            .find(free)
                            .unwrap_or_default();
                        fs::create_dir_all(path.parent().unwrap_or(folder))
                            .with_context(|| cannot_write(&path))?;
                        write(&path, &done.text)?;
                    }
                    None => out.write_all(done.text.as_bytes())?,
                }
                bar.inc(1);
            }
        }
        Ok(games)
    };
    match file {
        None => _ = convert(&mut io::stdout().lock())?,
        Some(path) => {
            let mut file = WholeFile::create(path).with_context(|| cannot_write(path))?;
            if Compression::of(path).write(&mut file, &mut convert)? > 0 {
                file.keep().with_context(|| cannot_write(path))?;
            }
        }
    }
    drop(bar);

    demand_logs(slice::from_ref(&args.log), games, &mut failed);
    if args.json {
        print(json!({"games": games, "failed": failed}))?;
    } else {
        failed.iter().for_each(|failure| eprintln!("{}", harmless(&failure.to_string())));
        if let Some(path) = output.filter(|_| games > 0) {
            print(format_args!("wrote {} to {}", count(games, "game"), path.display()))?;
        }
    }
    Ok(if failed.is_empty() { Verdict::Success } else { Verdict::Failure })
}

/// Names in `folder` for a file from `root`, of which the first that is free is taken. An archive
/// chooses its entries' names, so none of them may lead out of the folder.
fn file_names(folder: &Path, root: &Path, file: &Path) -> impl Iterator<Item = PathBuf> {
    let within = file.strip_prefix(root).ok().filter(|path| path.file_name().is_some());
    let within = within.or(file.file_name().map(Path::new)).unwrap_or(file).components();
    let mut path: PathBuf = within.filter(|part| matches!(part, Component::Normal(_))).collect();
    if Compression::of(&path) != Compression::None {
        path.set_extension("");
    }
    let path = folder.join(path);
    let extensions = iter::once("jsonl".into()).chain((2..).map(|copy| format!("{copy}.jsonl")));
    extensions.map(move |extension: String| path.with_extension(extension))
}
