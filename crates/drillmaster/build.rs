//! Lists the files of `examples/`, so that the demos are part of the binary.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |name| PathBuf::from(env::var_os(name).expect("Cargo sets this"));
    let examples = folder("CARGO_MANIFEST_DIR").join("../../examples");
    println!("cargo::rerun-if-changed={}", examples.display());
    let mut files = Vec::new();
    list(&examples, "", &mut files)?;
    files.sort();
    let entry = |(name, path): &(String, PathBuf)| format!("({name:?}, include_bytes!({path:?})),");
    let entries: String = files.iter().map(entry).collect();
    fs::write(folder("OUT_DIR").join("examples.rs"), format!("&[{entries}]"))
}

fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        match entry.path().is_dir() {
            true => list(&entry.path(), &format!("{prefix}{name}/"), files)?,
            false => files.push((format!("{prefix}{name}"), entry.path())),
        }
    }
    Ok(())
}
