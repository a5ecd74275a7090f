//! A network and a reasoner through the public runtime, beside the same decisions in plain Rust.

use drillmaster::runtime::{
    ActionId, Call, Entity, EntityId, Host, ObservationId, Runtime, Status, Vocabulary,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Row, Target, cpu_seconds, medians};

const ENTITIES: usize = 10_000;
const TICKS: usize = 40;

const NETWORK: &str = "network guard {
  state patrol { act(1)  when threat > 0.9 goto fight  when threat > 0.6 goto search }
  state search { act(2)  when threat > 0.7 and ammunition > 0.1 goto fight  when threat < 0.2 goto patrol }
  state fight { act(3)  when health < 0.2 or ammunition < 0.1 goto hide  when threat < 0.2 goto search }
  state hide { act(4)  when health > 0.7 goto patrol }
}";

const REASONER: &str = "tree guard {
  reasoner {
    option(ramp(threat, 0.25, 0.75) * health * ammunition) { act(1) }
    option(threat * (1 - health)) { act(2) }
    option(0.5 - ammunition, when: threat < 0.5) { act(3) }
    option(0.125) { act(4) }
  }
}";

/// Threat, health and ammunition.
type Inputs = [f64; 3];

fn network(state: &mut u8, [threat, health, ammunition]: Inputs) -> u8 {
    *state = match *state {
        // The first state runs once before its transitions are tried.
        0 => 1,
        1 if threat > 0.9 => 3,
        1 if threat > 0.6 => 2,
        2 if threat > 0.7 && ammunition > 0.1 => 3,
        2 if threat < 0.2 => 1,
        3 if health < 0.2 || ammunition < 0.1 => 4,
        3 if threat < 0.2 => 2,
        4 if health > 0.7 => 1,
        same => same,
    };
    *state
}

fn reasoner(_: &mut u8, [threat, health, ammunition]: Inputs) -> u8 {
    let scores = [
        ((threat - 0.25) / 0.5).clamp(0.0, 1.0) * health * ammunition,
        threat * (1.0 - health),
        if threat < 0.5 { 0.5 - ammunition } else { 0.0 },
        0.125,
    ];
    1 + (1..4).fold(0, |best, next| if scores[next] > scores[best] { next } else { best }) as u8
}

/// Random inputs, which the entities read from another offset on each tick.
pub(crate) struct Crowd {
    rows: Vec<Inputs>,
    offset: usize,
    /// What every action answers.
    status: Status,
    checksum: u64,
}

impl Crowd {
    pub(crate) fn new(entities: usize, status: Status) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let rows = (0..2 * entities).map(|_| random.random()).collect();
        Self { rows, offset: 0, status, checksum: 0 }
    }

    pub(crate) fn advance(&mut self) {
        self.offset = (self.offset + 3571) % (self.rows.len() / 2);
    }

    #[inline]
    fn note(&mut self, action: u64) {
        self.checksum = (self.checksum.rotate_left(5) ^ action).wrapping_mul(0x517c_c1b7_2722_0a95);
    }
}

impl Host for Crowd {
    #[inline]
    fn observe(&mut self, entity: EntityId, id: ObservationId, _: &[f64]) -> f64 {
        self.rows[self.offset + entity.0 as usize][usize::from(id.0)]
    }

    #[inline]
    fn act(&mut self, _: EntityId, _: ActionId, arguments: &[f64], _: Call<'_>) -> Status {
        self.note(arguments[0] as u64);
        self.status
    }

    fn halt(&mut self, _: EntityId, _: ActionId) {}
}

pub(crate) fn runtime(behavior: &str, entities: usize) -> Runtime {
    let mut words = Vocabulary::new();
    for name in ["threat", "health", "ammunition"] {
        words.declare_observation(&format!("{name}(): number")).unwrap();
    }
    words.declare_action("act(which: number)").unwrap();
    let mut runtime = Runtime::new(words, 0);
    runtime
        .load("a.drill", &format!("drill 1\n{behavior}"), None)
        .unwrap_or_else(|it| panic!("{it}"));
    (0..entities as u32).for_each(|id| runtime.add(Entity::new(EntityId(id), "a.drill")).unwrap());
    runtime
}

pub(crate) fn measure() -> Vec<Row> {
    // A state's action goes on until a transition, and the reasoner chooses anew on every tick.
    vec![
        compare("A network of 4 states", NETWORK, Status::Running, network),
        compare("A reasoner of 4 options", REASONER, Status::Success, reasoner),
    ]
}

fn compare(name: &str, text: &str, status: Status, decide: impl Fn(&mut u8, Inputs) -> u8) -> Row {
    let (mut runtime, mut states) = (runtime(text, ENTITIES), vec![0; ENTITIES]);
    let [mut first, mut second] = [(); 2].map(|()| Crowd::new(ENTITIES, status));
    let mut ours = || {
        runtime.tick(0.0, &mut first);
        first.advance();
    };
    let mut by_hand = || {
        for (entity, state) in states.iter_mut().enumerate() {
            let action = decide(state, second.rows[second.offset + entity]);
            second.note(action.into());
        }
        second.advance();
    };
    let [ours, by_hand] =
        medians([&mut || cpu_seconds(|| (0..TICKS).for_each(|_| ours())), &mut || {
            cpu_seconds(|| (0..TICKS).for_each(|_| by_hand()))
        }])
        .map(|seconds| seconds * 1e9 / (TICKS * ENTITIES) as f64);
    assert_eq!(first.checksum, second.checksum, "{name} must act as the Rust does");
    Row {
        work: format!("{name}: our time / hand-written Rust's"),
        ratio: ours / by_hand,
        target: Target::AtMost(10.0),
        amounts: format!("{ours:.1} and {by_hand:.1} ns a tick"),
    }
}
