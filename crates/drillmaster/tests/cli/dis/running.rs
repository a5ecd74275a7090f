//! `run` in an exercise.

use drillmaster_link::exercise::{Detonation, EntityReport, Identifier, Impact, Message};
use drillmaster_world::Stance;

use super::{Listening, Peer, frame, read, soldier, write_post};
use crate::sandbox::Sandbox;

fn round(shooter: Identifier, target: &EntityReport, impact: Impact) -> Message {
    let (shooter, position, target) = (Some(shooter), target.spatial.position, Some(target.id));
    Message::Detonation(Detonation { shooter, target, position, impact, ..Detonation::default() })
}

#[test]
fn our_entity_returns_fire_on_a_remote_one_until_its_owner_says_that_it_is_destroyed() {
    let sandbox = Sandbox::new();
    let settings = "[exercise]\nheartbeat = '1 s'\nidentifiers.guard = '5.6.7'\nforces.blue = 4\n\
                    forces.red = 2\ntypes.soldier = '3.1.163.1.0.0.0'\ndis = { version = 6, timeout = '1 h' }";
    write_post(&sandbox, true, settings);
    let run = Listening::start(&sandbox, "run post.toml --out out --speed 10");
    let (mut peer, enemy) = (Peer::of(&run), soldier(1, "raider", [60.0, 0.0]));
    peer.send(0.0, Message::Entity(enemy.clone()));
    let guard = peer.wait_for_state(|_| true);
    assert_eq!((guard.id.to_string(), guard.force), ("5.6.7".to_owned(), 4));
    assert_eq!(guard.enumeration.to_string(), "3.1.163.1.0.0.0");
    assert!((guard.spatial.pose().place.alt - 120.0).abs() < 1e-3);

    peer.send(0.0, round(enemy.id, &guard, Impact::Near));
    peer.wait_for_state(|it| it.stance == Some(Stance::Prone) && it.damage == 0.0);
    let fire = peer.wait_for(|it| if let Message::Fire(fire) = it { Some(fire) } else { None });
    assert_eq!((fire.shooter, fire.target), (Some(guard.id), Some(enemy.id)));
    let landed = peer.wait_for(|it| if let Message::Detonation(it) = it { Some(it) } else { None });
    assert_eq!((landed.event, landed.target), (fire.event, Some(enemy.id)));
    for _ in 0..3 {
        peer.wait_for(|it| {
            matches!(it, Message::Detonation(it) if it.impact == Impact::Hit).then_some(())
        });
    }
    peer.send(0.0, Message::Entity(EntityReport { damage: 1.0, ..enemy.clone() }));
    peer.send(0.0, round(enemy.id, &guard, Impact::Hit));
    peer.wait_for_state(|it| it.damage > 0.0);
    peer.send(0.0, Message::Stop { is_final: true });
    peer.wait_for(|it| (it == Message::Left(guard.id)).then_some(()));

    let summary = run.finish();
    assert_eq!(summary["outcome"], "ended by the exercise");
    assert_eq!(summary["sides"][1], serde_json::json!({ "side": "red", "entities": 1, "lost": 1 }));
    let recording = read(&sandbox, "out");
    let raider = recording.track("raider").unwrap();
    assert!(raider.damages.iter().all(|&damage| damage == 0.0 || damage == 1.0));
    assert!((raider.positions[0].x - 60.0).abs() < 0.01);
}

