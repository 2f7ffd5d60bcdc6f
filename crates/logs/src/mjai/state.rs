//! What the reader of MJAI knows of the game so far, and the fields that need it.

use shiai_riichi::{Event, Length, Meld, PerSeat, Players, Preset, Rules, Seat, Tiles};

use super::line::{Line, Pai, field, hand};
use crate::order::Order;
use crate::record::Entry;
use crate::secret::WallSecret;
use crate::values;

/// Reads the objects of one game after another.
#[derive(Clone, Debug, Default)]
pub(super) struct Reader {
    /// The game is a log of shiai's, which has every field and the referee's order.
    pub strict: bool,
    pub game: Stated,
    /// The game has been broken off.
    pub broken_off: bool,
    pub order: Order,
    /// The round's pons, for the kans that are added to them.
    pub pons: Vec<Meld>,
}

/// What has been said about the game as a whole.
#[derive(Clone, Debug, Default)]
pub(super) struct Stated {
    pub rules: Option<Rules>,
    pub players: Option<Players>,
    pub length: Option<Length>,
    pub preset: Option<Preset>,
    pub names: Vec<String>,
    pub seed: Option<u64>,
    pub secret: Option<WallSecret>,
    /// The seat that the stream is for.
    pub id: Option<Seat>,
}

impl Reader {
    #[inline]
    pub fn push(&mut self, entry: Entry, out: &mut Vec<Entry>) {
        if self.strict && !matches!(entry.event, Event::StartGame) {
            out.push(entry)
        } else {
            self.order.push(entry, out)
        }
    }

    #[inline]
    pub fn players(&self) -> Players {
        self.game.players.unwrap_or_default()
    }

    pub fn seat(&self, index: usize) -> Result<Seat, String> {
        values::seat(index, self.players())
    }

    pub fn actor(&self, line: &Line) -> Result<Seat, String> {
        self.seat(*field!(line, actor))
    }

    /// One value for each seat. Some three-player dialects add a fourth.
    pub fn per_seat<T: Copy + Default>(&self, list: &[T]) -> Result<PerSeat<T>, String> {
        if self.strict && list.len() > self.players().count() {
            return Err("a list has more entries than there are seats".into());
        }
        values::per_seat(list, self.players())
    }

    pub fn points<T: Copy + Default>(
        &self,
        list: &Option<Vec<T>>,
    ) -> Result<Option<PerSeat<T>>, String> {
        list.as_ref().map(|list| self.per_seat(list)).transpose()
    }

    pub fn hands<'a>(
        &self,
        hands: impl Iterator<Item = &'a [Pai]>,
    ) -> Result<PerSeat<Tiles>, String> {
        self.per_seat(&hands.map(hand).collect::<Result<Vec<_>, _>>()?)
    }
}
