//! The `shiai` command, as a library so that every way to start it runs the same code.

mod agents;
mod commands;
mod criteria;
mod extras;
mod interrupt;
mod options;
mod output;
mod ray;
mod serve;

pub use commands::matches::{faults as match_faults, html as match_html, text as match_text};
pub use extras::{Extras, provide_extras};
pub use ray::{Worker, worker};

use std::ffi::OsString;
use std::io;

use clap::Parser;

/// A lab for game-playing agents.
#[derive(Parser)]
#[command(name = "shiai", bin_name = "shiai", version, max_term_width = 100)]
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

/// An error in how the command was called, rather than in its work.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error that makes the command exit with 2.
pub fn usage(cause: impl std::fmt::Display) -> anyhow::Error {
    Usage(cause.to_string()).into()
}

/// Whether a command that ran to its end found all well.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Success,
    Failure,
    Interrupted,
}

/// Runs the command with these arguments, of which the first is its own name. Returns the exit
/// status: 0 for success, 1 if the work failed, 2 for wrong usage and 130 after Ctrl-C.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let line: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let outcome = match Command::try_parse_from(&line) {
        Ok(Command::Match(args)) => commands::matches::run(args, &line),
        Ok(Command::Verify(args)) => commands::verify::run(args),
        Ok(Command::Convert(args)) => commands::convert::run(args),
        Ok(Command::Dataset(args)) => commands::dataset::run(args, &line),
        Ok(Command::Hand(args)) => commands::hand::run(args),
        Ok(Command::View(args)) => commands::view::run(args),
        Ok(Command::Envs(args)) => commands::envs::run(args),
        Ok(Command::Play(args)) => commands::play::run(args),
        Ok(Command::Arena(args)) => commands::arena::run(args),
        Ok(Command::Bot(args)) => commands::bot::run(args),
        Ok(Command::Criteria(args)) => commands::criteria::run(args),
        Ok(Command::Tune(args)) => commands::tune::run(args, &line),
        Ok(Command::Export(args)) => commands::export::run(args),
        Ok(Command::Train(args)) => commands::train::run(args),
        Ok(Command::Completions(args)) => commands::completions::run(args),
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    match outcome {
        Ok(Verdict::Interrupted) => interrupt::STATUS,
        Ok(verdict) => u8::from(verdict == Verdict::Failure),
        // The reader of a pipe has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            1
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            if error.is::<Usage>() { 2 } else { 1 }
        }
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
