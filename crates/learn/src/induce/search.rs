//! Iterated local search for the rules that describe a table most briefly.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::bits::Bits;
use super::rules::{Branch, Rules, Stakes};
use super::table::{Table, Test};
use crate::numeric::least;

/// Nats that each node costs, besides what naming a test's condition and threshold does.
const PRICE_OF_A_NODE: f64 = 1.5;
/// Shake-ups in a row that may bring nothing before the search ends.
const PATIENCE: usize = 40;

/// Nats to name the rows, among so many, at which rules are wrong.
pub(super) fn exceptions(errors: usize, rows: f64) -> f64 {
    errors as f64 * (1.5 + libm::log(rows / errors.max(1) as f64))
}

/// A search over some rows of a table.
pub(super) struct Search<'a> {
    table: &'a Table,
    rows: &'a Bits,
    count: f64,
    /// How many times its description a tree is charged. Errors near a threshold come in clusters,
    /// which makes a patch for them look like a finding; a higher charge leaves them alone.
    strictness: f64,
    max_nodes: usize,
    /// Readings that may be looked at. Counting work, not time, keeps the result repeatable.
    effort: usize,
    spent: AtomicUsize,
}

/// Some of the single changes of rules.
enum Site {
    /// Another default action.
    Default,
    /// A new branch with this action, before the branch at a place.
    Before(usize, usize),
    /// The branch at a place: its guard, or where it stands.
    Branch(usize),
    /// The rules under the branch at a place.
    Under(usize),
}

impl<'a> Search<'a> {
    pub(super) fn new(
        table: &'a Table,
        rows: &'a Bits,
        strictness: f64,
        max_nodes: usize,
        effort: usize,
    ) -> Self {
        Self {
            table,
            rows,
            count: rows.count() as f64,
            strictness,
            max_nodes,
            effort,
            spent: AtomicUsize::new(0),
        }
    }

    /// Nats to state the rules and then each row at which they are wrong.
    pub(super) fn cost(&self, rules: &Rules) -> f64 {
        let size = rules.size();
        if size > self.max_nodes {
            return f64::INFINITY;
        }
        let exceptions = exceptions(rules.errors(self.rows, self.table), self.count);
        let naming = libm::log(self.table.columns.len() as f64);
        let tests = rules.sum_over_tests(&|test| {
            let column = &self.table.columns[test.column];
            naming
                + column.surcharge
                + if column.sign == 0.0 { 2.0 } else { 0.5 * libm::log(self.count) }
        });
        exceptions + self.strictness * (tests + PRICE_OF_A_NODE * size as f64)
    }

    /// The best rules that single changes reach.
    pub(super) fn descend(&self, mut rules: Rules) -> Rules {
        let mut cost = self.cost(&rules);
        loop {
            // Only a change that beats all before it at its site can beat all before it anywhere.
            let records_at = |site: Site| {
                let mut records: Vec<(f64, Rules)> = Vec::new();
                self.changes(&rules, self.rows, site, &mut |changed| {
                    let own = self.cost(&changed);
                    if own < records.last().map_or(cost, |record| record.0) {
                        records.push((own, changed));
                    }
                });
                records
            };
            let records: Vec<_> = self.sites(&rules).into_par_iter().map(records_at).collect();
            let mut best = None;
            for (own, changed) in records.into_iter().flatten() {
                if own < cost - 1e-9 {
                    (cost, best) = (own, Some(changed));
                }
            }
            match best {
                Some(better) => rules = better,
                None => return rules,
            }
        }
    }

