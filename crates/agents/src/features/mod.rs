//! Encoders: what a seat knows, as an array of bytes for a model.
//!
//! An encoder reads a [`View`] and nothing else, so a position gives the same bytes in live play,
//! in a replay and on a remote table.
//!
//! ```
//! use shiai_agents::features::Encoder;
//! use shiai_riichi::{Rules, Table};
//!
//! let encoder: Encoder = "planes".parse()?;
//! let table = Table::new(Rules::default(), 7, &mut ());
//! let mut features = vec![0; encoder.size()];
//! encoder.encode(&table.next_view().unwrap(), &mut features);
//! assert_eq!((encoder.id().as_str(), encoder.shape()), ("planes-v1", [96, 34]));
//! # Ok::<(), shiai_riichi::UnknownName>(())
//! ```

pub mod odds;
pub mod planes;
#[cfg(test)]
mod tests;
pub mod tokens;

pub use planes::Rivers;

use std::str::FromStr;

use derive_more::Display;
use shiai_riichi::{Action, ActionSet, Kind, UnknownName, View, choose};

/// A way to turn a [`View`] into a two-dimensional array of bytes. It prints as its name, and
/// parses from its name or its [`id`](Self::id).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display)]
pub enum Encoder {
    /// See [`planes`].
    #[default]
    #[display("planes")]
    Planes,
    /// See [`odds`].
    #[display("planes+odds")]
    PlanesAndOdds,
    /// See [`tokens`].
    #[display("tokens")]
    Tokens,
}

impl Encoder {
    /// Every encoder.
    pub const ALL: &[Encoder] = &[Encoder::Planes, Encoder::PlanesAndOdds, Encoder::Tokens];

    /// It rises whenever a position would give other bytes than before.
    pub const fn version(self) -> u32 {
        match self {
            Encoder::Planes => 1,
            Encoder::PlanesAndOdds => 1,
            Encoder::Tokens => 1,
        }
    }

    /// The name with the version, such as `planes-v1`. Models and datasets store it.
    pub fn id(self) -> String {
        format!("{self}-v{}", self.version())
    }

    /// The rows and columns of the array, the same for three and four players.
    pub const fn shape(self) -> [usize; 2] {
        match self {
            Encoder::Planes => [planes::COUNT, Kind::COUNT],
            Encoder::PlanesAndOdds => [odds::COUNT, Kind::COUNT],
            Encoder::Tokens => [tokens::COUNT, tokens::WIDTH],
        }
    }

    /// The number of bytes in the array.
    pub const fn size(self) -> usize {
        self.shape()[0] * self.shape()[1]
    }

    /// Overwrites all of `out` with the array, row by row.
    ///
    /// # Panics
    ///
    /// If `out` does not have [`size`](Self::size) bytes.
    #[inline]
    pub fn encode(self, view: &View, out: &mut [u8]) {
        self.encode_after(None, view, out);
    }

    /// The same, but sooner with the [`Rivers`] of the round's earlier positions.
    #[inline]
    pub fn encode_after(self, earlier: Option<&mut Rivers>, view: &View, out: &mut [u8]) {
        assert_eq!(out.len(), self.size(), "the buffer must fit {self}");
        out.fill(0);
        self.write(earlier, view, out);
    }

    /// The same at the end of a list.
    #[inline]
    pub fn append(self, earlier: Option<&mut Rivers>, view: &View, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + self.size(), 0);
        self.write(earlier, view, &mut out[start..]);
    }

    #[inline]
    fn write(self, earlier: Option<&mut Rivers>, view: &View, out: &mut [u8]) {
        match self {
            Encoder::Planes => planes::encode(view, earlier, out),
            Encoder::PlanesAndOdds => odds::encode(view, earlier, out),
            Encoder::Tokens => tokens::encode(view, out),
        }
    }
}

impl FromStr for Encoder {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Encoder, UnknownName> {
        let all = Encoder::ALL.iter().copied();
        choose("encoder", name, all.clone())
            .or_else(|error| all.into_iter().find(|encoder| encoder.id() == name).ok_or(error))
    }
}

/// Whether each action is in `legal`, by [`Action::id`].
#[inline]
pub fn mask(legal: ActionSet) -> [bool; Action::COUNT] {
    static FLAGS: [[bool; 8]; 256] = {
        let (mut table, mut i) = ([[false; 8]; 256], 0);
        while i < 256 * 8 {
            table[i / 8][i % 8] = (i / 8) >> (i % 8) & 1 == 1;
            i += 1;
        }
        table
    };
    let mut mask = [false; Action::COUNT];
    for (flags, byte) in mask.chunks_mut(8).zip(legal.bits().to_le_bytes()) {
        flags.copy_from_slice(&FLAGS[usize::from(byte)][..flags.len()]);
    }
    mask
}
