//! Shuffling a stream of samples.

use shiai_agents::prefetch;

use crate::samples::Sample;

/// Samples that wait. Once it is full, each new one takes the place of a random other.
pub(crate) struct Pool {
    size: usize,
    random: fastrand::Rng,
    waiting: Vec<Sample>,
    /// The next to leave. It is drawn ahead, so that its memory arrives in time.
    drawn: usize,
    /// Those that have left, and how many of them have been taken.
    ready: Vec<Sample>,
    taken: usize,
}

impl Pool {
    /// A pool of this size. With 0, samples come out as they went in.
    pub fn new(size: usize, mut random: fastrand::Rng) -> Pool {
        let drawn = random.usize(..size.max(1));
        Pool { size, random, waiting: Vec::new(), drawn, ready: Vec::new(), taken: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, sample: Sample) {
        if self.waiting.len() < self.size {
            return self.waiting.push(sample);
        }
        let sample = self.ready.push_mut(sample);
        if let Some(drawn) = self.waiting.get_mut(self.drawn) {
            std::mem::swap(sample, drawn);
            self.draw();
        }
    }

    /// The next sample that has left.
    #[inline]
    pub fn take(&mut self) -> Option<&Sample> {
        if self.taken == self.ready.len() {
            self.ready.clear();
            self.taken = 0;
            return None;
        }
        self.taken += 1;
        Some(&self.ready[self.taken - 1])
    }

    /// Lets one more sample leave when no others are to come, and tells whether any was left.
    pub fn drain(&mut self) -> bool {
        if self.waiting.is_empty() {
            return false;
        } else if self.waiting.len() < self.size {
            self.draw();
        }
        self.ready.push(self.waiting.swap_remove(self.drawn));
        self.size = self.waiting.len();
        self.draw();
        true
    }

    #[inline]
    fn draw(&mut self) {
        self.drawn = self.random.usize(..self.waiting.len().max(1));
        prefetch(self.waiting.as_ptr().wrapping_add(self.drawn), size_of::<Sample>());
    }
}
