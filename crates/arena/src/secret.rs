//! Randomness from the operating system, and the hashes under which secrets are stored.

use sha2::{Digest, Sha256};

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random generator");
    bytes
}

/// 256 random bits as text.
pub fn fresh() -> String {
    hex::encode(random::<32>())
}

/// A fast hash is enough, since secrets are random and too long to guess.
pub fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Compares hashes, so that the time taken tells nothing about either secret.
pub fn same(one: &str, other: &str) -> bool {
    hash(one) == hash(other)
}
