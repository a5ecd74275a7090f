//! Scoring a follower on 1,800 ticks of a recording: by us, by hand, and on `py_trees`.

use std::array::from_fn;
use std::hint::black_box;
use std::sync::Arc;

use drillmaster::Scenario;
use drillmaster::unsupported::write_recording;
use drillmaster_behavior::Source;
use drillmaster_learn::objective;
use drillmaster_sim::OpenGround;
use drillmaster_world::lockstep::{Course, Instructions, LANES, Lap, Pursuer};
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

/// The follower is track 0. It keeps 30 m away, and the candidates less.
pub(crate) fn recording() -> Recording {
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

/// The candidates differ in their range, so lanes decide differently as they do in a search.
fn range(candidate: usize) -> f64 {
    20.0 + candidate as f64
}

pub(crate) fn measure() -> Vec<Row> {
    let (recording, folder) = (Arc::new(recording()), tempfile::tempdir().unwrap());
    let file = folder.path().join("walk.csv");
    write_recording(&file, &recording).unwrap();
    let episode = &Episode::new(&Pair::new("walk", recording, 0, 1), 1.0).unwrap();
    let (ground, objective) = (OpenGround::default(), objective("distance").unwrap());
    let sources: [_; LANES] = from_fn(|it| Source::parse("", follower(range(it))));
    // As in a search, each candidate is compiled from its syntax tree.
    let compile =
        |it: usize| Drill::compile(sources[it].file(), None, ground.vocabulary()).unwrap();
    let mut outcome = Outcome::default();
    let mut alone = || {
        from_fn(|it| {
            let trial = Trial { episode, drill: &compile(it), restarts: &[] };
            ground.simulate(&trial, &mut outcome).unwrap();
            objective.error(episode, &outcome.states, 1..episode.ticks())
        })
    };
    let course = &Course::new(episode, compile(0).body(), vec![episode.ticks() - 1]);
    let mut together = || {
        let pursuers: [_; LANES] = from_fn(|it| Pursuer::new(&compile(it)).unwrap());
        let laps = pursuers.each_ref().map(|pursuer| Lap { course, pursuer, restarts: &[] });
        let errors = Instructions::best().run(&laps, &[objective.weights().unwrap()]);
        from_fn(|it| errors[it].as_ref().unwrap()[0])
    };
    let mut by_hand =
        || from_fn(|it| by_hand(episode.target(), episode.distances(), black_box(range(it))));

    let errors: [f64; LANES] = alone();
    assert_eq!(together(), errors);
    let agrees = |ours: f64, other: f64| {
        assert!((other / ours - 1.0).abs() < 1e-6, "{other} is not {ours}");
    };
    errors.into_iter().zip(by_hand()).for_each(|(ours, other)| agrees(ours, other));
    let each = |work: &mut dyn FnMut() -> [f64; LANES]| {
        let all = || (0..CANDIDATES / LANES).flat_map(|_| work()).sum::<f64>();
        cpu_seconds(all) / CANDIDATES as f64
    };
    let [together, alone, by_hand, py_trees] = medians([
        &mut || each(&mut together),
        &mut || each(&mut alone),
        &mut || each(&mut by_hand),
        &mut || {
            let printed = python("score_py_trees.py", &file);
            agrees(errors[0], printed[1]);
            printed[0]
        },
    ]);
    let amounts = |other: f64| {
        let [other, together, alone] = [other, together, alone].map(f64::recip);
        format!("{other:.0} and {together:.0} candidates a second; {alone:.0} without lock step")
    };
    vec![
        Row {
            work: "Scoring: `py_trees`'s time / ours".into(),
            ratio: py_trees / together,
            target: Target::AtLeast(500.0),
            amounts: amounts(py_trees),
        },
        Row {
            work: "Scoring: our time / hand-written Rust's".into(),
            ratio: together / by_hand,
            target: Target::AtMost(3.0),
            amounts: amounts(by_hand),
        },
    ]
}
