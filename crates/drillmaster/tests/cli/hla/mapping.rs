//! A user's own FOM module, with nothing written for it but a mapping.

use drillmaster_world::Values;

use super::{Federation, Program, WALK, farthest_apart, tracks};
use crate::sandbox::Sandbox;

const MAPPING: &str = include_str!("rover.toml");
const ROVER: &str = "drill 1  tree rover(target: entity) { selector { sequence { charge < 40 %  wait }  chase(1.25 m/s) } }";

fn with_rover() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("rover.xml", include_str!("rover.xml"));
    sandbox.write("theirs.toml", MAPPING);
    // Only the simulator knows how the battery behaves.
    let ours: Vec<&str> = MAPPING
        .lines()
        .filter(|line| !line.starts_with("like") || line.contains("move_toward"))
        .collect();
    sandbox.write("ours.toml", ours.join("\n"));
    sandbox.write("follow.drill", ROVER);
    sandbox.write("walk.toml", WALK.replace("90 s", "240 s").replace("[140, 60]", "[600, 60]"));
    sandbox
}

#[test]
fn a_new_class_attribute_and_command_are_recorded_learned_from_and_controlled() {
    let sandbox = with_rover();
    let federation =
        Federation::simulating(&sandbox, "walk.toml --fom rover.xml --mapping theirs.toml");
    let hla = format!("{} --fom rover.xml --mapping ours.toml", federation.hla);
    sandbox.run(&format!("record {hla} --load walk --out recorded"));
    let recorded = tracks(&sandbox, "recorded");
    let column = |name| recorded.track("F1-W1[c]").unwrap().column(name).unwrap();
    let (Values::Numbers(charge), Values::Text(power), Values::Numbers(wind)) =
        (column("charge"), column("power"), column("wind"))
    else {
        panic!()
    };
    assert!((charge[10] - 20.0 / 47.0).abs() < 1e-6 && (wind[10] - 5.0).abs() < 1e-9);
    assert_eq!([&*power[99], &*power[100]], ["full_power", "low_power"]);

    let leaves =
        r#"["wait", "chase(? m/s)", "charge", "wind", "power == low_power", "is_within(? m)"]"#;
    sandbox.write("learn.toml", format!("experiment = 1\nleaves = {leaves}\nrecording = [{{ path = \"recorded\" }}]\ninduce.evaluations = 300"));
    sandbox.run(&format!("learn learn.toml {hla} --threads 1 --out learned"));
    let best = sandbox.read("learned/best.drill");
    assert!(best.contains("charge") && best.contains("chase(1.25 m/s)"), "{best}");
    assert!(sandbox.json("learned/summary.json")["external"]["error"].as_f64().unwrap() < 1.0);
    sandbox.run("check learned/best.drill --mapping ours.toml");
    sandbox.run("replay learned/best.drill recorded --mapping ours.toml --out replayed.csv");

    sandbox.run(&format!("run follow.drill {hla} --load walk --out run"));
    assert!(farthest_apart(&tracks(&sandbox, "run"), &recorded) < 0.01);
    assert!(sandbox.read("run/events.jsonl").contains("chase(1.25 m/s, W1)"));
}

#[test]
fn a_listener_records_the_commands_that_go_by() {
    let sandbox = with_rover();
    let federation =
        Federation::simulating(&sandbox, "walk.toml --fom rover.xml --mapping theirs.toml");
    let hla = format!("{} --fom rover.xml --mapping ours.toml", federation.hla);
    let mut listener = Program::listening(&sandbox, &hla);
    sandbox.run(&format!("run follow.drill {hla} --out run"));
    assert!(listener.0.wait().unwrap().success());
    let heard = tracks(&sandbox, "heard");
    let chase = heard.events.iter().find(|event| event.name == "chase").unwrap();
    assert_eq!(
        (&*chase.event, &*chase.entity, chase.details["target"].as_str()),
        ("start", "F1-W1[c]", Some("W1"))
    );
}

#[test]
fn a_mapping_that_does_not_fit_is_refused_at_its_line() {
    let sandbox = with_rover();
    for (right, wrong, line, cause) in [
        ("mapping = 1", "mapping = 2", "", "newer Drillmaster"),
        ("observation.wind", "observation.speed", ":16", "`speed` has a meaning already"),
        ("\"Weather\"", "\"Wether\"", ":17", "did you mean `Weather`"),
        ("Battery.Charge", "Battery", ":6", "one of its parts: Mode, Charge"),
        ("Battery.Charge", "Battery.Charg", ":6", "did you mean `Charge`"),
        ("full_power)", "turbo)", ":12", "no enumerator `turbo`"),
        ("\"km/h\"", "\"furlongs\"", ":19", "this is no type"),
        ("\"5 m/s\"", "\"5 m\"", ":20", "make it fit the `type`"),
        ("\"FullPower\"", "\"Turbo\"", ":25", "`Turbo` is no value of the datatype `PowerMode`"),
        ("$speed km/h", "$pace", ":25", "choose from $speed, $target"),
        ("$speed km/h", "$speed m", ":25", "`m` is no unit of"),
        ("$speed km/h", "$me", ":25", "cannot tell an entity"),
    ] {
        sandbox.write("bad.toml", MAPPING.replace(right, wrong));
        sandbox.refuses(
            "run walk.toml --hla local --fom rover.xml --mapping bad.toml --out run",
            &[&format!("bad.toml{line}"), cause],
        );
    }
}
