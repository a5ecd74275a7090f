use std::time::Duration;

use drillmaster_runtime::debug::{Debugger, Pose};
use drillmaster_runtime::{
    ActionId, Call, Entity, EntityId, Host, ObservationId, Runtime, Status, Vocabulary,
};
use serde_json::json;

use super::{Tab, place, stack, with_field};

const PACING: &str = "drill 1
network pace(far: m = 5 m) {
  state out { walk  when position >= far goto rest }
  state rest { stand  when position < far goto out }
}";

/// One entity on a line, which walks a meter with each tick.
struct Line {
    walk: ActionId,
    meters: f64,
}

impl Host for Line {
    fn observe(&mut self, _: EntityId, _: ObservationId, _: &[f64]) -> f64 {
        self.meters
    }

    fn act(&mut self, _: EntityId, id: ActionId, _: &[f64], _: Call<'_>) -> Status {
        self.meters += f64::from(id == self.walk);
        Status::Running
    }

    fn halt(&mut self, _: EntityId, _: ActionId) {}

    fn pose(&mut self, _: EntityId) -> Option<Pose> {
        Some(Pose { x: self.meters, ..Pose::default() })
    }
}

#[test]
fn a_host_is_stopped_inspected_and_edited() {
    let (sandbox, studio) = with_field();
    sandbox.write("project/pace.drill", PACING);
    let mut words = Vocabulary::new();
    words.declare_observation("position: m").unwrap();
    words.declare_action("stand").unwrap();
    let mut line = Line { walk: words.declare_action("walk").unwrap(), meters: 0.0 };
    let (mut runtime, mut debugger) = (Runtime::new(words, 1), Debugger::open(0, None).unwrap());
    runtime.load("assets/pace.drill", PACING, None).unwrap();
    runtime.add(Entity::new(EntityId(4), "assets/pace.drill").named("A")).unwrap();
    debugger.pause();
    let (tab, address) = (Tab { studio: &studio, path: "" }, debugger.address());
    let debug = || {
        tab.refuses("attach", json!({ "address": format!("{address}x") }), "token");
        tab.call("attach", json!({ "address": address }));
        let start = PACING.find("state rest");
        tab.call(
            "breakpoint",
            json!({ "set": { "file": "pace.drill", "start": start, "isEnabled": true } }),
        );
        let stops_at = |meters: f64| {
            tab.call("control", json!({ "playing": true }));
            let stopped = tab.until("A", |it| it["isPlaying"] == false);
            assert_eq!(stopped["standing"]["stop"], json!({ "breakpoint": 1, "entity": "A" }));
            assert_eq!(
                (stack(&stopped), place(&stopped, "A")),
                (vec!["rest", "stand"], Some([meters, 0.0]))
            );
        };
        stops_at(5.0);
        let edited = PACING.replace("5 m", "12 m");
        tab.call("edit", json!({ "unsaved": { "pace.drill": edited } }));
        assert_eq!(tab.frame("A")["subject"]["behavior"]["text"], edited);
        stops_at(12.0);
        tab.act("set", "A", json!({ "name": "far", "value": "20 m" }));
        stops_at(20.0);
    };
    std::thread::scope(|scope| {
        let debugging = scope.spawn(debug);
        while !debugging.is_finished() {
            if debugger.poll(&mut runtime, &mut line) {
                runtime.tick(runtime.now() + 1.0, &mut line);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    drop(debugger);
    tab.until("A", |it| {
        it["standing"]["problem"].as_str().is_some_and(|it| it.contains("has ended"))
    });
}
