//! Builds the browser app from its lockfile into the build directory, and lists its files.
//!
//! Without Node.js the list is empty: the rest of the product must still build and install.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: [&str; 6] =
    ["package.json", "package-lock.json", "index.html", "vite.config.ts", "public", "src"];

fn main() -> io::Result<()> {
    let folder = |name| PathBuf::from(env::var_os(name).expect("Cargo sets this"));
    let (web, out) = (folder("CARGO_MANIFEST_DIR").join("web"), folder("OUT_DIR"));
    println!("cargo::rerun-if-env-changed=DRILLMASTER_WITHOUT_STUDIO");
    let built = match env::var_os("DRILLMASTER_WITHOUT_STUDIO").is_some_and(|it| !it.is_empty()) {
        true => Err("DRILLMASTER_WITHOUT_STUDIO was set".to_owned()),
        false => build(&web, &out.join("web")).inspect_err(|cause| {
            // Installing Node.js often changes nothing but this.
            println!("cargo::rerun-if-env-changed=PATH");
            println!("cargo::warning=building without the studio: {cause}");
        }),
    };
    let mut entries = String::new();
    if let Ok(bundle) = &built {
        for name in files(bundle, "")? {
            entries += &format!("({name:?}, include_bytes!({:?})),", bundle.join(&name));
        }
    }
    println!("cargo::rustc-env=DRILLMASTER_STUDIO_ABSENCE={}", built.err().unwrap_or_default());
    fs::write(out.join("app.rs"), format!("&[{entries}]"))
}

/// Gives the folder of the bundle, or one line that says why there is none.
fn build(web: &Path, copy: &Path) -> Result<PathBuf, String> {
    let lock = |folder: &Path| fs::read(folder.join("package-lock.json")).ok();
    let installed = copy.join("node_modules/.complete");
    let is_installed = installed.exists() && lock(web) == lock(copy);
    for name in SOURCES {
        println!("cargo::rerun-if-changed={}", web.join(name).display());
        mirror(&web.join(name), &copy.join(name)).map_err(|error| format!("{name}: {error}"))?;
    }
    if !is_installed {
        npm(copy, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, "").map_err(|error| error.to_string())?;
    }
    npm(copy, &["run", "build"])?;
    Ok(copy.join("dist"))
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let output = (Command::new(program).args(arguments).current_dir(folder).output())
        .map_err(|_| "npm was not found".to_owned())?;
    if output.status.success() {
        return Ok(());
    }
    for line in String::from_utf8_lossy(&output.stderr).lines().take(20) {
        println!("cargo::warning={line}");
    }
    Err(format!("`npm {}` failed", arguments.join(" ")))
}

fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        return fs::copy(from, to).map(drop);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    files(from, "")?.iter().try_for_each(|name| mirror(&from.join(name), &to.join(name)))
}

/// The files under a folder, by their paths from it, in order.
fn files(folder: &Path, prefix: &str) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        match entry.path().is_dir() {
            true => names.extend(files(&entry.path(), &format!("{name}/"))?),
            false => names.push(name),
        }
    }
    names.sort();
    Ok(names)
}
