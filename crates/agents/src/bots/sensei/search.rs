//! The value of a hand that is near tenpai, by following every useful draw to a scored win.
//!
//! Each hand gets two values: as it stands, and as if it were open. A call is then a useful draw
//! that comes more often and leads to the open value, so calls add no hands to the search.

use foldhash::HashMap;
use shiai_odds::centrality;
use shiai_riichi::{
    Declared, Efficiency, Hand, Kind, KindSet, Players, Score, Situation, Tile, Yaku, score,
};

use super::clock::{Curve, Finish, better};
use super::outlook::Outlook;

/// The highest shanten that is searched.
pub(super) const DEPTH: i8 = 2;

/// How readily opponents discard a tile, by its centrality.
const DISCARDED: [f32; 6] = [1.45, 1.3, 1.1, 0.9, 0.8, 0.8];

#[derive(Clone, Copy, Default)]
pub(super) struct Values {
    /// With the melds that it has; a closed hand declares riichi if that gains.
    pub as_is: Curve,
    pub opened: Curve,
}

impl Values {
    fn raise(&mut self, other: &Values) {
        *self = Values {
            as_is: better(&self.as_is, &other.as_is),
            opened: better(&self.opened, &other.opened),
        };
    }
}

/// A tenpai hand's chances, for each way to play it.
#[derive(Default)]
pub(super) struct Finishes {
    pub silent: Finish,
    pub riichi: Finish,
    opened: Finish,
}

pub(super) struct Search<'a> {
    outlook: &'a Outlook<'a>,
    known: HashMap<Hand, Values>,
}

