//! Placing boxes in layers and joining them by curves, after Sugiyama, Tagawa and Toda.
//!
//! Links join neighboring layers only, and bend only in the gaps between layers, so none crosses a
//! box. A longer line is a chain of links through boxes without a size.

use crate::svg::{Point, Rect};

const LAYER_GAP: f64 = 30.0;
/// A gap grows by this share of its widest link, so that links stay steep enough to tell apart.
const GAP_PER_WIDTH: f64 = 0.09;
const LARGEST_GAP: f64 = 90.0;
const BOX_GAP: f64 = 20.0;
const PORT_GAP: f64 = 34.0;
/// The straight end of a link, which has room for an arrowhead.
const STEM: f64 = 8.0;
const SWEEPS: usize = 12;
const RELAXATIONS: usize = 40;

/// The layer of each vertex, such that edges point down unless they close a loop. Loops are found
/// by walking from the lowest-numbered vertices, along each one's edges in order.
pub(super) fn rank(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut is_seen = vec![false; successors.len()];
    let mut finished = Vec::new();
    for root in 0..successors.len() {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        let mut path = vec![(root, successors[root].iter())];
        while let Some((vertex, edges)) = path.last_mut() {
            match edges.find(|&&next| !is_seen[next]) {
                Some(&next) => {
                    is_seen[next] = true;
                    path.push((next, successors[next].iter()));
                }
                None => {
                    finished.push(*vertex);
                    path.pop();
                }
            }
        }
    }
    let (mut ranks, mut is_ranked) = (vec![0; successors.len()], vec![false; successors.len()]);
    for &vertex in finished.iter().rev() {
        is_ranked[vertex] = true;
        for &next in successors[vertex].iter().filter(|&&next| !is_ranked[next]) {
            ranks[next] = ranks[next].max(ranks[vertex] + 1);
        }
    }
    ranks
}

struct Vertex {
    layer: usize,
    width: f64,
    height: f64,
    /// The links to the layer above, and to the one below.
    links: [Vec<usize>; 2],
}

const ABOVE: usize = 0;
const BELOW: usize = 1;

#[derive(Default)]
pub(super) struct Layers {
    vertices: Vec<Vertex>,
    /// The upper and the lower end of each.
    links: Vec<[usize; 2]>,
    /// The vertices of each layer, from the left.
    rows: Vec<Vec<usize>>,
}

/// Where everything goes. The least x and the least y are 0.
pub(super) struct Placed {
    pub boxes: Vec<Rect>,
    /// Each link, from its upper box down to its lower one.
    pub curves: Vec<Vec<Point>>,
}

impl Layers {
    /// Adds a box, and returns its index.
    pub(super) fn add(&mut self, layer: usize, (width, height): Point) -> usize {
        self.rows.resize(self.rows.len().max(layer + 1), Vec::new());
        self.rows[layer].push(self.vertices.len());
        self.vertices.push(Vertex { layer, width, height, links: Default::default() });
        self.vertices.len() - 1
    }

    pub(super) fn layer(&self, vertex: usize) -> usize {
        self.vertices[vertex].layer
    }

    /// Joins boxes of two different layers, and returns the links on the way, from the top down.
    pub(super) fn join(&mut self, one: usize, other: usize) -> Vec<usize> {
        let (mut upper, last) =
            if self.layer(one) < self.layer(other) { (one, other) } else { (other, one) };
        let mut chain = Vec::new();
        for layer in self.layer(upper) + 1..=self.layer(last) {
            let lower = if layer == self.layer(last) { last } else { self.add(layer, (0.0, 0.0)) };
            chain.push(self.links.len());
            self.vertices[upper].links[BELOW].push(self.links.len());
            self.vertices[lower].links[ABOVE].push(self.links.len());
            self.links.push([upper, lower]);
            upper = lower;
        }
        chain
    }

    pub(super) fn place(mut self) -> Placed {
        self.untangle();
        let centers = self.centers();
        let mut boxes = vec![Rect::new(0.0, 0.0, 0.0, 0.0); self.vertices.len()];
        let (mut bands, mut top) = (Vec::new(), 0.0);
        for row in &self.rows {
            let height = row.iter().map(|&it| self.vertices[it].height).fold(0.0, f64::max);
            let mut reach: f64 = 0.0;
            for &index in row {
                let (vertex, center) = (&self.vertices[index], centers[index]);
                boxes[index] =
                    Rect::around((center, top + height / 2.0), vertex.width, vertex.height);
                let reaches = self.neighbors(index, BELOW).map(|it| (centers[it] - center).abs());
                reach = reaches.fold(reach, f64::max);
            }
            bands.push((top, top + height));
            top += height + (LAYER_GAP + GAP_PER_WIDTH * reach).min(LARGEST_GAP).round();
        }
        let curves = (self.links.iter().zip(self.ports(&centers)))
            .map(|(&[upper, lower], [from, to])| {
                let (start, end) = (bands[self.layer(upper)].1, bands[self.layer(lower)].0);
                let mut curve = vec![(from, boxes[upper].bottom())];
                curve.extend(bend((from, start + STEM / 2.0), (to, end - STEM / 2.0)));
                curve.push((to, boxes[lower].top));
                curve
            })
            .collect();
        Placed { boxes, curves }
    }

    fn neighbors(&self, vertex: usize, side: usize) -> impl Iterator<Item = usize> {
        self.vertices[vertex].links[side].iter().map(move |&link| self.links[link][side])
    }

