//! What must hold however the program is treated, and what later releases must keep to.

mod command_line;
#[cfg(unix)]
mod kills;
#[cfg(target_os = "linux")]
mod limits;
mod names;
#[cfg(target_os = "linux")]
mod peers;
mod stored;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// Whether tests write the files that they otherwise compare with.
fn is_renewing() -> bool {
    std::env::var_os("DRILLMASTER_RENEW").is_some()
}

/// Every file under a folder, by its path from there. Hidden ones are unfinished, and left out.
fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            files.extend(files_in(&path).into_iter().map(|it| (format!("{name}/{}", it.0), it.1)));
        } else if !name.starts_with('.') {
            files.insert(name, fs::read(path).unwrap());
        }
    }
    files
}

/// A sandbox with the files that release 0.1 stored, in this folder of it.
fn with_stored(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, contents) in files_in(&kept("stored/0.1")) {
        sandbox.write(&format!("{folder}/{name}"), contents);
    }
    sandbox
}
