//! Whole runs of `learn`, by the clock: on two threads against one, and with lock step against without.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use drillmaster_formats::{ReadOptions, read_recording};
use drillmaster_learn::{Algorithm, Problem, Refinement, Thesis, learn};
use drillmaster_sim::OpenGround;
use drillmaster_world::Pair;

use crate::{Row, Target, medians, scoring};

pub(crate) fn measure() -> Vec<Row> {
    let follower = vec![Pair::new("walk", Arc::new(scoring::recording()), 0, 1)];
    let mut rows = compare("the follower", follower.clone(), &Refinement::default());
    rows.extend(compare("the follower by the thesis's method", follower, &Thesis::default()));
    let Some(data) = std::env::var_os("DRILLMASTER_DATA").map(PathBuf::from) else {
        eprintln!("DRILLMASTER_DATA is not set, so real drivers and walkers are left out.");
        return rows;
    };
    // In each order, every entity follows the next.
    let columns: [(&str, &str, &[u32]); 2] = [
        ("4 drivers", "openacc-zalazone/handling_part40.csv", &[6, 5, 4, 3, 2]),
        ("8 walkers", "juelich-single-file/croma_female_08_1.txt", &[4, 6, 8, 7, 5, 3, 1, 2, 4]),
    ];
    for (name, file, order) in columns {
        let recording =
            Arc::new(read_recording(&data.join(file), &ReadOptions::default()).unwrap());
        let index = |number: u32| {
            recording.tracks.iter().position(|track| track.name == number.to_string()).unwrap()
        };
        let pair = |two: &[u32]| Pair::new(file, recording.clone(), index(two[0]), index(two[1]));
        rows.extend(compare(name, order.windows(2).map(pair).collect(), &Refinement::default()));
    }
    rows
}

fn compare(name: &str, pairs: Vec<Pair>, method: &dyn Algorithm) -> Vec<Row> {
    let (problem, first) = (Problem::new(pairs), std::sync::OnceLock::new());
    let seconds = |threads: usize, ground: OpenGround| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let start = Instant::now();
        let learned = pool.install(|| learn(&problem, method, &ground, &())).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let result = (learned.best.file, learned.best.score, learned.epochs);
        assert_eq!(first.get_or_init(|| result.clone()), &result);
        seconds
    };
    let [alone, one, two] = medians([
        &mut || seconds(1, OpenGround::one_by_one()),
        &mut || seconds(1, OpenGround::default()),
        &mut || seconds(2, OpenGround::default()),
    ]);
    let row = |ratio: &str, slower: f64, faster: f64, least: f64| Row {
        work: format!("Learning {name}: {ratio}"),
        ratio: slower / faster,
        target: Target::AtLeast(least),
        amounts: format!("{slower:.2} and {faster:.2} s"),
    };
    vec![
        row("one thread's time / two threads'", one, two, 1.8),
        row("time without lock step / with it", alone, one, 1.5),
    ]
}
