//! `GameRule`, and the `game_mode` and `rule` arguments.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use serde::{Deserialize, Serialize};
use shiai_riichi::{Mode, Points, Preset, Rules};

use crate::args::{bounded, wrong_type};
use crate::errors::value_error;
use crate::pickle::{reduced, restored};

/// The rules that `game_mode` and `rule` arguments stand for. The mode is a name or a `GameType`,
/// and the rule a `GameRule`, a preset's name or the path of a rule file.
pub fn rules(
    mode: Option<&Bound<'_, PyAny>>,
    default: Mode,
    rule: Option<&Bound<'_, PyAny>>,
) -> PyResult<Rules> {
    let mode = match mode.map(|mode| (mode, mode.extract::<&str>())) {
        None | Some((_, Ok("default"))) => default,
        Some((_, Ok(name))) => name.parse().map_err(value_error)?,
        Some((mode, Err(_))) => {
            let number = mode
                .extract()
                .map_err(|_| wrong_type("game_mode is a name or a GameType", mode))?;
            Mode::ALL[bounded::<usize>("game_mode as a number", number, 0..=5)?]
        }
    };
    let Some(rule) = rule else { return Ok(Rules::tenhou(mode)) };
    if let Ok(rule) = rule.cast::<GameRule>() {
        return rule.try_borrow()?.rules(mode);
    }
    let path: PathBuf = rule
        .extract()
        .map_err(|_| wrong_type("rule is a GameRule, a preset's name or a file", rule))?;
    match path.to_string_lossy().parse::<Preset>() {
        Ok(preset) => Ok(preset.rules(mode)),
        Err(error) if !path.exists() && path.extension().is_none() => Err(value_error(error)),
        Err(_) => {
            let text = shiai_logs::read_text(&path).map_err(|error| error.to_string());
            let rules = text
                .and_then(|text| Rules::from_toml(&text, mode).map_err(|error| error.to_string()));
            rules.map_err(|cause| value_error(format_args!("{}: {cause}", path.display())))
        }
    }
}

