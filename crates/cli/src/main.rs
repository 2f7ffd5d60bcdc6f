//! The `shiai` binary.

fn main() -> std::process::ExitCode {
    shiai::run(std::env::args_os()).into()
}
