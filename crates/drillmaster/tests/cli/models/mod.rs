//! Learned models: their experiments, their mathematics, and the demos that use them.

#[path = "../../support/blur.rs"]
mod blur;
mod demos;
mod experiments;
mod mathematics;
mod peers;

use crate::sandbox::Sandbox;

/// The cells of a table that has no quoted ones, without its first line and its header.
fn rows(sandbox: &Sandbox, table: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| line.split(',').map(String::from).collect();
    sandbox.read(table).lines().skip(2).map(cells).collect()
}

/// Copies an example to `example`, where its demo would put it.
fn copy_example(sandbox: &Sandbox, name: &str) {
    let folder = format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"));
    for file in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("example/{}", file.file_name().display());
        sandbox.write(&name, std::fs::read(file.path()).unwrap());
    }
}
