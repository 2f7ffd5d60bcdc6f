//! The engine that `shiai.doom._engine.Handle` holds.

use std::collections::HashMap;
use std::path::PathBuf;

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use shiai_criteria::{Error, Result};
use shiai_doom::{
    Class, Doom, Engine, EngineError, Frame, Heights, Input, Label, Options, Player, Tic, Vec2,
    View,
};

/// The game variables that make a [`Player`], in the order that [`player`] reads them.
const VARIABLES: &str = "POSITION_X POSITION_Y POSITION_Z CAMERA_POSITION_Z ANGLE VELOCITY_X \
    VELOCITY_Y HEALTH ARMOR KILLCOUNT DAMAGECOUNT DAMAGE_TAKEN SELECTED_WEAPON ATTACK_READY \
    AMMO2 AMMO3 AMMO5 AMMO6 WEAPON1 WEAPON2 WEAPON3 WEAPON4 WEAPON5 WEAPON6 WEAPON7";

/// The buttons that take an [`Input`], in the order that [`buttons`] gives them.
const BUTTONS: &str = "MOVE_FORWARD_BACKWARD_DELTA MOVE_LEFT_RIGHT_DELTA TURN_LEFT_RIGHT_DELTA \
    TURN_LEFT TURN_RIGHT ATTACK USE SELECT_WEAPON1 SELECT_WEAPON2 SELECT_WEAPON3 SELECT_WEAPON4 \
    SELECT_WEAPON5 SELECT_WEAPON6 SELECT_WEAPON7";

pub struct ViZDoom {
    handle: Py<PyAny>,
    movable: Vec<u16>,
    classes: HashMap<String, Option<Class>>,
}

/// Starts DOOM with the options of `shiai/Doom-v0`.
pub fn start(options: &[(String, String)]) -> Result<Doom<ViZDoom>> {
    let options = Options::parse(options.iter().map(|(name, value)| (&**name, &**value)))?;
    let module = |py: Python<'_>| py.import("shiai.doom._engine").map(Bound::unbind);
    let setup = |error: PyErr| {
        let cause = Python::attach(|py| failure(py, error));
        cause.downcast().map_or_else(|cause| Error::Setup(cause.to_string()), |own| *own)
    };
    let module = Python::attach(module).map_err(setup)?;
    let bundled = Python::attach(|py| module.call_method0(py, "folder")?.extract::<PathBuf>(py));
    let (level, launch) = options.load(&bundled.map_err(setup)?)?;
    let (game, addition, map) = (&launch.game, &launch.addition, &launch.map);
    let settings = (game, addition, map, options.skill, options.resolution, BUTTONS, VARIABLES);
    let handle = Python::attach(|py| module.call_method1(py, "Handle", settings)).map_err(setup)?;
    let engine = ViZDoom { handle, movable: level.movable().to_vec(), classes: HashMap::new() };
    Ok(Doom::new(engine, level, launch.map, options))
}

fn player(values: [f32; 25]) -> Player {
    let [
        x,
        y,
        z,
        eye,
        angle,
        east,
        north,
        health,
        armor,
        kills,
        dealt,
        taken,
        weapon,
        ready,
        rest @ ..,
    ] = values;
    let [bullets, shells, rockets, cells, weapons @ ..] = rest;
    Player {
        position: Vec2::new(x, y),
        z,
        eye,
        angle: angle.to_radians(),
        velocity: Vec2::new(east, north),
        health: health as i32,
        armor: armor as i32,
        kills: kills as i32,
        damage_dealt: dealt as i32,
        damage_taken: taken as i32,
        weapon: weapon as u8,
        ready: ready != 0.0,
        ammo: [bullets, shells, rockets, cells].map(|ammo| ammo as i32),
        weapons: weapons.map(|count| count as u8),
    }
}

