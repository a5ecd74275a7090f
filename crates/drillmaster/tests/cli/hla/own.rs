//! Our own entities in a plain RPR federation, where the test plays the other simulator.

use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, Instant};

use drillmaster_link::exercise::{
    Detonation, EntityReport, Exercise, Identifier, Impact, Message, Pose, Stamped,
};
use drillmaster_link::hla::federate::ConnectOptions;
use drillmaster_link::hla::federation::{Federation, Model, Participant, Settings, Timing};
use drillmaster_world::{LocalFrame, Stance, Vec2};

use super::proxy::Proxy;
use super::{Program, tracks};
use crate::sandbox::Sandbox;

const GUARD: &str = "drill 1
tree guard { selector {
  sequence { time_since(fired_on) < 60 s  set_stance(prone)  fire(nearest_enemy) }
  wait
} }";

const POST: &str = "
scenario = 1
duration = '10 h'
origin = { lat = 59.9, lon = 10.7 }
side = { blue = {}, red = {} }
entity = [
  { name = 'guard', type = 'soldier', side = 'blue', position = [0, 0], heading = '90 deg', behavior = 'guard.drill' },
  { name = 'walker', route = [[-500, 0], [-500, 9000]] },
]
exercise = { wait_for_start = true, heartbeat = '1 h', identifiers.guard = '5.6.7' }
hla.publish = true
";

const GUARD_ID: Identifier = Identifier::new(5, 6, 7);
/// Of real time.
const SPEED: f64 = 10.0;

pub(super) fn with_post() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("guard.drill", GUARD);
    sandbox.write("post.toml", POST);
    sandbox
}

fn frame() -> LocalFrame {
    LocalFrame::at(59.9, 10.7)
}

/// An RTI, a run that joins it through a proxy, and the other simulator.
struct Meeting {
    sandbox: Sandbox,
    rti: Option<Program>,
    proxy: Proxy,
    run: Option<Program>,
    settings: Settings,
    other: Participant,
    time: f64,
    heard: std::vec::IntoIter<Stamped>,
}

impl Meeting {
    /// Gives it once the guard has been seen standing frozen, and the exercise has been started.
    fn begin(timing: Timing, options: &str) -> Self {
        let sandbox = with_post();
        let (rti, address) = Program::start(&sandbox, "rti --listen 127.0.0.1:0 --resume-window 3");
        let proxy = Proxy::to(address.parse().unwrap());
        let (speed, mode) = if timing == Timing::Real { (SPEED, "--real-time") } else { (1e6, "") };
        let settings = Settings {
            connection: ConnectOptions::new(address),
            federation: "Drillmaster".into(),
            model: Model::new(Vec::new(), None).unwrap(),
            timing,
            speed,
            delay: Duration::ZERO,
        };
        let other = Participant::join(&settings).unwrap();
        let hla = format!("--hla {} --speed {speed} {mode} {options}", proxy.address);
        let mut command = sandbox.command(&format!("run post.toml --out out {hla}"));
        command.stdout(Stdio::null()).stderr(File::create(sandbox.path("messages")).unwrap());
        let (rti, run) = (Some(rti), Some(Program(command.spawn().unwrap())));
        let heard = Vec::new().into_iter();
        let mut meeting = Self { sandbox, rti, proxy, run, settings, other, time: 0.0, heard };
        meeting.send(Message::Entity(raider()));
        let guard = meeting.await_guard(|_| true);
        assert!(guard.spatial.is_frozen && &*guard.marking == "guard" && guard.force == 1);
        (0..4).for_each(|_| meeting.step());
        meeting.send(Message::Start);
        meeting.await_guard(|it| !it.spatial.is_frozen && it.stance == Some(Stance::Standing));
        meeting
    }

    fn send(&mut self, message: Message) {
        self.other.send(self.time, &message).unwrap();
    }

    fn step(&mut self) {
        let mut heard: Vec<_> = self.heard.by_ref().collect();
        self.time += 1.0;
        self.other.advance(self.time, &mut heard).unwrap();
        self.heard = heard.into_iter();
    }

    #[track_caller]
    fn await_message<T>(&mut self, pick: impl Fn(Stamped) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = self.heard.by_ref().find_map(&pick) {
                return found;
            }
            assert!(start.elapsed().as_secs() < 60, "{}", self.sandbox.read("messages"));
            std::thread::sleep(Duration::from_millis(2));
            self.step();
        }
    }

    #[track_caller]
    fn await_guard(&mut self, is_wanted: impl Fn(&EntityReport) -> bool) -> EntityReport {
        self.await_message(|it| match it.message {
            Message::Entity(it) if it.id == GUARD_ID && is_wanted(&it) => Some(it),
            _ => None,
        })
    }

    fn shoot(&mut self, impact: Impact) {
        let (shooter, target) = (Some(raider().id), Some(GUARD_ID));
        let position = at([0.0, 0.0]).position;
        let round = Detonation { shooter, target, position, impact, ..Detonation::default() };
        self.send(Message::Detonation(round));
    }

    /// Waits for the run's end, and gives its messages.
    #[track_caller]
    fn exits_with(&mut self, code: i32) -> String {
        let status = self.run.take().unwrap().0.wait().unwrap();
        let messages = self.sandbox.read("messages");
        assert_eq!(status.code(), Some(code), "{messages}");
        messages
    }

    /// Gives the run's messages.
    fn fight(&mut self) -> String {
        self.shoot(Impact::Near);
        self.await_guard(|it| it.stance == Some(Stance::Prone) && it.damage == 0.0);
        let fire = self
            .await_message(|it| if let Message::Fire(it) = it.message { Some(it) } else { None });
        assert_eq!((fire.shooter, fire.target), (Some(GUARD_ID), Some(raider().id)));
        let landed = self.await_message(|it| {
            if let Message::Detonation(it) = it.message { Some(it) } else { None }
        });
        assert_eq!((landed.event, landed.target), (fire.event, fire.target));

        self.send(Message::Stop { is_final: false });
        self.await_guard(|it| it.spatial.is_frozen);
        self.send(Message::Start);
        self.await_guard(|it| !it.spatial.is_frozen);
        (0..20).for_each(|_| self.shoot(Impact::Hit));
        self.await_guard(|it| it.damage == 1.0);
        self.send(Message::Stop { is_final: true });
        self.await_message(|it| (it.message == Message::Left(GUARD_ID)).then_some(()));

        let messages = self.exits_with(0);
        assert_eq!(self.sandbox.json("out/summary.json")["outcome"], "ended by the exercise");
        let recording = tracks(&self.sandbox, "out");
        assert_eq!(recording.track("guard").unwrap().damages.last(), Some(&1.0));
        assert!((recording.track("raider").unwrap().positions[0].x - 60.0).abs() < 0.01);
        messages
    }
}

