//! `learn` and `replay`.

mod api;
mod experiments;
mod hashes;
mod interruptions;
mod other_simulators;
mod pairs;
mod practice;
mod public_data;
mod replay;
mod results;
mod steering;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::Recording;

use crate::sandbox::Sandbox;

const TRUTH: &str = include_str!("../../../../../examples/follow/truth.drill");
const SHORT: &str = include_str!("../../../../../examples/follow/short.toml");

/// A sandbox in which `walk/` is a recording of `truth.drill`.
fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    record(&sandbox, "walk", TRUTH, SHORT);
    sandbox
}

fn record(sandbox: &Sandbox, folder: &str, behavior: &str, scenario: &str) {
    sandbox.write("truth.drill", behavior);
    sandbox.write("short.toml", scenario);
    sandbox.run(&format!("run short.toml --out {folder}"));
}

/// Track CSV in which each entity walks north for a minute, 10 m behind the one before.
fn column_of(names: &[&str]) -> String {
    let row = |time: usize, (place, name): (usize, &&str)| {
        format!("{time},{name},0,{}\n", time as f64 - 10.0 * place as f64)
    };
    let rows = (0..=60).flat_map(|time| names.iter().enumerate().map(move |it| row(time, it)));
    "time,entity,x,y\n".to_owned() + &rows.collect::<String>()
}

fn read(path: impl AsRef<Path>) -> Recording {
    read_recording(path.as_ref(), &ReadOptions::default()).unwrap()
}

/// Every file below a folder, with its contents.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => files.extend(contents(&path)),
            false => files.extend([(path.clone(), fs::read(path).unwrap())]),
        }
    }
    files
}

/// The squared error of the distance to the target, at each later time that both have rows.
fn squared_errors(recorded: &Recording, replayed: &Recording, pair: (&str, &str)) -> Vec<f64> {
    let (truth, target) = (recorded.find(pair.0).unwrap(), recorded.find(pair.1).unwrap());
    let simulated = replayed.find(pair.0).unwrap();
    let error = |(time, position): (&f64, &drillmaster_world::Vec2)| {
        let row = |times: &[f64]| times.binary_search_by(|other| other.total_cmp(time)).ok();
        let there = target.positions[row(&target.times)?];
        let off =
            simulated.positions[row(&simulated.times)?].distance(there) - position.distance(there);
        Some(off * off)
    };
    truth.times.iter().zip(&truth.positions).skip(1).filter_map(error).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Each pair of a result, as `SUBJECT:TARGET in RECORDING`.
fn pairs_of(summary: &serde_json::Value) -> Vec<String> {
    let name = |pair: &serde_json::Value| {
        let [subject, target, recording] =
            ["subject", "target", "recording"].map(|key| pair[key].as_str().unwrap());
        let role = if pair["held_out"] == true { ", held out" } else { "" };
        format!("{subject}:{target} in {recording}{role}")
    };
    summary["pairs"].as_array().unwrap().iter().map(name).collect()
}

/// The summary of the least learning that there can be.
#[track_caller]
fn quickly(sandbox: &Sandbox, arguments: &str) -> serde_json::Value {
    let command = format!("learn {arguments} --method thesis --epochs 0 --out out --json");
    serde_json::from_str(&sandbox.run(&command)).unwrap()
}
