//! A run of a scenario whose entities take part in an exercise.

use std::fmt;
use std::sync::Arc;

use drillmaster_link::exercise::{
    Detonation, Enumeration, Exercise, Identifier, Impact, Mapping, Message, Stamped,
};
use drillmaster_sim::{Shot, Simulation};
use drillmaster_world::{EntityId, LocalFrame, Vec2, World};
use serde::Serialize;

use super::ground::Ground;
use super::others::Others;
use super::ours::Ours;
use super::{Counts, ENDED, Settings, counts, failed};
use crate::{Error, Result, Run, Running, Scenario};

/// The most seconds between two looks at the exercise, however long a scenario's steps are.
const LONGEST_WAIT: f64 = 1.0;

/// Steps a run in time with an exercise. The run's own entities are published, and those of the
/// others come and go in its world.
pub(crate) struct Member {
    exercise: Box<dyn Exercise>,
    ground: Ground,
    mapping: Mapping,
    ours: Ours,
    others: Others,
    /// The exercise's time at which the world's present state holds. It goes on during a pause.
    time: f64,
    /// The turns that have been waited since, and how many there are in a step.
    turn: u32,
    turns: u32,
    is_paused: bool,
    is_over: bool,
    /// The others' fire, until the world's next step.
    fire: Vec<Message>,
    summary: ExerciseSummary,
}

/// What passed between a run and its exercise.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct ExerciseSummary {
    /// How many messages we sent.
    pub sent: u64,
    /// How many came.
    pub received: u64,
    /// How many entities of the others took part.
    pub remote_entities: usize,
    /// What was left out, and how often.
    pub left_out: Counts,
}

impl Member {
    /// Starts a run in an exercise whose clock has just started. `origin` is the place on earth of
    /// a scenario that has none.
    pub(crate) fn start(
        exercise: Box<dyn Exercise>,
        scenario: &Scenario,
        settings: Settings,
        origin: Option<LocalFrame>,
        seed: u64,
    ) -> Result<(Self, Running)> {
        let mut scenario = scenario.clone();
        let frame = place(&scenario, origin)?;
        let inner = Arc::make_mut(&mut scenario.0);
        inner.place_on_earth(frame);
        settings.remote.iter().for_each(|&entity| inner.make_remote(entity));
        let mut running = scenario.start(seed);
        running.simulation.join_exercise();
        let turns = (scenario.0.step() / LONGEST_WAIT).ceil() as u32;
        let ground = Ground { scenario, frame };
        let member = Self {
            ours: Ours::new(&ground, &settings)?,
            others: Others::new(&ground, &settings, exercise.timeouts()),
            mapping: settings.mapping,
            is_paused: settings.waits_for_start,
            is_over: false,
            time: 0.0,
            turn: 0,
            fire: Vec::new(),
            summary: ExerciseSummary::default(),
            turns,
            exercise,
            ground,
        };
        Ok((member, running))
    }

    /// Whether the exercise has been ended for good.
    pub(crate) fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether it waits for the exercise to start or go on.
    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Waits for at most a second of the exercise, and then steps the run if that is due.
    pub(crate) fn step(&mut self, running: &mut Running) -> Result<()> {
        let (step, world) = (self.ground.scenario.0.step(), &mut running.simulation);
        self.welcome(world)?;
        let elapsed = step * f64::from(self.turn) / f64::from(self.turns);
        let now = self.time + elapsed;
        self.listen(now)?;
        if self.is_over {
            return Ok(());
        }
        let mut messages = Vec::new();
        if self.turn == 0 {
            // The others are seen where they will be when the step ends.
            self.others.show(now + step, world, &self.ground, &self.mapping);
            messages = self.ours.fire(world, &self.others, &self.ground, &self.mapping);
            self.take_fire(world);
            let glimpses = self.ours.glimpse(world);
            if !self.is_paused {
                world.advance();
            }
            self.ours.update(&glimpses, world, step, &self.ground);
            if self.is_paused {
                self.ours.freeze();
            }
        }
        let states = self.ours.news(now, elapsed);
        self.send(now, states.iter().chain(&messages))?;
        self.turn = (self.turn + 1) % self.turns;
        self.time += if self.turn == 0 { step } else { 0.0 };
        Ok(())
    }

    /// Tells how our entities ended, takes them out of the exercise, and leaves it.
    pub(crate) fn leave(&mut self, running: &mut Running) -> Result<()> {
        let (step, world) = (self.ground.scenario.0.step(), &mut running.simulation);
        let end = self.time + if self.turn == 0 { 0.0 } else { step };
        self.listen(end.min(self.time + LONGEST_WAIT))?;
        let fire = self.ours.fire(world, &self.others, &self.ground, &self.mapping);
        self.ours.update(&self.ours.glimpse(world), world, step, &self.ground);
        self.send(end, fire.iter().chain(&self.ours.farewells()))?;
        for name in self.others.missing() {
            tracing::warn!("`{name}` was left to the others, but no such entity came");
        }
        self.exercise.leave().map_err(failed)
    }

    /// Adds what passed to a run's summary.
    pub(crate) fn sum_up(&self, run: &mut Run) {
        let left_out = counts(&self.exercise.oddities().and(&self.others.oddities));
        let remote_entities = self.others.count();
        run.summary.exercise = Some(ExerciseSummary { remote_entities, left_out, ..self.summary });
        if self.is_over {
            ENDED.clone_into(&mut run.summary.result.outcome);
        }
    }

