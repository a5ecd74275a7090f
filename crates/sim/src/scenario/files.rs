//! Where the files that a scenario names come from.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::ast::File;
use drillmaster_behavior::{Diagnostic, Source};
use drillmaster_world::{AddedWords, Drill, Elevation, Forces, LocalFrame, Map, Recording, Route};

use super::document::{Problem, Read, Value};
use crate::chance::{fingerprint, mix};
use crate::words::WORDS;

/// Gives a scenario the files that it names, by their names as written. An error is a message.
pub trait Files {
    /// A text file.
    fn text(&self, name: &str) -> Result<String, String>;

    /// A behavior.
    fn behavior(&self, name: &str) -> Result<String, String> {
        self.text(name)
    }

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

    /// A route.
    fn route(&self, name: &str) -> Result<Route, String> {
        Err(format!("there is no route `{name}`"))
    }

    /// An order of battle.
    fn forces(&self, name: &str) -> Result<Forces, String> {
        Err(format!("there are no forces `{name}`"))
    }

    /// A [`fingerprint`] of a file that is not text, by which a saved run tells that it has changed.
    fn fingerprint(&self, name: &str) -> u64 {
        fingerprint(name.as_bytes())
    }

    /// Words that its behaviors may use beside the built-in ones.
    fn added_words(&self) -> Option<Arc<AddedWords>> {
        None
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

/// Files, with fingerprints of those that have been read.
pub(super) struct Fingerprinted<'a> {
    pub(super) files: &'a dyn Files,
    /// Of all but behaviors.
    pub(super) so_far: Cell<u64>,
    pub(super) behaviors: Cell<u64>,
}

impl Fingerprinted<'_> {
    pub(super) fn add(&self, fingerprint: u64) {
        self.so_far.set(mix(self.so_far.get()) ^ fingerprint);
    }

    fn noting<T>(&self, name: &str, read: Result<T, String>) -> Result<T, String> {
        read.inspect(|_| self.add(self.files.fingerprint(name)))
    }
}

impl Files for Fingerprinted<'_> {
    fn text(&self, name: &str) -> Result<String, String> {
        self.files.text(name).inspect(|text| self.add(fingerprint(text.as_bytes())))
    }

    fn behavior(&self, name: &str) -> Result<String, String> {
        let add = |text: &String| {
            self.behaviors.set(mix(self.behaviors.get()) ^ fingerprint(text.as_bytes()))
        };
        self.files.behavior(name).inspect(add)
    }

    fn recording(&self, name: &str) -> Result<Recording, String> {
        self.noting(name, self.files.recording(name))
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        self.noting(name, self.files.map(name))
    }

    fn other_map(&self) -> Option<(&str, &Map)> {
        self.files
            .other_map()
            .inspect(|(_, map)| self.add(fingerprint(format!("{map:?}").as_bytes())))
    }

    fn elevation(&self, name: &str) -> Result<Elevation, String> {
        self.noting(name, self.files.elevation(name))
    }

    fn route(&self, name: &str) -> Result<Route, String> {
        self.noting(name, self.files.route(name))
    }

    fn forces(&self, name: &str) -> Result<Forces, String> {
        self.noting(name, self.files.forces(name))
    }

    fn added_words(&self) -> Option<Arc<AddedWords>> {
        self.files.added_words()
    }

    fn display_name(&self, name: &str) -> String {
        self.files.display_name(name)
    }
}

type Compiled = (Arc<Drill>, Arc<Source>);

/// Reads and compiles each file once, however many entities use it.
pub(super) struct Library<'a> {
    files: &'a dyn Files,
    /// The terrain's, or else that of the first file with a place on earth.
    pub(super) frame: Option<LocalFrame>,
    drills: BTreeMap<(String, Option<String>), Compiled>,
    recordings: BTreeMap<String, Arc<Recording>>,
}

impl<'a> Library<'a> {
    pub(super) fn new(files: &'a dyn Files, frame: Option<LocalFrame>) -> Self {
        Self { files, frame, drills: BTreeMap::new(), recordings: BTreeMap::new() }
    }

    /// What messages call a text file, and its text.
    pub(super) fn text(&self, file: Value<'_>) -> Read<(String, String)> {
        let name = file.text()?;
        Ok((
            self.files.display_name(name),
            self.files.text(name).map_err(|cause| unreadable(file, cause))?,
        ))
    }

    pub(super) fn route(&mut self, file: Value<'_>) -> Read<Route> {
        let route = self.files.route(file.text()?).map_err(|cause| unreadable(file, cause))?;
        self.frame = self.frame.or(route.frame());
        let Some(frame) = &self.frame else { return Ok(route) };
        let too_far = |cause| file.error(format!("{cause}"), "check the scenario's `origin`");
        route.localized(frame).map_err(too_far)
    }

    pub(super) fn forces(&mut self, file: Value<'_>) -> Read<Forces> {
        let forces = self.files.forces(file.text()?).map_err(|cause| unreadable(file, cause))?;
        self.frame = self.frame.or(forces.frame());
        Ok(forces)
    }

    pub(super) fn drill(&mut self, file: Value<'_>, entry: Option<Value<'_>>) -> Read<Compiled> {
        let (name, entry_name) = (file.text()?, entry.map(Value::text).transpose()?);
        let key = (name.to_owned(), entry_name.map(str::to_owned));
        if let Some(drill) = self.drills.get(&key) {
            return Ok(drill.clone());
        }
        let text = self.files.behavior(name).map_err(|cause| unreadable(file, cause))?;
        let source = Source::parse(self.files.display_name(name), text);
        if source.has_errors() {
            return Err(Problem::Elsewhere(source.render(source.diagnostics())));
        }
        let drill = self.compile(source.file(), entry_name).map_err(|mut errors| {
            match entry.filter(|_| errors[0].span == Default::default()) {
                Some(entry) => entry.blame(errors.swap_remove(0)),
                None => Problem::Elsewhere(source.render(&errors)),
            }
        })?;
        Ok(self.drills.entry(key).or_insert((Arc::new(drill), Arc::new(source))).clone())
    }

    pub(super) fn recording(&mut self, file: Value<'_>) -> Read<Arc<Recording>> {
        let name = file.text()?;
        if let Some(recording) = self.recordings.get(name) {
            return Ok(recording.clone());
        }
        let mut recording = self.files.recording(name).map_err(|cause| unreadable(file, cause))?;
        self.frame = self.frame.or(recording.frame);
        if let Some((frame, own)) = self.frame.zip(recording.frame) {
            if !frame.reaches(own.origin().lat, own.origin().lon) {
                return Err(file.error(
                    "this was recorded too far from the scenario's place",
                    "check the scenario's `origin`",
                ));
            }
            recording = recording.reframed(frame);
        }
        Ok(self.recordings.entry(name.to_owned()).or_insert(Arc::new(recording)).clone())
    }

    /// Compiles with all the words that the scenario's behaviors may use.
    pub(super) fn compile(
        &self,
        file: &File,
        entry: Option<&str>,
    ) -> Result<Drill, Vec<Diagnostic>> {
        let added = self.files.added_words();
        Drill::compile(file, entry, added.as_ref().map_or(&WORDS.vocabulary, |it| it.vocabulary()))
    }
}

pub(super) fn unreadable(file: Value<'_>, cause: String) -> Problem {
    file.error(cause, "files are named from the scenario's own folder")
}
