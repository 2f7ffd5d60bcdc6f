//! What an agent is, and a game between agents.

use shiai_logs::Opinion;
use shiai_riichi::{Action, IllegalAction, Sink, Table, View};

/// Something that plays riichi.
pub trait Agent {
    /// Picks one of `view.legal()`, which is never empty.
    fn act(&mut self, view: &View) -> Action;

    /// The same choice as [`act`](Self::act), with the options weighed and the reason.
    fn explain(&mut self, view: &View) -> Opinion {
        self.act(view).into()
    }
}

impl<A: Agent + ?Sized> Agent for Box<A> {
    fn act(&mut self, view: &View) -> Action {
        (**self).act(view)
    }

    fn explain(&mut self, view: &View) -> Opinion {
        (**self).explain(view)
    }
}

/// Plays on until the game is over or needs a wall, with one agent for each seat. Returns the
/// number of decisions made.
///
/// ```
/// use shiai_agents::{Greedy, play};
/// use shiai_riichi::{Rules, Table};
///
/// let mut table = Table::new(Rules::default(), 3, &mut ());
/// let decisions = play(&mut table, &mut [Greedy; 4], &mut ())?;
/// assert!(table.is_over() && decisions > 50);
/// # Ok::<(), shiai_riichi::IllegalAction>(())
/// ```
///
/// # Panics
///
/// If there are fewer agents than seats.
#[inline(always)]
pub fn play<A: Agent>(
    table: &mut Table,
    agents: &mut [A],
    sink: &mut impl Sink,
) -> Result<u64, IllegalAction> {
    let mut decisions = 0;
    while let Some(view) = table.next_view() {
        let action = agents[view.seat().index()].act(&view);
        table.step(view.seat(), action, sink)?;
        decisions += 1;
    }
    Ok(decisions)
}
