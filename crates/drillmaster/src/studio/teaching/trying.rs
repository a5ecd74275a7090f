//! Any behavior in the place of an experiment's subjects, beside what was recorded.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use drillmaster_report::number;
use drillmaster_world::Track;
use drillmaster_world::{Pair, Recording, Team};
use serde_json::{Value, json};

use super::tracks::playable;
use crate::hla::Mapping;
use crate::learning::{Experiment, Options};
use crate::models::ModelExperiment;
use crate::studio::scene::scene;
use crate::{Behavior, Error, Result, Stage, replay, replay_team, score, score_teams};

/// What an experiment learns from, read once for many tries.
pub(super) struct Subjects {
    pairs: Vec<Pair>,
    teams: Vec<Team>,
    stage: Stage,
    /// The experiment's file first.
    sources: Vec<(PathBuf, Option<SystemTime>)>,
}

fn changed(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

impl Subjects {
    pub(super) fn load(path: &Path) -> Result<Self> {
        if ModelExperiment::is_in(path) {
            return Err(Error::input("The report has the accuracy of each model, and its trial."));
        }
        let experiment = Experiment::load(path, &Options::default())?;
        let files = [path.to_owned()].into_iter().chain(experiment.recordings().iter().cloned());
        let sources = files.map(|file| (file.clone(), changed(&file))).collect();
        let Experiment { pairs, held_out, teams, held_out_teams, stage, .. } = experiment;
        let (pairs, teams) = ([pairs, held_out].concat(), [teams, held_out_teams].concat());
        match pairs.is_empty() && teams.is_empty() {
            true => Err(Error::input("This experiment has no recording to compare with.")),
            false => Ok(Self { pairs, teams, stage, sources }),
        }
    }

    pub(super) fn is_current_for(&self, path: &Path) -> bool {
        self.sources[0].0 == path && self.sources.iter().all(|(file, time)| changed(file) == *time)
    }

    fn behavior(&self, text: &str) -> Result<Behavior> {
        Behavior::checked("This behavior", text, &Mapping::vocabulary(self.stage.mapping()))
    }

    /// The figures that `drillmaster score` gives, the chief one first.
    pub(super) fn score(&self, text: &str) -> Result<Value> {
        let behaviors = [self.behavior(text)?];
        if self.teams.is_empty() {
            let scores = score(&behaviors, &self.pairs, &self.stage)?;
            let validation = scores.validation();
            return Ok(json!({ "figures": validation.figures(), "verdict": validation.verdict() }));
        }
        let scores = score_teams(&behaviors, &self.teams, &self.stage)?;
        let error = format!("{} m", number(scores.position_error()));
        Ok(json!({ "figures": [["Position error", error]], "verdict": null }))
    }

    /// The recorded and the simulated tracks of the pair or team at `index`.
    pub(super) fn replay(&self, text: &str, index: usize) -> Result<Value> {
        let behavior = self.behavior(text)?;
        let (recorded, replayed, subjects, others, span) =
            match (self.pairs.get(index), self.teams.get(index)) {
                (Some(pair), _) => {
                    let replayed = replay(&behavior, pair, &self.stage)?;
                    (
                        &pair.recording,
                        replayed,
                        vec![pair.subject],
                        vec![pair.target],
                        [pair.from, pair.to],
                    )
                }
                (_, Some(team)) => {
                    let replayed = replay_team(&behavior, team, &self.stage)?;
                    (
                        &team.recording,
                        replayed,
                        team.members.clone(),
                        Vec::new(),
                        [team.from, team.to],
                    )
                }
                _ => return Err(Error::input("The experiment has no such part.")),
            };
        let tracks = |recording: &Recording, indices: &[usize]| {
            playable(&indices.iter().map(|&it| &recording.tracks[it]).collect::<Vec<&Track>>())
        };
        let names = self.pairs.iter().map(Pair::name).chain(self.teams.iter().map(Team::name));
        Ok(json!({
            "parts": Value::from_iter(names),
            "recorded": tracks(recorded, &subjects),
            "simulated": tracks(&replayed, &subjects),
            "others": tracks(recorded, &others),
            "span": span,
            "scene": self.stage.scenario().map(|it| scene(&it.0)),
        }))
    }
}
