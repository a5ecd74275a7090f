//! The form of tree that induction searches: a selector of guarded branches, with a default.

use drillmaster_behavior::ast::Composite;

use super::bits::Bits;
use super::table::{Table, Test};
use crate::{Leaf, Tree};

/// Takes the first branch whose guard holds, and otherwise the default action.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) branches: Vec<Branch>,
    pub(super) otherwise: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Branch {
    /// It holds when some test of each clause does.
    pub(super) guard: Vec<Vec<Test>>,
    pub(super) then: Rules,
}

impl Branch {
    /// The rows of `among` where the guard holds, leaving out one clause if asked.
    pub(super) fn holds(&self, among: Bits, ignoring: Option<usize>) -> Bits {
        let clauses = self.guard.iter().enumerate().filter(|&(index, _)| Some(index) != ignoring);
        clauses.fold(among, |rows, (_, clause)| match &clause[..] {
            [only] => rows.and(&only.holds),
            _ => rows.and(
                &clause.iter().fold((*clause[0].holds).clone(), |any, test| any.or(&test.holds)),
            ),
        })
    }
}

impl Rules {
    pub(super) fn action(action: usize) -> Self {
        Self { branches: Vec::new(), otherwise: action }
    }

    /// The rows of `among` at which the branches from `first` on take a right action.
    pub(super) fn right_from(&self, first: usize, mut among: Bits, table: &Table) -> Bits {
        let mut right = Bits::of(table.rows, []);
        for branch in &self.branches[first..] {
            let taken = branch.holds(among.clone(), None);
            among = among.without(&taken);
            right = right.or(&branch.then.right_from(0, taken, table));
        }
        right.or(&among.and(&table.right[self.otherwise]))
    }

    pub(super) fn errors(&self, among: &Bits, table: &Table) -> usize {
        among.count() - self.right_from(0, among.clone(), table).count()
    }

    /// The number of nodes of the tree.
    pub fn size(&self) -> usize {
        let clause = |clause: &Vec<Test>| clause.len() + usize::from(clause.len() > 1);
        let branch = |branch: &Branch| {
            1 + branch.guard.iter().map(clause).sum::<usize>() + branch.then.size()
        };
        1 + usize::from(!self.branches.is_empty()) + self.branches.iter().map(branch).sum::<usize>()
    }

    /// The sum of `value` over the tests.
    pub(super) fn sum_over_tests(&self, value: &impl Fn(&Test) -> f64) -> f64 {
        let branch = |branch: &Branch| {
            branch.guard.iter().flatten().map(value).sum::<f64>()
                + branch.then.sum_over_tests(value)
        };
        self.branches.iter().map(branch).sum()
    }

    pub(super) fn tests_mut(&mut self) -> Vec<&mut Test> {
        let mut tests = Vec::new();
        for Branch { guard, then } in &mut self.branches {
            tests.extend(guard.iter_mut().flatten().chain(then.tests_mut()));
        }
        tests
    }

    /// Without empty clauses, branches that nothing reaches, and last branches that change nothing.
    pub(super) fn tidied(mut self) -> Self {
        for branch in &mut self.branches {
            branch.guard.retain(|clause| !clause.is_empty());
        }
        if let Some(first) = self.branches.iter().position(|branch| branch.guard.is_empty()) {
            let Rules { branches, otherwise } = self.branches.swap_remove(first).then;
            self.branches.truncate(first);
            self.branches.extend(branches);
            self.otherwise = otherwise;
        }
        while self
            .branches
            .pop_if(|last| last.then.branches.is_empty() && last.then.otherwise == self.otherwise)
            .is_some()
        {}
        self
    }

    /// The same rules over another table with the same conditions.
    pub(super) fn moved_to(&self, table: &Table) -> Self {
        let clause = |clause: &Vec<Test>| {
            clause.iter().map(|test| table.test(test.column, test.cut)).collect()
        };
        let branch = |branch: &Branch| Branch {
            guard: branch.guard.iter().map(clause).collect(),
            then: branch.then.moved_to(table),
        };
        Self { branches: self.branches.iter().map(branch).collect(), otherwise: self.otherwise }
    }

    /// The tree, given the leaf for a condition with its threshold (if it has one) and for an action.
    pub fn tree(
        &self,
        table: &Table,
        condition: &impl Fn(usize, Option<f64>) -> Leaf,
        action: &impl Fn(usize) -> Leaf,
    ) -> Tree {
        let test = |test: &Test| {
            let sign = table.columns[test.column].sign;
            Tree::Leaf(condition(test.column, (sign != 0.0).then_some(test.cut * sign + 0.0)))
        };
        let clause = |clause: &Vec<Test>| match &clause[..] {
            [only] => test(only),
            _ => Tree::Composite(Composite::Selector, clause.iter().map(test).collect()),
        };
        let branch = |branch: &Branch| {
            let children =
                branch.guard.iter().map(clause).chain([branch.then.tree(table, condition, action)]);
            Tree::Composite(Composite::Sequence, children.collect())
        };
        let otherwise = Tree::Leaf(action(self.otherwise));
        match self.branches.is_empty() {
            true => otherwise,
            false => Tree::Composite(
                Composite::Selector,
                self.branches.iter().map(branch).chain([otherwise]).collect(),
            ),
        }
    }
}

/// One branch of some rules, with the rows whose outcome depends on its guard.
pub(super) struct Stakes {
    /// Right only if the guard holds.
    pub(super) wanted: Bits,
    /// Right only if it does not.
    pub(super) unwanted: Bits,
}

impl Stakes {
    /// For taking `then` before branch `place` of `rules`, among the rows that get that far.
    pub(super) fn new(
        rules: &Rules,
        place: usize,
        then: &Rules,
        reaching: &Bits,
        table: &Table,
    ) -> Self {
        let (taken, passed) = (
            then.right_from(0, reaching.clone(), table),
            rules.right_from(place, reaching.clone(), table),
        );
        Self { wanted: taken.clone().without(&passed), unwanted: passed.without(&taken) }
    }

    /// Narrowed to the rows that one test of `branch` decides: the one at `test` in `clause`.
    /// Either index may be past the end, for a test that is to be added there.
    pub(super) fn of_test(&self, branch: &Branch, clause: usize, test: usize) -> Self {
        let others = || {
            branch
                .guard
                .get(clause)
                .into_iter()
                .flatten()
                .enumerate()
                .filter(|&(index, _)| index != test)
        };
        let narrow = |rows: &Bits| {
            others().fold(branch.holds(rows.clone(), Some(clause)), |rows, (_, other)| {
                rows.without(&other.holds)
            })
        };
        Self { wanted: narrow(&self.wanted), unwanted: narrow(&self.unwanted) }
    }
}
