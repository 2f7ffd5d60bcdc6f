//! Working on many threads, with results in a fixed order.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;

/// Runs `work` on each job, on up to `threads` threads, and hands the results to `take` on the
/// calling thread in the order of the jobs, until it breaks. Only a few jobs a thread are ever
/// ahead, so memory stays flat. The flag that `work` gets is raised once its result is not wanted.
///
/// ```
/// use std::ops::ControlFlow::{Break, Continue};
///
/// let take = |square| if square > 200 { Break(square) } else { Continue(()) };
/// assert_eq!(shiai_eval::run_in_order(0_u64.., 4, |job, _| job * job, take), Break(225));
/// ```
pub fn run_in_order<J: Send, T: Send, B>(
    jobs: impl IntoIterator<Item = J>,
    threads: usize,
    work: impl Fn(J, &AtomicBool) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (queue, queued) = mpsc::channel::<(J, mpsc::SyncSender<T>)>();
    let (queued, unwanted) = (Mutex::new(queued), AtomicBool::new(false));
    let next = || queued.lock().ok()?.recv().ok().filter(|_| !unwanted.load(Ordering::Relaxed));
    let worker = || {
        while let Some((job, result)) = next() {
            let _ = result.send(work(job, &unwanted));
        }
    };
    thread::scope(|scope| {
        let mut tickets = jobs.into_iter().map(move |job| {
            let (result, ticket) = mpsc::sync_channel(1);
            let _ = queue.send((job, result));
            ticket
        });
        let mut waiting: VecDeque<_> = tickets.by_ref().take(4 * threads.max(1)).collect();
        for _ in 0..threads.max(1).min(waiting.len()) {
            scope.spawn(worker);
        }
        let mut flow = ControlFlow::Continue(());
        // A ticket fails if its worker panicked, which the scope then passes on.
        while flow.is_continue()
            && let Some(Ok(result)) = waiting.pop_front().map(|ticket| ticket.recv())
        {
            waiting.extend(tickets.next());
            flow = take(result);
        }
        unwanted.store(true, Ordering::Relaxed);
        flow
    })
}
