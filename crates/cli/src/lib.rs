//! The `shiai` command, as a library so that every way to start it runs the same code.

mod agents;
mod commands;
mod criteria;
mod extras;
mod files;
mod interrupt;
mod options;
mod outcome;
mod output;
mod ray;
mod serve;

pub use commands::matches::{faults as match_faults, html as match_html, text as match_text};
pub use extras::{Extras, provide_extras};
pub use outcome::usage;
pub use ray::Worker;
pub use shiai_names::{FileKind, check_output};

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

/// A lab for game-playing agents.
#[derive(Parser)]
#[command(
    name = "shiai",
    bin_name = "shiai",
    version,
    max_term_width = 100,
    args_override_self = true
)]
#[command(after_help = "\
The exit status is 0 for success, 1 if the work failed, 2 for wrong usage such as a file that is \
not there, and 130 if Ctrl-C cut the work short.")]
enum Command {
    Match(commands::matches::Args),
    View(commands::view::Args),
    Hand(commands::hand::Args),
    Verify(commands::verify::Args),
    Convert(commands::convert::Args),
    Dataset(commands::dataset::Args),
    Train(commands::train::Args),
    Arena(commands::arena::Args),
    Bot(commands::bot::Args),
    Envs(commands::envs::Args),
    Play(commands::play::Args),
    Criteria(commands::criteria::Args),
    Tune(commands::tune::Args),
    Export(commands::export::Args),
    Completions(commands::completions::Args),
}

/// Runs the command with these arguments, of which the first is its own name. Returns the exit
/// status: 0 for success, 1 if the work failed, 2 for wrong usage and 130 after Ctrl-C.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let line: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let command = match Command::try_parse_from(&line) {
        Ok(command) => command,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    outcome::conclude(match command {
        Command::Match(args) => commands::matches::run(args, &line),
        Command::View(args) => commands::view::run(args),
        Command::Hand(args) => commands::hand::run(args),
        Command::Verify(args) => commands::verify::run(args),
        Command::Convert(args) => commands::convert::run(args),
        Command::Dataset(args) => commands::dataset::run(args, &line),
        Command::Train(args) => commands::train::run(args),
        Command::Arena(args) => commands::arena::run(args),
        Command::Bot(args) => commands::bot::run(args),
        Command::Envs(args) => commands::envs::run(args),
        Command::Play(args) => commands::play::run(args),
        Command::Criteria(args) => commands::criteria::run(args),
        Command::Tune(args) => commands::tune::run(args, &line),
        Command::Export(args) => commands::export::run(args),
        Command::Completions(args) => commands::completions::run(args, Command::command()),
    })
}

/// The worker for the command with these arguments, of which the first is its own name.
pub fn worker(arguments: &[String]) -> anyhow::Result<Worker> {
    match Command::try_parse_from(arguments)? {
        Command::Match(args) => args.worker(),
        Command::Dataset(args) => args.worker(),
        Command::Tune(args) => args.worker(),
        _ => anyhow::bail!("this command has no tasks"),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_options_of_a_command_clash() {
        super::Command::command().debug_assert();
    }
}
