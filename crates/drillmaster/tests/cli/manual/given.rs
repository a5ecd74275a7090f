//! The files that the manual takes its reader to have.

use super::page::{Page, ROOT};
use crate::sandbox::Sandbox;

const SEEDS: &str = "crates/drillmaster/benches/fuzz/seeds";
const RAID: &str = r#"scenario = 1
duration = "20 s"
entity = [
  { name = "A", position = [0, 0], behavior = "raid.drill", target = "B" },
  { name = "B", position = [0, 1] },
]
"#;

pub(super) fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    let mut give = |name: &str, contents: &[u8]| files.push((name.to_owned(), contents.to_vec()));
    let kept = |path: &str| std::fs::read(format!("{ROOT}/{path}")).unwrap();
    for (name, path) in [
        ("best.drill", "examples/follow/truth.drill"),
        ("edited.drill", "examples/follow/truth.drill"),
        ("route.csv", "examples/bounding/route.csv"),
        ("new-route.csv", "examples/bounding/new-route.csv"),
        ("town.geojson", "examples/town/town.geojson"),
        ("village.geojson", "examples/town/village.geojson"),
        ("town.asc", &format!("{SEEDS}/hill.asc")),
        ("orbat.xml", &format!("{SEEDS}/forces.msdl.xml")),
        ("flight.acmi", &format!("{SEEDS}/jets.acmi")),
        ("navigate.xml", &format!("{SEEDS}/door.btcpp.xml")),
        ("project.sbj", &format!("{SEEDS}/patrol.sbj")),
    ] {
        give(name, &kept(path));
    }
    // Other pages go on with the scenario with which its own page begins.
    for block in &Page::read("docs/scenarios.md").blocks[..2] {
        give(block.file().unwrap(), block.text.as_bytes());
    }

    let sandbox = Sandbox::new();
    for (name, scenario) in [
        ("walk.csv", "follow/long.toml"),
        ("walk2.csv", "follow/short.toml"),
        ("exercise.csv", "bounding/alternating.toml"),
    ] {
        let mut run = sandbox.command("run --out run");
        assert!(run.arg(format!("{ROOT}/examples/{scenario}")).output().unwrap().status.success());
        let tracks = sandbox.read("run/tracks.csv").replace("F1-W1[c]", "anna");
        give(name, tracks.replace("W1", "ben").as_bytes());
    }
    for (name, minutes) in [("ann.gpx", 2), ("bob.gpx", 3), ("hike.gpx", 120), ("hill.gpx", 20)] {
        give(name, hike(minutes).as_bytes());
    }
    give("a.csv", b"end,losses\nheld,1\nheld,3\nlost,4\n");
    give("b.csv", b"end,losses\nlost,2\nheld,0\nlost,5\n");
    give("raid.toml", RAID.as_bytes());
    give("ours.toml", b"mapping = 1\n");
    give("app/index.html", b"the page");
    files
}

/// A walk northward over rolling ground, with a point each half minute.
fn hike(minutes: u32) -> String {
    let point = |step: u32| {
        let (lat, height) = (60.0 + f64::from(step) * 3.5e-4, 100 + (step % 20).abs_diff(10) * 2);
        let time = format!("{}:{:02}:{:02}", 10 + step / 120, step / 2 % 60, step % 2 * 30);
        format!(
            "<trkpt lat='{lat}' lon='10'><ele>{height}</ele><time>2024-05-31T{time}Z</time></trkpt>"
        )
    };
    let points: String = (0..=2 * minutes).map(point).collect();
    format!("<gpx version='1.1'><trk><trkseg>{points}</trkseg></trk></gpx>")
}
