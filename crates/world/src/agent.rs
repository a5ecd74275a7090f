//! The loop that ticks behaviors in a world.

use drillmaster_behavior::{Behavior, State, Status};

use crate::{Activity, Body, Drill, EntityHost, EntityId, World};

/// An entity under the control of a behavior: all that the behavior remembers about it.
#[derive(Clone, Debug)]
pub struct Agent {
    /// The entity.
    pub entity: EntityId,
    /// How it moves and how often it decides.
    pub body: Body,
    /// The behavior's parameters, variables and running action.
    pub state: State,
    /// How far it has come along the trail of the entity that it follows.
    pub trail_place: Option<(EntityId, usize)>,
}

impl Agent {
    /// Starts `drill` on an entity, with the values that it has for an individual called `name`.
    pub fn new(drill: &Drill, entity: EntityId, name: &str, target: Option<EntityId>) -> Self {
        let behavior = drill.behavior();
        let mut state = behavior.new_state();
        for &(parameter, value) in drill.arguments_of(name) {
            behavior.set_parameter(&mut state, parameter, value);
        }
        if let Some(parameter) = drill.target_parameter() {
            behavior.set_parameter(&mut state, parameter, target.map_or(f64::NAN, EntityId::value));
        }
        let mut agent = Self { entity, body: drill.body_of(name), state, trail_place: None };
        agent.seed(behavior, 0, name);
        agent
    }

    /// Derives its random draws from the seed of a run. They depend on its name rather than its
    /// number, so that adding an entity changes no other's luck.
    pub fn seed(&mut self, behavior: &Behavior, seed: u64, name: &str) {
        let add = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        behavior.seed(&mut self.state, seed, name.bytes().fold(0xcbf2_9ce4_8422_2325, add));
    }

    /// Ticks the behavior that this agent was made for.
    #[inline]
    pub fn tick<W: World>(
        &mut self,
        behavior: &Behavior,
        world: &mut W,
        log: Option<&mut Vec<Activity>>,
    ) -> Status {
        let Self { entity, body, state, trail_place } = self;
        behavior.tick(state, &mut EntityHost { world, entity: *entity, body, trail_place, log })
    }

    /// The two things that [`tick`](Self::tick) joins, for a caller that listens in between them.
    pub fn parts<'a, W>(&'a mut self, world: &'a mut W) -> (&'a mut State, EntityHost<'a, W>) {
        let Self { entity, body, state, trail_place } = self;
        (state, EntityHost { world, entity: *entity, body, trail_place, log: None })
    }

    /// Halts whatever the behavior is running.
    pub fn halt<W: World>(
        &mut self,
        behavior: &Behavior,
        world: &mut W,
        log: Option<&mut Vec<Activity>>,
    ) {
        let Self { entity, body, state, trail_place } = self;
        behavior.halt(state, &mut EntityHost { world, entity: *entity, body, trail_place, log });
    }
}
