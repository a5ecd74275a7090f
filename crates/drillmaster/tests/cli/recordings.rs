//! `inspect` and `convert` on each format of recording.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const TRACKS: &str = "time,entity,lat,lon,alt,heading,speed,stance,side,type,aim,damage,ammo\n\
                      0,\"F1-W1[c](a, b)\",60,10,100,90,1.5,prone,blue,soldier,45,0.1,30\n\
                      0,W1,60.001,10,101,180,0,,red,tank,,,\n\
                      1.5,\"F1-W1[c](a, b)\",60,10.0001,100,91,2,kneeling,blue,soldier,,0.3,29\n";
const EVENTS: &str = "{\"time\":0.0,\"entity\":\"W1\",\"event\":\"start\",\"name\":\"a|b\"}\n\
    {\"time\":0.7,\"entity\":\"W1\",\"event\":\"situation\",\"name\":\"fire\",\"z\":[1],\"at\":\"F1\"}\n";

fn rows(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect()
}

fn each(summary: &Value, field: &str) -> Value {
    summary["entities"].as_array().unwrap().iter().map(|entity| entity[field].clone()).collect()
}

fn with_tracks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("result/tracks.csv", TRACKS);
    sandbox.write("result/events.jsonl", EVENTS);
    sandbox
}

/// A track through points at these seconds past ten o'clock and these latitudes.
fn track(name: &str, points: &[(u32, f64)]) -> String {
    let point = |(second, lat): &(u32, f64)| {
        format!("<trkpt lat='{lat}' lon='10'><time>2024-05-31T10:00:{second:02}Z</time></trkpt>\n")
    };
    format!(
        "<trk><name>{name}</name><trkseg>{}</trkseg></trk>",
        points.iter().map(point).collect::<String>()
    )
}

fn gpx(contents: &str) -> String {
    format!("<?xml version='1.0'?>\n<gpx version='1.1'>{contents}</gpx>")
}

#[test]
fn inspect_measures_each_entity() {
    let sandbox = Sandbox::new();
    sandbox.write("run.txt", "time,entity,x,y\n10,A,0,0\n10.5,A,3,4\n11,A,3,4\n14,A,3,7\n");
    let summary = sandbox.inspect("run.txt");
    assert_eq!([&summary["start"], &summary["duration"]], [10.0, 4.0]);
    for (field, value) in
        [("rate", 2.0), ("longest_hole", 3.0), ("distance", 8.0), ("max_speed", 10.0)]
    {
        assert_eq!(summary["entities"][0][field], value, "{field}");
    }
    assert!(sandbox.run("inspect run.txt").contains("1, up to 3 s"));
}

#[test]
fn a_result_folder_is_a_recording_with_pairs_and_events() {
    let summary = with_tracks().inspect("result");
    assert_eq!(summary["pairs"], json!([{ "subject": "F1-W1[c](a, b)", "target": "W1" }]));
    assert_eq!(summary["event_counts"], json!({ "situation fire": 1, "start a|b": 1 }));
}

#[test]
fn tracks_and_events_survive_every_format_that_is_read_back() {
    for name in ["a.csv", "a.CSV.gz", "a.acmi", "a.zip.acmi", "a.acmi.gz"] {
        let sandbox = with_tracks();
        sandbox.run(&format!("convert result {name}"));
        sandbox.run(&format!("convert {name} back.csv"));
        assert_eq!(rows(&sandbox.read("back.csv")), TRACKS, "{name}");
        assert_eq!(sandbox.read("back.events.jsonl"), EVENTS, "{name}");
    }
}

#[test]
fn events_of_a_replaced_recording_do_not_linger() {
    let sandbox = with_tracks();
    sandbox.write("quiet.csv", TRACKS);
    sandbox.run("convert result out.csv");
    sandbox.run("convert quiet.csv out.acmi");
    assert_eq!(
        [&sandbox.inspect("out.csv")["events"], &sandbox.inspect("out.acmi")["events"]],
        [2, 0]
    );
    sandbox.run("convert quiet.csv out.csv");
    assert_eq!(sandbox.inspect("out.csv")["events"], 0);
}

#[test]
fn a_faulty_event_is_refused_by_its_line() {
    let sandbox = with_tracks();
    sandbox.write("result/events.jsonl", format!("{EVENTS}{{\"entity\": 3}}\n"));
    sandbox.refuses("inspect result", &["events.jsonl, line 3", "time"]);
}

#[test]
fn geojson_has_a_line_for_each_entity_and_a_point_for_each_event() {
    let sandbox = with_tracks();
    sandbox.run("convert result out.geojson");
    let features = &sandbox.json("out.geojson")["features"];
    assert_eq!(
        features[0]["geometry"]["coordinates"],
        json!([[10.0, 60.0, 100.0], [10.0001, 60.0, 100.0]])
    );
    assert_eq!(features[0]["properties"]["times"], json!([0.0, 1.5]));
    assert_eq!(features[0]["properties"]["stance"], json!(["prone", "kneeling"]));
    assert_eq!(features[3]["properties"]["at"], "F1");
    assert_eq!(features[3]["geometry"], features[1]["geometry"]);
    sandbox.refuses("convert result out.kml", &["out.kml", ".geojson"]);
}

#[test]
fn meters_need_an_origin_to_have_a_place() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "time,entity,x,y\n0,A,0,0\n");
    sandbox.refuses("convert in.csv out.csv --coordinates geographic", &["--origin"]);
    let warning = sandbox.exits_with(0, "convert in.csv out.acmi").stderr;
    assert!(String::from_utf8(warning).unwrap().contains("--origin"));
    sandbox.run("convert in.csv out.csv --coordinates geographic --origin -33.5,151");
    assert_eq!(rows(&sandbox.read("out.csv")), "time,entity,lat,lon\n0,A,-33.5,151\n");
}

