//! A run whose whole state is at hand: of a scenario, alone or in an exercise.

use std::sync::Arc;

use drillmaster_sim::{Simulation, Steering};
use drillmaster_studio::{Folder, Refusal, answer};
use drillmaster_world::{EntityId, SAME_TIME, World};

use serde_json::{Value, json};

use super::acts::Act;
use super::breakpoints::{BreakpointChange, Breakpoints, Stop};
use super::joining::Link;
use super::log::Log;
use super::sources::{Edit, Sources, Texts, page_path, present_text};
use super::takes::Takes;
use super::timeline::{Stage, Timeline};
use super::view::{Figure, Running, Source, Standing, Subject};
use super::{choices, not_here};
use crate::studio::scene::{rounded, scene};

pub(super) struct Live {
    pub(super) timeline: Timeline,
    /// What it started from.
    pub(super) first: Arc<Sources>,
    pub(super) breakpoints: Breakpoints,
    pub(super) stop: Option<Stop>,
    /// The page's, as it last told them.
    pub(super) unsaved: Texts,
    pub(super) problem: Option<String>,
    is_stale: bool,
    pub(super) is_review: bool,
    /// A trigger that was let go before any step saw it pulled.
    release: Option<Act>,
    pub(super) takes: Takes,
    pub(super) link: Option<Link>,
}

impl Live {
    pub(super) fn start(sources: Sources, seed: u64) -> Self {
        Self::of(Simulation::recorded(sources.written.0.clone(), seed), sources.into(), None)
    }

    pub(super) fn of(mut world: Simulation, sources: Arc<Sources>, link: Option<Link>) -> Self {
        world.trace_all();
        Self {
            timeline: Timeline::new(Stage { world, sources: sources.clone() }, link.is_none()),
            unsaved: sources
                .changes
                .unsaved
                .iter()
                .map(|it| (page_path(it.0), it.1.clone()))
                .collect(),
            first: sources,
            breakpoints: Breakpoints::default(),
            stop: None,
            problem: None,
            is_stale: false,
            is_review: false,
            release: None,
            takes: Takes::default(),
            link,
        }
    }

    pub(super) fn world(&self) -> &Simulation {
        &self.timeline.shown().world
    }

    pub(super) fn act(&mut self, mut act: Act) -> crate::Result<()> {
        if self.link.as_ref().is_some_and(Link::is_over) {
            return Err(crate::Error::input(
                "the exercise has been left; start again to change anything",
            ));
        }
        match &mut act {
            Act::Give { order: Some(order), .. } | Act::Add { order: Some(order), .. } => {
                order.text = present_text(&order.file, &self.unsaved)?
            }
            Act::Steer { entity, steering } => {
                let id = self.world().scenario().entity(entity);
                // Keys that are let go late must not cut off a run that has been scrubbed back.
                if !self.timeline.shows_head() || self.world().driven().all(|it| Some(it.0) != id) {
                    return Ok(());
                }
                let (entity, wanted) = (entity.clone(), *steering);
                let pulled = self.pulled_in_this_step().filter(|_| !wanted.fires);
                self.release = pulled.map(|_| Act::Steer { entity, steering: wanted });
                *steering = pulled.map_or(wanted, |it| Steering { course: wanted.course, ..it });
            }
            _ => {}
        }
        let was_behind = !self.timeline.shows_head();
        self.timeline.act(act.clone())?;
        self.link.iter_mut().for_each(|link| link.acts.push(act.clone()));
        if was_behind || self.is_review {
            self.go_on_from_here();
        }
        self.breakpoints.arm(&self.timeline.shown().world);
        Ok(())
    }

    fn pulled_in_this_step(&self) -> Option<Steering> {
        match self.timeline.acts.last()? {
            (step, Act::Steer { steering, .. }) if *step == self.world().steps() => {
                Some(*steering).filter(|it| it.fires)
            }
            _ => None,
        }
    }

    /// Forgets the later moments, and puts the present behaviors in force.
    fn go_on_from_here(&mut self) {
        if self.link.is_none() {
            self.timeline.branch();
        }
        self.is_review = false;
        self.take_up_edits();
    }

    /// The behaviors of a moment whose files have changed.
    fn edits_since(&self, stage: &Stage) -> Texts {
        let files = stage.world.scenario().behavior_files().into_iter().map(page_path);
        let edited = |file: String| {
            let text = present_text(&file, &self.unsaved).ok()?;
            (stage.sources.texts.get(&file) != Some(&text)).then_some((file, text))
        };
        files.filter_map(edited).collect()
    }

    /// An edit takes effect at the moment shown. One with an error leaves the old behaviors running.
    fn take_up_edits(&mut self) {
        let path = &self.first.path;
        self.is_stale =
            present_text(path, &self.unsaved).ok().as_ref() != self.first.texts.get(path);
        if self.is_review || self.link.as_ref().is_some_and(Link::is_over) {
            return;
        }
        self.problem = None;
        if !self.edits_since(&self.timeline.head).is_empty() {
            let mut texts = self.edits_since(self.timeline.shown());
            texts.extend(self.edits_since(&self.timeline.head));
            if let Err(error) = self.act(Act::Reload { texts }) {
                self.problem =
                    Some(format!("The last working behavior goes on, because of this:\n{error}"));
            }
        }
    }

    /// Tests the breakpoints at a new moment. Returns false if one stops the run.
    pub(super) fn passes_breakpoints(&mut self) -> bool {
        self.stop = self.breakpoints.check(&mut self.timeline.shown_mut().world);
        self.stop.is_none()
    }

    fn name(&self, id: EntityId) -> String {
        let identity = self.world().scenario().identities().nth(id.0 as usize);
        identity.map(|it| it.name.to_owned()).unwrap_or_default()
    }
}

