//! One item of a diagram: its box, and the captions under it.

use super::{Item, Role};
use crate::legend::Swatch;
use crate::palette::{ACCENT, FAINT, INK, MUTED, PAPER};
use crate::svg::{Font, Paint, Point, Rect, Svg};

const LINE_HEIGHT: f64 = 16.0;
const SMALL_LINE_HEIGHT: f64 = 14.0;
const SMALL: Font = Font::new(11.0, MUTED);
/// Captions that are not centered start this far in, to clear the edge to the children.
const CAPTION_INDENT: f64 = 18.0;

pub(crate) const CONDITION: Paint = Paint::fill("#fdf3dc").outlined("#c48a12", 1.2);

/// The corner radius and the paint. Shapes differ as well as colors.
fn look(role: Role) -> (f64, Paint) {
    match role {
        Role::Composite { .. } => (6.0, Paint::fill("#3d4b5a")),
        Role::Condition => (15.0, CONDITION),
        Role::Value => (6.0, Paint::fill("#f5f7f9").outlined(MUTED, 1.2)),
        Role::Action => (2.0, Paint::fill("#e3f0f9").outlined(ACCENT, 1.2)),
        Role::Call => (2.0, Paint::fill("#e6f4ee").outlined("#00805e", 2.6)),
    }
}

/// The legend's entry for each role whose label does not name it.
pub(super) fn legend() -> impl Iterator<Item = (Role, (&'static str, Swatch))> {
    let names = [(Role::Condition, "condition"), (Role::Action, "action"), (Role::Call, "subtree")];
    names.into_iter().map(|(role, name)| {
        let (radius, paint) = look(role);
        (role, (name, Swatch::Patch(radius * 0.36, paint)))
    })
}

pub(super) struct Card {
    role: Role,
    pub is_dimmed: bool,
    marks: Vec<String>,
    label: Vec<String>,
    captions: Vec<String>,
    pub box_width: f64,
    pub box_height: f64,
}

impl Card {
    pub(super) fn new(item: &Item, is_dimmed: bool, room: f64) -> Self {
        let small = |text: &str, font: Font| match text.trim() {
            "" => Vec::new(),
            text => font.wrap(text, room, 4),
        };
        let label = match item.role {
            Role::Composite { symbol } => {
                Font::LABEL.wrap(&format!("{symbol} {}", item.label), room, 8)
            }
            _ => Font::LABEL.wrap(&item.label, room, 8),
        };
        let marks = small(&item.marks, SMALL.bold());
        let captions = item.notes.iter().flat_map(|note| small(&note.caption, SMALL)).collect();
        let text_width = Font::LABEL.widest(&label).max(SMALL.bold().widest(&marks));
        let text_height = label.len() as f64 * LINE_HEIGHT + marks.len() as f64 * SMALL_LINE_HEIGHT;
        let (box_width, box_height) = ((text_width + 24.0).ceil().max(44.0), text_height + 14.0);
        Self { role: item.role, is_dimmed, marks, label, captions, box_width, box_height }
    }

    /// Of the box and the captions together.
    pub(super) fn width(&self) -> f64 {
        self.box_width.max(SMALL.widest(&self.captions) + CAPTION_INDENT)
    }

    /// Of the box and the captions together.
    pub(super) fn height(&self) -> f64 {
        let gap = if self.captions.is_empty() { 0.0 } else { 5.0 };
        self.box_height + gap + self.captions.len() as f64 * SMALL_LINE_HEIGHT
    }

    /// Draws the card with its top left at the given point.
    pub(super) fn draw(&self, svg: &mut Svg, (left, top): Point, is_centered: bool) {
        let inset = if is_centered { (self.width() - self.box_width) / 2.0 } else { 0.0 };
        let frame = Rect::new(left + inset, top, self.box_width, self.box_height);
        let (radius, paint) = look(self.role);
        let (paint, color) = match self.role {
            _ if self.is_dimmed => {
                let width = paint.width.max(1.2);
                (Paint::fill(PAPER).outlined(FAINT, width).dashed("3 4"), "#6f7b88")
            }
            Role::Composite { .. } => (paint, PAPER),
            _ => (paint, INK),
        };
        svg.rect(frame, radius, paint);

        let mut write = |lines: &[String], (x, top): Point, font: Font, height: f64| {
            for (index, line) in lines.iter().enumerate() {
                svg.text((x, top + (index as f64 + 0.5) * height), line, font);
            }
            top + lines.len() as f64 * height
        };
        let middle = frame.center().0;
        let marks_font = Font::new(SMALL.size, color).bold().centered();
        let below = write(&self.marks, (middle, top + 7.0), marks_font, SMALL_LINE_HEIGHT);
        write(
            &self.label,
            (middle, below),
            Font::new(Font::LABEL.size, color).centered(),
            LINE_HEIGHT,
        );
        let (x, font) =
            if is_centered { (middle, SMALL.centered()) } else { (left + CAPTION_INDENT, SMALL) };
        write(&self.captions, (x, frame.bottom() + 3.0), font, SMALL_LINE_HEIGHT);
    }
}
