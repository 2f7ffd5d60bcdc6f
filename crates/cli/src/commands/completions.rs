//! `shiai completions`.

use anyhow::Result;
use clap_complete::Shell;

use crate::outcome::Verdict;
use crate::output::print;

/// Print the script that makes a shell complete shiai's commands and options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(shiai completions bash)")]
pub struct Args {
    /// The shell
    #[arg(value_name = "SHELL", ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<Verdict> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "shiai", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Verdict::Success)
}