impl Source for Live {
    fn scene(&self) -> Value {
        scene(self.timeline.head.world.scenario())
    }

    fn clock(&self) -> (f64, f64) {
        (self.world().elapsed(), self.world().scenario().step())
    }

    fn standing(&self) -> Standing {
        let ((time, step), world) = (self.clock(), self.world());
        Standing {
            kind: self
                .link
                .as_ref()
                .map_or("live", |it| if it.is_over() { "left" } else { "joined" }),
            time,
            start: 0.0,
            reached: self.timeline.head.world.elapsed(),
            end: self.takes.end().unwrap_or(world.scenario().steps() as f64 * step),
            step,
            seed: Some(world.seed()),
            outcome: world.has_ended().then(|| world.conclusion().outcome),
            scenario: Some(self.first.path.clone()),
            is_stale: self.is_stale,
            lacks_places: false,
            is_review: self.is_review,
            problem: self.problem.clone(),
            remark: self.link.as_ref().map(Link::remark),
            breakpoints: self.breakpoints.list.clone(),
            stop: self.stop.clone(),
            driven: world.driven().map(|it| self.name(it.0)).collect(),
            takes: self.takes.names(),
        }
    }

    fn figures(&self) -> Vec<Figure> {
        let (world, scenario) = (self.world(), self.world().scenario());
        let is_active = |id: &&EntityId| {
            world.is_present(**id) && world.condition(**id).is_some_and(|it| it.damage < 1.0)
        };
        let leaders = scenario
            .unit_outlines()
            .filter_map(|it| Some((*it.members.iter().find(is_active)?, it.name)));
        let leaders: std::collections::BTreeMap<EntityId, &str> = leaders.collect();
        let present =
            (0..).map(EntityId).zip(scenario.identities()).filter(|it| world.is_present(it.0));
        let figures = present.map(|(id, identity)| {
            let (state, condition) = (world.state(id), world.condition(id));
            Figure {
                name: identity.name.to_owned(),
                x: rounded(state.position.x),
                y: rounded(state.position.y),
                heading: Some(state.heading.heading().round()),
                speed: Some(rounded(state.speed)),
                aim: condition
                    .filter(|it| it.aim != state.heading)
                    .map(|it| it.aim.heading().round()),
                side: identity.side.map(str::to_owned),
                entity_type: Some(identity.entity_type.to_owned()),
                stance: condition.and_then(|it| it.stance),
                // Only the destroyed have all of it.
                damage: condition.map(|it| (it.damage * 100.0).floor() / 100.0),
                leads: leaders.get(&id).map(|&unit| unit.to_owned()),
            }
        });
        figures.collect()
    }

    fn log(&self) -> (&Log, usize) {
        (&self.timeline.log, self.world().event_count())
    }

    fn trail(&self, name: &str, seconds: f64) -> Vec<[f32; 2]> {
        self.world()
            .scenario()
            .entity(name)
            .map_or(Vec::new(), |id| self.timeline.trail(id, seconds))
    }

    fn subject(&self, name: &str) -> Option<Subject> {
        let (world, id) = (self.world(), self.world().scenario().entity(name)?);
        let behavior = world.behavior_of(id).map(|(behavior, source)| {
            // A unit's member runs its own behavior inside one that waits for orders.
            let entry = behavior.name().split(' ').next().unwrap_or_default();
            Running::new(page_path(source.file_name()), entry, source.text())
        });
        Some(Subject {
            name: name.to_owned(),
            circumstances: Some(world.circumstances(id)),
            inspection: world.inspect(id),
            behavior,
        })
    }

    fn advance(&mut self) -> bool {
        let is_over = |live: &Self| {
            let has_run_out = live.takes.end().is_some_and(|end| live.clock().0 > end - SAME_TIME);
            let is_last = live.is_review || live.world().has_ended();
            has_run_out || is_last && live.timeline.shows_head()
        };
        if is_over(self) {
            return false;
        }
        if !self.timeline.advance() {
            return self.link.as_ref().is_some_and(|link| !link.is_over());
        }
        if let Some(release) = self.release.take() {
            _ = self.act(release);
        }
        self.passes_breakpoints() && !is_over(self)
    }

    fn seek(&mut self, time: f64) {
        self.timeline.seek((time / self.clock().1 + SAME_TIME) as u64);
        self.passes_breakpoints();
        self.stop = None;
    }

    fn set_playing(&mut self, is_playing: bool) {
        if is_playing {
            self.stop = None;
        } else if self.link.as_ref().is_some_and(|link| !link.is_over()) {
            self.timeline.hold();
        }
    }

    fn call(&mut self, method: &str, request: Value, folder: &Folder) -> Result<Value, Refusal> {
        match method {
            "act" => answer(request, |act| Ok(self.act(act)?)),
            "edit" => answer(request, |Edit { unsaved }| {
                self.unsaved = unsaved;
                self.take_up_edits();
                Ok(())
            }),
            "branch" => {
                self.go_on_from_here();
                Ok(Value::Null)
            }
            "breakpoint" => answer(request, |BreakpointChange { set, remove }| {
                remove.into_iter().for_each(|id| self.breakpoints.remove(id));
                let world = &self.timeline.shown().world;
                Ok(set.map_or(Ok(()), |it| self.breakpoints.set(it, world))?)
            }),
            "choices" => answer(request, |request| choices::choices(self, request)),
            "save" => answer(request, |request| self.save(request, folder)),
            "keep" => answer(request, |request| self.keep_recording(request, folder)),
            "leave" => Ok(json!(self.link.as_mut().map(Link::leave).is_some())),
            _ => Err(not_here(self, method)),
        }
    }

    fn as_live(&mut self) -> Option<&mut Live> {
        Some(self)
    }
}
