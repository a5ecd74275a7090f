//! The default method: induce trees from the recordings, refine them in closed loop, and choose on
//! held-out stretches.

mod choice;
mod seeds;
mod tuning;

use rand::Rng;
use rand::seq::IndexedRandom;

pub(crate) use self::choice::front;
use self::choice::{best_overall, choose, is_clearly_better};
pub(crate) use self::tuning::{knobs, tune};
use crate::error::{LearnError, Result};
use crate::evolve::{removals, simplify, survivors, tournaments};
use crate::numeric::{gaussian, least, seeded};
use crate::{
    Algorithm, Breeding, Candidate, Findings, Judge, Knob, Leaves, Plan, Scored, Study, Tree,
};

/// An error below this share of that of the worst start is a match.
const EXACT: f64 = 1e-10;
/// Evaluations that one tuning may take.
const TUNING: usize = 200;
/// Epochs between two rounds of tuning.
const EPOCHS_PER_TUNING: usize = 10;

/// Induction followed by refinement.
#[derive(Clone, Debug, PartialEq)]
pub struct Refinement {
    /// How trees are bred.
    pub breeding: Breeding,
    /// The most closed-loop evaluations.
    pub evaluations: usize,
}

impl Default for Refinement {
    fn default() -> Self {
        Self {
            breeding: Breeding {
                population: 24,
                min_nodes: 1,
                max_nodes: 40,
                ..Breeding::thesis()
            },
            evaluations: 3000,
        }
    }
}

impl Algorithm for Refinement {
    fn name(&self) -> &str {
        "induce"
    }

    fn plan(&self) -> Result<Plan> {
        self.breeding.check()?;
        if self.evaluations == 0 {
            return Err(LearnError::Input("`evaluations` must be at least 1".into()));
        }
        Ok(Plan { induces: Some(self.breeding.max_nodes), ..Plan::default() })
    }

    fn search(&self, judge: &mut Judge<'_>) -> Result<Findings> {
        let study = judge.study();
        let random = &mut seeded(study.seed(), crate::streams::EVOLUTION);
        let mut run = Run {
            breeding: &self.breeding,
            budget: self.evaluations,
            study,
            judge,
            population: Vec::new(),
        };
        let (first, margin) = run.first(random)?;
        let trusted = margin.is_some();
        let refitted = run.refitted(&first, trusted)?;
        let trust = |scored: &Scored| {
            let incumbent = refitted.as_ref().unwrap_or(&first);
            margin
                .filter(|_| decides_alike(&scored.candidate.tree, &incumbent.candidate.tree, study))
        };
        let mut best = refitted.clone().unwrap_or_else(|| first.clone());
        let seeds =
            run.score([seeds::induced(study), seeds::lone_actions(study, random)].concat())?;
        let errors = run.population.iter().map(|scored| scored.score.training_error());
        let worst = errors.filter(|&error| error < 1e20).fold(0.0, f64::max);
        let is_exact = |scored: &Scored| {
            scored.score.training_error().max(scored.score.held_out_error().unwrap_or(0.0))
                <= EXACT * worst
        };
        let mut unrefined = first.clone();
        run.end_epoch();

        if !is_exact(&best) {
            // Finding an action's numbers is still induction: it sets the mark for refinement to beat.
            let lone_actions = run.tune(best_lone_actions(&seeds, study), true)?;
            let mut induced = front(&seeds);
            induced.retain(|seed| {
                seed.candidate.tree.as_leaf().is_none_or(|leaf| leaf.values.len() < 2)
            });
            induced.extend(best_overall(&lone_actions).cloned());
            best = choose(best, &induced, trust);
            if trust(&best).is_none() && study.start().is_none() {
                unrefined = best.clone();
            }
            if trust(&best).is_some_and(|margin| margin >= 3.0) {
                // Only a far better tree could displace it, and that would show early.
                run.budget = run.budget.min(run.judge.evaluations() + self.evaluations / 8);
            }
            let mut starts = vec![best.clone()];
            starts.extend(
                Some(first.clone())
                    .filter(|first| study.start().is_some() && first.candidate != best.candidate),
            );
            for parent in [&best].into_iter().chain(induced.first()) {
                let branched = run.score(seeds::with_branches(&parent.candidate, study, random))?;
                starts.extend(least(branched, |scored| scored.score.training_error()));
            }
            let polished = run.tune(starts, trust(&best).is_none())?;
            best = choose(best, &polished, trust);
            run.evolve(is_exact, random)?;
            let finalists = run.round(front(&run.population))?;
            best = choose(best, &finalists, trust);
        }
        if study.start().is_some_and(|start| *start != best.candidate.tree)
            && !study.skeleton().is_whole()
        {
            best = run.pruned(best)?;
        }
        let is_refitted = refitted.is_some() && trust(&best).is_some();
        let mut population = survivors(&run.population, self.breeding.population);
        population.retain(|scored| scored.candidate != best.candidate);
        population.push(best.clone());
        Ok(Findings { best, population, unrefined: Some(unrefined), is_refitted })
    }
}

