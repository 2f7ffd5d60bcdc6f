//! The JSON of tenhou.net/6, which converters from Mahjong Soul write too.

mod moves;
mod results;
mod round;
mod turns;

use serde::Deserialize;
use serde_json::value::RawValue;
use shiai_riichi::{
    Deal, Event, Length, PerSeat, Players, Points, Position, Preset, Round, Rules, Tiles,
};

use crate::claim::Claim;
use crate::error::{LogError, Place};
use crate::order::Order;
use crate::record::{Entry, Extent, Record};
use crate::tenhou::learn_from_result;
use crate::{json, values};
use moves::Hands;
use round::RoundJson;

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    log: Vec<&'a RawValue>,
    #[serde(default)]
    name: Vec<String>,
    #[serde(default)]
    rule: Rule,
    #[serde(default)]
    lobby: u32,
    /// Each seat's final score and points.
    sc: Option<Vec<f64>>,
}

#[derive(Clone, Default, Deserialize, PartialEq)]
struct Rule {
    #[serde(default)]
    disp: String,
}

/// Reads the games of one or more objects. Objects that go on from one another are one game.
pub(crate) fn parse(text: &str) -> Result<Vec<Record>, LogError> {
    let (mut records, mut game) = (Vec::new(), None::<Game>);
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(json::is_between_values);
        if rest.is_empty() {
            break;
        }
        let (document, len) = match json::first::<Document>(rest) {
            Ok(found) => found,
            Err(cause) => {
                let line = 1 + text[..text.len() - rest.len()].matches('\n').count();
                let place = Place { round: None, event: line };
                let game = game.as_mut().ok_or_else(|| place.error(&cause))?;
                game.record.damage = Some((place, cause));
                break;
            }
        };
        rest = &rest[len..];
        for round in &document.log {
            let round = RoundJson::read(round);
            let goes_on = |game: &Game| {
                (&game.record.header.names, &game.rule) == (&document.name, &document.rule)
                    && round.as_ref().map_or(true, |round| game.may_go_on_with(&round.position))
            };
            // Final scores say that the object's rounds are all of one game.
            let same_object = document.sc.is_some()
                && game.as_ref().is_some_and(|game| game.object == rest.len());
            records.extend(game.take_if(|game| !same_object && !goes_on(game)).map(Game::finish));
            let game = game.get_or_insert_with(|| Game::new(&document));
            game.object = rest.len();
            if game.record.damage.is_none()
                && let Err(cause) = round.and_then(|round| game.play(&round))
            {
                game.record.damage = Some((game.place, cause));
            }
        }
        if let Some((mut game, scores)) =
            document.sc.as_ref().and_then(|sc| Some((game.take()?, sc)))
        {
            game.end(scores);
            records.push(game.finish());
        }
    }
    records.extend(game.map(Game::finish));
    Ok(records)
}

/// A game being read.
struct Game {
    record: Record,
    rule: Rule,
    private_lobby: bool,
    players: Option<Players>,
    order: Order,
    place: Place,
    /// Tells apart the objects that rounds come from.
    object: usize,
    /// The final scores and points.
    result: Option<[PerSeat<Points>; 2]>,
}

impl Game {
    fn new(document: &Document) -> Game {
        Game {
            record: Record::new(Rules::default(), document.name.clone(), Extent::Excerpt),
            rule: document.rule.clone(),
            private_lobby: document.lobby != 0,
            players: None,
            order: Order::default(),
            place: Place { round: None, event: 1 },
            object: 0,
            result: None,
        }
    }

    /// Whether a round could be this game's next. A file may hold rounds picked from anywhere.
    fn may_go_on_with(&self, next: &Position) -> bool {
        let Some((last, players)) = self.place.round.zip(self.players) else { return true };
        let fresh = (next.round, next.honba) == (Round::default(), 0);
        let follows = next.round == last.round || Some(next.round) == last.round.next(players);
        !fresh && (follows || self.record.damage.is_some())
    }

