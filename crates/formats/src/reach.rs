//! Keeping a process inside one folder, whatever paths its project files name.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

static BOUNDARY: OnceLock<PathBuf> = OnceLock::new();

/// From now on, [`require_reachable`] refuses what is outside `root`, which has no links.
pub fn confine_to(root: &Path) {
    BOUNDARY.get_or_init(|| root.to_owned());
}

/// To be asked before a path that a user or a file names is read or written.
pub fn require_reachable(path: &Path) -> io::Result<()> {
    match BOUNDARY.get() {
        Some(root) if !lies_within(root, path) => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is outside the studio's folder; copy it in",
        )),
        _ => Ok(()),
    }
}

/// Whether `path`, which need not exist, leads to a place under `root`, which has no links.
pub fn lies_within(root: &Path, path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    // A link that leads nowhere counts as existing, and then fails to resolve.
    let Some(existing) = path.ancestors().find(|it| fs::symlink_metadata(it).is_ok()) else {
        return false;
    };
    let mut rest = path.components().skip(existing.components().count());
    fs::canonicalize(existing).is_ok_and(|real| real.starts_with(root))
        && rest.all(|part| matches!(part, Component::Normal(_)))
}
