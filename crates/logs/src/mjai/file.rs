//! A file of MJAI as records.

use shiai_riichi::{Length, Position, Preset, Rules};

use super::line::Line;
use super::quick;
use super::state::Reader;
use crate::error::Place;
use crate::json;
use crate::record::{Entry, Extent, Header, Record, rounds};

/// Reads the games of a log: one event a line, one array of them, or an array a line. After damage,
/// reading goes on with the next game.
pub(crate) fn parse(text: &str) -> Vec<Record> {
    let by_line = !text.trim_start().starts_with('[');
    let mut games = Games { records: Vec::new(), reader: Reader::default(), entries: Vec::new() };
    games.entries.reserve(text.len().min(1 << 17) / 40);
    let (mut rest, mut line, mut objects) = (text, 1, 0);
    loop {
        let gap = rest.bytes().take_while(|byte| json::is_between_values(char::from(*byte)));
        let gap = gap.inspect(|&byte| line += usize::from(byte == b'\n')).count();
        rest = &rest[gap..];
        if rest.is_empty() {
            games.finish(None);
            return games.records;
        }
        objects += 1;
        let number = if by_line { line } else { objects };
        if !games.reader.broken_off
            && let Some((event, len)) = quick::draw_or_discard(rest, games.reader.players())
        {
            games.reader.push(Entry::new(event, number, Vec::new()), &mut games.entries);
            rest = &rest[len..];
            continue;
        }
        let len = games.read(rest, number).unwrap_or_else(|cause| {
            games.finish(Some((number, cause)));
            if by_line { next_game(rest) } else { rest.len() }
        });
        line += rest.as_bytes()[..len].iter().filter(|&&byte| byte == b'\n').count();
        rest = &rest[len..];
    }
}

/// Where the next line with `start_game` begins, or else the end of the text.
fn next_game(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    first + lines.take_while(|line| !line.contains("\"start_game\"")).map(str::len).sum::<usize>()
}

struct Games {
    records: Vec<Record>,
    /// The game being read.
    reader: Reader,
    entries: Vec<Entry>,
}

impl Games {
    /// Reads the object that `text` begins with, and returns its length.
    fn read(&mut self, text: &str, number: usize) -> Result<usize, String> {
        let (line, len) = json::first::<Line>(text)?;
        if line.kind == "start_game" {
            self.finish(None);
        }
        self.reader.read(line, number, &mut self.entries).map(|()| len)
    }

    fn finish(&mut self, damage: Option<(usize, String)>) {
        let mut reader = std::mem::take(&mut self.reader);
        match self.entries.last() {
            None if damage.is_none() => return,
            Some(last) if damage.is_none() => {
                reader.order.close_round(last.number, &mut self.entries)
            }
            _ => {}
        }
        let entries = std::mem::take(&mut self.entries);
        let rounds: Vec<Position> = rounds(&entries).collect();
        let (players, mut game) = (reader.players(), reader.game);
        game.names.truncate(players.count());
        let mut record = Record {
            header: Header {
                rules: game.rules.unwrap_or_default(),
                names: game.names,
                seed: game.seed,
                secret: game.secret,
            },
            possible_rules: Vec::new(),
            entries,
            extent: match (reader.broken_off, reader.strict) {
                (true, _) => Extent::BrokenOff,
                (false, true) => Extent::Whole,
                (false, false) => Extent::Excerpt,
            },
            damage: damage
                .map(|(event, cause)| (Place { round: rounds.last().copied(), event }, cause)),
        };
        if game.rules.is_none() {
            let opening = Rules::default().opening();
            let lengths: &[Length] = match (&game.length, &rounds[..]) {
                (Some(length), _) => std::slice::from_ref(length),
                (None, [only]) if (only.round, only.honba) == (opening.round, 0) => {
                    &[Length::Half, Length::Single]
                }
                (None, _) => &[Length::Half, Length::East],
            };
            let presets =
                game.preset.map_or(vec![Preset::Tenhou, Preset::Mjsoul], |preset| vec![preset]);
            record.guess_rules(players, &presets, lengths);
        }
        self.records.push(record);
    }
}
