//! Three ways to run one tree for every entity.

use std::marker::PhantomData;

use bonsai_bt::{BT, Event, UpdateArgs};
use drillmaster::runtime::{
    self, ActionId, Behavior, Call, Dimension, GroupHost, Host, ObservationId, Parameter, States,
    Status, Type, Vocabulary, Word,
};

use crate::trees::{Shape, Tree};
use crate::world::{Action, ENTITIES, Test, World};

pub(crate) trait Engine {
    /// Ticks every entity once.
    fn tick(&mut self, world: &mut World);

    fn bytes_per_entity(&self) -> usize;
}

pub(crate) struct Drillmaster {
    behavior: Behavior,
    states: States,
}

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
        let target = || Parameter::new("target", Type::entity()).default("target");
        let word = |name: &str, first: &str, dimension: Dimension| {
            Word::new(name).parameter(Parameter::new(first, dimension.into())).parameter(target())
        };
        let mut vocabulary = Vocabulary::new();
        for (name, dimension) in MEASURES {
            vocabulary.observation(Word::new(name).parameter(target()), dimension.into());
        }
        vocabulary.observation(word("is_within", "range", Dimension::LENGTH), Type::Bool);
        vocabulary.observation(word("is_approaching", "angle", Dimension::ANGLE), Type::Bool);
        for name in ACTIONS {
            vocabulary.action(word(name, "pace", Dimension::SPEED));
        }
        let text = format!("drill 1\ntree benchmark(target: entity) {{ {} }}", source(shape));
        let behavior = runtime::load("benchmark.drill", &text, None, &vocabulary);
        let behavior = behavior.unwrap_or_else(|error| panic!("{error}"));
        Self { states: behavior.new_states(ENTITIES), behavior }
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

struct Crowd<'a> {
    world: &'a mut World,
    entity: usize,
}

impl Host for Crowd<'_> {
    fn now(&self) -> f64 {
        0.0
    }

    #[inline]
    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        let inputs = self.world.inputs(self.entity);
        match id {
            IS_WITHIN => Test::IsWithin(arguments[0]).holds(inputs).into(),
            IS_APPROACHING => Test::IsApproaching(arguments[0]).holds(inputs).into(),
            ObservationId(measure) => inputs[usize::from(measure)],
        }
    }

    #[inline]
    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        if self.world.act(id.0, arguments[0], call.starting) {
            Status::Running
        } else {
            Status::Success
        }
    }

    fn halt(&mut self, _: ActionId) {}
}

impl GroupHost for Crowd<'_> {
    #[inline]
    fn select(&mut self, entity: usize) {
        self.entity = entity;
    }
}

impl Engine for Drillmaster {
    fn tick(&mut self, world: &mut World) {
        self.behavior.tick_all(&mut self.states, &mut Crowd { world, entity: 0 });
    }

    fn bytes_per_entity(&self) -> usize {
        self.behavior.state_size()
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
