//! Experiments that learn models: tables, stretches, roles, poor data and mistakes.

use super::rows;
use crate::sandbox::Sandbox;

const BEHAVIOR: &str = "drill 1
body { tick = 1 s  cadence = 1 s }
tree walk { steer(0 deg, pace) }  # kept as it is
model pace: m/s {}
feature gain = change(north, 2 s)
";
const EXPERIMENT: &str = r#"experiment = 1
behavior = "walk.drill"
subject = "A"
[model.pace]
inputs = ["north"]
label = "next(speed)"
[[recording]]
path = "walk.csv"
"#;

/// A goes north at 1 m/s for 40 m and then at 2 m/s, while B stands.
fn sandbox_with(behavior: &str, experiment: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let row = |time: i32| format!("{time},A,0,{}\n{time},B,9,0\n", time.max(2 * time - 40));
    sandbox.write("walk.csv", format!("time,entity,x,y\n{}", String::from_iter((0..=80).map(row))));
    sandbox.write("walk.drill", behavior);
    sandbox.write("walk.toml", experiment);
    sandbox
}

fn learned(behavior: &str, experiment: &str) -> Sandbox {
    let sandbox = sandbox_with(behavior, experiment);
    sandbox.run("learn walk.toml --out out");
    sandbox
}

#[test]
fn a_model_is_filled_in_and_walks_as_it_was_shown() {
    let sandbox = learned(BEHAVIOR, EXPERIMENT);
    let model = "{\n  if north < 39.5 m { 1 m/s }\n  else { 2 m/s }\n}";
    assert_eq!(sandbox.read("out/best.drill"), BEHAVIOR.replace("{}", model));
    assert!(sandbox.read("out/tracks.csv").contains("\n80,A,0,120"));
    assert_eq!(sandbox.json("out/summary.json")["models"][0]["held_out_rows"], 80);
    assert!(sandbox.read("out/report.html").contains("Held-out accuracy"));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let team = EXPERIMENT.replace("subject = \"A\"", "team = [\"A\", \"B\"]");
    let sandbox =
        learned(BEHAVIOR, &team.replace("inputs", "kind = \"network\"\nsteps = 200\ninputs"));
    sandbox.run("learn walk.toml --out other --threads 1");
    for file in ["best.drill", "summary.json", "report.html", "tables/model-pace.csv"] {
        assert_eq!(sandbox.read(&format!("out/{file}")), sandbox.read(&format!("other/{file}")));
    }
}

#[test]
fn a_feature_has_the_same_values_in_a_table_as_in_a_run() {
    let sandbox = Sandbox::new();
    let behavior = "drill 1
        body { tick = 0.5 s  cadence = 0.5 s }
        blackboard { news: message }
        tree rove { send(news, to: everyone, value: mixed)  steer(40 deg * random, 3 m/s * random(2)) }
        feature mixed = average(speed, 3 s) / 1 m/s + highest(change(east, 1 s), 40 s) / 1 m + held_for(speed > 1 m/s) / 1 s";
    sandbox.write("rove.drill", behavior);
    let entity = "entity = [{ name = 'A', position = [0, 0], behavior = 'rove.drill' }]";
    sandbox.write("rove.toml", format!("scenario = 1\nduration = '60 s'\n{entity}"));
    sandbox.write(
        "table.toml",
        "experiment = 1\nbehavior = 'rove.drill'\nsubject = 'A'\nrecording = [{ path = 'run' }]",
    );
    sandbox.run("run rove.toml --out run");
    assert!(sandbox.run("learn table.toml --out out").contains("nothing was learned"));
    let events = sandbox.read("run/events.jsonl");
    let events =
        events.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let sent =
        Vec::from_iter(events.filter(|it| it["event"] == "report").map(|it| it["value"].as_f64()));
    let table = rows(&sandbox, "out/tables/features.csv");
    assert_eq!(sent.len(), 120);
    assert_eq!(sent, Vec::from_iter(table[..120].iter().map(|row| row[3].parse().ok())));
}

#[test]
fn stretches_trim_and_label_a_recording() {
    let behavior = BEHAVIOR.replace("pace) }", "if(pace == hurry, 2 m/s, 1 m/s)) }");
    let behavior = behavior.replace("pace: m/s", "pace: choice(hurry, stroll, rest)");
    let experiment =
        EXPERIMENT.replace("next(speed)", "stretch").replace("[\"north\"]", "[\"gain\"]")
            + "from = 5\nto = '1 min'\nstretches = [
            { to = 40, label = 'stroll' }, { from = 42, label = 'hurry' },
            { from = 10, to = 20, leave_out = true }, { entities = ['B'], label = 'rest' } ]";
    let sandbox = learned(&behavior, &experiment);
    let times = |table| {
        Vec::from_iter(rows(&sandbox, table).iter().map(|row| row[0].parse::<i32>().unwrap()))
    };
    assert_eq!(times("out/tables/features.csv"), Vec::from_iter((5..10).chain(20..=60)));
    assert_eq!(
        times("out/tables/model-pace.csv"),
        Vec::from_iter((5..10).chain(20..40).chain(42..=60))
    );
    assert!(sandbox.read("out/best.drill").contains("if gain < 3 m { stroll }\n  else { hurry }"));
}

