//! Links tasks backward from a goal, until all that is still wanted holds already.
//!
//! It is a best-first search over sets of wanted facts, guided by what each fact would cost if no
//! task undid anything. Within its limits it finds a plan whenever there is one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::library::{Conjunction, FactId, Library, Task};
use crate::limits;

/// More than any plan can cost otherwise, so that giving up is the last resort.
const COST_OF_ABANDONING: f64 = 2.0 * limits::COST * limits::PLAN as f64;

pub(super) struct Plan {
    /// Tasks, the first to run first.
    pub(super) steps: Vec<usize>,
    pub(super) cost: f64,
    /// How well the precondition of the first step matches.
    pub(super) rate: f64,
}

/// Why there is no plan.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// No task establishes a fact, which the goal or else this task needs.
    Unestablished(FactId, Option<usize>),
    /// The tasks that establish it need it.
    Circular(FactId),
    /// It cannot hold together with the rest of the goal.
    Conflict(FactId),
    Impossible,
    Limit,
}

pub(super) struct Planner<'a> {
    library: &'a Library,
    /// By task.
    pub(super) is_usable: Vec<bool>,
    /// By fact: how true it is now, and about what it would cost to establish.
    rates: Vec<f64>,
    estimates: Vec<f64>,
    /// How many more links all of its searches may try.
    budget: usize,
}

/// What must hold before a step, if it and those after it are to reach the goal.
struct Node {
    wanted: Conjunction,
    /// The step's task, and the node for what must hold after it.
    step: Option<(usize, usize)>,
    length: usize,
    cost: f64,
    rate: f64,
}

#[derive(Default)]
struct Search {
    nodes: Vec<Node>,
    /// The least cost and length with which each set has been reached together.
    seen: BTreeMap<Conjunction, (f64, usize)>,
    /// The bits of numbers that are not negative sort as the numbers do.
    open: BinaryHeap<Reverse<([u64; 3], usize)>>,
}

impl Task {
    pub(super) fn weight(&self) -> f64 {
        self.cost + if self.abandons { COST_OF_ABANDONING } else { 0.0 }
    }
}

impl<'a> Planner<'a> {
    /// `degrees` are those of the library's atoms.
    pub(super) fn new(library: &'a Library, is_usable: Vec<bool>, degrees: &[f64]) -> Self {
        let (mut rates, mut estimates) = (Vec::new(), Vec::new());
        for fact in &library.facts {
            rates.push(fact.rate(degrees[fact.atom]));
            estimates.push(if fact.holds(degrees[fact.atom]) { 0.0 } else { f64::INFINITY });
        }
        let mut planner = Self { library, is_usable, rates, estimates, budget: limits::SEARCH };
        // Each round finds the facts that take one step more.
        for _ in 0..=limits::PLAN {
            if !planner.lower_estimates() {
                break;
            }
        }
        planner
    }

    fn lower_estimates(&mut self) -> bool {
        let through = |(task, &is_usable): (&Task, &bool)| match is_usable {
            true => task.weight() + self.cheapest(&task.to_start).map_or(f64::INFINITY, |it| it.0),
            false => f64::INFINITY,
        };
        let costs: Vec<f64> = self.library.tasks.iter().zip(&self.is_usable).map(through).collect();
        let mut has_changed = false;
        for (estimate, achievers) in self.estimates.iter_mut().zip(&self.library.achievers) {
            let least = achievers.iter().map(|it| costs[it.0]).fold(*estimate, f64::min);
            has_changed |= std::mem::replace(estimate, least) != least;
        }
        has_changed
    }

    fn estimate(&self, wanted: &[FactId]) -> f64 {
        wanted.iter().fold(0.0, |sum, &fact| sum + self.estimates[fact as usize])
    }