    /// The best rules found by shaking `start` up and descending again, over and over.
    pub(super) fn improve(&self, start: Rules, random: &mut impl Rng) -> Rules {
        let (mut best, mut current, mut fruitless) = (start.clone(), start, 0);
        while fruitless < PATIENCE
            && self.spent.load(Relaxed) < self.effort
            && !best.branches.is_empty()
        {
            let shaken = (0..random.random_range(1..=2))
                .fold(current.clone(), |rules, _| self.shake(rules, random));
            let found = self.descend(shaken);
            fruitless += 1;
            if self.cost(&found) < self.cost(&best) - 0.5 {
                fruitless = 0;
            }
            // Wandering a node or two uphill gets across what no one shake can.
            if self.cost(&found) < self.cost(&best) + 8.0 * self.strictness {
                current = found.clone();
            }
            best = least([best, found], |rules| self.cost(rules)).expect("there are two");
        }
        best
    }

    fn best_test(&self, stakes: &Stakes, eagerness: i32) -> Option<Test> {
        self.spent.fetch_add(self.table.rows * self.table.columns.len(), Relaxed);
        self.table.best_test(&stakes.wanted, &stakes.unwanted, eagerness)
    }

    fn sites(&self, rules: &Rules) -> Vec<Site> {
        let mut sites = vec![Site::Default];
        for place in 0..=rules.branches.len() {
            sites.extend((0..self.table.right.len()).map(|action| Site::Before(place, action)));
            if place < rules.branches.len() {
                sites.extend([Site::Branch(place), Site::Under(place)]);
            }
        }
        sites
    }

    /// Offers every single change at one site of `rules`, which the rows `among` come to.
    fn changes(&self, rules: &Rules, among: &Bits, site: Site, offer: &mut dyn FnMut(Rules)) {
        let reaching = |place: usize| {
            let passed = |rows: Bits, branch: &Branch| {
                let taken = branch.holds(rows.clone(), None);
                rows.without(&taken)
            };
            rules.branches[..place].iter().fold(among.clone(), passed)
        };
        let replaced = |place: usize, branch: Branch| {
            let mut changed = rules.clone();
            changed.branches[place] = branch;
            changed.tidied()
        };
        match site {
            Site::Default => {
                for action in (0..self.table.right.len()).filter(|&it| it != rules.otherwise) {
                    offer(Rules { otherwise: action, ..rules.clone() }.tidied());
                }
            }
            Site::Before(place, action) => {
                let then = Rules::action(action);
                let stakes = Stakes::new(rules, place, &then, &reaching(place), self.table);
                for branch in self.new_branches(&then, &stakes) {
                    let mut changed = rules.clone();
                    changed.branches.insert(place, branch);
                    offer(changed);
                }
            }
            Site::Branch(place) => {
                self.rearrangements(rules, place, offer);
                let (branch, reaching) = (&rules.branches[place], reaching(place));
                let stakes = Stakes::new(rules, place + 1, &branch.then, &reaching, self.table);
                self.guard_changes(branch, &stakes, &mut |branch| offer(replaced(place, branch)));
            }
            Site::Under(place) => {
                let branch @ Branch { guard, then } = &rules.branches[place];
                let taken = branch.holds(reaching(place), None);
                for site in self.sites(then) {
                    self.changes(then, &taken, site, &mut |then| {
                        offer(replaced(place, Branch { guard: guard.clone(), then }));
                    });
                }
            }
        }
    }

    /// Branches to `then` that would mend errors.
    fn new_branches(&self, then: &Rules, stakes: &Stakes) -> Vec<Branch> {
        let mut branches = Vec::new();
        // The first test of a conjunction may do more harm than good by itself.
        for eagerness in [1, 6].into_iter().filter(|_| stakes.wanted.count() > 1) {
            let mut branch = Branch { guard: Vec::new(), then: then.clone() };
            for clause in 0..3 {
                let left = stakes.of_test(&branch, clause, 0);
                let eagerness = if clause == 0 { eagerness } else { 1 };
                if left.wanted.count() < 2 || clause > 0 && left.unwanted.count() < 2 {
                    break;
                }
                let Some(test) = self.best_test(&left, eagerness) else { break };
                branch.guard.push(vec![test]);
                if let Some(first) = (clause > 0)
                    .then(|| self.best_test(&stakes.of_test(&branch, 0, 0), 1))
                    .flatten()
                {
                    branch.guard[0] = vec![first];
                }
                branches.push(branch.clone());
            }
        }
        branches
    }

