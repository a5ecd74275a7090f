//! The moments of a run that can be gone back to.
//!
//! Some are kept as forks. The others are reached by stepping on from the fork before them, which
//! gives the very same state. So that this needs no file, each act but steering gets a fork.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_sim::Simulation;
use drillmaster_world::{EntityId, World};

use super::acts::Act;
use super::log::Log;
use super::sources::Sources;

/// Bytes of the forks of one run. Past that, every other one is dropped.
const MOST_BYTES: usize = 256 << 20;
/// Steps between forks to begin with, where the moments between can be worked out.
const INTERVAL: u64 = 16;
/// Points in the trail of a whole run.
const TRAIL_POINTS: u64 = 1500;

/// A world, and what it runs.
#[derive(Clone)]
pub(super) struct Stage {
    pub(super) world: Simulation,
    pub(super) sources: Arc<Sources>,
}

impl Stage {
    pub(super) fn fork(&mut self) -> Self {
        Self { world: self.world.fork(), sources: self.sources.clone() }
    }

    pub(super) fn apply(&mut self, act: &Act) -> crate::Result<()> {
        act.apply(&mut self.world, &mut self.sources)
    }
}

pub(super) struct Timeline {
    /// The latest moment. Only it has the recording.
    pub(super) head: Stage,
    /// The moment shown, if it is another.
    earlier: Option<Stage>,
    /// False in an exercise, whose moments cannot be worked out again.
    is_repeatable: bool,
    /// By step, after all acts of that step; and whether there was one.
    forks: BTreeMap<u64, (Stage, bool)>,
    interval: u64,
    bytes: usize,
    /// Each after its step.
    pub(super) acts: Vec<(u64, Act)>,
    pub(super) log: Log,
    /// Where all were, by entity, at every `trail_period`th step.
    places: Vec<Vec<Option<[f32; 2]>>>,
    trail_period: u64,
}

impl Timeline {
    pub(super) fn new(head: Stage, is_repeatable: bool) -> Self {
        let scenario = head.world.scenario();
        let each_half_second = (0.5 / scenario.step()).ceil() as u64;
        let mut timeline = Self {
            trail_period: (scenario.steps() / TRAIL_POINTS)
                .clamp(each_half_second, 4 * each_half_second),
            head,
            earlier: None,
            is_repeatable,
            forks: BTreeMap::new(),
            interval: if is_repeatable { INTERVAL } else { 1 },
            bytes: 0,
            acts: Vec::new(),
            log: Log::default(),
            places: Vec::new(),
        };
        timeline.note(timeline.head.world.events_since(0));
        timeline
    }

    pub(super) fn shown(&self) -> &Stage {
        self.earlier.as_ref().unwrap_or(&self.head)
    }

    pub(super) fn shown_mut(&mut self) -> &mut Stage {
        self.earlier.as_mut().unwrap_or(&mut self.head)
    }

    pub(super) fn shows_head(&self) -> bool {
        self.earlier.is_none()
    }

    /// Keeps showing this moment, while an exercise goes on.
    pub(super) fn hold(&mut self) {
        if self.earlier.is_none() {
            self.earlier = Some(self.head.fork());
        }
    }

    /// Shows the next moment. Returns false if there is none.
    pub(super) fn advance(&mut self) -> bool {
        let latest = self.head.world.steps();
        match &mut self.earlier {
            Some(stage) if stage.world.steps() + 1 >= latest => self.earlier = None,
            Some(stage) => {
                let next = stage.world.steps() + 1;
                let fork = self.forks.range(next..).next();
                match fork.filter(|it| *it.0 == next || !self.is_repeatable) {
                    Some((_, (fork, _))) => *stage = fork.clone(),
                    None if self.is_repeatable => repeat_step(stage, &self.acts),
                    None => self.earlier = None,
                }
            }
            None if !self.is_repeatable || self.head.world.has_ended() => return false,
            None => {
                self.head.world.advance();
                self.note(self.head.world.events_since(self.log.events().len()));
            }
        }
        true
    }

    /// Takes the present state of an exercise's own world as the head.
    pub(super) fn follow(&mut self, world: &mut Simulation, sources: &Arc<Sources>) {
        self.head = Stage { world: world.fork(), sources: sources.clone() };
        self.note(world.events_since(self.log.events().len()));
    }

