//! Sets up a round from text, and plays it from text.
//!
//! A move is a seat and one of: a tile from the hand, `-` for the drawn tile, `riichi`, `tsumo`,
//! `ron`, `pass`, `chi low`, `chi middle`, `chi high`, `pon`, `kan`, `kan 5m`, `kita` and `abort`.
//! `red` after a chi or pon uses the red five. Seats that a script does not name pass.

use fastrand::Rng;
use shiai_riichi::*;

/// Pinfu, on 1s or 4s.
pub const PINFU: &str = "123456m789p23s99m";
/// Two more hands on 1s or 4s, that fit beside [`PINFU`].
pub const ALSO_PINFU: [&str; 2] = ["678m234567p23s88p", "789m123p67823s44m"];
/// Pinfu on 1s or 4s, for three players.
pub const PINFU_3P: &str = "123456p78923s99m";
/// Waits on 2s, with no yaku.
pub const NO_YAKU: &str = "123456m789p13s99m";
/// Waits on the red dragon.
pub const ORPHANS: &str = "119m19p19s123456z";

pub fn rules(mode: &str, file: &str) -> Rules {
    Rules::from_toml(file, mode.parse().unwrap()).unwrap()
}

pub fn tiles(text: &str) -> Vec<Tile> {
    parse_tiles(text).unwrap()
}

fn parse_move(text: &str) -> (Seat, Action) {
    let words: Vec<&str> = text.split_whitespace().collect();
    let red = words.contains(&"red");
    let action = match words[1..] {
        ["-"] => Action::Tsumogiri,
        ["riichi"] => Action::Riichi,
        ["tsumo"] => Action::Tsumo,
        ["ron"] => Action::Ron,
        ["pass"] => Action::Pass,
        ["chi", "low", ..] => Action::Chi { place: ChiPlace::Low, red },
        ["chi", "middle", ..] => Action::Chi { place: ChiPlace::Middle, red },
        ["chi", "high", ..] => Action::Chi { place: ChiPlace::High, red },
        ["pon", ..] => Action::Pon { red },
        ["kan"] => Action::OpenKan,
        ["kan", kind] => Action::Kan(kind.parse().unwrap()),
        ["kita"] => Action::Kita,
        ["abort"] => Action::NineTerminals,
        _ => Action::Discard(words[1].parse().unwrap()),
    };
    (Seat::ALL[words[0].parse::<usize>().unwrap()], action)
}

fn is_answer(action: Action) -> bool {
    use Action::*;
    matches!(action, Ron | Pass | Chi { .. } | Pon { .. } | OpenKan)
}

/// A round before it is dealt. What is not given is harmless: no dora, and no waited-for tile.
#[derive(Clone)]
pub struct Scene {
    rules: Rules,
    position: Position,
    hands: Vec<(Seat, Vec<Tile>)>,
    wall: Vec<(Slot, Tile)>,
}

/// A four-player hanchan, by this rule file.
pub fn four(file: &str) -> Scene {
    Scene::new(rules("4p-red-half", file))
}

/// A three-player hanchan, by this rule file.
pub fn three(file: &str) -> Scene {
    Scene::new(rules("3p-red-half", file))
}

impl Scene {
    pub fn new(rules: Rules) -> Scene {
        Scene { rules, position: rules.opening(), hands: Vec::new(), wall: Vec::new() }
    }

    pub fn round(mut self, wind: Wind, number: usize) -> Scene {
        self.position.round = Round { wind, dealer: Seat::ALL[number - 1] };
        self
    }

    pub fn counters(mut self, honba: u16, sticks: u16) -> Scene {
        (self.position.honba, self.position.sticks) = (honba, sticks);
        self
    }

    pub fn scores(mut self, scores: [i32; 4]) -> Scene {
        self.position.scores = PerSeat(scores.map(Points));
        self
    }

    pub fn hand(mut self, seat: usize, text: &str) -> Scene {
        assert_eq!(tiles(text).len(), 13, "{text}");
        self.hands.push((Seat::ALL[seat], tiles(text)));
        self
    }

