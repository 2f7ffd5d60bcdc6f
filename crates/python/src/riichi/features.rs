//! The encoders, by name.

use pyo3::prelude::*;
use shiai_agents::features::{Encoder, odds, planes};

use crate::errors::value_error;

/// An encoder's name or id as an argument.
pub fn encoder(name: &str) -> PyResult<Encoder> {
    if name == "planes" { Ok(Encoder::Planes) } else { name.parse().map_err(value_error) }
}

/// The name of each of the planes of `features(name)`, in order.
#[pyfunction]
#[pyo3(signature = (name = "planes"))]
fn plane_names(name: &str) -> PyResult<Vec<String>> {
    match encoder(name)? {
        Encoder::Planes => Ok(planes::names().collect()),
        Encoder::PlanesAndOdds => Ok(odds::names().collect()),
        other => Err(value_error(format_args!("{other} has no planes"))),
    }
}

/// The versioned id and the shape of the encoder with this name, such as `("planes-v1", (96, 34))`.
#[pyfunction]
#[pyo3(signature = (name = "planes"))]
fn encoder_info(name: &str) -> PyResult<(String, (usize, usize))> {
    encoder(name).map(|encoder| (encoder.id(), encoder.shape().into()))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(plane_names, module)?)?;
    module.add_function(wrap_pyfunction!(encoder_info, module)?)
}
