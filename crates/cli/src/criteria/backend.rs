//! The options that say what reads criteria, and how long it may take.

use std::env;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::ensure;
use shiai_criteria::http::{Access, Jev};
use shiai_criteria::{Backend, Error, Result, Timing, Wallet};

use crate::extras::extras;
use crate::options::seconds;
use crate::outcome::usage;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Kind {
    /// A fixed grammar, offline
    Rules,
    /// TypeSafe's API or a compatible one, with the key in TYPESAFE_API_KEY
    Jev,
    /// A local entailment model
    Nli,
    /// Any legal action of the file, as a control
    Random,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Criteria back end")]
pub struct BackendOptions {
    /// What reads the criteria
    #[arg(long, value_name = "B", default_value = "rules", ignore_case = true)]
    backend: Kind,
    /// The model [default for jev: TYPESAFE_DEFAULT_MODEL, or jev-latest]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The address for jev [default: TYPESAFE_BASE_URL, or TypeSafe's own]
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// The most US dollars to spend on models
    #[arg(long, value_name = "USD", default_value = "1", value_parser = dollars)]
    max_cost: f64,
    /// The most requests a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    max_rate: u32,
    /// Seconds that a model has for a decision, retries included [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    deadline: Option<Duration>,
    #[arg(skip)]
    wallet: OnceLock<Wallet>,
}

pub fn dollars(text: &str) -> anyhow::Result<f64> {
    let sum: f64 = text.trim_start_matches('$').parse()?;
    ensure!(sum.is_finite() && sum >= 0.0, "it must be a sum of 0 or more");
    Ok(sum)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl BackendOptions {
    /// Whether another back end, or a model, is asked for.
    pub fn is_set(&self) -> bool {
        self.backend != Kind::Rules || self.model.is_some() || self.api_url.is_some()
    }

    /// Refuses a back end whose limits the workers of a cluster would each have to themselves.
    pub fn check_spread(&self) -> anyhow::Result<()> {
        let cause = "--ray cannot hold jev to --max-cost and --max-rate; raise --threads instead";
        ensure!(self.backend != Kind::Jev, usage(cause));
        Ok(())
    }

    /// The one wallet of all agents and models.
    pub fn wallet(&self) -> Wallet {
        self.wallet.get_or_init(|| Wallet::new(self.max_cost)).clone()
    }

    /// The back end and its model, for telling runs apart.
    pub fn identity(&self) -> String {
        format!("{:?} {}", self.backend, self.model.as_deref().unwrap_or_default())
            .trim()
            .to_lowercase()
    }

    pub fn open(&self, timing: Timing) -> Result<Backend> {
        let is_offline = matches!(self.backend, Kind::Rules | Kind::Random);
        if (self.model.is_some() && is_offline)
            || (self.api_url.is_some() && self.backend != Kind::Jev)
        {
            return Err(Error::Setup(
                "--model needs --backend jev or nli, and --api-url needs jev".into(),
            ));
        }
        Ok(match self.backend {
            Kind::Rules => Backend::Rules,
            Kind::Random => Backend::Random,
            Kind::Nli => {
                let load = extras("nli", "nli").map_err(Error::Setup)?.nli;
                Backend::Model(load(self.model.as_deref())?)
            }
            Kind::Jev => Backend::Model(Arc::new(Jev::new(self.access(timing)?)?)),
        })
    }

    fn access(&self, timing: Timing) -> Result<Access> {
        let url = self.api_url.clone().or_else(|| variable("TYPESAFE_BASE_URL"));
        let model = self.model.clone().or_else(|| variable("TYPESAFE_DEFAULT_MODEL"));
        let key = variable("TYPESAFE_API_KEY");
        if key.is_none() && url.is_none() {
            return Err(Error::Setup("jev needs a key in TYPESAFE_API_KEY".into()));
        }
        Ok(Access {
            url: url.unwrap_or(Jev::URL.into()),
            key,
            model: model.unwrap_or(Jev::MODEL.into()),
            deadline: match timing {
                Timing::RealTime { stale } => stale,
                _ => self.deadline.unwrap_or(Duration::from_secs(30)),
            },
            rate: self.max_rate.into(),
            price: Jev::PRICE,
            wallet: self.wallet(),
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Timing")]
pub struct TimingOptions {
    /// Keep the game running while the model thinks, and drop answers that miss --deadline, whose
    /// default is then 0.5
    #[arg(long)]
    real_time: bool,
    /// Let the game run for this many milliseconds before each answer takes effect, up to 60000
    #[arg(long, value_name = "MS", conflicts_with = "real_time",
        value_parser = clap::value_parser!(u64).range(1..=60_000))]
    delay: Option<u64>,
}

impl TimingOptions {
    pub fn timing(&self, backend: &BackendOptions) -> Timing {
        match self.delay {
            Some(delay) => Timing::Delayed(Duration::from_millis(delay)),
            None if self.real_time => {
                Timing::RealTime { stale: backend.deadline.unwrap_or(Duration::from_millis(500)) }
            }
            None => Timing::Paused,
        }
    }
}
