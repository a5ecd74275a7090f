//! Commands that are killed at random moments. `DRILLMASTER_KILLS` says at how many.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use drillmaster::unsupported::read_recording;
use drillmaster_formats::ReadOptions;
use drillmaster_link::dis::{Encoder, Version};
use drillmaster_link::exercise::{EntityReport, Identifier, Message, Pose};
use drillmaster_world::{LocalFrame, Vec2};
use rand::{Rng, SeedableRng};
use serde_json::json;

use super::{files_in, with_stored};
use crate::sandbox::Sandbox;
use crate::studio::Studio;

pub(super) type Files = BTreeMap<String, Vec<u8>>;

/// Each from 0 to 1.
pub(super) fn moments() -> Vec<f64> {
    let count = std::env::var("DRILLMASTER_KILLS").map_or(3, |count| count.parse().unwrap());
    rand_chacha::ChaCha8Rng::seed_from_u64(1).random_iter().take(count).collect()
}

/// A command that writes to `out`, where an earlier one with another seed has left its result.
pub(super) struct Job {
    pub(super) sandbox: Sandbox,
    pub(super) command: &'static str,
    /// What goes on from whatever is left.
    resume: &'static str,
    earlier: Files,
    unbroken: Files,
    took: Duration,
}

impl Job {
    pub(super) fn learn() -> Self {
        let command = "learn result --pair scout:walker --evaluations 200 --out out";
        Self::new(command, "learn result --pair scout:walker --evaluations 200 --out out --resume")
    }

    pub(super) fn run() -> Self {
        let command = "run field.toml --until 12 --save out/field.save --out out";
        Self::new(command, command)
    }

    fn new(command: &'static str, resume: &'static str) -> Self {
        let sandbox = with_stored(".");
        sandbox.run(&format!("{command} --seed 2"));
        let (earlier, start) = (result_of(&sandbox), Instant::now());
        sandbox.run(command);
        let (took, unbroken) = (start.elapsed(), result_of(&sandbox));
        assert!(earlier != unbroken);
        Self { sandbox, command, resume, earlier, unbroken, took }
    }

    pub(super) fn start_over(&self) {
        fs::remove_dir_all(self.sandbox.path("out")).unwrap();
        self.earlier
            .iter()
            .for_each(|(name, bytes)| self.sandbox.write(&format!("out/{name}"), bytes));
    }

    /// Every file must be the earlier one or the new one. Says whether the result is the earlier.
    pub(super) fn assert_whole_and_resume(&self) -> bool {
        let left = result_of(&self.sandbox);
        for name in self.earlier.keys().chain(left.keys()) {
            let sound = [self.earlier.get(name), self.unbroken.get(name)];
            assert!(sound.contains(&left.get(name)), "{name} is lost or corrupt");
        }
        self.sandbox.run(self.resume);
        assert!(result_of(&self.sandbox) == self.unbroken, "resuming gives another result");
        // A save is complete by itself, and is written first.
        left.iter().all(|(name, bytes)| name == "field.save" || self.earlier[name] == *bytes)
    }

    /// Every other kill waits for the writing to begin, which few moments would hit by chance.
    fn kill_at_random(&self) {
        let (mut killed, mut while_writing) = (0, 0);
        let is_writing = || {
            let mut entries = fs::read_dir(self.sandbox.path("out")).unwrap().flatten();
            entries.any(|it| it.file_name().as_encoded_bytes().starts_with(b"."))
        };
        for (index, moment) in moments().into_iter().enumerate() {
            self.start_over();
            let mut command = self.sandbox.command(self.command);
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            while index % 2 == 1 && !is_writing() && child.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_micros(200));
            }
            let span = if index % 2 == 1 { Duration::from_millis(5) } else { self.took };
            thread::sleep(span.mul_f64(moment));
            child.kill().unwrap();
            killed += usize::from(!child.wait().unwrap().success());
            while_writing += usize::from(is_writing());
            self.assert_whole_and_resume();
        }
        println!("`{}`: killed {killed} times, {while_writing} while writing", self.command);
    }
}

/// The journal and the log are appended to, and are not part of the result.
fn result_of(sandbox: &Sandbox) -> Files {
    let mut files = files_in(&sandbox.path("out"));
    files.retain(|name, _| name != "checkpoint.jsonl" && name != "drillmaster.log");
    files
}

