//! The texts that a run is made from, with the page's unsaved ones in the place of those on disk.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::sync::Arc;

use drillmaster_sim::Files;

use crate::{Changes, Result, Scenario, read_text};

/// By path.
pub(super) type Texts = BTreeMap<String, String>;

/// The page's word that its texts have changed.
#[derive(serde::Deserialize)]
pub(super) struct Edit {
    pub(super) unsaved: Texts,
}

/// One version of a scenario and its behaviors. An edit makes another.
#[derive(Clone)]
pub(super) struct Sources {
    pub(super) path: String,
    /// The scenario's own, those of its behaviors, and any others that were unsaved at the start.
    pub(super) texts: Texts,
    pub(super) changes: Changes,
    pub(super) written: Scenario,
}

/// A path as the page writes it: without `.` and `..`.
pub(super) fn page_path(path: impl AsRef<Path>) -> String {
    let mut parts = Vec::new();
    for part in path.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.pop().is_some() => {}
            other => parts.push(other.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}

/// What the page shows of a file.
pub(super) fn present_text(path: &str, unsaved: &Texts) -> Result<String> {
    unsaved.get(path).cloned().map_or_else(|| read_text(Path::new(path)), Ok)
}

impl Sources {
    pub(super) fn load(path: &str, mut texts: Texts, mut changes: Changes) -> Result<Self> {
        let text = present_text(path, &texts)?;
        let options = crate::hla::HlaOptions { mapping: changes.mapping, ..Default::default() };
        changes.mapping = options.over_scenario(Path::new(path))?.mapping;
        changes.unsaved = Arc::new(texts.iter().map(|it| (it.0.into(), it.1.clone())).collect());
        let written = Scenario::read_beside(Path::new(path), &text, &changes)?;
        let behaviors: Vec<String> = written.behavior_files().iter().map(page_path).collect();
        for file in behaviors {
            texts.insert(file.clone(), present_text(&file, &texts)?);
        }
        texts.insert(path.to_owned(), text);
        Ok(Self { path: path.to_owned(), texts, changes, written })
    }

    /// With other texts for some behaviors.
    pub(super) fn with(&self, behaviors: &Texts) -> Result<Self> {
        let mut texts = self.texts.clone();
        texts.extend(behaviors.clone());
        Self::load(&self.path, texts, self.changes.clone())
    }

    /// Lends out the files as the scenario names them.
    pub(super) fn files<T>(&self, work: impl FnOnce(&dyn Files) -> T) -> Result<T> {
        Scenario::with_files(Path::new(&self.path), &self.changes, work)
    }

    /// What the scenario would call the file at a path.
    pub(super) fn name_of(&self, file: &str) -> String {
        let folder = self.path.rsplit_once('/').map_or(String::new(), |it| format!("{}/", it.0));
        let from_above = || "../".repeat(folder.matches('/').count()) + file;
        file.strip_prefix(&folder).map_or_else(from_above, str::to_owned)
    }
}
