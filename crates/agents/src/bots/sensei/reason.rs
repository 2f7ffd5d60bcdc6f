//! Sensei's reasons. Each states only facts of the position, and what its values made of them.

use shiai_riichi::{Action, Phase, Prospect, View};

use super::choices::Choice;

pub(super) fn for_obvious(view: &View, action: Action) -> String {
    match action {
        Action::Tsumo | Action::Ron => "Takes the win.",
        Action::Kita => "Sets north aside for a dora and a fresh draw.",
        Action::NineTerminals => "Aborts: nine kinds are too few for thirteen orphans.",
        Action::Kan(_) => "In riichi, a kan keeps the waits and turns over more dora.",
        Action::Pass if !view.public().riichi().contains(view.seat()) => {
            "Passes: no call brings the hand nearer to tenpai."
        }
        _ => "In riichi, the drawn tile must go.",
    }
    .into()
}

fn standing(view: &View, Prospect { shanten, useful }: Prospect) -> String {
    let live = view.unseen().count_in(useful);
    match shanten {
        0 => format!("tenpai on {useful} ({live} left)"),
        _ => format!("{shanten}-shanten with {live} useful tiles"),
    }
}

/// Why the first of `choices` is taken.
pub(super) fn for_best(view: &View, choices: &[Choice]) -> String {
    let Some(best) = choices.first() else { return String::new() };
    let margin = choices.get(1).map_or(0.0, |second| best.score - second.score);
    match (best.action, best.discard) {
        (Action::Pass, _) => {
            let prospect = view.private().hand().prospect(view.public().players());
            format!(
                "Passes: staying {} is worth {margin:.0} more than calling.",
                standing(view, prospect)
            )
        }
        (_, None) => format!(
            "A kan, with its dora and extra draw, is worth {margin:.0} more than the next option."
        ),
        (Action::Riichi, Some((discard, _))) => {
            format!(
                "Riichi, {}, is worth {margin:.0} more than the next option.",
                standing(view, discard.prospect)
            )
        }
        (Action::Discard(_) | Action::Tsumogiri, Some(_)) => {
            for_discard(view, choices).unwrap_or_default()
        }
        (_, Some((discard, _))) => format!(
            "Calls, to discard {} and be {}.",
            discard.tile,
            standing(view, discard.prospect)
        ),
    }
}

fn for_discard(view: &View, choices: &[Choice]) -> Option<String> {
    let discards = || {
        choices
            .iter()
            .filter(|choice| view.discarded_by(choice.action).is_some())
            .filter_map(|choice| choice.discard)
    };
    let (chosen, risk) = discards().next()?;
    let now = standing(view, chosen.prospect);
    if view.public().phase() == Phase::RiichiDiscard {
        return Some(format!("The best discard for the riichi: {now}."));
    }
    let speed = |prospect: Prospect| (-prospect.shanten, view.unseen().count_in(prospect.useful));
    // The safest of the fastest, which is the chosen one if that is as fast as any.
    let (fastest, its_risk) = discards()
        .filter(|(other, _)| speed(other.prospect) > speed(chosen.prospect))
        .max_by(|a, b| speed(a.0.prospect).cmp(&speed(b.0.prospect)).then(b.1.total_cmp(&a.1)))
        .unwrap_or((chosen, risk));
    let (percent, its_percent) = (100.0 * risk, 100.0 * its_risk);
    Some(if its_risk > risk + 0.01 {
        let verb =
            if fastest.prospect.shanten < chosen.prospect.shanten { "Folds" } else { "Plays safe" };
        format!(
            "{verb}: {} deals in {percent:.1}%, and the faster {} {its_percent:.1}%.",
            chosen.tile, fastest.tile
        )
    } else if chosen.riichi.is_some() && view.legal().contains(Action::Riichi) {
        format!("Stays silent, {now}: riichi would be worth less.")
    } else if risk >= 0.03 {
        format!("Pushes {} at {percent:.1}% to deal in: the hand, {now}, is worth it.", chosen.tile)
    } else if fastest.tile == chosen.tile {
        format!("Fastest: {now}.")
    } else if chosen.attack >= fastest.attack {
        format!("Gives up some speed for value or shape: {now}.")
    } else {
        format!("A little safer than the faster {}: {now}.", fastest.tile)
    })
}
