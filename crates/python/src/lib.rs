//! `shiai._native`: the conversions between Python and the Rust crates. The package in `python/`
//! gives each name its public place, and `_native.pyi` its types.

mod args;
mod call;
mod doom;
mod errors;
mod gym;
mod json;
mod nli;
mod pickle;
mod ray;
mod riichi;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `shiai` command with these arguments, the first being its name, and returns its status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| shiai::run(arguments))
}

/// Raises ValueError for a file that could not be written after hours of work.
#[pyfunction]
fn check_output(file: PathBuf) -> PyResult<()> {
    shiai::check_output(file).map_err(errors::value_error)
}

/// The native part of shiai. Import its names from the modules that publish them.
#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(check_output, module)?)?;
    module.add_class::<ray::Worker>()?;
    shiai::provide_extras(shiai::Extras {
        doom: doom::open,
        nli: nli::load,
        train: call::train,
        ray: ray::connect,
    });
    doom::register(module)?;
    errors::register(module)?;
    gym::register(module)?;
    riichi::register(module)?;
    // The stub would have to repeat this list, which nothing reads.
    module.delattr("__all__")
}