    /// Puts tiles in the slots from `slot(0)` on.
    pub fn stack(mut self, slot: impl Fn(usize) -> Slot, text: &str) -> Scene {
        self.wall.extend(tiles(text).into_iter().enumerate().map(|(nth, tile)| (slot(nth), tile)));
        self
    }

    pub fn draws(self, text: &str) -> Scene {
        self.stack(Slot::Draw, text)
    }

    /// The last draws of a round with no kan or kita.
    pub fn last_draws(self, text: &str) -> Scene {
        let first = Wall::draws(self.rules.players()) - tiles(text).len();
        self.stack(|nth| Slot::Draw(first + nth), text)
    }

    pub fn replacements(self, text: &str) -> Scene {
        self.stack(Slot::Replacement, text)
    }

    fn wall(&self) -> Wall {
        let (players, mut known) = (self.rules.players(), self.wall.clone());
        let mut waits = KindSet::EMPTY;
        for (seat, hand) in &self.hands {
            let turns = players.turns_between(self.position.round.dealer, *seat);
            known.extend(
                hand.iter().enumerate().map(|(nth, &tile)| (Slot::Deal { turns, nth }, tile)),
            );
            waits |= hand.iter().copied().collect::<Hand>().waits(players);
        }
        let named = Hand::from_tiles(known.iter().map(|pair| pair.1)).unwrap();
        let mut rest: Vec<Tile> = self.rules.tile_set().minus(&named).iter().collect();
        Rng::with_seed(1).shuffle(&mut rest);
        let mut fill = |slot: Slot, suits: &dyn Fn(Tile) -> bool| {
            let at = slot.index(players);
            if at.is_some() && known.iter().all(|(taken, _)| taken.index(players) != at) {
                let chosen = rest.iter().position(|&tile| suits(tile)).unwrap_or(0);
                known.push((slot, rest.remove(chosen)));
            }
        };
        for slot in (0..5).flat_map(|nth| [Slot::Dora(nth), Slot::Ura(nth)]) {
            fill(slot, &|tile| !named.kinds().contains(tile.indicates(players)));
        }
        for slot in (0..70).map(Slot::Draw).chain((0..4).map(Slot::Replacement)) {
            fill(slot, &|tile| !waits.contains(tile.kind()));
        }
        for nth in 0..52 {
            fill(Slot::Deal { turns: nth % 4, nth: nth / 4 }, &|_| true);
        }
        Wall::stacked(known, &self.rules).unwrap()
    }

    pub fn deal(&self) -> Game {
        let mut events = Vec::new();
        let mut table = Table::at(self.rules, self.position, None, &mut events).unwrap();
        table.deal(&self.wall(), &mut events).unwrap();
        Game { table, events }
    }

    #[track_caller]
    pub fn play(&self, moves: &str) -> Game {
        self.deal().play(moves)
    }
}

/// A round being played. When it ends, the table waits at the next round's position.
#[derive(Clone)]
pub struct Game {
    pub table: Table,
    pub events: Vec<Event>,
}

impl Game {
    /// Makes moves that are separated by commas. If the last one offers a tile, it stays on offer.
    #[track_caller]
    pub fn play(mut self, moves: &str) -> Game {
        let mut answered = false;
        for (seat, action) in moves.split(',').map(parse_move) {
            answered = is_answer(action);
            self = if answered { self } else { self.pass() };
            if let Err(error) = self.table.step(seat, action, &mut self.events) {
                panic!("{error}, after {:?}", self.table.public().moves());
            }
        }
        if answered { self.pass() } else { self }
    }

    /// Lets the tile on offer go, if there is one.
    pub fn pass(mut self) -> Game {
        while self.table.public().offer().is_some() {
            let seat = self.table.asked().first().unwrap();
            self.table.step(seat, Action::Pass, &mut self.events).unwrap();
        }
        self
    }

