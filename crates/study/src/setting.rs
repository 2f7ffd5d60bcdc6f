//! Odds for a hand with no game around it: the mean over many tables that are made up to fit it.

use std::iter::repeat_n;

use anyhow::{Result, ensure};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use shiai_odds::{DiscardOdds, Odds, centrality};
use shiai_riichi::{
    Deal, Declared, Event, Hand, Kind, KindSet, Meld, PerSeat, Position, Round, Rules, Seat, Tile,
    Tiles, Tracker, Wall,
};

use crate::Study;

const TABLES: u64 = 48;
/// How likely a tile that is hardly ever discarded is, against a usual one.
const SHUNNED: f32 = 0.001;

/// What is known of the table besides the hand.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// Which of the seat's turns it is, from 1. More pass if the melds or the river need them.
    pub turn: usize,
    /// The discards of an opponent who declared riichi with the last of them; empty for none.
    pub riichi_river: &'a [Tile],
}

impl Study<'_> {
    /// The odds of each discard of a 14-tile hand; none for other hands. What the setting leaves
    /// open is filled with usual discards, so that [`DiscardOdds::deal_in_to`] has no meaning.
    pub fn odds(&self, setting: Setting) -> Result<Vec<DiscardOdds>> {
        let players = self.rules.players();
        let kans = self.holding.melds.iter().filter(|meld| meld.is_kan()).count();
        let draws = Wall::draws(players) - kans - usize::from(self.situation.kita);
        let own = (draws - self.situation.seat_wind as usize).div_ceil(players.count());
        let (river, turns) =
            (setting.riichi_river, own.min(Wall::draws(players) / players.count()));
        ensure!((1..=turns).contains(&setting.turn), "the turn must be from 1 to {turns}");
        ensure!(river.len() < turns - 1, "a riichi comes by the discard number {}", turns - 2);
        let mut pool = self.unseen;
        for &tile in river {
            ensure!(pool.contains(tile), "no {tile} is left for the opponent to have discarded");
            pool = pool.without(tile);
        }
        if self.holding.size() != 14 {
            return Ok(Vec::new());
        }

        let staged = |rules, pool| -> Vec<Odds> {
            let stage = |seed| Stage::new(self, rules, pool, seed)?.play(setting);
            (0..TABLES).filter_map(stage).collect()
        };
        let mut tables = staged(self.rules, pool);
        if tables.is_empty() {
            // Four plain fives, as in a kan written [5555p], fit only a table without red ones.
            let plain = pool.iter().map(|tile| Tile::plain(tile.kind()));
            tables = staged(Rules { red_fives: false, ..self.rules }, plain.collect());
            let held: Hand = self.holding.all_tiles().collect();
            ensure!(
                !tables.is_empty() || !held.plain(4).meets(KindSet::FIVES),
                "where some five is red, one of any four is; write it as 0, as in [0555p]"
            );
        }
        let mean = |index: usize, pick: &dyn Fn(&DiscardOdds) -> f32| {
            tables.iter().map(|odds| pick(&odds.discards[index])).sum::<f32>() / tables.len() as f32
        };
        let tiles = tables.first().into_iter().flat_map(|odds| odds.discards).map(|odds| odds.tile);
        let odds = tiles.enumerate().map(|(index, tile)| {
            let deal_in = mean(index, &|odds| odds.deal_in);
            let loss =
                mean(index, &|odds| odds.deal_in * odds.loss) / deal_in.max(f32::MIN_POSITIVE);
            let (win, value) = (mean(index, &|odds| odds.win), mean(index, &|odds| odds.value));
            DiscardOdds { tile, win, value, deal_in, loss, deal_in_to: PerSeat::default() }
        });
        Ok(odds.collect())
    }
}

/// One made-up round, played as far as the seat's discard. Each step gives `None` if it happens to
/// be impossible, as after four equal winds.
struct Stage<'a> {
    study: &'a Study<'a>,
    tracker: Tracker,
    me: Seat,
    random: Xoshiro256PlusPlus,
    /// The tiles that nobody is known to have.
    pool: Hand,
    /// The tiles that the seat still has to get, last first.
    wanted: Vec<Tile>,
    /// What it discards after each chi or pon.
    spares: Vec<Tile>,
    indicators: std::slice::Iter<'a, Tile>,
}

impl<'a> Stage<'a> {
    fn new(study: &'a Study<'a>, rules: Rules, pool: Hand, seed: u64) -> Option<Stage<'a>> {
        let rules = Rules {
            kuikae_forbidden: false,
            dealer_first_discard_is_tedashi: false,
            bust: false,
            ..rules
        };
        let situation = &study.situation;
        let me = rules.players().seats().into_iter().nth(situation.seat_wind as usize)?;
        let (tracker, random) = (Tracker::new(rules), Xoshiro256PlusPlus::seed_from_u64(seed));
        let indicators = situation.dora.iter();
        let mut stage = Stage {
            study,
            tracker,
            me,
            random,
            pool,
            wanted: Vec::new(),
            spares: Vec::new(),
            indicators,
        };
        for meld in &study.holding.melds {
            let spare = if meld.is_kan() { None } else { Some(stage.any_tile(true)?) };
            stage.wanted.extend(meld.taken().iter().copied().chain(spare));
            stage.spares.splice(..0, spare);
        }
        stage.wanted.extend(
            repeat_n(Tile::plain(Kind::NORTH), situation.kita.into())
                .chain(study.holding.tiles.iter().copied()),
        );
        let mut hands = PerSeat::default();
        hands[me] = Tiles::new(stage.wanted.drain(..13).as_slice())?;
        stage.wanted.reverse();

