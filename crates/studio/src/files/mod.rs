//! The service `files`: the folder's files, none of which is ever overwritten unseen.

mod listing;

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use crate::{Folder, Refusal, Service, answer};

const LARGEST_TEXT: u64 = 32 << 20;

pub(crate) struct Files {
    folder: Folder,
    /// Held from the check of a version to the write that depends on it.
    writing: Mutex<()>,
}

#[derive(Deserialize)]
struct Named {
    path: String,
}

#[derive(Serialize)]
struct Text {
    text: String,
    version: String,
}

#[derive(Deserialize)]
struct Save {
    path: String,
    text: String,
    /// The version that the text replaces; none for a new file.
    version: Option<String>,
}

/// One piece of a new file. The file appears with its last piece.
#[derive(Deserialize)]
struct Piece {
    path: String,
    offset: u64,
    base64: String,
    last: bool,
}

#[derive(Deserialize)]
struct Rename {
    path: String,
    to: String,
}

impl Service for Files {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        let alone = || self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        match method {
            "list" => answer(request, |_: Value| Ok(listing::list(&self.folder))),
            "read" => answer(request, |it: Named| self.read(&it.path)),
            "write" => answer(request, |it| (alone(), self.write(it)).1),
            "upload" => answer(request, |it| (alone(), self.upload(it)).1),
            "rename" => answer(request, |it| (alone(), self.rename(it)).1),
            "discard" => answer(request, |it: Named| (alone(), self.discard(&it.path)).1),
            _ => Err(Refusal::unknown(method)),
        }
    }
}

impl Files {
    pub(crate) fn new(folder: Folder) -> Self {
        Self { folder, writing: Mutex::default() }
    }

    fn read(&self, name: &str) -> Result<Text, Refusal> {
        let bytes = (self.bytes(name)?)
            .ok_or_else(|| Refusal::new(404, format!("there is no file `{name}`")))?;
        let version = version(&bytes);
        let text = String::from_utf8(bytes).map_err(|_| {
            Refusal::input(format!("`{name}` is not UTF-8 text; save it as that to edit it here"))
        })?;
        Ok(Text { text, version })
    }

    fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>, Refusal> {
        let path = self.folder.resolve(name)?;
        let Ok(found) = fs::metadata(&path) else { return Ok(None) };
        if !found.is_file() || found.len() > LARGEST_TEXT {
            return Err(Refusal::input(format!("`{name}` is not a text file of at most 32 MiB")));
        }
        let mut bytes = Vec::new();
        (fs::File::open(path).and_then(|file| file.take(LARGEST_TEXT).read_to_end(&mut bytes)))
            .map_err(|error| Refusal::failure(format!("cannot read `{name}`: {error}")))?;
        Ok(Some(bytes))
    }

    /// Gives the new version.
    fn write(&self, save: Save) -> Result<String, Refusal> {
        let name = &save.path;
        match (self.bytes(name)?, save.version) {
            (Some(_), None) => return Err(taken(name)),
            (Some(found), Some(seen)) if version(&found) != seen => {
                return Err(Refusal::conflict(format!("`{name}` has been changed on disk")));
            }
            _ => {}
        }
        let path = self.folder.resolve(name)?;
        (drillmaster_formats::Staged::write(&path, save.text.as_bytes()))
            .and_then(drillmaster_formats::Staged::publish)
            .map_err(cannot_write(name))?;
        Ok(version(save.text.as_bytes()))
    }

    fn upload(&self, piece: Piece) -> Result<(), Refusal> {
        let path = self.free(&piece.path)?;
        let bytes = BASE64_STANDARD.decode(piece.base64).map_err(Refusal::input)?;
        let partial = path.with_file_name(format!(".upload-{}", version(piece.path.as_bytes())));
        let append = || -> io::Result<()> {
            if piece.offset == 0 {
                create_parent(&path)?;
                _ = fs::remove_file(&partial);
                fs::File::create_new(&partial)?;
            }
            let found = fs::symlink_metadata(&partial)?;
            if !found.is_file() || found.len() != piece.offset {
                return Err(io::Error::other("a piece is missing; add the file again"));
            }
            let mut file = fs::File::options().write(true).open(&partial)?;
            file.seek(io::SeekFrom::End(0))?;
            file.write_all(&bytes)?;
            if piece.last {
                file.sync_all()?;
                fs::rename(&partial, &path)?;
            }
            Ok(())
        };
        append().inspect_err(|_| _ = fs::remove_file(&partial)).map_err(cannot_write(&piece.path))
    }

    fn rename(&self, rename: Rename) -> Result<(), Refusal> {
        let (from, to) = (self.folder.resolve(&rename.path)?, self.free(&rename.to)?);
        create_parent(&to).and_then(|()| fs::rename(from, to)).map_err(cannot_write(&rename.to))
    }

    /// Moves a file or a folder to `.trash`, where nothing is replaced.
    fn discard(&self, name: &str) -> Result<(), Refusal> {
        let (from, trash) = (self.folder.resolve(name)?, self.folder.root().join(".trash"));
        if trash.is_symlink() || name.is_empty() {
            return Err(Refusal::input(format!("cannot move `{name}` to the folder `.trash`")));
        }
        let mut shelves = (1..).map(|number: u64| trash.join(number.to_string()));
        let shelf = shelves.find(|it| fs::symlink_metadata(it).is_err()).expect("numbers go on");
        let to = shelf.join(name);
        create_parent(&to).and_then(|()| fs::rename(from, to)).map_err(cannot_write(name))
    }

    fn free(&self, name: &str) -> Result<std::path::PathBuf, Refusal> {
        let path = self.folder.resolve(name)?;
        if path.exists() { Err(taken(name)) } else { Ok(path) }
    }
}

fn version(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn taken(name: &str) -> Refusal {
    Refusal::conflict(format!("there already is a file `{name}`; choose another name"))
}

fn cannot_write(name: &str) -> impl Fn(io::Error) -> Refusal {
    move |error| Refusal::failure(format!("cannot write `{name}`: {error}"))
}
