//! The method of Berthling-Hansen and Morch: NSGA-II from random trees.

use crate::error::{LearnError, Result};
use crate::evolve::{survivors, tournaments};
use crate::numeric::{least, seeded};
use crate::{Algorithm, Breeding, Candidate, Findings, Judge, Plan, Scoring, THESIS_LEAVES};

/// NSGA-II over the squared error of the distance in each recording, and size.
#[derive(Clone, Debug, PartialEq)]
pub struct Thesis {
    /// How trees are bred.
    pub breeding: Breeding,
    /// Generations after the first.
    pub epochs: usize,
}

impl Default for Thesis {
    /// The settings of the thesis's second experiment.
    fn default() -> Self {
        Self { breeding: Breeding::thesis(), epochs: 148 }
    }
}

impl Algorithm for Thesis {
    fn name(&self) -> &str {
        "thesis"
    }

    fn plan(&self) -> Result<Plan> {
        self.breeding.check()?;
        let leaves = THESIS_LEAVES.map(str::to_owned).to_vec();
        Ok(Plan {
            leaves,
            objective: "distance",
            scoring: Scoring::WholeRecordings,
            fits_cadence: false,
            induces: None,
        })
    }

    fn search(&self, judge: &mut Judge<'_>) -> Result<Findings> {
        let (study, breeding) = (judge.study(), &self.breeding);
        let random = &mut seeded(study.seed(), crate::streams::EVOLUTION);
        let candidate = |tree| Candidate { tree, body: study.body() };
        let mut population =
            judge.score(study.start().cloned().map(candidate).into_iter().collect())?;
        let wanted = breeding.population - population.len();
        let first = breeding.distinct(study, &population, wanted, || {
            candidate(breeding.random_tree(study, random))
        });
        population.extend(judge.score(first)?);
        if population.is_empty() {
            return Err(LearnError::Input(
                "the leaves make no tree of `min_nodes` to `max_nodes` nodes; add a condition"
                    .into(),
            ));
        }
        judge.end_epoch(&population, 0, self.epochs);
        for epoch in 0..self.epochs {
            if judge.should_stop() {
                break;
            }
            let offspring = {
                let choose = tournaments(&population);
                breeding.distinct(study, &population, breeding.population, || {
                    breeding.child(study, epoch, &choose, random)
                })
            };
            population.extend(judge.score(offspring)?);
            population = survivors(&population, breeding.population);
            judge.end_epoch(&population, epoch + 1, self.epochs);
        }
        population.sort_by_key(|scored| scored.nodes);
        let best = least(&population, |scored| {
            scored.score.held_out_error().unwrap_or(scored.score.training_error())
        });
        Ok(Findings::new(best.expect("the population is not empty").clone(), population))
    }
}
