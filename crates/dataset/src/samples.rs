//! A game's decisions as rows of numbers.

use shiai_agents::features::{Encoder, Rivers, mask};
use shiai_logs::{Game, choices};
use shiai_riichi::{Action, Event, PerSeat, Points, Rules, SeatSet, Snapshot, View};
use xxhash_rust::xxh3::xxh3_64;

use crate::split::Splits;

/// How logs become samples.
#[derive(Clone, Debug, Default)]
pub struct Sampler {
    /// What the features are.
    pub encoder: Encoder,
    /// Leave out decisions with only one legal action.
    pub skip_forced: bool,
    /// Which games are held out.
    pub splits: Splits,
    /// The rules of logs that do not state theirs; see [`shiai_logs::Record::assume`].
    pub rules: Vec<Rules>,
}

/// Samples, as three lists in step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Samples {
    /// [`Encoder::size`] bytes for each sample.
    pub features: Vec<u8>,
    /// Which actions are legal, by id.
    pub masks: Vec<[bool; Action::COUNT]>,
    /// All else.
    pub labels: Vec<Label>,
}

/// What a seat did, and what came of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    /// A hash of the game's deals and moves, which is the same in every format.
    pub game: i64,
    /// How many rounds of the log came before.
    pub round: u16,
    /// Who decided.
    pub seat: u8,
    /// The [id](Action::id) of what it did.
    pub action: u8,
    /// The change of its score over the round, riichi sticks included.
    pub outcome: i32,
    /// Whether it won the round.
    pub won: bool,
    /// Whether it lost the round to a ron.
    pub dealt_in: bool,
    /// Its final place from 1, or 0 if the log does not reach the end of the game.
    pub rank: u8,
}

impl Samples {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    pub(crate) fn with_capacity(rows: usize, size: usize) -> Samples {
        let features = Vec::with_capacity(rows * size);
        Samples { features, masks: Vec::with_capacity(rows), labels: Vec::with_capacity(rows) }
    }

    /// Appends the sample of a decision.
    #[inline]
    fn encode(
        &mut self,
        encoder: Encoder,
        earlier: Option<&mut Rivers>,
        view: &View,
        label: Label,
    ) {
        encoder.append(earlier, view, &mut self.features);
        self.masks.push(mask(view.legal()));
        self.labels.push(label);
    }

    #[inline]
    pub(crate) fn push(&mut self, encoder: Encoder, sample: &Sample) {
        match sample {
            Sample::Position(position, label) => {
                self.encode(encoder, None, &position.view(), *label)
            }
            Sample::Encoded(features, mask, label) => {
                self.features.extend_from_slice(features);
                self.masks.push(*mask);
                self.labels.push(*label);
            }
        }
    }
}

/// One sample that waits for its batch. A position is a fraction of the size of its features, so
/// it is shuffled first and encoded last.
#[expect(clippy::large_enum_variant, reason = "a box would cost each position a cache miss")]
pub(crate) enum Sample {
    Position(Snapshot, Label),
    Encoded(Box<[u8]>, [bool; Action::COUNT], Label),
}

/// How a round ended.
#[derive(Default)]
struct Ending {
    /// The index of the event after its last.
    end: usize,
    changes: PerSeat<Points>,
    winners: SeatSet,
    losers: SeatSet,
}

/// Each finished round's ending, and the game's id.
fn survey(events: &[Event]) -> (Vec<Ending>, i64) {
    let (mut endings, mut round, mut moves) =
        (Vec::new(), Ending::default(), Vec::with_capacity(2 * events.len()));
    for (at, event) in events.iter().enumerate() {
        let deltas = match event {
            Event::StartRound(deal) => {
                for hand in deal.hands.0 {
                    moves.extend(hand.sorted().as_slice().iter().map(|tile| tile.index() as u8));
                }
                continue;
            }
            Event::Discard { seat, tile, .. } => {
                moves.push((64 * seat.index() + tile.index()) as u8);
                continue;
            }
            Event::RiichiAccepted { seat } => {
                round.changes[*seat] -= Points::STICK;
                continue;
            }
            Event::EndRound => {
                endings.push(Ending { end: at + 1, ..std::mem::take(&mut round) });
                continue;
            }
            Event::Win(win) => {
                round.winners = round.winners.with(win.seat);
                round.losers = round.losers.with(win.from).without(win.seat);
                win.deltas
            }
            Event::Ryukyoku(draw) => draw.deltas,
            _ => continue,
        };
        round.changes.0.iter_mut().zip(deltas.0).for_each(|(change, delta)| *change += delta);
    }
    (endings, xxh3_64(&moves) as i64)
}

impl Sampler {
    /// Replaces `samples` with those of the game's finished rounds, in order.
    pub fn sample(&self, game: &Game, samples: &mut Samples) {
        samples.features.clear();
        samples.masks.clear();
        samples.labels.clear();
        let (mut round, mut rivers) = (0, Rivers::default());
        self.decisions(game, |view, label| {
            if label.round != round {
                (round, rivers) = (label.round, Rivers::default());
            }
            samples.encode(self.encoder, Some(&mut rivers), view, label);
        });
    }

    /// Hands `take` each decision of the game's finished rounds, in order.
    #[inline]
    pub(crate) fn decisions(&self, game: &Game, mut take: impl FnMut(&View, Label)) {
        let (endings, id) = survey(&game.events);
        let ranks = game.standings().map(|standings| standings.ranks).unwrap_or_default();
        let (finished, mut round) = (endings.last().map_or(0, |last| last.end), 0);
        choices(game.header.rules, &game.events[..finished], |choice| {
            let (seat, legal) = (choice.view.seat(), choice.view.legal());
            if self.skip_forced && legal.len() == 1 {
                return;
            }
            round +=
                endings[round..].iter().take_while(|ending| ending.end <= choice.after).count();
            let label = Label {
                game: id,
                round: round as u16,
                seat: seat.index() as u8,
                action: choice.action.id() as u8,
                outcome: endings[round].changes[seat].0,
                won: endings[round].winners.contains(seat),
                dealt_in: endings[round].losers.contains(seat),
                rank: ranks[seat],
            };
            take(&choice.view, label);
        });
    }
}
