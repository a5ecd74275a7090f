//! Other people's implementations of DIS: opendis, and Wireshark's.

use std::process::Command;

use drillmaster_link::exercise::{Detonation, Impact, Message};

use super::{Listening, Peer, frame, read, soldier, write_post};
use crate::sandbox::{Sandbox, data_folder};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/dis/peers");

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn python(script: &str) -> Command {
    let mut command =
        Command::new(std::env::var_os("DRILLMASTER_PYTHON").unwrap_or("python3".into()));
    command.arg("-B").arg(format!("{SCRIPTS}/{script}"));
    command
}

/// A capture of the guard as it is started, fired on, returns fire and is stopped.
fn capture_a_fight(sandbox: &Sandbox, version: u8) -> std::path::PathBuf {
    write_post(sandbox, true, "[exercise]\nheartbeat = '1 s'\ntypes.soldier = '3.1.163.1.2.3.4'");
    let command =
        format!("run post.toml --out out --speed 10 --dis-version {version} --capture fight.pcap");
    let run = Listening::start(sandbox, &command);
    let (mut peer, enemy) = (Peer::of(&run), soldier(1, "raider", [30.0, 0.0]));
    peer.send(0.0, Message::Entity(enemy.clone()));
    let (shooter, target) = (Some(enemy.id), Some(peer.wait_for_state(|_| true).id));
    peer.send(
        0.0,
        Message::Detonation(Detonation {
            shooter,
            target,
            impact: Impact::Hit,
            ..Detonation::default()
        }),
    );
    peer.wait_for(|it| {
        matches!(it, Message::Detonation(it) if it.impact == Impact::Hit).then_some(())
    });
    peer.send(0.0, Message::Stop { is_final: true });
    run.finish();
    sandbox.path("fight.pcap")
}

#[test]
#[ignore = "needs opendis"]
fn opendis_decodes_what_we_send() {
    for version in [6, 7] {
        let sandbox = Sandbox::new();
        output(
            python("decode.py").arg(capture_a_fight(&sandbox, version)).arg(version.to_string()),
        );
    }
}

#[test]
#[ignore = "needs tshark"]
fn tshark_decodes_what_we_send_and_we_read_what_it_writes() {
    for version in [6, 7] {
        let sandbox = Sandbox::new();
        let capture = capture_a_fight(&sandbox, version);
        let tshark = |arguments: &[&str]| {
            let mut command = Command::new("tshark");
            command.args([
                "-n",
                "-d",
                "udp.port==1-65535,dis",
                "-o",
                "ip.check_checksum:TRUE",
                "-r",
            ]);
            output(command.arg(&capture).args(arguments))
        };
        let text = tshark(&["-V", "-Y", "dis.entity_id_application == 4800"]);
        let [x, y, z] =
            drillmaster_world::Geodetic::new(59.9, 10.7, 120.0).to_ecef().map(f64::trunc);
        for expected in [
            &format!("({version})\n        Exercise ID: 1"),
            "Marking: guard",
            "(3:1:163:1:2:3:4)",
            &format!("X: {x}."),
            &format!("Y: {y}."),
            &format!("Z: {z}."),
            "Prone",
            "Moderate",
            "PDU type: Fire (2)",
            "Entity Impact (1)",
            "Acknowledge Flag: Stop Freeze (4)",
        ] {
            assert!(text.to_lowercase().contains(&expected.to_lowercase()), "{expected}:\n{text}");
        }
        assert_eq!(tshark(&["-Y", "_ws.malformed || _ws.expert.severity >= warning || !dis"]), "");
        tshark(&["-F", "pcapng", "-w", sandbox.path("fight.pcapng").to_str().unwrap()]);
        assert_eq!(read(&sandbox, "fight.pcapng"), read(&sandbox, "fight.pcap"));
    }
}

#[test]
#[ignore = "needs opendis"]
fn an_opendis_script_approaches_our_guard_fires_on_it_and_kills_it() {
    let sandbox = Sandbox::new();
    write_post(&sandbox, false, "");
    let run = Listening::start(&sandbox, "run post.toml --out out --speed 4");
    output(python("attack.py").arg(run.address.port().to_string()));
    let summary = run.finish();
    assert_eq!(
        summary["sides"][0],
        serde_json::json!({ "side": "blue", "entities": 1, "lost": 1 })
    );
    let recording = read(&sandbox, "out");
    let destroyed = recording.events.iter().find(|event| event.name == "destroyed").unwrap();
    assert_eq!(destroyed.details["by"], "attacker");
}

#[test]
#[ignore = "needs the public data sets and opendis"]
fn real_logs_convert_to_the_positions_that_opendis_reads() {
    let sandbox = Sandbox::new();
    for name in ["Entity90DegreesTurnPlainText", "PdusaveGAZ69PatrolingPlainText"] {
        let log = data_folder().join(format!("dis-logs/{name}.dislog"));
        output(sandbox.command("convert").arg(&log).arg("log.csv"));
        print!("{}", output(python("compare_log.py").arg(log).arg(sandbox.path("log.csv"))));
    }
}

/// Nothing leaves the namespace, which has only its own loopback.
#[test]
#[ignore = "needs unshare and ip"]
fn broadcast_and_multicast_reach_every_listener() {
    for address in ["127.255.255.255:3000 --broadcast", "239.1.2.3:3000 --interface 127.0.0.1"] {
        let sandbox = Sandbox::new();
        write_post(&sandbox, false, "");
        let script = format!(
            "set -e; ip link set lo up
             for name in one two; do
               \"$0\" record --dis {address} --out $name.csv --until-silent 2 --duration 60 &
               until [ -e $name.csv ]; do kill -0 $!; sleep 0.05; done
             done
             \"$0\" run post.toml --dis {address} --out out --until 10 --speed 20; wait"
        );
        let mut command = Command::new("unshare");
        command.args(["-rn", "sh", "-c", &script, env!("CARGO_BIN_EXE_drillmaster")]);
        output(command.current_dir(sandbox.path("")));
        for name in ["one.csv", "two.csv"] {
            let recording = read(&sandbox, name).reframed(frame());
            assert_eq!(recording.track("guard").unwrap().times.len(), 21);
        }
        let exercise = &sandbox.json("out/summary.json")["exercise"];
        assert_eq!(
            (&exercise["received"], &exercise["left_out"]),
            (&0.into(), &serde_json::json!({}))
        );
    }
}
