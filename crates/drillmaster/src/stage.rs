//! The world in which `learn`, `replay` and `score` try behaviors.

use std::path::Path;
use std::sync::Arc;

use drillmaster_sim::{OpenGround, Staging};
use drillmaster_world::{Coordinates, DistanceSeries, Pair, Recording, Simulator, Track, Vec2};

use crate::hla::{HlaOptions, Mapping};
use crate::{Changes, Error, Result, Scenario};

/// Where a subject is simulated. The default is open ground, with ground truth and no collisions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stage {
    scenario: Option<Scenario>,
    mapping: Option<Mapping>,
}

impl Stage {
    /// Text that differs between any two stages that could give different scores, for checkpoints.
    pub(crate) fn identity(&self) -> String {
        let ground = match &self.scenario {
            Some(scenario) => format!("{:016x}", scenario.0.fingerprint()),
            None => "open ground".to_owned(),
        };
        ground + self.mapping.as_ref().map_or("", |mapping| mapping.0.text())
    }

    /// The terrain, perception and entity types of a scenario. Recordings for it are read through
    /// a [`Selection`](crate::Selection) with this stage, which lays them on its ground.
    pub fn of(scenario: Scenario) -> Self {
        Self { scenario: Some(scenario), mapping: None }
    }

    /// The scenario in a file, or else open ground, with the words of a mapping: the one given, or
    /// else the one that the scenario names.
    pub fn load(scenario: Option<&Path>, mapping: Option<Mapping>) -> Result<Self> {
        let Some(path) = scenario else { return Ok(Self { scenario: None, mapping }) };
        let mapping = HlaOptions { mapping, ..HlaOptions::default() }.over_scenario(path)?.mapping;
        let changes = Changes { mapping: mapping.clone(), ..Changes::default() };
        Ok(Self { scenario: Some(Scenario::load_with(path, &changes)?), mapping })
    }

    /// The mapping whose words behaviors may use here.
    pub fn mapping(&self) -> Option<&Mapping> {
        self.mapping.as_ref()
    }

    pub(crate) fn with_mapping(&self, mapping: Option<Mapping>) -> Self {
        Self { mapping, ..self.clone() }
    }

    /// The one place that picks a simulator, so that all commands give the same scores.
    pub(crate) fn simulator(&self) -> Result<Box<dyn Simulator>> {
        Ok(match (&self.scenario, &self.mapping) {
            (None, None) => Box::new(OpenGround::default()),
            _ => Box::new(self.staging(false)),
        })
    }

    /// The same for teams.
    pub(crate) fn team_simulator(&self) -> Staging {
        self.staging(false)
    }

    /// With the mapping's words as a federation has them, or else as the built-in world does.
    pub(crate) fn staging(&self, is_outside: bool) -> Staging {
        let staging = self
            .scenario
            .as_ref()
            .map_or_else(Staging::on_open_ground, |it| Staging::new(it.0.clone()));
        match &self.mapping {
            Some(mapping) => staging.with_words(mapping.words(is_outside)),
            None => staging,
        }
    }

    pub(crate) fn scenario(&self) -> Option<&Scenario> {
        self.scenario.as_ref()
    }

    /// Meters up at a point, if the ground is not level.
    pub(crate) fn ground_height(&self, point: Vec2) -> Option<f64> {
        let terrain = self.scenario.as_ref()?.0.terrain();
        terrain.relief_extent().map(|_| terrain.height(point))
    }

    /// A recording in the scenario's meters. Its `x` and `y`, if it has them, are taken to be those.
    pub(crate) fn lay(&self, recording: Recording, file: &str) -> Result<Recording> {
        let Some(Scenario(scenario)) = &self.scenario else { return Ok(recording) };
        let (name, terrain) = (scenario.name(), scenario.terrain());
        let recording = match (recording.frame, scenario.frame(), recording.coordinates) {
            _ if terrain.is_open() && scenario.frame().is_none() => recording,
            (Some(own), Some(frame), Coordinates::Geographic) => {
                if !frame.reaches(own.origin().lat, own.origin().lon) {
                    return Err(Error::input(format!(
                        "{file} lies far from the scenario `{name}`; give one whose maps or `origin` are where it was recorded"
                    )));
                }
                recording.reframed(frame)
            }
            (Some(own), None, Coordinates::Geographic) => {
                return Err(Error::input(format!(
                    "{file} has latitudes and longitudes, but the scenario `{name}` does not say where on earth its terrain is; \
                     add the place of its [0, 0], as in `origin = {{ lat = {:.5}, lon = {:.5} }}`",
                    own.origin().lat,
                    own.origin().lon,
                )));
            }
            (Some(own), Some(frame), _) if own.origin().distance(frame.origin()) > 1.0 => {
                tracing::warn!(
                    "{file} states another origin than the scenario `{name}`; its x and y are taken as the scenario's"
                );
                recording
            }
            _ => recording,
        };
        let mut positions = recording.tracks.iter().flat_map(|track| &track.positions);
        if !terrain.is_open() && !positions.any(|&position| terrain.is_near(position)) {
            tracing::warn!(
                "the tracks of {file} come nowhere near the terrain of the scenario `{name}`"
            );
        }
        Ok(recording)
    }
}

/// A pair from a run of a scenario, whose subject keeps only its start and is to be judged by
/// distances that were recorded elsewhere, on the same clock.
pub(crate) fn judged_by(distances: Arc<DistanceSeries>, pair: Pair) -> Pair {
    let (subject, target) = (pair.subject(), pair.target());
    let (start, end) = (subject.times[0], target.times[target.times.len() - 1]);
    let last = distances.times[distances.times.len() - 1];
    if last > end + 1.0 {
        tracing::warn!(
            "the scenario ends at {end} s, so {} is not used from there to {last} s",
            pair.source
        );
    }
    let later = distances.times.iter().copied().filter(|&time| time > start);
    let times: Vec<f64> = [start].into_iter().chain(later).collect();
    let still = subject.select(&vec![0; times.len()]);
    let mut recording = (*pair.recording).clone();
    recording.events.retain(|event| event.entity != subject.name);
    recording.tracks[pair.subject] = Track { times, ..still };
    Pair { recording: recording.into(), distances: Some(distances), ..pair }
}
