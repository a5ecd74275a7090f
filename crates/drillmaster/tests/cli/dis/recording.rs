//! `record`.

use std::time::{Duration, Instant};

use drillmaster_link::exercise::{EntityReport, Fire, Message, Pose};
use drillmaster_world::Geodetic;

use super::{Listening, Peer, read, soldier, wait_for_event};
use crate::sandbox::Sandbox;

#[test]
fn odd_packets_are_counted_and_do_not_stop_a_recording() {
    let sandbox = Sandbox::new();
    let recorder = Listening::start(&sandbox, "record --out live.csv");
    let mut peer = Peer::of(&recorder);
    let far = Pose { place: Geodetic::new(-30.0, 140.0, 0.0), ..Pose::default() };
    peer.send(
        0.0,
        Message::Entity(EntityReport { spatial: far.into(), ..soldier(9, "stray", [0.0; 2]) }),
    );
    for step in 0..5 {
        peer.socket.send(b"not DIS at all").unwrap();
        for (number, marking) in [(1, "=A1,\"x\""), (2, "twin"), (3, "twin")] {
            let time = f64::from(step) * 0.2;
            peer.send(time, Message::Entity(soldier(number, marking, [time, 0.0])));
        }
    }
    let id = |number| Some(soldier(number, "", [0.0; 2]).id);
    peer.send(1.0, Message::Fire(Fire { shooter: id(1), target: id(2), ..Fire::default() }));
    wait_for_event(&sandbox, "live", "fired");
    let summary = recorder.interrupt();
    assert_eq!(summary["left_out"], serde_json::json!({ "datagrams that are not DIS": 5 }));
    let recording = read(&sandbox, "live.csv");
    let tracks: Vec<_> = recording.tracks.iter().map(|it| (&*it.name, it.times.len())).collect();
    assert_eq!(tracks, [("7.7.2", 5), ("7.7.3", 5), ("=A1,\"x\"", 5)]);
    assert_eq!(recording.events[0].details["target"], "7.7.2");
    sandbox.refuses("record --out live.csv --dis 0", &["live.csv exists", "--replace"]);
}

#[test]
fn a_killed_recorder_lacks_at_most_its_last_second() {
    let attempt = |seconds: f64| {
        let sandbox = Sandbox::new();
        let mut recorder = Listening::start(&sandbox, "record --out killed");
        let (mut peer, start, mut sent) = (Peer::of(&recorder), Instant::now(), Vec::new());
        while sent.last().is_none_or(|&time| time < seconds) {
            let (time, east) = (start.elapsed().as_secs_f64(), sent.len() as f64);
            (1..=5).for_each(|id| peer.send(time, Message::Entity(soldier(id, "", [east, 0.0]))));
            sent.push(time);
            std::thread::sleep(Duration::from_millis(20));
        }
        let killed = start.elapsed().as_secs_f64();
        recorder.child.kill().unwrap();
        recorder.child.wait().unwrap();
        let recording = read(&sandbox, "killed");
        assert_eq!(recording.tracks.len(), 5);
        let due = sent.partition_point(|&time| time < killed - 1.0);
        for track in &recording.tracks {
            assert!(track.positions.last().unwrap().x > due as f64 - 1.001, "{due} were due");
        }
    };
    std::thread::scope(|scope| {
        [1.31, 1.54, 1.77, 2.0]
            .into_iter()
            .for_each(|seconds| _ = scope.spawn(move || attempt(seconds)));
    });
}

#[test]
fn a_recording_that_is_cut_at_any_byte_gives_its_whole_lines() {
    let sandbox = Sandbox::new();
    let recorder = Listening::start(&sandbox, "record --out live.csv --until-silent 1");
    let mut peer = Peer::of(&recorder);
    for time in [0.0, 0.2, 0.4] {
        peer.send(time, Message::Entity(soldier(1, "A", [time, 0.0])));
        peer.send(time, Message::Start);
    }
    recorder.finish();
    let whole = read(&sandbox, "live.csv");
    let (tracks, events) = (sandbox.read("live.csv"), sandbox.read("live.events.jsonl"));
    let last_line = |text: &str| text.lines().last().unwrap().len() + 1;
    for cut in 1..=last_line(&tracks) {
        sandbox.write("live.csv", &tracks[..tracks.len() - cut]);
        sandbox.write("live.events.jsonl", &events[..events.len() - cut.min(last_line(&events))]);
        let rest = read(&sandbox, "live.csv");
        assert_eq!(rest.tracks[0], whole.tracks[0].select(&[0, 1]));
        assert_eq!(rest.events, whole.events[..2]);
    }
}

#[test]
fn a_bad_address_or_file_is_refused_and_silence_leaves_nothing() {
    let sandbox = Sandbox::new();
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let command = format!("record --out a.csv --dis {}", taken.local_addr().unwrap());
    sandbox.refuses(&command, &["cannot listen on 127.0.0.1", "use another"]);
    sandbox.refuses("record --out a.csv --dis 70000", &["up to 65535"]);
    sandbox.refuses("record --out a.pcap --dis 0", &[".csv", "--capture"]);
    assert!(sandbox.run("record --out a.csv --dis 0 --duration 0.1").contains("No entity came"));
    assert!(!sandbox.path("a.csv").exists());
}