fn buttons(input: &Input) -> Vec<f32> {
    let keys = [input.turn_left, input.turn_right, input.attack, input.press];
    let keys = keys.into_iter().chain((1..=7).map(|slot| input.weapon == Some(slot)));
    [input.forward, input.right, input.turn].into_iter().chain(keys.map(f32::from)).collect()
}

/// Copies a buffer, and returns its width.
fn copy(buffer: Bound<'_, PyAny>, into: &mut Vec<u8>) -> PyResult<usize> {
    let buffer = buffer.cast_into::<PyArrayDyn<u8>>()?;
    into.clear();
    into.extend_from_slice(buffer.readonly().as_slice()?);
    Ok(buffer.shape()[1])
}

impl ViZDoom {
    /// Reads the handle's answer: whether the episode is over, the variables, and a state or `None`.
    fn read(&mut self, answer: Bound<'_, PyAny>, frame: &mut Frame) -> PyResult<()> {
        let (finished, variables, state): (bool, [f32; 25], Option<Bound<'_, PyAny>>) =
            answer.extract()?;
        (frame.finished, frame.player) = (finished, player(variables));
        state.map_or(Ok(()), |state| self.read_view(&state, &mut frame.view))
    }

    fn read_view(&mut self, state: &Bound<'_, PyAny>, view: &mut View) -> PyResult<()> {
        let py = state.py();
        copy(state.getattr(intern!(py, "screen_buffer"))?, &mut view.screen)?;
        view.width = copy(state.getattr(intern!(py, "depth_buffer"))?, &mut view.depth)?;
        view.labels.clear();
        for label in state.getattr(intern!(py, "labels"))?.try_iter()? {
            let label = label?;
            let name = label.getattr(intern!(py, "object_name"))?.cast_into::<PyString>()?;
            let name = name.to_str()?;
            let class = match self.classes.get(name) {
                Some(&class) => class,
                None => *self.classes.entry(name.into()).or_insert(Class::named(name)),
            };
            let Some(class) = class else { continue };
            let x = label.getattr(intern!(py, "object_position_x"))?.extract()?;
            let y = label.getattr(intern!(py, "object_position_y"))?.extract()?;
            let id = label.getattr(intern!(py, "object_id"))?.extract()?;
            view.labels.push(Label { id, class, position: Vec2::new(x, y) });
        }
        view.heights.clear();
        let sectors = state.getattr(intern!(py, "sectors"))?;
        for &id in &self.movable {
            let sector = sectors.get_item(id)?;
            let height = |name| PyResult::Ok(sector.getattr(name)?.extract::<f32>()? as i16);
            let floor = height(intern!(py, "floor_height"))?;
            view.heights.push(Heights { floor, ceiling: height(intern!(py, "ceiling_height"))? });
        }
        Ok(())
    }
}

fn failure(py: Python<'_>, error: PyErr) -> EngineError {
    match error.is_instance_of::<PyKeyboardInterrupt>(py) {
        true => Error::Stopped.into(),
        false => error.value(py).to_string().into(),
    }
}

impl Engine for ViZDoom {
    fn reset(&mut self, seed: u32, frame: &mut Frame) -> Result<(), EngineError> {
        Python::attach(|py| {
            let answer = self.handle.bind(py).call_method1("reset", (seed,));
            answer.and_then(|it| self.read(it, frame)).map_err(|error| failure(py, error))
        })
    }

    fn advance(
        &mut self,
        input: &Input,
        tics: Tic,
        look: bool,
        frame: &mut Frame,
    ) -> Result<(), EngineError> {
        let arguments = (buttons(input), tics, look);
        Python::attach(|py| {
            let answer = self.handle.bind(py).call_method1(intern!(py, "advance"), arguments);
            answer.and_then(|it| self.read(it, frame)).map_err(|error| failure(py, error))
        })
    }
}

impl Drop for ViZDoom {
    fn drop(&mut self) {
        // If this fails, the handle's janitor cleans up.
        Python::try_attach(|py| self.handle.call_method0(py, "close").ok());
    }
}
