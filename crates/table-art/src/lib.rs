//! A picture of a riichi table, for videos: a band for each seat, with its hand above its river.

use std::io::Cursor;
use std::sync::LazyLock;

use shiai_gym::{Colour, Frame};
use shiai_riichi::{Private, Public, Seat, Tile};

const TILE: [usize; 2] = [30, 40];
/// From one tile to the next.
const PITCH: usize = TILE[0] + 1;
const MARGIN: usize = 12;
const WIDTH: usize = 880;
/// The height of the heading, and of a seat's band.
const HEADING: usize = 60;
const BAND: usize = 124;

const FELT: Colour = [24, 84, 64];
const BANDS: [Colour; 2] = [[30, 98, 75], [44, 122, 94]];
const TEXT: Colour = [240, 244, 240];
const RIICHI: Colour = [255, 196, 64];

/// The sprite's 10 by 4 faces at the size of a tile: as they are, and dimmed.
static FACES: LazyLock<[Vec<Frame>; 2]> = LazyLock::new(|| {
    let mut decoder = png::Decoder::new(Cursor::new(shiai_tile_art::SPRITE));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().expect("the sprite is a PNG");
    let mut rgb = vec![0; reader.output_buffer_size().expect("the sprite is small")];
    let info = reader.next_frame(&mut rgb).expect("the sprite is whole");
    let sheet = Frame::new(info.width as usize, info.height as usize, rgb).expect("it is RGB");
    let sheet = sheet.resized(10 * TILE[0], 4 * TILE[1]);
    [0, 1].map(|dimming| {
        let face = |cell: usize| {
            let rows =
                sheet.rgb().chunks(3 * sheet.width()).skip(cell / 10 * TILE[1]).take(TILE[1]);
            let bytes = rows.flat_map(|row| &row[cell % 10 * 3 * TILE[0]..][..3 * TILE[0]]);
            let rgb = bytes.map(|byte| byte >> dimming).collect();
            Frame::new(TILE[0], TILE[1], rgb).expect("a face has the size of a tile")
        };
        (0..40).map(face).collect()
    })
});

/// Lays tiles from left to right.
struct Row<'a> {
    frame: &'a mut Frame,
    x: usize,
    y: usize,
}

impl Row<'_> {
    fn lay(&mut self, tile: Tile, dimmed: bool) {
        let digit = if tile.is_red() { 0 } else { usize::from(tile.kind().number()) };
        let face = &FACES[usize::from(dimmed)][tile.kind().index() / 9 * 10 + digit];
        self.frame.paste(face, [self.x, self.y]);
        self.x += PITCH;
    }

    /// Lays a group of tiles, with a gap after it.
    fn group(&mut self, tiles: impl IntoIterator<Item = Tile>) {
        tiles.into_iter().for_each(|tile| self.lay(tile, false));
        self.x += MARGIN;
    }
}

/// Draws the table with the hands that `hand` gives. `own` is the seat to point out, if any. In a
/// river, a called tile is dimmed and a riichi tile is underlined.
pub fn draw(public: &Public, hand: impl Fn(Seat) -> Option<Private>, own: Option<Seat>) -> Frame {
    let (position, seats) = (public.position(), public.players().seats());
    let mut frame = Frame::filled(WIDTH, HEADING + BAND * seats.len(), FELT);
    let heading = format!(
        "{:?} {}   honba {}   sticks {}   wall {}",
        position.round.wind,
        position.round.dealer.index() + 1,
        position.honba,
        position.sticks,
        public.tiles_left()
    );
    frame.write(&heading, [MARGIN, 22], TEXT);
    let x = WIDTH - MARGIN - 5 * PITCH;
    frame.write("indicators", [x - 11 * Frame::LETTER[0], 22], TEXT);
    Row { frame: &mut frame, x, y: 10 }.group(public.indicators().iter().copied());

    for seat in seats {
        let (top, is_own) = (HEADING + BAND * seat.index(), own == Some(seat));
        frame.paste(&Frame::filled(WIDTH, BAND - 4, BANDS[usize::from(is_own)]), [0, top]);
        let in_riichi = public.riichi().contains(seat);
        let label = format!(
            "seat {}{}   {:?}   {}{}",
            seat.index(),
            if is_own { " (agent)" } else { "" },
            public.seat_wind(seat),
            position.scores[seat].0,
            if in_riichi { "   riichi" } else { "" }
        );
        frame.write(&label, [MARGIN, top + 4], if in_riichi { RIICHI } else { TEXT });

        let mut row = Row { frame: &mut frame, x: MARGIN, y: top + 24 };
        if let Some(private) = hand(seat) {
            row.group(private.hand().iter());
            row.group(private.drawn());
        }
        let kita = vec![Tile::plain(shiai_riichi::Kind::NORTH); public.kita(seat).into()];
        let melds = public.melds(seat).iter().map(|meld| meld.tiles());
        let groups: Vec<_> = melds.chain([&kita[..]]).filter(|tiles| !tiles.is_empty()).collect();
        row.x = WIDTH - groups.iter().map(|tiles| tiles.len() * PITCH + MARGIN).sum::<usize>();
        groups.into_iter().for_each(|tiles| row.group(tiles.iter().copied()));

        (row.x, row.y) = (MARGIN, top + 72);
        for discard in public.river(seat) {
            if discard.is_riichi() {
                row.frame.paste(&Frame::filled(TILE[0], 4, RIICHI), [row.x, row.y + TILE[1] + 1]);
            }
            row.lay(discard.tile(), discard.is_called());
        }
    }
    frame
}
