//! The boxes of a graph: their sizes and their looks.

use super::{Edge, State};
use crate::diagram::{CONDITION, Inset};
use crate::palette::{FAINT, INK, MUTED, PAPER};
use crate::svg::{Font, Marker, Paint, Point, Rect, Svg};

pub(super) const INTERRUPT: &str = "#c4490a";
pub(super) const STATE: Paint = Paint::fill("#f5f7f9").outlined("#3d4b5a", 1.4);
pub(super) const FINAL_STATE: Paint = STATE.outlined("#3d4b5a", 4.0);
pub(super) const ELSEWHERE: Paint = Paint::fill(PAPER).outlined(FAINT, 1.4);

const NAME: Font = Font::LABEL.bold().centered();
const CHAIN: Font = Font::new(12.0, INK);
const LINE_HEIGHT: f64 = 15.0;
const NAME_ROOM: f64 = 230.0;
const CHAIN_ROOM: f64 = 215.0;
const PADDING: f64 = 9.0;
/// The part of a transition's box that holds its number.
const BADGE: f64 = 30.0;

pub(super) enum Shape<'a> {
    Start,
    State {
        state: &'a State,
        name: Vec<String>,
        body: Inset<'a>,
    },
    Transition {
        edge: &'a Edge,
        lines: Vec<String>,
    },
    /// A word in a capsule of one paint.
    Tag(String, Paint, &'static str),
}

impl<'a> Shape<'a> {
    pub(super) fn state(state: &'a State) -> Self {
        Self::State { state, name: NAME.wrap(&state.name, NAME_ROOM, 8), body: state.body.inset() }
    }

    pub(super) fn transition(edge: &'a Edge) -> Self {
        let lines = edge.chain.iter().flat_map(|link| CHAIN.wrap(link, CHAIN_ROOM, 8));
        let kind = edge.is_interrupt.then(|| "interrupt".to_owned());
        Self::Transition { edge, lines: lines.chain(kind).collect() }
    }

    pub(super) fn any_state() -> Self {
        Self::Tag("from any state, tried first".into(), STATE.dashed("4 3"), INK)
    }

    /// Stands for a state that is drawn too far away for a line.
    pub(super) fn reference(state: &State) -> Self {
        Self::Tag(NAME.shorten(&format!("to {}", state.name), NAME_ROOM), ELSEWHERE, MUTED)
    }

    pub(super) fn end(is_success: bool) -> Self {
        let (word, color) = if is_success { ("succeed", "#00704f") } else { ("fail", "#a3262a") };
        Self::Tag(word.into(), Paint::fill(color), PAPER)
    }

    pub(super) fn size(&self) -> Point {
        match self {
            Self::Start => (14.0, 14.0),
            Self::State { name, body, .. } => {
                let (width, height) = body.size();
                let width = NAME.widest(name).ceil().max(width).max(70.0) + 2.0 * PADDING;
                (width, heading_height(name) + if height > 0.0 { height + PADDING } else { 0.0 })
            }
            Self::Transition { lines, .. } => (
                BADGE + CHAIN.widest(lines).ceil() + PADDING,
                lines.len() as f64 * LINE_HEIGHT + 12.0,
            ),
            Self::Tag(word, ..) => (NAME.width(word).ceil() + 24.0, 26.0),
        }
    }

    pub(super) fn draw(&self, svg: &mut Svg, frame: Rect) {
        let row = |index: usize, inset: f64| frame.top + inset + (index as f64 + 0.5) * LINE_HEIGHT;
        let (middle, level) = frame.center();
        match self {
            Self::Start => svg.marker(Marker::Circle, frame.center(), 7.0, Paint::fill(INK)),
            Self::State { state, name, body } => svg.with_tooltip(&state.name, |svg| {
                svg.rect(frame, 7.0, if state.is_final { FINAL_STATE } else { STATE });
                for (index, line) in name.iter().enumerate() {
                    svg.text((middle, row(index, 7.0)), line, NAME);
                }
                body.draw(svg, (middle - body.size().0 / 2.0, frame.top + heading_height(name)));
            }),
            Self::Transition { edge, lines } => svg.with_tooltip(&edge.tooltip, |svg| {
                let (paint, color) = match edge.is_interrupt {
                    true => (Paint::fill("#fdeadf").outlined(INTERRUPT, 1.4), INTERRUPT),
                    false => (CONDITION, MUTED),
                };
                svg.rect(frame, 13.0, paint);
                let badge = (frame.left + BADGE / 2.0, level);
                svg.marker(Marker::Circle, badge, 9.0, Paint::fill(color));
                svg.text(badge, &edge.number.to_string(), Font::new(11.0, PAPER).bold().centered());
                for (index, line) in lines.iter().enumerate() {
                    let is_kind = edge.is_interrupt && index + 1 == lines.len();
                    let font = if is_kind { Font::new(CHAIN.size, color).bold() } else { CHAIN };
                    svg.text((frame.left + BADGE, row(index, 6.0)), line, font);
                }
            }),
            Self::Tag(word, paint, color) => svg.with_tooltip(word, |svg| {
                svg.rect(frame, 13.0, *paint);
                svg.text(frame.center(), word, Font::new(NAME.size, color).bold().centered());
            }),
        }
    }
}

fn heading_height(name: &[String]) -> f64 {
    name.len() as f64 * LINE_HEIGHT + 14.0
}
