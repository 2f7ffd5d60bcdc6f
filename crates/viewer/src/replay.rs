//! A whole game, ready to be drawn.

use serde::Serialize;
use shiai_logs::{Game, Header};
use shiai_riichi::{Event, Phase, Points, Public, Rules, Tile, Tracker};

use crate::act::Act;
use crate::decision::{Agreement, DiscardOdds, Review, Thought};
use crate::frame::Frame;
use crate::key_event::{KeyEvent, KeyKind, Spotter};
use crate::outcome::Outcome;
use crate::seat::SeatState;
use crate::{Face, faces};

/// How many of a reviewer's disagreements become key events.
const MAX_DISAGREEMENTS: usize = 12;

/// A whole game, ready to be drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Replay {
    /// [`Replay::VERSION`].
    pub version: u32,
    /// `4p-red-half` and so on.
    pub mode: String,
    /// A name for each seat; empty where it is not known.
    pub names: Vec<String>,
    /// The rounds, as far as they could be read.
    pub rounds: Vec<RoundReplay>,
    /// Why the log could not be read further, if so.
    pub error: Option<String>,
    /// The sum of a review, if there was one.
    pub review: Option<Reviewed>,
}

/// One deal and what came of it. Lists are by seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoundReplay {
    /// The round wind.
    pub wind: Face,
    /// The dealer, which is one less than the round's number.
    pub dealer: usize,
    /// The honba.
    pub honba: u16,
    /// The seat winds.
    pub winds: Vec<Face>,
    /// The scores at the deal.
    pub scores: Vec<Points>,
    /// The states of the seats. Most events change only one seat, so frames share them.
    pub states: Vec<SeatState>,
    /// The table after each event. The last round's include the end of the game.
    pub frames: Vec<Frame>,
    /// The key events, in order.
    pub key_events: Vec<KeyEvent>,
}

/// The sum of a [`Review`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reviewed {
    /// The agent's name.
    pub agent: String,
    /// How often it agrees with each seat.
    pub seats: Vec<Agreement>,
    /// Its largest disagreements, largest first. Their tiles are those of the move played.
    pub disagreements: Vec<KeyEvent>,
}

impl Replay {
    /// The version of the JSON form. The element reads only its own.
    pub const VERSION: u32 = 1;

    /// The replay of a game, with a reviewer's opinions if given.
    pub fn new(game: &Game, review: Option<&Review>) -> Replay {
        let Game { header, events, decisions, error } = game;
        let mut replay = Replay::empty(header, error.as_ref().map(ToString::to_string));
        let (mut tracker, mut spotter) = (Tracker::new(header.rules), Spotter::default());
        let reviews = review.map_or(&[][..], |review| &review.decisions);
        for (step, event) in events.iter().enumerate() {
            let outcome = Outcome::of(event, tracker.public());
            if let Err(error) = tracker.apply(event) {
                replay.error = Some(format!("event {}: {error}", step + 1));
                break;
            }
            if let Event::StartRound(_) = event {
                replay.rounds.push(RoundReplay::new(tracker.public()));
                spotter = Spotter::default();
            }
            let Some((round, act)) = replay.rounds.last_mut().zip(Act::of_event(event)) else {
                continue;
            };
            spotter.spot(step, event, &act, &tracker, &mut round.key_events);

            let thoughts =
                [(&decisions[..], false), (reviews, true)].into_iter().flat_map(|(all, review)| {
                    let from = all.partition_point(|decision| decision.after < step);
                    let now = all[from..].iter().take_while(|decision| decision.after == step);
                    let (tracker, later) = (&tracker, &events[step + 1..]);
                    now.filter_map(move |decision| {
                        Some(Thought::new(
                            &decision.opinion,
                            &tracker.view(decision.seat)?,
                            later,
                            review,
                        ))
                    })
                });
            let on_turn = tracker.view(tracker.public().turn());
            let frame = Frame {
                seats: round.place_seats(event, &tracker),
                odds: on_turn.as_ref().map(DiscardOdds::all).unwrap_or_default(),
                thoughts: thoughts.collect(),
                outcome,
                ..Frame::new(step, event, act, tracker.public())
            };
            round.frames.push(frame);
        }
        replay.review = review.map(|review| replay.sum_up(&review.agent));
        replay.rounds.iter_mut().for_each(|round| round.key_events.sort_by_key(|key| key.step));
        replay
    }

