use drillmaster::unsupported::read_recording;
use serde_json::json;

use super::{PATROL, SCENARIO, Tab, moment, place, stack, with_field};

#[test]
fn a_saved_run_is_that_of_the_command_line_and_either_opens_with_the_whole_debugger() {
    let (sandbox, studio) = with_field();
    let tab = Tab::open(&studio, SCENARIO);
    let midway = tab.step(50);
    tab.step(1000);
    tab.call("save", json!({ "out": "runs/ours" }));
    sandbox.run("run project/plans/field.toml --out project/theirs");
    for file in ["tracks.csv", "events.jsonl", "summary.json", "report.html"] {
        let [ours, theirs] =
            ["runs/ours", "theirs"].map(|it| sandbox.read(&format!("project/{it}/{file}")));
        assert!(ours == theirs, "{file}");
    }
    let past = Tab::open(&studio, "theirs");
    past.until("A", |it| it["standing"]["kind"] == "live");
    assert_eq!(moment(&past.seek(25.0)), moment(&midway));
    past.call("close", json!({}));

    sandbox.write("project/patrol.drill", PATROL.replace("10 m", "20 m"));
    let past = Tab::open(&studio, "theirs");
    past.until("A", |it| it["standing"]["remark"].as_str().unwrap().contains("differently"));
    let logged = past.seek(25.0);
    assert_eq!(place(&logged, "A"), place(&midway, "A"));
    assert_eq!(stack(&logged), ["patrol", "watch", "turn_to_target(T)"]);
    past.refuses("act", json!({ "act": "take", "entity": "A" }), "recorded");
}

#[test]
fn a_saved_run_keeps_its_interventions_and_its_behaviors() {
    let (sandbox, studio) = with_field();
    let tab = Tab::open(&studio, SCENARIO);
    tab.step(4);
    tab.act("take", "A", json!({}));
    tab.go("A", [-1.0, 0.0]);
    let driven = tab.step(10);
    tab.act("handBack", "A", json!({}));
    tab.call("edit", json!({ "unsaved": { "patrol.drill": PATROL.replace("10 m", "30 m") } }));
    let last = tab.step(30);
    tab.call("save", json!({ "out": "kept" }));
    assert!(sandbox.read("project/kept/report.html").contains("handed back"));

    sandbox.write("project/patrol.drill", PATROL.replace("10 m", "2 m"));
    let past = Tab::open(&studio, "kept");
    past.until("A", |it| it["standing"]["kind"] == "live");
    past.call("edit", json!({ "unsaved": {} }));
    assert_eq!(place(&past.seek(7.0), "A"), place(&driven, "A"));
    assert_eq!(moment(&past.step(1000)), moment(&last));
    past.call("branch", json!({}));
    assert!(place(&past.step(80), "A").unwrap()[1] > 35.0, "it goes on with today's behavior");
}

#[test]
fn a_team_is_driven_one_member_at_a_time_and_a_short_pull_of_the_trigger_fires() {
    let (sandbox, studio) = with_field();
    let tab = Tab::open(&studio, SCENARIO);
    tab.call("record", json!({ "entity": "A" }));
    tab.refuses("keep", json!({ "out": "team.csv" }), "drive first");
    for fires in [true, false] {
        let steering =
            json!({ "course": "Stop", "stance": "kneeling", "aim": [0, 20], "fires": fires });
        tab.act("steer", "A", json!({ "steering": steering }));
    }
    tab.step(20);
    tab.go("A", [-1.0, 0.0]);
    let first = tab.step(40);
    tab.call("record", json!({ "entity": "B", "keeps": true }));
    tab.go("B", [0.0, 1.0]);
    let second = tab.step(500);
    assert_eq!(
        [&second["standing"]["time"], &second["standing"]["takes"]],
        [&json!(6.0), &json!(["A", "B"])]
    );
    assert_eq!(place(&second, "A"), place(&first, "A"));
    tab.call("keep", json!({ "out": "shown/team.csv" }));
    tab.refuses("keep", json!({ "out": "shown/team.csv" }), "there already");

    let recording =
        read_recording(&sandbox.path("project/shown/team.csv"), &Default::default()).unwrap();
    let end = |name| *recording.track(name).unwrap().positions.last().unwrap();
    assert!(end("A").x < -2.0 && end("B").y > 8.0);
    assert_eq!(recording.note("driven"), Some("A, B"));
    assert_eq!(recording.track("A").unwrap().stances[10].unwrap().name(), "kneeling");
    assert_eq!(recording.events.iter().filter(|it| it.name == "fired").count(), 1);
}
