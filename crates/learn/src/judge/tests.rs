//! Lock step must give every bit that trials run alone do.

use std::sync::Arc;

use drillmaster_behavior::Source;
use drillmaster_sim::OpenGround;
use drillmaster_world::lockstep::{Course, Instructions, LANES, Lap, Pursuer};
use drillmaster_world::{
    Drill, Episode, Outcome, Pair, Recording, Simulator, Track, Trial, Vec2, vocabulary,
};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::objective::Squares;
use crate::{Algorithm, Objective, Problem, Refinement, Thesis, learn, seeded};

/// Two who stroll and halt near each other. The subject's track has a hole.
fn stroll(seconds: usize, random: &mut impl Rng) -> Pair {
    let mut track = |name: &str, hole: std::ops::Range<usize>| {
        let (mut track, mut velocity) = (Track::default(), Vec2::ZERO);
        let mut here = Vec2::new(random.random_range(0.0..9.0), 0.0);
        for second in 0..seconds {
            if random.random_bool(0.15) {
                let [x, y] = [(); 2].map(|()| random.random_range(-2.0..2.0));
                velocity = if random.random_bool(0.3) { Vec2::ZERO } else { Vec2::new(x, y) };
            }
            here += velocity;
            track.times.extend((!hole.contains(&second)).then_some(second as f64));
            track.positions.extend((!hole.contains(&second)).then_some(here));
        }
        Track { name: name.to_owned(), ..track }
    };
    let tracks = vec![track("subject", 30..42), track("target", 0..0)];
    Pair::new("stroll", Arc::new(Recording { tracks, ..Recording::default() }), 0, 1)
}

/// One of `texts`, with a number from 0 to 4 for each `#`.
fn filled(texts: &[&str], random: &mut impl Rng) -> String {
    let mut pieces = texts.choose(random).unwrap().split('#');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| format!("{text}{:.2}{piece}", random.random_range(0.01..4.0)))
}

fn random_node(depth: usize, random: &mut impl Rng) -> String {
    const CONDITIONS: [&str; 10] = [
        "is_within(1# m)",
        "is_approaching(4# deg)",
        "distance > # m",
        "speed < # m/s",
        "target_speed >= # m/s",
        "closing_speed > 0 m/s",
        "time_in_action < # s",
        "doing(wait)",
        "doing(move_toward)",
        "doing(move_toward(1 m/s))",
    ];
    const ACTIONS: [&str; 10] = [
        "wait",
        "wait(# s)",
        "turn_to_target",
        "move_to_target",
        "move_toward(# m/s)",
        "move_toward(1 m/s)",
        "move_away(# m/s)",
        "follow(# m, # s, # s, path = direct)",
        "follow(# m, # s, # s, path = trail)",
        "follow(# m, # s, # s, # m/s)",
    ];
    if depth == 0 || random.random_bool(0.3) {
        return filled(if random.random_bool(0.5) { &CONDITIONS } else { &ACTIONS }, random);
    }
    let children = (0..random.random_range(2..4)).map(|_| random_node(depth - 1, random) + "\n");
    let children: String = children.collect();
    format!("{} {{ {children} }}", ["sequence", "selector"].choose(random).unwrap())
}

fn random_drill(timing: &str, tick: f64, random: &mut impl Rng) -> Drill {
    let limits = [
        "speed = # m/s",
        "max_speed = 1 m/s",
        "acceleration = # m/s^2",
        "braking = # m/s^2",
        "turn_rate = 4# deg/s",
        "turn_radius = # m",
        "lag = # s",
        "step = 0.1 s",
    ];
    let limits = String::from_iter(limits.map(|limit| filled(&[limit, ""], random) + "\n"));
    let text = format!(
        "drill 1 body {{ {timing} cadence = {} s {limits} }} tree it(target: entity) {{ {} }}",
        tick * f64::from(random.random_range(1..4)),
        random_node(3, random),
    );
    Drill::compile(Source::parse("", &text).file(), None, &vocabulary()).expect(&text)
}

#[test]
fn every_lane_gives_the_errors_of_its_trial_alone_with_any_instructions() {
    let objectives = [Squares::DISTANCE, Squares::LIKENESS];
    let weights = objectives.map(|objective| objective.weights().unwrap());
    let ground = OpenGround::default();
    for seed in 0..150 {
        let random = &mut seeded(seed, 0);
        let tick = *[0.25, 1.0].choose(random).unwrap();
        let [window, delay] = [1..4, 0..3].map(|it| tick * f64::from(random.random_range(it)));
        let timing = format!("tick = {tick} s window = {window} s delay = {delay} s");
        let drills = Vec::from_iter(
            (0..random.random_range(1..=LANES)).map(|_| random_drill(&timing, tick, random)),
        );
        let mut episodes = [90, 120].map(|it| Episode::new(&stroll(it, random), tick).unwrap());
        if random.random_bool(0.2) {
            episodes[1].set_distances(vec![5.0; episodes[1].ticks()]);
        }
        let ends = |episode: &Episode| vec![20, 57, episode.ticks() - 1];
        let courses = episodes.each_ref().map(|it| Course::new(it, drills[0].body(), ends(it)));
        let (restarts, used): ([&[usize]; 3], _) = ([&[], &[20, 57], &[1]], 1 + seed as usize % 2);
        let pursuers = Vec::from_iter(drills.iter().map(|it| Pursuer::new(it).unwrap()));

        let (mut laps, mut expected, mut outcome) = (Vec::new(), Vec::new(), Outcome::default());
        for (drill, pursuer) in drills.iter().zip(&pursuers) {
            let (which, restarts) =
                (random.random_range(0..used), restarts.choose(random).unwrap());
            let episode = &episodes[which];
            laps.push(Lap { course: &courses[which], pursuer, restarts });
            ground.simulate(&Trial { episode, drill, restarts }, &mut outcome).unwrap();
            let stretches = [0, 20, 57].into_iter().zip(ends(episode));
            let errors = stretches.flat_map(|(before, last)| {
                objectives.map(|it| it.error(episode, &outcome.states, before + 1..last + 1))
            });
            expected.push(Some(Vec::from_iter(errors)));
        }
        for instructions in Instructions::all() {
            assert_eq!(instructions.run(&laps, &weights), expected, "{seed} {instructions:?}");
        }
    }
}

#[test]
fn a_tree_that_lanes_cannot_run_is_left_to_run_alone() {
    let trees = [
        "sequence { bearing > 5 deg  wait }",
        "move_toward(target_speed)",
        "random { wait  move_to_target }",
    ];
    for tree in trees {
        let source = Source::parse("", format!("drill 1 tree it(target: entity) {{ {tree} }}"));
        let drill = Drill::compile(source.file(), None, &vocabulary()).unwrap();
        assert!(Pursuer::new(&drill).is_none(), "{tree}");
    }
}

#[test]
fn a_search_takes_the_same_steps_with_and_without_lock_step() {
    let problem = Problem::new(vec![stroll(200, &mut seeded(1, 0))]);
    let refinement = Refinement { evaluations: 600, ..Refinement::default() };
    let methods: [&dyn Algorithm; 2] = [&refinement, &Thesis { epochs: 9, ..Thesis::default() }];
    for method in methods {
        let [together, alone] = [OpenGround::default(), OpenGround::one_by_one()].map(|ground| {
            let learned = learn(&problem, method, &ground, &()).unwrap();
            let population = learned.population.into_iter().map(|it| (it.file, it.score));
            (Vec::from_iter(population), learned.epochs, learned.simulated_ticks)
        });
        assert_eq!(together, alone, "{}", method.name());
    }
}
