//! The 16 bits in which Tenhou writes a call.

use shiai_riichi::{Kind, Meld, MeldKind, Players, Rules, Seat, Tile};

/// A call, with the ids of its tiles.
pub(super) struct Call {
    /// `None` for a kita.
    pub meld: Option<Meld>,
    /// The discard that the call takes.
    pub called: Option<usize>,
    /// The tiles that leave the hand.
    pub taken: Vec<usize>,
}

impl Call {
    pub fn decode(code: u16, seat: Seat, rules: &Rules) -> Result<Call, String> {
        let code = usize::from(code);
        let invalid = || format!("{code} is not the code of a call");
        let copies = |id: usize| (id / 4 * 4..).take(4).filter(move |&other| other != id);
        let (kind, mut ids): (_, Vec<usize>) = if code & 4 != 0 {
            let (run, called) = ((code >> 10) / 3, (code >> 10) % 3);
            let mut ids: Vec<usize> = (0..3)
                .map(|i| 4 * (run / 7 * 9 + run % 7 + i) + (code >> (3 + 2 * i) & 3))
                .collect();
            ids.swap(0, called);
            (MeldKind::Chi, ids)
        } else if code & 24 != 0 {
            let fourth = (code >> 9) / 3 * 4 + (code >> 5 & 3);
            let mut ids: Vec<usize> = copies(fourth).chain([fourth]).collect();
            ids.swap(0, (code >> 9) % 3);
            (if code & 8 != 0 { MeldKind::Pon } else { MeldKind::AddedKan }, ids)
        } else if code & 32 != 0 {
            let north = (code >> 8) / 4 == Kind::NORTH.index();
            return north
                .then(|| Call { meld: None, called: None, taken: vec![code >> 8] })
                .ok_or_else(invalid);
        } else {
            let kind = if code & 3 == 0 { MeldKind::ClosedKan } else { MeldKind::OpenKan };
            (kind, [code >> 8].into_iter().chain(copies(code >> 8)).collect())
        };
        if kind == MeldKind::Pon {
            ids.pop();
        }

        let tiles: Option<Vec<Tile>> =
            ids.iter().map(|&id| Tile::from_id(id, rules.red_fives)).collect();
        // Three players keep their places at a table for four.
        let from = Players::Four.after(seat, code & 3);
        let meld = Meld::new(kind, &tiles.ok_or_else(invalid)?, from).map_err(|_| invalid())?;
        let taken = ids.split_off(ids.len() - meld.taken().len());
        Ok(Call {
            meld: Some(meld),
            called: ids.first().copied().filter(|_| kind != MeldKind::AddedKan),
            taken,
        })
    }
}
