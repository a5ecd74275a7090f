//! Which subjects are chosen.

use super::*;

#[test]
fn a_pair_applies_wherever_both_are_unless_a_file_limits_it() {
    let sandbox = Sandbox::new();
    sandbox.write("one.csv", column_of(&["a", "b", "c"]));
    sandbox.write("two.csv", column_of(&["a", "b", "c", "d"]));
    let summary =
        quickly(&sandbox, "one.csv two.csv --pair b:a --pair d:c --pair one.csv=c:b --pair b:a");
    assert_eq!(
        pairs_of(&summary),
        ["b:a in one.csv", "c:b in one.csv", "b:a in two.csv", "d:c in two.csv"]
    );
    let summary = quickly(&sandbox, "one.csv two.csv --pair b:a --hold-out ./one.csv");
    assert_eq!(pairs_of(&summary), ["b:a in two.csv", "b:a in one.csv, held out"]);
    assert!(summary["held_out_error"].is_number());
    for (pair, cause) in [
        ("one.csv=d:c", "no entity `d`"),
        ("three.csv=b:a", "no recording `three.csv`"),
        ("a:a", "one entity twice"),
        ("a", "SUBJECT:TARGET"),
    ] {
        sandbox.refuses(&format!("learn one.csv two.csv --pair {pair} --out out"), &[cause]);
    }
    sandbox.refuses("learn one.csv --to 10 --out out", &["--pair b:a", "`a`, `b`, `c`"]);
}

#[test]
fn names_may_hold_colons_and_equals_signs() {
    let sandbox = Sandbox::new();
    sandbox.write("a=b.csv", column_of(&["1:2:3", "id=4", "1", "2:3:1"]));
    let summary = quickly(&sandbox, "a=b.csv --pair id=4:1:2:3 --pair a=b.csv=1:id=4");
    assert_eq!(pairs_of(&summary), ["id=4:1:2:3 in a=b.csv", "1:id=4 in a=b.csv"]);
    sandbox.refuses("learn a=b.csv --pair 1:2:3:1 --out out", &["several ways"]);
}

#[test]
fn markings_decide_and_controlled_subjects_go_first() {
    let sandbox = Sandbox::new();
    sandbox.write("all.csv", column_of(&["W1", "F1-W1", "F2-F1"]));
    sandbox.write("one.csv", column_of(&["W1", "F1-W1", "F2-F1[c](last)"]));
    assert_eq!(pairs_of(&quickly(&sandbox, "all.csv")).len(), 2);
    assert_eq!(pairs_of(&quickly(&sandbox, "one.csv")), ["F2-F1[c](last):F1-W1 in one.csv"]);
}

#[test]
fn files_of_one_entity_each_are_merged() {
    let sandbox = Sandbox::new();
    for (name, behind) in [("ann", 0), ("bo", 10)] {
        let point = |second: i32| {
            let lat = 60.0 + 1e-5 * f64::from(second - behind);
            format!(
                r#"<trkpt lat="{lat}" lon="10"><time>2024-05-31T14:05:{second:02}Z</time></trkpt>"#
            )
        };
        let points: String = (0..60).map(point).collect();
        let gpx = format!("<gpx><trk><name>{name}</name><trkseg>{points}</trkseg></trk></gpx>");
        sandbox.write(&format!("{name}.gpx"), gpx);
    }
    let summary = quickly(&sandbox, "ann.gpx bo.gpx --pair bo:ann");
    assert_eq!(pairs_of(&summary), ["bo:ann in ann.gpx + bo.gpx"]);
    assert!(sandbox.read("out/tracks.csv").contains("time,entity,x,y"));
    sandbox.run("replay out/best.drill ann.gpx bo.gpx --pair bo:ann --out replay.csv");
    assert!(sandbox.read("replay.csv").contains("time,entity,lat,lon"));
}
