//! A result folder in memory.

use std::fmt;
use std::path::{Path, PathBuf};

use drillmaster_world as world;
use serde_json::Value;

use crate::files::spare_recordings;
use crate::{Behavior, Error, Recording, Result, ResultFolder};

/// What some work found: the files that its command would write to a result folder. It prints as a
/// few lines for people, whose wording may change.
#[derive(Clone)]
pub struct Report {
    account: String,
    folder: ResultFolder,
    summary: Value,
    /// The best, and then the front.
    behaviors: Vec<Behavior>,
    tracks: Option<Recording>,
    /// The files that it was made from.
    recordings: Vec<PathBuf>,
}

impl Report {
    pub(crate) fn new(account: impl ToString, add: impl FnOnce(&mut ResultFolder)) -> Self {
        let mut folder = ResultFolder::default();
        add(&mut folder);
        let summary = folder.files().find(|file| file.0 == "summary.json");
        let summary = summary.and_then(|file| serde_json::from_slice(file.1).ok());
        Self {
            account: account.to_string(),
            summary: summary.expect("every result has a summary"),
            folder,
            behaviors: Vec::new(),
            tracks: None,
            recordings: Vec::new(),
        }
    }

    pub(crate) fn with_behaviors(self, best: &Behavior, front: &[Behavior]) -> Self {
        Self { behaviors: [std::slice::from_ref(best), front].concat(), ..self }
    }

    pub(crate) fn with_tracks(self, tracks: world::Recording) -> Self {
        Self { tracks: Some(Recording::new("tracks", tracks)), ..self }
    }

    pub(crate) fn made_from(self, recordings: &[PathBuf]) -> Self {
        // The working folder may change before it is saved.
        let recordings = recordings.iter().filter_map(|it| it.canonicalize().ok()).collect();
        Self { recordings, ..self }
    }

    /// `best.drill`. It is an error if nothing was to be learned.
    pub fn best(&self) -> Result<&Behavior> {
        self.behaviors.first().ok_or_else(|| Error::input("this result has no learned behavior"))
    }

    /// The other trade-offs, of `front/`.
    pub fn front(&self) -> &[Behavior] {
        self.behaviors.get(1..).unwrap_or_default()
    }

    /// `tracks.csv` with its events, if anything was run in the built-in world.
    pub fn tracks(&self) -> Option<&Recording> {
        self.tracks.as_ref()
    }

    /// `summary.json`, as the manual describes it for the command.
    pub fn summary(&self) -> &Value {
        &self.summary
    }

    /// The names and contents of all its files, such as `report.html`.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.folder.files()
    }

    /// Writes them to a folder, in the place of an earlier result. Nothing is replaced until
    /// everything is written, and a recording that it was made from never is.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        spare_recordings(&self.recordings, folder.as_ref())?;
        self.folder.write_to(folder.as_ref())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.account)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Report").field("summary", &self.summary).finish_non_exhaustive()
    }
}