    /// Among equals, the one with the fewest facts that are out of reach.
    fn cheapest<'c>(&self, among: &'c [Conjunction]) -> Option<(f64, &'c Conjunction)> {
        let rated = among.iter().map(|it| (self.estimate(it), it));
        let lacks = |it| self.out_of_reach(it).count();
        rated.min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| lacks(a.1).cmp(&lacks(b.1))))
    }

    fn out_of_reach(&self, wanted: &Conjunction) -> impl Iterator<Item = FactId> {
        wanted.iter().copied().filter(|&fact| self.estimates[fact as usize].is_infinite())
    }

    fn rate(&self, facts: &[FactId]) -> f64 {
        facts.iter().map(|&fact| self.rates[fact as usize]).fold(1.0, f64::min)
    }

    /// At most `longest` steps after which `goal` would hold; none if it does already.
    pub(super) fn plan(&mut self, goal: &[Conjunction], longest: usize) -> Result<Plan, Obstacle> {
        let (library, mut search, mut is_cut_short) = (self.library, Search::default(), false);
        for wanted in goal {
            let (rate, wanted) = (self.rate(wanted), wanted.clone());
            self.offer(&mut search, Node { wanted, step: None, length: 0, cost: 0.0, rate });
        }
        while let Some(Reverse(([_, estimate, _], at))) = search.open.pop() {
            let Node { length, cost, rate, .. } = search.nodes[at];
            if estimate == 0 {
                let steps =
                    std::iter::successors(search.nodes[at].step, |it| search.nodes[it.1].step);
                return Ok(Plan { steps: steps.map(|step| step.0).collect(), cost, rate });
            }
            if length == longest {
                is_cut_short = true;
                continue;
            }
            let wanted = search.nodes[at].wanted.clone();
            let links = wanted.iter().flat_map(|&fact| &library.achievers[fact as usize]);
            let mut links: Vec<_> = links.filter(|link| self.is_usable[link.0]).collect();
            links.sort_unstable();
            links.dedup();
            for &(index, outcome) in links {
                let task = &library.tasks[index];
                for needed in &task.to_start {
                    self.budget = self.budget.checked_sub(1).ok_or(Obstacle::Limit)?;
                    if let Some(wanted) = self.regress(&wanted, &task.outcomes[outcome], needed) {
                        let (step, cost) = (Some((index, at)), cost + task.weight());
                        let rate = self.rate(needed);
                        self.offer(
                            &mut search,
                            Node { wanted, step, length: length + 1, cost, rate },
                        );
                    }
                }
            }
        }
        Err(if is_cut_short { Obstacle::Limit } else { self.obstacle(goal) })
    }

    /// What must hold before a task for `wanted` to hold after it, unless it spoils that.
    fn regress(
        &self,
        wanted: &[FactId],
        outcome: &[FactId],
        needed: &[FactId],
    ) -> Option<Conjunction> {
        let fact = |id: &FactId| self.library.fact(*id);
        let mut before = needed.to_vec();
        for kept in wanted.iter().filter(|it| !outcome.iter().any(|by| fact(by).implies(fact(it))))
        {
            if outcome.iter().any(|it| fact(it).threatens(fact(kept)))
                || needed.iter().any(|it| fact(it).excludes(fact(kept)))
            {
                return None;
            }
            before.push(*kept);
        }
        before.sort_unstable();
        before.dedup();
        Some(before)
    }

    fn offer(&self, search: &mut Search, node: Node) {
        let estimate = self.estimate(&node.wanted);
        let is_known = |&(cost, length): &(f64, usize)| cost <= node.cost && length <= node.length;
        // Steps that want at least what they were linked in to establish lead in a circle.
        let mut later = std::iter::successors(node.step, |it| search.nodes[it.1].step);
        let is_wanted = |fact| node.wanted.binary_search(fact).is_ok();
        if estimate.is_infinite()
            || search.seen.get(&node.wanted).is_some_and(is_known)
            || later.any(|step| search.nodes[step.1].wanted.iter().all(is_wanted))
        {
            return;
        }
        let order = [node.cost + estimate, estimate, 1.0 - node.rate].map(f64::to_bits);
        search.open.push(Reverse((order, search.nodes.len())));
        search.seen.insert(node.wanted.clone(), (node.cost, node.length));
        search.nodes.push(node);
    }

    /// Follows what is out of reach down to its cause.
    fn obstacle(&self, goal: &[Conjunction]) -> Obstacle {
        let Some((_, wanted)) = self.cheapest(goal) else { return Obstacle::Impossible };
        let Some(mut fact) = self.out_of_reach(wanted).next() else {
            let unmet = wanted.iter().find(|&&fact| self.estimates[fact as usize] > 0.0);
            return unmet.map_or(Obstacle::Impossible, |&fact| Obstacle::Conflict(fact));
        };
        let (mut is_passed, mut needed_by) = (vec![false; self.estimates.len()], None);
        while !std::mem::replace(&mut is_passed[fact as usize], true) {
            let usable =
                self.library.achievers[fact as usize].iter().filter(|it| self.is_usable[it.0]);
            let ways = usable.filter_map(|&(task, _)| {
                Some((task, self.cheapest(&self.library.tasks[task].to_start)?.1))
            });
            let Some((task, needed)) = ways.min_by_key(|way| self.out_of_reach(way.1).count())
            else {
                return Obstacle::Unestablished(fact, needed_by);
            };
            let Some(lacking) = self.out_of_reach(needed).next() else { return Obstacle::Limit };
            (fact, needed_by) = (lacking, Some(task));
        }
        Obstacle::Circular(fact)
    }
}

impl Obstacle {
    pub(super) fn describe(self, library: &Library) -> String {
        let text = |fact| &library.fact(fact).text;
        match self {
            Self::Unestablished(fact, None) => format!("nothing can establish `{}`", text(fact)),
            Self::Unestablished(fact, Some(task)) => {
                let name = &library.tasks[task].name;
                format!("nothing can establish `{}`, which `{name}` needs", text(fact))
            }
            Self::Circular(fact) => {
                format!("nothing can establish `{}` without needing it first", text(fact))
            }
            Self::Conflict(fact) => {
                format!(
                    "nothing can establish `{}` without undoing what else is needed",
                    text(fact)
                )
            }
            Self::Impossible => "its condition can never be established".into(),
            Self::Limit => format!(
                "none was found within the limits of {} steps, {} entries on the agenda and {} links",
                limits::PLAN,
                limits::AGENDA,
                limits::SEARCH
            ),
        }
    }
}
