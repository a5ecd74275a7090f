//! `drillmaster._native`, which only the package's own Python code uses. `_native.pyi` has its types.

#![cfg(feature = "extension")]

mod behaviors;
mod callbacks;
mod environment;
mod jobs;
mod learning;
mod logging;
mod program;
mod recordings;
mod runtime;
mod scoring;

use std::fmt::Display;

use pyo3::prelude::*;

mod exceptions {
    #![allow(unreachable_pub, reason = "the macro makes them public")]

    pyo3::import_exception!(drillmaster._errors, Error);
    pyo3::import_exception!(drillmaster._errors, InputError);
}

fn raise(error: drillmaster::Error) -> PyErr {
    match error.is_bad_input() {
        true => refuse(error),
        false => exceptions::Error::new_err(error.to_string()),
    }
}

fn refuse(cause: impl Display) -> PyErr {
    let message = cause.to_string();
    exceptions::InputError::new_err(message.trim_start_matches("error: ").trim_end().to_owned())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::behaviors::{Vocabulary, check, draw, in_words, signature, translate, unit_size};
    #[pymodule_export]
    use crate::environment::Environment;
    #[pymodule_export]
    use crate::jobs::{Job, Output};
    #[pymodule_export]
    use crate::learning::{Worker, imitate, learn, practice};
    #[pymodule_export]
    use crate::logging::take_logs;
    #[pymodule_export]
    use crate::program::main;
    #[pymodule_export]
    use crate::recordings::{read_columns, read_recording, write_recording, write_text};
    #[pymodule_export]
    use crate::runtime::{Policy, Runtime};
    #[pymodule_export]
    use crate::scoring::{replay, run, score};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