fn at(position: [f64; 2]) -> drillmaster_link::exercise::Spatial {
    Pose::in_frame(&frame(), Vec2::from(position), 0.0, 270.0, [0.0; 3]).into()
}

fn raider() -> EntityReport {
    EntityReport {
        id: Identifier::new(7, 7, 1),
        marking: "raider".into(),
        enumeration: "3.1.222.1.0.0.0".parse().unwrap(),
        force: 2,
        spatial: at([60.0, 0.0]),
        ..EntityReport::default()
    }
}

#[test]
fn our_entity_drops_returns_fire_obeys_a_stop_and_is_destroyed_in_real_time() {
    Meeting::begin(Timing::Real, "").fight();
}

#[test]
fn in_managed_time_the_fight_comes_out_the_same_however_often_the_connection_is_cut() {
    let [whole, cut] = [usize::MAX, 1500].map(|bytes| {
        let mut meeting = Meeting::begin(Timing::Managed, "");
        meeting.proxy.cut_every(bytes);
        assert_eq!(meeting.fight().contains("resumed the session"), bytes < usize::MAX);
        ["out/tracks.csv", "out/events.jsonl"].map(|name| meeting.sandbox.read(name))
    });
    assert_eq!(whole, cut);
}

#[test]
fn a_latecomer_finds_a_moving_entity_where_it_is_now() {
    let north = |stamped: Stamped| match stamped.message {
        Message::Entity(it) if &*it.marking == "walker" => {
            let place = it.spatial.pose().place;
            Some(frame().project(place.lat, place.lon).y)
        }
        _ => None,
    };
    let mut meeting = Meeting::begin(Timing::Managed, "");
    (0..60).for_each(|_| meeting.step());
    let last_told = meeting.heard.by_ref().filter_map(north).fold(0.0, f64::max);
    let settings = Settings { timing: Timing::Listening, speed: 1.0, ..meeting.settings.clone() };
    let mut late = Federation::join(&settings).unwrap();
    let found = (1..3000).find_map(|turn| {
        let mut heard = Vec::new();
        late.advance(f64::from(turn) / 50.0, &mut heard).unwrap();
        meeting.step();
        heard.into_iter().find_map(north)
    });
    assert!(found.unwrap() > last_told + 40.0, "{found:?} after {last_told}");
}

#[test]
fn losing_the_rti_or_the_way_to_it_is_an_error_that_keeps_the_run_so_far() {
    let cases = [
        (Timing::Managed, (|it| it.rti = None) as fn(&mut Meeting), "", "lost the RTI at"),
        (Timing::Real, |it| it.proxy.cut_for_good(), "", "did not come back within 5 s"),
        (Timing::Managed, |it| it.proxy.swallow(), "--patience 5", "logical time"),
    ];
    std::thread::scope(|scope| {
        for (timing, harm, options, cause) in cases {
            scope.spawn(move || {
                let mut meeting = Meeting::begin(timing, options);
                (0..4).for_each(|_| meeting.step());
                harm(&mut meeting);
                let messages = meeting.exits_with(1);
                assert!(messages.contains(cause), "{messages}");
                assert!(tracks(&meeting.sandbox, "out").track("walker").unwrap().times.len() > 1);
            });
        }
    });
}

#[test]
fn when_a_run_is_killed_its_entities_go_and_time_goes_on() {
    let mut meeting = Meeting::begin(Timing::Managed, "");
    meeting.run = None;
    meeting.await_message(|it| (it.message == Message::Left(GUARD_ID)).then_some(()));
}

#[test]
fn options_that_do_not_go_with_publishing_are_refused() {
    let sandbox = with_post();
    let run = "run post.toml --out out --until 1";
    sandbox.refuses(run, &["--publish", "--hla ADDR"]);
    sandbox.refuses(&format!("{run} --hla local --control guard"), &["--control", "--publish"]);
    sandbox.refuses(&format!("{run} --hla local --listen 0"), &["either DIS or HLA"]);
    sandbox.refuses(&format!("{run} --hla local --save world"), &["--save", "--offline"]);
    assert!(!sandbox.run(&format!("{run} --offline")).contains("messages sent"));
}
