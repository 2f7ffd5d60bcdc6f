//! Rule files: a preset and the options that differ from it, in TOML.

use std::collections::BTreeMap;

use shiai_names::choose;
use toml::{Spanned, Table, Value};

use super::{Mode, Preset, Rules};

/// The version of the file format, which a file may state as `version`.
const VERSION: i64 = 1;

/// A rule file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RuleFileError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl Rules {
    /// Reads a rule file. Its `preset` defaults to `tenhou`, and its other keys are the fields of
    /// [`Rules`], except the mode.
    ///
    /// ```
    /// use shiai_riichi::{Mode, Rules};
    ///
    /// let rules = Rules::from_toml("preset = 'mjsoul'\numa = [30, 10, -10, -30]", Mode::default())?;
    /// assert!(rules.is_daisuushii_double);
    ///
    /// let error = Rules::from_toml("\nred_five = false", Mode::default()).unwrap_err();
    /// assert_eq!(error.to_string(), r#"line 2: unknown key "red_five"; did you mean "red_fives"?"#);
    /// # Ok::<(), shiai_riichi::RuleFileError>(())
    /// ```
    pub fn from_toml(text: &str, mode: Mode) -> Result<Rules, RuleFileError> {
        let error_at = |offset: usize, cause: String| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            RuleFileError { line, cause }
        };
        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
            error_at(error.span().map_or(0, |span| span.start), error.message().into())
        })?;

        let options = as_table(&Rules::tenhou(mode));
        let keys = || {
            options
                .keys()
                .map(String::as_str)
                .filter(|&key| key != "mode")
                .chain(["preset", "version"])
        };
        let mut settings: Vec<(&str, usize, Value)> = Vec::new();
        for (key, value) in entries {
            let at = key.span().start;
            if key.get_ref().eq_ignore_ascii_case("mode") {
                return Err(error_at(
                    at,
                    "the mode is not set in a rule file; give it with the game".into(),
                ));
            }
            let key = choose("key", key.get_ref(), keys())
                .map_err(|error| error_at(at, error.to_string()))?;
            if let Some((_, other, _)) = settings.iter().find(|setting| setting.0 == key) {
                return Err(error_at(at.max(*other), format!("{key} is set twice")));
            }
            settings.push((key, at, value));
        }
        settings.sort_by_key(|&(key, at, _)| (key != "version", key != "preset", at));
        settings.into_iter().try_fold(Rules::tenhou(mode), |rules, (key, at, value)| {
            with_setting(&rules, key, value).map_err(|cause| error_at(at, cause))
        })
    }
}

fn as_table(rules: &Rules) -> Table {
    Table::try_from(rules).expect("rules are a TOML table")
}

fn with_setting(rules: &Rules, key: &str, value: Value) -> Result<Rules, String> {
    match (key, value) {
        ("version", Value::Integer(VERSION)) => Ok(*rules),
        ("version", other) => {
            Err(format!("this shiai reads rule files of version {VERSION}, not {other}"))
        }
        ("preset", Value::String(name)) => {
            Ok(name.parse::<Preset>().map_err(|e| e.to_string())?.rules(rules.mode))
        }
        ("preset", other) => Err(format!("preset must be a name in quotes, not {other}")),
        (_, value) => {
            let mut options = as_table(rules);
            let example = options.insert(key.into(), value.clone()).expect("the key is an option");
            let rules: Rules = options.try_into().map_err(|_| match example {
                Value::Boolean(_) => format!("{key} must be true or false, not {value}"),
                Value::Array(_) => format!("{key} must be a whole number of thousands for each place, like {example}, not {value}"),
                _ => format!("{key} must be a whole number like {example}, not {value}"),
            })?;
            rules.check().map_err(|error| error.to_string())?;
            Ok(rules)
        }
    }
}
