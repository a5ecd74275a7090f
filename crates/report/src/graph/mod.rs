//! States and the transitions between them, drawn from the top down.
//!
//! Layers of states alternate with layers of transitions. A transition is a box next to the state
//! that it leaves, so its condition never lies on a line or on another condition.

mod layers;
mod shape;

use layers::{Layers, Placed};
use shape::{ELSEWHERE, FINAL_STATE, INTERRUPT, Shape};

use crate::diagram::{self, Diagram};
use crate::legend::{self, Swatch};
use crate::palette::{INK, MUTED};
use crate::picture::{FULL_WIDTH, NARROW_WIDTH, Picture};
use crate::svg::{Font, MARGIN, Marker, Paint, Path, Point, Rect, Svg};

/// A line spans at most this many layers of states. Beyond that the eye would lose it, so the
/// transition ends in the state's name instead.
const LONGEST_LINE: usize = 3;
const PLAIN_LINE: Paint = Paint::stroke(MUTED, 1.4);
const INTERRUPT_LINE: Paint = Paint::stroke(INTERRUPT, 1.8).dashed("5 4");

pub(crate) struct State {
    pub name: String,
    /// What it does.
    pub body: Diagram,
    pub is_final: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    State(usize),
    End { is_success: bool },
}

pub(crate) struct Edge {
    /// None for any state.
    pub from: Option<usize>,
    pub to: Target,
    /// Its place, from 1, among those with the same `from`.
    pub number: usize,
    pub chain: Vec<String>,
    pub is_interrupt: bool,
    pub tooltip: String,
}

/// It starts in its first state.
pub(crate) struct Graph {
    pub states: Vec<State>,
    pub edges: Vec<Edge>,
    /// Lines under the title.
    pub captions: Vec<String>,
}

/// A line from one box to another.
struct Line {
    links: Vec<usize>,
    rises: bool,
    paint: Paint,
    has_arrowhead: bool,
}

/// A graph's boxes and lines, before they have places.
#[derive(Default)]
struct Sketch<'a> {
    layers: Layers,
    /// Each with its index in `layers`.
    shapes: Vec<(usize, Shape<'a>)>,
    lines: Vec<Line>,
    has_references: bool,
}

impl<'a> Sketch<'a> {
    fn add(&mut self, layer: usize, shape: Shape<'a>) -> usize {
        let vertex = self.layers.add(layer, shape.size());
        self.shapes.push((vertex, shape));
        vertex
    }

    fn join(&mut self, from: usize, to: usize, paint: Paint, has_arrowhead: bool) {
        let rises = self.layers.layer(to) < self.layers.layer(from);
        self.lines.push(Line { links: self.layers.join(from, to), rises, paint, has_arrowhead });
    }
}

impl Graph {
    pub(crate) fn draw(&self, title: &str) -> Picture {
        let Sketch { layers, shapes, lines, has_references } = self.sketch();
        let Placed { boxes, curves } = layers.place();
        let width = boxes.iter().map(|it| it.right()).fold(0.0, f64::max);
        let height = boxes.iter().map(|it| it.bottom()).fold(0.0, f64::max);
        let least = (Font::TITLE.width(title) + 2.0 * MARGIN).clamp(NARROW_WIDTH, FULL_WIDTH);
        let mut svg = Svg::new(title, least.max(width + 2.0 * MARGIN));
        for caption in &self.captions {
            for line in Font::LABEL.wrap(caption, svg.width - 2.0 * MARGIN, 4) {
                svg.text((MARGIN, svg.top + 8.0), &line, Font::LABEL);
                svg.top += 18.0;
            }
        }
        legend::draw(&mut svg, self.legend(has_references));
        let (left, top) = ((svg.width - width) / 2.0, svg.top + 8.0);
        for (vertex, shape) in &shapes {
            let frame = boxes[*vertex];
            shape.draw(&mut svg, Rect { left: left + frame.left, top: top + frame.top, ..frame });
        }
        for line in lines {
            let points = line.links.iter().flat_map(|&link| &curves[link]);
            line.draw(&mut svg, points.map(|(x, y)| (left + x, top + y)).collect());
        }
        Picture::new(title, svg.finish(top + height), None)
    }

