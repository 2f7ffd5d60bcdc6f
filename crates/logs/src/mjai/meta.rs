//! Reading the opinions in a log's or a reply's `meta`.

use serde::Deserialize;
use shiai_riichi::{Action, ChiPlace, Event, Players, Rules, Seat, Tile, Tracker, View};

use super::action::{BadReply, read_action};
use crate::decision::{Candidate, Decision, Opinion};
use crate::meta::{Id, Meta};
use crate::record::Entry;

/// The decisions in a record's entries. `events` are the first of those, as replayed.
pub(crate) fn decisions(entries: &[Entry], events: &[Event], rules: Rules) -> Vec<Decision> {
    let mut decisions = Vec::new();
    if entries.iter().all(|entry| entry.meta.is_none()) {
        return decisions;
    }
    // The tracker waits at the last event that asked for an answer.
    let (mut tracker, mut applied) = (Tracker::new(rules), 0);
    let action = |id: Id<{ Action::COUNT }>| Action::from_id(id.0).unwrap_or(Action::Pass);
    for (index, (entry, event)) in entries.iter().zip(events).enumerate() {
        let Some(meta) = &entry.meta else { continue };
        let asks = |event: &Event| {
            matches!(
                event,
                Event::Draw { .. }
                    | Event::Discard { .. }
                    | Event::Meld { .. }
                    | Event::Kita { .. }
                    | Event::Riichi { .. }
            )
        };
        if let (Some(values), Some(mask), Players::Four) =
            (&meta.q_values, meta.mask_bits, rules.players())
            && let Some((chosen, after)) =
                event.action().zip(events[..index].iter().rposition(asks))
        {
            events[applied..=after].iter().for_each(|event| _ = tracker.apply(event));
            applied = after + 1;
            let seat = event.actor().unwrap_or(tracker.public().turn());
            let opinion = tracker.view(seat).and_then(|view| mortal(&view, chosen, mask, values));
            decisions.extend(opinion.map(|opinion| Decision { after, seat, opinion }));
        }
        let seated =
            meta.decisions.iter().filter(|written| written.actor.0 < rules.players().count());
        decisions.extend(seated.map(|written| {
            Decision {
                after: index,
                seat: Seat::ALL[written.actor.0],
                opinion: Opinion {
                    action: action(written.action),
                    candidates: (written.candidates.iter())
                        .map(|&(id, score, probability)| Candidate {
                            action: action(id),
                            score,
                            probability,
                        })
                        .collect(),
                    reason: written.reason.clone(),
                },
            }
        }));
    }
    decisions.sort_by_key(|decision| decision.after);
    decisions
}

/// [`read_action`], with the options that Mortal weighed if the reply's `meta` has its values.
pub fn read_opinion(view: &View, json: &str) -> Result<Opinion, BadReply> {
    #[derive(Deserialize)]
    struct Reply {
        meta: Meta,
    }

    let action = read_action(view, json)?;
    let weighed = |Reply { meta }| mortal(view, action, meta.mask_bits?, &meta.q_values?);
    Ok(serde_json::from_str(json).ok().and_then(weighed).unwrap_or_else(|| action.into()))
}

/// Mortal's opinion. Several of our actions may share one of its 46, and then the one chosen, or
/// else the last, stands for them.
fn mortal(view: &View, chosen: Action, mask: u64, values: &[Option<f32>]) -> Option<Opinion> {
    let mortal_id = |action: Action| match action {
        Action::Discard(_) | Action::Tsumogiri => view.discarded_by(action).map_or(64, Tile::index),
        Action::Riichi => 37,
        Action::Chi { place: ChiPlace::Low, .. } => 38,
        Action::Chi { place: ChiPlace::Middle, .. } => 39,
        Action::Chi { place: ChiPlace::High, .. } => 40,
        Action::Pon { .. } => 41,
        Action::OpenKan | Action::Kan(_) => 42,
        Action::Tsumo | Action::Ron => 43,
        Action::NineTerminals => 44,
        Action::Pass => 45,
        Action::Kita => 64,
    };
    if mask.count_ones() as usize != values.len() {
        return None;
    }
    let scores = (0..64).filter(|id| mask >> id & 1 == 1).zip(values).filter_map(|(id, value)| {
        let action = view
            .legal()
            .into_iter()
            .chain([chosen])
            .filter(|&action| mortal_id(action) == id)
            .last();
        action.zip(value.filter(|value| value.is_finite()))
    });
    Opinion::of_scores(scores, 1.0, String::new())
        .map(|opinion| Opinion { action: chosen, ..opinion })
}
