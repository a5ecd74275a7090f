//! Reading text, and writing files so that a crash or an error leaves the old ones whole.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use drillmaster_formats::{Staged, events_jsonl, require_reachable, track_csv};
use drillmaster_world::Recording;
use serde::Serialize;

use crate::{Behavior, Error, Result};

/// In MiB. Saves and checkpoints grow with the run.
pub(crate) const LARGEST_SAVE: u64 = 4096;
const LARGEST_TEXT: u64 = 32;

/// Reads a text file that the user named, of at most 32 MiB.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let as_text = |bytes| {
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8; save it as that"))
    };
    (read_at_most(path, LARGEST_TEXT).and_then(as_text))
        .map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))
}

/// A file's bytes. One that is too large is refused unread, or at the limit if it is a stream.
pub(crate) fn read_at_most(path: &Path, mebibytes: u64) -> io::Result<Vec<u8>> {
    require_reachable(path)?;
    let (file, limit, mut bytes) = (fs::File::open(path)?, mebibytes << 20, Vec::new());
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        let message = format!("it is larger than {mebibytes} MiB; is it the right file?");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Replaces a file in one step, creating its folder if need be.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    stage(path, contents.as_ref())?.publish().map_err(|error| cannot_write(path, &error))
}

/// The files of a result. All are written beside their final names before any is replaced.
#[derive(Clone, Debug, Default)]
pub struct ResultFolder {
    root: PathBuf,
    files: Vec<(String, Vec<u8>)>,
    owned: Vec<(String, String)>,
}

impl ResultFolder {
    /// Starts an empty result, without touching the disk.
    pub fn new(root: impl Into<PathBuf>) -> Result<Self> {
        let root = root.into();
        require_folder(&root)?;
        Ok(Self { root, ..Self::default() })
    }

    /// Adds a file under a name relative to the folder.
    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), contents.into()));
    }

    /// Adds `summary.json`.
    pub fn add_summary(&mut self, summary: &impl Serialize) {
        let summary = serde_json::to_string_pretty(summary).expect("a summary is valid JSON");
        self.add("summary.json", summary + "\n");
    }

    /// Adds `tracks.csv` and `events.jsonl`.
    pub fn add_tracks(&mut self, recording: &Recording) {
        self.add("tracks.csv", track_csv(recording));
        self.add("events.jsonl", events_jsonl(&recording.events));
    }

    /// Adds each behavior under its own name.
    pub fn add_behaviors<'a>(&mut self, behaviors: impl IntoIterator<Item = &'a Behavior>) {
        behaviors.into_iter().for_each(|behavior| self.add(behavior.name(), behavior.text()));
    }

    /// Has [`write`](Self::write) remove the files of an earlier result that this one does not
    /// replace: those in `subfolder` whose names start with `prefix`.
    pub fn supersede(&mut self, subfolder: &str, prefix: &str) {
        self.owned.push((subfolder.to_owned(), prefix.to_owned()));
    }

    /// The names and contents of its files.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, contents)| (name.as_str(), contents.as_slice()))
    }

    /// Writes the result.
    pub fn write(self) -> Result<()> {
        self.write_to(&self.root)
    }

    /// Writes it to another folder than its own.
    pub fn write_to(&self, root: &Path) -> Result<()> {
        require_folder(root)?;
        let paths: Vec<PathBuf> = self.files.iter().map(|(name, _)| root.join(name)).collect();
        let staged = (paths.iter().zip(&self.files))
            .map(|(path, (_, contents))| stage(path, contents))
            .collect::<Result<Vec<_>>>()?;
        for (staged, path) in staged.into_iter().zip(&paths) {
            staged.publish().map_err(|error| cannot_write(path, &error))?;
        }
        for (subfolder, prefix) in &self.owned {
            for entry in fs::read_dir(root.join(subfolder)).into_iter().flatten().flatten() {
                let path = entry.path();
                let is_ours = entry.file_name().to_string_lossy().starts_with(prefix.as_str());
                if is_ours && path.is_file() && !paths.contains(&path) {
                    fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))?;
                }
            }
        }
        Ok(())
    }
}

/// Refuses a result folder whose `tracks.csv` is one of the recordings.
pub(crate) fn spare_recordings(recordings: &[PathBuf], out: &Path) -> Result<()> {
    let Ok(tracks) = out.join("tracks.csv").canonicalize() else { return Ok(()) };
    let is_it = |path: &PathBuf| path.canonicalize().is_ok_and(|path| path == tracks);
    match recordings.iter().find(|path| is_it(path) || is_it(&path.join("tracks.csv"))) {
        Some(path) => Err(Error::input(format!(
            "the result would replace the recording {}; name another folder with --out",
            path.display()
        ))),
        None => Ok(()),
    }
}

fn stage(path: &Path, contents: &[u8]) -> Result<Staged> {
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder; name a file", path.display())));
    }
    if path.exists() && !path.is_file() {
        return Err(Error::input(format!("{} is not an ordinary file", path.display())));
    }
    Staged::write(path, contents).map_err(|error| cannot_write(path, &error))
}

fn require_folder(root: &Path) -> Result<()> {
    match root.ancestors().find(|path| path.exists() && !path.is_dir()) {
        Some(file) => Err(Error::input(format!(
            "{} is a file; name a folder for the results",
            file.display()
        ))),
        None => Ok(()),
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::failure(format!("cannot write {}: {error}", path.display()))
}
