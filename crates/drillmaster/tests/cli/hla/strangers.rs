//! What somebody else's federate can do with our simulator and our recorder.

use std::process::Stdio;
use std::time::{Duration, Instant};

use drillmaster_link::hla::fom::Value;
use drillmaster_world::Vec2;

use super::stranger::{Stranger, location};
use super::{Federation, Program, eventually, tracks};
use crate::sandbox::Sandbox;

const FIELD: &str =
    "scenario = 1\nduration = '1 h'\norigin = { lat = 60, lon = 11 }\ncollisions = false
entity = [{ name = 'A', position = [0, 0] }, { name = 'B', route = [[0, 20], [0, 9000]] }]";
const STATUS: &str = "ETR_TaskStatus";

fn meet() -> (Stranger, Federation) {
    let sandbox = Sandbox::new();
    sandbox.write("field.toml", FIELD);
    let federation = Federation::simulating(&sandbox, "field.toml");
    let mut stranger = Stranger::join(&federation.hla, &[STATUS, "Acknowledge"]).keeping_time();
    stranger.until(|it| it.entity("A").and(it.entity("B")).is_some());
    (stranger, federation)
}

fn task_id(number: u8) -> Value {
    Value::Bytes(vec![number; 16])
}

impl Stranger {
    fn unique_id(&self, name: &str) -> Value {
        self.entity(name).unwrap().at("UniqueId").clone()
    }

    /// Gives A a task.
    fn task(&mut self, number: u8, class: &str, parameters: &[(&str, Value)]) {
        let parameters = ("TaskParameters", Value::record(parameters.iter().cloned()));
        let parts = [("Entity", self.unique_id("A")), ("TaskId", task_id(number)), parameters];
        self.send(&format!("SMC_EntityControl.Task.{class}"), &parts);
    }

    fn has_heard(&self, number: u8, status: &str) -> bool {
        let is_it = |it: &Value| {
            *it.at("Task") == task_id(number) && it.at("TaskStatus").text() == Some(status)
        };
        self.heard.iter().any(|it| is_it(&it.1))
    }
}

#[test]
fn the_simulator_takes_paths_waits_turns_and_follows_and_tells_how_its_tasks_stand() {
    let (mut stranger, _federation) = meet();
    let path =
        Value::List([[-40.0, 0.0], [10.0, 0.0], [20.0, -15.0], [90.0, 0.0]].map(location).into());
    let goal = [("Location", location([35.0, 0.0])), ("Path", path), ("Speed", 2.0.into())];
    stranger.task(1, "MoveToLocation", &goal);
    let mut way = Vec::new();
    stranger.until(|it| {
        way.push(it.position("A"));
        it.has_heard(1, "Completed")
    });
    let passes = |x, y, within| way.iter().any(|it| it.distance(Vec2::new(x, y)) < within);
    assert!(
        passes(10.0, 0.0, 1.5) && passes(20.0, -15.0, 1.5) && passes(35.0, 0.0, 0.01),
        "{way:?}"
    );
    assert!(way.iter().all(|it| (-0.01..35.01).contains(&it.x)), "{way:?}");

    stranger.task(2, "ChangeHeading", &[("Heading", 200.0.into())]);
    stranger.until(|it| it.has_heard(2, "Completed"));
    stranger.task(3, "OtherActivity", &[("Duration", 5000.0.into())]);
    stranger.until(|it| it.has_heard(3, "Executing"));
    let mut seconds = 0;
    stranger.until(|it| {
        seconds += 1;
        it.has_heard(3, "Completed")
    });
    assert_eq!(seconds, 5);

    let leader = ("FollowedEntity", stranger.unique_id("B"));
    stranger.task(4, "FollowEntity", &[leader, ("Behind", 10.0.into()), ("Right", 3.0.into())]);
    stranger
        .until(|it| (it.position("A") - it.position("B")).distance(Vec2::new(3.0, -10.0)) < 0.1);
    stranger.heard.clear();
    let asked =
        [("Entity", stranger.unique_id("A")), ("Tasks", Value::List(vec![task_id(1), task_id(4)]))];
    stranger.send("SMC_EntityControl.RequestTaskStatus", &asked);
    stranger.until(|it| it.has_heard(1, "Completed") && it.has_heard(4, "Executing"));
    stranger.task(5, "DirectFire", &[("Target", stranger.unique_id("B"))]);
    stranger.send("SMC_EntityControl.CancelTasks", &asked[..1]);
    stranger.until(|it| it.has_heard(4, "Cancelled") && it.has_heard(5, "Refused"));
}

#[test]
fn starts_and_stops_are_obeyed_and_acknowledged_only_by_those_that_they_are_for() {
    let (mut stranger, _federation) = meet();
    let to = |site: i128, entity: i128, number: i128| {
        [
            ("ReceivingEntity.FederateIdentifier.SiteID", Value::Integer(site)),
            ("ReceivingEntity.EntityNumber", Value::Integer(entity)),
            ("RequestIdentifier", Value::Integer(number)),
        ]
    };
    stranger.send("StartResume", &to(0xFFFF, 0xFFFF, 7));
    stranger.send("StopFreeze", &to(9, 0xFFFF, 8));
    stranger.send("StopFreeze", &to(1, 2, 9));
    stranger.until(|it| it.position("B").y > 30.0);
    stranger.send("StopFreeze", &to(1, 0, 10));
    let is_frozen = |it: &Stranger| {
        it.entity("B").unwrap().at("Spatial.SpatialFPW.IsFrozen").text() == Some("True")
    };
    stranger.until(is_frozen);
    let answers = stranger
        .heard
        .iter()
        .map(|(_, it)| (it.at("RequestIdentifier").number(), it.at("AcknowledgeFlag").text()));
    assert_eq!(
        answers.collect::<Vec<_>>(),
        [(Some(7.0), Some("StartResume")), (Some(10.0), Some("StopFreeze"))]
    );
    assert!(stranger.tag.len() == 8 && u32::from_str_radix(&stranger.tag, 16).unwrap() > 0);
}

#[test]
fn entities_that_never_say_who_they_are_are_recorded_whole_even_if_the_recorder_is_killed() {
    let sandbox = Sandbox::new();
    let (_rti, address) = Program::start(&sandbox, "rti --listen 127.0.0.1:0");
    let hla = format!("--hla {address}");
    let mut stranger = Stranger::join(&hla, &[]);
    let mut command = sandbox.command(&format!("record {hla} --origin 60,11 --out heard"));
    let recorder = Program(command.stdout(Stdio::null()).spawn().unwrap());
    eventually(|| sandbox.path("heard/tracks.csv").exists());
    stranger.place_entity([5.0, 9.0]);
    let (walker, start, mut sent) = (stranger.place_entity([0.0; 2]), Instant::now(), vec![0.0]);
    while sandbox.read("heard/tracks.csv").lines().count() < 60 {
        std::thread::sleep(Duration::from_millis(30));
        stranger.move_entity(walker, [sent.len() as f64, 0.0]);
        sent.push(start.elapsed().as_secs_f64());
    }
    let due = sent.partition_point(|&time| time < start.elapsed().as_secs_f64() - 1.0);
    drop(recorder);
    let heard = tracks(&sandbox, "heard");
    let [still, walker] = &heard.tracks[..] else { panic!("{:?}", heard.tracks) };
    let (still, walker) = if still.times.len() == 1 { (still, walker) } else { (walker, still) };
    assert!(still.positions[0].distance(Vec2::new(5.0, 9.0)) < 0.01);
    assert!(
        walker.positions[0].x < 10.0 && walker.positions.last().unwrap().x > due as f64 - 1.001
    );
}
