//! The choices that a log shows.

use shiai_logs::choices;
use shiai_riichi::{Action, Event, Preset, Rules};

use crate::games::{hanchan, play};

#[test]
fn choices_are_the_answers_given_except_those_that_a_higher_call_hides() {
    let bumping = (0..20).map(|seed| play(Rules { head_bump: true, ..Rules::default() }, seed));
    let (mut passes, mut hidden_calls, mut hidden_passes) = (0, 0, 0);
    for played in hanchan(Preset::Tenhou, 40).chain(bumping) {
        let mut found = Vec::new();
        choices(played.header.rules, &played.events, |choice| {
            assert!(choice.view.legal().contains(choice.action));
            found.push((choice.after, choice.view.seat(), choice.action));
        });
        passes += found.iter().filter(|choice| choice.2 == Action::Pass).count();
        let mut found = found.into_iter().peekable();
        for answer in played.answers.iter().filter(|&answer| found.next_if_eq(answer).is_none()) {
            let next = played.events[answer.0 + 1..]
                .iter()
                .find(|event| !matches!(event, Event::RiichiAccepted { .. }));
            let taken = matches!(next, Some(event @ (Event::Meld { .. } | Event::Win(_))) if event.actor() != Some(answer.1));
            assert!(taken, "{answer:?} is left out before {next:?}");
            *if answer.2 == Action::Pass { &mut hidden_passes } else { &mut hidden_calls } += 1;
        }
        assert_eq!(found.next(), None, "a choice was never made");
    }
    assert!(passes > 1000 && hidden_calls > 0 && hidden_passes > 0);
}
