//! Any text is read without a panic, and a game that verifies survives conversion. The first bytes
//! choose the reader, so seed the corpus with a short log of each format.
#![no_main]

use shiai_logs::{choices, mjai, parse, replay, verify};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for record in parse(text).unwrap_or_default() {
        let game = replay(&record);
        choices(game.header.rules, &game.events, |choice| {
            assert!(choice.view.legal().contains(choice.action))
        });
        if game.error.is_none() {
            assert_eq!(verify(&parse(&game.to_mjai()).unwrap()[0]).unwrap(), game.events);
        }
    }
    let mut stream = mjai::Stream::default();
    for line in text.lines() {
        let _ = stream.push(line);
        let _ = stream.own_view().map(|view| mjai::read_action(&view, line));
    }
});
