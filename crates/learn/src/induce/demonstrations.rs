//! Induction from a host's own record of what it observed and did.

use drillmaster_behavior::ast::{Argument, BinaryOperator, Expr, Node, UnaryOperator};
use drillmaster_behavior::{Dimension, Type};

use super::bits::Bits;
use super::blends::{self, Blend};
use super::{Inducer, Readings, Rules, Table};
use crate::numeric::least;
use crate::{Leaf, Tree};

/// The different actions that one table may have.
pub const MOST_ACTIONS: usize = 32;
/// The search looks at about this many values, within these numbers of rows.
const SEARCHED_VALUES: usize = 80_000;
const SEARCHED_ROWS: (usize, usize) = (1000, 8000);
/// Thinning leaves each action this many rows, if it has them.
const LEAST_OF_AN_ACTION: usize = 50;
/// Neighboring rows are nearly copies, so whole blocks are held out: every fourth of this many.
const BLOCKS: usize = 20;
/// Sums are sought between each two of this many commonest actions.
const BLENDED_ACTIONS: usize = 4;
/// Nats that each further term of a sum costs: about as much as a condition of its own.
const PRICE_OF_A_TERM: f64 = 8.0;

/// What a column of values is.
#[derive(Clone, Debug)]
pub struct Observed {
    /// How a behavior reads it.
    pub expr: Expr,
    /// What that gives.
    pub ty: Type,
}

/// Observations and the action that was taken, one row per decision.
#[derive(Clone, Debug, Default)]
pub struct Demonstrations {
    /// What each column is.
    pub observed: Vec<Observed>,
    /// The values of each, in run-time units; NaN where unknown.
    pub columns: Vec<Vec<f64>>,
    /// The different actions, at most [`MOST_ACTIONS`].
    pub actions: Vec<Node>,
    /// The index of each row's action.
    pub taken: Vec<usize>,
}

/// A tree that explains [`Demonstrations`]. Shares are of rows.
#[derive(Clone, Debug)]
pub struct Imitated {
    /// From all rows.
    pub root: Node,
    /// Where it takes the recorded action.
    pub agreement: f64,
    /// The same on a quarter of the rows, for a tree from the others; none if there are too few.
    pub held_out_agreement: Option<f64>,
    /// The agreement of always taking the commonest action.
    pub baseline: f64,
}

/// A column of the [`Table`]: a test of one of the demonstrations' columns, or of a sum.
#[derive(Clone)]
enum Condition {
    Compare(Blend, BinaryOperator),
    Is(usize, usize),
    IsFalse(usize),
    IsUnknown(usize),
}

