//! Scenarios and their runs in the built-in world.

mod assuming;
mod changes;
mod environment;
mod plans;
mod repeats;
mod report;
mod review;
mod run;
pub(crate) mod timeline;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster_formats::{ReadOptions, read_elevation, read_forces, read_map, read_route};
use drillmaster_sim::{Files, fingerprint};
use drillmaster_world::{AddedWords, Elevation, Forces, Map, Recording, Route};

use self::assuming::Assumptions;
pub use self::changes::Changes;
pub use self::environment::Environment;
pub(crate) use self::repeats::{Repeats, Spread};
pub(crate) use self::review::add_review;
pub use self::run::{Run, Running};
pub(crate) use self::run::{RunResult, RunSummary};
use crate::hla::HlaOptions;
use crate::{Error, Result, read_recording, read_text};

/// A starting state for the built-in world, checked and ready to run.
///
/// ```
/// let text = r#"
///     scenario = 1
///     duration = "10 s"
///     entity = [
///         { name = "F1-W1", position = [0, 0], behavior = "chase.drill" },
///         { name = "W1", route = [[0, 20], [0, 90]] },
///     ]
/// "#;
/// let behavior = ("chase.drill", "drill 1  tree chase(target: entity) { move_to_target }");
/// let recording = drillmaster::Scenario::parse("chase", text, &[behavior])?.record(1);
/// assert_eq!(recording.track("F1").unwrap().position_at(10.0), [0.0, 15.0]);
/// # Ok::<(), drillmaster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario(pub(crate) Arc<drillmaster_sim::Scenario>);

impl Scenario {
    /// Reads a scenario file, and the files that it names from its own folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Changes::default())
    }

    /// The same, with changes.
    pub fn load_with(path: impl AsRef<Path>, changes: &Changes) -> Result<Self> {
        let (path, mut options) = (path.as_ref(), HlaOptions::default());
        options.mapping.clone_from(&changes.mapping);
        let changes = Changes { mapping: options.over_scenario(path)?.mapping, ..changes.clone() };
        Self::read_beside(path, &read_text(path)?, &changes)
    }

    /// Reads a scenario's text as if it were the file at `path`.
    pub(crate) fn read_beside(path: &Path, text: &str, changes: &Changes) -> Result<Self> {
        let folder = Folder::beside(path, changes)?;
        let mut scenario = Self::read(&path.display().to_string(), text, &folder)?;
        folder.assumptions.require_used()?;
        let texts = folder.texts.take();
        if let Some((name, _)) = changes.swaps.iter().find(|swap| !texts.contains(&swap.0)) {
            let texts = texts.join(", ");
            return Err(Error::input(format!(
                "cannot swap `{name}`: the scenario names only ({texts})"
            )));
        }
        if changes.forbids_replanning {
            Arc::make_mut(&mut scenario.0).forbid_replanning();
        }
        for (entity, name, value) in &changes.arguments {
            (Arc::make_mut(&mut scenario.0).set_argument(entity, name, value))
                .map_err(|cause| Error::input(format!("cannot set {entity}.{name}: {cause}")))?;
        }
        Ok(scenario)
    }

    /// Lends out the files as the scenario at `path` names them.
    pub(crate) fn with_files<T>(
        path: &Path,
        changes: &Changes,
        work: impl FnOnce(&dyn Files) -> T,
    ) -> Result<T> {
        Ok(work(&Folder::beside(path, changes)?))
    }

    /// Reads the TOML `text`, which messages call `name`. The files that it names are taken from
    /// `files`, each a name and a text.
    pub fn parse(name: &str, text: &str, files: &[(&str, &str)]) -> Result<Self> {
        Self::read(name, text, &files)
    }

    fn read(name: &str, text: &str, files: &dyn Files) -> Result<Self> {
        let scenario = drillmaster_sim::Scenario::parse(name, text, files).map_err(Error::input)?;
        Ok(Self(Arc::new(scenario)))
    }

    /// The seconds of a run that no end condition cuts short.
    pub fn duration(&self) -> f64 {
        self.0.steps() as f64 * self.0.step()
    }

    /// The files from which its entities' behaviors were read.
    pub(crate) fn behavior_files(&self) -> Vec<PathBuf> {
        self.0.behavior_files().into_iter().map(PathBuf::from).collect()
    }

    /// Refuses a scenario that is only a stage for recordings, and so has nothing to run.
    pub fn require_entities(&self) -> Result<()> {
        match self.0.has_entities() {
            true => Ok(()),
            false => Err(Error::input(format!(
                "the scenario `{}` has no entities to run; add an `[[entity]]` table",
                self.0.name()
            ))),
        }
    }

    /// Runs it to its end.
    pub fn run(&self, seed: u64) -> Run {
        self.start(seed).finish()
    }

    /// The tracks and events of a [`run`](Self::run).
    pub fn record(&self, seed: u64) -> crate::Recording {
        crate::Recording::new(self.0.name(), self.run(seed).recording)
    }
}

