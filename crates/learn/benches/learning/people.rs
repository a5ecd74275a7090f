//! Real drivers and walkers: learned on some runs, tested on another.

use std::path::Path;
use std::sync::Arc;

use cpu_time::ProcessTime;
use drillmaster_formats::{ReadOptions, read_recording};
use drillmaster_learn::{Problem, Refinement, learn, seeded};
use drillmaster_sim::OpenGround;
use drillmaster_world::{Body, Command, Dynamics, EntityState, Episode, Pair};
use rand::Rng;
use rayon::prelude::*;

use crate::Options;
use crate::hidden::{compile, root};
use crate::replaying::{Errors, episodes, errors, replayed};

/// A file, and its entities in order: each follows the next.
type Column = (&'static str, &'static [u32]);

const CARS_35: Column = ("openacc-zalazone/handling_part35.csv", &[8, 7, 6, 5, 4, 3, 2]);
const CARS_40: Column = ("openacc-zalazone/handling_part40.csv", &[6, 5, 4, 3, 2]);
const WALKERS_08: Column =
    ("juelich-single-file/croma_female_08_1.txt", &[4, 6, 8, 7, 5, 3, 1, 2, 4]);
const WALKERS_16: Column = (
    "juelich-single-file/croma_female_16_1.txt",
    &[2, 3, 5, 7, 9, 10, 13, 15, 16, 14, 12, 11, 8, 6, 4, 1, 2],
);
const WALKERS_24: Column = (
    "juelich-single-file/croma_female_24_1.txt",
    &[14, 16, 18, 21, 22, 24, 23, 20, 19, 17, 15, 13, 11, 8, 5, 1, 2, 3, 4, 6, 7, 9, 10, 12, 14],
);

fn pairs(data: &Path, columns: &[Column]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (file, order) in columns {
        let recording = Arc::new(
            read_recording(&data.join(file), &ReadOptions::default()).expect("the data set reads"),
        );
        let index = |number: u32| {
            recording
                .tracks
                .iter()
                .position(|track| track.name == number.to_string())
                .expect("the entity is there")
        };
        pairs.extend(
            order
                .windows(2)
                .map(|two| Pair::new(file, recording.clone(), index(two[0]), index(two[1]))),
        );
    }
    pairs
}

pub(crate) fn table(data: &Path, options: &Options) {
    println!(
        "\nRMS error of the distance in meters, and of the speed in brackets, on the test run\n"
    );
    println!("| Train | Test | Constant gap | IDM | Learned | Nodes | CPU s | With individuals |");
    println!("|---|---|---|---|---|---|---|---|");
    let cases: [(&str, &[Column], &str, Column); 3] = [
        ("Cars 35", &[CARS_35], "40", CARS_40),
        ("Cars 40", &[CARS_40], "35", CARS_35),
        ("Walkers 08 and 16", &[WALKERS_08, WALKERS_16], "24", WALKERS_24),
    ];
    for (train_name, train, test_name, test) in cases {
        let (train, test) = (pairs(data, train), pairs(data, &[test]));
        let learned = |individuals: bool| {
            let mut problem = Problem::new(train.clone());
            (problem.seed, problem.individuals) = (options.seeds.start, individuals);
            let file = learn(&problem, &Refinement::default(), &OpenGround::default(), &())
                .expect("the problem is sound")
                .best
                .file;
            if options.explains {
                eprintln!("{file}training: {:?}", replayed(&compile(&file), &train));
            }
            (replayed(&compile(&file), &test), root(&file).size())
        };
        let start = ProcessTime::now();
        let (shared, nodes) = learned(false);
        let seconds = start.elapsed().as_secs_f64();
        let show = |errors: Errors| format!("{:.3} ({:.2})", errors.distance, errors.speed);
        // The walkers' numbers name different people in each run.
        let individuals =
            if train_name.starts_with("Cars") { show(learned(true).0) } else { String::new() };
        let (train, test) = (episodes(&train, 0.2), episodes(&test, 0.2));
        let idm = calibrated_idm(&train);
        if options.explains {
            eprintln!("IDM in training: {:?}", errors(&train, |episode| drive(idm, episode)));
        }
        println!(
            "| {train_name} | {test_name} | {:.3} | {} | {} | {nodes} | {seconds:.1} | {individuals} |",
            constant_gap(&train, &test),
            show(errors(&test, |episode| drive(idm, episode))),
            show(shared),
        );
    }
}

