//! The `shiai` command, run as users run it.

#[cfg(unix)]
mod arena;
mod hand;
mod matches;
#[cfg(unix)]
mod mjai_agents;
mod onnx_agents;
mod paths;
mod play;
mod view;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// What a run of the command left.
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// The one object that it printed, once its exit status is checked.
    #[track_caller]
    fn json(&self, status: i32) -> Value {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        serde_json::from_str(&self.stdout).expect("the output is one JSON object")
    }

    /// Checks that it printed nothing but an error that holds `message`.
    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert_eq!((self.status, &*self.stdout), (Some(status), ""), "{}", self.stderr);
        assert!(self.stderr.contains(message), "{message:?} is not in {:?}", self.stderr);
    }
}

/// The command with these arguments, which are split as a shell would, to be run in `folder`.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shiai"));
    command.args(shlex::split(arguments).expect("the quotes match")).current_dir(folder);
    command
}

fn shiai_in(folder: &Path, arguments: &str) -> Run {
    command(folder, arguments).output().expect("the command starts").into()
}

fn shiai(arguments: &str) -> Run {
    shiai_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments)
}