/// One search under way.
struct Run<'a, 'b> {
    breeding: &'a Breeding,
    budget: usize,
    study: &'b Study<'b>,
    judge: &'a mut Judge<'b>,
    population: Vec<Scored>,
}

impl Run<'_, '_> {
    fn left(&self) -> usize {
        self.budget.saturating_sub(self.judge.evaluations())
    }

    fn end_epoch(&mut self) {
        self.population = survivors(&self.population, self.breeding.population);
        self.judge.end_epoch(&self.population, self.judge.evaluations(), self.budget);
    }

    fn admit(&mut self, scored: &[Scored]) {
        for scored in scored {
            // Trees that only look different would crowd out the rest.
            match self.population.iter_mut().find(|known| known.score == scored.score) {
                Some(known) if scored.nodes < known.nodes => *known = scored.clone(),
                Some(_) => {}
                None => self.population.push(scored.clone()),
            }
        }
    }

    /// Scores as many admissible candidates as a third of the budget left allows.
    fn score(&mut self, candidates: Vec<Candidate>) -> Result<Vec<Scored>> {
        let mut distinct: Vec<Candidate> = Vec::new();
        for candidate in candidates
            .into_iter()
            .filter(|candidate| self.breeding.admits(&candidate.tree, self.study))
        {
            if distinct.len() < self.left().div_ceil(3) && !distinct.contains(&candidate) {
                distinct.push(candidate);
            }
        }
        let scored = self.judge.score(distinct)?;
        self.admit(&scored);
        Ok(scored)
    }

    /// The tree to beat, and how far it is trusted: the user's, or else the likeliest induced one.
    fn first(&mut self, random: &mut impl Rng) -> Result<(Scored, Option<f64>)> {
        let (study, breeding) = (self.study, self.breeding);
        let induction = study.induction().filter(|induction| {
            study.start().is_none() && breeding.admits(&induction.trees[0], study)
        });
        let tree = study.start().or(induction.map(|induction| &induction.trees[0]));
        let candidate = |tree| Candidate { tree, body: study.body() };
        let first = match tree {
            Some(tree) => vec![candidate(tree.clone())],
            None => {
                breeding.distinct(study, &[], 1, || candidate(breeding.random_tree(study, random)))
            }
        };
        let first = self.judge.score(first)?.pop().ok_or_else(|| {
            LearnError::Input(
                "the leaves make no tree of `min_nodes` to `max_nodes` nodes; add a condition"
                    .into(),
            )
        })?;
        self.admit(std::slice::from_ref(&first));
        Ok((first, induction.and_then(|induction| induction.trust)))
    }

    /// A trusted tree with its thresholds fitted to all of the data, if that does no harm.
    fn refitted(&mut self, first: &Scored, is_trusted: bool) -> Result<Option<Scored>> {
        let Some(induction) = self
            .study
            .induction()
            .filter(|induction| is_trusted && induction.refitted != first.candidate.tree)
        else {
            return Ok(None);
        };
        let refitted = self
            .score(vec![Candidate { tree: induction.refitted.clone(), ..first.candidate }])?
            .pop();
        Ok(refitted
            .filter(|refitted| refitted.score.held_out_error() <= first.score.held_out_error()))
    }

    fn tune(&mut self, starts: Vec<Scored>, turns_thresholds: bool) -> Result<Vec<Scored>> {
        let (study, allowance) = (self.study, TUNING.min(self.left() / (2 * starts.len()).max(1)));
        let tuned = self.judge.in_parallel(starts, allowance, |start, clerk| {
            let mut knobs = knobs(&start.candidate, study);
            knobs.retain(|knob| {
                turns_thresholds || !knob.is_threshold(&start.candidate, study.leaves())
            });
            tune(start, &knobs, clerk)
        })?;
        self.admit(&tuned);
        Ok(tuned)
    }

    /// `best` without the nodes that make no difference. A part of a tree that was induced whole
    /// may repeat what the user's tree around it has already dealt with.
    fn pruned(&mut self, mut best: Scored) -> Result<Scored> {
        loop {
            let smaller = removals(&best.candidate.tree)
                .into_iter()
                .map(|tree| simplify(&tree, self.study.leaves()));
            let smaller =
                smaller.filter(|tree| self.breeding.admits(tree, self.study)).take(self.left());
            let mut scored = self
                .judge
                .score(smaller.map(|tree| Candidate { tree, ..best.candidate }).collect())?;
            scored.retain(|scored| scored.score == best.score);
            match least(scored, |scored| scored.nodes as f64) {
                Some(same) => best = same,
                None => return Ok(best),
            }
        }
    }