        let position = Position {
            round: Round { wind: situation.round_wind, ..Round::default() },
            ..rules.opening()
        };
        let indicator = stage.indicator()?;
        stage.apply(Event::StartRound(Deal { position, indicator, hands }))?;
        Some(stage)
    }

    fn apply(&mut self, event: Event) -> Option<()> {
        self.tracker.apply(&event).ok()
    }

    /// A tile that someone might discard now: from the outside at first, and later from anywhere.
    /// The seat's `own` are far from its hand, so that they do not make it furiten.
    fn any_tile(&mut self, own: bool) -> Option<Tile> {
        let held = self.study.holding.concealed().kinds();
        let near = (held | held.shifted(1) | held.shifted(-1)).when(own);
        let early = self.tracker.public().tiles_left() as f32
            / Wall::draws(self.study.rules.players()) as f32;
        let mut weights = Vec::with_capacity(Kind::COUNT + 3);
        for kind in self.pool.kinds() {
            let usual = 1.0 / (1.0 + 3.0 * early * early * centrality(kind) as f32);
            let has_red = self.pool.reds().contains(kind);
            if has_red {
                weights.push((Tile::new(kind, true), SHUNNED * usual));
            }
            let copies = (self.pool.count(kind) - usize::from(has_red)) as f32;
            let each = if near.contains(kind) { SHUNNED * usual } else { usual };
            weights.push((Tile::plain(kind), copies * each));
        }
        let mut left = weights.iter().map(|(_, weight)| weight).sum::<f32>()
            * (self.random.next_u32() as f32 / u32::MAX as f32);
        let (tile, _) = weights.into_iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        })?;
        self.pool = self.pool.without(tile);
        Some(tile)
    }

    fn indicator(&mut self) -> Option<Tile> {
        self.indicators.next().copied().or_else(|| self.any_tile(true))
    }

    fn play(mut self, setting: Setting) -> Option<Odds> {
        let (study, me, players) = (self.study, self.me, self.study.rules.players());
        let (mut melds, mut kita) = (study.holding.melds.iter().peekable(), study.situation.kita);
        let (mut river, mut turn) = (setting.riichi_river.iter(), 0);
        let mut seat = Seat::ALL[0];
        loop {
            if seat != me {
                let call = melds.next_if(|meld| meld.is_open() && players.next(seat) == me);
                let scripted = if seat == players.next(me) { river.next().copied() } else { None };
                let declares = scripted.is_some() && river.len() == 0;
                self.opponent_turn(seat, call.and_then(Meld::called).or(scripted), declares)?;
                if let Some(meld) = call {
                    self.call(Meld::new(meld.kind(), meld.tiles(), seat).ok()?)?;
                    (seat, turn) = (me, turn + 1);
                }
            } else {
                turn += 1;
                while let Some(kan) = melds.next_if(|meld| !meld.is_open()) {
                    self.draw_wanted()?;
                    self.kan(Meld::new(kan.kind(), kan.tiles(), me).ok()?)?;
                }
                for _ in 0..if melds.len() == 0 { std::mem::take(&mut kita) } else { 0 } {
                    self.draw_wanted()?;
                    self.apply(Event::Kita { seat })?;
                }
                if melds.len() == 0 && river.len() == 0 && turn >= setting.turn {
                    break;
                }
                self.draw_and_discard()?;
            }
            seat = players.next(seat);
        }
        self.draw_wanted()?;
        if study.situation.riichi != Declared::Nothing {
            // A hand that cannot declare riichi keeps all its discards.
            self.apply(Event::Riichi { seat });
        }
        Some(Odds::of(&self.tracker.view(me)?))
    }

    fn opponent_turn(&mut self, seat: Seat, tile: Option<Tile>, declares: bool) -> Option<()> {
        let in_riichi = self.tracker.public().riichi().contains(seat);
        let tsumogiri = in_riichi
            || (tile.is_none()
                && self.random.next_u32() % 100 > self.tracker.public().tiles_left() as u32 + 20);
        let tile = tile.or_else(|| self.any_tile(false))?;
        self.apply(Event::Draw { seat, tile: None })?;
        if declares {
            self.apply(Event::Riichi { seat })?;
        }
        self.apply(Event::Discard { seat, tile, tsumogiri })?;
        if declares { self.apply(Event::RiichiAccepted { seat }) } else { Some(()) }
    }

    fn call(&mut self, meld: Meld) -> Option<()> {
        if meld.is_kan() {
            return self.kan(meld).and_then(|()| self.draw_and_discard());
        }
        let (seat, tile) = (self.me, self.spares.pop()?);
        self.apply(Event::Meld { seat, meld })?;
        self.apply(Event::Discard { seat, tile, tsumogiri: false })
    }

    fn kan(&mut self, meld: Meld) -> Option<()> {
        let indicator = self.indicator()?;
        self.apply(Event::Meld { seat: self.me, meld })?;
        self.apply(Event::Dora { indicator })
    }

    fn draw_wanted(&mut self) -> Option<()> {
        let tile = self.wanted.pop();
        self.apply(Event::Draw { seat: self.me, tile })
    }

    fn draw_and_discard(&mut self) -> Option<()> {
        let (seat, tile) = (self.me, self.any_tile(true)?);
        self.apply(Event::Draw { seat, tile: Some(tile) })?;
        self.apply(Event::Discard { seat, tile, tsumogiri: true })
    }
}