    fn push(&mut self, mut entry: Entry) {
        entry.number = self.place.event;
        self.order.push(entry, &mut self.record.entries);
        self.place.event += 1;
    }

    fn play(&mut self, round: &RoundJson) -> Result<(), String> {
        self.place = Place { round: Some(round.position), event: 1 };
        if *self.players.get_or_insert(round.players) != round.players {
            return Err("the number of players changes".into());
        }
        let hands = Hands::read(round)?;
        let dealt = PerSeat::from_fn(round.players, |seat| {
            Tiles::new(&hands.dealt[seat]).unwrap_or_default()
        });
        let (&indicator, later) = round.dora.split_first().ok_or("there is no dora indicator")?;
        let deal = Deal { position: round.position, indicator, hands: dealt };
        self.push(Entry::new(Event::StartRound(deal), 0, Vec::new()));

        let (events, complete) = turns::in_order(&hands, round);
        let (mut later, mut kita) = (later.iter(), PerSeat::<u8>::default());
        for event in events {
            self.push(Entry::new(event, 0, Vec::new()));
            match event {
                Event::Meld { meld, .. } if meld.is_kan() => {
                    later.next().into_iter().for_each(|&indicator| {
                        self.push(Entry::new(Event::Dora { indicator }, 0, Vec::new()))
                    });
                }
                Event::Kita { seat } => kita[seat] += 1,
                _ => {}
            }
        }
        if !complete {
            return Err("the seats' draws and discards fit no order of turns".into());
        }
        results::read(round, kita, &self.order)?.into_iter().for_each(|entry| self.push(entry));
        self.order.close_round(self.place.event - 1, &mut self.record.entries);
        Ok(())
    }

    fn end(&mut self, pairs: &[f64]) {
        let column = |offset: usize, unit: f64| {
            let points: Vec<Points> = pairs
                .iter()
                .skip(offset)
                .step_by(2)
                .map(|value| Points((value * unit).round() as i32))
                .collect();
            values::per_seat(&points, self.players.unwrap_or_default())
                .map_err(|cause| format!("sc: {cause}"))
        };
        match column(0, 1.0).and_then(|scores| Ok([scores, column(1, 1000.0)?])) {
            _ if self.record.damage.is_some() => {}
            Ok([scores, points]) => {
                self.result = Some([scores, points]);
                let claims = vec![Claim::Scores(scores), Claim::FinalPoints(points)];
                self.push(Entry::new(Event::EndGame(None), 0, claims));
            }
            Err(cause) => self.record.damage = Some((self.place, cause)),
        }
    }

    fn finish(mut self) -> Record {
        let (lobby, players) = (self.rule.disp.as_str(), self.players.unwrap_or_default());
        let says = |words: &[&str]| words.iter().any(|word| lobby.contains(word));
        let tenhou = lobby.trim_start_matches(['三', '四']).starts_with(['般', '上', '特', '鳳']);
        let presets: &[Preset] = match () {
            () if says(&["の間", "Room", "友人", "Friendly"]) => &[Preset::Mjsoul],
            () if tenhou => &[Preset::Tenhou],
            () => &[Preset::Tenhou, Preset::Mjsoul],
        };
        let lengths: &[Length] = match (says(&["南", "South"]), says(&["東", "East"])) {
            (true, false) => &[Length::Half],
            (false, true) => &[Length::East],
            _ => &[Length::Half, Length::East],
        };
        self.record.header.names.truncate(players.count());
        self.record.guess_rules(players, presets, lengths);
        let mut guesses = std::mem::take(&mut self.record.possible_rules);
        for rules in &mut guesses {
            rules.open_tanyao = !tenhou || says(&["喰"]);
            if let Some([scores, points]) = self.result.filter(|_| rules.oka) {
                learn_from_result(rules, self.private_lobby, scores, points);
            }
        }
        self.record.set_rules(guesses);
        self.record
    }
}
