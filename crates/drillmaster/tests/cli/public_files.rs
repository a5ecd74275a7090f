//! Every public recording, map and MSDL file, against the figures published with it.

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::{Recording, Track, Values};
use serde_json::json;

use crate::sandbox::{Sandbox, data_folder};

fn recording(name: &str) -> Recording {
    read_recording(&data_folder().join(name), &ReadOptions::default()).unwrap()
}

fn names(recording: &Recording) -> Vec<&str> {
    recording.tracks.iter().map(|track| track.name.as_str()).collect()
}

fn duration(recording: &Recording) -> f64 {
    recording.span().map(|(start, end)| end - start).unwrap()
}

/// For each sample of `track` at which `other` has one too: its index, and their distance.
fn distances(track: &Track, other: &Track) -> Vec<(usize, f64)> {
    let distance = |(index, time): (usize, &f64)| {
        let same = other.times.binary_search_by(|it| it.total_cmp(time)).ok()?;
        Some((index, track.positions[index].distance(other.positions[same])))
    };
    track.times.iter().enumerate().filter_map(distance).collect()
}

/// The mean distance between neighbors in a file of entities.
fn mean_distance(recording: &Recording, order: &[u32]) -> f64 {
    let track = |number: u32| recording.track(&number.to_string()).unwrap();
    let all: Vec<_> =
        order.windows(2).flat_map(|it| distances(track(it[0]), track(it[1]))).collect();
    all.iter().map(|(_, distance)| distance).sum::<f64>() / all.len() as f64
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[test]
#[ignore = "needs the public data sets"]
fn openacc() {
    for (run, seconds, column, mean) in
        [(35, 321.0, &[2, 3, 4, 5, 6, 7, 8][..], 22.1), (40, 278.0, &[2, 3, 4, 5, 6], 26.0)]
    {
        let cars = recording(&format!("openacc-zalazone/handling_part{run}.csv"));
        let mut expected = vec!["2", "3", "4", "5", "6", "7", "8", "10"];
        expected.retain(|&car| run == 35 || car != "7");
        assert_eq!(names(&cars), expected);
        assert_near(duration(&cars), seconds, 0.5);
        assert_near(mean_distance(&cars, column), mean, 0.1);
        assert_near(cars.tracks[1].times[0] - cars.span().unwrap().0, 8.5, 0.6);
        assert_near(cars.frame.unwrap().origin().lat, 46.885, 0.01);
        let Some(Values::Numbers(gaps)) = cars.tracks[2].column("gap") else { panic!("no gap") };
        let (index, distance) = distances(&cars.tracks[2], &cars.tracks[1])[1000];
        assert_near(distance - gaps[index], 4.5, 0.5);
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn petrack() {
    let ring_of_24 =
        [14, 16, 18, 21, 22, 24, 23, 20, 19, 17, 15, 13, 11, 8, 5, 1, 2, 3, 4, 6, 7, 9, 10, 12, 14];
    for (seconds, mean, ring) in [
        (125.0, 1.68, &[4, 6, 8, 7, 5, 3, 1, 2, 4][..]),
        (123.0, 0.91, &[2, 3, 5, 7, 9, 10, 13, 15, 16, 14, 12, 11, 8, 6, 4, 1, 2]),
        (127.0, 0.66, &ring_of_24),
    ] {
        let count = ring.len() - 1;
        let people = recording(&format!("juelich-single-file/croma_female_{count:02}_1.txt"));
        assert_eq!(people.tracks.len(), count);
        assert!(people.tracks.iter().all(|track| track.heights.is_empty()));
        assert_near(duration(&people), seconds, 0.5);
        assert_near(mean_distance(&people, ring), mean, 0.01);
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn the_thesis_s_files() {
    for (name, samples, median) in
        [("brooklyn", 1300, 118.0), ("village", 700, 38.0), ("makland", 1100, 58.0)]
    {
        let summary = Sandbox::new().inspect(&format!("$DATA/thesis-vrforces/{name}.csv"));
        assert_eq!(summary["samples"], samples);
        assert_near(summary["distance_in_meters"]["median"].as_f64().unwrap(), median, 0.5);
    }
    let folder = "thesis-vrforces/2018-01-12--15-25-20";
    let units = recording(folder);
    assert_eq!(names(&units), ["F1-T1", "F2-T1", "F3-T2", "F4-F2", "T1", "T2"]);
    assert_eq!(units.marked_pairs().len(), 4);
    for (subject, target) in units.marked_pairs() {
        let logged =
            data_folder().join(folder).join(&subject.name).join("FollowerEvaluationData.csv");
        let logged = drillmaster_formats::read_distances(&logged).unwrap();
        assert_eq!((logged.marking.as_ref(), logged.times.len()), (Some(&subject.name), 8));
        assert_eq!(logged.times, subject.times);
        for (index, distance) in distances(subject, target) {
            assert_near(distance, logged.distances[index], 0.001);
        }
    }
}

#[test]
#[ignore = "needs the public data sets"]
fn gpx() {
    let lake = recording("gpx-gpxpy/cerknicko-jezero.gpx");
    assert_eq!((lake.tracks.len(), lake.tracks[0].times.len()), (1, 296));
    assert_near(duration(&lake), 7200.0, 60.0);
    // Its six points have three different times.
    assert_eq!(recording("gpx-georust/caltopo-export.gpx").tracks[0].times.len(), 3);
    let sandbox = Sandbox::new();
    sandbox.refuses("inspect $DATA/gpx-gpxpy/Mojstrovka.gpx", &["no usable times", "184"]);
    let planned = "$DATA/gpx-georust/ecology-trail-and-lovers-lane-loop.gpx";
    assert_eq!(sandbox.inspect(planned)["points"], 139);
    sandbox.refuses(&format!("convert {planned} out.csv"), &["no usable times"]);
}

#[test]
#[ignore = "needs the public data sets"]
fn acmi() {
    let flight = recording("acmi/simple-acmi.txt.acmi");
    let count = |tag| {
        flight.tracks.iter().filter(|it| it.entity_type.as_ref().unwrap().contains(tag)).count()
    };
    assert_eq!(
        [count("FixedWing"), count("Rotorcraft"), count("Sea"), flight.tracks.len()],
        [4, 1, 6, 11]
    );
    assert_near(duration(&flight), 221.0, 1.0);
    let start = flight.frame.unwrap().unproject(flight.track("Yak-40").unwrap().positions[0]);
    assert_near(start.lat, 39.0 + 4.449_468_3, 1e-9);
    assert_near(start.lon, 33.0 + 6.957_438_5, 1e-9);
    assert!(flight.note("Briefing").unwrap().contains("225 AM, BRC 128°\nArco, Viking"));
}

#[test]
#[ignore = "needs the public data sets"]
fn maps_and_forces() {
    let sandbox = Sandbox::new();
    let campus = sandbox.inspect("$DATA/ubc-buildings/ubco_building_simple.geojson");
    assert_eq!([&campus["items"], &campus["with_a_name"], &campus["with_a_height"]], [51, 51, 0]);
    for (name, system, [columns, rows, empty], [min, max]) in [
        ("west_bijou_gully", "meters", [43, 89, 2739], [1681.0, 1725.0]),
        (
            "SRTMGL3_40.09_-105.56_40.209999999999994_-105.44",
            "degrees",
            [144, 144, 0],
            [2186.0, 3345.0],
        ),
    ] {
        let grid = sandbox.inspect(&format!("$DATA/dem/{name}.asc"));
        assert_eq!(grid["coordinates"], system);
        assert_eq!([&grid["columns"], &grid["rows"], &grid["empty_cells"]], [columns, rows, empty]);
        assert_near(grid["heights_in_meters"]["min"].as_f64().unwrap(), min, 0.5);
        assert_near(grid["heights_in_meters"]["max"].as_f64().unwrap(), max, 0.5);
    }
    let forces = sandbox.inspect("$DATA/msdl/SimpleScenario.xml");
    assert_eq!(
        ["sides", "units", "equipment"].map(|it| forces[it].as_array().unwrap().len()),
        [3, 6, 3]
    );
    assert_eq!(
        forces["equipment"][0]["place"],
        json!({ "lat": 58.538208, "lon": 15.040084, "alt": 0.0 })
    );
    // PROJ's reading of the geocentric location.
    assert_near(forces["equipment"][1]["place"]["lat"].as_f64().unwrap(), 40.254191426, 1e-8);
}
