//! `shiai dataset`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, json};
use shiai_dataset::{Encoder, Export, Format, Sampler, Split, Splits};
use shiai_names::check_input;

use crate::files::{OutputFolder, demand_logs};
use crate::options::{LogRules, Threads};
use crate::outcome::{Verdict, usage};
use crate::output::{count, harmless, print, progress};
use crate::ray::{RayOptions, Worker};

/// Write training samples from logs, as Parquet or Arrow shards
///
/// Each decision in each game that verifies is a sample. Run the same command again to go on after
/// an interruption. Exits with 1 if any log fails; the others are still written.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  shiai dataset logs/ -o data/ --features planes+odds")]
pub struct Args {
    /// Log files, or folders or zip archives of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for the shards
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The encoder: planes, planes+odds or tokens
    #[arg(long, value_name = "NAME", default_value_t = Encoder::default())]
    features: Encoder,
    /// parquet or arrow
    #[arg(long, value_name = "FORMAT", default_value_t = Format::default())]
    format: Format,
    /// The share of games for the validation split
    #[arg(long, value_name = "SHARE", default_value_t = Splits::VALIDATION)]
    validation: f64,
    /// The share of games for the test split
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    test: f64,
    /// Chooses which games are held out
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Leave out decisions with only one legal action
    #[arg(long)]
    skip_forced: bool,
    /// Replace the shards of other logs or options in DIR
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    rules: LogRules,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ray: RayOptions,
}

impl Args {
    fn export(&self, paths: &[PathBuf]) -> Result<Export> {
        let sampler = Sampler {
            encoder: self.features,
            skip_forced: self.skip_forced,
            splits: Splits::new(self.validation, self.test, self.seed).map_err(usage)?,
            rules: self.rules.in_each_mode()?,
        };
        Ok(Export::new(paths, &self.output, sampler, self.format))
    }

    pub fn worker(self) -> Result<Worker> {
        let export = self.export(&[])?;
        Ok(Box::new(move |task| export.answer(task)))
    }
}

pub fn run(args: Args, line: &[OsString]) -> Result<Verdict> {
    args.paths.iter().try_for_each(check_input)?;
    let _folder = OutputFolder::check(&args.output)?;
    let export = args.export(&args.paths)?;
    // A mistyped path must not cost the shards that are there.
    let overwrite = args.overwrite && export.files() > 0;
    let cluster = args.ray.connect(line, args.rules.rule.as_slice(), args.threads.count())?;
    let bar = progress(export.files() as u64, "files");
    let advance = |files| bar.inc(files as u64);
    let mut report = match &cluster {
        Some(cluster) => export.run_on(cluster, overwrite, advance)?,
        None => args.threads.pool()?.install(|| export.run(overwrite, advance))?,
    };
    drop((bar, cluster));

    let (games, samples) = (report.games.iter().sum::<u64>(), report.samples.iter().sum::<u64>());
    demand_logs(&args.paths, games, &mut report.failed);
    let of = |split: Split| (report.games[split as usize], report.samples[split as usize]);
    if args.json {
        let entry = |split: Split| {
            (split.to_string(), json!({"games": of(split).0, "samples": of(split).1}))
        };
        print(json!({
            "samples": samples,
            "games": games,
            "splits": Map::from_iter(Split::ALL.map(entry)),
            "shards": report.shards,
            "resumed": report.resumed,
            "encoder": args.features.id(),
            "failed": report.failed,
        }))?;
    } else {
        report.failed.iter().try_for_each(|failure| print(harmless(&failure.to_string())))?;
        let resumed = if report.resumed > 0 {
            format!(" ({} already there)", report.resumed)
        } else {
            String::new()
        };
        print(format_args!(
            "{} of {} from {}, in {}{resumed} in {}; {} failed",
            count(samples, "sample"),
            args.features.id(),
            count(games, "game"),
            count(report.shards, "shard"),
            args.output.display(),
            report.failed.len(),
        ))?;
        for split in Split::ALL.into_iter().filter(|&split| of(split).0 > 0) {
            print(format_args!(
                "  {split}: {} from {}",
                count(of(split).1, "sample"),
                count(of(split).0, "game")
            ))?;
        }
    }
    Ok(if report.failed.is_empty() { Verdict::Success } else { Verdict::Failure })
}
