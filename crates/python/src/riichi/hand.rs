//! `HandEvaluator`, and shanten.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple, PyType};
use shiai_riichi::{
    Distance, Hand, Indicators, KindSet, Length, Mode, Players, Rules, Situation, Tile,
    TooManyCopies,
};
use shiai_wire::{MeldIds, TileId};
use tinyvec::ArrayVec;

use super::conditions::Conditions;
use super::meld::Meld;
use super::rule::rules;
use super::score::WinResult;
use super::tiles::{Id, numbers};
use crate::args::{bounded, wrong_type};
use crate::errors::value_error;

/// Up to `N` tile ids, from any iterable.
#[derive(Default)]
struct Ids<const N: usize>(ArrayVec<[TileId; N]>);

impl<const N: usize> FromPyObject<'_, '_> for Ids<N> {
    type Error = PyErr;

    fn extract(list: Borrowed<'_, '_, PyAny>) -> PyResult<Ids<N>> {
        let mut ids = ArrayVec::new();
        each_id::<N>(list, |id| ids.push(id))?;
        Ok(Ids(ids))
    }
}

/// Hands `take` each of up to `N` ids.
#[inline(always)]
fn each_id<const N: usize>(
    ids: Borrowed<'_, '_, PyAny>,
    mut take: impl FnMut(TileId),
) -> PyResult<()> {
    // A tuple lends its items, which saves counting references to each.
    let ids = match ids.cast_exact::<PyList>() {
        Ok(list) => list.to_tuple(),
        Err(_) => {
            PyTuple::new(ids.py(), ids.try_iter()?.take(N + 1).collect::<PyResult<Vec<_>>>()?)?
        }
    };
    let ids = ids.iter_borrowed();
    if ids.len() > N {
        return Err(value_error(format_args!("there can be at most {N} tiles here")));
    }
    for id in ids {
        take(Id::extract(id)?.0);
    }
    Ok(())
}

/// The tiles, if one set holds them all.
fn possible(tiles: impl Iterator<Item = Tile>, players: Players) -> PyResult<Hand> {
    let hand = Hand::from_tiles(tiles).map_err(value_error)?;
    match (hand.kinds() - players.kinds()).first() {
        Some(kind) => Err(value_error(format_args!("a three-player game has no {kind}"))),
        None => Ok(hand),
    }
}

fn shanten(ids: &Bound<'_, PyAny>, players: Players) -> PyResult<i8> {
    let mut counts = [0; shiai_riichi::Kind::COUNT];
    each_id::<14>(ids.as_borrowed(), |id| counts[id.index() / 4] += 1)?;
    shiai_riichi::shanten_of_counts(&counts, players).map_err(|cause| {
        // The slower way to refuse a hand names the tile.
        let kinds = (0..).map_while(Tile::from_index).zip(counts);
        let tiles = kinds.flat_map(|(tile, count)| std::iter::repeat_n(tile, count.into()));
        possible(tiles, players).err().unwrap_or_else(|| value_error(cause))
    })
}

/// A four-player hand: its concealed `tiles` as ids, and its `melds`. With the melds counted as
/// three, it has 13 tiles, or 14 with the winning one.
#[pyclass(module = "shiai.riichi", frozen, subclass, eq)]
#[derive(PartialEq)]
pub struct HandEvaluator {
    ids: ArrayVec<[TileId; 14]>,
    meld_ids: ArrayVec<[MeldIds; 4]>,
    hand: Hand,
    melds: ArrayVec<[shiai_riichi::Meld; 4]>,
    /// The concealed and the melded tiles.
    all: Hand,
    players: Players,
}

impl HandEvaluator {
    fn of(ids: &[TileId], meld_ids: &[MeldIds], players: Players) -> PyResult<HandEvaluator> {
        let size = ids.len() + 3 * meld_ids.len();
        if size > 14 {
            return Err(value_error(shiai_riichi::NotationError::TooLarge(size)));
        }
        let melds: Result<ArrayVec<[_; 4]>, _> = meld_ids.iter().map(MeldIds::meld).collect();
        let (melds, tiles) = (melds.map_err(value_error)?, ids.iter().map(|id| id.tile(true)));
        let melded = melds.iter().flat_map(shiai_riichi::Meld::tiles).copied();
        let all = possible(tiles.clone().chain(melded), players)?;
        let (ids, meld_ids) = (ids.iter().copied().collect(), meld_ids.iter().copied().collect());
        Ok(HandEvaluator { ids, meld_ids, hand: tiles.collect(), melds, all, players })
    }

    fn given(
        tiles: Ids<14>,
        melds: Option<Vec<Meld>>,
        players: Players,
    ) -> PyResult<HandEvaluator> {
        let melds: Vec<MeldIds> = melds.unwrap_or_default().iter().map(|meld| meld.0).collect();
        HandEvaluator::of(&tiles.0, &melds, players)
    }

