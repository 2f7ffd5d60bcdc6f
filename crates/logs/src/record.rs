//! A game as a log states it, whatever the format.

use std::fmt;

use shiai_riichi::{
    DrawReason, Event, Indicators, Limit, Meld, PerSeat, Points, Rules, Seat, SeatSet, Tile, Tiles,
    Yaku, mpsz,
};

/// What a log says about a game as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The rules that it was played by.
    pub rules: Rules,
    /// The players' names by seat; empty if they are not known.
    pub names: Vec<String>,
    /// The seed of its walls, if they came from [`Wall::seeded`](shiai_riichi::Wall::seeded).
    pub seed: Option<u64>,
}

/// One game as a log states it. Nothing in it is checked against the rules yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The rules, names and seed.
    pub header: Header,
    /// The events, from [`Event::StartGame`] on. Each round's results end with [`Event::EndRound`].
    pub entries: Vec<Entry>,
    /// Whether the log may stop between two rounds of a game that is not over.
    pub may_be_unfinished: bool,
}

/// One event of a [`Record`].
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The event. Of a result, verification takes only who won from whom; the rest is in `claims`.
    pub event: Event,
    /// Its number in the file; see [`Place::event`](crate::Place::event).
    pub number: usize,
    /// What the log states about it.
    pub claims: Vec<Claim>,
}

/// Something that a log states about an event, and that the engine works out for itself. Each
/// format makes the claims that it has the data for.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// The scores before the event.
    ScoresBefore(PerSeat<Points>),
    /// The scores after the event.
    Scores(PerSeat<Points>),
    /// The changes of score.
    Deltas(PerSeat<Points>),
    /// The honba before the event.
    Honba(u16),
    /// The riichi sticks before the event.
    Sticks(u16),
    /// The dora indicators.
    Dora(Indicators),
    /// The ura-dora indicators.
    Ura(Indicators),
    /// The winning tile.
    WinningTile(Tile),
    /// The winner's concealed tiles, without the winning one.
    Hand(Tiles),
    /// The winner's melds, in the order made.
    Melds(Vec<Meld>),
    /// The winner's north tiles.
    Kita(u8),
    /// Each yaku and sort of dora that gives han, by rising id.
    Yaku(Vec<(Yaku, u8)>),
    /// The han.
    Han(u8),
    /// The fu.
    Fu(u8),
    /// The hand's points, before honba and sticks.
    Points(Points),
    /// The cap that the hand reaches.
    Limit(Option<Limit>),
    /// The seat that is liable for a yakuman.
    Liable(Option<Seat>),
    /// Why the round has no winner.
    Reason(DrawReason),
    /// The hands shown at a draw.
    Shown(PerSeat<Tiles>),
    /// The seats that are tenpai when the wall runs out.
    Tenpai(SeatSet),
    /// The final places.
    Ranks(PerSeat<u8>),
    /// The final points, with uma and oka.
    FinalPoints(PerSeat<Points>),
}

impl Claim {
    /// What the claim is about.
    pub fn subject(&self) -> &'static str {
        match self {
            Claim::ScoresBefore(_) => "scores before",
            Claim::Scores(_) => "scores",
            Claim::Deltas(_) => "payments",
            Claim::Honba(_) => "honba",
            Claim::Sticks(_) => "riichi sticks",
            Claim::Dora(_) => "dora indicators",
            Claim::Ura(_) => "ura-dora indicators",
            Claim::WinningTile(_) => "winning tile",
            Claim::Hand(_) => "hand",
            Claim::Melds(_) => "melds",
            Claim::Kita(_) => "kita",
            Claim::Yaku(_) => "yaku",
            Claim::Han(_) => "han",
            Claim::Fu(_) => "fu",
            Claim::Points(_) => "points",
            Claim::Limit(_) => "limit",
            Claim::Liable(_) => "liable seat",
            Claim::Reason(_) => "reason",
            Claim::Shown(_) => "hands shown",
            Claim::Tenpai(_) => "tenpai seats",
            Claim::Ranks(_) => "ranks",
            Claim::FinalPoints(_) => "final points",
        }
    }
}

/// Prints the claimed value alone.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Claim::ScoresBefore(points)
            | Claim::Scores(points)
            | Claim::Deltas(points)
            | Claim::FinalPoints(points) => {
                write!(f, "{:?}", points.0)
            }
            Claim::Honba(count) | Claim::Sticks(count) => write!(f, "{count}"),
            Claim::Kita(count) | Claim::Han(count) | Claim::Fu(count) => write!(f, "{count}"),
            Claim::Dora(tiles) | Claim::Ura(tiles) => write!(f, "[{}]", mpsz(*tiles)),
            Claim::WinningTile(tile) => write!(f, "{tile}"),
            Claim::Hand(tiles) => write!(f, "{tiles}"),
            Claim::Melds(melds) => write!(f, "{melds:?}"),
            Claim::Yaku(list) => f
                .debug_list()
                .entries(
                    list.iter().map(|(yaku, han)| fmt::from_fn(move |f| write!(f, "{yaku} {han}"))),
                )
                .finish(),
            Claim::Points(points) => write!(f, "{points}"),
            Claim::Limit(Some(limit)) => write!(f, "{limit}"),
            Claim::Liable(Some(seat)) => write!(f, "{seat}"),
            Claim::Limit(None) | Claim::Liable(None) => write!(f, "none"),
            Claim::Reason(reason) => write!(f, "{reason}"),
            Claim::Shown(hands) => write!(f, "{:?}", hands.0.map(|hand| hand.to_string())),
            Claim::Tenpai(seats) => write!(f, "{seats:?}"),
            Claim::Ranks(ranks) => write!(f, "{:?}", ranks.0),
        }
    }
}
