//! Reading text, and writing files so that a crash or an error leaves the old ones whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// Reads a text file that the user named.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path)
        .map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))
}

/// Replaces a file in one step, creating its folder if need be.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    Staged::write(path, contents.as_ref())?.publish()
}

/// The files of a result. All are written beside their final names before any is replaced.
#[derive(Debug)]
pub struct ResultFolder {
    root: PathBuf,
    files: Vec<(String, Vec<u8>)>,
    owned: Vec<(String, String)>,
}

impl ResultFolder {
    /// Starts an empty result, without touching the disk.
    pub fn new(root: impl Into<PathBuf>) -> Result<Self> {
        let root = root.into();
        if let Some(file) = root.ancestors().find(|path| path.exists() && !path.is_dir()) {
            return Err(Error::input(format!(
                "{} is a file; name a folder for the results",
                file.display()
            )));
        }
        Ok(Self { root, files: Vec::new(), owned: Vec::new() })
    }

    /// Adds a file under a name relative to the folder.
    pub fn add(&mut self, name: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), contents.into()));
    }

    /// Has [`write`](Self::write) remove the files of an earlier result that this one does not
    /// replace: those in `subfolder` whose names start with `prefix`.
    pub fn supersede(&mut self, subfolder: &str, prefix: &str) {
        self.owned.push((subfolder.to_owned(), prefix.to_owned()));
    }

    /// Writes the result.
    pub fn write(self) -> Result<()> {
        let paths: Vec<PathBuf> = self.files.iter().map(|(name, _)| self.root.join(name)).collect();
        let staged = (paths.iter().zip(&self.files))
            .map(|(path, (_, contents))| Staged::write(path, contents))
            .collect::<Result<Vec<_>>>()?;
        staged.into_iter().try_for_each(Staged::publish)?;
        for (subfolder, prefix) in &self.owned {
            for entry in fs::read_dir(self.root.join(subfolder)).into_iter().flatten().flatten() {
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

/// New contents that are safely on disk under a temporary name.
struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    fn write(path: &Path, contents: &[u8]) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::input(format!("{} is a folder; name a file", path.display())));
        }
        // Replace what a link points to, not the link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return Err(Error::input(format!("{} is not an ordinary file", path.display())));
        }
        let stage = || -> io::Result<TempPath> {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = folder.unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            // `create_new` gives the user's usual permissions, where a temporary file is private.
            let mut file = tempfile::Builder::new()
                .prefix(".drillmaster-")
                .make_in(folder, |name| fs::File::create_new(name))?;
            if let Ok(old) = fs::metadata(&path) {
                file.as_file().set_permissions(old.permissions())?;
            }
            file.write_all(contents)?;
            file.as_file().sync_all()?;
            Ok(file.into_temp_path())
        };
        let temporary = stage().map_err(|error| cannot_write(&path, &error))?;
        Ok(Self { temporary, path })
    }

    fn publish(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|error| cannot_write(&self.path, &error.error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::failure(format!("cannot write {}: {error}", path.display()))
}
