//! One place in a batch, in which a new game follows each that ends.

use shiai_eval::derive_seed;
use shiai_riichi::{Action, Event, PerSeat, Points, Sink, Table, View};

use super::config::{Config, Reward};
use crate::agent::Agent;
use crate::bots::BotKind;
use crate::features::Rivers;

/// Between calls, the seat that is next asked is always one of the caller's.
#[derive(Clone, Debug)]
pub(super) struct Game {
    table: Table,
    bots: PerSeat<Option<BotKind>>,
    seed: u64,
    episode: u64,
    /// The scores when the round began.
    scores: PerSeat<Points>,
    /// The id of every action so far, the bots' included.
    history: Vec<u8>,
    rivers: Rivers,
}

/// Notes that a round has ended.
struct RoundEnd(bool);

impl Sink for RoundEnd {
    #[inline(always)]
    fn push(&mut self, event: &Event) {
        self.0 |= matches!(event, Event::EndRound);
    }
}

impl Game {
    pub fn new(config: &Config, index: usize, seed: u64, episode: u64) -> Game {
        let mut game = Game::dealt(config, index, seed, episode);
        if game.play_bots(config, &mut []) {
            game.restart(config);
        }
        game
    }

    fn dealt(config: &Config, index: usize, seed: u64, episode: u64) -> Game {
        let players = config.rules.players();
        let back = if config.rotate { players.count() - index % players.count() } else { 0 };
        Game {
            table: Table::new(config.rules, derive_seed(seed, episode), &mut ()),
            bots: PerSeat::from_fn(players, |seat| config.bots[players.after(seat, back)]),
            seed,
            episode,
            scores: config.rules.opening().scores,
            history: Vec::new(),
            rivers: Rivers::default(),
        }
    }

    /// The game after these actions, if they are legal and lead to a decision of the caller's.
    pub fn replayed(
        config: &Config,
        index: usize,
        seed: u64,
        episode: u64,
        ids: &[u8],
    ) -> Option<Game> {
        let mut game = Game::dealt(config, index, seed, episode);
        for &id in ids {
            let action = Action::from_id(id.into())?;
            game.table.next_view()?.check(action).ok()?;
            game.play(config, action, &mut []);
        }
        game.bots[game.table.asked().first()?].is_none().then_some(game)
    }

    pub fn progress(&self) -> (u64, Vec<u8>) {
        (self.episode, self.history.clone())
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        self.table.next_view().expect("a game that ends is replaced")
    }

    /// Overwrites `out` with the features of [`view`](Self::view).
    #[inline]
    pub fn encode(&mut self, config: &Config, out: &mut [u8]) {
        let view = self.table.next_view().expect("a game that ends is replaced");
        config.encoder.encode_after(Some(&mut self.rivers), &view, out);
    }

    /// Deals the next game in which the caller gets to decide.
    #[cold]
    pub fn restart(&mut self, config: &Config) {
        loop {
            self.episode = self.episode.wrapping_add(1);
            self.table = Table::new(config.rules, derive_seed(self.seed, self.episode), &mut ());
            (self.scores, self.rivers) = (config.rules.opening().scores, Rivers::default());
            self.history.clear();
            if !self.play_bots(config, &mut []) {
                return;
            }
        }
    }

    /// Plays a legal action, adds to each seat's reward, and tells whether the game ended.
    #[inline]
    pub fn step(&mut self, config: &Config, action: Action, reward: &mut [f32]) -> bool {
        self.play(config, action, reward);
        let over = self.play_bots(config, reward);
        if over {
            self.restart(config);
        }
        over
    }

    /// Plays up to the caller's next decision, and tells whether the game ended first.
    #[inline]
    fn play_bots(&mut self, config: &Config, reward: &mut [f32]) -> bool {
        while let Some(view) = self.table.next_view() {
            let Some(kind) = self.bots[view.seat()] else { return false };
            // A seed for each decision leaves the bots with no state to save.
            let seed = derive_seed(!self.seed, self.episode << 16 ^ self.history.len() as u64);
            self.play(config, kind.bot(seed).act(&view), reward);
        }
        true
    }

    fn play(&mut self, config: &Config, action: Action, reward: &mut [f32]) {
        let (seat, mut ended) = (self.view().seat(), RoundEnd(false));
        self.table.step(seat, action, &mut ended).expect("the action is legal");
        self.history.push(action.id() as u8);
        if !ended.0 {
            return;
        }
        let scores = self.table.public().position().scores;
        let earned = match config.reward {
            Reward::Score => std::array::from_fn(|seat| scores.0[seat] - self.scores.0[seat]),
            Reward::Placement if self.table.is_over() => self.table.standings().points.0,
            Reward::Placement => [Points(0); 4],
        };
        (self.scores, self.rivers) = (scores, Rivers::default());
        for (reward, Points(points)) in reward.iter_mut().zip(earned) {
            *reward += points as f32 / 1000.0;
        }
    }
}