    fn sketch(&self) -> Sketch<'_> {
        let mut successors = vec![Vec::new(); self.states.len()];
        for edge in &self.edges {
            // The start is above everything, whatever leads to it.
            if let (Some(from), Target::State(to @ 1..)) = (edge.from, edge.to) {
                successors[from].push(to);
            }
        }
        // Where a loop leaves the choice, states go down the page in the order written.
        successors.iter_mut().for_each(|next: &mut Vec<usize>| next.sort_unstable());
        let mut ranks = layers::rank(&successors);
        let entered_from_any = || {
            self.edges.iter().filter_map(|edge| match (edge.from, edge.to) {
                (None, Target::State(to)) => Some(to),
                _ => None,
            })
        };
        // This makes room for `any state` beside the start, above the states that only it leads to.
        if entered_from_any().any(|to| to > 0 && ranks[to] == 0) {
            successors[0].extend(entered_from_any().filter(|&to| to > 0 && ranks[to] == 0));
            ranks = layers::rank(&successors);
        }
        let layer_of = |rank: usize| 1 + 2 * rank;

        let mut sketch = Sketch::default();
        let states: Vec<usize> = (self.states.iter().zip(&ranks))
            .map(|(state, &rank)| sketch.add(layer_of(rank), Shape::state(state)))
            .collect();
        if let Some(&first) = states.first() {
            let start = sketch.add(0, Shape::Start);
            sketch.join(start, first, PLAIN_LINE, true);
        }
        let any_rank = entered_from_any().map(|to| ranks[to].saturating_sub(1)).min().unwrap_or(0);
        let mut any = None;
        for edge in &self.edges {
            let from = match edge.from {
                Some(from) => states[from],
                None => {
                    *any.get_or_insert_with(|| sketch.add(layer_of(any_rank), Shape::any_state()))
                }
            };
            let layer = sketch.layers.layer(from);
            let to = match edge.to {
                Target::State(to) if layer_of(ranks[to]).abs_diff(layer) <= 2 * LONGEST_LINE => {
                    states[to]
                }
                Target::State(to) => {
                    sketch.has_references = true;
                    sketch.add(layer + 2, Shape::reference(&self.states[to]))
                }
                Target::End { is_success } => sketch.add(layer + 2, Shape::end(is_success)),
            };
            let beside = if sketch.layers.layer(to) < layer { layer - 1 } else { layer + 1 };
            let label = sketch.add(beside, Shape::transition(edge));
            let paint = if edge.is_interrupt { INTERRUPT_LINE } else { PLAIN_LINE };
            sketch.join(from, label, paint, false);
            sketch.join(label, to, paint, true);
        }
        sketch
    }

    fn legend(&self, has_references: bool) -> impl Iterator<Item = (&'static str, Swatch)> {
        let has_edges = |is_interrupt| self.edges.iter().any(|it| it.is_interrupt == is_interrupt);
        let entries = [
            (true, "start", Swatch::Marker(Marker::Circle, Paint::fill(INK))),
            (
                self.states.iter().any(|it| it.is_final),
                "final state",
                Swatch::Patch(2.0, FINAL_STATE),
            ),
            (has_edges(false), "transition, tried in order", Swatch::Line(PLAIN_LINE)),
            (has_edges(true), "interrupt, then resume", Swatch::Line(INTERRUPT_LINE)),
            (has_references, "a state far off", Swatch::Patch(5.0, ELSEWHERE)),
        ];
        let own = entries.into_iter().filter(|it| it.0).map(|it| (it.1, it.2));
        own.chain(diagram::legend(self.states.iter().map(|state| &state.body)))
    }
}

impl Line {
    /// `points` run from the top down.
    fn draw(&self, svg: &mut Svg, mut points: Vec<Point>) {
        if self.rises {
            points.reverse();
        }
        points.dedup();
        svg.line(&points, self.paint);
        if let Some(&(x, y)) = points.last().filter(|_| self.has_arrowhead) {
            let base = y + if self.rises { 9.0 } else { -9.0 };
            let head = Path::default().ring(&[(x, y), (x - 4.5, base), (x + 4.5, base)]);
            svg.path(head, Paint::fill(self.paint.stroke));
        }
    }
}
