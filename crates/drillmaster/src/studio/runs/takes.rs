//! Showing a behavior: a person drives one entity at a time, over the replay of those before it.

use std::sync::Arc;

use drillmaster_sim::Simulation;
use drillmaster_studio::{Folder, Refusal};
use drillmaster_world::{Recording, SAME_TIME};
use serde::Deserialize;

use super::acts::Act;
use super::live::Live;
use super::saving::{Destination, free_path};
use super::sources::Sources;
use crate::write_recording;

/// Seconds of a step, at most, while someone drives for a recording.
const FINEST_STEP: f64 = 0.1;

#[derive(Clone, Default)]
pub(super) struct Takes {
    /// Each entity that has been driven, with the run in which it was.
    done: Vec<(String, Arc<Recording>)>,
    driving: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Take {
    entity: String,
    /// Whether the entity that has just been driven is replayed from now on.
    #[serde(default)]
    keeps: bool,
}

impl Takes {
    pub(super) fn names(&self) -> Vec<String> {
        self.done.iter().map(|it| &it.0).chain(&self.driving).cloned().collect()
    }

    /// When the shortest of the earlier takes is over.
    pub(super) fn end(&self) -> Option<f64> {
        self.done.iter().filter_map(|it| Some(it.1.span()?.1)).reduce(f64::min)
    }
}

impl Live {
    /// The scenario from its start, with an entity under control.
    pub(super) fn next_take(&self, Take { entity, keeps }: Take) -> Result<Self, Refusal> {
        if self.link.is_some() {
            return Err(Refusal::input(
                "a recording is made alone; start the scenario again first",
            ));
        }
        let mut takes = self.takes.clone();
        if let Some(driven) = takes.driving.replace(entity.clone()).filter(|_| keeps) {
            takes.done.push((driven, self.driven_recording()?.into()));
        }
        takes.done.retain(|it| it.0 != entity);
        let sources = Sources::load(&self.first.path, self.unsaved.clone(), Default::default())?;
        let mut scenario = (*sources.written.0).clone();
        scenario.refine_step(FINEST_STEP);
        for (name, recording) in &takes.done {
            scenario
                .entity(name)
                .into_iter()
                .for_each(|id| scenario.replay_entity(id, recording.clone()));
        }
        let world = Simulation::recorded(scenario.into(), self.world().seed());
        let mut next = Self::of(world, sources.into(), None);
        next.takes = takes;
        next.act(Act::Take { entity })?;
        Ok(next)
    }

    /// Writes the tracks and events up to the moment shown.
    pub(super) fn keep_recording(&self, to: Destination, folder: &Folder) -> Result<(), Refusal> {
        let path = free_path(&to, folder)?;
        if !to.out.ends_with(".csv") {
            return Err(Refusal::input("a recording's name ends in .csv"));
        }
        if drillmaster_formats::events_path(&path).exists() {
            return Err(Refusal::conflict(format!(
                "{} has events already; choose another name",
                to.out
            )));
        }
        Ok(write_recording(&path, &self.driven_recording()?)?)
    }

    fn driven_recording(&self) -> Result<Recording, Refusal> {
        if self.world().elapsed() < SAME_TIME {
            return Err(Refusal::input("nothing has been recorded yet; drive first"));
        }
        let mut whole = self.timeline.head.world.clone();
        if !self.timeline.shows_head() {
            whole.rewind_to(self.world().clone());
        }
        let mut recording = whole.recording();
        recording.events.retain(|it| it.name != "taken over");
        recording.metadata.push(("driven".to_owned(), self.takes.names().join(", ")));
        Ok(recording)
    }
}
