//! `shiai tune`.

mod state;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;
use shiai_criteria::http::{Access, Chat};
use shiai_criteria::tune::{Adviser, Progress, Score, Search, chart};
use shiai_criteria::{Agent, Error, Wallet};
use shiai_names::{FileKind, check_output};
use similar::TextDiff;

use crate::criteria::games::{self, Venue};
use crate::criteria::{BackendOptions, TimingOptions, dollars};
use crate::files::write;
use crate::interrupt::catch_interrupt;
use crate::options::{EnvOptions, Threads, minutes};
use crate::outcome::{Verdict, usage};
use crate::output::{count, harmless, print, progress};
use crate::ray::{RayOptions, Worker};
use state::StateFile;

/// Search for better criteria
///
/// Races changes of the criteria on shared seeds, and judges the winner on seeds that the search
/// never saw. Beside FILE it writes a chart, and a state from which the same command goes on.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shiai tune Doom-v0 doom-article -o better.toml --minutes 30")]
pub struct Args {
    /// CartPole-v1, Doom-v0 or Riichi-v0
    #[arg(value_name = "ENV")]
    env: String,
    /// A criteria file, or the name of bundled criteria
    #[arg(value_name = "CRITERIA")]
    criteria: String,
    /// The .toml file for the best criteria
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    settings: EnvOptions,
    /// The time for the whole search, earlier runs and the last test included
    #[arg(long, value_name = "M", default_value = "10", value_parser = minutes)]
    minutes: Duration,
    /// Stop after this many candidates
    #[arg(long, value_name = "N")]
    candidates: Option<u64>,
    /// Episodes that a finalist plays; twice as many are held out [default: by the game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(8..=100_000))]
    episodes: Option<u32>,
    /// Seed of the episodes and of the changes
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Start anew, even if there is a search to go on with
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendOptions,
    #[command(flatten)]
    timing: TimingOptions,
    #[command(flatten, next_help_heading = "Proposals from a chat model")]
    chat: ChatOptions,
    #[command(flatten)]
    ray: RayOptions,
}

#[derive(clap::Args)]
struct ChatOptions {
    /// An OpenAI-compatible address, up to /v1. Its key is read from SHIAI_CHAT_KEY
    #[arg(long, value_name = "URL", requires = "chat_model")]
    chat_url: Option<String>,
    /// The model to ask there
    #[arg(long, value_name = "NAME", requires = "chat_url")]
    chat_model: Option<String>,
    /// US dollars for a million of its tokens, unless its replies state their cost
    #[arg(long, value_name = "USD", default_value = "10", value_parser = dollars)]
    chat_price: f64,
}

impl ChatOptions {
    fn open(&self, wallet: &Wallet) -> Result<Option<Chat>, Error> {
        let access = |(url, model)| Access {
            url,
            key: std::env::var("SHIAI_CHAT_KEY").ok(),
            model,
            deadline: Duration::from_secs(120),
            rate: 20.0,
            price: self.chat_price,
            wallet: wallet.clone(),
        };
        self.chat_url.clone().zip(self.chat_model.clone()).map(access).map(Chat::new).transpose()
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

impl Args {
    fn name(&self) -> &str {
        self.criteria.strip_prefix("criteria:").unwrap_or(&self.criteria)
    }

    /// The game, and the agent with the first criteria.
    fn open(&self) -> Result<(Venue, Agent)> {
        let venue = games::open(&self.env, self.settings.options())?;
        let backend = self.backend.open(self.timing.timing(&self.backend))?;
        let first = venue.agent(self.name(), backend)?;
        Ok((venue, first))
    }

    fn search<'a>(&self, venue: &'a Venue, first: &'a Agent, stop: &'a AtomicBool) -> Search<'a> {
        Search {
            games: &venue.games,
            start: first.criteria(),
            backend: first.backend().clone(),
            timing: self.timing.timing(&self.backend),
            adviser: None,
            seed: self.seed,
            episodes: self.episodes.map_or(venue.race_episodes, |count| count as usize),
            threads: self.threads.count(),
            cluster: None,
            time: self.minutes,
            candidates: self.candidates.unwrap_or(u64::MAX),
            wallet: self.backend.wallet(),
            stop,
        }
    }

    pub fn worker(self) -> Result<Worker> {
        let (venue, first) = self.open()?;
        Ok(Box::new(move |task| self.search(&venue, &first, &AtomicBool::new(false)).answer(task)))
    }
}

