//! What an operator sets.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

/// Where an arena keeps its bots, games and ratings.
#[derive(Clone, clap::Args)]
pub struct Storage {
    /// The arena's folder
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,
    /// A postgres:// URL [default: SQLite, in DIR]
    #[arg(long, value_name = "URL", env = "SHIAI_DATABASE", hide_env_values = true)]
    pub database: Option<String>,
}

/// The settings of one arena process.
#[derive(Clone, clap::Parser)]
pub struct Config {
    /// Where it keeps what it knows.
    #[command(flatten)]
    pub storage: Storage,
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7480", value_parser = address)]
    pub listen: String,
    /// The address that people type, behind a proxy [default: http://HOST:PORT]
    #[arg(long, value_name = "URL", value_parser = site_url)]
    pub public_url: Option<Url>,
    /// How long a bot waits for others before house bots fill its table
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub house_after: Duration,
    /// The free time for each decision
    #[arg(long, value_name = "MS", default_value_t = 3000)]
    pub grace_ms: u32,
    /// Each seat's extra time, refilled every round
    #[arg(long, value_name = "MS", default_value_t = 15_000)]
    pub bank_ms: u32,
    /// How many bots may be connected at once
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub max_bots: u32,
    /// How many bots an account may have, not counting retired ones
    #[arg(long, value_name = "N", default_value_t = 4)]
    pub bots_per_account: u16,
    /// The id of a GitHub OAuth app, to let people sign in
    #[arg(
        long,
        value_name = "ID",
        env = "SHIAI_GITHUB_CLIENT_ID",
        requires = "github_client_secret"
    )]
    pub github_client_id: Option<String>,
    /// That app's secret. Prefer the variable, as other users can read a command line
    #[arg(
        long,
        value_name = "SECRET",
        env = "SHIAI_GITHUB_CLIENT_SECRET",
        hide_env_values = true,
        requires = "github_client_id"
    )]
    pub github_client_secret: Option<String>,
    /// Where people sign in, for GitHub Enterprise
    #[arg(long, value_name = "URL", default_value = "https://github.com", value_parser = web_url)]
    pub github_url: Url,
    /// That GitHub's API [default: api.github.com, or else /api/v3 of --github-url]
    #[arg(long, value_name = "URL", value_parser = web_url)]
    pub github_api_url: Option<Url>,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn web_url(text: &str) -> anyhow::Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| anyhow::anyhow!("it must be an http:// or https:// address"))
}

fn site_url(text: &str) -> anyhow::Result<Url> {
    let url = web_url(text)?;
    anyhow::ensure!(url.path() == "/", "the arena needs a host of its own, with no path");
    Ok(url)
}

fn address(text: &str) -> Result<String, &'static str> {
    let port = text.rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
    port.map(|_| text.into()).ok_or("write HOST:PORT, such as 127.0.0.1:7480")
}
