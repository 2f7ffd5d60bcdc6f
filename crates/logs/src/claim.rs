//! The results that a log states, for the engine to confirm.

use std::fmt;

use shiai_riichi::{
    DrawReason, Indicators, Limit, Meld, PerSeat, Points, Seat, SeatSet, Tile, Tiles, Yaku, mpsz,
};

/// Something that a log states about an event, and that the engine works out for itself. Each
/// format makes the claims that it has the data for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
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
    /// The same from a format that does not tell the dragons apart, nor the waits of a yakuman.
    /// [`Claim::yaku_families`] makes it.
    YakuFamilies(Vec<(Yaku, u8)>),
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
    /// The claim of these yaku, with those that give no han left out.
    pub fn yaku(list: impl IntoIterator<Item = (Yaku, u8)>) -> Claim {
        let mut list: Vec<_> = list.into_iter().filter(|&(_, han)| han > 0).collect();
        list.sort_unstable();
        Claim::Yaku(list)
    }

    /// The same from a list that counts the winner's `kita` among the dora, as Tenhou does.
    pub fn yaku_with_kita_as_dora(list: Vec<(Yaku, u8)>, kita: u8) -> Claim {
        Claim::yaku(list.into_iter().flat_map(|(yaku, han)| {
            let kita = if yaku == Yaku::Dora { han.min(kita) } else { 0 };
            [(yaku, han - kita), (Yaku::Kita, kita)]
        }))
    }

    /// The claim of these yaku, with each dragon as white, kita as dora, and each yakuman in its
    /// plain form.
    pub fn yaku_families(list: impl IntoIterator<Item = (Yaku, u8)>) -> Claim {
        let mut families = std::collections::BTreeMap::<Yaku, u8>::new();
        for (yaku, han) in list.into_iter().filter(|&(_, han)| han > 0) {
            let family = match yaku {
                Yaku::Hatsu | Yaku::Chun => Yaku::Haku,
                Yaku::Kita => Yaku::Dora,
                Yaku::JunseiChuuren => Yaku::Chuuren,
                Yaku::SuuankouTanki => Yaku::Suuankou,
                Yaku::Kokushi13 => Yaku::Kokushi,
                other => other,
            };
            let sum = families.entry(family).or_default();
            *sum = if family.is_yakuman() { 13 } else { sum.saturating_add(han) };
        }
        Claim::YakuFamilies(families.into_iter().collect())
    }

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
            Claim::Yaku(_) | Claim::YakuFamilies(_) => "yaku",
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
            Claim::Yaku(list) | Claim::YakuFamilies(list) => f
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
