//! A game in RiichiEnv's manner: every seat that is asked answers in one step, each seat has news
//! since its last decision, and the game can follow outside events instead of being refereed here.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shiai_eval::derive_seed;
use shiai_logs::Header;
use shiai_logs::mjai::{BadLine, Stream};
use shiai_riichi::{
    Action, BadPosition, BadWall, Event, NoSample, PerSeat, Phase, Points, Position, Public, Round,
    Rules, Seat, SeatSet, Snapshot, Table, View, Wall, Win, Wind,
};

use crate::choice::{BadChoice, Choice};
use crate::ids::TileId;
use crate::journal::Journal;

/// What stays the same from one game to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The rules.
    pub rules: Rules,
    /// Whether they are only a default, so that outside events may tell the real ones.
    pub default_rules: bool,
    /// The wind that a game starts in, from 0 for east.
    pub round_wind: u8,
    /// Whether events are kept.
    pub log: bool,
    /// Whether an illegal action is penalised rather than refused.
    pub chombo: bool,
}

/// How a game starts. What is left out is as at the opening.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they are the parts of a position")]
pub struct Start {
    pub dealer: u8,
    pub round_wind: Option<u8>,
    pub honba: u16,
    pub sticks: u16,
    pub scores: Option<Vec<i32>>,
    /// The first round's wall.
    pub wall: Option<Vec<TileId>>,
}

/// A [`Start`] that no game can have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum BadStart {
    #[error("the dealer is a seat from 0 to {last}, not {found}")]
    Dealer { last: usize, found: u8 },
    #[error("the round wind is from 0 for east to 3 for north, not {0}")]
    Wind(u8),
    #[error("there must be a score for each of the {expected} seats, not {found}")]
    Scores { expected: usize, found: usize },
    #[error(transparent)]
    Position(#[from] BadPosition),
    #[error("the wall is impossible: {0}")]
    Wall(#[from] BadWall),
    #[error(transparent)]
    Sample(#[from] NoSample),
}

/// A step that is refused. The game is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum BadStep {
    #[error(transparent)]
    Choice(#[from] BadChoice),
    #[error("{0} is not being asked to act; the seats asked are {1:?}")]
    NotAsked(Seat, SeatSet),
    #[error("it is the turn of {0}, and no action is given for it")]
    Missing(Seat),
    #[error("the game is over; reset() starts another")]
    Over,
    #[error(
        "this game follows outside events, and has no wall to play from; reset() starts one that has"
    )]
    Following,
}

