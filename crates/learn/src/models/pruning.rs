//! Cost-complexity pruning: each leaf has a price, and cross-validation sets it.

use super::growing::grow;
use super::tree::{Node, Tree};
use super::{Examples, deal};

/// No person reads more, and a file must stay within its limits.
const MOST_LEAVES: usize = 500;
/// The prices that are tried: none, and then rising by a factor of √2 to the risk of a lone leaf.
const PRICES: usize = 36;
/// The share of a lone leaf's risk that a smaller tree may give up. Where a few rows make most of
/// the error, one standard error is far more.
const SACRIFICE: f64 = 0.01;

/// The tree at the lowest price from `first` on at which it is not too large.
pub(super) fn pruned(nodes: &[Node], first: usize) -> Tree {
    let mut trees = (first..PRICES).map(|price| at_price(nodes, price));
    trees.find(|tree| tree.nodes.len() < 2 * MOST_LEAVES).expect("the last price leaves one leaf")
}

/// The price that gives the smallest tree which does about as well on unseen rows as any.
pub(super) fn fair_price(examples: &Examples, rows: &[usize], depth: usize, draws: bool) -> usize {
    let mut losses = vec![Vec::new(); PRICES];
    for (learned, places) in deal(rows) {
        let nodes = grow(examples, &learned, depth, draws);
        for (price, losses) in losses.iter_mut().enumerate() {
            let tree = at_price(&nodes, price);
            let loss = |row: usize| tree.leaf_of(examples, row).loss(examples.labels[row]);
            losses.extend(places.iter().map(|&at| loss(rows[at])));
        }
    }
    let totals: Vec<f64> = losses.iter().map(|losses| losses.iter().sum()).collect();
    let best = (0..PRICES).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let most = SACRIFICE * grow(examples, rows, 0, draws)[0].risk;
    // Within one standard error of the difference, row by row.
    let is_as_good = |price: &usize| {
        let squares = losses[*price].iter().zip(&losses[best]).map(|(a, b)| (a - b) * (a - b));
        totals[*price] - totals[best] <= squares.sum::<f64>().sqrt()
    };
    // A drill can hinge on something that was shown once, such as who goes first. Held-out rows
    // cannot speak for that, so a tree of rules is cut only where they speak against it.
    if examples.classes().is_some() && !draws && is_as_good(&0) {
        return 0;
    }
    let is_close = |price: &usize| totals[*price] - totals[best] <= most;
    (0..PRICES).rev().filter(is_close).find(is_as_good).unwrap_or(best)
}

/// The subtree with the least sum of risk and prices.
fn at_price(nodes: &[Node], price: usize) -> Tree {
    let share =
        if price == 0 { 0.0 } else { libm::exp2((price as f64 + 1.0 - PRICES as f64) / 2.0) };
    // The margin settles ties in favor of the smaller tree.
    let price = nodes[0].risk * (share + 1e-12);
    let mut costs: Vec<f64> = nodes.iter().map(|node| node.risk + price).collect();
    let mut splits = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some((_, no)) = node.split
            && costs[index + 1] + costs[no] < costs[index]
        {
            (costs[index], splits[index]) = (costs[index + 1] + costs[no], true);
        }
    }
    let mut tree = Tree { nodes: Vec::new() };
    copy(nodes, &splits, 0, &mut tree.nodes);
    tree
}

fn copy(nodes: &[Node], splits: &[bool], index: usize, kept: &mut Vec<Node>) {
    let place = kept.len();
    kept.push(Node { split: None, ..nodes[index].clone() });
    if let Some((test, no)) = nodes[index].split.filter(|_| splits[index]) {
        copy(nodes, splits, index + 1, kept);
        kept[place].split = Some((test, kept.len()));
        copy(nodes, splits, no, kept);
    }
}
