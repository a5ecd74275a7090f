//! `--team`, `--subject` and `--route`.

mod bounding;
mod lone;
mod replaying;

use drillmaster::unsupported::read_recording;
use drillmaster_world::{Recording, Vec2};

use crate::sandbox::Sandbox;

fn read(sandbox: &Sandbox, name: &str) -> Recording {
    read_recording(&sandbox.path(name), &Default::default()).unwrap()
}

/// `heights` may be empty.
fn write_route(sandbox: &Sandbox, name: &str, points: &[Vec2], heights: &[f64]) {
    let row = |(index, Vec2 { x, y }): (usize, &Vec2)| match heights.get(index) {
        Some(z) => format!("{x},{y},{z}\n"),
        None => format!("{x},{y}\n"),
    };
    let rows: String = points.iter().enumerate().map(row).collect();
    sandbox.write(name, format!("x,y{}\n{rows}", if heights.is_empty() { "" } else { ",z" }));
}