/// A game and its log. A clone is a copy of the table, and shares the log so far.
///
/// It serialises as how it began and all that it was given since, and is read by playing that again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "History", into = "History")]
pub struct Game {
    settings: Settings,
    /// The seed that was last given, and how many games [`reset`](Self::reset) has dealt from it.
    series: (u64, u64),
    origin: Arc<Origin>,
    inputs: Journal<Input>,
    source: Source,
    events: Journal<Event>,
    /// How many events there were at each seat's last decision.
    decided: PerSeat<usize>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a table is the usual case, and is copied often")]
enum Source {
    Table(Table),
    Stream(Box<Stream>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Origin {
    Dealt(Start, u64),
    Sampled(Box<Snapshot>, u64),
    Followed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Input {
    Action { seat: u8, id: u8 },
    Chombo { seat: u8 },
    Line(Box<str>),
}

impl Game {
    /// The game of this seed, ready for the dealer's first decision.
    pub fn new(settings: Settings, seed: u64) -> Result<Game, BadStart> {
        Game::begin(settings, (seed, 0), Origin::Dealt(Start::default(), seed))
    }

    /// A game that agrees with all that a seat knows. Its log starts here.
    pub fn sampled(view: &View, seed: u64) -> Result<Game, BadStart> {
        let rules = *view.public().rules();
        let settings =
            Settings { rules, default_rules: false, round_wind: 0, log: true, chombo: false };
        Game::begin(settings, (seed, 0), Origin::Sampled(Box::new(view.snapshot()), seed))
    }

    /// Starts again. A seed gives the same game as it does in [`new`](Self::new). Without one, the
    /// first reset repeats that game, and later ones deal others that follow from the same seed.
    pub fn reset(&mut self, start: Start, seed: Option<u64>) -> Result<(), BadStart> {
        let (first, dealt) = seed.map_or(self.series, |seed| (seed, 0));
        let seed = if dealt == 0 { first } else { derive_seed(first, dealt) };
        *self =
            Game::begin(self.settings, (first, dealt.wrapping_add(1)), Origin::Dealt(start, seed))?;
        Ok(())
    }

    fn begin(settings: Settings, series: (u64, u64), origin: Origin) -> Result<Game, BadStart> {
        let (rules, mut events) = (settings.rules, Vec::new());
        let source = match origin {
            Origin::Dealt(ref start, seed) => {
                let position = start.position(&settings)?;
                let mut table = Table::at(rules, position, Some(seed), &mut events)?;
                let wall = match &start.wall {
                    Some(ids) => {
                        let tiles: Vec<_> = ids.iter().map(|id| id.tile(rules.red_fives)).collect();
                        Wall::new(&tiles, &rules)?
                    }
                    None => Wall::seeded(seed, position.round, 0, &rules),
                };
                table.deal(&wall, &mut events).expect("the wall was made for this table");
                Source::Table(table)
            }
            Origin::Sampled(ref seen, _) if seen.view().private().hand().is_empty() => {
                return Err(NoSample::NoRound.into());
            }
            Origin::Sampled(ref seen, seed) => Source::Table(seen.view().sample(seed)?),
            Origin::Followed if settings.default_rules => Source::Stream(Box::default()),
            Origin::Followed => Source::Stream(Box::new(Stream::new(rules))),
        };
        let (origin, inputs, decided) = (Arc::new(origin), Journal::default(), PerSeat::default());
        let mut game =
            Game { settings, series, origin, inputs, source, events: Journal::default(), decided };
        game.events.extend(events.into_iter().filter(|_| settings.log));
        Ok(game)
    }

    /// Takes the answers of the seats that are asked. A seat with none passes, if it may.
    #[inline]
    pub fn step(&mut self, answers: &[(Seat, Choice)]) -> Result<(), BadStep> {
        let Source::Table(table) = &self.source else { return Err(BadStep::Following) };
        let (asked, mut actions, mut offender) = (table.asked(), PerSeat([None; 4]), None);
        if table.is_over() {
            return Err(BadStep::Over);
        }
        for &(seat, choice) in answers {
            if !asked.contains(seat) {
                return Err(BadStep::NotAsked(seat, asked));
            }
            match choice.resolve(&table.view(seat)) {
                Ok(action) => actions[seat] = Some(action),
                Err(_) if self.settings.chombo => offender = offender.or(Some(seat)),
                Err(error) => return Err(error.into()),
            }
        }
        if let Some(seat) = offender {
            self.play(seat, None);
        } else if answers.is_empty() && table.public().phase() != Phase::Claim {
            return Err(BadStep::Missing(table.public().turn()));
        } else {
            for seat in asked {
                self.play(seat, actions[seat].or(Some(Action::Pass)));
            }
        }
        Ok(())
    }

    /// Plays an action, or a chombo for `None`, and tells whether the table took it.
    #[inline]
    fn play(&mut self, seat: Seat, action: Option<Action>) -> bool {
        let Source::Table(table) = &mut self.source else { return false };
        let deciding = if action.is_some() { SeatSet::of(seat) } else { table.asked() };
        deciding.into_iter().for_each(|seat| self.decided[seat] = self.events.len());
        let index = seat.index() as u8;
        self.inputs.extend([match action {
            Some(action) => Input::Action { seat: index, id: action.id() as u8 },
            None => Input::Chombo { seat: index },
        }]);
        match (action, self.settings.log) {
            (Some(action), true) => self.events.append(|log| table.step(seat, action, log).is_ok()),
            (Some(action), false) => table.step(seat, action, &mut ()).is_ok(),
            (None, true) => self.events.append(|log| table.chombo(seat, log).is_ok()),
            (None, false) => table.chombo(seat, &mut ()).is_ok(),
        }
    }

    /// Takes one MJAI event from outside. From the first one on, the game follows such events
    /// until it is reset. Tells whether the game has moved on: a server's own messages change
    /// nothing, and an indicator that comes early is held back until it is due.
    pub fn follow(&mut self, line: &str) -> Result<bool, BadLine> {
        let deciding = self.asked();
        let Source::Stream(stream) = &mut self.source else {
            let mut follower = Game::begin(self.settings, self.series, Origin::Followed)
                .expect("following needs no deal");
            return follower.follow(line).inspect(|_| *self = follower);
        };
        let events = stream.push(line)?;
        if events.contains(&Event::StartGame) {
            (self.inputs, self.events, self.decided) = Default::default();
        } else if !events.is_empty() {
            deciding.into_iter().for_each(|seat| self.decided[seat] = self.events.len());
        }
        self.events.extend(events.iter().copied().filter(|_| self.settings.log));
        self.inputs.extend([Input::Line(line.into())]);
        Ok(!events.is_empty())
    }

    /// What every seat knows.
    #[inline]
    pub fn public(&self) -> &Public {
        match &self.source {
            Source::Table(table) => table.public(),
            Source::Stream(stream) => stream.tracker().public(),
        }
    }

    /// A seat's view, unless the game follows events that hide its hand.
    #[inline]
    pub fn view(&self, seat: Seat) -> Option<View<'_>> {
        match &self.source {
            Source::Table(table) => Some(table.view(seat)),
            Source::Stream(stream) => stream.tracker().view(seat),
        }
    }

    /// A copy of a seat's view; without tiles, if they are hidden.
    #[inline]
    pub fn snapshot(&self, seat: Seat) -> Snapshot {
        self.view(seat)
            .map_or_else(|| Snapshot::without_hand(self.public(), seat), |view| view.snapshot())
    }

    /// The seats that have a decision to make.
    #[inline]
    pub fn asked(&self) -> SeatSet {
        let may_act = |&seat: &Seat| self.view(seat).is_some_and(|view| !view.legal().is_empty());
        match &self.source {
            Source::Table(table) => table.asked(),
            Source::Stream(stream) => {
                stream.tracker().known().into_iter().filter(may_act).collect()
            }
        }
    }

    /// The round's wall, unless part of it was drawn before this game took over.
    pub fn wall(&self) -> Option<&Wall> {
        match (&self.source, &*self.origin) {
            (Source::Table(table), Origin::Dealt(..)) => Some(table.wall()),
            _ => None,
        }
    }

    /// The events so far, with nothing hidden.
    #[inline]
    pub fn events(&self) -> &Journal<Event> {
        &self.events
    }

    /// The index of the first event since a seat's last decision.
    #[inline]
    pub fn news_from(&self, seat: Seat) -> usize {
        self.decided[seat]
    }

    /// The dealer and the wins of the last round in the log that has a result.
    pub fn last_wins(&self) -> (Seat, Vec<Win>) {
        let mut dealer = match &*self.origin {
            Origin::Sampled(seen, _) => seen.view().public().dealer(),
            _ => Seat::default(),
        };
        let (mut last, mut settled) = ((dealer, Vec::new()), false);
        for event in self.events.to_vec(0) {
            match event {
                Event::StartRound(deal) => (dealer, settled) = (deal.position.round.dealer, false),
                Event::Win(win) if settled => last.1.push(win),
                Event::Win(win) => (last, settled) = ((dealer, vec![win]), true),
                Event::Ryukyoku(_) => last = (dealer, Vec::new()),
                _ => {}
            }
        }
        last
    }

    /// The start of the game's log. It has the seed if every wall came from it.
    pub fn header(&self) -> Header {
        let seed = match *self.origin {
            Origin::Dealt(Start { wall: None, .. }, seed) => Some(seed),
            _ => None,
        };
        Header { rules: *self.public().rules(), names: Vec::new(), seed, secret: None }
    }
}

impl Start {
    fn position(&self, settings: &Settings) -> Result<Position, BadStart> {
        let (players, wind) =
            (settings.rules.players(), self.round_wind.unwrap_or(settings.round_wind));
        let dealer = players.seats().into_iter().nth(self.dealer.into());
        let round = Round {
            wind: *Wind::ALL.get(usize::from(wind)).ok_or(BadStart::Wind(wind))?,
            dealer: dealer
                .ok_or(BadStart::Dealer { last: players.count() - 1, found: self.dealer })?,
        };
        let scores = match &self.scores {
            None => settings.rules.opening().scores,
            Some(scores) if scores.len() == players.count() => {
                PerSeat::from_fn(players, |seat| Points(scores[seat.index()]))
            }
            Some(scores) => {
                return Err(BadStart::Scores { expected: players.count(), found: scores.len() });
            }
        };
        Ok(Position { round, honba: self.honba, sticks: self.sticks, scores })
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct History {
    settings: Settings,
    series: (u64, u64),
    origin: Origin,
    inputs: Vec<Input>,
}

impl From<Game> for History {
    fn from(Game { settings, series, origin, inputs, .. }: Game) -> History {
        History { settings, series, origin: Origin::clone(&origin), inputs: inputs.to_vec(0) }
    }
}

impl TryFrom<History> for Game {
    type Error = &'static str;

    fn try_from(
        History { settings, series, origin, inputs }: History,
    ) -> Result<Game, &'static str> {
        let game =
            settings.rules.check().ok().and_then(|()| Game::begin(settings, series, origin).ok());
        let mut game = game.ok_or("the game cannot begin so")?;
        let replayed = inputs.iter().all(|input| match *input {
            Input::Action { seat, id } => (Seat::new(seat.into()).zip(Action::from_id(id.into())))
                .is_some_and(|(seat, action)| game.play(seat, Some(action))),
            Input::Chombo { seat } => {
                Seat::new(seat.into()).is_some_and(|seat| game.play(seat, None))
            }
            Input::Line(ref line) => game.follow(line).is_ok(),
        });
        replayed.then_some(game).ok_or("the game cannot go on so")
    }
}

/// Games are equal if they began alike and were given the same since.
impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        History::from(self.clone()) == History::from(other.clone())
    }
}
