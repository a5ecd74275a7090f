//! The examples that are built into the program.

use serde::Deserialize;

/// Every file of `examples/`, by its path from there.
pub(crate) const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// An example's `demo.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Demo {
    #[serde(rename = "demo")]
    version: u32,
    pub(crate) description: String,
    /// Stands for `--seed` unless that is given.
    pub(crate) seed: Option<u64>,
    /// Command lines, in which `$EXAMPLE` is the copy of the example and `$OUT` the result folder.
    ///
    /// `NAME = COMMAND &` starts a process and goes on once that has printed a line. `$NAME` is
    /// then the address in that line. It runs until the demo ends, or by itself if a later line is
    /// `wait NAME`.
    pub(crate) commands: Vec<String>,
}

pub(crate) fn demos() -> impl Iterator<Item = (&'static str, Demo)> {
    FILES.iter().filter_map(|&(path, contents)| {
        let name = path.strip_suffix("/demo.toml")?;
        let demo: Demo = toml::from_slice(contents).expect("the built-in demos are sound");
        assert_eq!(demo.version, 1, "{path}");
        Some((name, demo))
    })
}

/// The files of one example, by their paths from its folder.
pub(crate) fn files_of(name: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(move |&(path, contents)| {
        Some((path.strip_prefix(name)?.strip_prefix('/')?, contents))
    })
}
