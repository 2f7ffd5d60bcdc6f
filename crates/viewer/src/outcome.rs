//! The end of a round or of the game, as the engine gave it.

use serde::Serialize;
use shiai_riichi::{DrawReason, Event, Points, Public, Seat, Win, Yaku};

use crate::{Face, faces};

/// What a result's panel shows. Lists are by seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Outcome {
    /// One seat's win. Where a log hides the hand, there are no yaku and `points` is zero.
    Win {
        /// The winner.
        seat: usize,
        /// Who dealt in; the winner itself for a self-draw.
        from: usize,
        /// Each yaku and sort of dora.
        yaku: Vec<YakuLine>,
        /// The han.
        han: u8,
        /// The fu.
        fu: u8,
        /// How many yakuman the hand has.
        yakuman: u8,
        /// `mangan` and so on.
        limit: Option<String>,
        /// The hand's points, before honba and sticks.
        points: Points,
        /// The seat that is liable for a yakuman.
        liable: Option<usize>,
        /// The ura-dora indicators.
        ura: Vec<Face>,
        /// The change of each score.
        deltas: Vec<Points>,
    },
    /// A round with no winner.
    Draw {
        /// `exhaustive`, `nine_terminals` and so on.
        reason: &'static str,
        /// The seats that are tenpai when the wall runs out.
        tenpai: Vec<usize>,
        /// The change of each score.
        deltas: Vec<Points>,
    },
    /// The end of the game.
    End {
        /// Each place, from 1.
        ranks: Vec<u8>,
        /// The gains and losses with uma and oka; +46.0 is 46,000.
        points: Vec<Points>,
    },
}

/// One yaku of a win.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct YakuLine {
    /// Its name in English.
    pub en: &'static str,
    /// Its name in Japanese.
    pub ja: &'static str,
    /// Its han.
    pub han: u8,
}

impl Outcome {
    /// The outcome that `event` gives, if any. `before` is the state just before it.
    pub(crate) fn of(event: &Event, before: &Public) -> Option<Outcome> {
        let players = before.players();
        Some(match event {
            Event::Win(win) => Outcome::of_win(win, before),
            Event::Ryukyoku(draw) => Outcome::Draw {
                reason: reason_name(draw.reason),
                tenpai: draw.tenpai().into_iter().map(Seat::index).collect(),
                deltas: draw.deltas.of(players).to_vec(),
            },
            Event::EndGame(given) => {
                let standings =
                    given.unwrap_or_else(|| before.position().standings(before.rules()));
                Outcome::End {
                    ranks: standings.ranks.of(players).to_vec(),
                    points: standings.points.of(players).to_vec(),
                }
            }
            _ => return None,
        })
    }

    fn of_win(win: &Win, before: &Public) -> Outcome {
        let score = win.hand.map(|hand| hand.score);
        let line =
            |(yaku, han): (Yaku, u8)| YakuLine { en: yaku.english(), ja: yaku.japanese(), han };
        let mut yaku: Vec<_> = score.iter().flat_map(|score| score.yaku()).collect();
        // Riichi and ippatsu are called out first.
        yaku.sort_by_key(|(yaku, _)| {
            !matches!(yaku, Yaku::Riichi | Yaku::DoubleRiichi | Yaku::Ippatsu)
        });
        Outcome::Win {
            seat: win.seat.index(),
            from: win.from.index(),
            yaku: yaku.into_iter().map(line).collect(),
            han: score.map_or(0, |score| score.han),
            fu: score.map_or(0, |score| score.fu),
            yakuman: score.map_or(0, |score| score.yakuman),
            limit: score.and_then(|score| score.value.limit()).map(|limit| limit.to_string()),
            points: win.hand.map_or(Points(0), |hand| hand.points),
            liable: win.hand.and_then(|hand| hand.liable).map(Seat::index),
            ura: faces(win.ura),
            deltas: win.deltas.of(before.players()).to_vec(),
        }
    }
}

fn reason_name(reason: DrawReason) -> &'static str {
    match reason {
        DrawReason::Exhaustive => "exhaustive",
        DrawReason::NagashiMangan => "nagashi_mangan",
        DrawReason::NineTerminals => "nine_terminals",
        DrawReason::FourWinds => "four_winds",
        DrawReason::FourRiichi => "four_riichi",
        DrawReason::FourKans => "four_kans",
        DrawReason::TripleRon => "triple_ron",
        DrawReason::Chombo(_) => "chombo",
    }
}
