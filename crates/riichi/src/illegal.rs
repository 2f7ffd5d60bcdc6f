//! Why an action is refused.

use crate::action::Action;
use crate::score::NoWin;
use crate::seat::Seat;

/// An action that the rules do not allow. The game is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{seat} cannot {action}: {reason}")]
pub struct IllegalAction {
    /// Who tried.
    pub seat: Seat,
    /// What it tried.
    pub action: Action,
    /// Why it may not.
    pub reason: Reason,
}

/// The rule that an action breaks. Each variant's message describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    #[error("the game is over")]
    GameOver,
    #[error("it is not being asked to act")]
    NotAsked,
    #[error("it is not its turn")]
    NotOnTurn,
    #[error("no tile is on offer to it")]
    NothingOffered,
    #[error("after a call or a riichi declaration it must discard")]
    MustDiscard,
    #[error("it does not hold the tiles")]
    NotHeld,
    #[error("its only such tile is the one just drawn, so the discard is a tsumogiri")]
    OnlyDrawn,
    #[error("it has no drawn tile")]
    NothingDrawn,
    #[error("that would swap a tile for the one just called")]
    SwapCall,
    #[error("every tile that it could then discard would be a swap-call")]
    NoDiscardLeft,
    #[error("a hand in riichi cannot change")]
    InRiichi,
    #[error("a kan in riichi must use the drawn tile and keep the waits")]
    ChangesWaits,
    #[error("it is already in riichi")]
    AlreadyRiichi,
    #[error("its hand is open")]
    OpenHand,
    #[error("riichi needs 1000 points")]
    TooFewPoints,
    #[error("riichi needs one more draw to be left for it")]
    TooLateForRiichi,
    #[error("riichi needs a discard that leaves the hand tenpai")]
    NotTenpai,
    #[error(transparent)]
    NoWin(#[from] NoWin),
    #[error("it is furiten")]
    Furiten,
    #[error("a closed kan can be robbed only for thirteen orphans, and only where the rules allow")]
    ClosedKan,
    #[error("only a discard can be called")]
    NotADiscard,
    #[error("chi takes only the previous seat's discard")]
    NotPreviousSeat,
    #[error("there is no chi with three players")]
    NoChi,
    #[error("there is no kita with four players")]
    NoKita,
    #[error("no tile is left in the wall")]
    WallEmpty,
    #[error("four kans have been made")]
    FourKans,
    #[error("that is allowed only on its first turn, before any call")]
    NotFirstTurn,
    #[error("it holds fewer than nine different terminals and honours")]
    TooFewTerminals,
}

#[inline(always)]
pub(crate) fn require<E>(condition: bool, error: E) -> Result<(), E> {
    if condition { Ok(()) } else { Err(error) }
}
