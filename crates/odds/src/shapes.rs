//! The waits that an opponent could hold, counted from the unseen tiles.

use shiai_riichi::{Kind, KindSet, Seat};

use crate::board::Board;

/// For each sort of wait on one kind, the number of ways to hold it without being furiten.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ways {
    /// Two-sided waits whose tiles lie above, and below, the kind.
    pub two_sided: [usize; 2],
    /// Closed and edge waits.
    pub one_sided: usize,
    /// Unseen copies of the kind, for waits on a pair or on two pairs.
    pub copies: usize,
}

impl Ways {
    /// The ways weighted by how gladly players wait so. Only its ratios matter.
    #[inline]
    pub fn weight(&self) -> f32 {
        let pairs = self.copies * self.copies.saturating_sub(1) / 2;
        (10 * (self.two_sided[0] + self.two_sided[1])
            + 2 * self.one_sided
            + 5 * pairs
            + 3 * self.copies) as f32
    }
}

/// The waits that are open to one opponent.
#[derive(Clone, Copy)]
pub(crate) struct Shapes {
    /// The kinds on which it could win by ron. No other tile can deal in.
    pub possible: KindSet,
    /// The kinds that each sort of run could wait on.
    two_sided: [KindSet; 2],
    edge: [KindSet; 2],
    closed: KindSet,
}

impl Shapes {
    pub fn of(board: &Board, opponent: Seat) -> Shapes {
        let (public, unseen) = (board.public, board.unseen.kinds());
        let (safe, melds) = (public.safe_against(opponent), public.melds(opponent).len());
        let parts = unseen.when(melds < 4);
        let sides = [-1, 1].map(|step| {
            (
                parts.shifted(step) & parts.shifted(2 * step),
                KindSet::NUMBERS.shifted(3 * step),
                safe.shifted(3 * step),
            )
        });
        let two_sided =
            sides.map(|(held, has_far_end, far_end_safe)| (held & has_far_end) - far_end_safe);
        let edge = sides.map(|(held, has_far_end, _)| held - has_far_end);
        let closed = parts.shifted(-1) & parts.shifted(1);
        // Thirteen orphans can wait on a kind of which no copy is unseen, if it has all the others.
        let gone = KindSet::ORPHANS - unseen;
        let orphan = gone.when(melds == 0 && gone.len() == 1);
        let possible =
            (unseen | two_sided[0] | two_sided[1] | edge[0] | edge[1] | closed | orphan) - safe;
        Shapes { possible, two_sided, edge, closed }
    }

    #[inline]
    pub fn ways(&self, kind: Kind, unseen: &[u8; Kind::COUNT]) -> Ways {
        let copies = |steps: isize| {
            usize::from(*unseen.get(kind.index().wrapping_add_signed(steps)).unwrap_or(&0))
        };
        let product =
            |waits: KindSet, a, b| usize::from(waits.contains(kind)) * copies(a) * copies(b);
        Ways {
            two_sided: [product(self.two_sided[0], 1, 2), product(self.two_sided[1], -1, -2)],
            one_sided: product(self.closed, -1, 1)
                + product(self.edge[0], 1, 2)
                + product(self.edge[1], -1, -2),
            copies: copies(0),
        }
    }
}
