//! Scenario files: a world's starting state.

mod amending;
mod assigning;
mod binding;
mod casting;
mod catalog;
mod control;
mod cues;
mod document;
mod entities;
mod files;
mod forces;
mod named;
mod orders;
mod organization;
pub mod outline;
mod outside;
mod phases;
mod places;
mod reading;
mod replacing;
mod roster;
mod script;
mod teams;
mod terrain;
mod types;
mod varying;
mod weapons;

use std::collections::BTreeSet;
use std::sync::Arc;

use drillmaster_behavior::Diagnostic;
use drillmaster_world::{AddedWords, EntityId, LocalFrame, Recording, SAME_TIME};

pub(crate) use self::assigning::Rule;
pub(crate) use self::binding::open_parameters;
use self::catalog::Catalog;
pub(crate) use self::control::{Assignment, Control};
pub(crate) use self::cues::{Cue, CueKind, HAZARD_CHANGES, Recipient};
pub(crate) use self::entities::{Placement, Spot};
pub use self::files::Files;
use self::named::Named;
pub(crate) use self::orders::UNDER_ORDERS;
use self::organization::Organization;
use self::phases::Phases;
pub(crate) use self::phases::{Phase, Tasking};
pub(crate) use self::places::{Area, Route, share_along};
use self::reading::Reading;
use self::script::Script;
pub(crate) use self::script::{Effect, Formula};
pub(crate) use self::types::Posture;
pub(crate) use self::weapons::Weapon;
use crate::terrain::Terrain;

/// What is wrong with a scenario: the file, the line, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ScenarioError {
    message: String,
    diagnostic: Option<Diagnostic>,
}

impl ScenarioError {
    /// The place in the scenario's text, unless the fault lies in a file that it names.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.diagnostic.as_ref()
    }
}

/// A world's starting state, checked and compiled. Clones share all that is large.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) name: String,
    /// Of its text and of every file that it names.
    pub(crate) fingerprint: u64,
    /// The same without the behaviors, which may change during a run.
    pub(crate) setting: u64,
    /// The time on the clock at the start.
    pub(crate) start: f64,
    /// Seconds after which a run ends, unless it has ended before.
    pub(crate) duration: f64,
    /// Seconds between two states of the world.
    pub(crate) step: f64,
    /// Steps between two rows of a track.
    pub(crate) record_period: u64,
    /// Whether behaviors read the true state, and not what their entities perceive.
    pub(crate) is_ground_truth: bool,
    pub(crate) has_collisions: bool,
    /// Where on earth the positions lie, if that is known.
    pub(crate) frame: Option<LocalFrame>,
    pub(crate) terrain: Arc<Terrain>,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) routes: Arc<Named<Arc<Route>>>,
    /// The route that was laid over it for a cast, which is every subject's `route`.
    pub(crate) given_route: Option<usize>,
    pub(crate) areas: Arc<Named<Area>>,
    pub(crate) messages: Arc<Named<()>>,
    pub(crate) organization: Arc<Organization>,
    /// By [`EntityId`].
    pub(crate) entities: Vec<Placement>,
    pub(crate) script: Arc<Script>,
    pub(crate) phases: Arc<Phases>,
    /// Whether tasks plan again when things go wrong.
    pub(crate) replans: bool,
    /// In order of time.
    pub(crate) cues: Arc<[Cue]>,
    pub(crate) added: Option<Arc<AddedWords>>,
    /// The recording that its entities were taken from, if they were.
    pub(crate) cast_from: Option<Arc<Recording>>,
}

impl Scenario {
    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds between two states of the world.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// Where on earth its positions lie, if that is known.
    pub fn frame(&self) -> Option<LocalFrame> {
        self.frame
    }

    /// Differs between scenarios whose text, or any file that they name, differs.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The ground.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The steps of a run that nothing ends early.
    pub fn steps(&self) -> u64 {
        ((self.duration - SAME_TIME) / self.step).ceil() as u64
    }

    /// The entity with exactly this name.
    pub fn entity(&self, name: &str) -> Option<EntityId> {
        self.entities.iter().position(|it| it.name == name).map(|index| EntityId(index as u32))
    }

    /// The names of its end conditions.
    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        self.script.ends.iter().map(|it| it.0)
    }

    /// Whether there is anything to run. Without entities it is only a stage for recordings.
    pub fn has_entities(&self) -> bool {
        !self.entities.is_empty()
    }

    /// The names of the entities that are things to carry and pass, such as balls.
    pub fn objects(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().filter(|it| it.entity_type.object.is_some()).map(|it| &*it.name)
    }

    /// What messages call the files of its entities' behaviors, each once.
    pub fn behavior_files(&self) -> BTreeSet<&str> {
        let assignments = self.entities.iter().filter_map(|it| it.control.assignment());
        assignments.map(|it| it.source.file_name()).collect()
    }

    #[inline]
    pub(crate) fn placement(&self, entity: EntityId) -> &Placement {
        &self.entities[entity.0 as usize]
    }

    /// The steps in some seconds; at least one.
    pub(crate) fn period(&self, seconds: f64) -> u64 {
        (seconds / self.step).round().max(1.0) as u64
    }
}