    /// An object of `class` with the hand in `text`, which must have `size` tiles, and its last one.
    fn parsed<'py>(
        class: &Bound<'py, PyType>,
        text: &str,
        size: usize,
    ) -> PyResult<(Bound<'py, HandEvaluator>, TileId)> {
        let (mut tiles, melds) = shiai_wire::parse_hand(text).map_err(value_error)?;
        let found = tiles.len() + 3 * melds.len();
        let last = tiles.last().copied().filter(|_| found == size).ok_or_else(|| {
            value_error(format_args!(
                "the hand must have {size} tiles, counting a meld as 3, not {found}"
            ))
        })?;
        tiles.sort_unstable();
        let py = class.py();
        if class.is(py.get_type::<HandEvaluator>()) {
            return Ok((Bound::new(py, HandEvaluator::of(&tiles, &melds, Players::Four)?)?, last));
        }
        Ok((
            class
                .call1((numbers(&tiles), melds.into_iter().map(Meld).collect::<Vec<_>>()))?
                .cast_into()?,
            last,
        ))
    }

    fn waits(&self) -> KindSet {
        if self.ids.len() + 3 * self.melds.len() == 13 {
            self.hand.waits(self.players)
        } else {
            KindSet::EMPTY
        }
    }

    fn score(
        &self,
        win_tile: TileId,
        dora: &[TileId],
        conditions: Conditions,
        ura: &[TileId],
        rule: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<WinResult> {
        let three = conditions.is_sanma
            || bounded::<u8>("num_players", conditions.num_players, 3..=4)? == 3;
        let mode = Mode {
            players: if three { Players::Three } else { self.players },
            length: Length::Half,
        };
        let rules = if rule.is_some() { rules(None, mode, rule)? } else { Rules::mjsoul(mode) };
        let mut tile = win_tile.tile(true);
        let hand = match self.ids.len() + 3 * self.melds.len() {
            13 if (self.all.at_least(4) | self.all.reds().when(tile.is_red()))
                .contains(tile.kind()) =>
            {
                return Err(value_error(TooManyCopies(tile)));
            }
            13 => self.hand,
            14 if self.hand.kinds().contains(tile.kind()) => {
                tile = Tile::new(tile.kind(), tile.is_red() == self.hand.contains(tile));
                self.hand.without(tile)
            }
            14 => {
                return Err(value_error(format_args!(
                    "the hand has 14 tiles, and the winning {tile} is not one"
                )));
            }
            size => return Err(value_error(format_args!("a hand of {size} tiles cannot win"))),
        };
        if !rules.red_fives && !self.all.with(tile).reds().is_empty() {
            return Err(value_error("the hand has a red five, and the rule has none"));
        }
        let [dora, ura] =
            [dora, ura].map(|ids| ids.iter().map(|id| id.tile(true)).collect::<Indicators>());
        let situation = Situation { dora: &dora, ura: &ura, ..conditions.situation()? };
        let score = shiai_riichi::score(&hand, &self.melds, tile, &situation, &rules);
        let honba = bounded("honba", conditions.honba, 0..=10_000)?;
        Ok(WinResult::new(
            score,
            conditions.player_wind == 0,
            conditions.tsumo,
            honba,
            mode.players,
        ))
    }
}

#[pymethods]
impl HandEvaluator {
    #[new]
    #[pyo3(signature = (tiles, melds = None))]
    fn new(tiles: Ids<14>, melds: Option<Vec<Meld>>) -> PyResult<HandEvaluator> {
        HandEvaluator::given(tiles, melds, Players::Four)
    }

