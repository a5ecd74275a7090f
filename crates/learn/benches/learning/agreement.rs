//! How often a learned behavior, shown a true run, commands what the hidden one did.

use std::collections::BTreeMap;

use drillmaster_behavior::{ActionId, Call, Host, NodeId, ObservationId, Status};
use drillmaster_world::{
    Agent, Command, Drill, EntityHost, EntityId, EntityState, Motion, Vec2, World, WorldError,
};

pub(crate) const SUBJECT: EntityId = EntityId(0);
pub(crate) const TARGET: EntityId = EntityId(1);

/// The true states of both, one a second.
pub(crate) struct Run {
    pub(crate) subject: Vec<EntityState>,
    pub(crate) target: Vec<Vec2>,
}

/// One second of a run, as a world.
pub(crate) struct Scene<'a> {
    run: &'a Run,
    tick: usize,
    pub(crate) command: Command,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(run: &'a Run, tick: usize, command: Command) -> Self {
        Self { run, tick, command }
    }
}

impl World for Scene<'_> {
    fn time(&self) -> f64 {
        self.tick as f64
    }

    fn state(&self, _: EntityId) -> EntityState {
        self.run.subject[self.tick]
    }

    fn motion(&self, _: EntityId, entity: EntityId) -> Option<Motion> {
        let at = |tick: usize| {
            if entity == TARGET { self.run.target[tick] } else { self.run.subject[tick].position }
        };
        Some(Motion::between(at(self.tick.saturating_sub(1)), at(self.tick), 1.0))
    }

    fn command(&mut self, _: EntityId, command: Command) {
        self.command = command;
    }

    fn step(&mut self) -> Result<(), WorldError> {
        Err(WorldError("a scene is one moment".into()))
    }
}

/// A command, without where the target happened to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Wait,
    Turn,
    /// Meters per second toward the target; negative away from it.
    Move(f64),
}

pub(crate) struct Decision {
    pub(crate) order: Order,
    /// If an action started at this tick: its node, and how many observations led to it, which
    /// tells apart the several conditions that can lead to one action.
    pub(crate) branch: Option<(NodeId, usize)>,
}

/// What `drill` commands at each second of a run that it cannot change.
pub(crate) fn decisions(drill: &Drill, run: &Run) -> Vec<Decision> {
    let Agent { body, mut state, mut trail_place, .. } =
        Agent::new(drill, SUBJECT, "", Some(TARGET));
    let mut command = Command::Stop;
    let decide = |tick: usize| {
        let mut scene = Scene::new(run, tick, command);
        let host = EntityHost {
            world: &mut scene,
            entity: SUBJECT,
            body: &body,
            trail_place: &mut trail_place,
            log: None,
        };
        let mut counting = Counting { host, observations: 0, branch: None };
        drill.behavior().tick(&mut state, &mut counting);
        let branch = counting.branch;
        command = scene.command;
        let order = match command {
            Command::Face(_) => Order::Turn,
            Command::GoTo { speed, .. } if speed > 0.0 => Order::Move(speed),
            Command::Go { speed, .. } if speed > 0.0 => Order::Move(-speed),
            _ => Order::Wait,
        };
        Decision { order, branch }
    };
    (0..run.subject.len() - 1).map(decide).collect()
}

struct Counting<H> {
    host: H,
    observations: usize,
    branch: Option<(NodeId, usize)>,
}

impl<H: Host> Host for Counting<H> {
    fn now(&self) -> f64 {
        self.host.now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        self.observations += 1;
        self.host.observe(id, arguments)
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.branch = call.starting.then_some((call.node, self.observations));
        self.host.act(id, arguments, call)
    }

    fn halt(&mut self, id: ActionId) {
        self.host.halt(id);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Agreement {
    pub(crate) overall: f64,
    /// The least on any branch of the hidden tree that has 2% of its decisions.
    pub(crate) worst_branch: f64,
}

impl Agreement {
    pub(crate) fn measure(
        hidden: &Drill,
        learned: &Drill,
        runs: &[Run],
        has_heading: bool,
    ) -> Self {
        let agrees = |own: Order, other: Order| match (own, other) {
            (Order::Move(own), Order::Move(other)) => (own - other).abs() <= 0.05 * own.abs(),
            (Order::Wait, Order::Turn) | (Order::Turn, Order::Wait) => !has_heading,
            _ => own == other,
        };
        let mut branches: BTreeMap<_, (f64, f64)> = BTreeMap::new();
        for (own, other) in runs
            .iter()
            .flat_map(|run| decisions(hidden, run).into_iter().zip(decisions(learned, run)))
        {
            if let Some(branch) = own.branch {
                let (agreed, all) = branches.entry(branch).or_default();
                *agreed += f64::from(agrees(own.order, other.order));
                *all += 1.0;
            }
        }
        let (agreed, all) =
            branches.values().fold((0.0, 0.0), |sum, branch| (sum.0 + branch.0, sum.1 + branch.1));
        let active = branches.values().filter(|branch| branch.1 >= 0.02 * all);
        Self {
            overall: agreed / all,
            worst_branch: active.map(|branch| branch.0 / branch.1).fold(1.0, f64::min),
        }
    }

    pub(crate) fn reaches(self, level: f64) -> bool {
        self.overall >= level && self.worst_branch >= 0.8
    }
}
