//! Where the files that a scenario names come from.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_world::{Drill, Elevation, Map, Recording};

use super::document::{Problem, Read, Value};

/// Gives a scenario the files that it names, by their names as written. An error is a message.
pub trait Files {
    /// A text file, such as a behavior.
    fn text(&self, name: &str) -> Result<String, String>;

    /// A recording to replay.
    fn recording(&self, name: &str) -> Result<Recording, String> {
        Err(format!("there is no recording `{name}`"))
    }

    /// Buildings and areas.
    fn map(&self, name: &str) -> Result<Map, String> {
        Err(format!("there is no map `{name}`"))
    }

    /// A map, after its name, that takes the place of those that the scenario names.
    fn other_map(&self) -> Option<(&str, &Map)> {
        None
    }

    /// Heights of the ground.
    fn elevation(&self, name: &str) -> Result<Elevation, String> {
        Err(format!("there is no elevation `{name}`"))
    }

    /// What messages call a file.
    fn display_name(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// Texts in memory, each after its name.
impl Files for &[(&str, &str)] {
    fn text(&self, name: &str) -> Result<String, String> {
        let found = self.iter().find(|file| file.0 == name).map(|file| file.1.to_owned());
        found.ok_or_else(|| format!("there is no file `{name}`"))
    }
}

/// Reads and compiles each file once, however many entities use it.
pub(super) struct Library<'a> {
    files: &'a dyn Files,
    vocabulary: &'a Vocabulary,
    drills: BTreeMap<(String, Option<String>), Arc<Drill>>,
    recordings: BTreeMap<String, Arc<Recording>>,
}

impl<'a> Library<'a> {
    pub(super) fn new(files: &'a dyn Files, vocabulary: &'a Vocabulary) -> Self {
        Self { files, vocabulary, drills: BTreeMap::new(), recordings: BTreeMap::new() }
    }

    pub(super) fn drill(&mut self, file: Value<'_>, entry: Option<Value<'_>>) -> Read<Arc<Drill>> {
        let (name, entry_name) = (file.text()?, entry.map(Value::text).transpose()?);
        let key = (name.to_owned(), entry_name.map(str::to_owned));
        if let Some(drill) = self.drills.get(&key) {
            return Ok(drill.clone());
        }
        let text = self.files.text(name).map_err(|cause| unreadable(file, cause))?;
        let source = Source::parse(self.files.display_name(name), text);
        if source.has_errors() {
            return Err(Problem::Elsewhere(source.render(source.diagnostics())));
        }
        let drill =
            Drill::compile(source.file(), entry_name, self.vocabulary).map_err(|mut errors| {
                match entry.filter(|_| errors[0].span == Default::default()) {
                    Some(entry) => entry.blame(errors.swap_remove(0)),
                    None => Problem::Elsewhere(source.render(&errors)),
                }
            })?;
        Ok(self.drills.entry(key).or_insert(Arc::new(drill)).clone())
    }

    pub(super) fn recording(&mut self, file: Value<'_>) -> Read<Arc<Recording>> {
        let name = file.text()?;
        if let Some(recording) = self.recordings.get(name) {
            return Ok(recording.clone());
        }
        let recording = self.files.recording(name).map_err(|cause| unreadable(file, cause))?;
        Ok(self.recordings.entry(name.to_owned()).or_insert(Arc::new(recording)).clone())
    }
}

pub(super) fn unreadable(file: Value<'_>, cause: String) -> Problem {
    file.error(cause, "files are named from the scenario's own folder")
}
