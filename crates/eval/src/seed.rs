//! Independent seeds from one.

/// The seed of part `index` of a run: a hash of the two, so that runs with different seeds share
/// nothing. It is under 2⁵³, which JSON readers and spreadsheets keep exact.
///
/// ```
/// use shiai_eval::derive_seed;
///
/// assert_ne!(derive_seed(1, 0), derive_seed(0, 1));
/// ```
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    let pair = u128::from(seed) | u128::from(index) << 64;
    xxhash_rust::xxh3::xxh3_64_with_seed(&pair.to_le_bytes(), 1) >> 11
}