    fn round(&mut self, finalists: Vec<Scored>) -> Result<Vec<Scored>> {
        let (study, allowance) = (self.study, self.left() / finalists.len().max(1));
        let rounded = self.judge.in_parallel(finalists.clone(), allowance, |finalist, clerk| {
            let knobs = knobs(&finalist.candidate, study);
            tuning::rounded(finalist, &knobs, clerk)
        })?;
        self.population.retain(|scored| {
            finalists.iter().all(|finalist| finalist.candidate != scored.candidate)
        });
        self.population.splice(0..0, rounded.iter().cloned());
        Ok(rounded)
    }

    fn evolve(&mut self, is_exact: impl Fn(&Scored) -> bool, random: &mut impl Rng) -> Result<()> {
        let (study, breeding) = (self.study, self.breeding);
        let for_rounding = self.budget / 12;
        let (mut tuned, mut idle, mut epochs_since_exact): (Vec<Candidate>, _, _) =
            (Vec::new(), 0, 0);
        for epoch in 1.. {
            self.end_epoch();
            // Once a tree matches, a few more epochs may still find a smaller one.
            epochs_since_exact += usize::from(self.population.iter().any(&is_exact));
            if self.left() <= for_rounding
                || idle == 5
                || epochs_since_exact > EPOCHS_PER_TUNING
                || self.judge.should_stop()
            {
                break;
            }
            let count = breeding.population.min(self.left() - for_rounding);
            let offspring = {
                let choose = tournaments(&self.population);
                breeding.distinct(study, &self.population, count, || {
                    match random.random_range(0..6) {
                        0 | 1 => nudged(choose(random), study.leaves(), -3.0..-1.0, random),
                        2 => {
                            let parent = choose(random);
                            Candidate {
                                tree: seeds::split_action(&parent.tree, study, random),
                                body: parent.body,
                            }
                        }
                        _ => breeding.child(study, epoch, &choose, random),
                    }
                })
            };
            let before = self.judge.evaluations();
            let offspring = self.judge.score(offspring)?;
            self.admit(&offspring);
            idle = if self.judge.evaluations() == before { idle + 1 } else { 0 };
            if epoch % EPOCHS_PER_TUNING == 0 && self.left() > 2 * for_rounding {
                let mut starts = worth_tuning(&front(&self.population));
                starts.retain(|start| !tuned.contains(&start.candidate));
                starts.truncate(2);
                tuned.extend(self.tune(starts, true)?.into_iter().map(|scored| scored.candidate));
            }
        }
        Ok(())
    }
}

/// The members of a front that clearly gain on the next smaller one, then the rest, small first.
fn worth_tuning(front: &[Scored]) -> Vec<Scored> {
    let mut places: Vec<usize> = (0..front.len()).collect();
    places.sort_by_key(|&place| place > 0 && !is_clearly_better(&front[place], &front[place - 1]));
    places.into_iter().map(|place| front[place].clone()).collect()
}

/// The best form of each action that has several numbers to tune.
fn best_lone_actions(seeds: &[Scored], study: &Study<'_>) -> Vec<Scored> {
    let best_of = |template: usize| {
        let forms = seeds.iter().filter(|seed| {
            seed.candidate.tree.as_leaf().is_some_and(|leaf| leaf.template == template)
        });
        least(forms, |seed| seed.score.training_error()).cloned()
    };
    study
        .leaves()
        .actions()
        .filter(|&template| study.leaves().template(template).slots().len() > 1)
        .filter_map(best_of)
        .collect()
}

/// `parent` with one number moved by a normal draw, whose share of the range is 10 to one of `powers`.
pub(crate) fn nudged(
    parent: &Candidate,
    leaves: &Leaves,
    powers: std::ops::Range<f64>,
    random: &mut impl Rng,
) -> Candidate {
    let mut child = parent.clone();
    if let Some(knob) = Knob::of_tree(parent, leaves).choose(random) {
        let (value, low, high) = knob.read(parent, leaves);
        let spread = (high - low) * libm::pow(10.0, random.random_range(powers));
        knob.turn(&mut child, leaves, value + spread * gaussian(random));
    }
    child
}

/// Whether two trees differ at most in how their actions are carried out.
fn decides_alike(a: &Tree, b: &Tree, study: &Study<'_>) -> bool {
    match (a, b) {
        (Tree::Leaf(a), Tree::Leaf(b)) => {
            a.template == b.template && (a == b || !study.leaves().is_threshold(a.template))
        }
        (Tree::Composite(own_kind, own), Tree::Composite(kind, other)) => {
            own_kind == kind
                && own.len() == other.len()
                && own.iter().zip(other).all(|(a, b)| decides_alike(a, b, study))
        }
        _ => false,
    }
}
