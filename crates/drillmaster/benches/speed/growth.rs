//! What ten times the rows, entities or nodes cost.

use drillmaster::runtime::Status;

use crate::kinds::{Crowd, runtime};
use crate::{Row, Target, cpu_seconds, medians, reading};

pub(crate) fn measure() -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let files = [100_000, 1_000_000].map(|rows| reading::write(folder.path(), rows, true));
    let run = |rules: usize, entities: usize| {
        // No rule holds, so that every tick visits a third of the nodes.
        let rule = |it| format!("sequence {{ threat > {} act({it}) }}\n", 1 + it);
        let text = format!(
            "tree large {{ selector {{ {} act(0) }} }}",
            String::from_iter((0..rules).map(rule))
        );
        let (mut runtime, mut crowd) =
            (runtime(&text, entities), Crowd::new(entities, Status::Success));
        for _ in 0..20 {
            runtime.tick(0.0, &mut crowd);
            crowd.advance();
        }
    };
    [
        compare("1,000,000 rows against 100,000, read", |size| drop(reading::read(&files[size]))),
        compare("100,000 entities against 10,000, added and ticked", |size| {
            run(10, [10_000, 100_000][size])
        }),
        compare("3,000 nodes against 300, loaded and ticked", |size| run([100, 1000][size], 100)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn compare(name: &str, work: impl Fn(usize)) -> [Row; 2] {
    let times = medians([&mut || cpu_seconds(|| work(0)), &mut || cpu_seconds(|| work(1))]);
    let bytes = [0, 1].map(|size| allocation_counter::measure(|| work(size)).bytes_max as f64);
    [("time", times, 1e3, "ms"), ("memory", bytes, 1e-6, "MB")].map(
        |(cost, [small, large], scale, unit)| Row {
            work: format!("{name}: {cost}"),
            ratio: large / small,
            target: Target::AtMost(12.0),
            amounts: format!("{:.1} and {:.1} {unit}", large * scale, small * scale),
        },
    )
}
