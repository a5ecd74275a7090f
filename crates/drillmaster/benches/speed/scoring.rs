//! Scoring a follower on 1,800 ticks of a recording: by us, by hand, and on `py_trees`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use drillmaster::Scenario;
use drillmaster::unsupported::{Experiment, Method, write_recording};
use drillmaster_behavior::Source;
use drillmaster_learn::{Thesis, objective};
use drillmaster_sim::OpenGround;
use drillmaster_world::{Drill, Episode, Outcome, Pair, Recording, Simulator, Trial, Vec2};

use crate::{Row, Target, cpu_seconds, medians, python};

const CANDIDATES: usize = 2000;

fn follower(range: f64) -> String {
    format!(
        "drill 1
        body {{ tick = 1 s  cadence = 1 s  speed = 1.5 m/s  acceleration = 1 m/s^2  braking = 2 m/s^2 }}
        tree follow(target: entity) {{
          selector {{
            sequence {{ selector {{ is_approaching(20 deg)  is_within({range} m) }}  turn_to_target }}
            move_to_target
          }}
        }}"
    )
}

/// The follower is track 0. It keeps 30 m away, and the candidate 20 m.
fn recording() -> Recording {
    let stop = |it: usize| {
        let (x, y, pace) = (it * 37 % 101, it * 59 % 113 + 8 * it, 1.0 + (it % 3) as f64);
        format!("{{ at = [{x}, {y}], speed = '{pace} m/s', pause = '{} s' }},", 1 + it % 4 * 9)
    };
    let text = format!(
        "scenario = 1\nduration = '1800 s'\nperception = 'ground truth'\ncollisions = false
        entity = [{{ name = 'F', position = [0, 0], behavior = 'a.drill', arguments.target = 'W' }}, {{ name = 'W', route = [[0, 40], {}] }}]",
        String::from_iter((1..60).map(stop))
    );
    let mut recording = drillmaster::unsupported::record(
        &Scenario::parse("walk", &text, &[("a.drill", &follower(30.0))]).unwrap(),
        1,
    );
    for track in &mut recording.tracks {
        let on_seconds = |&row: &usize| (track.times[row] - track.times[row].round()).abs() < 1e-6;
        *track = track.select(&Vec::from_iter((0..track.times.len()).filter(on_seconds)));
    }
    recording
}

/// The sum of the squared errors of the distance, as `score_py_trees.py` also works it out.
fn by_hand(target: &[Vec2], distances: &[f64], range: f64) -> f64 {
    let cosine = libm::cos(20_f64.to_radians());
    let (mut here, mut speed, mut error) = (Vec2::ZERO, 0.0, 0.0);
    for step in 0..target.len() - 1 {
        let (offset, velocity) = (target[step] - here, target[step] - target[step.max(1) - 1]);
        let (distance, pace) = (offset.length(), velocity.length());
        let is_approaching = pace > 0.05 && -velocity.dot(offset) > cosine * pace * distance;
        let wanted: f64 = if is_approaching || distance <= range { 0.0 } else { 1.5 };
        speed = wanted.clamp(speed - 2.0, speed + 1.0);
        here += offset * (speed / distance);
        let miss = target[step + 1].distance(here) - distances[step + 1];
        error += miss * miss;
    }
    error
}

pub(crate) fn measure() -> Vec<Row> {
    let (recording, folder) = (Arc::new(recording()), tempfile::tempdir().unwrap());
    let file = folder.path().join("walk.csv");
    write_recording(&file, &recording).unwrap();
    let episode = &Episode::new(&Pair::new("walk", recording, 0, 1), 1.0).unwrap();
    let (ground, objective) = (OpenGround::default(), objective("distance").unwrap());
    let (source, mut outcome) = (Source::parse("", follower(20.0)), Outcome::default());
    // As in a search, each candidate is compiled from its syntax tree.
    let mut ours = || {
        let drill = &Drill::compile(source.file(), None, ground.vocabulary()).unwrap();
        ground.simulate(&Trial { episode, drill, restarts: &[] }, &mut outcome).unwrap();
        objective.error(episode, &outcome.states, 1..episode.ticks())
    };
    let by_hand = || by_hand(episode.target(), episode.distances(), black_box(20.0));
    let error = ours();
    let agrees = |other: f64| assert!((other / error - 1.0).abs() < 1e-6, "{other} is not {error}");
    agrees(by_hand());
    let each = |work: &mut dyn FnMut() -> f64| {
        cpu_seconds(|| (0..CANDIDATES).map(|_| work()).sum::<f64>()) / CANDIDATES as f64
    };
    let [ours, by_hand, py_trees] =
        medians([&mut || each(&mut ours), &mut || each(&mut &by_hand), &mut || {
            let printed = python("score_py_trees.py", &file);
            agrees(printed[1]);
            printed[0]
        }]);
    let amounts =
        |other: f64| format!("{:.0} and {:.0} candidates a second", 1.0 / ours, 1.0 / other);
    vec![
        Row {
            work: "Scoring: `py_trees`'s time / ours".into(),
            ratio: py_trees / ours,
            target: Target::AtLeast(500.0),
            amounts: amounts(py_trees),
        },
        Row {
            work: "Scoring: our time / hand-written Rust's".into(),
            ratio: ours / by_hand,
            target: Target::AtMost(3.0),
            amounts: amounts(by_hand),
        },
    ]
}

/// Whole runs of `learn`, by the clock.
pub(crate) fn measure_threads() -> Vec<Row> {
    let pair = Pair::new("walk", Arc::new(recording()), 0, 1);
    let compare = |name: &str, method: &dyn Fn() -> Method| {
        let seconds = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut experiment = Experiment::new(vec![pair.clone()]);
            experiment.method = method();
            let start = Instant::now();
            pool.install(|| experiment.learn(&())).unwrap();
            start.elapsed().as_secs_f64()
        };
        let [one, two] = medians([&mut || seconds(1), &mut || seconds(2)]);
        Row {
            work: format!("Learning by {name}: one thread's time / two threads'"),
            ratio: one / two,
            target: Target::AtLeast(1.8),
            amounts: format!("{one:.2} and {two:.2} s"),
        }
    };
    vec![
        compare("the default method", &|| Method::Induce(Default::default())),
        compare("the thesis's method", &|| Method::Thesis(Thesis::default())),
    ]
}
