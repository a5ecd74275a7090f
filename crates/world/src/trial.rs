//! Trying a behavior in the place of a recorded subject.

use drillmaster_behavior::{ActionId, Host, Vocabulary};

use drillmaster_behavior::Boards;

use crate::{
    Activity, Agent, Body, Condition, Drill, EntityHost, EntityId, EntityState, Episode, Pair,
    World, WorldError,
};

/// One run of a behavior as the subject of an episode.
#[derive(Clone, Copy, Debug)]
pub struct Trial<'a> {
    /// The episode, on the ticks of the behavior's body.
    pub episode: &'a Episode,
    /// The behavior and its body.
    pub drill: &'a Drill,
    /// Ticks, in order, at which the subject is put back in its recorded state. The behavior
    /// runs on through them, so it keeps its memory and the beat of its decisions.
    pub restarts: &'a [usize],
}

/// What the subject did in a [`Trial`]. Reusing one saves allocating.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Its state on reaching each tick, before any restart there.
    pub states: Vec<EntityState>,
    /// Its actions, if this is `Some` when the trial starts.
    pub activities: Option<Vec<Activity>>,
    /// Its condition on reaching each tick, if `activities` are kept and the world has conditions.
    pub conditions: Vec<Condition>,
}

/// Values that a world gives a behavior beside its target, each after its index.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// Of its parameters.
    pub parameters: Vec<(usize, f64)>,
    /// Of its blackboard.
    pub variables: Vec<(usize, f64)>,
}

/// Looks at one tick of a recording through the subject's eyes: the tick, a host to ask, and the target.
pub type Visitor<'a> = dyn FnMut(usize, &mut dyn Host, EntityId) + 'a;

/// Something that stages episodes in a [`World`]. This is all that learning knows of one.
pub trait Simulator: Sync {
    /// The words that behaviors may use here.
    fn vocabulary(&self) -> &Vocabulary;

    /// Whether trials may have restarts.
    fn can_restart(&self) -> bool;

    /// Whether the standard words act here as on open ground, so that [`lockstep`](crate::lockstep)
    /// can stand in for trials that use no others.
    fn allows_lock_step(&self) -> bool {
        false
    }

    /// How many runs of a trial a score is the mean of: several where runs do not repeat exactly.
    fn repeats(&self) -> usize {
        1
    }

    /// Whether an action with constant arguments always succeeds here, which makes whatever
    /// follows it in a selector unreachable.
    fn never_fails(&self, _action: ActionId) -> bool {
        false
    }

    /// Conditions of this world that learning should try beside the usual ones.
    fn suggested_leaves(&self) -> &[&str] {
        &[]
    }

    /// Refuses a behavior that names something which this world does not have for the pair.
    fn admit(&self, _drill: &Drill, _pair: &Pair) -> Result<(), WorldError> {
        Ok(())
    }

    /// Runs a trial, usually with [`Cast::conduct`].
    fn simulate(&self, trial: &Trial<'_>, outcome: &mut Outcome) -> Result<(), WorldError>;

    /// Shows `visit` what the subject could observe at each tick of its recorded track, usually
    /// with [`Cast::survey`].
    fn survey(
        &self,
        episode: &Episode,
        body: &Body,
        visit: &mut Visitor<'_>,
    ) -> Result<(), WorldError>;
}

/// Who plays the two parts of an episode, in a world that is at its start and steps by its tick.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// The entity that the behavior controls.
    pub subject: EntityId,
    /// The entity that it reacts to.
    pub target: EntityId,
}

impl Cast {
    /// Ticks the trial's behavior to the end of its episode.
    #[inline]
    pub fn conduct<W: World>(
        self,
        world: &mut W,
        trial: &Trial<'_>,
        outcome: &mut Outcome,
    ) -> Result<(), WorldError> {
        self.conduct_with(world, trial, &Bindings::default(), outcome)
    }

    /// The same, for a behavior that names things of the world.
    #[inline]
    pub fn conduct_with<W: World>(
        self,
        world: &mut W,
        trial: &Trial<'_>,
        bindings: &Bindings,
        outcome: &mut Outcome,
    ) -> Result<(), WorldError> {
        let Trial { episode, drill, mut restarts } = *trial;
        let mut agent =
            Agent::new(drill, self.subject, &episode.pair.subject().name, Some(self.target));
        if let Some(seed) = episode.pair.seed {
            agent.seed(drill.behavior(), seed, &episode.pair.subject().name);
        }
        for &(index, value) in &bindings.parameters {
            drill.behavior().set_parameter(&mut agent.state, index, value);
        }
        for &(index, value) in &bindings.variables {
            drill.behavior().set_variable(&mut agent.state, index, value);
        }
        let mut boards = Boards::new();
        let member =
            boards.join(drill.behavior(), &agent.state, |_| 0).expect("it shares with nobody");
        outcome.states.clear();
        outcome.conditions.clear();
        self.note(world, outcome);
        outcome.activities.iter_mut().for_each(Vec::clear);
        for step in 0..episode.ticks() - 1 {
            if restarts.first() == Some(&step) {
                restarts = &restarts[1..];
                world.restart(self.subject, &episode.subject[..=step])?;
            }
            agent.tick(drill.behavior(), world, outcome.activities.as_mut());
            boards.collect(&member, &mut agent.state);
            boards.deliver(&member, &mut agent.state);
            world.step()?;
            self.note(world, outcome);
        }
        Ok(())
    }

    #[inline]
    fn note(self, world: &impl World, outcome: &mut Outcome) {
        outcome.states.push(world.state(self.subject));
        if outcome.activities.is_some() {
            outcome.conditions.extend(world.condition(self.subject));
        }
    }

    /// Leads the subject along its recorded track.
    pub fn survey<W: World>(
        self,
        world: &mut W,
        episode: &Episode,
        body: &Body,
        visit: &mut Visitor<'_>,
    ) -> Result<(), WorldError> {
        let trail_place = &mut None;
        for step in 0..episode.ticks() - 1 {
            world.restart(self.subject, &episode.subject[..=step])?;
            let mut host = EntityHost { world, entity: self.subject, body, trail_place, log: None };
            visit(step, &mut host, self.target);
            world.step()?;
        }
        Ok(())
    }
}
