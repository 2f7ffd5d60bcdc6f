//! The engine's answer to each claim of a log.

use shiai_riichi::{Event, Public};

use crate::claim::Claim;

/// Compares a log's claims with the engine's `event`. Claims on what the engine cannot see, such as
/// a hidden winner's hand, stand.
pub(super) fn check(
    claims: &[Claim],
    event: &Event,
    before: &Public,
    after: &Public,
) -> Result<(), String> {
    claims.iter().try_for_each(|claim| match answer(claim, event, before, after) {
        Some(answer) if answer != *claim => Err(format!(
            "{event}: the log has {} {claim}, but the rules give {answer}",
            claim.subject()
        )),
        _ => Ok(()),
    })
}

/// Whether the claim's answer lies in the states around its event, and not in the event itself.
pub(super) fn needs_state(claim: &Claim) -> bool {
    use Claim::*;
    match claim {
        ScoresBefore(_) | Scores(_) | Honba(_) | Sticks(_) | Dora(_) | Melds(_) | Kita(_) => true,
        Deltas(_) | Ura(_) | WinningTile(_) | Hand(_) | Yaku(_) | YakuFamilies(_) | Han(_)
        | Fu(_) | Points(_) | Limit(_) | Liable(_) | Reason(_) | Shown(_) | Tenpai(_)
        | Ranks(_) | FinalPoints(_) => false,
    }
}

/// What the engine says on the subject of `claim`, if that subject fits the event. `before` and
/// `after` are the states around the engine's `event`.
fn answer(claim: &Claim, event: &Event, before: &Public, after: &Public) -> Option<Claim> {
    Some(match (claim, event) {
        (Claim::ScoresBefore(_), _) => Claim::ScoresBefore(before.position().scores),
        (Claim::Scores(_), _) => Claim::Scores(after.position().scores),
        (Claim::Honba(_), _) => Claim::Honba(before.position().honba),
        (Claim::Sticks(_), _) => Claim::Sticks(before.position().sticks),
        (Claim::Dora(_), _) => Claim::Dora(after.indicators().iter().copied().collect()),

        (Claim::Deltas(_), Event::Win(win)) => Claim::Deltas(win.deltas),
        (Claim::Ura(_), Event::Win(win)) => Claim::Ura(win.ura),
        (Claim::Melds(_), Event::Win(win)) => Claim::Melds(before.melds(win.seat).to_vec()),
        (Claim::Kita(_), Event::Win(win)) => Claim::Kita(before.kita(win.seat)),
        (Claim::WinningTile(_), Event::Win(win)) => Claim::WinningTile(win.hand?.tile),
        (Claim::Hand(_), Event::Win(win)) => Claim::Hand(win.hand?.tiles),
        (Claim::Yaku(_), Event::Win(win)) => Claim::Yaku(win.hand?.score.yaku().collect()),
        (Claim::YakuFamilies(_), Event::Win(win)) => Claim::yaku_families(win.hand?.score.yaku()),
        (Claim::Han(_), Event::Win(win)) => Claim::Han(win.hand?.score.han),
        (Claim::Fu(_), Event::Win(win)) => Claim::Fu(win.hand?.score.fu),
        (Claim::Points(_), Event::Win(win)) => Claim::Points(win.hand?.points),
        (Claim::Limit(_), Event::Win(win)) => Claim::Limit(win.hand?.score.value.limit()),
        (Claim::Liable(_), Event::Win(win)) => Claim::Liable(win.hand?.liable),

        (Claim::Deltas(_), Event::Ryukyoku(draw)) => Claim::Deltas(draw.deltas),
        (Claim::Reason(_), Event::Ryukyoku(draw)) => Claim::Reason(draw.reason),
        (Claim::Shown(_), Event::Ryukyoku(draw)) => Claim::Shown(draw.hands),
        (Claim::Tenpai(_), Event::Ryukyoku(draw)) => Claim::Tenpai(draw.tenpai()),

        (Claim::Ranks(_), Event::EndGame(Some(standings))) => Claim::Ranks(standings.ranks),
        (Claim::FinalPoints(_), Event::EndGame(Some(standings))) => {
            Claim::FinalPoints(standings.points)
        }
        _ => return None,
    })
}
