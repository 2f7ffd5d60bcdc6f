//! The members of the enums in `shiai.riichi._enums`.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// One enum, looked up on first use.
pub struct Enum(&'static str, PyOnceLock<Vec<Py<PyAny>>>);

pub static ACTION_TYPE: Enum = Enum("ActionType", PyOnceLock::new());
pub static MELD_TYPE: Enum = Enum("MeldType", PyOnceLock::new());
pub static PHASE: Enum = Enum("Phase", PyOnceLock::new());

impl Enum {
    /// The member with this value, which it must have.
    pub fn member(&self, py: Python<'_>, value: usize) -> PyResult<Py<PyAny>> {
        let members = self.1.get_or_try_init(py, || {
            let members = py.import("shiai.riichi._enums")?.getattr(self.0)?.try_iter()?;
            members.map(|member| member.map(Bound::unbind)).collect()
        })?;
        Ok(members[value].clone_ref(py))
    }
}
