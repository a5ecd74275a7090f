//! The readers and writers, on files of our own making. One test binary, so that it is linked once.

mod damage;
mod elevation;
mod forces;
mod long_tables;
mod maps;
mod round_trip;

use std::fmt::Debug;
use std::path::Path;

use drillmaster_formats::FormatError;
use proptest::test_runner::{Config, RngSeed};

/// Hands a reader the path of a file with these contents.
fn on_file<T>(contents: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.dat");
    std::fs::write(&path, contents).unwrap();
    read(&path)
}

#[track_caller]
fn assert_refused(result: Result<impl Debug, FormatError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "`{message}` does not say `{cause}`");
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