    /// Sorts each row by the mean place of its neighbors, down and up in turn, and keeps the order
    /// with the fewest crossings.
    fn untangle(&mut self) {
        let mut places = vec![0.0; self.vertices.len()];
        let number = |row: &[usize], places: &mut [f64]| {
            let share = |place: usize| (place as f64 + 0.5) / row.len() as f64;
            row.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = share(place));
        };
        self.rows.iter().for_each(|row| number(row, &mut places));
        let mut best = (self.crossings(&places), self.rows.clone());
        for sweep in 0..SWEEPS {
            let side = if sweep % 2 == 0 { ABOVE } else { BELOW };
            for step in 0..self.rows.len() {
                let layer = if side == ABOVE { step } else { self.rows.len() - 1 - step };
                let key = |&vertex: &usize| {
                    let around = self.neighbors(vertex, side).map(|it| (places[it], 1.0));
                    (mean(around).map_or(places[vertex], |it| it.0), vertex)
                };
                let mut keyed: Vec<(f64, usize)> = self.rows[layer].iter().map(key).collect();
                keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
                self.rows[layer] = keyed.into_iter().map(|it| it.1).collect();
                number(&self.rows[layer], &mut places);
            }
            let crossings = self.crossings(&places);
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
    }

    fn crossings(&self, places: &[f64]) -> usize {
        let mut count = 0;
        for row in &self.rows {
            // The lower ends of the links that start further left, in order.
            let mut ends: Vec<f64> = Vec::new();
            for &vertex in row {
                let own = || self.neighbors(vertex, BELOW).map(|it| places[it]);
                let slot = |ends: &[f64], end: f64| ends.partition_point(|&it| it <= end);
                count += own().map(|end| ends.len() - slot(&ends, end)).sum::<usize>();
                own().for_each(|end| ends.insert(slot(&ends, end), end));
            }
        }
        count
    }

    /// The x of each box: as near to its neighbors as the others of its row allow.
    fn centers(&self) -> Vec<f64> {
        let mut centers = vec![0.0; self.vertices.len()];
        for round in 0..RELAXATIONS {
            for step in 0..self.rows.len() {
                let row =
                    &self.rows[if round % 2 == 0 { step } else { self.rows.len() - 1 - step }];
                let wish = |&vertex: &usize| {
                    let around = self.neighbors(vertex, ABOVE).chain(self.neighbors(vertex, BELOW));
                    let pulls = around.map(|other| (centers[other], self.stiffness(vertex, other)));
                    let (center, weight) = mean(pulls).unwrap_or((centers[vertex], 0.1));
                    (center, weight, self.vertices[vertex].width + BOX_GAP)
                };
                let spaced = space(&row.iter().map(wish).collect::<Vec<_>>());
                row.iter().zip(spaced).for_each(|(&vertex, center)| centers[vertex] = center);
            }
        }
        let lefts = centers.iter().zip(&self.vertices).map(|(x, vertex)| x - vertex.width / 2.0);
        let least = lefts.fold(f64::INFINITY, f64::min);
        centers.iter().map(|center| center - least).collect()
    }

    /// Long lines pull hardest, which keeps them straight.
    fn stiffness(&self, one: usize, other: usize) -> f64 {
        let is_on_a_line = |vertex: usize| self.vertices[vertex].width == 0.0;
        if is_on_a_line(one) && is_on_a_line(other) { 8.0 } else { 1.0 }
    }

    /// The x at which each link meets its upper and its lower box. Links that share a side of a box
    /// are spread along it, in the order of their other ends.
    fn ports(&self, centers: &[f64]) -> Vec<[f64; 2]> {
        let mut ports = vec![[0.0; 2]; self.links.len()];
        for (vertex, center) in self.vertices.iter().zip(centers) {
            for side in [ABOVE, BELOW] {
                let mut links = vertex.links[side].clone();
                let far = |link: usize| centers[self.links[link][side]];
                links.sort_by(|&a, &b| far(a).total_cmp(&far(b)));
                let count = links.len() as f64;
                let gap = PORT_GAP.min(0.85 * vertex.width / count);
                for (place, link) in links.into_iter().enumerate() {
                    ports[link][1 - side] = center + gap * (place as f64 - (count - 1.0) / 2.0);
                }
            }
        }
        ports
    }
}

/// The weighted mean and the whole weight, if there is any value.
fn mean(values: impl Iterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    let (sum, weight) = values.fold((0.0, 0.0), |(sum, all), it| (sum + it.0 * it.1, all + it.1));
    (weight > 0.0).then(|| (sum / weight, weight))
}

/// The centers, in order and without overlap, that are closest in least squares to those wished for.
/// Each wish is a center, a weight and a width. Neighbors that would collide move as one block.
fn space(wishes: &[(f64, f64, f64)]) -> Vec<f64> {
    let (mut packed, mut right) = (Vec::new(), 0.0);
    // The shift from the packed places, the weight and the number of members.
    let mut blocks: Vec<(f64, f64, usize)> = Vec::new();
    for &(center, weight, width) in wishes {
        packed.push(right + width / 2.0);
        let mut block = (center - right - width / 2.0, weight, 1);
        right += width;
        while let Some(left) = blocks.pop_if(|left| left.0 > block.0) {
            let weight = left.1 + block.1;
            block = ((left.0 * left.1 + block.0 * block.1) / weight, weight, left.2 + block.2);
        }
        blocks.push(block);
    }
    let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.0, block.2));
    packed.iter().zip(shifts).map(|(center, shift)| center + shift).collect()
}

/// An S that leaves and arrives vertically.
fn bend(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let steps: u8 = if (from.0 - to.0).abs() < 1.0 { 1 } else { 16 };
    (0..=steps).map(move |step| {
        let t = f64::from(step) / f64::from(steps);
        let (across, down) = (t * t * (3.0 - 2.0 * t), t * (1.8 - t * (2.4 - 1.6 * t)));
        (from.0 + (to.0 - from.0) * across, from.1 + (to.1 - from.1) * down)
    })
}
