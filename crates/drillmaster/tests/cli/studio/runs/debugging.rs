use serde_json::json;

use super::{FIELD, PATROL, SCENARIO, Tab, breakpoint, moment, place, stack, with_field};

#[test]
fn playing_stops_at_a_breakpoint_once_and_it_moves_with_an_edit() {
    let (_sandbox, studio) = with_field();
    let tab = Tab::open(&studio, SCENARIO);
    tab.refuses("breakpoint", breakpoint("state watch", "distance < 3 s"), "time");
    tab.refuses("breakpoint", breakpoint("", ""), "give it a condition");
    tab.call("breakpoint", breakpoint("state watch", ""));
    let edited = PATROL.replace("drill 1", "drill 1\n# Größer.").replace("flee", "run");
    tab.call("edit", json!({ "unsaved": { "patrol.drill": edited } }));
    tab.call("control", json!({ "playing": true, "speed": 1000 }));
    let stopped = tab.until("A", |it| it["isPlaying"] == false);
    assert_eq!(stopped["standing"]["stop"], json!({ "breakpoint": 1, "entity": "A" }));
    assert_eq!(stopped["standing"]["breakpoints"][0]["start"], edited.find("state watch").unwrap());
    assert_eq!(stack(&stopped), ["watch", "turn_to_target"]);
    assert_eq!(stopped["subject"]["circumstances"]["perceived"][0]["name"], "T");

    tab.call("control", json!({ "playing": true }));
    assert_eq!(
        tab.until("A", |it| it["isPlaying"] == false)["standing"]["outcome"],
        "time ran out"
    );

    tab.call("open", json!({ "seed": 2 }));
    tab.call("breakpoint", breakpoint("", "distance < 2.5 * gap"));
    let near = tab.step(200);
    assert_eq!(near["standing"]["stop"]["breakpoint"], 2);
    assert!((15.0..16.0).contains(&place(&near, "A").unwrap()[1]));
    assert_eq!(tab.step(200)["standing"]["stop"]["breakpoint"], 1);
}

#[test]
fn edits_take_effect_at_once_and_a_faulty_one_leaves_the_run_alone() {
    let (sandbox, studio) = with_field();
    let tab = Tab::open(&studio, SCENARIO);
    assert_eq!(stack(&tab.step(60))[0], "watch");
    tab.call("edit", json!({ "unsaved": { "patrol.drill": PATROL.replace("10 m", "10 s") } }));
    let faulty = tab.step(2);
    assert!(faulty["standing"]["problem"].as_str().unwrap().contains("patrol.drill:2"));
    assert_eq!(faulty["subject"]["behavior"]["text"], PATROL);

    sandbox.write("project/patrol.drill", PATROL.replace("10 m", "4 m"));
    tab.call("edit", json!({ "unsaved": { SCENARIO: FIELD.replace("50", "60") } }));
    let nearer = tab.step(30);
    assert!(place(&nearer, "A").unwrap()[1] > 35.0);
    assert_eq!(
        [&nearer["standing"]["problem"], &nearer["standing"]["isStale"]],
        [&json!(null), &json!(true)]
    );

    tab.refuses("act", json!({ "act": "set", "entity": "A", "name": "gap", "value": "x" }), "`x`");
    tab.act("set", "A", json!({ "name": "target", "value": "B" }));
    assert!(place(&tab.step(100), "A").unwrap()[0] > 40.0);
}

#[test]
fn every_moment_comes_back_as_it_was_and_the_run_can_go_on_from_one() {
    let (_sandbox, studio) = with_field();
    let tab = Tab::open(&studio, SCENARIO);
    let order = json!({ "file": "patrol.drill", "entry": "flee", "arguments": { "target": "T" } });
    let mut frames = Vec::new();
    for step in 0..60 {
        match step {
            5 => tab.act("take", "A", json!({})),
            6 | 16 | 19 => tab.go("A", [f64::from(step) - 10.0, 1.0]),
            25 => tab.act("handBack", "A", json!({})),
            30 => tab.act(
                "add",
                "N",
                json!({ "kind": "walker", "position": [5, 40], "order": order }),
            ),
            35 => {
                _ = tab.call(
                    "edit",
                    json!({ "unsaved": { "patrol.drill": PATROL.replace("10", "30") } }),
                )
            }
            45 => tab.act("remove", "B", json!({})),
            _ => {}
        }
        frames.push(tab.frame("A"));
        tab.step(1);
    }
    assert!(place(&frames[59], "N").unwrap()[0] > 25.0 && place(&frames[59], "B").is_none());
    for step in (0..60).map(|it| it * 37 % 60) {
        assert_eq!(moment(&tab.seek(step as f64 / 2.0)), moment(&frames[step]), "step {step}");
    }
    tab.seek(0.0);
    frames[1..].iter().for_each(|frame| assert_eq!(moment(&tab.step(1)), moment(frame)));

    assert_eq!(tab.step(-41)["standing"]["time"], 9.0);
    let unfinished = json!({ "act": "add", "entity": "N", "kind": "walker", "position": [0, 0],
        "order": { "file": "patrol.drill", "entry": "flee" } });
    tab.refuses("act", unfinished, "needs an entity as `target`");
    assert_eq!(tab.frame("A")["standing"]["reached"], 30.0);
    tab.act("give", "A", json!({ "order": order }));
    let other = tab.step(40);
    assert_eq!(
        [&other["standing"]["reached"], &other["standing"]["driven"]],
        [&json!(29.0), &json!([])]
    );
    assert!(place(&other, "A").unwrap()[1] < -25.0 && place(&other, "N").is_none());
    assert!(other["subject"]["behavior"]["text"].as_str().unwrap().contains("30 m"));
}

#[test]
fn nothing_outside_the_folder_is_read_or_written() {
    let (sandbox, studio) = with_field();
    sandbox.write("secret.drill", PATROL);
    sandbox.write("project/leak.toml", FIELD.replace("../patrol", "../secret"));
    Tab { studio: &studio, path: "leak.toml" }.refuses("open", json!({}), "outside");
    let tab = Tab::open(&studio, SCENARIO);
    let order = json!({ "file": "../secret.drill", "entry": "flee" });
    tab.refuses("act", json!({ "act": "give", "entity": "A", "order": order }), "outside");
    tab.refuses("choices", json!({ "file": "../secret.drill" }), "outside");
    tab.refuses("save", json!({ "out": "../out" }), "outside");
    tab.refuses("save", json!({ "out": "plans" }), "there already");
}