#[test]
fn subjects_have_their_own_models_unless_they_share_a_role() {
    let team = EXPERIMENT.replace("subject = \"A\"", "team = [\"A\", \"B\"]");
    let sandbox = learned(&format!("{BEHAVIOR}individual \"B\" {{ speed = 1 m/s }}"), &team);
    let tracks = sandbox.read("out/tracks.csv");
    assert!(tracks.contains("\n80,A,0,120") && tracks.contains("\n80,B,9,0"), "{tracks}");
    let sandbox =
        learned(BEHAVIOR, &team.replace("[model", "roles = { all = ['A', 'B'] }\n[model"));
    assert_eq!(sandbox.json("out/summary.json")["models"][0]["rows"], 160);
    assert!(!sandbox.read("out/best.drill").contains("role"));
}

#[test]
fn a_held_out_recording_judges_and_does_not_teach() {
    let held_out = "to = 40\n[[recording]]\npath = 'walk.csv'\nfrom = 50\nheld_out = true";
    let sandbox = learned(BEHAVIOR, &format!("{EXPERIMENT}{held_out}"));
    assert!(sandbox.read("out/best.drill").contains("m/s { 1 m/s }"));
    let model = &sandbox.json("out/summary.json")["models"][0];
    assert_eq!(
        [&model["held_out_rows"], &model["held_out"]["error"]].map(|it| it.as_f64()),
        [Some(30.0), Some(1.0)]
    );
}

#[test]
fn a_model_can_read_the_target_of_a_pair() {
    let pair =
        EXPERIMENT.replace("subject = \"A\"", "pairs = [\"B:A\"]").replace("north", "distance");
    let behavior = BEHAVIOR
        .replace("walk {", "walk(target: entity) {")
        .replace("pace:", "pace(target: entity):");
    assert_eq!(rows(&learned(&behavior, &pair), "out/tables/model-pace.csv")[40][5], "41");
}

#[test]
fn constant_one_class_and_unknown_data_give_a_plain_model() {
    let of_bool =
        BEHAVIOR.replace("pace) }", "if(pace, 1 m/s, 0 m/s)) }").replace(": m/s", ": bool");
    for kind in ["tree", "network"] {
        let experiment = EXPERIMENT.replace("inputs", &format!("kind = '{kind}'\ninputs"));
        for (behavior, experiment, answer) in [
            (
                BEHAVIOR,
                experiment.replace("\"north\"", "\"east\", \"distance(nearest_enemy)\""),
                "{ 1.5 m/s }",
            ),
            (BEHAVIOR, experiment.replace("\"north\"", "\"time_since(hit)\""), "{ 1.5 m/s }"),
            (BEHAVIOR, experiment.replace("\"A\"", "\"B\""), "{ 0 m/s }"),
            (BEHAVIOR, experiment.replace("label", "when = 'time == 50 s'\nlabel"), "{ 2 m/s }"),
            (
                &of_bool,
                experiment
                    .replace("next(speed)", "next(speed) > 0 m/s")
                    .replace("label", "when = 'time < 80 s'\nlabel"),
                "{ true }",
            ),
        ] {
            let sandbox = learned(behavior, &experiment);
            assert_eq!(
                sandbox.read("out/best.drill"),
                behavior.replace("{}", answer),
                "{experiment}"
            );
            for file in ["summary.json", "report.html", "tables/model-pace.csv"] {
                assert!(!sandbox.read(&format!("out/{file}")).contains("NaN"), "{file}");
            }
        }
    }
}

#[test]
fn empty_data_and_mistakes_are_refused_with_their_places() {
    for (old, new, causes) in [
        ("label", "when = 'speed > 9 m/s'\nlabel", &["walk.toml:4", "asked at no tick"][..]),
        ("next(speed)", "next(speed, 1 h)", &["walk.toml:4", "label is unknown"]),
        ("walk.csv\"", "walk.csv\"\nheld_out = true", &["all of its rows are held out"]),
        ("\"north\"", "\"next(north)\"", &["walk.toml:5", "a running behavior cannot know"]),
        ("\"north\"", "\"nearest_friend\"", &["cannot read an entity"]),
        ("\"north\"", "", &["empty or too long"]),
        ("next(speed)", "next(north)", &["walk.toml:6", "expected a speed"]),
        ("model.pace", "model.pase", &["did you mean `pace`"]),
        ("label", "hidden = [3]\nlabel", &["is for a network"]),
        ("label", "chance = true\nlabel", &["needs `answers`"]),
        ("walk.csv\"", "walk.csv\"\nstretches = [{ to = 3 }]", &["`leave_out = true`"]),
        ("[model", "roles = { x = ['C'] }\n[model", &["`C` is no subject"]),
        ("\"A\"", "\"C\"", &["no entity `C`"]),
    ] {
        let sandbox = sandbox_with(BEHAVIOR, &EXPERIMENT.replace(old, new));
        sandbox.refuses("learn walk.toml --out out", causes);
        assert!(!sandbox.path("out").exists());
    }
    sandbox_with(BEHAVIOR, EXPERIMENT)
        .refuses("learn walk.toml --out out --epochs 3", &["--epochs"]);
    let sandbox = sandbox_with(&format!("{BEHAVIOR}model other: bool {{}}"), EXPERIMENT);
    sandbox.refuses("learn walk.toml --out out", &["walk.drill:6", "nothing learns this model"]);
}

#[test]
fn the_example_of_the_manual_is_learned() {
    let page = include_str!("../../../../../docs/learning-models.md");
    let blocks = |kind: &str| {
        String::from_iter(page.split(kind).skip(1).map(|it| it.split("```").next().unwrap()))
    };
    let sandbox = learned(&blocks("```drill\n"), &blocks("```toml\n"));
    assert_eq!(sandbox.json("out/summary.json")["models"].as_array().unwrap().len(), 2);
}
