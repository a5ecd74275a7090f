use drillmaster_runtime::*;

/// `work(n)` runs for `n` ticks, `note(n)` succeeds at once, and both go into the log.
#[derive(Clone, Default)]
pub(crate) struct Log {
    pub(crate) level: f64,
    pub(crate) lines: Vec<String>,
}

impl Log {
    pub(crate) fn take(&mut self) -> String {
        std::mem::take(&mut self.lines).join(", ")
    }
}

impl Host for Log {
    fn observe(&mut self, _: EntityId, _: ObservationId, _: &[f64]) -> f64 {
        self.level
    }

    fn act(&mut self, entity: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        if call.starting {
            let action = ["work", "note"][usize::from(id.0)];
            self.lines.push(format!("{entity} {action} {}", arguments[0]));
        }
        *call.memory += 1.0;
        if id.0 == 0 && *call.memory <= arguments[0] { Status::Running } else { Status::Success }
    }

    fn pose(&mut self, entity: EntityId) -> Option<debug::Pose> {
        Some(debug::Pose { x: entity.into(), y: 0.0, z: 0.0, heading: 90.0 })
    }

    fn halt(&mut self, entity: EntityId, _: ActionId) {
        self.lines.push(format!("{entity} halt"));
    }
}

pub(crate) fn vocabulary() -> Vocabulary {
    let mut words = Vocabulary::new();
    words.declare_observation("level: number").unwrap();
    words.declare_action("work(ticks: number = 1000)").unwrap();
    words.declare_action("note(value: number)").unwrap();
    words
}

/// A runtime with `text` loaded as `a`, and an entity on each of these sides, numbered from 1.
pub(crate) fn runtime(text: &str, sides: &[u32]) -> Runtime {
    let mut runtime = Runtime::new(vocabulary(), 1);
    runtime.load("a", &format!("drill 1\n{text}"), None).unwrap_or_else(|error| panic!("{error}"));
    for (id, &side) in (1..).map(EntityId).zip(sides) {
        runtime.add(Entity::new(id, "a").group("side", side)).unwrap();
    }
    runtime
}

/// One tick, a second after the last, and what it logged.
pub(crate) fn tick(runtime: &mut Runtime) -> String {
    let mut log = Log::default();
    runtime.tick(runtime.now() + 1.0, &mut log);
    log.take()
}
