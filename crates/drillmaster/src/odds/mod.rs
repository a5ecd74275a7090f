//! Strategy analysis: from a file and tables of runs to a report and a reasoner.

mod analysis;
mod file;
mod plots;
mod reasoner;
mod report;
mod runs;

use std::path::Path;

use analysis::Analysis;
use drillmaster_odds::Evidence;
use file::Plan;
use serde::{Deserialize, Serialize};

use crate::{Error, ReadOptions, Report, Result, read_text};

/// Strategies with a payoff, and the runs that have been seen of them: `drillmaster odds`.
#[derive(Clone, Debug)]
pub struct Odds {
    plan: Plan,
    evidence: Option<Evidence>,
}

/// The contents of `evidence.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// What the numbers mean. Evidence holds only for an analysis that agrees in this.
    about: String,
    evidence: Evidence,
}

impl Odds {
    /// Reads an analysis file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { plan: Plan::load(path.as_ref())?, evidence: None })
    }

    /// Starts from the runs behind an earlier result, in place of any added so far. Each of them
    /// is worth `kept`, from 0 to 1, of a new run.
    pub fn resume(&mut self, earlier: impl AsRef<Path>, kept: f64) -> Result<()> {
        let earlier = earlier.as_ref();
        if !(0.0..=1.0).contains(&kept) {
            return Err(Error::input(format!("cannot keep {kept} of a run; give 0 to 1")));
        }
        let path = if earlier.is_dir() { earlier.join("evidence.json") } else { earlier.into() };
        let refusal = |cause: String| {
            Error::input(format!("{}: {cause}; estimate again from the runs", path.display()))
        };
        let mut stored: Stored = serde_json::from_str(&read_text(&path)?)
            .map_err(|error| refusal(format!("this is not evidence from `odds` ({error})")))?;
        if stored.version != 1 {
            return Err(refusal(format!("it has version {}, not 1", stored.version)));
        }
        if stored.about != self.about() {
            return Err(refusal(format!("it is about {:?}, not {:?}", stored.about, self.about())));
        }
        if !stored.evidence.fits(self.plan.strategies.len()) {
            return Err(refusal("it is damaged".to_owned()));
        }
        stored.evidence.fade(kept);
        self.evidence = Some(stored.evidence);
        Ok(())
    }

    /// Adds the rows of a table, or of the folder of repeated runs. `strategy` is the one that all
    /// of them used, if the table does not say.
    pub fn add_runs(
        &mut self,
        path: impl AsRef<Path>,
        strategy: Option<&str>,
        options: &ReadOptions,
    ) -> Result<()> {
        let mut evidence =
            self.evidence.clone().unwrap_or(Evidence::new(self.plan.strategies.len()));
        runs::add(&mut evidence, &self.plan, path.as_ref(), strategy, &options.0)?;
        self.evidence = Some(evidence);
        Ok(())
    }

    /// Ranks the strategies and finds the best emphasis on them. The report's files include
    /// `reasoner.drill`. The seed picks the random points.
    pub fn analyze(&self, seed: u64) -> Result<Report> {
        self.analysis(seed).map(|it| Report::new(&it, |folder| it.add_to(folder)))
    }

    pub(crate) fn analysis(&self, seed: u64) -> Result<Analysis> {
        let store = |evidence| Stored { version: 1, about: self.about(), evidence };
        Analysis::new(self.plan.clone(), self.evidence.clone().map(store), seed)
    }

    fn about(&self) -> String {
        let names = self.plan.names();
        let describe = |strategy: &file::Strategy| match strategy.emphasis.text(&names) {
            emphasis if emphasis == strategy.name => emphasis,
            emphasis => format!("{} ({emphasis})", strategy.name),
        };
        let strategies: Vec<String> = self.plan.strategies.iter().map(describe).collect();
        format!("{} by {}", self.plan.outcome.text, strategies.join(", "))
    }
}
