//! `learn` with a federation.

#[allow(dead_code, reason = "the benchmark uses the rest")]
#[path = "../../../../learn/benches/learning/agreement.rs"]
mod agreement;

use drillmaster::Scenario;
use drillmaster::unsupported::vocabulary;
use drillmaster_behavior::Source;
use drillmaster_world::{Drill, EntityState, Vec2};

use self::agreement::{Agreement, Run};
use super::{FOLLOW, Federation, Program, WALK, tracks, with_walk};
use crate::overwatch::{Tactic, check_run, parse_route};
use crate::sandbox::Sandbox;

#[test]
fn the_demo_learns_the_follower_in_few_outside_runs() {
    let sandbox = Sandbox::new();
    sandbox.run("demo federation --out d --threads 1");
    let summary = sandbox.json("d/summary.json");
    assert!((1..=20).contains(&summary["external_evaluations"].as_u64().unwrap()));
    assert!(summary["body"]["lag"].as_f64().unwrap() > 0.0);
    assert!(sandbox.read("d/report.html").contains("Runs in the outside simulator"));
    assert_eq!(sandbox.json("d/run/summary.json")["outcome"], "ended by the exercise");
    assert_eq!(tracks(&sandbox, "d/run").tracks[0].times.len(), 701);

    // A walk that the learner has not seen: the same ways, with the follower starting elsewhere.
    let unseen = |name: &str| {
        let text = sandbox
            .read(&format!("d/example/{name}.toml"))
            .replace("position = [0, 0]", "position = [-45, 30]");
        let recording = drillmaster::unsupported::record(
            &Scenario::parse(name, &text, &[("truth.drill", FOLLOW)]).unwrap(),
            1,
        );
        let (subject, target) = (&recording.tracks[0], &recording.tracks[1]);
        let state = |row: usize| EntityState {
            position: subject.positions[row],
            heading: Vec2::from_heading(subject.headings[row]),
            speed: subject.speeds[row],
        };
        Run {
            subject: (0..subject.times.len()).map(state).collect(),
            target: target.positions.clone(),
        }
    };
    let drill =
        |text: &str| Drill::compile(Source::parse("", text).file(), None, &vocabulary()).unwrap();
    let agreement = Agreement::measure(
        &drill(FOLLOW),
        &drill(&sandbox.read("d/best.drill")),
        &["fields", "woods"].map(unseen),
        true,
    );
    println!("{agreement:?}");
    assert!(agreement.reaches(0.99), "{agreement:?}");
}

#[test]
fn a_simulator_that_answers_otherwise_than_the_recording_shows_is_calibrated_within_the_budget() {
    let sandbox = with_walk();
    sandbox.write("walk.toml", WALK.replace("90 s", "200 s").replace(", lag = \"0.8 s\"", ""));
    sandbox.run("run walk.toml --out shown");
    sandbox.write(
        "walk.toml",
        WALK.replace("90 s", "200 s").replace("lag = ", "delay = \"2 s\", lag = "),
    );
    let federation = Federation::simulating(&sandbox, "walk.toml");
    let learn = |options: &str| {
        sandbox.run(&format!(
            "learn shown {} --evaluations 200 --threads 1 {options} --out learned",
            federation.hla
        ));
        sandbox.json("learned/summary.json")
    };
    let summary = learn("--external-evaluations 1");
    assert_eq!(summary["external_evaluations"], 1);
    assert!(summary["external"]["body_error"].as_f64().unwrap() > 0.3);
    let summary = learn("--repeats 2");
    assert_eq!(summary["external_evaluations"], 4);
    let simulator = &summary["external"]["simulator_body"];
    assert_eq!(simulator["delay"], 2.0, "{simulator}");
    assert!((simulator["lag"].as_f64().unwrap() - 0.8).abs() < 0.1, "{simulator}");
}

pub(super) const THESIS: &str = r#"
experiment = 1
method = "thesis"
recording = [{ path = "shown", to = 30 }]
thesis = { population = 4, epochs = 2 }
"#;

#[test]
fn the_thesis_scores_every_candidate_outside_however_many_federations_share_the_work() {
    let sandbox = with_walk();
    sandbox.write("thesis.toml", THESIS);
    sandbox.run("run walk.toml --out shown");
    let federation = Federation::simulating(&sandbox, "walk.toml --federation a");
    let hla = &federation.hla;
    let (_second, _) =
        Program::start(&sandbox, &format!("simulate walk.toml {hla} --federation b"));
    sandbox.run(&format!("learn thesis.toml {hla} --federation a --out one"));
    sandbox.run(&format!("learn thesis.toml {hla} --federation a --federation b --out two"));
    let summary = sandbox.json("one/summary.json");
    assert!(
        summary["external_evaluations"].as_u64() >= summary["evaluations"].as_u64().max(Some(8))
    );
    assert_eq!(sandbox.read("one/checkpoint.jsonl"), sandbox.read("two/checkpoint.jsonl"));
    sandbox.refuses("learn thesis.toml --resume --out one", &["differs in its"]);

    sandbox
        .run(&format!("learn thesis.toml {hla} --federation b --epochs 0 --repeats 3 --out mean"));
    assert_eq!(sandbox.json("mean/summary.json")["external_evaluations"], 12);
    sandbox.write("bare.csv", sandbox.read("shown/tracks.csv").replace("# scenario", "# place"));
    sandbox.refuses(&format!("learn bare.csv {hla} --out bare"), &["which scenario", "--load"]);
}

#[test]
fn bounding_overwatch_is_recorded_learned_and_run_on_a_new_route() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/bounding");
    let example = |name: &str| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    for tactic in Tactic::BOTH {
        let (sandbox, name) = (Sandbox::new(), tactic.name());
        for file in
            [&format!("{name}.toml"), &format!("{name}.drill"), "route.csv", "new-route.csv"]
        {
            sandbox.write(file, example(file));
        }
        // Left to themselves, the simulator's soldiers would stand at the start of the new route.
        let with = |line| example("new-route.toml").replace("behavior = \"soldier.drill\"", line);
        sandbox.write("idle.toml", with(""));
        sandbox.write("ours.toml", with("behavior = 'learned/best.drill'"));
        let federation = Federation::simulating(&sandbox, &format!("{name}.toml idle.toml"));
        let hla = &federation.hla;
        sandbox.run(&format!("record {hla} --load {name} --origin 0,0 --out recorded"));
        sandbox.run(&format!("learn recorded --team A,B {hla} --threads 1 --out learned"));
        let summary = sandbox.json("learned/summary.json");
        assert_eq!(summary["external_evaluations"], 1);
        assert!(summary["external"]["error"].as_f64().unwrap() > 0.0);
        sandbox.run(&format!("run ours.toml {hla} --load idle --out run"));
        for (folder, route) in [("recorded", "route.csv"), ("run", "new-route.csv")] {
            let (run, route) = (tracks(&sandbox, folder), parse_route(&example(route)));
            assert_eq!(check_run(tactic, &run, &route), Ok(()), "{name}, {folder}");
            assert!(check_run(tactic.other(), &run, &route).is_err());
        }
    }
}
