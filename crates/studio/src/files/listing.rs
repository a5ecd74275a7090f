//! What the folder holds, and which view opens each file.

use std::collections::VecDeque;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::Serialize;

use crate::Folder;

const MOST_ENTRIES: usize = 5000;
/// Where the line that names a TOML file's format must come.
const HEAD: u64 = 8192;
const NOT_PROJECT: [&str; 3] = ["node_modules", "target", "__pycache__"];

#[derive(Serialize)]
pub(super) struct Listing {
    root: String,
    entries: Vec<Entry>,
    /// Whether deep entries were left out.
    truncated: bool,
}

#[derive(Serialize)]
struct Entry {
    path: String,
    kind: &'static str,
    /// Changes when the file does.
    stamp: String,
}

pub(super) fn list(folder: &Folder) -> Listing {
    let (mut entries, mut waiting) = (Vec::new(), VecDeque::from([String::new()]));
    while let Some(prefix) = waiting.pop_front().filter(|_| entries.len() < MOST_ENTRIES) {
        for found in fs::read_dir(folder.root().join(&prefix)).into_iter().flatten().flatten() {
            let name = found.file_name().to_string_lossy().into_owned();
            let path = format!("{prefix}{name}");
            let Some(about) = folder.resolve(&path).ok().and_then(|it| fs::metadata(it).ok())
            else {
                continue;
            };
            // A link to a folder could lead in a circle.
            let is_left_out = NOT_PROJECT.contains(&&*name) || found.path().is_symlink();
            let kind = match (about.is_dir(), about.is_file()) {
                (true, _) if !is_left_out => folder_kind(&found.path()),
                (_, true) => file_kind(&found.path(), &name.to_ascii_lowercase()),
                _ => continue,
            };
            if about.is_dir() {
                waiting.push_back(format!("{path}/"));
            }
            let age = about.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            let stamp = format!("{}-{}", age.unwrap_or_default().as_nanos(), about.len());
            entries.push(Entry { path, kind, stamp });
        }
    }
    let truncated = entries.len() >= MOST_ENTRIES;
    entries.truncate(MOST_ENTRIES);
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Listing { root: folder.root().display().to_string(), entries, truncated }
}

fn folder_kind(path: &Path) -> &'static str {
    let has = |name| path.join(name).is_file();
    match () {
        () if has("best.drill") || has("checkpoint.jsonl") => "learning",
        () if has("summary.json") && has("tracks.csv") => "run",
        () => "folder",
    }
}

fn file_kind(path: &Path, name: &str) -> &'static str {
    match name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default() {
        "drill" => "behavior",
        "toml" => toml_kind(path),
        "csv" | "tsv" | "gpx" | "acmi" | "pcap" | "pcapng" | "dislog" | "zip" => "recording",
        "html" | "svg" => "report",
        _ => "text",
    }
}

fn toml_kind(path: &Path) -> &'static str {
    let mut head = Vec::new();
    _ = fs::File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head));
    let format = |line: &str| {
        let (key, value) = line.trim_start_matches('\u{feff}').split_once('=')?;
        // Other files have these keys too, but with a file's name.
        let is_version = value.trim_start().starts_with(|it: char| it.is_ascii_digit());
        ["scenario", "experiment"].into_iter().find(|kind| is_version && *kind == key.trim())
    };
    String::from_utf8_lossy(&head).lines().find_map(format).unwrap_or("text")
}
