//! Placing the cards of a hierarchy so that none overlap and children keep their order.

use super::Item;
use super::card::Card;
use crate::svg::Point;

const SIBLING_GAP: f64 = 14.0;
const LEVEL_GAP: f64 = 30.0;
const ROW_GAP: f64 = 8.0;
const INDENT: f64 = 22.0;

pub(super) struct Layout {
    pub cards: Vec<Card>,
    /// The top left of each card. The least x and the least y are 0.
    pub corners: Vec<Point>,
    pub edges: Vec<Vec<Point>>,
    /// Whether boxes and captions are centered on each other, rather than aligned to the left.
    pub is_centered: bool,
}

impl Layout {
    /// Each parent centered over its children, and subtrees as close as their outlines allow.
    pub(super) fn top_down(items: &[Item], cards: Vec<Card>) -> Self {
        let mut centers = offsets_from_parents(items, &cards);
        let mut level_heights = vec![0.0_f64; items.len()];
        for (index, item) in items.iter().enumerate() {
            centers[index] += item.parent.map_or(0.0, |parent| centers[parent]);
            level_heights[item.depth] = level_heights[item.depth].max(cards[index].height());
        }
        let mut tops = vec![0.0];
        for height in level_heights {
            tops.push(tops[tops.len() - 1] + height + LEVEL_GAP);
        }
        let left_of = |index: usize| centers[index] - cards[index].width() / 2.0;
        let origin = (0..items.len()).map(left_of).fold(0.0, f64::min);
        let corners: Vec<Point> =
            (0..items.len()).map(|at| (left_of(at) - origin, tops[items[at].depth])).collect();
        let edges = edges(items, |parent, child| {
            let (from, to) = (centers[parent] - origin, centers[child] - origin);
            let (start, end) = (corners[parent].1 + cards[parent].height(), corners[child].1);
            let rail = end - LEVEL_GAP / 2.0;
            vec![(from, start), (from, rail), (to, rail), (to, end)]
        });
        Self { cards, corners, edges, is_centered: true }
    }

    /// One leaf to a row, and each parent to the left of its first child.
    pub(super) fn left_to_right(items: &[Item], cards: Vec<Card>) -> Self {
        let mut corners: Vec<Point> = Vec::with_capacity(items.len());
        let mut top = 0.0;
        for row in items.split_inclusive(|item| item.children.is_empty()) {
            let indices = corners.len()..corners.len() + row.len();
            let tallest = cards[indices.clone()].iter().map(|it| it.box_height).fold(0.0, f64::max);
            let middle = top + tallest / 2.0;
            for (item, card) in row.iter().zip(&cards[indices]) {
                let beside = |parent: usize| corners[parent].0 + cards[parent].width() + LEVEL_GAP;
                let corner = (item.parent.map_or(0.0, beside), middle - card.box_height / 2.0);
                corners.push(corner);
                top = f64::max(top, corner.1 + card.height() + ROW_GAP);
            }
        }
        let edges = edges(items, |parent, child| {
            let [from, to] = [parent, child].map(|at| corners[at].1 + cards[at].box_height / 2.0);
            let (start, end) = (corners[parent].0 + cards[parent].box_width, corners[child].0);
            let rail = end - LEVEL_GAP / 2.0;
            vec![(start, from), (rail, from), (rail, to), (end, to)]
        });
        Self { cards, corners, edges, is_centered: false }
    }

    /// One item to a row, like an outline: the narrowest layout.
    pub(super) fn indented(items: &[Item], cards: Vec<Card>) -> Self {
        let mut corners = Vec::with_capacity(items.len());
        let mut top = 0.0;
        for (item, card) in items.iter().zip(&cards) {
            corners.push((item.depth as f64 * INDENT, top));
            top += card.height() + ROW_GAP;
        }
        let edges = edges(items, |parent, child| {
            let (rail, start) =
                (corners[parent].0 + 10.0, corners[parent].1 + cards[parent].box_height);
            let (end, middle) =
                (corners[child].0, corners[child].1 + cards[child].box_height / 2.0);
            vec![(rail, start), (rail, middle), (end, middle)]
        });
        Self { cards, corners, edges, is_centered: false }
    }

    pub(super) fn width(&self) -> f64 {
        self.corners
            .iter()
            .zip(&self.cards)
            .map(|(at, card)| at.0 + card.width())
            .fold(0.0, f64::max)
    }

    pub(super) fn height(&self) -> f64 {
        self.corners
            .iter()
            .zip(&self.cards)
            .map(|(at, card)| at.1 + card.height())
            .fold(0.0, f64::max)
    }
}

fn edges(items: &[Item], route: impl Fn(usize, usize) -> Vec<Point>) -> Vec<Vec<Point>> {
    items.iter().enumerate().filter_map(|(child, item)| Some(route(item.parent?, child))).collect()
}

/// How far the center of each item lies to the right of its parent's, after Reingold and Tilford.
fn offsets_from_parents(items: &[Item], cards: &[Card]) -> Vec<f64> {
    let mut offsets = vec![0.0; items.len()];
    // For each subtree and each of its levels, the left and right ends, from the root's center.
    let mut outlines: Vec<Vec<(f64, f64)>> = vec![Vec::new(); items.len()];
    for (index, item) in items.iter().enumerate().rev() {
        let mut placed: Vec<(f64, f64)> = Vec::new();
        for &child in &item.children {
            let outline = std::mem::take(&mut outlines[child]);
            let clearances =
                placed.iter().zip(&outline).map(|(old, new)| old.1 + SIBLING_GAP - new.0);
            let offset = clearances.fold(0.0, f64::max);
            offsets[child] = offset;
            for (level, (left, right)) in outline.into_iter().enumerate() {
                match placed.get_mut(level) {
                    Some(ends) => ends.1 = right + offset,
                    None => placed.push((left + offset, right + offset)),
                }
            }
        }
        let middle = item.children.last().map_or(0.0, |&last| offsets[last] / 2.0);
        item.children.iter().for_each(|&child| offsets[child] -= middle);
        let half = cards[index].width() / 2.0;
        let below = placed.into_iter().map(|(left, right)| (left - middle, right - middle));
        outlines[index] = [(-half, half)].into_iter().chain(below).collect();
    }
    offsets
}
