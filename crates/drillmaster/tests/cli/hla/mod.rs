//! Recording, controlling and learning over HLA, with the RTI and the simulator as processes.

mod control;
mod learning;
mod mapping;
mod own;
#[path = "../../../../link/tests/link/rti/proxy.rs"]
mod proxy;
mod recovery;
mod rti;
mod stranger;
mod strangers;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_world::Recording;

use crate::sandbox::Sandbox;

const FOLLOW: &str = include_str!("../../../../../examples/federation/truth.drill");

/// A minute and a half of a follower with a sluggish body, behind one who turns back at it.
const WALK: &str = r#"
scenario = 1
duration = "90 s"
origin = { lat = 60, lon = 11 }
perception = "ground truth"
collisions = false

[[entity]]
name = "F1-W1[c]"
position = [0, 0]
behavior = "follow.drill"
body = { acceleration = "1 m/s^2", braking = "0.7 m/s^2", turn_rate = "70 deg/s", lag = "0.8 s" }

[[entity]]
name = "W1"
route = [[20, 35], { at = [70, 90], speed = "3 m/s" }, [50, 65], { at = [140, 60], speed = "3 m/s" }]
"#;

fn with_walk() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("follow.drill", FOLLOW);
    sandbox.write("walk.toml", WALK);
    sandbox
}

/// Waits until something is so, and fails if that takes minutes.
#[track_caller]
pub(crate) fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_so() {
        assert!(start.elapsed().as_secs() < 180, "it never comes about");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// A file's text, or none while it is not there.
fn text(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap_or_default()
}

/// A process that is killed when this is dropped.
pub(crate) struct Program(Child);

impl Program {
    /// Starts one, and gives the last word of the first line that it prints.
    pub(crate) fn start(sandbox: &Sandbox, arguments: &str) -> (Self, String) {
        let mut program = Self(sandbox.command(arguments).stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(program.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address =
            line.split_whitespace().last().unwrap_or_else(|| panic!("`{arguments}` has ended"));
        (program, address.to_owned())
    }

    /// A recorder that writes to `heard` and prints to `heard.txt`, once it has seen the entities.
    fn listening(sandbox: &Sandbox, options: &str) -> Self {
        let mut command = sandbox.command(&format!("record {options} --interval 1 --out heard"));
        let said = std::fs::File::create(sandbox.path("heard.txt")).unwrap();
        let mut listener = Self(command.stdout(said).spawn().unwrap());
        eventually(|| {
            assert!(listener.0.try_wait().unwrap().is_none());
            text(sandbox, "heard/tracks.csv").contains("W1,")
        });
        listener
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Federation {
    simulator: Option<Program>,
    rti: Option<Program>,
    /// The option that joins it.
    hla: String,
}

impl Federation {
    fn simulating(sandbox: &Sandbox, arguments: &str) -> Self {
        let (rti, address) =
            Program::start(sandbox, "rti --listen 127.0.0.1:0 --resume-window 0.2");
        let hla = format!("--hla {address}");
        let (simulator, _) = Program::start(sandbox, &format!("simulate {arguments} {hla}"));
        Self { simulator: Some(simulator), rti: Some(rti), hla }
    }
}

fn tracks(sandbox: &Sandbox, folder: &str) -> Recording {
    read_recording(&sandbox.path(folder), &ReadOptions::default()).unwrap()
}

/// The most meters between the tracks of two recordings, which must have the same rows.
#[track_caller]
fn farthest_apart(one: &Recording, other: &Recording) -> f64 {
    assert_eq!(one.tracks.len(), other.tracks.len());
    let other = one.frame.map_or(other.clone(), |frame| other.clone().reframed(frame));
    let distances = one.tracks.iter().flat_map(|track| {
        let namesake = other.track(&track.name).unwrap();
        assert_eq!(track.times, namesake.times, "{}", track.name);
        track.positions.iter().zip(&namesake.positions).map(|(a, b)| a.distance(*b))
    });
    distances.fold(0.0, f64::max)
}