    /// The replay of a log of which nothing could be read.
    pub fn failed(error: impl ToString) -> Replay {
        let header =
            Header { rules: Rules::default(), names: Vec::new(), seed: None, secret: None };
        Replay::empty(&header, Some(error.to_string()))
    }

    fn empty(header: &Header, error: Option<String>) -> Replay {
        let mut names = header.names.clone();
        names.resize(header.rules.players().count(), String::new());
        let mode = header.rules.mode.to_string();
        Replay { version: Replay::VERSION, mode, names, rounds: Vec::new(), error, review: None }
    }

    /// The JSON that the element reads.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a replay has no map with odd keys")
    }

    /// Counts the reviewer's agreements, and adds its largest disagreements to the key events.
    fn sum_up(&mut self, agent: &str) -> Reviewed {
        let mut seats = vec![Agreement::default(); self.names.len()];
        let mut differences = Vec::new();
        for (index, round) in self.rounds.iter().enumerate() {
            for frame in &round.frames {
                for thought in frame.thoughts.iter().filter(|thought| thought.review) {
                    let Some(agrees) = thought.agrees() else { continue };
                    seats[thought.seat].decisions += 1;
                    seats[thought.seat].agreed += usize::from(agrees);
                    if !agrees {
                        differences.push((
                            thought.lead(),
                            index,
                            round.disagreement(frame, thought),
                        ));
                    }
                }
            }
        }
        differences.sort_by(|(a, ..), (b, ..)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        differences.truncate(MAX_DISAGREEMENTS);
        for (_, round, key) in &differences {
            self.rounds[*round].key_events.push(key.clone());
        }
        let disagreements = differences.into_iter().map(|(.., key)| key).collect();
        Reviewed { agent: agent.into(), seats, disagreements }
    }
}

impl RoundReplay {
    fn new(public: &Public) -> RoundReplay {
        let (players, position) = (public.players(), public.position());
        RoundReplay {
            wind: Tile::plain(position.round.wind.kind()).mjai(),
            dealer: public.dealer().index(),
            honba: position.honba,
            winds: faces(players.seats().into_iter().map(|seat| public.seat_wind(seat).kind())),
            scores: position.scores.of(players).to_vec(),
            states: Vec::new(),
            frames: Vec::new(),
            key_events: Vec::new(),
        }
    }

    /// Stores the seats' states after `event`, where they changed, and returns their indices.
    fn place_seats(&mut self, event: &Event, tracker: &Tracker) -> Vec<usize> {
        let last = self.frames.last().map_or(&[][..], |frame| &frame.seats);
        let mut now = match tracker.public().phase() {
            Phase::Result | Phase::Over => {
                last.iter().map(|&index| self.states[index].clone()).collect()
            }
            _ => SeatState::all(tracker),
        };
        match event {
            Event::Win(win) => win.hand.iter().for_each(|hand| {
                now[win.seat.index()].show(hand.tiles, (win.seat == win.from).then_some(hand.tile));
            }),
            Event::Ryukyoku(draw) => {
                let shown = now
                    .iter_mut()
                    .zip(draw.hands.0)
                    .filter(|(_, tiles)| !tiles.as_slice().is_empty());
                shown.for_each(|(state, tiles)| state.show(tiles, None));
            }
            _ => {}
        }
        let index = |(seat, state): (usize, SeatState)| {
            last.get(seat).copied().filter(|&index| self.states[index] == state).unwrap_or_else(
                || {
                    self.states.push(state);
                    self.states.len() - 1
                },
            )
        };
        now.into_iter().enumerate().map(index).collect()
    }

    fn disagreement(&self, frame: &Frame, thought: &Thought) -> KeyEvent {
        let played = thought.choices.iter().find(|choice| choice.played);
        KeyEvent {
            kind: KeyKind::Disagreement,
            step: frame.step,
            seat: thought.seat,
            turn: self.states[frame.seats[thought.seat]].river.len() + 1,
            tiles: played.map(|choice| choice.act.tiles.clone()).unwrap_or_default(),
            played: played.map(|choice| choice.act.kind),
            points: None,
        }
    }
}
