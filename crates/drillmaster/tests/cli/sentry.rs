//! The guard of `examples/sentry` against the paper's equations.

use serde_json::Value;

use crate::sandbox::Sandbox;

const GUARDS: usize = 500;
const SEEDS: usize = 4;

fn example() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("guard.drill", include_str!("../../../../examples/sentry/guard.drill"));
    sandbox.write("intruder.drill", include_str!("../../../../examples/sentry/intruder.drill"));
    sandbox.write("post.toml", include_str!("../../../../examples/sentry/post.toml"));
    sandbox
}

/// One entity's or all entities' actions, each with the time at which it starts.
fn actions(sandbox: &Sandbox, entity: &str) -> Vec<(f64, String)> {
    let lines = sandbox.read("out/events.jsonl");
    let events = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let is_wanted =
        |it: &Value| it["event"] == "start" && it["entity"].as_str().unwrap().starts_with(entity);
    let action = |it: Value| Some((it["time"].as_f64()?, it["action"].as_str()?.to_owned()));
    events.filter(is_wanted).filter_map(action).collect()
}

#[derive(Clone, Copy, Debug)]
struct Situation {
    /// Meters to the intruder.
    distance: f64,
    health: f64,
    /// Of 30 rounds.
    magazine: f64,
}

const USUAL: Situation = Situation { distance: 70.0, health: 0.6, magazine: 15.0 };
const NEARER: Situation = Situation { distance: 20.0, ..USUAL };
const HEALTHIER: Situation = Situation { health: 1.0, ..USUAL };
const FULL: Situation = Situation { magazine: 30.0, ..USUAL };
const EMPTY: Situation = Situation { magazine: 0.0, ..USUAL };

impl Situation {
    fn threat(self) -> f64 {
        0.7 * (120.0 - self.distance) / 100.0
    }

    fn equation_5(self, [alpha, beta, gamma]: [f64; 3]) -> f64 {
        libm::exp(
            -(alpha * self.threat() + beta * self.health + gamma * self.magazine / 30.0).max(0.0),
        )
    }

    /// Starts many guards in one of their trees, and checks the share that begins with each action
    /// against equation 7. Gives the share of the first.
    #[track_caller]
    fn check(self, tree: &str, scores: &[(&str, f64)]) -> f64 {
        let (sandbox, Self { distance, health, magazine }) = (example(), self);
        let aim = if tree == "routine" { "" } else { "target = 'intruder'" };
        let scenario = format!(
            "scenario = 1\nduration = '0.5 s'\nperception = 'ground truth'\ncollisions = false\n\
             terrain.cover = [{{ line = [[-5, 8], [5, 8]] }}]\nroute.beat.points = [[0, -50]]\nside.blue = {{}}\n\
             [[entity]]\nname = 'intruder'\nposition = [0, {distance}]\n\
             [[entity]]\nname = 'guard'\ncount = {GUARDS}\nposition = [0, 0]\nspacing = '0 m'\ntype = 'soldier'\n\
             side = 'blue'\nhealth = {health}\nmagazine = {magazine}\nbehavior = 'guard.drill'\nentry = '{tree}'\n{aim}"
        );
        sandbox.write("many.toml", scenario);
        let mut firsts = Vec::new();
        for seed in 1..=SEEDS {
            sandbox.run(&format!("run many.toml --seed {seed} --out out"));
            firsts.extend(
                actions(&sandbox, "guard").into_iter().filter(|it| it.0 == 0.0).map(|it| it.1),
            );
        }
        // A guard that chose to reload a full magazine would fail, and be missing here.
        let (all, total) = ((GUARDS * SEEDS) as f64, scores.iter().map(|it| it.1).sum::<f64>());
        let share =
            |action: &str| firsts.iter().filter(|it| it.starts_with(action)).count() as f64 / all;
        assert!((scores.iter().map(|it| share(it.0)).sum::<f64>() - 1.0).abs() < 1e-9, "{self:?}");
        for &(action, score) in scores {
            let (found, expected) = (share(action), score / total);
            let error = (expected * (1.0 - expected) / all).sqrt();
            assert!(
                (found - expected).abs() <= 4.0 * error,
                "{action}: {found}, not {expected}, in {self:?}"
            );
        }
        share(scores[0].0)
    }
}

#[test]
fn patrol_rest_and_chat_are_equally_likely() {
    USUAL.check("routine", &[("follow_route", 1.0), ("wait", 1.0), ("move_to_target", 1.0)]);
}

#[test]
fn threat_health_and_ammunition_make_the_search_bolder_by_equation_5() {
    let [usual, others @ ..] = [USUAL, NEARER, HEALTHIER, FULL].map(|situation| {
        let f = situation.equation_5([0.6, 0.4, 0.3]);
        situation.check("search", &[("move_toward(4 m/s", 1.0 - f), ("move_toward(1 m/s", f)])
    });
    assert!(others.iter().all(|&bolder| bolder > usual), "{usual}, {others:?}");
}

#[test]
fn threat_favors_cover_and_health_and_ammunition_favor_firing_by_equation_5() {
    let calm = Situation { distance: 110.0, ..HEALTHIER };
    let [usual, nearer, healthier, full, calm] =
        [USUAL, NEARER, HEALTHIER, FULL, calm].map(|situation| {
            let f = situation.equation_5([3.0, -0.5, -0.3]);
            situation.check("attack", &[("fire", f), ("take_cover", 1.0 - f)])
        });
    assert!(nearer < usual && usual < healthier && usual < full && calm == 1.0);
    EMPTY.check("attack", &[("take_cover", 1.0)]);
}