pub fn run(args: Args, line: &[OsString]) -> Result<Verdict> {
    let stop = catch_interrupt()?;
    let (output, picture) = (&args.output, args.output.with_extension("chart.svg"));
    let name = args.name();
    check_output(output, FileKind::Criteria)?;
    ensure!(!is_same_file(name.as_ref(), output), usage("-o would overwrite the first criteria"));
    if args.ray.is_set() {
        args.backend.check_spread()?;
    }
    let ((venue, first), chat) = (args.open()?, args.chat.open(&args.backend.wallet())?);
    let names: Vec<_> = args.settings.texts().chain([name.into()]).collect();
    let cluster = args.ray.connect(line, &names, args.threads.count())?;
    let search = Search {
        adviser: chat.as_ref().map(|chat| chat as &dyn Adviser),
        cluster: cluster.as_ref(),
        ..args.search(&venue, &first, &stop)
    };
    let start = search.start.to_string();
    let settings = json!({
        "environment": venue.id, "options": venue.options, "criteria": start, "seed": args.seed,
        "back end": args.backend.identity(), "timing": format!("{:?}", search.timing), "episodes": search.episodes,
    });
    let state = StateFile::beside(output, settings);
    let earlier = if args.restart { None } else { state.load()? };
    let (resumed, mut done) = (earlier.is_some(), earlier.unwrap_or_default());

    let bar = progress(search.time.as_secs(), "seconds");
    let mut save = |done: &Progress| {
        bar.set_position(done.seconds as u64);
        bar.set_message(format!("seconds, {}", count(done.candidates(), "candidate")));
        let saved = state.save(done).and_then(|()| write(output, &done.best(search.start)));
        saved.map_err(|error| Error::Output(format!("{error:#}")))
    };
    save(&done)?;
    let verdict = search.run(&mut done, &mut save);
    drop(bar);
    let verdict = match verdict {
        Err(Error::Stopped) => {
            eprintln!(
                "interrupted; {} has the best so far, and the same command goes on",
                output.display()
            );
            return Ok(Verdict::Interrupted);
        }
        verdict => verdict?,
    };
    write(&picture, &chart(&done, &verdict))?;

    let (best, file) = (done.best(search.start), output.display().to_string());
    let diff = TextDiff::from_lines(&start, &best).unified_diff().header(name, &file).to_string();
    let rejected: Vec<_> = done.generations.iter().flat_map(|race| &race.rejected).collect();
    if let Some(cause) = rejected.last() {
        let proposals = count(rejected.len() as u64, "proposal");
        eprintln!("warning: {proposals} could not run; the last: {}", harmless(cause));
    }
    let backend = first.backend().name();
    if args.json {
        print(json!({
            "env": venue.id, "backend": backend, "before": verdict.before, "after": verdict.after,
            "gain": verdict.gain, "held_out": verdict.held_out, "candidates": done.candidates(),
            "rejected": rejected.len(), "crashes": done.crashes, "seconds": done.seconds,
            "cost": done.cost, "resumed": resumed, "diff": diff, "output": file,
            "chart": picture.display().to_string(),
        }))?;
        return Ok(Verdict::Success);
    }
    let line = |name: &str, Score { mean, ci95: [low, high] }| {
        format!("{name:7}{mean:8.2}  [{low:.2}, {high:.2}]")
    };
    let finding = match verdict.gain.ci95 {
        _ if diff.is_empty() => "No change was clearly better.",
        [low, _] if low > 0.0 => "The new criteria are better.",
        [_, high] if high < 0.0 => "The new criteria are worse: keep the first.",
        _ => "Cannot tell whether the new criteria are better.",
    };
    let diff: String = diff.lines().map(|line| harmless(line) + "\n").collect();
    print(format_args!(
        "{diff}\n{} on {} by {backend}, in {:.1} minutes, for ${:.4}, with {}\n\
         mean return on {} held-out seeds [95%]\n{}\n{}\n{}\n{finding}\nwrote {file} and {}",
        count(done.candidates(), "candidate"),
        venue.id,
        done.seconds / 60.0,
        done.cost,
        count(done.crashes, "broken episode"),
        verdict.held_out,
        line("before", verdict.before),
        line("after", verdict.after),
        line("gain", verdict.gain),
        picture.display(),
    ))?;
    Ok(Verdict::Success)
}
