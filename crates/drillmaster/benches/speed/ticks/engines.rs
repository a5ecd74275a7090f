//! Three ways to run one tree for every entity.

use std::marker::PhantomData;

use bonsai_bt::{BT, Event, UpdateArgs};
use drillmaster::runtime::{
    ActionId, Call, Entity, EntityId, Host, ObservationId, Runtime, Status, Vocabulary,
};
use drillmaster_behavior::Dimension;

use super::trees::{Shape, Tree};
use super::world::{Action, ENTITIES, Test, World};

pub(crate) trait Engine {
    /// Ticks every entity once.
    fn tick(&mut self, world: &mut World);

    fn bytes_per_entity(&self) -> usize;
}

pub(crate) struct Drillmaster(Runtime);

/// In the order of `Measure`.
const MEASURES: [(&str, Dimension); 4] = [
    ("distance", Dimension::LENGTH),
    ("approach_angle", Dimension::ANGLE),
    ("speed", Dimension::SPEED),
    ("target_speed", Dimension::SPEED),
];
/// In the order of `Action`.
const ACTIONS: [&str; 3] = ["turn", "move_toward", "move_away"];
const IS_WITHIN: ObservationId = ObservationId(4);
const IS_APPROACHING: ObservationId = ObservationId(5);

impl Drillmaster {
    pub(crate) fn new(shape: &Shape) -> Self {
        // As in the standard vocabulary, words take the tree's target by default.
        let target = "target: entity = target";
        let mut words = Vocabulary::new();
        let measures = MEASURES.map(|(name, kind)| format!("{name}({target}): {}", kind.unit()));
        let tests = ["is_within(range: m", "is_approaching(angle: deg"];
        for signature in
            measures.into_iter().chain(tests.map(|it| format!("{it}, {target}): bool")))
        {
            words.declare_observation(&signature).unwrap();
        }
        for name in ACTIONS {
            words.declare_action(&format!("{name}(pace: m/s, {target})")).unwrap();
        }
        let text = format!("drill 1\ntree benchmark(target: entity) {{ {} }}", source(shape));
        let mut runtime = Runtime::new(words, 0);
        runtime.load("benchmark.drill", &text, None).unwrap_or_else(|error| panic!("{error}"));
        for id in (0..ENTITIES as u32).map(EntityId) {
            runtime.add(Entity::new(id, "benchmark.drill")).unwrap();
        }
        Self(runtime)
    }
}

fn source(shape: &Shape) -> String {
    let list = |children: &[Shape]| children.iter().map(source).collect::<Vec<_>>().join("\n");
    let compare = |(name, dimension): (&str, Dimension), operator, bound| {
        format!("{name} {operator} {bound} {}", dimension.unit())
    };
    match *shape {
        Shape::Sequence(ref children) => format!("sequence {{ {} }}", list(children)),
        Shape::Selector(ref children) => format!("selector {{ {} }}", list(children)),
        Shape::Test(Test::Below(measure, bound)) => compare(MEASURES[measure as usize], '<', bound),
        Shape::Test(Test::Above(measure, bound)) => compare(MEASURES[measure as usize], '>', bound),
        Shape::Test(Test::IsWithin(range)) => format!("is_within({range} m)"),
        Shape::Test(Test::IsApproaching(angle)) => format!("is_approaching({angle} deg)"),
        Shape::Act(action, pace) => format!("{}({pace} m/s)", ACTIONS[action as usize]),
    }
}

struct Crowd<'a>(&'a mut World);

impl Host for Crowd<'_> {
    #[inline]
    fn observe(&mut self, entity: EntityId, id: ObservationId, arguments: &[f64]) -> f64 {
        let inputs = self.0.inputs(entity.0 as usize);
        match id {
            IS_WITHIN => Test::IsWithin(arguments[0]).holds(inputs).into(),
            IS_APPROACHING => Test::IsApproaching(arguments[0]).holds(inputs).into(),
            ObservationId(measure) => inputs[usize::from(measure)],
        }
    }

    #[inline]
    fn act(&mut self, _: EntityId, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        let is_running = self.0.act(id.0, arguments[0], call.starting);
        if is_running { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, _: EntityId, _: ActionId) {}
}

impl Engine for Drillmaster {
    fn tick(&mut self, world: &mut World) {
        self.0.tick(0.0, &mut Crowd(world));
    }

    fn bytes_per_entity(&self) -> usize {
        self.0.behaviors().map(|behavior| behavior.state_size()).sum()
    }
}

#[derive(Clone, Copy)]
enum Leaf {
    Test(Test),
    Act(Action, f64),
}

/// Each entity's blackboard says whether its action is running.
pub(crate) struct Bonsai {
    entities: Vec<BT<Leaf, bool>>,
    nodes: usize,
}

impl Bonsai {
    pub(crate) fn new(shape: &Shape) -> Self {
        fn convert(shape: &Shape) -> bonsai_bt::Behavior<Leaf> {
            match *shape {
                Shape::Sequence(ref children) => {
                    bonsai_bt::Sequence(children.iter().map(convert).collect())
                }
                Shape::Selector(ref children) => {
                    bonsai_bt::Select(children.iter().map(convert).collect())
                }
                Shape::Test(test) => bonsai_bt::Action(Leaf::Test(test)),
                Shape::Act(action, pace) => bonsai_bt::Action(Leaf::Act(action, pace)),
            }
        }
        Self { entities: vec![BT::new(convert(shape), false); ENTITIES], nodes: shape.size() }
    }
}

impl Engine for Bonsai {
    fn tick(&mut self, world: &mut World) {
        use bonsai_bt::{Failure, Running, Success};
        let event: Event = UpdateArgs { dt: 0.1 }.into();
        for (entity, tree) in self.entities.iter_mut().enumerate() {
            tree.tick(&event, &mut |leaf, is_running| {
                let status = match *leaf.action {
                    Leaf::Test(test) if test.holds(world.inputs(entity)) => Success,
                    Leaf::Test(_) => Failure,
                    Leaf::Act(action, pace) => {
                        *is_running = world.act(action as u16, pace, !*is_running);
                        if *is_running { Running } else { Success }
                    }
                };
                (status, leaf.dt)
            });
            if tree.is_finished() {
                tree.reset_bt();
            }
        }
    }

    /// A lower bound: the entity's own copy of the tree, without its running state.
    fn bytes_per_entity(&self) -> usize {
        size_of::<BT<Leaf, bool>>() + (self.nodes - 1) * size_of::<bonsai_bt::Behavior<Leaf>>()
    }
}

pub(crate) struct ByHand<T> {
    running: Vec<Option<(Action, f64)>>,
    tree: PhantomData<T>,
}

impl<T> ByHand<T> {
    pub(crate) fn new() -> Self {
        Self { running: vec![None; ENTITIES], tree: PhantomData }
    }
}

impl<T: Tree> Engine for ByHand<T> {
    fn tick(&mut self, world: &mut World) {
        for (entity, running) in self.running.iter_mut().enumerate() {
            let (action, pace) = running.unwrap_or_else(|| T::choose(world.inputs(entity)));
            *running = world.act(action as u16, pace, running.is_none()).then_some((action, pace));
        }
    }

    fn bytes_per_entity(&self) -> usize {
        size_of_val(&self.running[0])
    }
}
