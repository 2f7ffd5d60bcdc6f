//! Walls that a server commits to before a game, and reveals in its log.

use sha2::{Digest, Sha256};
use shiai_riichi::{Rules, Tile, Wall};

/// 256 random bits from which all walls of one game follow.
///
/// ```
/// use shiai_logs::WallSecret;
/// use shiai_riichi::Rules;
///
/// let secret = WallSecret([7; 32]);
/// assert!(secret.commitment().starts_with("4bb06f8e"));
/// assert_ne!(secret.wall(0, &Rules::default()), secret.wall(1, &Rules::default()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallSecret(pub [u8; 32]);

impl WallSecret {
    /// The secret's SHA-256 in hex, which tells nothing about the walls.
    pub fn commitment(&self) -> String {
        hex::encode(Sha256::digest(self.0))
    }

    /// The wall of the game's `deal`th round, from 0: the tiles in the order of the SHA-256 of the
    /// secret, `deal` as four big-endian bytes, and the tile's id as one byte.
    ///
    /// Logs rely on this function never changing.
    pub fn wall(&self, deal: u32, rules: &Rules) -> Wall {
        let prefix = Sha256::new_with_prefix(self.0).chain_update(deal.to_be_bytes());
        let mut tiles: Vec<([u8; 32], Tile)> = (0..=u8::MAX)
            .map_while(|id| Some((id, Tile::from_id(id.into(), rules.red_fives)?)))
            .filter(|(_, tile)| rules.players().kinds().contains(tile.kind()))
            .map(|(id, tile)| (prefix.clone().chain_update([id]).finalize().into(), tile))
            .collect();
        tiles.sort_unstable_by_key(|(key, _)| *key);
        let tiles: Vec<Tile> = tiles.into_iter().map(|(_, tile)| tile).collect();
        Wall::new(&tiles, rules).expect("these are the rules' tiles")
    }

    /// The secret that a log reveals, if it states one or a commitment.
    pub(crate) fn revealed(
        secret: Option<&str>,
        commitment: Option<&str>,
    ) -> Result<Option<WallSecret>, &'static str> {
        let (text, commitment) = match (secret, commitment) {
            (None, None) => return Ok(None),
            (None, Some(_)) => return Err("wall_secret is missing"),
            (Some(_), None) => return Err("wall_commitment is missing"),
            (Some(text), Some(commitment)) => (text, commitment),
        };
        let mut secret = WallSecret([0; 32]);
        hex::decode_to_slice(text, &mut secret.0).or(Err("wall_secret is not 64 hex digits"))?;
        if !secret.commitment().eq_ignore_ascii_case(commitment) {
            return Err("wall_secret is not the secret that wall_commitment commits to");
        }
        Ok(Some(secret))
    }
}
