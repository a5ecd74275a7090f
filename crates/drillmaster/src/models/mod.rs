//! Learning the models of a hand-written behavior: decision trees and neural networks.

mod course;
mod lesson;
mod report;
mod sheet;
mod summary;
mod tables;
mod writing;

use std::path::PathBuf;

use drillmaster_world::Recording;
use rayon::prelude::*;

pub(crate) use self::course::Course;
use self::course::{Subject, Taught};
pub(crate) use self::lesson::{Lesson, Stretch};
pub(crate) use self::sheet::Sheet;
pub(crate) use self::summary::{Accuracy, ModelSummary, ModelsSummary};
pub(crate) use self::writing::{ROLE, is_name};
use crate::{
    Behavior, Changes, Error, Report, Result, ResultFolder, Run, Scenario, Stage, replay,
    replay_team,
};

/// Which models of a behavior to learn, from what, and for whom.
#[derive(Clone, Debug)]
pub(crate) struct ModelExperiment {
    pub(crate) path: PathBuf,
    pub(crate) skeleton: Behavior,
    pub(crate) sheet: Sheet,
    /// The columns of the file's features, each after its name.
    pub(crate) features: Vec<(String, usize)>,
    pub(crate) courses: Vec<Course>,
    pub(crate) lessons: Vec<Lesson>,
    /// Each with the names of its tracks. Every subject has one.
    pub(crate) roles: Vec<(String, Vec<String>)>,
    pub(crate) recordings: Vec<PathBuf>,
    pub(crate) stage: Stage,
    /// A scenario that names the skeleton, to be run with the result in its place.
    pub(crate) trial: Option<PathBuf>,
    pub(crate) seed: u64,
}

/// The learned behavior, how well its models do, and the tables behind them.
#[derive(Clone, Debug)]
pub(crate) struct ModelResult {
    best: Option<Behavior>,
    summary: ModelsSummary,
    taught: Vec<Taught>,
    shown: Option<Shown>,
    tables: Vec<(String, String)>,
}

/// The learned behavior at work.
#[derive(Clone, Debug)]
enum Shown {
    Trial(Box<Run>),
    Replay(Recording),
}

impl ModelExperiment {
    /// The files that it learns from.
    pub(crate) fn recordings(&self) -> &[PathBuf] {
        &self.recordings
    }

    /// Learns each model for each role, on the threads of the present `rayon` pool.
    pub(crate) fn learn(&self) -> Result<ModelResult> {
        let subjects = self.subjects()?;
        let jobs =
            self.courses.iter().flat_map(|it| (0..self.roles.len()).map(move |role| (it, role)));
        let teach = |(course, role): (&Course, usize)| course.teach(self, role, &subjects);
        let taught: Vec<Result<Taught>> = Vec::from_iter(jobs).into_par_iter().map(teach).collect();
        let taught = taught.into_iter().collect::<Result<Vec<_>>>()?;
        let best = (!taught.is_empty()).then(|| writing::learned(self, &taught)).transpose()?;
        let shown = best.as_ref().map(|best| self.show(best)).transpose()?;
        let trial = match &shown {
            Some(Shown::Trial(run)) => Some(run.summary().clone()),
            _ => None,
        };
        let summary = ModelsSummary::new(self.seed, best.as_ref(), &taught, trial);
        let tables = tables::all(self, &subjects, &taught);
        Ok(ModelResult { best, summary, taught, shown, tables })
    }

    fn subjects(&self) -> Result<Vec<Subject<'_>>> {
        let drill = self.sheet.compile().map_err(|error| {
            Error::input(format!("{}: its features cannot be read: {error}", self.path.display()))
        })?;
        let (simulator, mut subjects) = (self.stage.team_simulator(), Vec::new());
        for lesson in &self.lessons {
            let filled = self.sheet.fill(&drill, lesson, &simulator)?;
            for ((member, track), filled) in lesson.team.tracks().enumerate().zip(filled) {
                let is_used = lesson.row_filter(member, drill.body().tick);
                let is_used = filled.times.iter().map(|&time| is_used(time)).collect();
                let role = self.roles.iter().position(|role| role.1.contains(&track.name));
                let role = role.expect("every subject has a role");
                subjects.push(Subject { lesson, name: &track.name, role, filled, is_used });
            }
        }
        Ok(subjects)
    }

    fn show(&self, best: &Behavior) -> Result<Shown> {
        let Some(path) = &self.trial else {
            let lesson = self.lessons.iter().find(|it| it.is_held_out).unwrap_or(&self.lessons[0]);
            return Ok(Shown::Replay(match &lesson.pair {
                Some(pair) => replay(best, pair, &self.stage)?,
                None => replay_team(best, &lesson.team, &self.stage)?,
            }));
        };
        let edit = (self.skeleton.name().into(), best.text().to_owned());
        let scenario =
            Scenario::load_with(path, &Changes { edit: Some(edit), ..Changes::default() })?;
        Ok(Shown::Trial(scenario.run(self.seed).into()))
    }
}

impl Shown {
    fn recording(&self) -> &Recording {
        match self {
            Self::Trial(run) => &run.recording,
            Self::Replay(recording) => recording,
        }
    }
}

impl ModelResult {
    pub(crate) fn report(&self) -> Report {
        let report = Report::new(&self.summary, |folder| self.add_to(folder));
        match self.best.as_ref().zip(self.shown.as_ref()) {
            Some((best, it)) => {
                report.with_behaviors(best, &[]).with_tracks(it.recording().clone())
            }
            None => report,
        }
    }

    /// The behavior with its models learned, unless the experiment only asked for its features.
    pub(crate) fn best(&self) -> Option<&Behavior> {
        self.best.as_ref()
    }

    /// What `summary.json` holds.
    pub(crate) fn summary(&self) -> &ModelsSummary {
        &self.summary
    }

    /// Adds `best.drill`, `summary.json`, `report.html`, the `tables`, and the tracks and events of
    /// the learned behavior.
    pub(crate) fn add_to(&self, folder: &mut ResultFolder) {
        if let Some(best) = &self.best {
            folder.add("best.drill", best.text());
        }
        if let Some(shown) = &self.shown {
            folder.add_tracks(shown.recording());
        }
        let page = report::page(self).finish();
        folder.add("report.html", page.html);
        for (name, contents) in page.pictures.into_iter().chain(self.tables.iter().cloned()) {
            folder.add(name, contents);
        }
        folder.supersede("", "model-");
        folder.supersede("tables", "model-");
        folder.add_summary(&self.summary);
    }
}
