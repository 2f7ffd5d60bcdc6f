//! Options that several commands share.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use shiai_riichi::{Mode, Preset, Rules};

use crate::usage;

#[derive(clap::Args)]
pub struct RuleOptions {
    /// 4p-red-single, 4p-red-east, 4p-red-half, or the same with 3p
    #[arg(long, value_name = "MODE", default_value_t = Mode::default())]
    mode: Mode,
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
    let path = Path::new(rule);
    match rule.parse::<Preset>() {
        Ok(preset) => Ok(preset.rules(mode)),
        Err(error) if !path.exists() && path.extension().is_none() => {
            Err(usage(format_args!("{error} (no such file either)")))
        }
        Err(_) => {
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
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }

    /// Runs `work` with rayon's parallel iterators on that many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.count()).build()?.install(work))
    }
}

pub fn seconds(text: &str) -> Result<Duration> {
    let duration = Duration::try_from_secs_f64(text.parse()?)?;
    anyhow::ensure!(!duration.is_zero(), "it must be more than 0");
    anyhow::ensure!(duration.as_secs() < 1_000_000_000, "it is too large");
    Ok(duration)
}
