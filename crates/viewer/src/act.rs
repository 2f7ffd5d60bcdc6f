//! Events and actions in the one form that the viewer words.

use serde::Serialize;
use shiai_riichi::{Action, Event, Meld, MeldKind, View};

use crate::{Face, HIDDEN, faces};

/// What happens, or what a seat may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names are the game's own")]
pub enum ActKind {
    Deal,
    Draw,
    Discard,
    Chi,
    Pon,
    Kan,
    Kita,
    Riichi,
    RiichiAccepted,
    Dora,
    Tsumo,
    Ron,
    Pass,
    NineTerminals,
    Ryukyoku,
    End,
}

/// An event or an action, with the tiles that it is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Act {
    /// What it is.
    pub kind: ActKind,
    /// The tile drawn, discarded or turned over, or the tiles of a meld.
    pub tiles: Vec<Face>,
}

impl Act {
    /// `None` for the events that change nothing on the table.
    pub(crate) fn of_event(event: &Event) -> Option<Act> {
        let (kind, tiles) = match *event {
            Event::StartGame | Event::EndRound => return None,
            Event::Meld { meld, .. } => return Some(Act::of_meld(&meld)),
            Event::StartRound(_) => (ActKind::Deal, vec![]),
            Event::Draw { tile, .. } => {
                (ActKind::Draw, vec![tile.map_or(HIDDEN, |tile| tile.mjai())])
            }
            Event::Discard { tile, .. } => (ActKind::Discard, faces([tile])),
            Event::Kita { .. } => (ActKind::Kita, vec![]),
            Event::Riichi { .. } => (ActKind::Riichi, vec![]),
            Event::RiichiAccepted { .. } => (ActKind::RiichiAccepted, vec![]),
            Event::Dora { indicator } => (ActKind::Dora, faces([indicator])),
            Event::Win(win) => {
                let kind = if win.seat == win.from { ActKind::Tsumo } else { ActKind::Ron };
                (kind, faces(win.hand.map(|hand| hand.tile)))
            }
            Event::Ryukyoku(_) => (ActKind::Ryukyoku, vec![]),
            Event::EndGame(_) => (ActKind::End, vec![]),
        };
        Some(Act { kind, tiles })
    }

    /// Discarding the drawn tile and discarding its twin from the hand come out the same.
    pub(crate) fn of_action(action: Action, view: &View) -> Act {
        if let Some(meld) = view.meld_of(action) {
            return Act::of_meld(&meld);
        }
        let kind = match action {
            Action::Discard(_) | Action::Tsumogiri => ActKind::Discard,
            Action::Riichi => ActKind::Riichi,
            Action::Tsumo => ActKind::Tsumo,
            Action::Ron => ActKind::Ron,
            Action::Pass => ActKind::Pass,
            Action::Chi { .. } => ActKind::Chi,
            Action::Pon { .. } => ActKind::Pon,
            Action::OpenKan | Action::Kan(_) => ActKind::Kan,
            Action::Kita => ActKind::Kita,
            Action::NineTerminals => ActKind::NineTerminals,
        };
        Act { kind, tiles: faces(view.discarded_by(action)) }
    }

    fn of_meld(meld: &Meld) -> Act {
        let kind = match meld.kind() {
            MeldKind::Chi => ActKind::Chi,
            MeldKind::Pon => ActKind::Pon,
            _ => ActKind::Kan,
        };
        Act { kind, tiles: faces(meld.tiles().iter().copied()) }
    }
}
