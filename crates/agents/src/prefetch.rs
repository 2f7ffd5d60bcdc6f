//! Fetching memory before it is needed. Batches and pools of samples outgrow the caches.

/// Asks the processor to start loading this many bytes. Any address will do.
#[inline(always)]
pub fn prefetch<T>(start: *const T, bytes: usize) {
    for offset in (0..bytes).step_by(64) {
        branches::prefetch_read_data::<T, 1>(start.wrapping_byte_add(offset));
    }
}
