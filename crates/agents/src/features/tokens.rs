//! The `tokens` encoder: a sequence for models that attend, with four bytes to a token.
//!
//! A token is its [`Token`] sort, a seat, a tile and a value. The table comes first, then the hand,
//! and then every move of the round in order. Zeros fill the rest. `docs/datasets.md` describes
//! each sort.

use shiai_riichi::{MeldKind, MoveKind, PerSeat, Phase, Tile, View};

use super::planes::slot;

/// The number of rows. A round has at most 122 tokens.
pub const COUNT: usize = 128;
/// The bytes of a token.
pub const WIDTH: usize = 4;

/// What a token tells of; its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Token {
    Padding,
    Round,
    Honba,
    Sticks,
    TilesLeft,
    Turn,
    Score,
    Dora,
    Hand,
    Drawn,
    Discard,
    Chi,
    Pon,
    OpenKan,
    ClosedKan,
    AddedKan,
    Kita,
}

/// Writes into `out`, which holds exactly [`COUNT`] tokens of zeros.
pub(super) fn encode(view: &View, out: &mut [u8]) {
    let (public, private, me) = (view.public(), view.private(), view.seat());
    let (players, position) = (public.players(), public.position());
    let seats = PerSeat::from_fn(players, |seat| 1 + slot(players, me, seat) as u8);
    let mut rows = out.as_chunks_mut::<WIDTH>().0.iter_mut();
    let mut push = |token: Token, seat: u8, tile: Option<Tile>, value: usize| {
        let row = rows.next().expect("a round's tokens fit");
        *row = [
            token as u8,
            seat,
            tile.map_or(0, |tile| 1 + tile.index() as u8),
            value.min(255) as u8,
        ];
    };

    push(
        Token::Round,
        seats[public.dealer()],
        Some(position.round.wind.kind().into()),
        public.rounds_left(),
    );
    push(Token::Honba, 0, None, position.honba.into());
    push(Token::Sticks, 0, None, position.sticks.into());
    push(Token::TilesLeft, 0, None, public.tiles_left());
    let state =
        usize::from(public.phase() == Phase::RiichiDiscard) | usize::from(view.is_furiten()) << 1;
    push(Token::Turn, seats[public.turn()], public.offer().map(|offer| offer.tile()), state);
    for seat in players.starting_at(me) {
        let score = (position.scores[seat].0 / 400).max(0) as usize;
        push(Token::Score, seats[seat], Some(public.seat_wind(seat).kind().into()), score);
    }
    for indicator in public.indicators() {
        push(Token::Dora, 0, Some(indicator.indicates(players).into()), 0);
    }
    private.hand().iter().for_each(|tile| push(Token::Hand, 1, Some(tile), 0));
    private.drawn().into_iter().for_each(|tile| push(Token::Drawn, 1, Some(tile), 0));

    let mut melds = PerSeat(shiai_riichi::Seat::ALL.map(|seat| public.melds(seat).iter()));
    for &made in public.moves() {
        let (token, value) = match made.kind() {
            MoveKind::Discard => {
                let flags =
                    [made.is_tsumogiri(), made.is_riichi(), made.is_called()].map(usize::from);
                (Token::Discard, flags[0] | flags[1] << 1 | flags[2] << 2)
            }
            MoveKind::Kita => (Token::Kita, 0),
            MoveKind::Meld(MeldKind::AddedKan) => (Token::AddedKan, 0),
            MoveKind::Meld(kind) => {
                // The meld may since have become an added kan, whose last tile came later.
                let meld = melds[made.seat()].next().expect("each call has its meld");
                let own = &meld.tiles()
                    [1..if matches!(kind, MeldKind::Chi | MeldKind::Pon) { 3 } else { 4 }];
                let below = own.iter().filter(|tile| tile.kind() < made.tile().kind()).count();
                let token =
                    [Token::Chi, Token::Pon, Token::OpenKan, Token::ClosedKan][kind as usize];
                (token, usize::from(own.iter().any(|tile| tile.is_red())) | below << 1)
            }
        };
        push(token, seats[made.seat()], Some(made.tile()), value);
    }
}