fn constant_gap(train: &[Episode], test: &[Episode]) -> f64 {
    let mean = |episodes: &[Episode], value: &dyn Fn(f64) -> f64| {
        let known = episodes
            .iter()
            .flat_map(|episode| episode.distances().iter().zip(&episode.is_known))
            .filter(|(_, is_known)| **is_known);
        let values: Vec<f64> = known.map(|(&distance, _)| value(distance)).collect();
        values.iter().sum::<f64>() / values.len() as f64
    };
    let gap = mean(train, &|distance| distance);
    mean(test, &|distance| (distance - gap) * (distance - gap)).sqrt()
}

/// Treiber's intelligent driver model: the logarithms of its desired speed, time gap, least gap,
/// acceleration and comfortable braking.
type Idm = [f64; 5];

/// The model along the target's trail, seeing what a learned tree sees.
fn drive(idm: Idm, episode: &Episode) -> Vec<EntityState> {
    let [desired, time_gap, least_gap, acceleration, braking] = idm.map(libm::exp);
    let body = Body { tick: episode.tick, ..Body::default() };
    let (dynamics, mut place) = (Dynamics::new(&body, episode.tick), None);
    let mut states = vec![episode.starting_state(&body)];
    for tick in 0..episode.ticks() - 1 {
        let (state, leader) =
            (states[tick], episode.target_motion(tick, body.window_steps(episode.tick)));
        let closing = state.speed * (state.speed - leader.velocity.length())
            / (2.0 * (acceleration * braking).sqrt());
        let crowding = (least_gap + (state.speed * time_gap + closing).max(0.0))
            / state.position.distance(leader.position).max(0.01);
        let change = acceleration * (1.0 - (state.speed / desired).powi(4) - crowding * crowding);
        let speed = (state.speed + change * episode.tick).max(0.0);
        let ahead = episode.target_trail(tick).point_ahead(
            &mut place,
            state.position,
            (0.5 * speed).max(0.4),
        );
        states.push(
            dynamics
                .advance(&state, &Command::GoTo { point: ahead.unwrap_or(leader.position), speed }),
        );
    }
    states
}

/// Differential evolution on the closed-loop distance error.
fn calibrated_idm(train: &[Episode]) -> Idm {
    const RANGES: [(f64, f64); 5] = [(0.5, 45.0), (0.1, 4.0), (0.1, 20.0), (0.1, 6.0), (0.1, 8.0)];
    let ranges = RANGES.map(|(low, high)| (libm::log(low), libm::log(high)));
    let random = &mut seeded(0, 0);
    let score = |all: Vec<Idm>| -> Vec<(f64, Idm)> {
        all.into_par_iter()
            .map(|idm| (errors(train, |episode| drive(idm, episode)).distance, idm))
            .collect()
    };
    let mut population =
        score((0..30).map(|_| ranges.map(|(low, high)| random.random_range(low..high))).collect());
    for _ in 0..60 {
        population.sort_by(|a, b| a.0.total_cmp(&b.0));
        let trial = |&(_, own): &(f64, Idm)| {
            let [good, first, second] =
                [6, 30, 30].map(|among| population[random.random_range(0..among)].1);
            let mixed =
                |k: usize| (good[k] + 0.7 * (first[k] - second[k])).clamp(ranges[k].0, ranges[k].1);
            std::array::from_fn(|k| if random.random_bool(0.8) { mixed(k) } else { own[k] })
        };
        let trials = score(population.iter().map(trial).collect());
        population
            .iter_mut()
            .zip(trials)
            .filter(|(own, trial)| trial.0 < own.0)
            .for_each(|(own, trial)| *own = trial);
    }
    population.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a population").1
}
