//! `record`, `run` and `simulate`.

use super::{FOLLOW, Federation, Program, WALK, farthest_apart, tracks, with_walk};
use crate::sandbox::{Sandbox, data_folder};

#[test]
fn a_tree_gives_one_track_on_every_run_and_that_is_the_in_process_one() {
    let sandbox = with_walk();
    // Left to itself, the simulator's follower would stand still.
    sandbox.write("idle.drill", FOLLOW.replace("move_to_target", "wait"));
    sandbox.write("theirs.toml", WALK.replace("follow.drill", "idle.drill"));
    let federation = Federation::simulating(&sandbox, "theirs.toml");
    let hla = &federation.hla;
    sandbox.run("run walk.toml --out local");
    sandbox.run(&format!("run walk.toml {hla} --out first"));
    sandbox.run(&format!("run walk.toml {hla} --load theirs --out second"));
    sandbox.run(&format!("run follow.drill {hla} --load theirs --tick-delay 0.001 --out marked"));
    assert_eq!(sandbox.read("first/tracks.csv"), sandbox.read("second/tracks.csv"));
    let local = tracks(&sandbox, "local");
    assert!(local.tracks[0].positions[90].length() > 50.0);
    for folder in ["first", "marked"] {
        assert!(farthest_apart(&local, &tracks(&sandbox, folder)) < 0.01, "{folder}");
    }
    assert!(sandbox.read("first/events.jsonl").contains("turn_to_target"));
}

#[test]
fn every_kind_of_movement_is_carried_with_a_delay_and_with_ticks_of_several_steps() {
    let sandbox = with_walk();
    let moves = "move_toward(1.2 m/s) wait steer(40 deg, 1 m/s) turn(-90 deg) move_away(0.7 m/s) follow(5 m) turn_to_target";
    sandbox.write(
        "follow.drill",
        format!(
            "drill 1 body {{ tick = 0.6 s }} tree all(target: entity) {{ sequence {{ {moves} }} }}"
        ),
    );
    let walk = WALK
        .replace("lag = ", "delay = \"0.6 s\", lag = ")
        .replace("\"90 s\"", "\"30 s\"\nstep = \"0.3 s\"");
    sandbox.write("walk.toml", walk);
    let federation = Federation::simulating(&sandbox, "walk.toml");
    sandbox.run("run walk.toml --out local");
    sandbox.run(&format!("run walk.toml {} --out outside", federation.hla));
    assert!(farthest_apart(&tracks(&sandbox, "local"), &tracks(&sandbox, "outside")) < 0.01);
}

#[test]
fn a_recording_holds_what_the_simulator_did_and_names_its_scenario() {
    let sandbox = with_walk();
    sandbox.write("walk.toml", WALK.replace("\"90 s\"", "\"90 s\"\nstep = \"0.5 s\""));
    let federation = Federation::simulating(&sandbox, "walk.toml");
    sandbox.run("run walk.toml --out local");
    sandbox.run(&format!("record {} --load walk --out loaded", federation.hla));
    let recorded = tracks(&sandbox, "loaded");
    assert!(farthest_apart(&tracks(&sandbox, "local"), &recorded) < 0.01);
    assert_eq!(recorded.note("scenario"), Some("walk"));
}

#[test]
fn a_listener_holds_nobody_up_and_goes_by_the_stamps() {
    let sandbox = with_walk();
    let federation = Federation::simulating(&sandbox, "walk.toml");
    let hla = &federation.hla;
    let mut listener = Program::listening(&sandbox, hla);
    sandbox.run(&format!("run walk.toml {hla} --out run"));
    assert!(listener.0.wait().unwrap().success());
    let run = tracks(&sandbox, "run");
    let heard = tracks(&sandbox, "heard").reframed(run.frame.unwrap());
    let (heard, run) = (heard.track("W1").unwrap(), run.track("W1").unwrap());
    let end = heard.times[heard.times.len() - 1];
    let said = sandbox.read("heard.txt");
    let seconds: f64 = said.split(' ').nth(1).unwrap().parse().unwrap();
    assert!((seconds - (end - heard.times[0])).abs() < 1.0, "{said}");
    for second in [1, 45, 90] {
        assert!(
            heard.position_at(end - 90.0 + second as f64).distance(run.positions[second]) < 0.01
        );
    }
}

