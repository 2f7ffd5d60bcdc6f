//! The rules that a `GO` tag stands for.

use shiai_riichi::{Length, Mode, PerSeat, Players, Points, Position, Rules};

use super::tag::Tag;
use crate::error::{LogError, Place};

const NO_RED_FIVES: u32 = 0x02;
const NO_OPEN_TANYAO: u32 = 0x04;
const HANCHAN: u32 = 0x08;
const THREE_PLAYERS: u32 = 0x10;
const CHIPS: u32 = 0x600;
const KNOWN: u32 = 0x7ff;

/// `old_client` says that the log has no `SHUFFLE` tag, which dates it to 2009 or before.
pub(super) fn rules(go: &Tag, old_client: bool, place: Place) -> Result<Rules, LogError> {
    let bits: u32 =
        go.number("type").map_err(|cause| place.error(format_args!("<GO>: {cause}")))?;
    let custom = go.text("csrule").map_err(|cause| place.error(cause))?;
    let lobby = match custom {
        Some(rules) if rules.contains(|c| c != ',') => Some("a tournament lobby with custom rules"),
        _ if bits & CHIPS != 0 => Some("a jansou lobby, played for chips"),
        _ if bits & !KNOWN != 0 => Some("a special lobby with its own scoring"),
        _ => None,
    };
    if let Some(lobby) = lobby {
        return Err(LogError::Unsupported(format!("{lobby} (Tenhou game type {bits})")));
    }
    let players = if bits & THREE_PLAYERS != 0 { Players::Three } else { Players::Four };
    let length = if bits & HANCHAN != 0 { Length::Half } else { Length::East };
    let rules = Rules {
        red_fives: bits & NO_RED_FIVES == 0,
        open_tanyao: bits & NO_OPEN_TANYAO == 0,
        ..Rules::tenhou(Mode { players, length })
    };
    Ok(if old_client { as_in_2009(rules) } else { rules })
}

/// Tenhou's rules as they were in 2009 and before.
pub(crate) fn as_in_2009(mut rules: Rules) -> Rules {
    (rules.dealer_stops_on_tenpai, rules.sudden_death_winds) = (false, 3);
    if rules.mode == (Mode { players: Players::Four, length: Length::East }) {
        rules.uma = [10, 5, -5, -10].into();
    }
    rules
}

/// Fills in the rules that only the final points show.
///
/// Tenhou stopped rounding them in 2022, and a log has no date. A private lobby may have its own
/// uma, which is taken if it is in whole thousands and adds up to zero.
pub(crate) fn learn_from_result(
    rules: &mut Rules,
    private: bool,
    scores: PerSeat<Points>,
    points: PerSeat<Points>,
) {
    rules.round_final_points = points.0.iter().all(|points| points.0 % 1000 == 0);
    if private
        && scores
            .0
            .iter()
            .chain(&points.0)
            .all(|points| (-Points::LIMIT..Points::LIMIT).contains(points))
    {
        let usual = Position { scores, ..Position::default() }.standings(rules);
        let mut own = *rules;
        for seat in rules.players().seats() {
            let extra = (points[seat] - usual.points[seat]).0 / 1000;
            own.uma[usize::from(usual.ranks[seat]) - 1] += extra.clamp(-9999, 9999) as i16;
        }
        if own.check().is_ok() && own.uma.iter().sum::<i16>() == 0 {
            *rules = own;
        }
    }
}
