//! Leaving out the points that would not show, so that long recordings make small files.
//!
//! All points are in pixels. In a line, a point that is not finite is a break.

use std::collections::BTreeSet;

use crate::svg::Point;

/// The most points that one line or set of dots keeps.
const BUDGET: usize = 3000;
/// Simplifying takes quadratic time at worst, so it is done in pieces of this many points.
const PIECE: usize = 256;

/// The unbroken runs of a series. Each column of pixels keeps its highest and lowest point.
pub(crate) fn series(points: impl IntoIterator<Item = Point>) -> Vec<Vec<Point>> {
    let peaks = |run: &Vec<Point>| {
        let mut kept = vec![run[0]];
        for column in run.chunk_by(|a, b| a.0.floor() == b.0.floor()) {
            let by_height = |a: &usize, b: &usize| column[*a].1.total_cmp(&column[*b].1);
            let top = (0..column.len()).min_by(by_height).unwrap_or(0);
            let bottom = (0..column.len()).max_by(by_height).unwrap_or(0);
            let mut indices = [0, top, bottom, column.len() - 1];
            indices.sort_unstable();
            kept.extend(indices.map(|index| column[index]));
        }
        kept.dedup();
        kept
    };
    let mut runs = runs(points);
    if count(&runs) > BUDGET {
        runs = join(runs, |end, start| end.0.floor() == start.0.floor());
    }
    // A column keeps up to four points, and those must not be given up to meet the budget.
    within(runs.iter().map(peaks).collect(), 2 * BUDGET)
}

/// The unbroken runs of a path that may go in any direction.
pub(crate) fn track(points: impl IntoIterator<Item = Point>) -> Vec<Vec<Point>> {
    within(runs(points), BUDGET)
}

/// One of each cluster of dots that would cover each other.
pub(crate) fn dots(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut dots: Vec<Point> = points.into_iter().filter(is_finite).collect();
    let mut cell = 1.0;
    loop {
        let mut taken = BTreeSet::new();
        dots.retain(|(x, y)| taken.insert(((x / cell) as i64, (y / cell) as i64)));
        if dots.len() <= BUDGET {
            return dots;
        }
        cell *= 1.5;
    }
}

fn is_finite((x, y): &Point) -> bool {
    x.is_finite() && y.is_finite()
}

fn count(runs: &[Vec<Point>]) -> usize {
    runs.iter().map(Vec::len).sum()
}

fn runs(points: impl IntoIterator<Item = Point>) -> Vec<Vec<Point>> {
    let points: Vec<Point> = points.into_iter().collect();
    points.split(|point| !is_finite(point)).filter(|run| !run.is_empty()).map(Vec::from).collect()
}

/// Closes the breaks that are too small to see.
fn join(mut runs: Vec<Vec<Point>>, is_close: impl Fn(Point, Point) -> bool) -> Vec<Vec<Point>> {
    runs.dedup_by(|next, run| {
        let joins = is_close(run[run.len() - 1], next[0]);
        if joins {
            run.append(next);
        }
        joins
    });
    runs
}

/// Simplifies invisibly, and then more and more coarsely until the budget is met.
fn within(mut runs: Vec<Vec<Point>>, budget: usize) -> Vec<Vec<Point>> {
    let mut tolerance = 0.2;
    loop {
        runs = runs.iter().map(|run| simplify(run, tolerance)).collect();
        if count(&runs) <= budget {
            return runs;
        }
        tolerance *= 2.0;
        runs = join(runs, |end, start| distance(end, start, start) < tolerance);
    }
}

/// Douglas and Peucker's method: no point ends up farther than `tolerance` from the line.
fn simplify(run: &[Point], tolerance: f64) -> Vec<Point> {
    let last = run.len() - 1;
    let mut kept = vec![run[0]];
    let mut spans: Vec<_> =
        (0..last).step_by(PIECE).map(|from| (from, last.min(from + PIECE))).rev().collect();
    while let Some((from, to)) = spans.pop() {
        let distances = (from + 1..to).map(|at| (at, distance(run[at], run[from], run[to])));
        match distances.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, farthest)) if farthest > tolerance => spans.extend([(at, to), (from, at)]),
            _ => kept.push(run[to]),
        }
    }
    kept
}

/// The distance from a point to a segment.
fn distance(point: Point, from: Point, to: Point) -> f64 {
    let (x, y) = (point.0 - from.0, point.1 - from.1);
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let share = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
    let (x, y) = (x - share * dx, y - share * dy);
    (x * x + y * y).sqrt()
}
