//! Scenarios and their runs in the built-in world.

mod assuming;
mod repeats;
mod report;
mod review;
mod run;
mod timeline;

use std::path::Path;
use std::sync::Arc;

use drillmaster_formats::{ReadOptions, read_elevation, read_forces, read_map, read_route};
use drillmaster_sim::{Files, fingerprint};
use drillmaster_world::{Elevation, Forces, Map, Recording, Route};

use self::assuming::Assumptions;
pub use self::repeats::{Repeats, Spread};
pub use self::run::{Run, RunResult, RunSummary, Running};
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
/// assert_eq!(recording.tracks[0].positions[10].y, 15.0);
/// # Ok::<(), drillmaster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario(pub(crate) Arc<drillmaster_sim::Scenario>);

impl Scenario {
    /// Reads a scenario file, and the files that it names from its own folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_assuming(path, &[""; 0])
    }

    /// The same, telling the placeholders of its behaviors what they return. Each assumption is
    /// `TEXT=RESULT`, or a `RESULT` for all others.
    pub fn load_assuming(path: impl AsRef<Path>, assumptions: &[impl AsRef<str>]) -> Result<Self> {
        Self::load_with(path, None, assumptions)
    }

    /// The same, with any GeoJSON `map` in the place of those that the scenario names.
    pub fn load_with(
        path: impl AsRef<Path>,
        map: Option<&Path>,
        assumptions: &[impl AsRef<str>],
    ) -> Result<Self> {
        let path = path.as_ref();
        let map =
            map.map(|map| read_map(map).map(|it| (map.display().to_string(), it))).transpose()?;
        let folder =
            Folder(path.parent().unwrap_or(Path::new("")), Assumptions::parse(assumptions)?, map);
        let scenario = Self::read(&path.display().to_string(), &read_text(path)?, &folder)?;
        folder.1.require_used().map(|()| scenario)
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

    /// Runs it to its end.
    pub fn run(&self, seed: u64) -> Run {
        self.start(seed).finish()
    }

    /// The tracks and events of a [`run`](Self::run).
    pub fn record(&self, seed: u64) -> Recording {
        self.run(seed).recording
    }
}

/// A scenario's folder, what its placeholders return, and any other map after its name.
struct Folder<'a>(&'a Path, Assumptions, Option<(String, Map)>);

impl Files for Folder<'_> {
    fn text(&self, name: &str) -> Result<String, String> {
        read_text(&self.0.join(name))
            .map(|text| self.1.apply(text))
            .map_err(|error| error.to_string())
    }

    fn recording(&self, name: &str) -> Result<Recording, String> {
        read_recording(&self.0.join(name), &ReadOptions::default()).map_err(|it| it.to_string())
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        read_map(&self.0.join(name)).map_err(|error| error.to_string())
    }

    fn other_map(&self) -> Option<(&str, &Map)> {
        self.2.as_ref().map(|(name, map)| (name.as_str(), map))
    }

    fn elevation(&self, name: &str) -> Result<Elevation, String> {
        read_elevation(&self.0.join(name)).map_err(|error| error.to_string())
    }

    fn route(&self, name: &str) -> Result<Route, String> {
        read_route(&self.0.join(name)).map_err(|error| error.to_string())
    }

    fn forces(&self, name: &str) -> Result<Forces, String> {
        read_forces(&self.0.join(name)).map_err(|error| error.to_string())
    }

    fn fingerprint(&self, name: &str) -> u64 {
        let path = self.0.join(name);
        let of = |path: &Path| fingerprint(&std::fs::read(path).unwrap_or_default());
        of(&path).rotate_left(1) ^ of(&drillmaster_formats::events_path(&path))
    }

    fn display_name(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}
