//! Replacing a file so that a crash or an error leaves the old one whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::require_reachable;

/// New contents that are safely on disk under a temporary name.
#[derive(Debug)]
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    /// Writes beside `path`, creating its folder if need be.
    pub fn write(path: &Path, contents: &[u8]) -> io::Result<Self> {
        require_reachable(path)?;
        // Replace what a link points to, not the link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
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
        // The wrapper would add its temporary name to an error.
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        Ok(Self { temporary: file.into_temp_path(), path })
    }

    /// Puts them in the file's place, in one step.
    pub fn publish(self) -> io::Result<()> {
        self.temporary.persist(&self.path).map_err(|error| error.error)
    }
}
