//! The legal actions of a seat, from what that seat knows.

use crate::action::{Action, ActionSet, ChiPlace};
use crate::hand::Hand;
use crate::illegal::{Reason, require};
use crate::kind_set::KindSet;
use crate::meld::{Meld, MeldKind};
use crate::private::Private;
use crate::public::{MoveKind, Phase, Public};
use crate::score::{Score, score};
use crate::seat::{Players, Seat};
use crate::shanten::Distance;
use crate::tile::{Kind, Tile};

/// One seat, with all that the rules may look at to judge its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Player<'a> {
    pub seat: Seat,
    pub public: &'a Public,
    pub private: &'a Private,
}

impl Player<'_> {
    /// Every legal action. It is empty unless the seat has a decision to make.
    pub fn legal(&self) -> ActionSet {
        match self.public.phase() {
            Phase::Claim if self.seat != self.public.turn() && self.wants_offer() => self.claims(),
            _ if self.seat != self.public.turn() => ActionSet::EMPTY,
            Phase::Turn => {
                self.private.drawn().map_or(ActionSet::EMPTY, |drawn| self.after_draw(drawn))
            }
            Phase::RiichiDiscard => self.discards(self.tenpai_discards()),
            Phase::CallDiscard => self.after_call(),
            _ => ActionSet::EMPTY,
        }
    }

    #[inline(always)]
    fn permitted(&self, action: Action) -> bool {
        self.public.permits(self.seat, action).is_ok()
    }

    #[inline]
    fn in_riichi(&self) -> bool {
        self.public.riichi().contains(self.seat)
    }

    /// The discards of tiles of these kinds.
    #[inline(always)]
    fn discards(&self, kinds: KindSet) -> ActionSet {
        let from = |hand: &Hand| ActionSet::discards(hand.plain(1) & kinds, hand.reds() & kinds);
        match self.private.drawn() {
            Some(drawn) if self.public.has_drawn_tile() => {
                from(self.private.hand()).when(!self.in_riichi())
                    | ActionSet::of(Action::Tsumogiri).when(kinds.contains(drawn.kind()))
            }
            _ => from(&self.private.tiles()),
        }
    }

    #[inline]
    pub fn after_call(&self) -> ActionSet {
        self.discards(KindSet::ALL - self.public.swaps())
    }

    #[inline(always)]
    pub fn after_draw(&self, drawn: Tile) -> ActionSet {
        let (public, tiles) = (self.public, self.private.hand().with(drawn));
        let north = KindSet::of(Kind::NORTH).when(public.players() == Players::Three);
        let may_declare = self.private.waits().contains(drawn.kind())
            | tiles.kinds().meets(tiles.at_least(4) | public.pons(self.seat) | north)
            | (!public.open().contains(self.seat) & tiles.may_be_tenpai(1))
            | public.first_turn().contains(self.seat);
        let discards = self.discards(KindSet::ALL);
        if may_declare { discards | self.declarations(drawn) } else { discards }
    }

    /// What the seat can do on its turn besides discarding.
    #[inline(never)]
    fn declarations(&self, drawn: Tile) -> ActionSet {
        let tiles = self.private.hand().with(drawn);
        let wins = || self.private.waits().contains(drawn.kind()) && self.win_on(drawn).is_ok();
        let near_tenpai = || tiles.may_be_tenpai(1) && tiles.shanten(self.public.players()) <= 0;
        let north = if self.in_riichi() {
            drawn.kind() == Kind::NORTH
        } else {
            tiles.kinds().contains(Kind::NORTH)
        };
        let nine_terminals = || (tiles.kinds() & KindSet::ORPHANS).len() >= 9;

        let mut kans = tiles.at_least(4) | (tiles.kinds() & self.public.pons(self.seat));
        if self.in_riichi() && !kans.is_empty() {
            kans &= KindSet::of(drawn.kind()).when(self.kan_keeps_waits(drawn.kind()));
        }
        ActionSet::of(Action::Tsumo).when(wins())
            | ActionSet::of(Action::Riichi).when(self.permitted(Action::Riichi) && near_tenpai())
            | ActionSet::of(Action::Kita).when(self.permitted(Action::Kita) && north)
            | ActionSet::of(Action::NineTerminals)
                .when(self.permitted(Action::NineTerminals) && nine_terminals())
            | ActionSet::kans(kans).when(self.permitted(Action::Kan(drawn.kind())))
    }

    fn kan_keeps_waits(&self, kind: Kind) -> bool {
        let rest = self.private.hand().without_three_each(KindSet::of(kind));
        rest.waits(self.public.players()) == self.private.waits()
    }

    /// The kinds whose discard leaves the hand tenpai, for a seat that could declare riichi.
    fn tenpai_discards(&self) -> KindSet {
        Distance::new(&self.private.tiles(), self.public.players()).best_discards()
    }

    /// The kinds that the seat might take, if it `follows` the seat that offers them or not. Most
    /// discards are not one.
    #[inline(always)]
    pub fn wants(&self, follows: bool) -> KindSet {
        let (hand, may_chi) = (self.private.hand(), self.public.players() == Players::Four);
        self.private.waits()
            | hand.at_least(2)
            | hand.kinds().run_completions().when(follows & may_chi)
    }

    /// A quick test that passes whenever there are [`claims`](Self::claims).
    #[inline(always)]
    fn wants_offer(&self) -> bool {
        let follows = self.seat == Players::Four.after(self.public.turn(), 1);
        self.wants(follows).contains(self.public.last_move().tile().kind())
    }

    /// The answers to the tile on offer; empty if passing is the only one.
    #[inline]
    pub fn claims(&self) -> ActionSet {
        let (tile, hand) = (self.public.last_move().tile(), self.private.hand());
        let kind = tile.kind();
        let mut claims = ActionSet::of(Action::Ron)
            .when(self.private.waits().contains(kind) && self.ron().is_ok());
        if self.permitted(Action::Pon { red: false }) {
            claims |= ActionSet::of(Action::Pon { red: false }).when(hand.plain(2).contains(kind))
                | ActionSet::of(Action::Pon { red: true })
                    .when((hand.reds() & hand.at_least(2)).contains(kind))
                | ActionSet::of(Action::OpenKan)
                    .when(hand.at_least(3).contains(kind) & self.permitted(Action::OpenKan));
            let may_chi = self.permitted(Action::Chi { place: ChiPlace::Low, red: false });
            claims |= self.chis(kind, self.public.rules().kuikae_forbidden).when(may_chi);
        }
        (claims | ActionSet::of(Action::Pass)).when(!claims.is_empty())
    }

    /// The chis that the hand can make with a tile of this kind.
    #[inline(always)]
    fn chis(&self, kind: Kind, forbid_swaps: bool) -> ActionSet {
        let (hand, called) = (self.private.hand(), KindSet::of(kind));
        let chi = |place: ChiPlace, [a, b]: [i32; 2]| {
            let own = called.shifted(a) | called.shifted(b);
            // What is left to discard once the two tiles are gone.
            let rest = (hand.kinds() - own) | (hand.at_least(2) & own);
            let stuck = forbid_swaps & rest.within(called | own.run_completions());
            let held = !own.has_at_most(1) & own.within(hand.kinds()) & !stuck;
            ActionSet::of(Action::Chi { place, red: false }).when(held & own.within(hand.plain(1)))
                | ActionSet::of(Action::Chi { place, red: true })
                    .when(held & own.meets(hand.reds()))
        };
        chi(ChiPlace::Low, [1, 2]) | chi(ChiPlace::Middle, [-1, 1]) | chi(ChiPlace::High, [-2, -1])
    }

    #[inline]
    pub fn is_furiten(&self) -> bool {
        self.private.waits().meets(self.public.safe_against(self.seat))
    }

    fn win_on(&self, tile: Tile) -> Result<Score, Reason> {
        let (public, seat) = (self.public, self.seat);
        Ok(score(
            self.private.hand(),
            public.melds(seat),
            tile,
            &public.situation(seat),
            public.rules(),
        )?)
    }

    /// Whether the seat wins on the tile of the last move.
    #[inline(never)]
    pub fn ron(&self) -> Result<(), Reason> {
        let offer = self.public.last_move();
        self.win_on(offer.tile())?;
        if offer.kind() == MoveKind::Meld(MeldKind::ClosedKan) {
            let orphans = self.private.hand().with(offer.tile()).kinds() == KindSet::ORPHANS;
            require(
                orphans && self.public.rules().allows_ron_on_ankan_for_kokushi_musou,
                Reason::ClosedKan,
            )?;
        }
        require(!self.is_furiten(), Reason::Furiten)
    }

    /// The meld that a legal chi, pon or kan makes.
    #[inline]
    pub fn meld(&self, action: Action) -> Option<Meld> {
        let (called, from) = (self.public.last_move().tile(), self.public.turn());
        let red_of = |kind: Kind| self.private.tiles().reds().contains(kind);
        Some(match action {
            Action::Chi { place, red } => {
                let own = place.partners(called.kind())?.map(|kind| Tile::new(kind, red));
                Meld::of_three(MeldKind::Chi, called, own, from)
            }
            Action::Pon { red } => Meld::of_three(
                MeldKind::Pon,
                called,
                [Tile::new(called.kind(), red), called.kind().into()],
                from,
            ),
            Action::OpenKan => {
                Meld::of_four(MeldKind::OpenKan, called, red_of(called.kind()), from)
            }
            Action::Kan(kind) => {
                let (tile, melds) = (Tile::new(kind, red_of(kind)), self.public.melds(self.seat));
                match melds
                    .iter()
                    .find(|meld| meld.kind() == MeldKind::Pon && meld.lowest() == kind)
                {
                    Some(pon) => pon.extended(tile),
                    None => Meld::of_four(MeldKind::ClosedKan, tile, false, self.seat),
                }
            }
            _ => return None,
        })
    }

    /// Why an action is not among the legal ones.
    #[cold]
    pub fn why_not(&self, action: Action) -> Reason {
        if let Err(reason) = self.public.permits(self.seat, action) {
            return reason;
        }
        let (tiles, drawn) = (self.private.tiles(), self.private.drawn());
        let offered = self.public.last_move().tile().kind();
        match action {
            Action::Discard(tile) if !tiles.contains(tile) => Reason::NotHeld,
            Action::Discard(tile)
                if !self.private.hand().contains(tile) && self.public.has_drawn_tile() =>
            {
                Reason::OnlyDrawn
            }
            Action::Discard(_) | Action::Tsumogiri | Action::Riichi => Reason::NotTenpai,
            Action::Tsumo => {
                drawn.and_then(|tile| self.win_on(tile).err()).unwrap_or(Reason::NothingDrawn)
            }
            Action::Ron => self.ron().err().unwrap_or(Reason::NotAsked),
            Action::Pass => Reason::NotAsked,
            Action::Chi { .. } if self.chis(offered, false).contains(action) => {
                Reason::NoDiscardLeft
            }
            Action::Kan(kind) if tiles.at_least(4).contains(kind) => Reason::ChangesWaits,
            Action::Kita if tiles.kinds().contains(Kind::NORTH) => Reason::InRiichi,
            Action::NineTerminals => Reason::TooFewTerminals,
            Action::Chi { .. }
            | Action::Pon { .. }
            | Action::OpenKan
            | Action::Kan(_)
            | Action::Kita => Reason::NotHeld,
        }
    }
}
