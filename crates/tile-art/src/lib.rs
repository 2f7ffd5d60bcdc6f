//! The faces of the riichi tiles, as one small picture. It is made at build time from FluffyStuff's
//! public-domain (CC0) art, which the `riichi_hand` crate carries.

/// The faces on white, as a PNG of 10 by 4 cells of 90 by 120 pixels. The rows are man, pin, sou
/// and honours; the column is the MPSZ digit, which is 0 for a red five.
pub const SPRITE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tiles.png"));
