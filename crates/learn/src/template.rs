//! A leaf with slots for numbers, such as `is_within(1..45 m)` or `move_toward(? m/s)`.

use drillmaster_behavior::ast::{Expr, ExprKind, Node, NodeKind};
use drillmaster_behavior::{Diagnostic, Span, Unit, parse_node};

/// A number in a template that the search chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// Which of the template's numbers it is, from the left.
    pub(crate) place: usize,
    /// The unit of its values.
    pub unit: Unit,
    /// Its least value.
    pub low: f64,
    /// Its greatest value.
    pub high: f64,
    /// Whether the range is left to be found from the recordings.
    pub(crate) is_open: bool,
}

/// A node with slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    pub(crate) node: Node,
    pub(crate) slots: Vec<Slot>,
}

impl Template {
    /// Reads a leaf in which `LOW..HIGH` or `?` stands for a number, or the head of a branch, in which
    /// `{ ... }` stands for the children. Spans refer to `text`.
    pub(crate) fn parse(text: &str) -> Result<Self, Vec<Diagnostic>> {
        let open =
            text.trim_end().strip_suffix('}').and_then(|it| it.trim_end().strip_suffix("..."));
        let head = open.filter(|it| it.trim_end().ends_with('{'));
        let (plain, ranges) =
            strip_ranges(&head.map_or(text.to_owned(), |head| format!("{head} true }}")))?;
        let mut node = parse_node(&plain)?;
        node.children_mut().filter(|_| head.is_some()).into_iter().for_each(Vec::clear);
        let mut slots = Vec::new();
        for (place, (span, _, unit)) in numbers(&node).into_iter().enumerate() {
            if let Some((_, range)) = ranges.iter().find(|(at, _)| span.range().contains(at)) {
                let (low, high) = range.unwrap_or((1.0, 1.0));
                slots.push(Slot { place, unit, low, high, is_open: range.is_none() });
            }
        }
        Ok(Self { node, slots })
    }

    /// A node in which every number is an open slot, with the values that it has now.
    pub(crate) fn opening(node: &Node) -> (Self, Vec<f64>) {
        let numbers = numbers(node);
        let slots = (numbers.iter().enumerate())
            .map(|(place, &(_, value, unit))| Slot {
                place,
                unit,
                low: value,
                high: value,
                is_open: true,
            })
            .collect();
        (Self { node: node.clone(), slots }, numbers.iter().map(|number| number.1).collect())
    }

    /// The numbers that the search chooses.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The node with these values in its slots.
    pub fn node(&self, values: &[f64]) -> Node {
        self.filled(|index, slot| Expr::number(values[index], slot.unit))
    }

    pub(crate) fn filled(&self, mut fill: impl FnMut(usize, &Slot) -> Expr) -> Node {
        let mut node = self.node.clone();
        let (mut place, mut slots) = (0, self.slots.iter().enumerate().peekable());
        node.visit_mut(&mut |expr| {
            if matches!(expr.kind, ExprKind::Number { .. }) {
                if let Some((index, slot)) = slots.next_if(|(_, slot)| slot.place == place) {
                    expr.kind = fill(index, slot).kind;
                }
                place += 1;
            }
        });
        node
    }

    /// Whether its children are left to the search.
    pub(crate) fn is_head(&self) -> bool {
        matches!(&self.node.kind, NodeKind::Composite { children, .. } | NodeKind::Control { children, .. } if children.is_empty())
    }

    pub(crate) fn expr(&self) -> Option<&Expr> {
        leaf_expr(&self.node)
    }

    /// The name that this leaf calls, if it is a plain call.
    pub(crate) fn called(&self) -> Option<&str> {
        Some(self.expr()?.as_call()?.0)
    }

    pub(crate) fn mentions(&self, wanted: &str) -> bool {
        let mut found = false;
        self.node
            .visit(&mut |expr| found |= expr.as_call().is_some_and(|(name, _)| name == wanted));
        found
    }
}

pub(crate) fn leaf_expr(node: &Node) -> Option<&Expr> {
    match &node.kind {
        NodeKind::Leaf(expr) => Some(expr),
        _ => None,
    }
}

fn numbers(node: &Node) -> Vec<(Span, f64, Unit)> {
    let mut numbers = Vec::new();
    node.visit(&mut |expr| {
        if let ExprKind::Number { value, unit } = expr.kind {
            numbers.push((expr.span, value, unit));
        }
    });
    numbers
}

/// A byte within a slot's number, and the slot's range unless it is open.
type RangeAt = (usize, Option<(f64, f64)>);

/// Turns each slot into a plain number without moving any other byte.
fn strip_ranges(text: &str) -> Result<(String, Vec<RangeAt>), Vec<Diagnostic>> {
    let mut ranges: Vec<RangeAt> = text.match_indices('?').map(|(at, _)| (at, None)).collect();
    let mut plain = text.replace('?', "1");
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.' || letter == '-';
    for (dots, _) in text.match_indices("..") {
        let start = text[..dots].trim_end_matches(is_numeric).len();
        let end = text.len() - text[dots + 2..].trim_start_matches(is_numeric).len();
        match (text[start..dots].parse::<f64>(), text[dots + 2..end].parse::<f64>()) {
            (Ok(low), Ok(high)) if low <= high => ranges.push((dots - 1, Some((low, high)))),
            _ => {
                let error = Diagnostic::error(Span { start, end }, "this is no range");
                return Err(vec![error.with_help(
                    "write the lesser number first and the unit once, as in `1..45 m`",
                )]);
            }
        }
        plain.replace_range(dots..end, &" ".repeat(end - dots));
    }
    Ok((plain, ranges))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_and_question_marks_are_slots_and_other_numbers_stay() {
        let template =
            Template::parse("follow(gap: -1.5..45 ft, headway: 2 s, response: ? s)").unwrap();
        let ranges: Vec<_> =
            template.slots.iter().map(|slot| (slot.low, slot.high, slot.is_open)).collect();
        assert_eq!(ranges, [(-1.5, 45.0, false), (1.0, 1.0, true)]);
        let filled = template.node(&[7.0, 0.5]).to_string();
        assert_eq!(filled.trim(), "follow(gap: 7 ft, headway: 2 s, response: 0.5 s)");
    }

    #[test]
    fn a_backward_or_split_range_is_refused() {
        for text in ["is_within(45..1 m)", "is_within(1 m..45 m)", "is_within(1...4 m..)"] {
            assert_eq!(Template::parse(text).unwrap_err()[0].message, "this is no range");
        }
    }
}
