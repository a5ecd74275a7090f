//! A host with words of its own, for the stored state of the runtime.

use drillmaster::runtime::{
    ActionId, Call, EntityId, Host, ObservationId, Runtime, Status, Vocabulary,
};

pub(crate) fn runtime() -> Runtime {
    let mut words = Vocabulary::new();
    words.declare_observation("level: number").unwrap();
    words.declare_action("work(ticks: number)").unwrap();
    Runtime::new(words, 1)
}

/// Ticks once a second, and tells which entity started how long a piece of work.
pub(crate) fn go_on(runtime: &mut Runtime, ticks: usize) -> String {
    let mut log = Log::default();
    for _ in 0..ticks {
        log.level = runtime.now();
        runtime.tick(runtime.now() + 1.0, &mut log);
    }
    log.started.join(" ")
}

#[derive(Default)]
struct Log {
    level: f64,
    started: Vec<String>,
}

impl Host for Log {
    fn observe(&mut self, _: EntityId, _: ObservationId, _: &[f64]) -> f64 {
        self.level
    }

    fn act(&mut self, entity: EntityId, _: ActionId, ticks: &[f64], call: Call<'_>) -> Status {
        if call.starting {
            self.started.push(format!("{entity}:{}", ticks[0]));
        }
        *call.memory += 1.0;
        if *call.memory <= ticks[0] { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, _: EntityId, _: ActionId) {}
}
