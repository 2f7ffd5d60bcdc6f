//! A list that only grows, and whose copies share what they have in common.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A list that is cloned in constant time. A clone never sees what is added to another.
///
/// ```
/// let mut first = shiai_wire::Journal::default();
/// first.extend([1, 2]);
/// let mut second = first.clone();
/// first.extend([3]);
/// second.extend([4, 5]);
/// assert_eq!((first.to_vec(1), second.to_vec(1)), (vec![2, 3], vec![2, 4, 5]));
/// ```
#[derive(Debug)]
pub struct Journal<T> {
    chunk: Arc<Chunk<T>>,
    len: usize,
}

/// Clones add to one chunk for as long as each finds it ending where it left off. The others
/// start chunks of their own.
#[derive(Debug)]
struct Chunk<T> {
    earlier: Option<Journal<T>>,
    depth: usize,
    items: Mutex<Vec<T>>,
}

/// A longer chain of chunks is copied into one, so that reading and dropping recurse little.
const MAX_DEPTH: usize = 64;

impl<T> Chunk<T> {
    fn start(&self) -> usize {
        self.earlier.as_ref().map_or(0, |earlier| earlier.len)
    }

    fn items(&self) -> MutexGuard<'_, Vec<T>> {
        self.items.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Journal<T> {
    fn default() -> Journal<T> {
        Journal {
            chunk: Arc::new(Chunk { earlier: None, depth: 0, items: Mutex::default() }),
            len: 0,
        }
    }
}

impl<T> Clone for Journal<T> {
    fn clone(&self) -> Journal<T> {
        Journal { chunk: self.chunk.clone(), len: self.len }
    }
}

impl<T: Clone> Journal<T> {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Lets `add` push items onto a list, of which it must leave the rest alone.
    #[inline]
    pub fn append<R>(&mut self, add: impl FnOnce(&mut Vec<T>) -> R) -> R {
        loop {
            let (start, mut items) = (self.chunk.start(), self.chunk.items());
            if start + items.len() == self.len {
                let result = add(&mut items);
                self.len = start + items.len();
                return result;
            }
            drop(items);
            self.branch();
        }
    }

    #[cold]
    fn branch(&mut self) {
        self.chunk = Arc::new(match self.chunk.depth {
            MAX_DEPTH => Chunk { earlier: None, depth: 0, items: self.to_vec(0).into() },
            depth => {
                Chunk { earlier: Some(self.clone()), depth: depth + 1, items: Mutex::default() }
            }
        });
    }

    /// Adds items at the end.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        self.append(|list| list.extend(items));
    }

    /// Shows `read` the items from index `from` on, in one or more parts. It must not touch a clone.
    #[inline]
    pub fn read(&self, from: usize, read: &mut impl FnMut(&[T])) {
        let start = self.chunk.start();
        if let Some(earlier) = self.chunk.earlier.as_ref().filter(|_| from < start) {
            earlier.read(from, read);
        }
        read(&self.chunk.items()[from.clamp(start, self.len) - start..self.len - start]);
    }

    /// A copy of the items from index `from` on.
    pub fn to_vec(&self, from: usize) -> Vec<T> {
        let mut items = Vec::new();
        self.read(from, &mut |part| items.extend_from_slice(part));
        items
    }
}
