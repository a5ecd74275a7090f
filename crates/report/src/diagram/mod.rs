//! Labeled boxes in a hierarchy, whatever kind of behavior they came from.

mod card;
mod layout;

pub(crate) use card::CONDITION;
use card::Card;
use layout::Layout;

use crate::legend::{self, Swatch};
use crate::palette::FAINT;
use crate::picture::{Drawing, FULL_WIDTH, NARROW_WIDTH, Picture};
use crate::svg::{Font, MARGIN, Paint, Path, Point, Svg};
use crate::text::printable;

/// A small caption under a node of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    caption: String,
    is_dimmed: bool,
}

impl Note {
    /// A caption, such as how often the node ran.
    pub fn new(caption: impl AsRef<str>) -> Self {
        Self { caption: caption.as_ref().to_owned(), is_dimmed: false }
    }

    /// Also grays out the node and all below it, as for a branch that never ran.
    #[must_use]
    pub fn dimmed(self) -> Self {
        Self { is_dimmed: true, ..self }
    }
}

/// What an item does, which decides how it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs other items. The symbol tells the kinds apart at a glance.
    Composite {
        symbol: &'static str,
    },
    Condition,
    Action,
    /// Stands for a behavior that is drawn elsewhere.
    Call,
    /// Does nothing, like a value of a descriptor.
    Value,
}

#[derive(Debug)]
pub(crate) struct Item {
    label: String,
    role: Role,
    /// Small print above the label.
    marks: String,
    pub notes: Vec<Note>,
    parent: Option<usize>,
    children: Vec<usize>,
    depth: usize,
}

impl Item {
    pub(crate) fn new(label: String, role: Role, marks: String) -> Self {
        Self { label, role, marks, notes: Vec::new(), parent: None, children: Vec::new(), depth: 0 }
    }

    pub(crate) fn is_root(&self) -> bool {
        self.parent.is_none()
    }
}

/// One hierarchy, or several in an [`Inset`]. Items are in pre-order, so nothing needs recursion.
#[derive(Debug, Default)]
pub(crate) struct Diagram {
    pub items: Vec<Item>,
}

impl Diagram {
    /// Adds the next item in pre-order, and returns its index.
    pub(crate) fn add(&mut self, parent: Option<usize>, item: Item) -> usize {
        let index = self.items.len();
        let depth = parent.map_or(0, |parent| self.items[parent].depth + 1);
        if let Some(parent) = parent {
            self.items[parent].children.push(index);
        }
        self.items.push(Item { parent, depth, ..item });
        index
    }

    pub(crate) fn outline(&self) -> String {
        let mut text = String::new();
        let mut rails: Vec<&str> = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            if let Some(parent) = item.parent {
                let is_last = self.items[parent].children.last() == Some(&index);
                rails.truncate(item.depth - 1);
                text.extend(rails.iter().copied());
                text += if is_last { "└── " } else { "├── " };
                rails.push(if is_last { "    " } else { "│   " });
            }
            text += printable(&format!("{} {}", item.marks, item.label)).trim_start();
            text.push('\n');
        }
        text
    }

    pub(crate) fn draw(&self, title: &str) -> Picture {
        let fits = |layout: &Layout, width: f64| layout.width() + 2.0 * MARGIN <= width;
        let mut layout = Layout::top_down(&self.items, self.cards(170.0));
        // Shrinking a little is better than giving up the familiar shape.
        if !fits(&layout, 1.15 * FULL_WIDTH) {
            layout = Layout::left_to_right(&self.items, self.cards(260.0));
        }
        let narrow = (!fits(&layout, NARROW_WIDTH))
            .then(|| self.render(title, &Layout::indented(&self.items, self.cards(230.0))));
        Picture::new(title, self.render(title, &layout), narrow)
    }

    /// A card for each item, with its text wrapped to `room` pixels.
    fn cards(&self, room: f64) -> Vec<Card> {
        let mut cards: Vec<Card> = Vec::with_capacity(self.items.len());
        for item in &self.items {
            let is_dimmed = item.parent.is_some_and(|parent| cards[parent].is_dimmed)
                || item.notes.iter().any(|note| note.is_dimmed);
            cards.push(Card::new(item, is_dimmed, room));
        }
        cards
    }

    fn render(&self, title: &str, layout: &Layout) -> Drawing {
        let least = (Font::TITLE.width(title) + 2.0 * MARGIN).clamp(NARROW_WIDTH, FULL_WIDTH);
        let needed = layout.width() + 2.0 * MARGIN;
        // A long title wraps rather than widen a picture that would fit a column.
        let mut svg =
            Svg::new(title, if needed <= NARROW_WIDTH { NARROW_WIDTH } else { needed.max(least) });
        legend::draw(&mut svg, legend([self]));
        let left = if layout.is_centered { (svg.width - layout.width()) / 2.0 } else { MARGIN };
        let top = svg.top + 8.0;
        self.draw_at(&mut svg, layout, (left, top));
        svg.finish(top + layout.height())
    }

    /// The narrowest layout, to be drawn inside something else.
    pub(crate) fn inset(&self) -> Inset<'_> {
        Inset { diagram: self, layout: Layout::indented(&self.items, self.cards(190.0)) }
    }

    fn draw_at(&self, svg: &mut Svg, layout: &Layout, (left, top): Point) {
        let shift = |&(x, y): &(f64, f64)| (left + x, top + y);
        let edges = layout.edges.iter().map(|edge| edge.iter().map(shift).collect::<Vec<_>>());
        svg.path(
            edges.fold(Path::default(), |path, edge| path.line(&edge)),
            Paint::stroke(FAINT, 1.4),
        );
        for ((item, card), corner) in self.items.iter().zip(&layout.cards).zip(&layout.corners) {
            let captions = item.notes.iter().map(|note| note.caption.as_str());
            let tooltip: Vec<&str> =
                [&*item.marks, &*item.label].into_iter().chain(captions).collect();
            svg.with_tooltip(tooltip.join(" ").trim(), |svg| {
                card.draw(svg, shift(corner), layout.is_centered);
            });
        }
    }
}

/// A diagram without a title or a legend.
pub(crate) struct Inset<'a> {
    diagram: &'a Diagram,
    layout: Layout,
}

impl Inset<'_> {
    pub(crate) fn size(&self) -> Point {
        (self.layout.width(), self.layout.height())
    }

    pub(crate) fn draw(&self, svg: &mut Svg, top_left: Point) {
        self.diagram.draw_at(svg, &self.layout, top_left);
    }
}

/// The legend's entries for the roles that these diagrams use.
pub(crate) fn legend<'a>(
    diagrams: impl IntoIterator<Item = &'a Diagram> + Clone,
) -> impl Iterator<Item = (&'static str, Swatch)> {
    let is_used = move |role: Role| {
        diagrams.clone().into_iter().flat_map(|it| &it.items).any(|item| item.role == role)
    };
    card::legend().filter(move |entry| is_used(entry.0)).map(|entry| entry.1)
}
