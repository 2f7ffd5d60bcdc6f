//! The options of `shiai/Doom-v0`, and the files that they name.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use shiai_criteria::{Error, Result};
use shiai_names::choose;

use crate::engine::Tic;
use crate::level::{BadWad, Level, Wad};

const NAMES: [&str; 10] = [
    "map",
    "wad",
    "skill",
    "seconds",
    "frame_skip",
    "knows_map",
    "resolution",
    "kill_reward",
    "exit_reward",
    "death_reward",
];
const RESOLUTIONS: [&str; 4] = ["160x120", "320x240", "640x480", "800x600"];
const BUNDLED: [&str; 2] = ["freedoom1.wad", "freedoom2.wad"];

/// How a game is set up.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The map. By default it is `MAP01`, or the file's first if it has none of that name.
    pub map: Option<String>,
    /// A WAD file, or `freedoom1` or `freedoom2`. By default it is the Freedoom that has the map.
    pub wad: Option<PathBuf>,
    /// From 1 to 5.
    pub skill: u8,
    /// The game time after which an episode is cut short.
    pub seconds: f64,
    /// Tics in a step.
    pub frame_skip: Tic,
    /// Whether the visibility filter is lifted.
    pub knows_map: bool,
    /// The screen's size, such as `160x120`.
    pub resolution: &'static str,
    /// The reward for each monster that dies.
    pub kill_reward: f64,
    /// The reward for leaving the map.
    pub exit_reward: f64,
    /// The reward for dying.
    pub death_reward: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            map: None,
            wad: None,
            skill: 3,
            seconds: 180.0,
            frame_skip: 8,
            knows_map: false,
            resolution: RESOLUTIONS[0],
            kill_reward: 1.0,
            exit_reward: 10.0,
            death_reward: -5.0,
        }
    }
}

/// What an engine must load.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// The IWAD.
    pub game: PathBuf,
    /// A PWAD to load over it.
    pub addition: Option<PathBuf>,
    /// The map's name.
    pub map: String,
}

fn setup(cause: impl ToString) -> Error {
    Error::Setup(cause.to_string())
}

fn number<T>(name: &str, text: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: FromStr + PartialOrd + std::fmt::Display,
{
    let whole = if "0.5".parse::<T>().is_ok() { "" } else { "whole " };
    text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        setup(format!("{name} is a {whole}number from {least} to {most}, not {text:?}"))
    })
}

impl Options {
    /// Reads names and values, as `--set` gives them.
    pub fn parse<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Options> {
        let mut options = Options::default();
        for (name, text) in pairs {
            let name = choose("option", name, NAMES).map_err(setup)?;
            let reward = || number(name, text, -1e6..=1e6);
            match name {
                "map" => options.map = Some(text.trim().to_ascii_uppercase()),
                "wad" => options.wad = Some(text.into()),
                "skill" => options.skill = number(name, text, 1..=5)?,
                "seconds" => options.seconds = number(name, text, 0.1..=86_400.0)?,
                "frame_skip" => options.frame_skip = number(name, text, 1..=35)?,
                "knows_map" => {
                    let words = ["true", "false", "yes", "no", "1", "0"];
                    let word = choose("value of knows_map", text, words).map_err(setup)?;
                    options.knows_map = matches!(word, "true" | "yes" | "1");
                }
                "resolution" => {
                    options.resolution = choose(name, text, RESOLUTIONS).map_err(setup)?
                }
                "kill_reward" => options.kill_reward = reward()?,
                "exit_reward" => options.exit_reward = reward()?,
                _ => options.death_reward = reward()?,
            }
        }
        Ok(options)
    }

    /// Finds and reads the map. `bundled` is the folder that has the two Freedoom files.
    pub fn load(&self, bundled: &Path) -> Result<(Level, Launch)> {
        let home_of = |map: &str| {
            let is_episodic = matches!(map.as_bytes(), [b'E', _, b'M', ..]);
            bundled.join(BUNDLED[usize::from(!is_episodic)])
        };
        let path = match &self.wad {
            None => home_of(self.map.as_deref().unwrap_or_default()),
            Some(path) if path.is_file() => path.clone(),
            Some(path) => choose("file", &path.with_extension("wad").to_string_lossy(), BUNDLED)
                .map_or(path.clone(), |name| bundled.join(name)),
        };
        shiai_names::check_input(&path).map_err(|error| setup(error.to_string()))?;
        let read = || -> Result<_, BadWad> {
            let mut wad = Wad::open(&path)?;
            let maps = wad.maps();
            let first = maps.iter().find(|&map| map == "MAP01").or(maps.first());
            let map = self.map.as_ref().or(first).map_or("MAP01", String::as_str).to_owned();
            let (level, path) =
                (Level::read(&mut wad, &map, self.skill)?, std::path::absolute(&path)?);
            Ok(match wad.is_whole_game() {
                true => (level, Launch { game: path, addition: None, map }),
                false => (level, Launch { game: home_of(&map), addition: Some(path), map }),
            })
        };
        read().map_err(|error| setup(format!("{}: {error}", path.display())))
    }
}
