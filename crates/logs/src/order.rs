//! Putting any server's events into the order that the referee gives them.

use shiai_riichi::{DrawReason, Event, MeldKind, Players, Seat, SeatSet, Tile};

use crate::claim::Claim;
use crate::record::Entry;

/// Reorders entries as they come, and adds those that the source leaves out. It judges nothing: an
/// entry that fits nowhere is passed on for the rules to refuse.
///
/// - A game begins with [`Event::StartGame`], and a round's results end with [`Event::EndRound`].
/// - A closed kan's indicator follows the kan. That of an open or added kan comes before the seat's
///   discard, or before the replacement draw of its next kan or kita.
/// - A riichi is accepted after its discard, before whatever follows but a ron.
/// - Several rons come in turn order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Order {
    /// Someone waits for each entry, so an indicator that may be in its place is not held back.
    pub live: bool,
    started: bool,
    /// A result has been given, and its round is not closed yet.
    closing: bool,
    round: RoundOrder,
}

#[derive(Clone, Debug, Default)]
struct RoundOrder {
    /// The dealer was dealt 14 tiles, so which of them it "drew" is arbitrary.
    dealt_fourteen: bool,
    discards: usize,
    discarder: Seat,
    riichi: SeatSet,
    declaring: bool,
    unpaid: Option<Seat>,
    /// The seats whose acceptance was added before the source gave it.
    paid_early: SeatSet,
    kans: usize,
    /// The last move is a kan whose indicator waits.
    open_kan: bool,
    /// How many kans' indicators have been passed on.
    shown: usize,
    /// Indicators that came early.
    early: Vec<Entry>,
    /// Where in the output the indicators that are late belong.
    late: Vec<usize>,
}

impl Order {
    /// Takes the next entry. `out` holds as much of the earlier output as can still be changed.
    #[inline]
    pub fn push(&mut self, mut entry: Entry, out: &mut Vec<Entry>) {
        let (number, round) = (entry.number, &mut self.round);
        match entry.event {
            Event::Draw { .. } => {
                round.accept_riichi(number, out);
                round.show_indicators(round.kans - usize::from(round.open_kan), out);
                round.open_kan = false;
            }
            Event::Discard { seat, tsumogiri, .. } => {
                round.show_indicators(round.kans, out);
                // Only the rules know whether the dealer's first tile counts as drawn.
                entry.omits.tsumogiri |= round.discards == 0 && (tsumogiri || round.dealt_fourteen);
                (round.discards, round.discarder) = (round.discards + 1, seat);
                round.dealt_fourteen = false;
                round.unpaid = std::mem::take(&mut round.declaring).then_some(seat);
            }
            Event::Riichi { seat } => {
                (round.declaring, round.riichi) = (true, round.riichi.with(seat))
            }
            Event::RiichiAccepted { seat } if round.paid_early.contains(seat) => {
                round.paid_early = round.paid_early.without(seat);
                return;
            }
            Event::RiichiAccepted { seat } => _ = round.unpaid.take_if(|unpaid| *unpaid == seat),
            Event::Meld { meld, .. } => {
                round.accept_riichi(number, out);
                round.dealt_fourteen = false;
                round.kans += usize::from(meld.is_kan());
                round.open_kan = matches!(meld.kind(), MeldKind::OpenKan | MeldKind::AddedKan);
            }
            Event::Kita { .. } => round.dealt_fourteen = false,
            Event::Dora { .. } => return round.indicator(entry, self.live, out),
            Event::Win(_) => {
                self.closing = true;
                return insert_win(entry, out);
            }
            Event::Ryukyoku(draw) => {
                let stands = match draw.reason {
                    _ if entry.omits.reason => {
                        round.riichi.len() == 4 || round.kans == 4 || round.discards == 4
                    }
                    reason => !matches!(reason, DrawReason::TripleRon | DrawReason::Chombo(_)),
                };
                if stands {
                    round.accept_riichi(number, out);
                }
                self.closing = true;
            }
            Event::EndRound => self.closing = false,
            Event::StartGame => *self = Order { started: true, ..Order::default() },
            Event::StartRound(_) => {
                if !std::mem::replace(&mut self.started, true) {
                    out.push(Entry::new(Event::StartGame, number, Vec::new()));
                }
                self.close_round(number, out);
                self.round = RoundOrder::default();
            }
            Event::EndGame(_) => self.close_round(number, out),
        }
        out.push(entry);
    }

    /// Takes a deal that gave the dealer a fourteenth tile.
    pub fn push_deal(&mut self, deal: Entry, fourteenth: Option<Tile>, out: &mut Vec<Entry>) {
        let Event::StartRound(shiai_riichi::Deal { position, .. }) = deal.event else { return };
        let draw = Event::Draw { seat: position.round.dealer, tile: fourteenth };
        let draw = Entry::new(draw, deal.number, Vec::new());
        self.push(deal, out);
        out.push(draw);
        self.round.dealt_fourteen = true;
    }

    /// Whether the seat has declared riichi in this round.
    pub fn in_riichi(&self, seat: Seat) -> bool {
        self.round.riichi.contains(seat)
    }

    /// The seat that discarded last.
    pub fn discarder(&self) -> Seat {
        self.round.discarder
    }

    /// Closes the round, if it has its result.
    pub fn close_round(&mut self, number: usize, out: &mut Vec<Entry>) {
        if std::mem::take(&mut self.closing) {
            out.push(Entry::new(Event::EndRound, number, Vec::new()));
        }
    }
}

/// Puts a win among those on the same tile, in turn order.
fn insert_win(entry: Entry, out: &mut Vec<Entry>) {
    let turns = |entry: &Entry| match entry.event {
        Event::Win(win) => Players::Four.turns_between(win.from, win.seat),
        _ => 0,
    };
    let at =
        out.len() - out.iter().rev().take(2).take_while(|win| turns(win) > turns(&entry)).count();
    out.insert(at, entry);
    if at + 1 < out.len() {
        // Running totals were added up in the other order.
        out[at..]
            .iter_mut()
            .for_each(|win| win.claims.retain(|claim| !matches!(claim, Claim::Scores(_))));
    }
}

impl RoundOrder {
    #[inline]
    fn accept_riichi(&mut self, number: usize, out: &mut Vec<Entry>) {
        if let Some(seat) = self.unpaid.take() {
            self.paid_early = self.paid_early.with(seat);
            out.push(Entry::new(Event::RiichiAccepted { seat }, number, Vec::new()));
        }
    }

    /// This is the place for the indicators of the first `kans` kans.
    #[inline]
    fn show_indicators(&mut self, kans: usize, out: &mut Vec<Entry>) {
        while self.shown + self.late.len() < kans.min(4) {
            if self.early.is_empty() {
                self.late.push(out.len());
            } else {
                self.shown += 1;
                out.push(self.early.remove(0));
            }
        }
    }

    fn indicator(&mut self, entry: Entry, live: bool, out: &mut Vec<Entry>) {
        if !self.late.is_empty() {
            out.insert(self.late.remove(0).min(out.len()), entry);
            self.late.iter_mut().for_each(|place| *place += 1);
            self.shown += 1;
        } else if live
            && self.early.is_empty()
            && self.shown + usize::from(self.open_kan) < self.kans
        {
            self.shown += 1;
            out.push(entry);
        } else if self.shown + self.early.len() < self.kans.min(4) {
            self.early.push(entry);
        } else {
            out.push(entry);
        }
    }
}
