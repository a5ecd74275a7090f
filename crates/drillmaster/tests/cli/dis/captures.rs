//! Captured traffic as a recording, and a recording as traffic.

use super::{frame, read};
use crate::sandbox::Sandbox;

const SKIRMISH: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/skirmish/skirmish.toml");

#[test]
fn a_fight_comes_back_from_a_capture() {
    let sandbox = Sandbox::new();
    assert!(sandbox.command("run --out run").arg(SKIRMISH).output().unwrap().status.success());
    sandbox.run("convert run fight.pcap.gz --origin 59.9,10.7");
    sandbox.run("convert fight.pcap.gz back.csv");
    let (run, back) = (read(&sandbox, "run"), read(&sandbox, "back.csv").reframed(frame()));
    assert_eq!(run.tracks.len(), back.tracks.len());
    for track in &run.tracks {
        let other = back.track(&drillmaster_link::exercise::fitted_marking(&track.name)).unwrap();
        let rows = track.times.iter().map(|time| other.times.iter().position(|it| it == time));
        let other = other.select(&rows.collect::<Option<Vec<_>>>().unwrap());
        assert!(track.positions.iter().zip(&other.positions).all(|(a, b)| a.distance(*b) < 1e-3));
        assert_eq!(track.stances, other.stances);
        assert_eq!(track.damages.last() == Some(&1.0), other.damages.last() == Some(&1.0));
        assert_eq!(
            other.side.as_deref() == Some("friendly"),
            track.side.as_deref() == Some("blue")
        );
    }
    for name in ["fired", "hit", "destroyed"] {
        let count = |it: &drillmaster_world::Recording| {
            it.events.iter().filter(|it| it.name == name).count()
        };
        assert!(count(&run) > 0);
        assert_eq!(count(&run), count(&back), "{name}");
    }
}

#[test]
fn a_capture_is_replayed_by_its_identifiers_and_a_useless_one_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pair.csv",
        "time,entity,x,y\n0,1.100.200,0,0\n0,W,0,9\n8,1.100.200,0,8\n8,W,0,17\n",
    );
    sandbox.write("go.drill", "drill 1  tree go(target: entity) { move_to_target }");
    sandbox.run("convert pair.csv pair.pcap --origin 10,20");
    sandbox.run("convert pair.pcap again.csv");
    for name in ["pair.pcap", "again.csv"] {
        sandbox.run(&format!("replay go.drill {name} --pair 1.100.200:1.1.1 --out replay.csv"));
    }
    let holed = sandbox.inspect("pair.pcap --timeout 5");
    assert_eq!(holed["entities"][0]["samples"], 2);
    sandbox.refuses("inspect pair.pcap --exercise 9", &["pair.pcap", "another exercise (4)"]);
    sandbox.write("cut.pcap", &std::fs::read(sandbox.path("pair.pcap")).unwrap()[..10]);
    sandbox.refuses("inspect cut.pcap", &["cut.pcap", "header"]);
    sandbox.write("bad.dislog", "# Start, ENCODING_PLAINTEXT\n[1,2],[3]\n");
    sandbox.refuses("inspect bad.dislog", &["bad.dislog, line 2", "two lists of bytes"]);
}
