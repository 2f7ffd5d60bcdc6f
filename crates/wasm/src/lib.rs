//! Conversions between JavaScript and the engine. `web/package/index.js` wraps and documents them.

use serde::Deserialize;
use shiai_logs::{Record, decode, parse, replay};
use shiai_riichi::{Declared, Preset, Situation, Wind, parse_tiles};
use shiai_study::{Setting, Study};
use shiai_viewer::Replay;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct HandOptions {
    mode: shiai_riichi::Mode,
    rule: Option<String>,
    tsumo: bool,
    riichi: bool,
    double_riichi: bool,
    ippatsu: bool,
    last_tile: bool,
    rinshan: bool,
    chankan: bool,
    seat_wind: Option<String>,
    round_wind: Option<String>,
    dora: String,
    ura: String,
    kita: u8,
    turn: Option<usize>,
    against: String,
    skip_odds: bool,
}

/// What `report` says of a hand, for options in JSON.
fn studied(
    tiles: &str,
    options: &str,
    report: impl FnOnce(&Study, &HandOptions) -> anyhow::Result<String>,
) -> Result<String, JsError> {
    let attempt = || {
        let options: HandOptions = serde_json::from_str(options)?;
        let wind = |name: &Option<String>, usual| name.as_deref().map_or(Ok(usual), str::parse);
        let situation = Situation {
            tsumo: options.tsumo,
            seat_wind: wind(&options.seat_wind, Wind::South)?,
            round_wind: wind(&options.round_wind, Wind::East)?,
            riichi: Declared::of(options.riichi, options.double_riichi),
            ippatsu: options.ippatsu,
            last_tile: options.last_tile,
            replacement: options.rinshan,
            robbed_kan: options.chankan,
            first_draw: false,
            kita: options.kita,
            dora: &parse_tiles(&options.dora)?,
            ura: &parse_tiles(&options.ura)?,
        };
        let preset = options.rule.as_deref().map_or(Ok(Preset::default()), str::parse)?;
        report(&Study::new(tiles.parse()?, situation, preset.rules(options.mode))?, &options)
    };
    attempt().map_err(|error| JsError::new(&error.to_string()))
}

/// The JSON of `shiai hand`.
#[wasm_bindgen]
pub fn hand(tiles: &str, options: &str) -> Result<String, JsError> {
    studied(tiles, options, |study, options| {
        let (turn, riichi_river) = (options.turn.unwrap_or(6), &parse_tiles(&options.against)?);
        let setting = Setting { turn, riichi_river };
        Ok(study.json(&if options.skip_odds { Vec::new() } else { study.odds(setting)? }))
    })
}

/// The JSON of its `score` alone.
#[wasm_bindgen]
pub fn score(tiles: &str, options: &str) -> Result<String, JsError> {
    studied(tiles, options, |study, _| Ok(study.score_json()))
}

/// The games of a log as MJAI lines. Damage is an error.
#[wasm_bindgen]
pub fn mjai(log: &[u8]) -> Result<String, JsError> {
    records(log)?.iter().map(|record| Ok(replay(record).checked()?.to_mjai())).collect()
}

/// The JSON of each game's replay.
#[wasm_bindgen]
pub fn replays(log: &[u8]) -> Result<Vec<String>, JsError> {
    Ok(records(log)?.iter().map(|record| Replay::new(&replay(record), None).to_json()).collect())
}

fn records(log: &[u8]) -> Result<Vec<Record>, JsError> {
    Ok(parse(&decode(log)?)?)
}
