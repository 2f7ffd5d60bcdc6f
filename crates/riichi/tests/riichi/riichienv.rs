//! RiichiEnv's two referees, in our terms.

use std::collections::HashMap;

use riichienv_core::action::{Action as Theirs, ActionType};
use riichienv_core::rule::GameRule;
use riichienv_core::state::GameState;
use riichienv_core::state::legal_actions::GameStateLegalActions;
use riichienv_core::state_3p::GameState3P;
use riichienv_core::state_3p::legal_actions::GameState3PLegalActions;
use shiai_riichi::*;

pub enum Peer {
    Four(Box<GameState>),
    Three(Box<GameState3P>),
}

/// The two referees have the same fields and methods, but share no trait.
macro_rules! either {
    ($peer:expr, $state:ident => $body:expr) => {
        match $peer {
            Peer::Four($state) => $body,
            Peer::Three($state) => $body,
        }
    };
}

/// Gives each tile one of the 136 ids; the first of a five's four is the red one.
pub fn ids(tiles: impl IntoIterator<Item = Tile>) -> Vec<u8> {
    let mut used = [0; Kind::COUNT];
    let id = |tile: Tile| {
        let kind = tile.kind().index();
        used[kind] += u8::from(!tile.is_red());
        4 * kind as u8 + if tile.is_red() { 0 } else { 4 - used[kind] }
    };
    tiles.into_iter().map(id).collect()
}

fn tile(id: u8) -> Tile {
    Tile::from_id(id.into(), true).unwrap()
}

impl Peer {
    pub fn new(rules: &Rules, preset: Preset) -> Peer {
        let mode = Mode::ALL.iter().position(|&mode| mode == rules.mode).unwrap() as u8;
        let rule = match preset {
            Preset::Tenhou => GameRule::default_tenhou(),
            Preset::Mjsoul => GameRule::default_mjsoul(),
        };
        match rules.players() {
            Players::Four => Peer::Four(GameState::new(mode, true, Some(0), 0, rule).into()),
            Players::Three => Peer::Three(GameState3P::new(mode, true, Some(0), 0, rule).into()),
        }
    }

    pub fn deal(&mut self, at: &Position, wall: &Wall) {
        let (dealer, wind) = (at.round.dealer.index() as u8, at.round.wind as u8);
        let scores = Some(at.scores.0.map(|score| score.0).to_vec());
        let wall = Some(ids(wall.tiles().iter().copied()));
        either!(self, s => s._initialize_round(dealer, wind, at.honba as u8, at.sticks.into(), wall, scores));
    }

    pub fn is_over(&self) -> bool {
        either!(self, s => s.is_done)
    }

    pub fn position(&self) -> Position {
        either!(self, s => Position {
            round: Round { wind: Wind::ALL[usize::from(s.round_wind)], dealer: Seat::ALL[usize::from(s.oya)] },
            honba: s.honba.into(),
            sticks: s.riichi_sticks as u16,
            scores: PerSeat([0, 1, 2, 3].map(|seat| Points(s.players.get(seat).map_or(0, |p| p.score)))),
        })
    }

    pub fn indicators(&self) -> Vec<Tile> {
        either!(self, s => s.wall.dora_indicators.iter().map(|&id| tile(id)).collect())
    }

    /// Each legal action of a seat, beside ours for it. Several may be the same one of ours.
    pub fn legal(&self, seat: Seat, public: &Public) -> Vec<(Action, Theirs)> {
        let id = seat.index() as u8;
        let (legal, drawn) = either!(self, s => match s.active_players.contains(&id) {
            true => (s._get_legal_actions_internal(id), s.drawn_tile),
            false => return Vec::new(),
        });
        // It applies this rule when it logs the discard, not in the action.
        let dealt_fourteen =
            public.rules().dealer_first_discard_is_tedashi && public.moves().is_empty();
        let drawn = drawn.filter(|_| !dealt_fourteen);
        legal.into_iter().map(|theirs| (ours(&theirs, drawn), theirs)).collect()
    }

    pub fn step(&mut self, actions: &HashMap<u8, Theirs>) {
        either!(self, s => {
            s.step(actions);
            assert_eq!(s.last_error, None);
        });
    }
}

fn ours(theirs: &Theirs, drawn: Option<u8>) -> Action {
    let subject = || tile(theirs.tile.unwrap());
    let own = theirs.consume_tiles.iter().map(|&id| tile(id));
    let red = own.clone().any(Tile::is_red);
    match theirs.action_type {
        ActionType::Discard if theirs.tile == drawn => Action::Tsumogiri,
        ActionType::Discard => Action::Discard(subject()),
        ActionType::Chi => {
            let below = own.filter(|tile| tile.kind() < subject().kind()).count();
            Action::Chi { place: ChiPlace::ALL[below], red }
        }
        ActionType::Pon => Action::Pon { red },
        ActionType::Daiminkan => Action::OpenKan,
        ActionType::Ankan | ActionType::Kakan => Action::Kan(subject().kind()),
        ActionType::Ron => Action::Ron,
        ActionType::Riichi => Action::Riichi,
        ActionType::Tsumo => Action::Tsumo,
        ActionType::Pass => Action::Pass,
        ActionType::KyushuKyuhai => Action::NineTerminals,
        ActionType::Kita => Action::Kita,
    }
}
