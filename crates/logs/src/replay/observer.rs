//! Replaying a record that hides some hands, as its seats saw the game.

use shiai_riichi::{Deal, DrawReason, Event, Length, Phase, Points, Rules, Tracker, Win};

use super::claims;
use crate::claim::Claim;
use crate::complete::{scored, with_results};
use crate::error::LogError;
use crate::record::{Entry, Extent, Record, claimed};

/// The record's events as far as a [`Tracker`] accepts them, and why it refuses the next. Hands
/// that are known or shown are scored, and the scores must carry over from round to round.
pub(super) fn replay(record: &Record, rules: Rules) -> (Vec<Event>, Option<LogError>) {
    let (mut tracker, mut events) = (Tracker::new(rules), Vec::new());
    for (at, entry) in record.entries.iter().enumerate() {
        let event = with_results(entry, &tracker);
        if let Err(cause) = apply(&mut tracker, entry, &event, at > 1) {
            return (events, Some(record.error_at(at, cause)));
        }
        events.push(event);
    }
    if tracker.public().phase() == Phase::Over && !may_be_over(&tracker) {
        events.pop();
    }
    let may_stop = match tracker.public().phase() {
        _ if record.extent == Extent::BrokenOff || record.damage.is_some() => true,
        Phase::Over => true,
        phase => phase == Phase::Deal && record.extent >= Extent::Rounds,
    };
    let error = || record.error_at(events.len(), "the log stops here, before the game is over");
    let error = (!may_stop).then(error);
    (events, error)
}

/// Whether the last round could have ended the game. Who was tenpai may be hidden, so this is all
/// that can be told.
fn may_be_over(tracker: &Tracker) -> bool {
    let public = tracker.public();
    public.rounds_left() == 0 || public.position().scores.0.iter().any(|&score| score < Points(0))
}

fn apply(tracker: &mut Tracker, entry: &Entry, event: &Event, follows: bool) -> Result<(), String> {
    if tracker.public().phase() == Phase::Over {
        return Err("the log goes on after the end of the game".into());
    }
    if entry.claims.is_empty() && !matches!(event, Event::StartRound(_)) {
        return tracker.apply(event).map_err(|error| error.to_string());
    }
    let before = *tracker;
    tracker.apply(event).map_err(|error| error.to_string())?;
    let check = |claims: &[Claim], by_the_rules: &Event| {
        claims::check(claims, by_the_rules, before.public(), tracker.public())
    };
    match *event {
        Event::StartRound(ref deal) if follows => check_deal(&before, deal),
        Event::Win(win) => {
            let ura_known = !before.public().riichi().contains(win.seat) || !win.ura.is_empty();
            match scored(&win, entry, &before) {
                None if claimed!(entry, Hand).is_some() => {
                    Err(format!("{event}: the hand shown does not win"))
                }
                Some(own) if ura_known => check(&entry.claims, &Event::Win(own)),
                _ => check(&entry.claims, &Event::Win(Win { hand: None, ..win })),
            }?;
            balance(
                event,
                win.deltas.0,
                Points::STICK * i32::from(before.public().position().sticks),
            )
        }
        Event::Ryukyoku(draw) => {
            let shown = claimed!(entry, Shown).unwrap_or_default();
            let hidden = |claim: &&Claim| match claim {
                Claim::Shown(_) | Claim::Tenpai(_) => draw.hands != shown,
                _ => false,
            };
            let claims: Vec<Claim> =
                entry.claims.iter().filter(|claim| !hidden(claim)).cloned().collect();
            check(&claims, event)?;
            let paid = draw.deltas != Default::default();
            if paid && draw.reason.is_abortive() && !matches!(draw.reason, DrawReason::Chombo(_)) {
                return Err(format!("{event}: the log has payments, but the rules give none"));
            }
            balance(event, draw.deltas.0, Points(0))
        }
        _ => check(&entry.claims, event),
    }
}

fn balance(event: &Event, deltas: [Points; 4], sticks: Points) -> Result<(), String> {
    match deltas.into_iter().sum::<Points>() {
        sum if sum == sticks => Ok(()),
        sum => Err(format!("{event}: the payments add up to {sum}, not {sticks}")),
    }
}

fn check_deal(before: &Tracker, deal: &Deal) -> Result<(), String> {
    let (public, next) = (before.public(), &deal.position);
    let (last, rules) = (public.position(), public.rules());
    let in_order = (next.round == last.round && next.honba == last.honba + 1)
        || (Some(next.round) == last.round.next(rules.players())
            && [0, last.honba + 1].contains(&next.honba));
    if rules.mode.length == Length::Single || !in_order {
        Err(format!("{next} cannot follow {last}"))
    } else if (next.scores, next.sticks) != (last.scores, last.sticks) {
        let [stated, due] = [next, last].map(|position| {
            format!(
                "{} sticks and scores {:?}",
                position.sticks,
                position.scores.of(rules.players())
            )
        });
        Err(format!("the log deals with {stated}, but the rules give {due}"))
    } else {
        Ok(())
    }
}
