//! `shiai train`. The work is that of `shiai.train`, whose functions take these options as keywords.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanDuration;
use serde_json::{Value, json};
use shiai_dataset::Encoder;
use shiai_names::{FileKind, check_input, check_output, choose};

use crate::extras::extras;
use crate::options::{RuleOptions, Threads, minutes};
use crate::outcome::{Verdict, usage};
use crate::output::{count, harmless, print};
use crate::ray::RayOption;

/// Train a riichi policy, and write it as ONNX
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  shiai train imitate logs -o policy.onnx --minutes 30
  shiai train ppo --from policy.onnx -o stronger.onnx --opponents past
  shiai match onnx:policy.onnx greedy")]
pub struct Args {
    #[command(subcommand)]
    method: Method,
}

#[derive(clap::Subcommand)]
enum Method {
    /// Learn to choose as the players of some games did
    ///
    /// Beside FILE it writes TensorBoard curves, and a checkpoint from which the same command goes
    /// on. Ctrl-C writes the policy so far.
    #[command(after_help = "Example:\n  shiai train imitate logs -o policy.onnx --minutes 30")]
    Imitate {
        /// Logs or the shards of `shiai dataset`, as files, folders or zip archives
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<String>,
        /// End sooner than --minutes, after this many passes over the games
        #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
        epochs: u32,
        #[command(flatten)]
        shared: Shared,
    },
    /// Learn by playing, with proximal policy optimisation
    ///
    /// Beside FILE it writes TensorBoard curves, and a checkpoint from which the same command goes
    /// on. Ctrl-C writes the policy so far.
    #[command(
        after_help = "Example:\n  shiai train ppo --from policy.onnx -o stronger.onnx --opponents past"
    )]
    Ppo {
        /// self, past (its earlier versions), or a built-in bot
        #[arg(long, value_name = "NAME", default_value = "self", value_parser = opponents)]
        opponents: String,
        #[command(flatten)]
        rules: RuleOptions,
        /// Games played side by side, up to 65536
        #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=65_536))]
        games: u32,
        /// Points for each step of shanten, which fade to 0 [default: 1000, or 0 with --from]
        #[arg(long, value_name = "POINTS")]
        shanten_reward: Option<u32>,
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        cluster: RayOption,
    },
}

#[derive(clap::Args)]
struct Shared {
    /// The .onnx file for the policy
    #[arg(short, long, value_name = "FILE")]
    output: String,
    /// The time for the whole training, earlier runs included
    #[arg(long, value_name = "M", default_value = "10", value_parser = minutes)]
    minutes: Duration,
    /// Begin with the network of another training: its FILE, or the checkpoint beside that
    #[arg(long = "from", value_name = "FILE")]
    start: Option<String>,
    /// planes or planes+odds [default: that of --from or of the shards, or else planes]
    #[arg(long, value_name = "NAME")]
    features: Option<Encoder>,
    /// The network's channels, up to 1024 [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    width: Option<u16>,
    /// The network's residual blocks, up to 64 [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    blocks: Option<u8>,
    /// Seed of the network and of what it is shown
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// A PyTorch device, such as cpu or cuda:1 [default: a GPU if there is one]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Start anew, even if there is a training to go on with
    #[arg(long)]
    restart: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Shared {
    /// Calls the function `name` with these options and its `own`. One that is not set is left out.
    fn train(&self, name: &str, own: Value) -> Result<Value> {
        // A training that was killed has its checkpoint, but no policy yet.
        let lacks_checkpoint = |start: &&Path| !start.with_extension("checkpoint.pt").exists();
        self.start.iter().map(Path::new).filter(lacks_checkpoint).try_for_each(check_input)?;
        check_output(&self.output, FileKind::Policy)?;
        let shared = json!({
            "output": self.output,
            "minutes": self.minutes.as_secs_f64() / 60.0,
            "start": self.start,
            "features": self.features.map(|encoder| encoder.to_string()),
            "width": self.width,
            "blocks": self.blocks,
            "seed": self.seed,
            "device": self.device,
            "threads": self.threads.threads,
            "restart": self.restart,
        });
        let keywords = [&shared, &own].into_iter().flat_map(Value::as_object).flatten();
        let given = keywords.filter(|(_, value)| !value.is_null());
        let given = given.map(|(key, value)| (key.clone(), value.clone())).collect();
        (extras("training", "train").map_err(usage)?.train)(name, given)
    }
}

fn opponents(text: &str) -> Result<String> {
    let bots = shiai_agents::BotKind::ALL.map(|bot| bot.to_string());
    let known = ["self", "past"].into_iter().chain(bots.iter().map(String::as_str));
    Ok(choose("opponent", text, known)?.into())
}

/// The shares that a training may report, with their names in words.
const SHARES: [(&str, &str); 4] = [
    ("agreement", "agreement with held-out decisions"),
    ("discard_agreement", "and with their discards outside riichi"),
    ("tenpai_rate", "tenpai, in the last games"),
    ("data_share", "time spent on making samples"),
];

pub fn run(args: Args) -> Result<Verdict> {
    let (name, own, shared) = match args.method {
        Method::Imitate { paths, epochs, shared } => {
            paths.iter().try_for_each(check_input)?;
            ("imitate", json!({"paths": paths, "epochs": epochs}), shared)
        }
        Method::Ppo { opponents, rules, games, shanten_reward, shared, cluster } => {
            rules.rules()?;
            let own = json!({
                "opponents": opponents, "mode": rules.mode.to_string(), "rule": rules.rule,
                "games": games, "shanten_reward": shanten_reward, "ray": cluster.ray,
            });
            ("ppo", own, shared)
        }
    };
    let report = shared.train(name, own)?;

    let text = |key: &str| harmless(report[key].as_str().unwrap_or_default());
    if shared.json {
        print(&report)?;
    } else {
        let seconds = Duration::from_secs_f64(report["seconds"].as_f64().unwrap_or_default());
        print(format_args!(
            "{} of {} in {} on {}",
            count(report["samples"].as_u64().unwrap_or_default(), "sample"),
            text("encoder"),
            HumanDuration(seconds),
            text("device"),
        ))?;
        for (key, what) in SHARES {
            let Some(share) = report[key].as_f64() else { continue };
            print(format_args!("{what:40}{:5.1}%", 100.0 * share))?;
        }
        let limits = if name == "imitate" { "--minutes or --epochs" } else { "--minutes" };
        let finished =
            format!("Earlier runs had finished: raise {limits} to train on, or pass --restart.");
        let notes = [
            (
                name == "imitate" && report["agreement"].is_null(),
                "There are too few games to hold any out.",
            ),
            (
                report["resumed"] == true && report["new_samples"] != 0,
                "This includes earlier runs.",
            ),
            (report["resumed"] == true && report["new_samples"] == 0, &*finished),
            (
                report["interrupted"] == true,
                "The training was interrupted, and the same command goes on.",
            ),
        ];
        notes.into_iter().filter(|note| note.0).try_for_each(|note| print(note.1))?;
        print(format_args!(
            "wrote {}, {} and {}",
            text("output"),
            text("checkpoint"),
            text("curves")
        ))?;
    }
    Ok(if report["interrupted"] == true { Verdict::Interrupted } else { Verdict::Success })
}