macro_rules! game_rule {
    ($($(#[doc = $doc:literal])* $option:ident: $type:ty,)*) => {
        /// The options in which rule sets differ. `GameRule()` is Tenhou's; change what you need.
        ///
        /// Options can be given by name. `start_points`, `target_points` and `uma` depend on the
        /// number of players, and are the preset's for as long as they are None.
        #[pyclass(module = "shiai.riichi", eq, from_py_object)]
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        pub struct GameRule {
            mjsoul: bool,
            $($(#[doc = $doc])* #[pyo3(get, set)] $option: $type,)*
            /// Each seat's score at the start.
            #[pyo3(get, set)]
            start_points: Option<i32>,
            /// The score that someone needs for the game to end on time.
            #[pyo3(get, set)]
            target_points: Option<i32>,
            /// The bonus for each place, first place first, in thousands of points.
            #[pyo3(get, set)]
            uma: Option<Vec<i16>>,
        }

        /// In the order of the constructor's arguments.
        const OPTIONS: &[&str] = &[$(stringify!($option),)* "start_points", "target_points", "uma"];

        impl GameRule {
            fn preset(preset: Preset) -> GameRule {
                let (rules, mjsoul) = (preset.rules(Mode::default()), preset == Preset::Mjsoul);
                GameRule { mjsoul, $($option: rules.$option,)* start_points: None, target_points: None, uma: None }
            }

            /// The rule that gives these rules in their own mode.
            pub fn of(rules: &Rules) -> GameRule {
                let (start_points, target_points) = (Some(rules.start_points.0), Some(rules.target_points.0));
                let rule = GameRule { mjsoul: !rules.oka, $($option: rules.$option,)* start_points, target_points, uma: Some(rules.uma.to_vec()) };
                let presets = [Preset::Tenhou, Preset::Mjsoul].into_iter();
                presets.filter(|preset| preset.rules(rules.mode) == *rules).map(GameRule::preset).next().unwrap_or(rule)
            }

            pub fn rules(&self, mode: Mode) -> PyResult<Rules> {
                let preset = if self.mjsoul { Rules::mjsoul(mode) } else { Rules::tenhou(mode) };
                let uma = self.uma.as_deref().unwrap_or(&preset.uma);
                bounded::<usize>("the length of uma", uma.len() as i64, 3..=4)?;
                let rules = Rules {
                    mode,
                    $($option: self.$option,)*
                    start_points: self.start_points.map_or(preset.start_points, Points),
                    target_points: self.target_points.map_or(preset.target_points, Points),
                    uma: uma.iter().copied().collect(),
                };
                rules.check().map(|()| rules).map_err(value_error)
            }
        }
    };
}

game_rule! {
    /// Thirteen orphans may rob a closed kan.
    allows_ron_on_ankan_for_kokushi_musou: bool,
    /// Thirteen orphans on a 13-sided wait is a double yakuman.
    is_kokushi_musou_13machi_double: bool,
    /// Four concealed triplets on a pair wait is a double yakuman.
    is_suuankou_tanki_double: bool,
    /// Nine gates on a 9-sided wait is a double yakuman.
    is_junsei_chuurenpoutou_double: bool,
    /// Four big winds is a double yakuman.
    is_daisuushii_double: bool,
    /// A liable seat answers only for the yakuman that it fed.
    yakuman_pao_is_liability_only: bool,
    /// Three rons on one tile abort the round.
    sanchaho_is_draw: bool,
    /// After a chi or pon, the seat may not discard a tile that would have made the same set.
    kuikae_forbidden: bool,
    /// The dealer's first discard never counts as the drawn tile.
    dealer_first_discard_is_tedashi: bool,
    /// One five of each suit is red.
    red_fives: bool,
    /// Tanyao counts in an open hand.
    open_tanyao: bool,
    /// Of several rons on one tile, only the first in turn order wins.
    head_bump: bool,
    /// 4 han 30 fu and 3 han 60 fu are mangan.
    round_up_mangan: bool,
    /// The game ends when a score falls below zero.
    bust: bool,
    /// How many more winds are played if nobody has the target.
    sudden_death_winds: u8,
    /// A leading dealer who wins the last round ends the game.
    dealer_stops_on_win: bool,
    /// The same for a dealer who is tenpai at an exhaustive draw.
    dealer_stops_on_tenpai: bool,
    /// Final points count from the target, and first place takes the difference.
    oka: bool,
    /// Final points are whole thousands.
    round_final_points: bool,
}

#[pymethods]
impl GameRule {
    #[new]
    #[pyo3(signature = (*flags, **options))]
    fn new(
        flags: &Bound<'_, PyTuple>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Py<GameRule>> {
        bounded::<usize>("the number of positional options", flags.len() as i64, 0..=9)?;
        let rule = Bound::new(flags.py(), GameRule::default_tenhou())?;
        OPTIONS.iter().zip(flags).try_for_each(|(name, flag)| rule.setattr(*name, flag))?;
        for (name, value) in options.into_iter().flatten() {
            let name = shiai_riichi::choose("option", name.cast::<PyString>()?.to_str()?, OPTIONS);
            rule.setattr(*name.map_err(|error| PyTypeError::new_err(error.to_string()))?, value)?;
        }
        Ok(rule.unbind())
    }

    /// The rules of Tenhou's ranked lobbies.
    #[staticmethod]
    fn default_tenhou() -> GameRule {
        GameRule::preset(Preset::Tenhou)
    }

    /// The rules of Mahjong Soul's ranked rooms.
    #[staticmethod]
    fn default_mjsoul() -> GameRule {
        GameRule::preset(Preset::Mjsoul)
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let options = OPTIONS.iter().map(|name| Ok(format!("{name}={}", this.getattr(*name)?)));
        Ok(format!("GameRule({})", options.collect::<PyResult<Vec<_>>>()?.join(", ")))
    }

    #[staticmethod]
    fn _restore(state: &[u8]) -> PyResult<GameRule> {
        restored(state)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        reduced(this.as_any(), &*this.try_borrow()?)
    }
}
