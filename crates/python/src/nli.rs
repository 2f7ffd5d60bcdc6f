//! The `nli` back end, whose model `shiai._nli` holds.

use std::sync::Arc;

use pyo3::prelude::*;
use shiai_criteria::{Asked, Error, Model, Reply, Request, Result};

struct Entailment {
    name: String,
    model: Py<PyAny>,
}

pub fn load(name: Option<&str>) -> Result<Arc<dyn Model>> {
    Python::attach(|py| {
        let load = || -> PyResult<Entailment> {
            let model = py.import("shiai._nli")?.call_method1("Entailment", (name,))?;
            Ok(Entailment { name: model.getattr("name")?.extract()?, model: model.unbind() })
        };
        Ok(Arc::new(load().map_err(|error| Error::Setup(error.value(py).to_string()))?) as _)
    })
}

impl Model for Entailment {
    fn backend(&self) -> &str {
        "nli"
    }

    fn ask(&self, request: &Request) -> Result<Reply> {
        let weigh = |asked: &Asked| {
            let statements: Vec<&str> = asked.options.iter().map(|option| option.1).collect();
            let arguments = (request.prose, statements);
            Python::attach(|py| self.model.call_method1(py, "weigh", arguments)?.extract(py))
        };
        let probabilities: PyResult<_> = request.questions.iter().map(weigh).collect();
        let probabilities = probabilities.map_err(|error| Error::Model(error.to_string()))?;
        Ok(Reply { probabilities, model: self.name.clone(), cost: 0.0 })
    }
}