#[test]
fn real_time_needs_no_time_management() {
    let sandbox = with_walk();
    sandbox.write("follow.drill", "drill 1 tree away(target: entity) { move_away(1 m/s) }");
    sandbox.write(
        "theirs.toml",
        WALK.replace("behavior = \"follow.drill\"", "").replace("90 s", "10 h"),
    );
    let federation = Federation::simulating(&sandbox, "theirs.toml --real-time --speed 40");
    sandbox.run(&format!(
        "run walk.toml {} --real-time --speed 40 --load theirs --out run",
        federation.hla
    ));
    let end = tracks(&sandbox, "run").tracks[0].positions[90];
    assert!(end.y < -5.0 && end.x < -5.0, "{end:?}");
}

const DUEL: &str = r#"
scenario = 1
duration = "40 s"
side = { blue = {}, red = {} }
entity = [
  { name = "Sentry of the north gate", type = "soldier", side = "blue", position = [0, 0], behavior = "sentry.drill" },
  { name = "intruder", type = "soldier", side = "red", route = [[0, 45], [0, 20]] },
  { name = "lurker", type = "soldier", side = "red", position = [0, -60] },
]
"#;
const SENTRY: &str = "drill 1  tree sentry { selector {
    sequence { can_fire(nearest_enemy)  set_stance(kneeling)  fire(nearest_enemy) }
    sequence { set_stance(prone)  look(30 deg) }
} }";

#[test]
fn stance_aim_and_fire_are_carried_and_only_what_is_perceived_is_known() {
    let sandbox = Sandbox::new();
    sandbox.write("duel.toml", DUEL);
    sandbox.write("sentry.drill", SENTRY);
    // Our own sentry would see all around it, but the simulator's has the last word.
    sandbox.write("ours.toml", format!("{DUEL}\ntype.soldier.sensor.field_of_view = \"360 deg\""));
    let federation = Federation::simulating(&sandbox, "duel.toml");
    sandbox.run(&format!("run ours.toml {} --load duel --out run", federation.hla));
    sandbox.run(&format!("record {} --load duel --out recorded", federation.hla));
    for folder in ["run", "recorded"] {
        let all = tracks(&sandbox, folder);
        let (sentry, damage) = (all.track("Sentry of the north gate").unwrap(), |name| {
            *all.track(name).unwrap().damages.last().unwrap()
        });
        assert_eq!([damage("intruder"), damage("lurker")], [1.0, 0.0], "{folder}");
        let stances: Vec<_> =
            sentry.stances.chunk_by(|a, b| a == b).map(|it| it[0].unwrap().name()).collect();
        assert!(stances.ends_with(&["kneeling", "prone"]), "{folder}: {stances:?}");
        assert!(
            (sentry.aims.last().unwrap() - 30.0).abs() < 0.01
                && sentry.entity_type.as_deref() == Some("soldier")
        );
        let whom = |name: &str| {
            all.events.iter().filter(|it| it.name == name).map(|it| &*it.entity).next()
        };
        assert_eq!(
            [whom("fired"), whom("hit"), whom("destroyed")],
            [Some(&*sentry.name), Some("intruder"), Some("intruder")]
        );
    }
}

#[test]
fn a_soldier_fires_and_reloads_when_it_does_in_process() {
    let sandbox = Sandbox::new();
    let tough = "type.soldier.armor = 1000";
    sandbox.write("duel.toml", format!("{DUEL}{tough}"));
    let tree = "selector { sequence { magazine < 25  reload }  fire(nearest_enemy)  wait }";
    sandbox.write("sentry.drill", format!("drill 1  tree sentry {{ {tree} }}"));
    let federation = Federation::simulating(&sandbox, "duel.toml");
    sandbox.run("run duel.toml --out local");
    sandbox.run(&format!("run duel.toml {} --out outside", federation.hla));
    let times = |folder, name: &str| {
        let events = tracks(&sandbox, folder).events.into_iter();
        events.filter(|it| it.name == name).map(|it| it.time).collect::<Vec<_>>()
    };
    assert!(times("local", "reload").len() > 4 && times("local", "fired").len() > 30);
    assert_eq!(times("local", "reload"), times("outside", "reload"));
    assert_eq!(times("local", "fired").len(), times("outside", "fired").len());
}

