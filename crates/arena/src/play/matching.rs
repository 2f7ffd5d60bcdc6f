//! Who plays whom.

use std::time::Duration;

/// A bot in the queue.
#[derive(Clone, Copy, Debug)]
pub struct Seeker {
    pub account: Option<i64>,
    pub rating: i64,
    pub waited: Duration,
}

impl Seeker {
    /// How far from its rating an opponent's may be: 100 at first, doubling every two seconds.
    fn window(&self) -> f64 {
        100.0 * (self.waited.as_secs_f64() / 2.0).exp2()
    }
}

/// The tables that `queue`, longest wait first, makes now, as indexes into it. Each bot in turn takes
/// the nearest ratings in its window. After `house_after` it takes any, and its table may be short.
pub fn tables(queue: &[Seeker], seats: usize, house_after: Duration) -> Vec<Vec<usize>> {
    let mut free: Vec<usize> = (0..queue.len()).collect();
    free.sort_by_key(|&index| queue[index].rating);
    let mut tables = Vec::new();
    for (first, seeker) in queue.iter().enumerate() {
        let Ok(place) =
            free.binary_search_by_key(&(seeker.rating, first), |&at| (queue[at].rating, at))
        else {
            continue;
        };
        let is_due = seeker.waited >= house_after;
        let gap = |index: &&usize| queue[**index].rating.abs_diff(seeker.rating);
        let (mut below, mut above) =
            (free[..place].iter().rev().peekable(), free[place + 1..].iter().peekable());
        let mut table = vec![first];
        while table.len() < seats {
            let goes_down = below
                .peek()
                .is_some_and(|low| above.peek().is_none_or(|high| gap(low) <= gap(high)));
            let nearest = if goes_down { below.next() } else { above.next() };
            let Some(&next) = nearest.filter(|next| is_due || gap(next) as f64 <= seeker.window())
            else {
                break;
            };
            let account = queue[next].account;
            if account.is_none() || table.iter().all(|&other| queue[other].account != account) {
                table.push(next);
            }
        }
        if table.len() == seats || is_due {
            free.retain(|index| !table.contains(index));
            tables.push(table);
        }
    }
    tables
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(queue: &[(Option<i64>, i64, u64)]) -> Vec<Vec<usize>> {
        let seeker = |&(account, rating, waited)| Seeker {
            account,
            rating,
            waited: Duration::from_secs(waited),
        };
        let mut tables =
            tables(&queue.iter().map(seeker).collect::<Vec<_>>(), 3, Duration::from_secs(10));
        tables.iter_mut().for_each(|table| table.sort_unstable());
        tables
    }

    #[test]
    fn near_ratings_meet_first_and_far_ones_later() {
        let ratings = [1500, 1900, 1560, 1880, 1450, 1950];
        assert_eq!(matched(&ratings.map(|rating| (None, rating, 9))), [[0, 2, 4], [1, 3, 5]]);
        let spread = |waited| matched(&[(None, 1500, waited), (None, 1850, 0), (None, 1200, 0)]);
        assert_eq!((spread(3), spread(4)), (vec![], vec![vec![0, 1, 2]]));
    }

    #[test]
    fn a_table_is_short_only_after_the_wait() {
        assert_eq!(matched(&[(None, 1500, 9), (None, 9000, 0)]), [[0; 0]; 0]);
        assert_eq!(matched(&[(None, 1500, 10), (None, 9000, 0)]), [[0, 1]]);
    }

    #[test]
    fn bots_of_one_account_never_meet() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut seeker = |_| {
                (
                    random.bool().then(|| random.i64(..3) % 3),
                    random.i64(1400..1700),
                    random.u64(..12),
                )
            };
            let queue: Vec<_> = (0..12).map(&mut seeker).collect();
            let tables = matched(&queue);
            for table in &tables {
                let accounts: Vec<_> = table.iter().flat_map(|&index| queue[index].0).collect();
                assert!((1..accounts.len()).all(|at| !accounts[..at].contains(&accounts[at])));
            }
            let times_seated =
                |index| tables.iter().flatten().filter(|&&seated| seated == index).count();
            assert!((0..12).all(|index| {
                (usize::from(queue[index].2 >= 10)..=1).contains(&times_seated(index))
            }));
        }
    }
}
