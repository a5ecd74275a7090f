//! Recording DIS, and taking part in it, over loopback.

mod bounding;
mod captures;
mod peers;
mod recording;
mod running;

use std::io::{BufRead, BufReader, Read};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStderr, Stdio};
use std::time::{Duration, Instant};

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_link::dis::{Decoder, Encoder, Version};
use drillmaster_link::exercise::{EntityReport, Identifier, Message, Pose, Stamped};
use drillmaster_world::{LocalFrame, Recording, Vec2};

use crate::sandbox::Sandbox;

/// After which a test that waits for something fails.
const PATIENCE: Duration = Duration::from_secs(60);

/// A guard at 59.9, 10.7 who faces east, drops when fired on, and shoots back if `armed`.
fn write_post(sandbox: &Sandbox, is_armed: bool, more: &str) {
    let answer = if is_armed { "fire(nearest_enemy)" } else { "aim_at(nearest_enemy)" };
    let behavior = format!(
        "drill 1\ntree guard {{ selector {{\n\
         sequence {{ time_since(fired_on) < 60 s  set_stance(prone)  {answer} }}\n\
         sequence {{ is_within(40 m, nearest_enemy)  turn_to_target(nearest_enemy) }}\n\
         wait }} }}"
    );
    sandbox.write("guard.drill", behavior);
    let scenario = format!(
        "scenario = 1\nduration = '10 min'\norigin = {{ lat = 59.9, lon = 10.7, alt = '120 m' }}\n\
         side = {{ blue = {{}}, red = {{}} }}\n\
         [[entity]]\nname = 'guard'\ntype = 'soldier'\nside = 'blue'\nposition = [0, 0]\n\
         heading = '90 deg'\nbehavior = 'guard.drill'\n{more}"
    );
    sandbox.write("post.toml", scenario);
}

fn frame() -> LocalFrame {
    LocalFrame::at(59.9, 10.7)
}

/// An opposing soldier at rest, as another simulator tells of it.
fn soldier(number: u16, marking: &str, position: [f64; 2]) -> EntityReport {
    EntityReport {
        id: Identifier::new(7, 7, number),
        marking: marking.into(),
        enumeration: "3.1.222.1.0.0.0".parse().unwrap(),
        force: 2,
        spatial: Pose::in_frame(&frame(), Vec2::from(position), 120.0, 270.0, [0.0; 3]).into(),
        ..EntityReport::default()
    }
}

fn read(sandbox: &Sandbox, name: &str) -> Recording {
    read_recording(&sandbox.path(name), &ReadOptions::default()).unwrap()
}

/// Waits until the recorder of `RECORDING.csv` has written an event, and so all before it.
fn wait_for_event(sandbox: &Sandbox, recording: &str, name: &str) {
    let (path, start) = (sandbox.path(&format!("{recording}.events.jsonl")), Instant::now());
    while !std::fs::read_to_string(&path).is_ok_and(|events| events.contains(name)) {
        assert!(start.elapsed() < PATIENCE, "`{name}` is never recorded");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A command that listens on a port of the system's choice. It is killed if a test fails.
struct Listening {
    child: Child,
    log: BufReader<ChildStderr>,
    address: SocketAddr,
}

impl Listening {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(&format!("{arguments} --listen 0 --json"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut lines) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !lines.contains("listening for DIS on") {
            assert!(log.read_line(&mut lines).unwrap() > 0, "`{arguments}`:\n{lines}");
        }
        let address = lines.split_whitespace().last().unwrap().parse().unwrap();
        Self { child, log, address }
    }

    /// Waits for its end, and gives its summary.
    fn finish(mut self) -> serde_json::Value {
        let (mut summary, mut log) = (String::new(), String::new());
        self.child.stdout.take().unwrap().read_to_string(&mut summary).unwrap();
        self.log.read_to_string(&mut log).unwrap();
        assert!(self.child.wait().unwrap().success(), "{log}");
        serde_json::from_str(&summary).unwrap()
    }

    /// Ends it as Ctrl-C does.
    fn interrupt(self) -> serde_json::Value {
        let kill = format!("kill -INT {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.finish()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Another simulator.
struct Peer {
    socket: UdpSocket,
    encoder: Encoder,
    decoder: Decoder,
}

impl Peer {
    fn of(other: &Listening) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(other.address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let encoder = Encoder::new(Version::Seven, 1, Identifier::new(7, 7, 0));
        Self { socket, encoder, decoder: Decoder::new(None) }
    }

    fn send(&mut self, time: f64, message: Message) {
        self.socket.send(&self.encoder.encode(time, &message).unwrap()).unwrap();
    }

    /// Reads until `pick` finds something in a message.
    fn wait_for<T>(&mut self, mut pick: impl FnMut(Message) -> Option<T>) -> T {
        let (mut buffer, mut messages) = ([0; 2048], Vec::<Stamped>::new());
        let start = Instant::now();
        loop {
            assert!(start.elapsed() < PATIENCE, "the awaited message never comes");
            let length = self.socket.recv(&mut buffer).expect("the awaited message comes");
            self.decoder.decode(0.0, &buffer[..length], &mut messages);
            if let Some(found) = messages.drain(..).find_map(|it| pick(it.message)) {
                return found;
            }
        }
    }

    fn wait_for_state(&mut self, is_wanted: impl Fn(&EntityReport) -> bool) -> EntityReport {
        self.wait_for(|message| match message {
            Message::Entity(report) => Some(report).filter(&is_wanted),
            _ => None,
        })
    }
}
