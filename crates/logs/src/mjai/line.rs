//! The fields of an MJAI object, in every dialect.

use std::borrow::Cow;

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::Value;
use shiai_riichi::{Points, Tile, Tiles};

use crate::meta::Meta;
use crate::values;

/// A tile, or `None` for `?`.
#[derive(Clone, Copy)]
pub(super) struct Pai(pub Option<Tile>);

#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Pai {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pai, D::Error> {
        match &*Text::deserialize(deserializer)?.0 {
            "?" => Ok(Pai(None)),
            name => name.parse().map(|tile| Pai(Some(tile))).map_err(D::Error::custom),
        }
    }
}

/// Every field of every event. One flat struct reads several times faster than a tagged enum.
/// Fields whose shape differs between dialects are a `Value`, and unknown ones are skipped.
#[derive(serde::Deserialize)]
#[serde(expecting = "an MJAI event, which is an object with a type")]
pub(super) struct Line<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub actor: Option<usize>,
    pub target: Option<usize>,
    pub pai: Option<Pai>,
    pub tsumogiri: Option<bool>,
    pub consumed: Option<Vec<Pai>>,
    pub dora_marker: Option<Pai>,
    pub meta: Option<Box<Meta>>,

    pub shiai: Option<u32>,
    pub id: Option<Box<Value>>,
    pub names: Option<Vec<String>>,
    pub seed: Option<Box<Value>>,
    pub wall_secret: Option<Box<str>>,
    pub wall_commitment: Option<Box<str>>,
    pub rules: Option<Box<Value>>,
    pub kyoku_first: Option<u8>,
    pub gametype: Option<Box<Value>>,
    pub majsoul: Option<Box<Value>>,

    pub bakaze: Option<Pai>,
    pub kyoku: Option<usize>,
    pub honba: Option<u16>,
    pub kyotaku: Option<u16>,
    pub oya: Option<usize>,
    pub scores: Option<Vec<Points>>,
    pub tehais: Option<Vec<Vec<Pai>>>,

    pub tsumo: Option<bool>,
    #[serde(alias = "hora_tehais")]
    pub tehai: Option<Vec<Pai>>,
    pub yaku: Option<Box<Value>>,
    pub yakus: Option<Box<Value>>,
    #[serde(alias = "fan")]
    pub han: Option<u16>,
    pub fu: Option<u8>,
    #[serde(alias = "hora_points")]
    pub points: Option<Box<Value>>,
    pub pao: Option<usize>,
    pub ura_markers: Option<Vec<Pai>>,
    pub uradora_markers: Option<Vec<Pai>>,
    pub unscored: Option<bool>,
    pub deltas: Option<Vec<Points>>,
    pub reason: Option<String>,
    pub tenpais: Option<Vec<bool>>,
    pub ranks: Option<Vec<u8>>,
    pub unfinished: Option<bool>,
}

/// The value of a field that the event must have.
macro_rules! field {
    ($line:expr, $name:ident) => {
        $line.$name.as_ref().ok_or(concat!(stringify!($name), " is missing"))?
    };
}
pub(super) use field;

/// The value of a field that only shiai's own logs must have.
macro_rules! optional {
    ($reader:expr, $line:expr, $name:ident) => {
        match &$line.$name {
            None if $reader.strict => return Err(concat!(stringify!($name), " is missing").into()),
            value => value.as_ref(),
        }
    };
}
pub(super) use optional;

pub(super) fn shown(pai: &Pai) -> Result<Tile, String> {
    pai.0.ok_or_else(|| "a tile that everyone sees is hidden".into())
}

pub(super) fn all_shown(tiles: &[Pai]) -> Result<Vec<Tile>, String> {
    tiles.iter().map(shown).collect()
}

/// A hand, which is empty if it is hidden.
pub(super) fn hand(tiles: &[Pai]) -> Result<Tiles, String> {
    let mut known = Vec::with_capacity(tiles.len());
    known.extend(tiles.iter().filter_map(|pai| pai.0));
    values::hand(&known)
}
