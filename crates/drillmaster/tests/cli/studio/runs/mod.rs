//! Running and debugging through the `runs` service.

mod debugging;
mod exercises;
mod hosts;
mod keeping;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Studio;
use crate::sandbox::Sandbox;

const PATROL: &str = "drill 1
network patrol(target: entity, gap: m = 10 m) {
  state walk {
    repeat { move_to_target }
    when is_within(gap) interrupt watch
  }
  state watch {
    repeat { turn_to_target }
    when not is_within(gap) succeed
  }
}
tree flee(target: entity) { move_away(2 m/s) }
";
const FIELD: &str = "scenario = 1
duration = '2 min'
origin = { lat = 60, lon = 11 }
side = { blue = {}, red = {} }
entity = [
  { name = 'A', type = 'soldier', side = 'blue', position = [0, 0], behavior = '../patrol.drill', target = 'T' },
  { name = 'B', type = 'soldier', side = 'blue', position = [50, 0] },
  { name = 'T', side = 'red', position = [0, 40] },
]
";
const SCENARIO: &str = "plans/field.toml";

fn with_field() -> (Sandbox, Studio) {
    let sandbox = Sandbox::new();
    sandbox.write("project/patrol.drill", PATROL);
    sandbox.write("project/plans/field.toml", FIELD);
    let studio = Studio::start(&sandbox);
    (sandbox, studio)
}

/// What one tab of the page would hold.
struct Tab<'a> {
    studio: &'a Studio,
    path: &'a str,
}

impl<'a> Tab<'a> {
    #[track_caller]
    fn open(studio: &'a Studio, path: &'a str) -> Self {
        let tab = Self { studio, path };
        tab.call("open", json!({ "scenarios": [SCENARIO] }));
        tab
    }

    fn try_call(&self, method: &str, mut request: Value) -> Result<Value, String> {
        request["path"] = self.path.into();
        self.studio.try_call(&format!("runs/{method}"), request).map_err(|it| it.1)
    }

    #[track_caller]
    fn call(&self, method: &str, request: Value) -> Value {
        self.try_call(method, request).unwrap_or_else(|refusal| panic!("{method}: {refusal}"))
    }

    #[track_caller]
    fn refuses(&self, method: &str, request: Value, cause: &str) {
        let refusal = self.try_call(method, request).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }

    #[track_caller]
    fn act(&self, act: &str, entity: &str, mut more: Value) {
        (more["act"], more["entity"]) = (act.into(), entity.into());
        self.call("act", more);
    }

    #[track_caller]
    fn go(&self, entity: &str, direction: [f64; 2]) {
        let course = json!({ "Go": { "direction": direction, "speed": 1 } });
        self.act("steer", entity, json!({ "steering": { "course": course, "fires": false } }));
    }

    fn frame(&self, selected: &str) -> Value {
        self.call("frame", json!({ "selected": selected, "scope": "all" }))
    }

    /// The frame with `A` selected, after some steps.
    fn step(&self, steps: i32) -> Value {
        self.call("control", json!({ "steps": steps }));
        self.frame("A")
    }

    fn seek(&self, time: f64) -> Value {
        self.call("control", json!({ "seek": time }));
        self.frame("A")
    }

    #[track_caller]
    fn until(&self, selected: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let frame = self.frame(selected);
            if holds(&frame) {
                return frame;
            }
            assert!(began.elapsed() < Duration::from_secs(60), "it never comes to that: {frame}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

fn place(frame: &Value, name: &str) -> Option<[f64; 2]> {
    let figure = frame["figures"].as_array()?.iter().find(|it| it["name"] == name)?;
    Some([figure["x"].as_f64()?, figure["y"].as_f64()?])
}

fn stack(frame: &Value) -> Vec<&str> {
    let lines = frame["subject"]["inspection"]["stack"].as_array().into_iter().flatten();
    lines.filter(|it| it["note"] == "").filter_map(|it| it["text"].as_str()).collect()
}

/// All of a frame that is about the world at its moment.
fn moment(frame: &Value) -> [&Value; 5] {
    [
        &frame["standing"]["time"],
        &frame["figures"],
        &frame["subject"],
        &frame["rows"],
        &frame["trails"],
    ]
}

fn breakpoint(node: &str, condition: &str) -> Value {
    let start = PATROL.find(node).filter(|_| !node.is_empty());
    json!({ "set": { "file": "patrol.drill", "start": start, "condition": condition, "isEnabled": true } })
}
