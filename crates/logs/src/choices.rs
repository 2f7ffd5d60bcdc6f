//! The choices that a game's events show.

use shiai_riichi::{Action, ActionSet, DrawReason, Event, Phase, Rules, Seat, Tracker, View};

/// One seat's decision, with what it knew.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// The index of the event that asked for it.
    pub after: usize,
    /// The game as the seat knew it, with its legal actions.
    pub view: View<'a>,
    /// What it did.
    pub action: Action,
}

/// Hands `take` each choice that the events show, in order, for every seat whose hand is known.
///
/// A declined call is a choice. An answer that a higher call hides is not: a seat that could have
/// called chi when another called pon may have passed or not. The events must be a
/// [`Game`](crate::Game)'s or a table's; those from the first that cannot happen on are left out.
///
/// ```
/// use shiai_riichi::{Rules, Table};
///
/// let (rules, mut events, mut played) = (Rules::default(), Vec::new(), Vec::new());
/// let mut table = Table::new(rules, 5, &mut events);
/// while let Some(view) = table.next_view() {
///     let (seat, action) = (view.seat(), view.default_action().unwrap());
///     played.push((seat, action));
///     table.step(seat, action, &mut events)?;
/// }
/// let mut found = Vec::new();
/// shiai_logs::choices(rules, &events, |choice| found.push((choice.view.seat(), choice.action)));
/// assert_eq!(found, played);
/// # Ok::<(), shiai_riichi::IllegalAction>(())
/// ```
#[inline]
pub fn choices(rules: Rules, events: &[Event], mut take: impl FnMut(Choice)) {
    let mut tracker = Tracker::new(rules);
    for (after, event) in events.iter().enumerate() {
        if tracker.apply(event).is_err() {
            return;
        }
        let is_aside =
            |event: &Event| matches!(event, Event::Dora { .. } | Event::RiichiAccepted { .. });
        let later = &events[after + 1..];
        let next = &later[later.iter().take(5).take_while(|event| is_aside(event)).count()..];
        let (public, Some(first), false) = (tracker.public(), next.first(), is_aside(event)) else {
            continue;
        };
        match public.phase() {
            Phase::Turn | Phase::RiichiDiscard | Phase::CallDiscard => {
                if let Some((view, action)) = tracker.view(public.turn()).zip(first.action()) {
                    take(Choice { after, view, action });
                }
            }
            Phase::Claim => {
                for seat in public.players().seats().without(public.turn()) {
                    if let Some(view) = tracker.view(seat).filter(|view| !view.legal().is_empty())
                        && let Some(action) = answer(&view, next)
                    {
                        take(Choice { after, view, action });
                    }
                }
            }
            _ => {}
        }
    }
}

/// How a seat answered the tile on offer, if the events that follow leave no doubt.
fn answer(view: &View, next: &[Event]) -> Option<Action> {
    let (seat, public) = (view.seat(), view.public());
    let [pass, ron] = [Action::Pass, Action::Ron].map(ActionSet::of);
    let is_chi = |action: &Action| matches!(action, Action::Chi { .. });
    let outranked = match next[0] {
        Event::Meld { seat: caller, .. } if caller == seat => return next[0].action(),
        Event::Meld { .. } => view.legal().into_iter().filter(is_chi).collect(),
        Event::Win(first) => {
            let mut wins = next.iter().take_while(|event| matches!(event, Event::Win(_)));
            if wins.any(|win| win.actor() == Some(seat)) {
                return Some(Action::Ron);
            }
            let turns = |seat: Seat| public.players().turns_between(public.turn(), seat);
            let bumped = public.rules().head_bump && turns(seat) > turns(first.seat);
            view.legal() - pass - ron.when(!bumped)
        }
        Event::Ryukyoku(draw) => match draw.reason {
            DrawReason::TripleRon => return Some(Action::Ron),
            DrawReason::Chombo(_) => return None,
            _ => ActionSet::EMPTY,
        },
        _ => ActionSet::EMPTY,
    };
    outranked.is_empty().then_some(Action::Pass)
}