#[test]
fn gpx_files_are_one_person_each_on_one_clock() {
    let sandbox = Sandbox::new();
    sandbox.write("walk/ann.gpx", gpx(&(track("1", &[(5, 60.001)]) + &track("2", &[(9, 60.002)]))));
    sandbox.write("walk/bob.gpx", gpx(&track("1", &[(2, 60.0), (2, 61.0), (8, 60.0005)])));
    let expected =
        "time,entity,lat,lon\n0,bob,60,10\n3,ann,60.001,10\n6,bob,60.0005,10\n7,ann,60.002,10\n";
    for inputs in ["walk", "walk/ann.gpx walk/bob.gpx"] {
        sandbox.run(&format!("convert {inputs} out.csv"));
        assert_eq!(rows(&sandbox.read("out.csv")), expected);
        assert_eq!(sandbox.inspect("out.csv")["metadata"]["start time"], "2024-05-31T10:00:02Z");
    }
    sandbox.refuses("convert walk walk/bob.gpx out.csv", &["`bob`", "rename"]);
    sandbox.write("undated.csv", "time,entity,lat,lon\n0,C,60,10\n");
    sandbox.refuses("convert walk undated.csv out.csv", &["undated.csv", "start time"]);
}

#[test]
fn gpx_tracks_that_overlap_in_time_are_different_entities() {
    let sandbox = Sandbox::new();
    let points = [(0, 60.0), (9, 60.001)];
    sandbox
        .write("two.gpx", gpx(&(track("A &amp; B", &points) + &track("<![CDATA[C]]>", &points))));
    assert_eq!(each(&sandbox.inspect("two.gpx"), "name"), json!(["A & B", "C"]));
}

#[test]
fn gpx_without_usable_times_or_whole_xml_is_refused() {
    let sandbox = Sandbox::new();
    let stuck = gpx(&track("1", &[(1, 60.0), (1, 60.1), (1, 60.2)]));
    for (text, cause) in [
        (stuck.clone(), "no usable times"),
        (gpx("<rte><rtept lat='1' lon='2'/></rte>"), "no usable times"),
        (stuck.replace("</gpx>", ""), "ends inside `gpx`"),
        (
            gpx(&track("1", &[(1, 60.0), (2, 60.1)])).replace("60.1", "north"),
            "line 3: lat is `north`",
        ),
        ("<a>".repeat(10_000), "nests"),
    ] {
        sandbox.write("in.gpx", text);
        sandbox.refuses("convert in.gpx out.csv", &[cause]);
    }
}

#[test]
fn acmi_positions_are_offsets_and_an_empty_field_is_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "flight",
        "FileType=text/acmi/tacview\nFileVersion=2.1\n0,ReferenceLongitude=10,ReferenceLatitude=60\n\
         0,Briefing=one\\, two\\\nthree\n9,T=0|0|0,Type=Navaid+Static+Bullseye\n\
         #1\na1,T=0.5|0.25|300|0|0|90|7|7|88,Name=Jet,Color=Red\nb2,T=0.5|0.2|5|1|1,Name=Jet\n\
         #3\na1,T=0.7||\n0,Event=Destroyed|a1|\n-a1\n#2\na1,T=|0.3|,IAS=50\n",
    );
    sandbox.run("convert flight out.csv");
    let expected = "time,entity,lat,lon,alt,heading,side,IAS,Name\n1,Jet_a1,60.25,10.5,300,90,Red,,Jet\n\
                    1,Jet_b2,60.2,10.5,5,,,,Jet\n2,Jet_a1,60.3,10.5,300,90,Red,50,Jet\n\
                    3,Jet_a1,60.3,10.7,300,90,Red,50,Jet\n";
    assert_eq!(rows(&sandbox.read("out.csv")), expected);
    let event =
        json!({ "time": 3.0, "entity": "Jet_a1", "event": "situation", "name": "Destroyed" });
    assert_eq!(sandbox.json("out.events.jsonl"), event);
    assert_eq!(sandbox.inspect("flight")["metadata"]["Briefing"], "one, two\nthree");
}

#[test]
fn the_thesis_names_each_unit_by_its_folder() {
    let sandbox = Sandbox::new();
    for (unit, lat) in [("F1-T1", "1.0E-4"), ("T1", "2.0E-4")] {
        let header = "# Scenario: s\ntimestamp, latitude, longitude, altitude, movement angle";
        sandbox.write(
            &format!("run/{unit}/RawData.csv"),
            format!("{header}\n7.0, {lat}, 0.0, 1, null"),
        );
    }
    sandbox.run("convert run out.csv");
    assert_eq!(
        rows(&sandbox.read("out.csv")),
        "time,entity,lat,lon,alt\n7,F1-T1,0.0001,0,1\n7,T1,0.0002,0,1\n"
    );
}

#[test]
fn distances_can_be_inspected_but_are_no_recording() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.csv",
        "# Unit marking: F1-W1[c]\ntimestamp, distance to target\n1.0, 5\n2.0, 9\n3.0, 6",
    );
    let summary = sandbox.inspect("d.csv");
    assert_eq!(summary["marking"], "F1-W1[c]");
    assert_eq!(summary["distance_in_meters"]["median"], 6.0);
    sandbox.refuses("convert d.csv out.csv", &["no positions", "scenario"]);
}
