use std::net::UdpSocket;

use serde_json::json;

use super::{FIELD, SCENARIO, Tab, breakpoint, place, stack, with_field};
use crate::hla::Program;

const OTHERS: &str = "scenario = 1
duration = '60 min'
origin = { lat = 60, lon = 11 }
side.red = {}
exercise = { application = 7, speed = 10 }
entity = [{ name = 'X', type = 'soldier', side = 'red', route = [[-20, 30], [-20, 900]] }]
";

fn free_port() -> String {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

#[test]
fn in_a_dis_exercise_a_breakpoint_holds_the_view_and_added_entities_are_published() {
    let (sandbox, studio) = with_field();
    let unconfirmed = UdpSocket::bind("127.0.0.1:0").unwrap();
    let named = unconfirmed.local_addr().unwrap().to_string();
    sandbox.write(
        "project/plans/field.toml",
        format!("{FIELD}exercise = {{ speed = 10, dis.send = ['{named}'] }}"),
    );
    sandbox.write("project/others.toml", OTHERS);
    let (ours, theirs) = (Tab::open(&studio, SCENARIO), Tab::open(&studio, "others.toml"));
    assert_eq!(ours.call("addresses", json!({}))["address"], named);
    ours.refuses("join", json!({ "protocol": "dis", "address": "" }), "give the address");
    ours.call("breakpoint", breakpoint("state watch", ""));
    let port = free_port();
    theirs.call("join", json!({ "protocol": "dis", "address": "", "listen": port }));
    ours.call("join", json!({ "protocol": "dis", "address": port }));

    let stopped = ours.until("A", |it| it["isPlaying"] == false);
    assert_eq!(stack(&stopped), ["watch", "turn_to_target"]);
    let time = stopped["standing"]["time"].as_f64().unwrap();
    let later = ours.until("A", |it| it["standing"]["reached"].as_f64().unwrap() > time + 6.0);
    assert_eq!(later["figures"], stopped["figures"]);
    assert_eq!(stack(&ours.seek(2.0))[0], "walk");

    ours.act("add", "N", json!({ "kind": "tank", "side": "blue", "position": [70, 70] }));
    ours.call("control", json!({ "playing": true }));
    ours.until("X", |it| it["subject"]["circumstances"]["movedBy"] == "remote");
    ours.refuses("act", json!({ "act": "take", "entity": "X" }), "another simulator");
    let seen = place(&theirs.until("X", |it| place(it, "N").is_some()), "N").unwrap();
    assert!((seen[0] - 70.0).abs() < 0.1, "{seen:?}");

    ours.refuses("save", json!({ "out": "joint" }), "leave the exercise first");
    ours.call("leave", json!({}));
    ours.until("A", |it| it["standing"]["kind"] == "left");
    ours.call("save", json!({ "out": "joint" }));
    assert_eq!(sandbox.json("project/joint/summary.json")["exercise"]["remote_entities"], 1);
    unconfirmed.set_nonblocking(true).unwrap();
    assert!(unconfirmed.recv(&mut [0; 9]).is_err(), "the file's own address was used");
}

#[test]
fn over_hla_another_simulators_entity_is_inspected_and_driven() {
    let (sandbox, studio) = with_field();
    let (_rti, address) = Program::start(&sandbox, "rti --listen 127.0.0.1:0");
    let simulate = format!("simulate project/plans/field.toml --speed 10 --hla {address}");
    let _simulator = Program::start(&sandbox, &simulate);
    let tab = Tab::open(&studio, SCENARIO);
    tab.call("join", json!({ "protocol": "hlaControl", "address": address, "load": "field" }));
    tab.until("A", |it| stack(it) == ["walk", "move_to_target"]);
    tab.refuses("act", json!({ "act": "remove", "entity": "T" }), "not moved by this run");
    tab.act("take", "A", json!({}));
    tab.go("A", [-1.0, 0.0]);
    tab.until("A", |it| place(it, "A").unwrap()[0] < -3.0);
    tab.call("leave", json!({}));
    assert_eq!(
        tab.until("A", |it| it["standing"]["kind"] == "left")["standing"]["problem"],
        json!(null)
    );

    let publishing = json!({ "protocol": "hlaPublish", "address": address, "federation": "own" });
    tab.call("join", publishing);
    tab.until("A", |it| it["standing"]["kind"] == "joined" && place(it, "A").unwrap()[1] > 0.0);
}