#[test]
fn in_cover_it_draws_by_equations_6_and_7_and_reloads_an_empty_magazine_but_no_full_one() {
    let [one, two] = [1.0, 2.0].map(|magazine| Situation { magazine, ..USUAL });
    let [one, two, usual, full] = [one, two, USUAL, FULL].map(|it| {
        let reload = if it.magazine < 30.0 { libm::exp(1.0 / it.magazine) } else { 0.0 };
        let (fire, lie_low, fall_back) =
            (8.0 * it.health, 1.0 + 2.0 * it.threat(), 2.0 * (1.0 - it.health));
        it.check(
            "in_cover",
            &[("reload", reload), ("fire", fire), ("wait", lie_low), ("move_away", fall_back)],
        )
    });
    assert!(one > two && two > usual && full == 0.0);
    EMPTY.check("in_cover", &[("reload", 1.0)]);
}

#[test]
fn a_shot_starts_a_search_that_fades_while_an_attack_holds() {
    let sandbox = example();
    let run = |wall: &str| {
        let scenario = format!(
            "scenario = 1\nduration = '2 min'\nside.blue.hostile_to = ['red']\nside.red = {{}}\n{wall}\n\
             route.beat = {{ points = [[0, 0], [0, 5]], loop = true }}\narea.lamp = {{ center = [0, 200], radius = '1 m' }}\n\
             type.dummy = {{ based_on = 'soldier', armor = 9 }}\nevent.shot = {{ at = '10 s', enter = 'noisy' }}\nentity = [\n\
             {{ name = 'guard', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'guard.drill' }},\n\
             {{ name = 'noisy', type = 'dummy', side = 'red', position = [0, 110], behavior = 'noisy.drill' }}]"
        );
        sandbox
            .write("noisy.drill", "drill 1  tree noisy(lamp: area) { fire_at(lamp)  wait(1 h) }");
        sandbox.write("quiet.toml", scenario);
        sandbox.run("run quiet.toml --out out");
        actions(&sandbox, "guard")
    };
    let first = |actions: &[(f64, String)], names: &[&str], after: f64| {
        actions
            .iter()
            .find(|it| it.0 > after && names.iter().any(|name| it.1.starts_with(name)))
            .map(|it| it.0)
    };
    let routine = ["follow_route", "wait(12 s)"];
    let hidden =
        run("terrain.wall = [{ polygon = [[-5, 105], [5, 105], [0, 210]], height = '5 m' }]");
    assert!((10.0..=12.0).contains(&first(&hidden, &["move_toward"], 0.0).unwrap()), "{hidden:?}");
    assert!((27.0..=50.0).contains(&first(&hidden, &routine, 12.0).unwrap()), "{hidden:?}");
    assert_eq!(first(&hidden, &["fire"], 0.0), None);
    // What the gauge observes explains its modes, and no action.
    let log = sandbox.read("out/events.jsonl");
    let explained: Vec<_> = log.lines().filter(|it| it.contains("time_since(gunfire)")).collect();
    let [began, ended] = explained[..] else { panic!("{explained:?}") };
    assert!(began.contains("mode began") && ended.contains("mode ended"), "{explained:?}");
    let seen = run("");
    assert!(
        first(&seen, &["fire"], 0.0).is_some() && first(&seen, &["fire"], 90.0).is_some(),
        "{seen:?}"
    );
    assert_eq!(first(&seen, &["move_toward", "follow_route", "wait(12 s)"], 15.0), None);
}

#[test]
fn the_reasoner_that_odds_writes_holds_the_depot_more_often_on_unseen_seeds() {
    let sandbox = Sandbox::new();
    sandbox.run("demo sentry --out d");
    let [before, after] = ["before", "after"].map(|name| {
        let repeats = &sandbox.json(&format!("d/{name}/summary.json"))["repeats"];
        assert_eq!(repeats["runs"].as_array().unwrap().len(), 200);
        repeats["outcomes"]["held"].as_f64().unwrap() / 200.0
    });
    let error = ((before * (1.0 - before) + after * (1.0 - after)) / 200.0).sqrt();
    assert!(after - before > 2.0 * error, "{before}, then {after}");
    assert_eq!(sandbox.json("d/odds/summary.json")["runs"], 300.0);
    sandbox.run("fmt --check d/odds/reasoner.drill");
}

#[test]
fn a_wrong_argument_or_swap_is_refused() {
    let sandbox = example();
    for (option, cause) in [
        ("--argument guard=1", "ENTITY.NAME=VALUE"),
        ("--argument nobody.tactic=rush", "no entity `nobody`"),
        ("--argument clerk.tactic=rush", "no behavior"),
        ("--argument guard.tactics=rush", "only (beat, tactic)"),
        ("--argument guard.tactic=rsuh", "`rush`"),
        ("--argument guard.beat=beat", "in the scenario"),
        ("--swap gaurd.drill=guard.drill", "gaurd.drill"),
        ("--swap guard.drill=new.drill", "new.drill"),
    ] {
        sandbox.refuses(&format!("run post.toml --out out {option}"), &[cause]);
    }
}
