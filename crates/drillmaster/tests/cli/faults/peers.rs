//! A disk that fills up: a small tmpfs, which only the test's own mount namespace sees.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Command;

use serde_json::json;

use super::kills::{Job, Recorder, draft, moments};
use crate::sandbox::Sandbox;
use crate::studio::Studio;

const INSIDE: &str = "DRILLMASTER_ON_SMALL_DISK";

/// Fills the sandbox's disk, but for about this many bytes.
fn fill(sandbox: &Sandbox, room: f64) {
    let mut ballast = File::create(sandbox.path("ballast")).unwrap();
    while ballast.write_all(&[0; 1 << 16]).is_ok() {}
    ballast.set_len(ballast.metadata().unwrap().len() - room as u64).unwrap();
}

fn make_room(sandbox: &Sandbox) {
    fs::remove_file(sandbox.path("ballast")).unwrap();
}

#[test]
#[ignore = "needs unshare"]
fn a_full_disk_is_reported_and_costs_nothing_that_was_saved() {
    if std::env::var_os(INSIDE).is_some() {
        [Job::learn(), Job::run()].iter().for_each(under_job);
        return moments().into_iter().for_each(|moment| {
            under_record(moment);
            under_studio(moment);
        });
    }
    let disk = tempfile::tempdir().unwrap();
    let mut command = Command::new("unshare");
    command.args([
        "-rm",
        "sh",
        "-c",
        "mount -t tmpfs -o size=4m small \"$TMPDIR\" && exec \"$@\"",
        "sh",
    ]);
    command.arg(std::env::current_exe().unwrap()).args(["--ignored", "--nocapture", "a_full_disk"]);
    assert!(command.env(INSIDE, "1").env("TMPDIR", disk.path()).status().unwrap().success());
}

fn under_job(job: &Job) {
    job.start_over();
    let size: usize = super::files_in(&job.sandbox.path("out")).values().map(Vec::len).sum();
    for moment in moments() {
        job.start_over();
        fill(&job.sandbox, 0.7 * moment * size as f64);
        let said = String::from_utf8(job.sandbox.exits_with(1, job.command).stderr).unwrap();
        assert!(said.contains("cannot write") && said.contains("No space left"), "{said}");
        assert!(!said.contains(".drillmaster-"), "{said}");
        make_room(&job.sandbox);
        assert!(job.assert_whole_and_resume(), "`{}` replaced a part of a result", job.command);
    }
}

fn under_record(moment: f64) {
    let sandbox = Sandbox::new();
    let mut recorder = Recorder::start(&sandbox);
    fill(&sandbox, 8000.0 * moment);
    let (rows, mut said) = (Recorder::rows(&sandbox), String::new());
    let status = (0..20_000).find_map(|_| {
        recorder.send();
        recorder.child.try_wait().unwrap()
    });
    assert_eq!(status.expect("it stops").code(), Some(1));
    recorder.log.read_to_string(&mut said).unwrap();
    assert!(said.contains("heard.csv: No space left"), "{said}");
    Recorder::assert_has_at_least(&sandbox, rows);
}

fn under_studio(moment: f64) {
    let sandbox = Sandbox::new();
    sandbox.write("project/a.drill", draft(0));
    let studio = Studio::start(&sandbox);
    let version = &studio.call("files/read", json!({ "path": "a.drill" }))["version"];
    let save = json!({ "path": "a.drill", "text": draft(1), "version": version });
    fill(&sandbox, 0.9 * moment * draft(1).len() as f64);
    assert!(studio.try_call("files/write", save.clone()).unwrap_err().1.contains("No space left"));
    assert!(sandbox.read("project/a.drill") == draft(0));
    make_room(&sandbox);
    studio.call("files/write", save);
    assert!(sandbox.read("project/a.drill") == draft(1));
}
