//! What practice in a host's world found, tested on unseen seeds.

use std::fmt;

use drillmaster_behavior::Vocabulary;
use drillmaster_learn::practice::{Practiced, Training};
use drillmaster_learn::{Epoch, Watcher};
use drillmaster_report::{Chart, Page, Tone, number};
use rayon::prelude::*;
use serde::Serialize;

use super::practice::Court;
use super::{Practice, add_result, show_behavior, written};
use crate::learning::{Estimate, writing};
use crate::{Behavior, Report, Result, ResultFolder, Spread};

/// What a [`Practice`] found.
#[derive(Debug)]
pub(crate) struct RewardResult {
    best: Behavior,
    front: Vec<Behavior>,
    summary: RewardSummary,
    generations: Vec<Epoch>,
    vocabulary: Vocabulary,
}

/// How a [`Practice`] came out. It serializes as the `summary.json` of its result folder.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct RewardSummary {
    version: u32,
    method: &'static str,
    /// The world's name.
    pub world: String,
    /// The seed of every random choice.
    pub seed: u64,
    /// Whether it was stopped early.
    pub stopped: bool,
    /// The size of the best behavior's learned part.
    pub nodes: usize,
    /// The different trees that were tried.
    pub evaluations: usize,
    /// The episodes that this took, without those of the test.
    pub runs: usize,
    /// The test had the seeds from 1 to this.
    pub test_seeds: usize,
    /// The result's reward in the test; none if that was stopped.
    pub reward: Option<Estimate>,
    /// The same for the behavior that it started from, if there was one.
    pub start_reward: Option<Estimate>,
}

impl RewardResult {
    pub(super) fn new(
        practice: &Practice,
        court: &Court<'_>,
        training: Training,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let vocabulary = &practice.vocabulary;
        let learned = |name: &str, found: &Practiced| {
            let file = court.completed(&found.file);
            match practice.start.as_ref().and_then(|start| writing::edited(start.source(), &file)) {
                Some(text) => Behavior::checked(name, &text, vocabulary),
                None => written(name, &file, vocabulary),
            }
        };
        let test = |behavior: &Behavior| -> Result<Option<Estimate>> {
            let play = |index: usize| {
                (!watcher.should_stop())
                    .then(|| court.reward(behavior, index as u64 + 1))
                    .transpose()
            };
            let rewards = (0..practice.test_seeds).into_par_iter().with_max_len(1).map(play);
            let spread = rewards.collect::<Result<Option<Vec<f64>>, _>>()?.map(Spread::of);
            Ok(spread.map(|Spread { mean, deviation, count, .. }| Estimate {
                name: "reward".to_owned(),
                mean,
                error: deviation / (count as f64).sqrt(),
            }))
        };
        let best = learned("best.drill", &training.best)?;
        let front = training
            .front
            .iter()
            .map(|it| learned(&format!("front/nodes-{:03}.drill", it.nodes), it));
        let front = front.collect::<Result<_>>()?;
        let (reward, start_reward) =
            (test(&best)?, practice.start.as_ref().map(test).transpose()?.flatten());
        let summary = RewardSummary {
            version: 1,
            method: "practice",
            world: practice.world.name(),
            seed: practice.seed,
            stopped: watcher.should_stop(),
            nodes: training.best.nodes,
            evaluations: training.evaluations,
            runs: training.runs,
            test_seeds: practice.test_seeds,
            reward,
            start_reward,
        };
        Ok(Self {
            best,
            front,
            summary,
            generations: training.generations,
            vocabulary: vocabulary.clone(),
        })
    }

    pub(super) fn report(&self) -> Report {
        Report::new(&self.summary, |it| self.add_to(it)).with_behaviors(&self.best, &self.front)
    }

    /// Adds `best.drill`, `front/`, `summary.json`, and `report.html` with its pictures.
    pub(crate) fn add_to(&self, folder: &mut ResultFolder) {
        folder.add_behaviors(&self.front);
        folder.supersede("front", "nodes-");
        let summary = &self.summary;
        let mut page = Page::new("A practiced behavior").subtitle(&summary.world);
        if summary.stopped {
            page.notice(Tone::Warning, "The search was stopped early. This is its best by then.");
        }
        if summary
            .reward
            .iter()
            .zip(&summary.start_reward)
            .any(|(best, start)| best.mean <= start.mean)
        {
            page.notice(Tone::Warning, "It does no better than the behavior that it started from.");
        }
        let rewards = [("Reward", &summary.reward), ("Reward at the start", &summary.start_reward)];
        let rewards =
            rewards.into_iter().filter_map(|(label, it)| Some((label, it.as_ref()?.to_string())));
        let counts = [
            ("Nodes", summary.nodes),
            ("Trees tried", summary.evaluations),
            ("Episodes", summary.runs),
        ];
        page.figures(
            &rewards.chain(counts.map(|it| (it.0, number(it.1 as f64)))).collect::<Vec<_>>(),
        );
        page.paragraph(format!(
            "Rewards are means and standard errors over the seeds 1 to {}, which had no part in the search.",
            summary.test_seeds
        ));
        show_behavior(&mut page, &self.best, &self.vocabulary);
        let series = |of: fn(&Epoch) -> f64| {
            // Trees that could not run have an absurd score.
            (1..)
                .map(f64::from)
                .zip(self.generations.iter().map(move |it| -of(it)))
                .filter(|it| it.1.abs() < 1e20)
        };
        let chart = Chart::new("Reward of the parents", "Generation", "Reward").whole_x();
        let chart =
            chart.line("best", series(|it| it.best[0])).line("mean", series(|it| it.mean[0]));
        page.heading("The search").picture("fitness-1", chart.draw());
        add_result(&self.best, summary, &page, folder);
    }
}

impl fmt::Display for RewardSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nodes, evaluations, runs, test_seeds, .. } = self;
        write!(out, "Nodes: {nodes}, from {evaluations} trees in {runs} episodes.")?;
        match (&self.reward, &self.start_reward) {
            (None, _) => out.write_str(" Stopped early: this is the best so far."),
            (Some(best), None) => write!(out, " Reward on {test_seeds} unseen seeds: {best}."),
            (Some(best), Some(start)) => {
                write!(
                    out,
                    " Reward on {test_seeds} unseen seeds: {best}, from {start} at the start."
                )
            }
        }
    }
}