impl Demonstrations {
    /// The smallest tree that explains them, with sums of observations where `may_blend` and they
    /// pay for themselves. There must be a row. None if it was stopped.
    pub fn imitate(
        &self,
        max_nodes: usize,
        may_blend: bool,
        seed: u64,
        should_stop: &dyn Fn() -> bool,
    ) -> Option<Imitated> {
        let goes_on = &|| (!should_stop()).then_some(());
        let count = self.taken.len();
        let all: Vec<usize> = (0..count).collect();
        let (held_out, training): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&row| row * BLOCKS / count % 4 == 3);
        let agreement = |rules: &Rules, table: &Table| {
            1.0 - rules.errors(&Bits::of(table.rows, 0..table.rows), table) as f64
                / table.rows as f64
        };
        let mut held_out_agreement = None;
        if count >= BLOCKS {
            let (rules, conditions, _) =
                self.induce(&training, max_nodes, may_blend, seed, goes_on)?;
            let table = self.table(&conditions, &held_out);
            held_out_agreement = Some(agreement(&rules.moved_to(&table), &table));
        }
        let (rules, conditions, table) = self.induce(&all, max_nodes, may_blend, seed, goes_on)?;
        let tree = rules.tree(
            &table,
            &|template, threshold| Leaf { template, values: threshold.into_iter().collect() },
            &|action| Leaf { template: conditions.len() + action, values: Vec::new() },
        );
        Some(Imitated {
            root: self.node(&tree, &conditions),
            agreement: agreement(&rules, &table),
            held_out_agreement,
            baseline: self.by_action(&all)[0].len() as f64 / count as f64,
        })
    }

    /// Searches a sample of the rows, and settles the thresholds on all of them.
    fn induce(
        &self,
        rows: &[usize],
        max_nodes: usize,
        may_blend: bool,
        seed: u64,
        goes_on: &dyn Fn() -> Option<()>,
    ) -> Option<(Rules, Vec<Condition>, Table)> {
        goes_on()?;
        let (sample, mut conditions) = (self.thinned(rows), self.conditions());
        let plain = self.table(&conditions, &sample);
        if may_blend {
            conditions.extend(self.blends(&sample, goes_on)?.into_iter().flat_map(comparisons));
        }
        let (full, every) =
            (self.table(&conditions, &sample), Bits::of(sample.len(), 0..sample.len()));
        let on = |table| Inducer { table, rows: &every, max_nodes, seed };
        // Sums can lure the search away from plain rules that are better.
        let tables = [Some(&plain), (full.columns.len() > plain.columns.len()).then_some(&full)];
        let best = |table| {
            let starts = goes_on().map(|()| on(table).starts())?;
            goes_on().map(|()| on(table).best(&starts))
        };
        let found: Vec<Rules> = tables.into_iter().flatten().map(best).collect::<Option<_>>()?;
        goes_on()?;
        let rules = least(found, |rules| on(&full).search(1.0).cost(rules)).expect("there is one");
        let (table, every) = (self.table(&conditions, rows), Bits::of(rows.len(), 0..rows.len()));
        goes_on()?;
        let inducer = Inducer { table: &table, rows: &every, max_nodes, seed };
        let mut rules = inducer.settled(rules.moved_to(&table));
        // A sum that is balanced at zero leaves so narrow a gap that its middle is no round number.
        for index in 0..rules.tests_mut().len() {
            let mut balanced = rules.clone();
            let test = balanced.tests_mut().swap_remove(index);
            if test.column >= plain.columns.len() {
                *test = table.test(test.column, 0.0);
                if 100 * inducer.errors(&balanced) <= 101 * inducer.errors(&rules) {
                    rules = balanced;
                }
            }
        }
        Some((rules, conditions, table))
    }

    /// The commonest first.
    fn by_action(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.actions.len()];
        rows.iter().for_each(|&row| groups[self.taken[row]].push(row));
        groups.retain(|group| !group.is_empty());
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }

    fn thinned(&self, rows: &[usize]) -> Vec<usize> {
        let most =
            (SEARCHED_VALUES / self.columns.len().max(1)).clamp(SEARCHED_ROWS.0, SEARCHED_ROWS.1);
        let thin = |group: Vec<usize>| {
            let kept = (group.len() * most / rows.len()).max(LEAST_OF_AN_ACTION).min(group.len());
            (0..kept).map(move |index| group[index * group.len() / kept])
        };
        self.by_action(rows).into_iter().flat_map(thin).collect()
    }

    fn conditions(&self) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for (column, observed) in self.observed.iter().enumerate() {
            match &observed.ty {
                Type::Number(_) => conditions.extend(comparisons(vec![(column, 1.0)])),
                Type::Bool => {
                    conditions.extend([Condition::Is(column, 1), Condition::IsFalse(column)])
                }
                Type::Choice(names) => {
                    conditions.extend((0..names.len()).map(|it| Condition::Is(column, it)))
                }
                _ => {}
            }
            if self.columns[column].iter().any(|value| value.is_nan()) {
                conditions.push(Condition::IsUnknown(column));
            }
        }
        conditions
    }

    fn dimension(&self, column: usize) -> Option<Dimension> {
        match self.observed[column].ty {
            Type::Number(dimension) => Some(dimension),
            _ => None,
        }
    }

    /// What a weight must measure for a column to be added to another.
    fn ratio(&self, lead: usize, column: usize) -> Option<Dimension> {
        self.dimension(lead)?.times(self.dimension(column)?.power(-1.0)?)
    }

    fn blends(&self, rows: &[usize], goes_on: &dyn Fn() -> Option<()>) -> Option<Vec<Blend>> {
        let usable: Vec<usize> =
            (0..self.columns.len()).filter(|&it| self.dimension(it).is_some()).collect();
        let (groups, mut all) = (self.by_action(rows), Vec::new());
        for (index, first) in groups.iter().enumerate().take(BLENDED_ACTIONS) {
            for second in &groups[..index] {
                goes_on()?;
                for blend in blends::separating(&self.columns, &usable, [first, second]) {
                    let has_units =
                        blend.iter().all(|term| self.ratio(blend[0].0, term.0).is_some());
                    all.extend((has_units && !all.contains(&blend)).then_some(blend));
                }
            }
        }
        Some(all)
    }

    fn table(&self, conditions: &[Condition], rows: &[usize]) -> Table {
        let right: Vec<u32> = rows.iter().map(|&row| 1 << self.taken[row]).collect();
        let mut table = Table::new(self.actions.len(), &right);
        let flags = |column: usize, holds: &dyn Fn(f64) -> bool| {
            Readings::Flags(rows.iter().map(|&row| holds(self.columns[column][row])).collect())
        };
        for condition in conditions {
            // A `not` is one more thing to read, though it is no node.
            let (readings, surcharge) = match *condition {
                Condition::Compare(ref blend, operator) => {
                    let sums = rows.iter().map(|&row| blends::value(blend, &self.columns, row));
                    let side = if operator == BinaryOperator::Less {
                        Readings::Below
                    } else {
                        Readings::Above
                    };
                    (side(sums.collect()), PRICE_OF_A_TERM * (blend.len() - 1) as f64)
                }
                Condition::Is(column, value) => (flags(column, &|it| it == value as f64), 0.0),
                Condition::IsFalse(column) => (flags(column, &|it| it != 1.0), 2.0),
                Condition::IsUnknown(column) => (flags(column, &f64::is_nan), 2.0),
            };
            table.add_condition(readings, surcharge);
        }
        table
    }

    fn node(&self, tree: &Tree, conditions: &[Condition]) -> Node {
        match tree {
            Tree::Composite(kind, children) => Node::composite(
                *kind,
                children.iter().map(|it| self.node(it, conditions)).collect(),
            ),
            Tree::Leaf(leaf) | Tree::Branch(leaf, _) => match conditions.get(leaf.template) {
                Some(condition) => Node::leaf(self.expr(condition, &leaf.values)),
                None => self.actions[leaf.template - conditions.len()].clone(),
            },
        }
    }

    fn expr(&self, condition: &Condition, threshold: &[f64]) -> Expr {
        let read = |column: usize| self.observed[column].expr.clone();
        let not = |expr| Expr::unary(UnaryOperator::Not, expr);
        match *condition {
            Condition::Compare(ref blend, operator) => {
                let lead = blend[0].0;
                let add = |sum, &(column, weight): &(usize, f64)| {
                    let unit = self.ratio(lead, column).expect("others were left out");
                    let term = match (weight.abs(), unit) {
                        (1.0, Dimension::NONE) => read(column),
                        (size, _) => Expr::binary(
                            BinaryOperator::Multiply,
                            Expr::number(size, unit),
                            read(column),
                        ),
                    };
                    Expr::binary(
                        if weight < 0.0 { BinaryOperator::Subtract } else { BinaryOperator::Add },
                        sum,
                        term,
                    )
                };
                let limit =
                    Expr::number(threshold[0], self.dimension(lead).expect("it is a number"));
                Expr::binary(operator, blend[1..].iter().fold(read(lead), add), limit)
            }
            Condition::Is(column, value) => match &self.observed[column].ty {
                Type::Choice(names) => Expr::binary(
                    BinaryOperator::Equal,
                    read(column),
                    Expr::name(names[value].clone()),
                ),
                _ => read(column),
            },
            Condition::IsFalse(column) => not(read(column)),
            Condition::IsUnknown(column) => {
                not(Expr::call("known", vec![Argument::positional(read(column))]))
            }
        }
    }
}

fn comparisons(blend: Blend) -> [Condition; 2] {
    [BinaryOperator::Less, BinaryOperator::Greater].map(|it| Condition::Compare(blend.clone(), it))
}
