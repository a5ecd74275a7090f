//! The files beside a scenario, with the page's unsaved texts in the place of those on disk.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use drillmaster_formats::{ReadOptions, read_elevation, read_forces, read_map, read_route};
use drillmaster_sim::Files;
use drillmaster_world::{AddedWords, Elevation, Forces, Map, Recording, Route};

use crate::hla::HlaOptions;
use crate::{read_recording, read_text};

/// All its readers are the product's own, which the studio has confined to its folder.
pub(super) struct Project<'a> {
    /// The scenario's own folder.
    folder: &'a Path,
    unsaved: &'a BTreeMap<String, String>,
    words: Option<Arc<AddedWords>>,
}

impl<'a> Project<'a> {
    pub(super) fn new(scenario: &'a str, unsaved: &'a BTreeMap<String, String>) -> Self {
        let scenario = Path::new(scenario);
        let mapping = HlaOptions::default().over_scenario(scenario).ok().and_then(|it| it.mapping);
        let folder = scenario.parent().unwrap_or(Path::new(""));
        Self { folder, unsaved, words: mapping.map(|it| it.words(false)) }
    }

    /// A file's path as the page writes it, without `.` and `..`.
    fn page_path(&self, name: &str) -> Option<PathBuf> {
        self.folder.join(name).components().try_fold(PathBuf::new(), |mut path, part| match part {
            Component::CurDir => Some(path),
            Component::ParentDir => path.pop().then_some(path),
            _ => Some(path.join(part)),
        })
    }
}

impl Files for Project<'_> {
    fn text(&self, name: &str) -> Result<String, String> {
        let path = self.page_path(name);
        match self.unsaved.iter().find(|it| path.as_deref() == Some(Path::new(it.0))) {
            Some((_, text)) => Ok(text.clone()),
            None => read_text(&self.folder.join(name)).map_err(|error| error.to_string()),
        }
    }

    fn recording(&self, name: &str) -> Result<Recording, String> {
        read_recording(&self.folder.join(name), &ReadOptions::default())
            .map_err(|it| it.to_string())
    }

    fn map(&self, name: &str) -> Result<Map, String> {
        read_map(&self.folder.join(name)).map_err(|error| error.to_string())
    }

    fn elevation(&self, name: &str) -> Result<Elevation, String> {
        read_elevation(&self.folder.join(name)).map_err(|error| error.to_string())
    }

    fn route(&self, name: &str) -> Result<Route, String> {
        read_route(&self.folder.join(name)).map_err(|error| error.to_string())
    }

    fn forces(&self, name: &str) -> Result<Forces, String> {
        read_forces(&self.folder.join(name)).map_err(|error| error.to_string())
    }

    fn added_words(&self) -> Option<Arc<AddedWords>> {
        self.words.clone()
    }
}
