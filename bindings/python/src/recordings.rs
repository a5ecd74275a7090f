//! Recordings as Python keeps them: columns, notes and events.

use std::ffi::OsString;
use std::path::PathBuf;

use drillmaster::unsupported::{self, Request};
use drillmaster::{Error, Result};
use drillmaster_formats::ReadOptions;
use drillmaster_world::{Column, Recording, Values};
use pyo3::prelude::*;

use crate::jobs::Job;
use crate::raise;

#[derive(FromPyObject, IntoPyObject)]
enum Cells {
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

/// The events are each a JSON object.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) struct Table(Vec<(String, Cells)>, Vec<(String, String)>, Vec<String>);

impl Table {
    pub(crate) fn of(recording: &Recording) -> Self {
        let (columns, notes) = drillmaster_formats::recording_columns(recording);
        let cells = |Column { name, values }| match values {
            Values::Numbers(numbers) => (name, Cells::Numbers(numbers)),
            Values::Text(texts) => {
                (name, Cells::Texts(texts.iter().map(ToString::to_string).collect()))
            }
        };
        let json = |event| serde_json::to_string(event).expect("an event is valid JSON");
        Self(
            columns.into_iter().map(cells).collect(),
            notes,
            recording.events.iter().map(json).collect(),
        )
    }

    pub(crate) fn read(self, name: &str, options: &ReadOptions) -> Result<Recording> {
        let column = |(name, cells)| match cells {
            Cells::Numbers(numbers) => Column { name, values: Values::Numbers(numbers) },
            Cells::Texts(texts) => {
                Column { name, values: Values::Text(texts.into_iter().map(Into::into).collect()) }
            }
        };
        let columns: Vec<Column> = self.0.into_iter().map(column).collect();
        let mut recording = drillmaster_formats::read_columns(name, &columns, &self.1, options)?;
        for (index, event) in self.2.iter().enumerate() {
            recording.events.push(serde_json::from_str(event).map_err(|cause| {
                Error::input(format!(
                    "{name}: event {index} needs a time, entity, event and name: {cause}"
                ))
            })?);
        }
        recording.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(recording)
    }
}

/// `words` are a `learn` command, for its one input and its options.
#[pyfunction]
pub(crate) fn read_recording(words: Vec<OsString>) -> Job {
    Job::start(1, move |_| {
        let request = Request::parse(words)?;
        let options = &request.options.selection.reading;
        Ok(Table::of(&unsupported::read_recording(&request.inputs()[0], options)?))
    })
}

/// The same, with a table in the place of that input.
#[pyfunction]
pub(crate) fn read_columns(words: Vec<OsString>, table: Table) -> Job {
    Job::start(1, move |_| {
        let request = Request::parse(words)?;
        let name = request.inputs()[0].to_string_lossy();
        Ok(Table::of(&table.read(&name, &request.options.selection.reading)?))
    })
}

#[pyfunction]
pub(crate) fn write_recording(py: Python<'_>, path: PathBuf, table: Table) -> PyResult<()> {
    let write =
        || unsupported::write_recording(&path, &table.read("recording", &Default::default())?);
    py.detach(write).map_err(raise)
}

#[pyfunction]
pub(crate) fn write_text(path: PathBuf, text: &str) -> PyResult<()> {
    unsupported::write_atomically(&path, text).map_err(raise)
}
