//! The one folder that the studio may touch.

use std::fs;
use std::path::{Component, Path, PathBuf};

use drillmaster_formats::lies_within;

use crate::Refusal;

/// A project's folder.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Opens a folder, and creates it if need be.
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        if path.is_file() {
            return Err(Refusal::input(format!("{} is a file; name a folder", path.display())));
        }
        (fs::create_dir_all(path).and_then(|()| fs::canonicalize(path)).map(Self))
            .map_err(|error| Refusal::input(format!("cannot open {}: {error}", path.display())))
    }

    /// Its absolute path, without links.
    pub fn root(&self) -> &Path {
        &self.0
    }

    /// The path of a file that the page names, which need not exist yet.
    ///
    /// Hidden files are refused: other programs run what they find in some, such as `.git/hooks`.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf, Refusal> {
        let is_plain = |part: Component<'_>| match part {
            Component::Normal(name) => !name.to_string_lossy().starts_with('.'),
            _ => false,
        };
        let path = self.0.join(relative);
        // A link with a plain name may lead to a hidden file.
        let real = path.ancestors().find_map(|it| fs::canonicalize(it).ok()).unwrap_or_default();
        let are_plain = |path: &Path| path.components().all(is_plain);
        match are_plain(relative.as_ref())
            && real.strip_prefix(&self.0).is_ok_and(are_plain)
            && lies_within(&self.0, &path)
        {
            true => Ok(path),
            false => Err(Refusal::new(
                403,
                format!("`{relative}` is hidden or outside the studio's folder; copy it in"),
            )),
        }
    }
}
