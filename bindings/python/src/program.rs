//! The `drillmaster` command of the wheel.

use std::ffi::OsString;
use std::sync::Arc;

use drillmaster::{Error, Farm, Result, unsupported};
use pyo3::prelude::*;

use crate::exceptions;

/// The `Farm` of `_ray.py`, whose exceptions become the program's errors.
struct ProgramFarm(Py<PyAny>, usize);

fn told(py: Python<'_>, exception: &PyErr) -> Error {
    let message = exception.value(py).to_string();
    match exception.is_instance_of::<exceptions::InputError>(py) {
        true => Error::input(message),
        false => Error::failure(message),
    }
}

impl Farm for ProgramFarm {
    fn width(&self) -> usize {
        self.1
    }

    fn evaluate(&self, job: &[u8]) -> Result<Vec<u8>> {
        Python::attach(|py| {
            let answer =
                self.0.bind(py).call_method1("evaluate", (job,)).and_then(|it| it.extract());
            answer.map_err(|exception| told(py, &exception))
        })
    }
}

/// `connect` takes an address and a number of actors, and gives a farm.
#[pyfunction]
pub(crate) fn main(
    py: Python<'_>,
    words: Vec<OsString>,
    launcher: Vec<OsString>,
    connect: Py<PyAny>,
) -> u8 {
    unsupported::set_launcher(launcher);
    unsupported::set_cluster(Box::new(move |address, actors, most| {
        Python::attach(|py| {
            let start = || {
                let farm = connect.bind(py).call1((address, actors))?;
                let width = farm.call_method1("start", (most,))?.extract()?;
                Ok(Arc::new(ProgramFarm(farm.unbind(), width)) as _)
            };
            start().map_err(|exception: PyErr| told(py, &exception))
        })
    }));
    py.detach(|| unsupported::main(words))
}
