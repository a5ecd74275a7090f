//! Learns from a recording that is in memory, by an objective of your own.

use drillmaster::{
    Column, Comparison, Learning, Objective, ReadOptions, Recording, Result, Subjects,
};

/// The usual objectives weigh both sides alike. This one minds being too close five times as much.
struct KeepsClear;

impl Objective for KeepsClear {
    fn name(&self) -> String {
        "keeps clear".to_owned()
    }

    fn error(&self, ticks: &[Comparison]) -> Result<f64> {
        let farther = ticks.iter().map(|tick| tick.simulated_distance - tick.recorded_distance);
        Ok(farther.map(|meters| meters.max(-5.0 * meters)).sum())
    }
}

/// A truck at 5 m/s, and a car whose gap to it drifts between 16 and 24 m.
fn drive() -> Result<Recording> {
    let rows = || (0..240).flat_map(|time| ["truck", "car"].map(|name| (f64::from(time), name)));
    let east = |(time, name)| match name {
        "truck" => 5.0 * time,
        _ => 5.0 * time - 20.0 + 4.0 * libm::sin(time / 3.0),
    };
    let columns = [
        Column::of_numbers("time", rows().map(|row| row.0)),
        Column::of_texts("entity", rows().map(|row| row.1)),
        Column::of_numbers("x", rows().map(east)),
        Column::of_numbers("y", rows().map(|_| 0.0)),
    ];
    Recording::from_columns("drive", columns, &ReadOptions::new())
}

/// The mean gap that the learned behavior keeps.
fn gap_learned_by(learning: Learning) -> Result<f64> {
    let report = learning.leaves(&["follow(gap: 0..30 m)"]).fit_body(false).learn(&())?;
    println!("{}", report.best()?.text());

    let tracks = report.tracks().expect("it was replayed");
    let [car, truck] = ["car", "truck"].map(|name| tracks.track(name).expect("both ran"));
    let gaps = car.times().map(|time| truck.position_at(time)[0] - car.position_at(time)[0]);
    Ok(gaps.sum::<f64>() / car.times().len() as f64)
}

fn main() -> Result<()> {
    let subjects = Subjects::new().recording(drive()?).pair("car", "truck");
    let usual = gap_learned_by(Learning::of(&subjects)?)?;
    let wary = gap_learned_by(Learning::of(&subjects)?.objective(KeepsClear))?;
    println!("The gap is {usual:.1} m by the usual objective, and {wary:.1} m by ours.");
    assert!(wary > usual + 1.0);
    Ok(())
}

#[test]
fn the_objective_widens_the_gap() {
    main().unwrap();
}