#[test]
fn learn_loses_nothing_and_resumes() {
    Job::learn().kill_at_random();
}

#[test]
fn run_loses_nothing() {
    Job::run().kill_at_random();
}

/// `record`, and a simulator whose one entity is a meter further east in each report.
pub(super) struct Recorder {
    pub(super) child: Child,
    pub(super) log: BufReader<std::process::ChildStderr>,
    socket: UdpSocket,
    encoder: Encoder,
    sent: u32,
}

impl Recorder {
    pub(super) fn start(sandbox: &Sandbox) -> Self {
        let mut command =
            sandbox.command("record --dis 127.0.0.1:0 --out heard.csv --origin 60,10");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(line.split_whitespace().last().unwrap()).unwrap();
        let encoder = Encoder::new(Version::Seven, 1, Identifier::new(7, 7, 0));
        let mut recorder = Self { child, log, socket, encoder, sent: 0 };
        while Self::rows(sandbox) == 0 {
            assert!(recorder.sent < 20_000, "nothing is recorded");
            recorder.send();
        }
        recorder
    }

    pub(super) fn send(&mut self) {
        let place = Vec2::new(self.sent.into(), 0.0);
        let spatial = Pose::in_frame(&LocalFrame::at(60.0, 10.0), place, 0.0, 0.0, [0.0; 3]).into();
        let report = EntityReport { id: Identifier::new(7, 7, 1), spatial, ..Default::default() };
        let datagram = self.encoder.encode(f64::from(self.sent) * 0.01, &Message::Entity(report));
        _ = self.socket.send(&datagram.unwrap());
        self.sent += 1;
        thread::sleep(Duration::from_millis(3));
    }

    /// The whole lines of the file that are no notes, less the header.
    pub(super) fn rows(sandbox: &Sandbox) -> usize {
        let text = fs::read_to_string(sandbox.path("heard.csv")).unwrap_or_default();
        let lines =
            text.split_inclusive('\n').filter(|it| it.ends_with('\n') && !it.starts_with('#'));
        lines.count().saturating_sub(1)
    }

    pub(super) fn assert_has_at_least(sandbox: &Sandbox, rows: usize) {
        let recording =
            read_recording(&sandbox.path("heard.csv"), &ReadOptions::default()).unwrap();
        let places = &recording.tracks[0].positions;
        assert!(places.len() >= rows && places.is_sorted_by(|a, b| a.x < b.x + 1e-3));
        assert!(places.iter().all(|it| (it.x - it.x.round()).abs() + it.y.abs() < 1e-3));
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn record_keeps_every_row_that_it_has_written() {
    for moment in moments() {
        let sandbox = Sandbox::new();
        let mut recorder = Recorder::start(&sandbox);
        (0..(70.0 * moment) as usize).for_each(|_| recorder.send());
        let rows = Recorder::rows(&sandbox);
        drop(recorder);
        Recorder::assert_has_at_least(&sandbox, rows);
    }
}

/// A long text, each line of which tells which save it is of.
pub(super) fn draft(number: usize) -> String {
    format!("# {number}\n").repeat(20_000)
}

#[test]
fn the_studio_keeps_the_last_save_that_it_confirmed_or_the_next() {
    let (sandbox, mut confirmed) = (Sandbox::new(), 0);
    sandbox.write("project/a.drill", draft(0));
    for moment in moments() {
        let studio = Studio::start(&sandbox);
        let found = studio.call("files/read", json!({ "path": "a.drill" }));
        confirmed += usize::from(found["text"] == draft(confirmed + 1));
        assert!(found["text"] == draft(confirmed), "save {confirmed} is lost or corrupt");
        let mut version = found["version"].clone();
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_secs_f64(0.1 * moment));
                studio.kill();
            });
            let save = |number, version| json!({ "path": "a.drill", "text": draft(number), "version": version });
            while let Some(new) =
                studio.call_if_alive("files/write", save(confirmed + 1, version.take()))
            {
                (confirmed, version) = (confirmed + 1, new);
            }
        });
    }
    assert!([confirmed, confirmed + 1].map(draft).contains(&sandbox.read("project/a.drill")));
    println!("the studio confirmed {confirmed} saves");
}