impl<'a> Search<'a> {
    pub fn new(outlook: &'a Outlook<'a>) -> Search<'a> {
        Search { outlook, known: HashMap::default() }
    }

    /// The values of a hand of 3n + 1 tiles.
    pub fn values(&mut self, hand: &Hand) -> Values {
        if let Some(values) = self.known.get(hand) {
            return *values;
        }
        let (outlook, clock) = (self.outlook, self.outlook.clock);
        let prospect = hand.prospect(outlook.players());
        let values = if prospect.shanten > 0 {
            self.advancing(hand, prospect.useful, prospect.shanten)
        } else {
            let finishes = self.finishes(hand, prospect.useful);
            let opened = clock.waiting(finishes.opened);
            let as_is = if outlook.open {
                opened
            } else {
                better(&clock.waiting(finishes.silent), &clock.in_riichi(finishes.riichi))
            };
            Values { as_is, opened }
        };
        self.known.insert(*hand, values);
        values
    }

    /// The tiles that are still unseen once the search has drawn its way to `hand`.
    fn unseen(&self, hand: &Hand) -> Hand {
        self.outlook.board.unseen.minus(&hand.minus(&self.outlook.tiles))
    }

    fn advancing(&mut self, hand: &Hand, useful: KindSet, shanten: i8) -> Values {
        let (outlook, unseen) = (self.outlook, self.unseen(hand));
        // For each useful kind: the chance to draw it, the chance to call it, and where it leads.
        let mut steps = Vec::<(f32, f32, Values)>::with_capacity(useful.len());
        for kind in useful & unseen.kinds() {
            let drawn = hand.with(Tile::new(kind, !unseen.contains(kind.into())));
            let mut best = Values::default();
            for discard in Efficiency::new(&drawn, outlook.players()).best_discards() {
                best.raise(
                    &self.values(
                        &drawn.without(Tile::new(discard, !drawn.contains(discard.into()))),
                    ),
                );
            }
            let rate = unseen.count(kind) as f32 * outlook.draw_chance;
            steps.push((
                rate,
                rate * self.callers(hand, kind, shanten)
                    * outlook.style.call_supply
                    * DISCARDED[centrality(kind)],
                best,
            ));
        }
        let opened = outlook
            .clock
            .advancing(steps.iter().map(|(draw, call, next)| (draw + call, &next.opened)));
        if outlook.open {
            return Values { as_is: opened, opened };
        }
        let calls =
            steps.iter().filter(|step| step.1 > 0.0).map(|(_, call, next)| (*call, &next.opened));
        Values {
            as_is: outlook
                .clock
                .advancing(steps.iter().map(|(draw, _, next)| (*draw, &next.as_is)).chain(calls)),
            opened,
        }
    }

    /// How many opponents' discards of this kind could be called to lower the shanten.
    fn callers(&self, hand: &Hand, kind: Kind, shanten: i8) -> f32 {
        let players = self.outlook.players();
        let advances =
            |[a, b]: [Kind; 2]| hand.without(a.into()).without(b.into()).shanten(players) < shanten;
        let partners =
            shiai_riichi::ChiPlace::ALL.into_iter().filter_map(|place| place.partners(kind));
        let mut chis = partners.filter(|own| {
            players == Players::Four && own.iter().all(|&own| hand.kinds().contains(own))
        });
        if hand.at_least(2).contains(kind) && advances([kind; 2]) {
            (players.count() - 1) as f32
        } else {
            f32::from(u8::from(chis.any(advances)))
        }
    }

    pub fn finishes(&self, hand: &Hand, waits: KindSet) -> Finishes {
        let (outlook, unseen) = (self.outlook, self.unseen(hand));
        let (public, stakes, style) = (outlook.board.public, outlook.stakes, outlook.style);
        let furiten =
            waits.meets(public.discarded(outlook.board.seat) | outlook.tiles.minus(hand).kinds());
        // One scoring, as a ron in riichi, stands for every way to win.
        let situation = Situation { riichi: Declared::Riichi, ..outlook.situation };
        let mut finishes = Finishes::default();
        for kind in waits & unseen.kinds() {
            let Ok(win) = score(hand, &outlook.melds, kind.into(), &situation, public.rules())
            else {
                continue;
            };
            let draw = unseen.count(kind) as f32 * outlook.draw_chance;
            let ron = if furiten {
                0.0
            } else {
                draw * DISCARDED[centrality(kind)] * (public.players().count() - 1) as f32 / 3.0
            };
            let (dora, open_han) = split_han(&win, public.rules().open_tanyao, outlook.open);
            if open_han > 0 {
                let fu = if outlook.open { win.fu } else { 30 };
                finishes
                    .opened
                    .add(draw + ron * style.silent_rons, stakes.win(open_han + dora, fu));
            }
            if !outlook.open {
                // A self-draw adds a han, and loses the 10 fu of a closed ron.
                let (han, fu, tsumo_fu) = (
                    win.han.max(1),
                    win.fu,
                    if win.fu == 25 { 25 } else { win.fu.saturating_sub(10) },
                );
                let (silent_han, has_yaku) =
                    (if win.yakuman > 0 { han } else { han - 1 }, han > 1 + dora);
                finishes.silent.add(draw, stakes.win(silent_han + 1, tsumo_fu));
                finishes.silent.add(
                    if has_yaku { ron * style.silent_rons } else { 0.0 },
                    stakes.win(silent_han, fu),
                );
                finishes.riichi.add(draw, stakes.riichi_win(han + 1, tsumo_fu));
                finishes.riichi.add(ron * style.riichi_rons, stakes.riichi_win(han, fu));
            }
        }
        finishes
    }
}

/// A win's dora, and the han of its yaku if the hand were open.
fn split_han(win: &Score, open_tanyao: bool, is_open: bool) -> (u8, u8) {
    win.yaku().fold((0, 0), |(dora, yaku_han), (yaku, han)| match yaku {
        Yaku::Dora | Yaku::RedFive | Yaku::Kita => (dora + han, yaku_han),
        Yaku::Tanyao if !open_tanyao => (dora, yaku_han),
        // The search takes called triplets for concealed ones.
        Yaku::Sanankou if !is_open => (dora, yaku_han),
        Yaku::Suuankou | Yaku::SuuankouTanki => (dora, yaku_han + Yaku::Toitoi.han(true)),
        _ => (dora, yaku_han + yaku.han(true)),
    })
}
