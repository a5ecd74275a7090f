//! Which entities are often near each other. Only these are compared, which keeps the work linear.

use std::collections::BTreeMap;

use drillmaster_world::Vec2;
use rayon::prelude::*;

use crate::course::Course;

/// The nearest others that count at one moment.
const NEAREST: usize = 10;
/// Moments of each course at which they are looked for, at the least.
const MOMENTS: f64 = 16.0;

/// For each course, those that are among its nearest for a third of its time or more.
pub(super) fn frequent_neighbors(courses: &[Course]) -> Vec<Vec<usize>> {
    // Moments lie on multiples of a power of two, so that short and long courses share them.
    let mut moments: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
    for (index, course) in courses.iter().enumerate() {
        let (start, end) = (course.start, course.time(course.len() - 1));
        let interval = libm::exp2(libm::log2(((end - start) / MOMENTS).max(1.0)).floor());
        let first = (start / interval).ceil();
        let times = (0..=2 * MOMENTS as u32).map(|it| (first + f64::from(it)) * interval);
        for time in times.filter(|&time| course.index(time).is_some()) {
            moments.entry(time as i64).or_default().push(index);
        }
    }
    let look = |(&time, askers): (&i64, &Vec<usize>)| -> Vec<(usize, Vec<usize>)> {
        let place = |index: usize| Some((courses[index].position(time as f64)?, index));
        let mut tree: Vec<(Vec2, usize)> = (0..courses.len()).filter_map(place).collect();
        arrange(&mut tree, true);
        let around = |(here, asker): (Vec2, usize)| {
            let mut found = Vec::new();
            search(&tree, true, here, &mut found);
            (asker, found.into_iter().map(|it| it.1).filter(|&it| it != asker).collect())
        };
        askers.iter().copied().filter_map(place).map(around).collect()
    };
    let mut tallies = vec![(0, BTreeMap::new()); courses.len()];
    for (asker, found) in moments.par_iter().flat_map_iter(look).collect::<Vec<_>>() {
        tallies[asker].0 += 1;
        found.into_iter().for_each(|other| *tallies[asker].1.entry(other).or_insert(0) += 1);
    }
    let frequent = |(looks, tally): (usize, BTreeMap<usize, usize>)| {
        tally.into_iter().filter(|it| 3 * it.1 >= looks).map(|it| it.0).collect()
    };
    tallies.into_iter().map(frequent).collect()
}

fn coordinate(point: Vec2, is_east: bool) -> f64 {
    if is_east { point.x } else { point.y }
}

/// Orders points as a k-d tree: the middle one splits the others, by turns east and north.
fn arrange(points: &mut [(Vec2, usize)], is_east: bool) {
    if points.len() > 1 {
        let (before, _, after) = points.select_nth_unstable_by(points.len() / 2, |a, b| {
            coordinate(a.0, is_east).total_cmp(&coordinate(b.0, is_east)).then(a.1.cmp(&b.1))
        });
        arrange(before, !is_east);
        arrange(after, !is_east);
    }
}

/// Keeps in `found` the nearest points so far with their squared distances, the nearest first.
fn search(tree: &[(Vec2, usize)], is_east: bool, here: Vec2, found: &mut Vec<(f64, usize)>) {
    let Some(&(point, index)) = tree.get(tree.len() / 2) else { return };
    let squared = (point - here).length_squared();
    found.insert(found.partition_point(|it| it.0 <= squared), (squared, index));
    found.truncate(NEAREST + 1);
    let beyond = coordinate(here - point, is_east);
    let (before, after) = (&tree[..tree.len() / 2], &tree[tree.len() / 2 + 1..]);
    let (near, far) = if beyond < 0.0 { (before, after) } else { (after, before) };
    search(near, !is_east, here, found);
    if found.get(NEAREST).is_none_or(|farthest| beyond * beyond < farthest.0) {
        search(far, !is_east, here, found);
    }
}
