//! Has `drillmaster record` take 10,000 entities at 5 updates a second each over loopback, and
//! counts the updates that its file lacks.
//!
//! `cargo bench -p drillmaster --bench recording -- [SECONDS]`

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use drillmaster_link::dis::{Encoder, Version};
use drillmaster_link::exercise::{EntityReport, Identifier, Message, Pose};
use drillmaster_world::{LocalFrame, Vec2};

const ENTITIES: u16 = 10_000;
const UPDATES_PER_SECOND: u32 = 5;
/// Datagrams that are sent back to back.
const BURST: usize = 100;

fn main() -> ExitCode {
    let seconds = std::env::args().find_map(|it| it.parse().ok()).unwrap_or(20);
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    let mut recorder = Command::new(env!("CARGO_BIN_EXE_drillmaster"))
        .args(["record", "--dis", "0", "--until-silent", "2", "--out"])
        .arg(folder.path())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the recorder starts");
    let mut log = BufReader::new(recorder.stderr.take().expect("it is piped")).lines();
    let greeting = log.next().and_then(Result::ok).expect("it says where it listens");
    let taken = send(greeting.split(' ').next_back().unwrap_or_default(), seconds);
    assert!(recorder.wait().expect("it ends").success());

    // Dead reckoning could stand in for a lost update, but not with the update's own height.
    let file = std::fs::read_to_string(folder.path().join("tracks.csv")).expect("it wrote a file");
    fn update(line: &str) -> Option<(&str, u32)> {
        let mut cells = line.split(',');
        let (entity, height) = (cells.nth(1)?, cells.nth(2)?.parse::<f64>().ok()?);
        let round = height.sqrt().round();
        ((round * round - height).abs() < 1e-4).then_some((entity, round as u32))
    }
    let kept = file.lines().filter_map(update).collect::<BTreeSet<_>>().len();
    let sent = usize::from(ENTITIES) * (seconds * UPDATES_PER_SECOND) as usize;
    let rate = sent as f64 / taken.as_secs_f64();
    println!(
        "sent {sent} updates at {rate:.0} a second; the file has {kept}; lost {}",
        sent - kept
    );
    let is_on_time = rate > 0.98 * f64::from(u32::from(ENTITIES) * UPDATES_PER_SECOND);
    if !is_on_time {
        println!("the sender fell behind, so this is not the full load; use an idle machine");
    }
    if kept == sent && is_on_time { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each update has the square of its number as its height. Gives how long the sending took.
fn send(address: &str, seconds: u32) -> Duration {
    let socket = UdpSocket::bind("127.0.0.1:0").expect("loopback is there");
    socket.connect(address).expect("the address is valid");
    let mut encoder = Encoder::new(Version::Seven, 1, Identifier::new(1, 1, 0));
    let (frame, start) = (LocalFrame::at(59.9, 10.7), Instant::now());
    let updates = (0..seconds * UPDATES_PER_SECOND)
        .flat_map(|round| (0..ENTITIES).map(move |it| (round, it)));
    for (count, (round, number)) in updates.enumerate() {
        let time = count as f64 / f64::from(u32::from(ENTITIES) * UPDATES_PER_SECOND);
        if count % BURST == 0 {
            std::thread::sleep(Duration::from_secs_f64(time).saturating_sub(start.elapsed()));
        }
        let position =
            Vec2::new(f64::from(number % 100) * 20.0 + time, f64::from(number / 100) * 20.0);
        let report = EntityReport {
            id: Identifier::new(1, 1, number + 1),
            marking: format!("E{number}").into(),
            force: 1,
            spatial: Pose::in_frame(
                &frame,
                position,
                f64::from(round * round),
                90.0,
                [1.0, 0.0, 0.0],
            )
            .into(),
            ..EntityReport::default()
        };
        let pdu = encoder.encode(time, &Message::Entity(report)).expect("a state has a PDU");
        socket.send(&pdu).expect("the recorder listens");
    }
    start.elapsed()
}