    /// The hand of 13 tiles in this text, as `parse_hand` reads it.
    #[classmethod]
    fn hand_from_text<'py>(
        class: &Bound<'py, PyType>,
        text: &str,
    ) -> PyResult<Bound<'py, HandEvaluator>> {
        Ok(HandEvaluator::parsed(class, text, 13)?.0)
    }

    /// `calc` for a text of 14 tiles, of which the last concealed one wins. Indicators are text too.
    #[classmethod]
    #[pyo3(signature = (text, dora_indicators = None, conditions = None, ura_indicators = None))]
    fn calc_from_text(
        class: &Bound<'_, PyType>,
        text: &str,
        dora_indicators: Option<&str>,
        conditions: Option<Conditions>,
        ura_indicators: Option<&str>,
    ) -> PyResult<WinResult> {
        let (hand, win_tile) = HandEvaluator::parsed(class, text, 14)?;
        let indicators = |text: Option<&str>| {
            let (ids, _) = shiai_wire::parse_hand(text.unwrap_or_default()).map_err(value_error)?;
            bounded::<usize>("the number of indicators", ids.len() as i64, 0..=5).map(|_| ids)
        };
        let (dora, ura) = (indicators(dora_indicators)?, indicators(ura_indicators)?);
        hand.get().score(win_tile, &dora, conditions.unwrap_or_default(), &ura, None)
    }

    /// What the hand is worth if it wins on `win_tile`.
    ///
    /// `conditions` and `ura_indicators` may come in either order. The rule is Mahjong Soul's unless
    /// another is given, so some yakuman count double.
    #[pyo3(signature = (win_tile, dora_indicators = None, conditions = None, ura_indicators = None, *, rule = None))]
    fn calc(
        &self,
        win_tile: Id,
        dora_indicators: Option<Ids<5>>,
        conditions: Option<&Bound<'_, PyAny>>,
        ura_indicators: Option<&Bound<'_, PyAny>>,
        rule: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<WinResult> {
        let swapped = conditions.is_some_and(|given| given.is_instance_of::<PyList>())
            || ura_indicators.is_some_and(|given| given.is_instance_of::<Conditions>());
        let (conditions, ura) =
            if swapped { (ura_indicators, conditions) } else { (conditions, ura_indicators) };
        let conditions = conditions.map(|given| {
            given.extract().map_err(|_| wrong_type("conditions is a Conditions", given))
        });
        let ura: Ids<5> = ura.map(|ids| ids.extract()).transpose()?.unwrap_or_default();
        let dora = dora_indicators.unwrap_or_default();
        self.score(win_tile.0, &dora.0, conditions.transpose()?.unwrap_or_default(), &ura.0, rule)
    }

    /// Whether the hand has 13 tiles and one more would complete it.
    fn is_tenpai(&self) -> bool {
        !self.waits().is_empty()
    }

    /// The kinds (0 to 33) that complete a hand of 13 tiles.
    fn get_waits(&self) -> Vec<usize> {
        self.waits().into_iter().map(|kind| kind.index()).collect()
    }

    /// The hand as the text that `hand_from_text` reads.
    fn to_text(&self) -> String {
        shiai_wire::hand_text(&self.ids, &self.meld_ids)
    }

    /// The ids of the concealed tiles.
    #[getter]
    fn tiles_136(&self) -> Vec<usize> {
        numbers(&self.ids)
    }

    /// The melds.
    #[getter(melds)]
    fn meld_objects(&self) -> Vec<Meld> {
        self.meld_ids.into_iter().map(Meld).collect()
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("<{} {}>", this.get_type().name()?, this.get().to_text()))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (this.get_type(), (this.get().tiles_136(), this.get().meld_objects()))
            .into_pyobject(this.py())
    }
}

/// A three-player hand, which has no 2m to 8m.
#[pyclass(module = "shiai.riichi", frozen, extends = HandEvaluator)]
pub struct HandEvaluator3P;

#[pymethods]
impl HandEvaluator3P {
    #[new]
    #[pyo3(signature = (tiles, melds = None))]
    fn new(
        tiles: Ids<14>,
        melds: Option<Vec<Meld>>,
    ) -> PyResult<PyClassInitializer<HandEvaluator3P>> {
        Ok(PyClassInitializer::from(HandEvaluator::given(tiles, melds, Players::Three)?)
            .add_subclass(HandEvaluator3P))
    }
}

/// Reads a hand such as `123m406p11z(p5z1)` as the ids of its concealed tiles, and its melds.
///
/// `(123p0)` is a chi, `(p5z1)` a pon, `(k2z)` a closed kan, `(k2z1)` an open kan and `(s3z1)` an
/// added kan.
#[pyfunction]
fn parse_hand(text: &str) -> PyResult<(Vec<usize>, Vec<Meld>)> {
    let (tiles, melds) = shiai_wire::parse_hand(text).map_err(value_error)?;
    Ok((numbers(&tiles), melds.into_iter().map(Meld).collect()))
}

/// How far concealed tiles are from tenpai: 0 is tenpai and -1 is complete. A meld is assumed for
/// every three tiles that are missing.
#[pyfunction]
fn calculate_shanten(hand_tiles: &Bound<'_, PyAny>) -> PyResult<i8> {
    shanten(hand_tiles, Players::Four)
}

/// `calculate_shanten` for three players, who cannot draw 2m to 8m.
#[pyfunction]
fn calculate_shanten_3p(hand_tiles: &Bound<'_, PyAny>) -> PyResult<i8> {
    shanten(hand_tiles, Players::Three)
}

/// The ids whose discard leaves the hand tenpai.
#[pyfunction]
fn check_riichi_candidates(tiles_136: Ids<14>) -> PyResult<Vec<usize>> {
    let hand = possible(tiles_136.0.iter().map(|id| id.tile(false)), Players::Four)?;
    let distance = Distance::new(&hand, Players::Four);
    let ready = hand.len() % 3 == 2 && distance.forms().least() <= 0;
    let spare = if ready { distance.best_discards() } else { KindSet::EMPTY };
    Ok(numbers(tiles_136.0.iter().filter(|id| spare.contains(id.kind()))))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<HandEvaluator>()?;
    module.add_class::<HandEvaluator3P>()?;
    module.add_function(wrap_pyfunction!(parse_hand, module)?)?;
    module.add_function(wrap_pyfunction!(calculate_shanten, module)?)?;
    module.add_function(wrap_pyfunction!(calculate_shanten_3p, module)?)?;
    module.add_function(wrap_pyfunction!(check_riichi_candidates, module)?)
}