    /// Makes ours the entities that an instructor has added since the last step.
    fn welcome(&mut self, world: &Simulation) -> Result<()> {
        let numbered = (0..).map(EntityId).zip(world.scenario().identities());
        for (entity, identity) in numbered.skip(self.others.admitted()) {
            self.others.make_room_for(identity.name);
            self.ours.add(entity, identity, &self.mapping)?;
        }
        Ok(())
    }

    fn send<'a>(&mut self, time: f64, messages: impl Iterator<Item = &'a Message>) -> Result<()> {
        for message in messages {
            self.exercise.send(time, message).map_err(failed)?;
            self.summary.sent += 1;
        }
        Ok(())
    }

    fn listen(&mut self, until: f64) -> Result<()> {
        let mut received = Vec::new();
        self.exercise.advance(until, &mut received).map_err(failed)?;
        self.summary.received += received.len() as u64;
        for Stamped { time, message } in received {
            match message {
                Message::Action { .. } => {}
                Message::Entity(report) if self.ours.entity(report.id).is_some() => {
                    self.others.oddities.count("states of others that bear our identifiers");
                }
                // A run that lags behind the wall clock must not reckon the others backward.
                Message::Entity(report) => {
                    self.others.take(time.min(until), report, &self.ground, &self.mapping);
                }
                Message::Left(id) => self.others.part_from(id),
                Message::Fire(_) | Message::Detonation(_) if self.is_paused => {}
                Message::Fire(_) | Message::Detonation(_) => self.fire.push(message),
                Message::Start => {
                    tracing::info!("the exercise was started");
                    self.is_paused = false;
                }
                Message::Stop { is_final } => {
                    tracing::info!(
                        "the exercise was {}",
                        if is_final { "ended" } else { "paused" }
                    );
                    (self.is_paused, self.is_over) = (true, self.is_over || is_final);
                }
            }
        }
        Ok(())
    }

    fn take_fire(&mut self, world: &mut Simulation) {
        let fire = std::mem::take(&mut self.fire);
        let landed = fire.iter().filter_map(|message| match message {
            Message::Detonation(it) => Some((it.shooter, it.target)),
            _ => None,
        });
        let landed: std::collections::BTreeSet<_> = landed.collect();
        for message in &fire {
            match message {
                Message::Fire(fire) => {
                    let shot = self.shot(fire.shooter, fire.target, fire.munition);
                    world.hear_shot(&shot, !landed.contains(&(fire.shooter, fire.target)));
                }
                Message::Detonation(detonation) => {
                    self.landing(detonation, world).inspect(|shot| world.land_remote_round(shot));
                }
                _ => {}
            }
        }
    }

    fn shot(
        &self,
        shooter: Option<Identifier>,
        target: Option<Identifier>,
        munition: Enumeration,
    ) -> Shot {
        Shot {
            by: shooter.and_then(|id| self.others.entity(id)),
            target: target.and_then(|id| self.ours.entity(id).or(self.others.entity(id))),
            weapon: self.mapping.weapon(munition).map(str::to_owned),
            point: Vec2::ZERO,
        }
    }

    /// Where a round comes down, and whom it strikes. The shooter's word on a hit or a miss is
    /// taken. Where it gives none, or names no victim, the place decides.
    fn landing(&self, detonation: &Detonation, world: &Simulation) -> Option<Shot> {
        let shot = self.shot(detonation.shooter, detonation.target, detonation.munition);
        let of_target = shot.target.map(|target| world.state(target).position);
        let stated = self.ground.position(detonation.position);
        let is_struck = |&entity: &EntityId| stated.is_some_and(|it| world.is_struck(entity, it));
        let (point, target) = match detonation.impact {
            Impact::Dud => return None,
            Impact::Hit if detonation.target.is_none() => (stated, self.ours.all().find(is_struck)),
            Impact::Hit => (of_target.or(stated), shot.target),
            Impact::Near => (stated.or(of_target), None),
            Impact::Elsewhere => (stated, shot.target.filter(is_struck)),
        };
        Some(Shot { point: point?, target, ..shot })
    }
}

fn place(scenario: &Scenario, origin: Option<LocalFrame>) -> Result<LocalFrame> {
    match (scenario.0.frame(), origin) {
        (Some(_), Some(_)) => Err(Error::input(
            "the scenario has a place on earth already; leave out --origin, or change its `origin`",
        )),
        (Some(frame), None) | (None, Some(frame)) => Ok(frame),
        (None, None) => {
            tracing::warn!(
                "the scenario has no `origin`, so it lies at latitude 0, longitude 0; \
                 --origin LAT,LON puts it elsewhere"
            );
            Ok(LocalFrame::at(0.0, 0.0))
        }
    }
}

impl fmt::Display for ExerciseSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sent, received, remote_entities, left_out } = self;
        write!(
            out,
            "  messages sent: {sent}, received: {received}; remote entities: {remote_entities}"
        )?;
        left_out.iter().try_for_each(|(kind, count)| write!(out, "\n  left out: {kind} ({count})"))
    }
}