/// A scenario's folder, seen through [`Changes`].
struct Folder<'a> {
    root: &'a Path,
    assumptions: Assumptions,
    /// After its name.
    map: Option<(String, Map)>,
    swaps: &'a [(String, PathBuf)],
    /// Files, each with the text to read in its place.
    edits: Vec<(&'a PathBuf, &'a String)>,
    words: Option<Arc<AddedWords>>,
    /// The names of the text files that have been read.
    texts: RefCell<Vec<String>>,
}

impl<'a> Folder<'a> {
    fn beside(path: &'a Path, changes: &'a Changes) -> Result<Self> {
        let map =
            changes.map.as_ref().map(|map| read_map(map).map(|it| (map.display().to_string(), it)));
        Ok(Self {
            root: path.parent().unwrap_or(Path::new("")),
            assumptions: Assumptions::parse(&changes.assumptions)?,
            map: map.transpose()?,
            swaps: &changes.swaps,
            edits: changes.edit.iter().map(|it| (&it.0, &it.1)).chain(&*changes.unsaved).collect(),
            words: changes.mapping.as_ref().map(|it| it.words(changes.is_outside)),
            texts: RefCell::default(),
        })
    }

    fn text_path(&self, name: &str) -> PathBuf {
        let swap = self.swaps.iter().rfind(|swap| swap.0 == name);
        swap.map_or_else(|| self.root.join(name), |swap| swap.1.clone())
    }
}

impl Files for Folder<'_> {
    fn text(&self, name: &str) -> Result<String, String> {
        self.texts.borrow_mut().push(name.to_owned());
        let path = self.text_path(name);
        let edit = self.edits.iter().find(|edit| crate::pairs::is_same_file(edit.0, &path));
        edit.map_or_else(|| read_text(&path), |edit| Ok(edit.1.clone()))
            .map(|text| self.assumptions.apply(text))
            .map_err(|error| error.to_string())
    }

    fn recording(&self, name: &str) -> Result<Recording, String> {
        read_recording(&self.root.join(name), &ReadOptions::default()).map_err(|it| it.to_string())
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        read_map(&self.root.join(name)).map_err(|error| error.to_string())
    }

    fn other_map(&self) -> Option<(&str, &Map)> {
        self.map.as_ref().map(|(name, map)| (name.as_str(), map))
    }

    fn elevation(&self, name: &str) -> Result<Elevation, String> {
        read_elevation(&self.root.join(name)).map_err(|error| error.to_string())
    }

    fn route(&self, name: &str) -> Result<Route, String> {
        read_route(&self.root.join(name)).map_err(|error| error.to_string())
    }

    fn forces(&self, name: &str) -> Result<Forces, String> {
        read_forces(&self.root.join(name)).map_err(|error| error.to_string())
    }

    fn fingerprint(&self, name: &str) -> u64 {
        let path = self.root.join(name);
        let of = |path: &Path| fingerprint(&std::fs::read(path).unwrap_or_default());
        of(&path).rotate_left(1) ^ of(&drillmaster_formats::events_path(&path))
    }

    fn added_words(&self) -> Option<Arc<AddedWords>> {
        self.words.clone()
    }

    fn display_name(&self, name: &str) -> String {
        self.text_path(name).display().to_string()
    }
}