#[test]
fn a_follower_waits_for_the_start_and_for_its_remote_target_and_obeys_a_stop() {
    let sandbox = Sandbox::new();
    sandbox.write("go.drill", "drill 1  tree go(target: entity) { move_to_target }");
    let scenario = "scenario = 1\nduration = '1 h'\nentity = [\n\
                    { name = 'F1-W1', position = [0, 0], behavior = 'go.drill' },\n\
                    { name = 'W1', position = [0, -50] }]\n\
                    [exercise]\nremote = ['W1']\nwait_for_start = true\nheartbeat = '1 s'\nspeed = 10";
    sandbox.write("follow.toml", scenario);
    let run = Listening::start(&sandbox, "run follow.toml --out out --origin 59.9,10.7");
    let mut peer = Peer::of(&run);
    let north = |report: &EntityReport| {
        let place = report.spatial.pose().place;
        frame().project(place.lat, place.lon).y
    };
    peer.send(0.0, Message::Entity(soldier(1, "W1", [0.0, 200.0])));
    for _ in 0..3 {
        let waiting = peer.wait_for_state(|_| true);
        assert!(
            &*waiting.marking == "F1-W1"
                && waiting.spatial.is_frozen
                && north(&waiting).abs() < 1e-6
        );
    }
    peer.send(0.0, Message::Start);
    peer.wait_for_state(|it| north(it) > 3.0);
    peer.send(0.0, Message::Stop { is_final: false });
    let stopped = peer.wait_for_state(|it| it.spatial.is_frozen);
    assert_eq!(peer.wait_for_state(|_| true), stopped);
    peer.send(0.0, Message::Left(soldier(1, "", [0.0; 2]).id));
    peer.send(0.0, Message::Start);
    peer.wait_for_state(|it| !it.spatial.is_frozen);
    let later = (0..4).map(|_| peer.wait_for_state(|_| true)).last().unwrap();
    assert!(north(&later) > north(&stopped));
    assert_eq!(run.interrupt()["outcome"], "unfinished");
    let recording = read(&sandbox, "out");
    let end = |name| *recording.track(name).unwrap().times.last().unwrap();
    assert!(end("W1") + 1.0 < end("F1-W1"));
}

#[test]
fn a_remote_entity_is_gone_after_its_time_out_and_outlasts_a_reload() {
    let sandbox = Sandbox::new();
    write_post(&sandbox, false, "");
    let command = "run post.toml --out out --speed 20 --wait-for-start --timeout 20 --until 40 \
                   --reload guard.drill=guard.drill@1";
    let run = Listening::start(&sandbox, command);
    let mut peer = Peer::of(&run);
    peer.send(0.0, Message::Entity(soldier(1, "guard", [0.0, 20.0])));
    let aircraft = "1.2.0.1.0.0.0".parse().unwrap();
    peer.send(
        0.0,
        Message::Entity(EntityReport { enumeration: aircraft, ..soldier(2, "jet", [9.0; 2]) }),
    );
    peer.send(0.0, Message::Start);
    let summary = run.finish();
    assert_eq!(summary["exercise"]["left_out"]["states of aircraft, ships and munitions"], 1);
    let recording = read(&sandbox, "out");
    assert!((2.0..=21.0).contains(recording.track("7.7.1").unwrap().times.last().unwrap()));
    assert!(recording.track("guard").unwrap().heading_at(40.0).unwrap().y > 0.9999);
}

#[test]
fn bad_settings_are_refused_with_their_lines() {
    let sandbox = Sandbox::new();
    for (setting, cause) in [
        ("remote = ['gaurd']", "guard"),
        ("identifiers.guard = '1.2'", "three numbers"),
        ("types.soldier = '3.1.225.999.0.0.0'", "at most 255"),
        ("forces.green = 1", "unknown side"),
        ("heartbeat = '5 m'", "heartbeat"),
        ("speed = 0", "out of range"),
        ("dis.version = 5", "from 6 to 7"),
        ("dis.port = 3000", "unknown key"),
    ] {
        write_post(&sandbox, false, &format!("[exercise]\n{setting}"));
        sandbox.refuses("run post.toml --out out", &["post.toml:13", cause]);
    }
    write_post(&sandbox, false, "[exercise.dis]\nlisten = '0'");
    sandbox.refuses("run post.toml --out out --repeat 2", &["--repeat", "--offline"]);
    sandbox.refuses("run post.toml --out out --origin 1,2", &["--origin"]);
    assert!(!sandbox.run("run post.toml --out out --offline").contains("messages sent"));
    write_post(&sandbox, false, "");
    sandbox.refuses("run post.toml --out out --speed 2", &["--dis"]);
}