#[test]
fn a_refused_task_is_logged_and_an_absent_entity_is_named() {
    let sandbox = with_walk();
    let federation = Federation::simulating(&sandbox, "walk.toml");
    let hla = &federation.hla;
    sandbox.write("ours.toml", WALK.replace("follow.drill\"", "kneel.drill\"\ntype = \"soldier\""));
    sandbox.write("kneel.drill", "drill 1 tree kneel { set_stance(kneeling) }");
    sandbox.write("tank.toml", WALK.replace("behavior = \"follow.drill\"", "type = \"tank\""));
    let (_tank, _) =
        Program::start(&sandbox, &format!("simulate tank.toml {hla} --federation tanks"));
    sandbox.run(&format!("run ours.toml {hla} --federation tanks --until 3 --out run"));
    assert!(
        sandbox
            .read("run/events.jsonl")
            .contains(r#""name":"task refused","task":"DrillmasterSetStance""#)
    );

    sandbox.write("other.toml", WALK.replace("F1-W1", "F2-W1"));
    let output = sandbox
        .exits_with(1, &format!("run other.toml {hla} --load walk --patience 2.5 --out other"));
    let message = String::from_utf8_lossy(&output.stderr);
    for part in ["loading it again", "`F2-W1[c]` has not appeared", "has F1-W1[c], W1"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn what_cannot_be_carried_is_refused_before_anything_is_joined() {
    let sandbox = with_walk();
    let plain = include_str!("../../../../link/data/drillmaster.xml")
        .replace("DrillmasterSetStance", "Other");
    sandbox.write("plain.xml", plain);
    for (action, options, cause) in [
        ("release", "", "`release`, which RPR and NETN-ETR cannot carry"),
        (
            "set_stance(prone)",
            "--fom plain.xml",
            "no `SMC_EntityControl.Task.DrillmasterSetStance`",
        ),
        ("wait", "--fom walk.toml", "walk.toml:2: the XML cannot be read"),
        ("wait", "--federation a --federation b", "only `learn`"),
        ("wait", "--control W1", "cannot control `W1`"),
    ] {
        sandbox.write("follow.drill", format!("drill 1 tree it {{ {action} }}"));
        sandbox.refuses(&format!("run walk.toml --hla local {options} --out run"), &[cause]);
    }
    sandbox.refuses("run walk.toml --load walk --out run", &["add --hla ADDR"]);
    sandbox.write("walk.toml", format!("{WALK}\n[hla]\nstart_simulator = \"anything\""));
    sandbox.refuses("run walk.toml --out run", &["unknown key `start_simulator`", "walk.toml:"]);
}

#[test]
#[ignore = "needs the public data sets"]
fn the_real_fom_alone_carries_a_follower() {
    let sandbox = with_walk();
    let module = |name: &str| format!("--fom {} ", data_folder().join("fom").join(name).display());
    let fom = module("NETN-MIM.xml") + &module("NETN-Merged-With-RPR.xml");
    let federation = Federation::simulating(&sandbox, &format!("walk.toml {fom}"));
    sandbox.run("run walk.toml --out local");
    sandbox.run(&format!("run walk.toml {} {fom} --out outside", federation.hla));
    // Without our module a turn is to a heading, which differs a little while the body brakes.
    assert!(farthest_apart(&tracks(&sandbox, "local"), &tracks(&sandbox, "outside")) < 0.5);
    sandbox.refuses(
        &format!("run walk.toml {} {fom} --load walk --out again", federation.hla),
        &["nothing that loads"],
    );
    // This federation has been created without NETN's MIM.
    let federation = Federation::simulating(&sandbox, "walk.toml");
    sandbox.run(&format!("run walk.toml {} {fom} --out joined", federation.hla));
    assert!(farthest_apart(&tracks(&sandbox, "outside"), &tracks(&sandbox, "joined")) < 0.01);
}
