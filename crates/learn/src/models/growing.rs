//! Growing a decision tree greedily: by information gain for classes, by variance for numbers.

use drillmaster_behavior::Type;

use super::tree::{Node, Test};
use super::{Examples, written};
use crate::numeric::roundest;

/// Stands for infinity where a threshold must lie short of it.
const FAR: f64 = 1e15;
/// Values and impurities that differ by less than this share are the same but for rounding.
const SAME: f64 = 1e-9;

/// The nodes of an unpruned tree, parents first.
pub(super) fn grow(examples: &Examples, rows: &[usize], depth: usize, draws: bool) -> Vec<Node> {
    let sorted = |values: &Vec<f64>| {
        let mut known = Vec::from_iter(rows.iter().copied().filter(|&row| !values[row].is_nan()));
        known.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        known
    };
    let orders = examples.inputs.iter().map(|column| sorted(&column.values)).collect();
    let x_ln_x = (0..=rows.len()).map(|count| count as f64 * libm::log(count.max(1) as f64));
    let mut grower = Grower {
        examples,
        draws,
        origin: examples.labels[rows[0]],
        x_ln_x: x_ln_x.collect(),
        nodes: Vec::new(),
    };
    grower.add(rows, orders, depth);
    grower.nodes
}

struct Grower<'a> {
    examples: &'a Examples,
    draws: bool,
    /// Sums of numbers are taken from here, so that large ones keep their precision.
    origin: f64,
    x_ln_x: Vec<f64>,
    nodes: Vec<Node>,
}

/// The labels of some rows.
#[derive(Clone)]
struct Tally {
    rows: usize,
    /// By class; empty for numbers.
    counts: Vec<usize>,
    sum: f64,
}

/// A way to part rows. A threshold is still the two values that it must lie between.
#[derive(Clone, Copy)]
enum Cut {
    Whole(Test),
    Between { column: usize, low: f64, high: f64, is_below: bool },
}

impl Grower<'_> {
    /// `orders` has, for each input, the rows in which it is known, by its value.
    fn add(&mut self, rows: &[usize], orders: Vec<Vec<usize>>, depth: usize) {
        let (index, all) = (self.nodes.len(), self.tally(rows));
        self.nodes.push(self.leaf(rows, &all));
        let labels = &self.examples.labels;
        if depth == 0 || rows.iter().all(|&row| labels[row] == labels[rows[0]]) {
            return;
        }
        let Some(test) = self.best_test(&orders, &all) else { return };
        let part = |rows: &[usize]| -> (Vec<usize>, Vec<usize>) {
            rows.iter().partition(|&&row| test.holds(self.examples, row))
        };
        let ((yes, no), (yes_orders, no_orders)) =
            (part(rows), orders.into_iter().map(|order| part(&order)).unzip());
        if yes.is_empty() || no.is_empty() {
            return;
        }
        self.add(&yes, yes_orders, depth - 1);
        self.nodes[index].split = Some((test, self.nodes.len()));
        self.add(&no, no_orders, depth - 1);
    }

    fn leaf(&self, rows: &[usize], tally: &Tally) -> Node {
        let commonest = (0..tally.counts.len()).rev().max_by_key(|&class| tally.counts[class]);
        let mean = || self.origin + tally.sum / tally.rows as f64;
        let mut node = Node {
            answer: commonest.map_or_else(|| written(mean()), |class| class as f64),
            counts: tally.counts.clone(),
            rows: tally.rows,
            draws: self.draws && commonest.is_some(),
            risk: 0.0,
            split: None,
        };
        node.risk = rows.iter().map(|&row| node.loss(self.examples.labels[row])).sum();
        node
    }

    fn tally(&self, rows: &[usize]) -> Tally {
        let counts = vec![0; self.examples.classes().unwrap_or(0)];
        let mut tally = Tally { rows: 0, counts, sum: 0.0 };
        rows.iter().for_each(|&row| self.count(&mut tally, row));
        tally
    }

    fn count(&self, tally: &mut Tally, row: usize) {
        let label = self.examples.labels[row];
        tally.rows += 1;
        match tally.counts.is_empty() {
            true => tally.sum += label - self.origin,
            false => tally.counts[label as usize] += 1,
        }
    }

    /// What is left unexplained if `part` is set apart from the rest, but for a constant.
    fn impurity(&self, part: &Tally, all: &Tally) -> f64 {
        let rest = all.rows - part.rows;
        if all.counts.is_empty() {
            let other = all.sum - part.sum;
            return -part.sum * part.sum / part.rows as f64 - other * other / rest as f64;
        }
        let of_class = |(&own, &all): (&usize, &usize)| self.x_ln_x[own] + self.x_ln_x[all - own];
        let of_classes: f64 = part.counts.iter().zip(&all.counts).map(of_class).sum();
        self.x_ln_x[part.rows] + self.x_ln_x[rest] - of_classes
    }

    /// A test that gains nothing is taken too, since those below it may; pruning undoes it if not.
    fn best_test(&self, orders: &[Vec<usize>], all: &Tally) -> Option<Test> {
        let mut best: Option<(f64, Cut)> = None;
        let mut consider = |part: &Tally, cut: Cut| {
            if part.rows > 0 && part.rows < all.rows {
                let impurity = self.impurity(part, all);
                if best.is_none_or(|(least, _)| impurity < least - SAME * least.abs() - 1e-12) {
                    best = Some((impurity, cut));
                }
            }
        };
        for (column, (input, order)) in self.examples.inputs.iter().zip(orders).enumerate() {
            let values = &input.values;
            if !matches!(input.ty, Type::Number(_)) {
                for alike in order.chunk_by(|&a, &b| values[a] == values[b]) {
                    if input.ty != Type::Bool || values[alike[0]] > 0.0 {
                        consider(
                            &self.tally(alike),
                            Cut::Whole(Test::Is(column, values[alike[0]])),
                        );
                    }
                }
            } else {
                // An unknown value fails either test, so the two differ in the side that it joins.
                self.sweep(column, order.iter().copied(), true, &mut consider);
                if order.len() < all.rows {
                    self.sweep(column, order.iter().copied().rev(), false, &mut consider);
                }
            }
            if order.len() < all.rows {
                consider(&self.tally(order), Cut::Whole(Test::Known(column)));
            }
        }
        Some(match best?.1 {
            Cut::Whole(test) => test,
            Cut::Between { column, low, high, is_below } => {
                let round = Some(roundest(low, high)).filter(|&it| low < it && it <= high);
                let kind = if is_below { Test::Below } else { Test::AtLeast };
                kind(column, round.unwrap_or(high))
            }
        })
    }

    fn sweep(
        &self,
        column: usize,
        order: impl Iterator<Item = usize>,
        is_below: bool,
        consider: &mut impl FnMut(&Tally, Cut),
    ) {
        let (mut passed, mut last) = (self.tally(&[]), None::<f64>);
        for row in order {
            let value = self.examples.inputs[column].values[row].clamp(-FAR, FAR);
            if let Some(last) = last.replace(value)
                && (value - last).abs() > SAME * last.abs().max(1.0)
            {
                let (low, high) = (last.min(value), last.max(value));
                consider(&passed, Cut::Between { column, low, high, is_below });
            }
            self.count(&mut passed, row);
        }
    }
}
