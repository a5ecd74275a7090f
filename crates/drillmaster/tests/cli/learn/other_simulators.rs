//! Recordings from a simulator that shares no code with ours: speeds change at once, every sample
//! is a decision, positions are rounded to millimeters, and there is no heading.

use std::fmt::Write;

use crate::sandbox::Sandbox;

/// Rows of a leader who walks and pauses, and a follower who moves when `moves(distance, was_moving)`.
fn rows(follower: &str, leader: &str, moves: impl Fn(f64, bool) -> bool) -> String {
    let (mut own, mut other, mut is_moving) = ([0.0_f64, 0.0], [5.0_f64, 21.0], false);
    let mut rows = String::new();
    for time in 0..900_u32 {
        for (name, [x, y]) in [(follower, own), (leader, other)] {
            writeln!(rows, "{time},{name},{x:.3},{y:.3}").unwrap();
        }
        let offset = [other[0] - own[0], other[1] - own[1]];
        let distance = (offset[0] * offset[0] + offset[1] * offset[1]).sqrt();
        is_moving = moves(distance, is_moving);
        own = [0, 1].map(|axis| own[axis] + f64::from(is_moving) * 1.8 * offset[axis] / distance);
        let leg = (time / 47) as usize;
        let pace = [1.13, 0.0, 0.71, 1.37, 0.94][leg % 5];
        let way = [[0.6, 0.8], [1.0, 0.0], [-0.28, 0.96]][leg % 3];
        other = [0, 1].map(|axis| other[axis] + pace * way[axis]);
    }
    rows
}

fn learned(rows: &str, arguments: &str) -> (String, u64) {
    let sandbox = Sandbox::new();
    sandbox.write("walk.csv", format!("time,entity,x,y\n{rows}"));
    sandbox.run(&format!("learn walk.csv {arguments} --evaluations 100 --out result"));
    (
        sandbox.read("result/best.drill"),
        sandbox.json("result/summary.json")["nodes"].as_u64().unwrap(),
    )
}

#[test]
fn different_thresholds_for_starting_and_stopping_are_found_as_memory() {
    let rows = rows("F", "L", |distance, is_moving| distance > if is_moving { 15.0 } else { 30.0 });
    let (best, nodes) = learned(&rows, "--pair F:L");
    assert!(nodes <= 9 && best.contains("doing(") && !best.contains("closing_speed"), "{best}");
    assert!(best.contains("15 m") && best.contains("30 m"), "{best}");
}

#[test]
fn individuals_share_one_small_shape_and_keep_their_own_distances() {
    let rows = [("A", "K", 12.0), ("B", "L", 28.0)]
        .map(|(follower, leader, range)| rows(follower, leader, |distance, _| distance > range));
    let (best, nodes) = learned(&rows.concat(), "--pair A:K --pair B:L --individuals");
    let (_, individuals) = best.split_once("individual \"A\"").expect(&best);
    let (a, b) = individuals.split_once("individual \"B\"").expect(&best);
    assert!(nodes == 5 && a.contains("= 12 m") && b.contains("= 28 m"), "{best}");
}
