//! Telling what learning wrote in a result folder from what the user did there.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

pub(super) fn behaviors_in(result: &Path) -> Vec<String> {
    let front = fs::read_dir(result.join("front")).into_iter().flatten().flatten();
    let mut names =
        Vec::from_iter(front.map(|it| format!("front/{}", it.file_name().to_string_lossy())));
    names.push("best.drill".to_owned());
    names.sort();
    names
}

fn changed(result: &Path, name: &str) -> Option<SystemTime> {
    result.join(name).metadata().and_then(|it| it.modified()).ok()
}

/// When any of the files that learning replaces was last changed.
pub(super) fn last_change(result: &Path) -> Option<SystemTime> {
    let others = ["tracks.csv", "events.jsonl", "report.html", "summary.json"];
    let behaviors = behaviors_in(result);
    behaviors
        .iter()
        .map(String::as_str)
        .chain(others)
        .filter_map(|name| changed(result, name))
        .max()
}

/// Learning writes its summary last, so a file that is newer has been edited since.
pub(super) fn holds_other_work(result: &Path) -> bool {
    last_change(result) > changed(result, "best.drill").and(changed(result, "summary.json"))
}