    pub(super) fn seek(&mut self, step: u64) {
        if step >= self.head.world.steps() {
            self.earlier = None;
            return;
        }
        let Some((&at, (fork, _))) = self.forks.range(..=step).next_back() else { return };
        let is_nearer = |it: &Stage| (at..=step).contains(&it.world.steps());
        let mut stage = self.earlier.take().filter(is_nearer).unwrap_or_else(|| fork.clone());
        while self.is_repeatable && stage.world.steps() < step {
            repeat_step(&mut stage, &self.acts);
        }
        self.earlier = Some(stage);
    }

    /// Makes the moment shown the latest, and forgets what came after it.
    pub(super) fn branch(&mut self) {
        let Some(Stage { world, sources }) = self.earlier.take() else { return };
        let step = world.steps();
        self.head.world.rewind_to(world);
        self.head.sources = sources;
        self.forks.retain(|&at, _| at <= step);
        self.acts.retain(|it| it.0 <= step);
        self.log.truncate(self.head.world.event_count());
        self.places.truncate((step / self.trail_period) as usize + 1);
    }

    /// Does an act at the moment shown, or in an exercise at the latest. One that is refused
    /// leaves the later moments as they are.
    pub(super) fn act(&mut self, act: Act) -> crate::Result<()> {
        if !self.is_repeatable {
            self.head.apply(&act)?;
            self.earlier = None;
            return Ok(());
        }
        self.earlier.clone().iter_mut().try_for_each(|trial| trial.apply(&act))?;
        self.branch();
        self.head.apply(&act)?;
        let step = self.head.world.steps();
        self.log.extend(self.head.world.events_since(self.log.events().len()));
        if let Act::Steer { entity, .. } = &act {
            let is_same = |it: &mut (u64, Act)| {
                it.0 == step && matches!(&it.1, Act::Steer { entity: other, .. } if other == entity)
            };
            self.acts.pop_if(is_same);
            self.forks.get_mut(&step).map_or(Ok(()), |fork| fork.0.apply(&act))?;
        } else {
            self.keep(true);
        }
        self.acts.push((step, act));
        Ok(())
    }

    pub(super) fn trail(&self, id: EntityId, seconds: f64) -> Vec<[f32; 2]> {
        let world = &self.shown().world;
        let count = ((world.steps() / self.trail_period) as usize + 1).min(self.places.len());
        let wanted = (seconds / world.scenario().step() / self.trail_period as f64) as usize;
        let places = &self.places[count.saturating_sub(wanted)..count];
        let every = places.len().div_ceil(TRAIL_POINTS as usize).max(1);
        let mut points: Vec<_> =
            places.iter().step_by(every).filter_map(|all| *all.get(id.0 as usize)?).collect();
        points.dedup();
        points
    }

    /// Keeps what is wanted later of a new head.
    fn note(&mut self, events: Vec<drillmaster_world::Event>) {
        self.log.extend(events);
        let world = &self.head.world;
        let step = world.steps();
        if self.places.len() as u64 * self.trail_period <= step {
            let ids = (0..).map(EntityId).zip(world.scenario().identities()).map(|it| it.0);
            let place = |id| Some(world.state(id).position).filter(|_| world.is_present(id));
            self.places
                .push(ids.map(|id| place(id).map(|at| [at.x as f32, at.y as f32])).collect());
        }
        if step.is_multiple_of(self.interval) {
            self.keep(false);
        }
    }

    fn keep(&mut self, follows_act: bool) {
        self.bytes += self.head.world.fork_size();
        self.forks.insert(self.head.world.steps(), (self.head.fork(), follows_act));
        if self.bytes > MOST_BYTES {
            let size = |forks: &BTreeMap<u64, (Stage, bool)>| -> usize {
                forks.values().filter(|it| !it.1).map(|it| it.0.world.fork_size()).sum()
            };
            if size(&self.forks) > MOST_BYTES / 2 {
                self.interval = self.interval.saturating_mul(2);
                self.forks.retain(|at, fork| fork.1 || at.is_multiple_of(self.interval));
            }
            self.bytes = size(&self.forks);
        }
    }
}

/// Takes a step that the head has taken, to a moment that has no act but steering.
fn repeat_step(stage: &mut Stage, acts: &[(u64, Act)]) {
    stage.world.advance();
    let step = stage.world.steps();
    for (_, act) in
        acts[acts.partition_point(|it| it.0 < step)..].iter().take_while(|it| it.0 == step)
    {
        // It names an entity that was there the first time.
        _ = stage.apply(act);
    }
}
