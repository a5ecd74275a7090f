//! Learning from other people's recordings.

use drillmaster::unsupported::Selection;
use drillmaster_world::Episode;

use super::*;
use crate::sandbox::data_folder;

#[test]
#[ignore = "needs the public data sets"]
fn a_tree_from_one_run_of_cars_beats_a_constant_gap_on_another() {
    const CONSTANT_GAP: f64 = 11.93;
    let sandbox = Sandbox::new();
    let pairs: String = (3..=8).map(|car| format!(" --pair {car}:{}", car - 1)).collect();
    sandbox.run(&format!("learn $DATA/openacc-zalazone/handling_part35.csv{pairs} --out out"));
    let test = "openacc-zalazone/handling_part40.csv";
    let (recorded, mut errors) = (read(data_folder().join(test)), Vec::new());
    for pair in [("3", "2"), ("4", "3"), ("5", "4"), ("6", "5")] {
        sandbox.run(&format!(
            "replay out/best.drill $DATA/{test} --pair {}:{} --out replay.csv",
            pair.0, pair.1
        ));
        errors.extend(squared_errors(&recorded, &read(sandbox.path("replay.csv")), pair));
    }
    let error = mean(&errors).sqrt();
    println!("{error} m over {} rows\n{}", errors.len(), sandbox.read("out/best.drill"));
    assert!(errors.len() > 10_000 && error < CONSTANT_GAP);
}

#[test]
#[ignore = "needs the public data sets"]
fn the_approach_angle_is_that_of_the_thesis_s_data() {
    let folder = data_folder().join("thesis-vrforces/2018-01-12--15-25-20");
    let pairs = Selection::of(["F2:T1", "F3:T2", "F4:F2"]).read(std::slice::from_ref(&folder));
    for pair in pairs.unwrap() {
        let episode = Episode::new(&pair, 1.0).unwrap();
        let table = folder.join(&pair.subject().name).join("FollowerProcessedData.csv");
        let table = fs::read_to_string(table).unwrap();
        let rows: Vec<&str> = table.lines().skip(3).collect();
        assert_eq!(rows.len(), 8);
        // The first row has no past to take a velocity from.
        for (step, row) in rows.iter().enumerate().skip(1) {
            let theirs: f64 = row.rsplit(", ").next().unwrap().parse().unwrap();
            let ours =
                episode.target_motion(step, 1).approach_angle(episode.subject[step].position);
            // Theirs is from the velocity at that instant, and ours from that over the last second.
            assert!((ours - theirs).abs() < 1.5, "{} at {step}: {ours} {theirs}", pair.name());
        }
    }
}
