//! `shiai arena` and `shiai bot`, as processes on loopback. Each test runs on both databases.

/// Makes two tests of each function that takes a [`Home`](home::Home).
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test(super::Home::new(false)) })*
        }
        mod postgres {
            $(#[test] #[ignore = "needs PostgreSQL at SHIAI_TEST_POSTGRES"]
            fn $test() { super::$test(super::Home::new(true)) })*
        }
    };
}

mod bot;
mod commands;
mod durability;
mod fairness;
mod home;
mod protocol;

use std::time::{Duration, Instant};

use home::Home;

use crate::Run;

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Home {
    /// Runs `shiai arena` with these arguments, which are split as a shell would.
    fn run(&self, arguments: &str) -> Run {
        self.command(&shlex::split(arguments).unwrap()).output().unwrap().into()
    }
}
