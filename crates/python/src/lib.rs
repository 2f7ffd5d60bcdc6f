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

/// Raises ValueError unless a page may be written there.
#[pyfunction]
fn check_page(file: PathBuf) -> PyResult<()> {
    shiai::check_output(file, shiai::FileKind::Page).map_err(errors::value_error)
}

/// Raises ValueError unless a policy may be written there.
#[pyfunction]
fn check_policy(file: PathBuf) -> PyResult<()> {
    shiai::check_output(file, shiai::FileKind::Policy).map_err(errors::value_error)
}

/// The native part of shiai. Import its names from the modules that publish them.
#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(check_page, module)?)?;
    module.add_function(wrap_pyfunction!(check_policy, module)?)?;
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
