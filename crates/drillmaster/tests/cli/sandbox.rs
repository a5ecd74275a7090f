//! A scratch folder in which to run `drillmaster`.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

pub(crate) struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `arguments` is split at white space; `$DATA` stands for the folder of public data sets.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let expand = |argument: &str| match argument.contains("$DATA") {
            true => argument.replace("$DATA", data_folder().to_str().unwrap()),
            false => argument.to_owned(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_drillmaster"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace().map(expand));
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.exits_with(0, arguments).stdout).unwrap()
    }

    /// What `inspect --json` says of a file.
    #[track_caller]
    pub(crate) fn inspect(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("inspect {name} --json"))).unwrap()
    }

    /// Runs a command that must exit with 2 and a message that holds each of `causes`.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, causes: &[&str]) {
        let message = String::from_utf8(self.exits_with(2, arguments).stderr).unwrap();
        for cause in causes {
            assert!(message.contains(cause), "`{arguments}` does not say `{cause}`:\n{message}");
        }
    }

    #[track_caller]
    pub(crate) fn exits_with(&self, code: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "`{arguments}`:\n{message}");
        output
    }
}

/// The public data sets. Tests that need them are ignored unless `.ci/run` finds the folder.
pub(crate) fn data_folder() -> PathBuf {
    std::env::var_os("DRILLMASTER_DATA").expect("DRILLMASTER_DATA names the data folder").into()
}
