//! The element that one node stands for.

use drillmaster_behavior::ast::{Argument, Composite, Control, Expr, ExprKind, Node, NodeKind};

use super::reading::shape_of;
use super::words::Words;
use crate::xml::Element;

/// Without its children, of which there are to be `children`.
pub(super) fn element_of(node: &Node, children: usize, words: &Words<'_>, within: &str) -> Element {
    match &node.kind {
        NodeKind::Leaf(expr) => leaf(expr, words, within),
        NodeKind::Set { variable, value } => {
            Element::new("SetVariable").with("variable", variable).with("value", value)
        }
        NodeKind::Control { kind: Control::Placeholder, arguments, .. } => {
            placeholder(arguments, children, words, within)
        }
        NodeKind::Composite { kind, .. } if children > 0 => Element::new(match kind {
            Composite::Sequence => "Sequence",
            Composite::Selector => "Fallback",
            Composite::ReactiveSequence => "ReactiveSequence",
            Composite::ReactiveSelector => "ReactiveFallback",
            Composite::PersistentSequence => "SequenceWithMemory",
            other => other.keyword(),
        }),
        NodeKind::Control { kind, arguments, .. } if children > 0 => {
            built_in(*kind, arguments, children).unwrap_or_else(|| {
                let given = kind.parameters().iter().enumerate();
                let given = given.filter_map(|(index, port)| {
                    Some((port, Argument::find(arguments, index, port)?))
                });
                given.fold(Element::new(kind.keyword()), |element, (port, value)| {
                    element.with(port, value)
                })
            })
        }
        _ => Element::new("Drill").with("node", Node { marks: Vec::new(), ..node.clone() }),
    }
}

fn built_in(kind: Control, arguments: &[Argument], children: usize) -> Option<Element> {
    // What the argument comes to in this many parts of its unit, if it is a whole number of those.
    let whole = |parts: f64| match arguments.first().map(|argument| &argument.value.kind) {
        None => Some(-1),
        Some(ExprKind::Number { value, unit }) => {
            let value = unit.to_runtime(*value) * parts;
            ((0.0..=2e9).contains(&value) && (value - value.round()).abs() < 1e-6)
                .then(|| value.round() as i64)
        }
        Some(_) => None,
    };
    Some(match kind {
        Control::Invert => Element::new("Inverter"),
        Control::Guard => Element::new("ReactiveSequence"),
        Control::Repeat if arguments.is_empty() => Element::new("KeepRunningUntilFailure"),
        Control::Repeat => Element::new("Repeat").with("num_cycles", whole(1.0)?),
        Control::Retry => Element::new("RetryUntilSuccessful").with("num_attempts", whole(1.0)?),
        Control::Timeout => Element::new("Timeout").with("msec", whole(1e3).filter(|&it| it > 0)?),
        Control::Parallel => {
            let successes = whole(1.0).filter(|&it| it != 0 && it <= children as i64)?;
            let failures = if successes < 0 { 1 } else { children as i64 - successes + 1 };
            Element::new("Parallel")
                .with("success_count", successes)
                .with("failure_count", failures)
        }
        _ => return None,
    })
}

fn leaf(expr: &Expr, words: &Words<'_>, within: &str) -> Element {
    if let ExprKind::Bool(value) = expr.kind {
        return Element::new(if value { "AlwaysSuccess" } else { "AlwaysFailure" });
    }
    let called = expr.as_call().and_then(|(name, arguments)| {
        if name == Control::Placeholder.keyword() {
            return Some(placeholder(arguments, 0, words, within));
        }
        let callee = words.callee(name, within)?;
        Some(match words.ids.get(name).filter(|_| name != within) {
            // Our trees share one blackboard.
            Some(id) => callee
                .fill(Element::new("SubTree").with("ID", id), arguments)
                .with("_autoremap", true),
            None => callee.fill(Element::new(name), arguments),
        })
    });
    called.unwrap_or_else(|| Element::new("Holds").with("condition", expr))
}

/// One whose text is a tag is that element, unless it would come back as something else.
fn placeholder(
    arguments: &[Argument],
    children: usize,
    words: &Words<'_>,
    within: &str,
) -> Element {
    let text = match Argument::find(arguments, 0, "text").map(|text| &text.kind) {
        Some(ExprKind::Text(text)) => text,
        _ => "",
    };
    let is_kept = |element: &Element| {
        let is_reserved = ["root", "Root", "BehaviorTree"].contains(&text)
            || text == "SubTree"
            || super::KINDS.contains(&text);
        element.tag() == text
            && !is_reserved
            && shape_of(element, children, words, within).is_none()
    };
    let element = Element::from_tag(text).filter(is_kept);
    let element = element.unwrap_or_else(|| Element::new("Placeholder").with("text", text));
    match Argument::find(arguments, 1, "returns") {
        Some(returns) if element.get("_returns").is_none() => element.with("_returns", returns),
        _ => element,
    }
}