    /// Offers `branch` with one test removed, replaced or added.
    fn guard_changes(&self, branch: &Branch, stakes: &Stakes, offer: &mut impl FnMut(Branch)) {
        for clause in 0..=branch.guard.len() {
            let tests = branch.guard.get(clause).map_or(0, Vec::len);
            for index in 0..=tests {
                let mut changed = branch.clone();
                changed.guard.resize(branch.guard.len().max(clause + 1), Vec::new());
                if index < tests {
                    changed.guard[clause].remove(index);
                    offer(changed.clone());
                }
                let left = stakes.of_test(branch, clause, index);
                let could_help = index < tests
                    || if tests == 0 { left.unwanted.count() > 0 } else { left.wanted.count() > 0 };
                if let Some(test) = could_help.then(|| self.best_test(&left, 1)).flatten() {
                    changed.guard[clause].insert(index, test);
                    offer(changed);
                }
            }
        }
    }

    /// Offers `rules` with branch `place` removed, moved, or joined with another.
    fn rearrangements(&self, rules: &Rules, place: usize, offer: &mut dyn FnMut(Rules)) {
        let mut rest = rules.clone();
        let branch = rest.branches.remove(place);
        offer(rest.clone().tidied());
        for other in (0..=rest.branches.len()).filter(|&other| other != place) {
            let mut moved = rest.clone();
            moved.branches.insert(other, branch.clone());
            offer(moved.tidied());
        }
        for (other, host) in rest.branches.iter().enumerate() {
            for clause in 0..branch.guard.len() {
                // Under the host, which makes one of its own clauses needless.
                let mut inner = branch.clone();
                let dropped = inner.guard.remove(clause);
                if !inner.guard.is_empty() {
                    let mut nested = rest.clone();
                    nested.branches[other].then.branches.insert(0, inner);
                    offer(nested);
                }
                // As another way to meet one of the host's clauses.
                for widened in
                    (0..host.guard.len()).filter(|_| host.then.otherwise == branch.then.otherwise)
                {
                    let mut joined = rest.clone();
                    joined.branches[other].guard[widened].extend(dropped.iter().cloned());
                    offer(joined);
                }
            }
        }
    }

    /// A random change that a descent would not make.
    fn shake(&self, mut rules: Rules, random: &mut impl Rng) -> Rules {
        let count = rules.branches.len();
        let place = random.random_range(0..count.max(1));
        match random.random_range(0..6) {
            _ if count == 0 => rules.otherwise = random.random_range(0..self.table.right.len()),
            _ if !rules.branches[place].then.branches.is_empty() && random.random_bool(0.5) => {
                rules.branches[place].then = self.shake(rules.branches[place].then.clone(), random);
            }
            0 => _ = rules.branches.remove(place),
            1 => rules.branches.truncate(place),
            2 => {
                let guard = &mut rules.branches[place].guard;
                guard.remove(random.random_range(0..guard.len()));
            }
            3 => {
                // A branch that comes first needs fewer tests, or more.
                let branch = rules.branches.remove(place);
                let clause = branch.guard.choose(random).expect("a guard has a clause").clone();
                rules.branches.insert(
                    random.random_range(0..=place),
                    Branch { guard: vec![clause], ..branch },
                );
            }
            4 => {
                let action = rules.branches[place].then.otherwise;
                rules.branches.retain(|branch| branch.then.otherwise != action);
                rules.otherwise = action;
            }
            _ => {
                let action = rules.branches[place].then.otherwise;
                rules.branches.retain(|branch| branch.then.otherwise != action);
            }
        }
        rules.tidied()
    }
}
