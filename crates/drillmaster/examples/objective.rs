//! Learns from a recording that is in memory, by an objective of your own.

use std::ops::Range;

use drillmaster::learning::{Difference, EntityState, Episode, Experiment, Objective};
use drillmaster::{Column, ReadOptions, Result, Selection, Values, read_columns};

/// The usual objectives weigh both sides alike. This one minds being too close five times as much.
struct KeepsClear;

impl Objective for KeepsClear {
    fn name(&self) -> String {
        "keeps clear".to_owned()
    }

    fn error(&self, episode: &Episode, simulated: &[EntityState], ticks: Range<usize>) -> f64 {
        let cost = |off: Difference| off.distance.max(-5.0 * off.distance);
        Difference::over(episode, simulated, ticks).map(cost).sum()
    }
}

/// A truck at 5 m/s, and a car whose gap to it drifts between 16 and 24 m.
fn columns() -> Vec<Column> {
    let rows = || (0..240).flat_map(|time| ["truck", "car"].map(|name| (f64::from(time), name)));
    let numbers = |name: &str, value: fn((f64, &str)) -> f64| Column {
        name: name.to_owned(),
        values: Values::Numbers(rows().map(value).collect()),
    };
    let names = Values::Text(rows().map(|row| row.1.into()).collect());
    vec![
        numbers("time", |row| row.0),
        Column { name: "entity".to_owned(), values: names },
        numbers("x", |(time, name)| match name {
            "truck" => 5.0 * time,
            _ => 5.0 * time - 20.0 + 4.0 * libm::sin(time / 3.0),
        }),
        numbers("y", |_| 0.0),
    ]
}

/// The mean gap that the learned behavior keeps.
fn gap_learned_by(objectives: Vec<Box<dyn Objective>>) -> Result<f64> {
    let mut selection = Selection::of(["car:truck"]);
    let recording = read_columns("drive", &columns(), &ReadOptions::default())?;
    selection.in_memory.insert("drive".into(), recording);

    let mut experiment = Experiment::new(selection.read(&["drive".into()])?);
    experiment.leaves = Some(vec!["follow(gap: 0..30 m)".to_owned()]);
    (experiment.objectives, experiment.fits_body) = (objectives, false);
    let result = experiment.learn(&())?;
    println!("{}", result.best().source().text());

    let [car, truck] = ["car", "truck"].map(|name| result.tracks().track(name).expect("both ran"));
    let gaps = car.positions.iter().zip(&truck.positions).map(|(own, other)| own.distance(*other));
    Ok(gaps.sum::<f64>() / car.positions.len() as f64)
}

fn main() -> Result<()> {
    let (usual, wary) = (gap_learned_by(Vec::new())?, gap_learned_by(vec![Box::new(KeepsClear)])?);
    println!("The gap is {usual:.1} m by the usual objective, and {wary:.1} m by ours.");
    assert!(wary > usual + 1.0);
    Ok(())
}

#[test]
fn the_objective_widens_the_gap() {
    main().unwrap();
}
