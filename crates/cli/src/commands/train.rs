//! `shiai train`. The work is that of `shiai.train`, whose functions take these options as keywords.

use std::time::Duration;

use anyhow::Result;
use indicatif::HumanDuration;
use serde::Serialize;
use serde_json::{Value, json};
use shiai_dataset::Encoder;
use shiai_riichi::{Mode, choose};

use crate::extras::extras;
use crate::options::seconds;
use crate::output::{count, harmless, print};
use crate::ray::RayOption;
use crate::{Verdict, usage};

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
    Imitate {
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        own: ImitateOptions,
    },
    /// Learn by playing, with proximal policy optimisation
    ///
    /// Beside FILE it writes TensorBoard curves, and a checkpoint from which the same command goes
    /// on. Ctrl-C writes the policy so far.
    Ppo {
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        own: PpoOptions,
        #[command(flatten)]
        cluster: RayOption,
    },
}

#[derive(clap::Args, Serialize)]
struct ImitateOptions {
    /// Logs or the shards of `shiai dataset`, as files, folders or zip archives
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,
    /// End sooner than --minutes, after this many passes over the games [default: 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    epochs: Option<u32>,
}

#[derive(clap::Args, Serialize)]
struct PpoOptions {
    /// self, past (its earlier versions), or a built-in bot [default: self]
    #[arg(long, value_name = "NAME", value_parser = opponents)]
    opponents: Option<String>,
    /// 4p-red-single, 4p-red-east, 4p-red-half, or the same with 3p [default: 4p-red-half]
    #[arg(long, value_name = "MODE", value_parser = named::<Mode>)]
    mode: Option<String>,
    /// tenhou, mjsoul, or a TOML file that changes one of them [default: tenhou]
    #[arg(long, value_name = "RULE")]
    rule: Option<String>,
    /// Games played side by side, up to 65536 [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    games: Option<u32>,
    /// Points for each step of shanten, which fade to 0 [default: 1000, or 0 with --from]
    #[arg(long, value_name = "POINTS")]
    shanten_reward: Option<u32>,
}

#[derive(clap::Args, Serialize)]
struct Shared {
    /// The file for the policy
    #[arg(short, long, value_name = "FILE")]
    output: String,
    /// The time for the whole training, earlier runs included
    #[arg(long, value_name = "M", default_value = "10", value_parser = minutes)]
    minutes: f64,
    /// Begin with the network of another training: its FILE, or the checkpoint beside that
    #[arg(long = "from", value_name = "FILE")]
    start: Option<String>,
    /// planes or planes+odds [default: that of --from or of the shards, or else planes]
    #[arg(long, value_name = "NAME", value_parser = named::<Encoder>)]
    features: Option<String>,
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
    /// Threads to use, up to 1024 [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Start anew, even if there is a training to go on with
    #[arg(long)]
    restart: bool,
    /// Print one JSON object
    #[arg(long)]
    #[serde(skip)]
    json: bool,
}

fn named<T: std::str::FromStr<Err: Into<anyhow::Error>> + ToString>(text: &str) -> Result<String> {
    text.parse::<T>().map(|value| value.to_string()).map_err(Into::into)
}

fn opponents(text: &str) -> Result<String> {
    let bots = shiai_agents::BotKind::ALL.map(|bot| bot.to_string());
    let known = ["self", "past"].into_iter().chain(bots.iter().map(String::as_str));
    Ok(choose("opponent", text, known)?.into())
}

fn minutes(text: &str) -> Result<f64> {
    Ok(seconds(text)?.as_secs_f64())
}

/// The shares that a training may report, with their names in words.
const SHARES: [(&str, &str); 4] = [
    ("agreement", "agreement with held-out decisions"),
    ("discard_agreement", "and with their discards outside riichi"),
    ("tenpai_rate", "tenpai, in the last games"),
    ("data_share", "time spent on making samples"),
];

pub fn run(args: Args) -> Result<Verdict> {
    let (name, parts, json) = match args.method {
        Method::Imitate { own, shared } => {
            ("imitate", vec![json!(own), json!(shared)], shared.json)
        }
        Method::Ppo { own, shared, cluster } => {
            ("ppo", vec![json!(own), json!(shared), json!({"ray": cluster.ray})], shared.json)
        }
    };
    let keywords = parts.iter().flat_map(Value::as_object).flatten();
    let given = keywords.filter(|(_, value)| !value.is_null());
    let given = given.map(|(key, value)| (key.clone(), value.clone())).collect();
    let report = (extras("training", "train").map_err(usage)?.train)(name, given)?;

    let text = |key: &str| harmless(report[key].as_str().unwrap_or_default());
    if json {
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
        let notes = [
            (
                name == "imitate" && report["agreement"].is_null(),
                "There are too few games to hold any out.",
            ),
            (
                report["resumed"] == true && report["new_samples"] != 0,
                "This includes earlier runs.",
            ),
            (
                report["resumed"] == true && report["new_samples"] == 0,
                "Earlier runs had finished: raise --minutes or --epochs to train on, or pass --restart.",
            ),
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
