//! Options that several commands share.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::Value;
use shiai_names::check_file;
use shiai_riichi::{Mode, Preset, Rules};

use crate::files::check_name_or_file;
use crate::outcome::usage;

#[derive(clap::Args)]
pub struct RuleOptions {
    /// 4p-red-single, 4p-red-east, 4p-red-half, or the same with 3p
    #[arg(long, value_name = "MODE", default_value_t = Mode::default())]
    pub mode: Mode,
    /// tenhou, mjsoul, or a TOML file that changes one of them
    #[arg(long, value_name = "RULE", default_value = "tenhou")]
    pub rule: String,
}

impl RuleOptions {
    pub fn rules(&self) -> Result<Rules> {
        named_rules(&self.rule, self.mode)
    }
}

pub fn named_rules(rule: &str, mode: Mode) -> Result<Rules> {
    check_name_or_file(rule)?;
    let path = Path::new(rule);
    match rule.parse::<Preset>() {
        Ok(preset) => Ok(preset.rules(mode)),
        Err(error) if !path.exists() => Err(usage(format_args!("{error} (no such file either)"))),
        Err(_) => {
            check_file(path)?;
            let text = shiai_logs::read_text(path)
                .map_err(|error| usage(format_args!("{rule}: {error}")))?;
            Rules::from_toml(&text, mode).map_err(|error| usage(format_args!("{rule}: {error}")))
        }
    }
}

#[derive(clap::Args)]
pub struct LogRules {
    /// The rules of logs that do not state theirs: tenhou, mjsoul, or a TOML file [default: the
    /// preset that fits the log]
    #[arg(long, value_name = "RULE")]
    pub rule: Option<String>,
}

impl LogRules {
    /// The rules in each mode that they suit, for [`shiai_logs::Record::assume`].
    pub fn in_each_mode(&self) -> Result<Vec<Rules>> {
        let Some(rule) = &self.rule else { return Ok(Vec::new()) };
        let rules: Vec<Rules> =
            Mode::ALL.into_iter().flat_map(|mode| named_rules(rule, mode)).collect();
        if rules.is_empty() {
            named_rules(rule, Mode::default()).map(|rules| vec![rules])
        } else {
            Ok(rules)
        }
    }
}

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to use, up to 1024 [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }

    /// That many threads for rayon's parallel iterators.
    pub fn pool(&self) -> Result<ThreadPool> {
        Ok(ThreadPoolBuilder::new().num_threads(self.count()).build()?)
    }
}

#[derive(clap::Args)]
pub struct EnvOptions {
    /// An option of the environment. A value that is not JSON is text
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, Value)>,
}

impl EnvOptions {
    pub fn options(&self) -> shiai_gym::Options {
        self.set.iter().cloned().collect()
    }

    /// The values that are text, and so may name files.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.set.iter().filter_map(|(_, value)| Some(value.as_str()?.to_owned()))
    }
}

fn setting(text: &str) -> Result<(String, Value)> {
    let (key, value) = text.split_once('=').context("write KEY=VALUE")?;
    let value = match value.trim() {
        // Python's spellings would otherwise be text, and "False" is true there.
        "True" => true.into(),
        "False" => false.into(),
        "None" => Value::Null,
        value => serde_json::from_str(value).unwrap_or_else(|_| {
            let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
            number.map_or_else(|| value.into(), Value::from)
        }),
    };
    Ok((key.trim().into(), value))
}

pub fn seconds(text: &str) -> Result<Duration> {
    let number: f64 = text.parse().ok().context("it must be a number")?;
    ensure!(number >= 1e-9, "it must be more than 0");
    ensure!(number < 1e9, "it is too large");
    Ok(Duration::from_secs_f64(number))
}

pub fn minutes(text: &str) -> Result<Duration> {
    Ok(seconds(text)? * 60)
}