    /// Everyone discards what they draw, until a seat has drawn and `left` tiles remain.
    pub fn idle_until(mut self, left: usize) -> Game {
        self = self.pass();
        while self.table.public().tiles_left() > left {
            assert!(!self.table.asked().is_empty(), "the round ended early");
            self = self.idle();
        }
        self
    }

    fn idle(mut self) -> Game {
        let view = self.table.next_view().unwrap();
        self.table.step(view.seat(), view.default_action().unwrap(), &mut self.events).unwrap();
        self.pass()
    }

    /// Everyone discards what they draw, until the wall has run out.
    pub fn run_out(self) -> Game {
        self.idle_until(0).idle()
    }

    /// A tracker that has seen every hand, and the first `count` events.
    pub fn tracker(&self, count: usize) -> Tracker {
        let mut tracker = Tracker::new(*self.table.public().rules());
        self.events[..count].iter().for_each(|event| tracker.apply(event).unwrap());
        tracker
    }

    /// Whether the table takes a move. One that it refuses must change nothing.
    pub fn attempt(&self, text: &str) -> Result<(), Reason> {
        let ((seat, action), mut table, mut events) = (parse_move(text), self.table, Vec::new());
        let result = table.step(seat, action, &mut events);
        assert!(result.is_ok() || (table == self.table && events.is_empty()));
        result.map_err(|error| error.reason)
    }

    /// Whether a move is a legal answer to the last tile offered. A table moves on at once if
    /// nobody can take a tile, so the reason comes from a tracker.
    pub fn answer(&self, text: &str) -> Result<(), Reason> {
        let offers = |event: &Event| {
            matches!(event, Event::Discard { .. } | Event::Meld { .. } | Event::Kita { .. })
        };
        let tracker = self.tracker(self.events.iter().rposition(offers).unwrap() + 1);
        let (seat, action) = parse_move(text);
        let result = tracker.view(seat).unwrap().check(action).map_err(|error| error.reason);
        assert_eq!(result.is_ok(), self.attempt(text).is_ok());
        result
    }

    pub fn wins(&self) -> Vec<Win> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Win(win) = event { Some(*win) } else { None })
            .collect()
    }

    /// The yaku of the only win.
    pub fn yaku(&self) -> String {
        let [win] = self.wins()[..] else { panic!("not one win: {:?}", self.events) };
        names(&win.hand.unwrap().score)
    }

    pub fn draw(&self) -> Option<DrawReason> {
        self.events.iter().find_map(|event| {
            if let Event::Ryukyoku(draw) = event { Some(draw.reason) } else { None }
        })
    }

    /// The payments of the round's results, summed.
    pub fn deltas(&self) -> [i32; 4] {
        let paid = |seat: Seat, event: &Event| match event {
            Event::Win(Win { deltas, .. }) | Event::Ryukyoku(Ryukyoku { deltas, .. }) => {
                deltas[seat].0
            }
            _ => 0,
        };
        Seat::ALL.map(|seat| self.events.iter().map(|event| paid(seat, event)).sum())
    }

    pub fn scores(&self) -> [i32; 4] {
        self.table.public().position().scores.0.map(|score| score.0)
    }

    /// The next round, like `East 2, 0 honba`, or `over`.
    pub fn next(&self) -> String {
        assert!(self.table.asked().is_empty(), "the round is still being played");
        if self.table.is_over() {
            "over".into()
        } else {
            self.table.public().position().to_string()
        }
    }

    /// The sorts of event since the deal, in order.
    pub fn course(&self) -> String {
        let sort = |event: &Event| {
            format!("{event:?}").chars().take_while(char::is_ascii_alphabetic).collect()
        };
        self.events[2..].iter().map(sort).collect::<Vec<String>>().join(" ")
    }
}

/// The names of a score's yaku, with the number of each sort of dora.
pub fn names(score: &Score) -> String {
    let name = |(yaku, han): (Yaku, u8)| match yaku {
        Yaku::Dora | Yaku::RedFive | Yaku::UraDora | Yaku::Kita => format!("{yaku}:{han}"),
        _ => yaku.to_string(),
    };
    score.yaku().map(name).collect::<Vec<_>>().join(" ")
}
