//! The rules of riichi mahjong, for four and three players.
//!
//! State is split by who may know it. A [`Table`] referees a game and knows everything. A
//! [`Tracker`] follows a game that someone else referees. Both give a seat a [`View`]: the
//! [`Public`] state, that seat's [`Private`] tiles, and its legal [`Action`]s.
//!
//! ```
//! use shiai_riichi::{Action, Event, Rules, Table};
//!
//! let mut events = Vec::new();
//! let mut table = Table::new(Rules::default(), 1, &mut events);
//! while let Some(view) = table.next_view() {
//!     let win = [Action::Tsumo, Action::Ron].into_iter().find(|&win| view.legal().contains(win));
//!     let action = win.or(view.default_action()).unwrap();
//!     table.step(view.seat(), action, &mut events)?;
//! }
//! assert_eq!(events.last(), Some(&Event::EndGame(Some(table.standings()))));
//! # Ok::<(), shiai_riichi::IllegalAction>(())
//! ```
//!
//! Hands can be studied without a game: see [`Hand::shanten`], [`Hand::waits`], [`Efficiency`] and
//! [`score()`].

macro_rules! debug_as_display {
    ($($name:ty),*) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )*};
}

mod action;
mod event;
mod hand;
mod illegal;
mod kind_set;
mod legal;
mod meld;
mod notation;
mod payments;
mod private;
mod public;
mod round;
mod rules;
mod score;
mod seat;
mod shanten;
mod snapshot;
mod standings;
mod table;
mod tile;
mod tracker;
mod view;
mod wall;

pub use action::{Action, ActionSet, Actions, ChiPlace};
pub use event::{Deal, DrawReason, Event, Indicators, Ryukyoku, Sink, Tiles, Win, WinningHand};
pub use hand::{Hand, TooManyCopies};
pub use illegal::{IllegalAction, Reason};
pub use kind_set::{KindSet, Kinds};
pub use meld::{BadMeld, Meld, MeldKind};
pub use notation::{Holding, NotationError, parse_tiles};
pub use private::Private;
pub use public::{Move, MoveKind, Phase, Public};
pub use round::{BadPosition, Points, Position, Round, Wind};
pub use rules::{BadRule, Length, Mode, Preset, RuleFileError, Rules};
pub use score::{Declared, Limit, NoWin, Score, Situation, Value, Yaku, score};
pub use seat::{PerSeat, Players, Seat, SeatSet, Seats};
pub use shanten::{BadCounts, Distance, Efficiency, Forms, Prospect, shanten_of_counts};
pub use shiai_names::{UnknownName, choose};
pub use snapshot::Snapshot;
pub use standings::Standings;
pub use table::{BadDeal, NoSample, Table};
pub use tile::{Kind, Suit, Tile, UnknownTile, mpsz};
pub use tracker::{BadEvent, Tracker};
pub use view::View;
pub use wall::{BadWall, Slot, Wall};

const _: () = assert!(size_of::<Table>() < 1024);
