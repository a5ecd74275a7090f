//! The node that one element stands for.

use drillmaster_behavior::ast::{Argument, Composite, Control, Expr, Node, NodeKind};
use drillmaster_behavior::{Unit, parse_expr, parse_node};

use super::words::Words;
use super::{SCRIPTS, kind_of, ports_of};
use crate::xml::Element;

/// A node without the element's children, and the leaves that go before and after those.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) node: Node,
    pub(super) before: Option<Node>,
    pub(super) after: Option<Node>,
    /// How it differs from its element.
    pub(super) note: Option<&'static str>,
}

impl From<Node> for Shape {
    fn from(node: Node) -> Self {
        Self { node, before: None, after: None, note: None }
    }
}

const REACTIVE: &str = "our reactive nodes halt the running child before an earlier one starts any action; BehaviorTree.CPP's do so after, and not for one that ends at once";
const LOOPS: &str =
    "a loop starts its next round on the next tick; BehaviorTree.CPP may do so at once";
const TIMES: &str = "times are simulation time; BehaviorTree.CPP's are on the wall clock";
const ASYNC: &str = "AsyncSequence and AsyncFallback go on to the next child without yielding";
const MEMORY: &str = "SequenceWithMemory also keeps its place when a child fails; `persistent_sequence` only when it is halted";

pub(super) fn placeholder(text: String, returns: Option<Expr>, has_children: bool) -> Node {
    let mut arguments = vec![Argument::positional(Expr::text(text))];
    arguments.extend(returns.map(|returns| Argument::named("returns", returns)));
    match has_children {
        true => Node::control(Control::Placeholder, arguments, Vec::new()),
        false => Node::leaf(Expr::call("placeholder", arguments)),
    }
}

/// The placeholder that holds all of an element's tag.
pub(super) fn kept_whole(element: &Element, children: usize) -> Shape {
    let mut element = element.clone();
    let returns = element.get("_returns").and_then(|text| parse_expr(text).ok());
    element
        .attributes
        .retain(|(key, _)| key != "_marks" && (key != "_returns" || returns.is_none()));
    placeholder(element.tag(), returns, children > 0).into()
}

/// `None` if no node of ours does the same. `within` is the name of the element's tree.
pub(super) fn shape_of(
    element: &Element,
    children: usize,
    words: &Words<'_>,
    within: &str,
) -> Option<Shape> {
    if SCRIPTS.iter().any(|script| element.get(script).is_some_and(|it| !it.is_empty())) {
        return None;
    }
    built_in(element, children, words, within)
        .or_else(|| ours(element, children).map(Shape::from))
        .or_else(|| call(element, words, within).filter(|_| children == 0).map(Shape::from))
}

fn built_in(element: &Element, children: usize, words: &Words<'_>, within: &str) -> Option<Shape> {
    let mut ports: Vec<_> = ports_of(element).collect();
    ports.sort_unstable();
    let whole = |text: &str| text.trim().parse::<i32>().ok();
    let composite = |kind| Shape::from(Node::composite(kind, Vec::new()));
    let control = |kind, argument: Option<Expr>| {
        Shape::from(Node::control(
            kind,
            argument.into_iter().map(Argument::positional).collect(),
            Vec::new(),
        ))
    };
    let count = |count: i32| Expr::number(count.into(), Unit::NONE);
    let rounds = |kind, text| match whole(text)? {
        -1 => Some(control(kind, None)),
        times => Some(control(kind, Some(count(times.max(0))))),
    };
    let time =
        |text| Some(Expr::number(whole(text).filter(|&it| it > 0)?.into(), Unit::parse("ms")?));
    let wait = |text| {
        words.callee("wait", within).filter(|_| !words.ids.contains_key("wait"))?;
        Some(Node::leaf(Expr::call("wait", vec![Argument::positional(time(text)?)])))
    };
    let truth = |value| Node::leaf(Expr::bool(value));
    let (shape, note) = match (kind_of(element), &ports[..], children) {
        ("Sequence", [], 1..) | ("IfThenElse", [], 2) => (composite(Composite::Sequence), None),
        ("Fallback", [], 1..) => (composite(Composite::Selector), None),
        ("AsyncSequence", [], 1..) => (composite(Composite::Sequence), Some(ASYNC)),
        ("AsyncFallback", [], 1..) => (composite(Composite::Selector), Some(ASYNC)),
        ("ReactiveSequence", [], 1..) | ("WhileDoElse", [], 2) => {
            (composite(Composite::ReactiveSequence), Some(REACTIVE))
        }
        ("ReactiveFallback", [], 1..) => (composite(Composite::ReactiveSelector), Some(REACTIVE)),
        ("SequenceWithMemory" | "SequenceStar", [], 1..) => {
            (composite(Composite::PersistentSequence), Some(MEMORY))
        }
        ("Parallel", _, 1..) => {
            let successes = successes(element, children as i32)?;
            (
                control(Control::Parallel, (successes < children as i32).then(|| count(successes))),
                None,
            )
        }
        ("Inverter", [], 1) => (control(Control::Invert, None), None),
        ("KeepRunningUntilFailure", [], 1) => (control(Control::Repeat, None), None),
        ("Repeat", [("num_cycles", times)], 1) => (rounds(Control::Repeat, times)?, Some(LOOPS)),
        ("RetryUntilSuccessful", [("num_attempts", times)], 1) => {
            (rounds(Control::Retry, times)?, Some(LOOPS))
        }
        ("Timeout", [("msec", text)], 1) => {
            (control(Control::Timeout, Some(time(text)?)), Some(TIMES))
        }
        ("Delay", [("delay_msec", text)], 1) => {
            (Shape { before: Some(wait(text)?), ..composite(Composite::Sequence) }, Some(TIMES))
        }
        ("Sleep", [("msec", text)], 0) => (wait(text)?.into(), Some(TIMES)),
        ("ForceSuccess", [], 1) => {
            (Shape { after: Some(truth(true)), ..composite(Composite::Selector) }, None)
        }
        ("ForceFailure", [], 1) => {
            (Shape { after: Some(truth(false)), ..composite(Composite::Sequence) }, None)
        }
        ("AlwaysSuccess", [], 0) => (truth(true).into(), None),
        ("AlwaysFailure", [], 0) => (truth(false).into(), None),
        _ => return None,
    };
    Some(Shape { note, ..shape })
}

/// Ours fails only once success has become impossible, so theirs must not give up sooner.
fn successes(parallel: &Element, children: i32) -> Option<i32> {
    let threshold = |port, default: i32| {
        let count = parallel.get(port).map_or(Some(default), |text| text.trim().parse().ok())?;
        Some(if count < 0 { children + count + 1 } else { count })
            .filter(|it| (1..=children).contains(it))
    };
    let (successes, failures) = (threshold("success_count", -1)?, threshold("failure_count", 1)?);
    let is_known =
        ports_of(parallel).all(|(port, _)| ["success_count", "failure_count"].contains(&port));
    (is_known && failures > children - successes).then_some(successes)
}

/// The elements that are written for nodes which BehaviorTree.CPP lacks.
fn ours(element: &Element, children: usize) -> Option<Node> {
    let given: Vec<_> = ports_of(element).filter(|(_, text)| !text.is_empty()).collect();
    let expr = |port| parse_expr(element.get(port)?).ok();
    match (kind_of(element), &given[..]) {
        ("Placeholder", [] | [("text", _)]) => {
            Some(placeholder(element.get("text")?.to_owned(), expr("_returns"), children > 0))
        }
        ("Holds", [("condition", _)]) if children == 0 => expr("condition").map(Node::leaf),
        ("SetVariable", [_, _]) if children == 0 => {
            Some(Node::set(expr("variable")?.as_name()?, expr("value")?))
        }
        ("Drill", [("node", text)]) if children == 0 => parse_node(text).ok(),
        (_, _) if children == 0 => None,
        (keyword, given) => {
            if let Some(kind) = Composite::named(keyword).filter(|_| given.is_empty()) {
                return Some(Node::composite(kind, Vec::new()));
            }
            let (kind, mut arguments) = (Control::named(keyword)?, Vec::new());
            for (index, &port) in kind.parameters().iter().enumerate() {
                if given.iter().any(|(own, _)| *own == port) {
                    let value = expr(port)?;
                    arguments.push(if index == 0 {
                        Argument::positional(value)
                    } else {
                        Argument::named(port, value)
                    });
                }
            }
            (arguments.len() == given.len()).then(|| Node::control(kind, arguments, Vec::new()))
        }
    }
}

fn call(element: &Element, words: &Words<'_>, within: &str) -> Option<Node> {
    if element.name != "SubTree" {
        let name =
            Some(kind_of(element)).filter(|&it| it == within || !words.ids.contains_key(it))?;
        return Some(Node::leaf(Expr::call(name, words.callee(name, within)?.arguments(element)?)));
    }
    let name = words.trees.get(element.get("ID")?).filter(|name| ***name != *within)?;
    let callee = words.callee(name, within)?;
    // Its other ports lead to keys that only placeholders use.
    let mut known = element.clone();
    known.attributes.retain(|(key, _)| callee.ports.iter().any(|port| port.key() == *key));
    Some(NodeKind::Leaf(Expr::call(name.clone(), callee.arguments(&known)?)).into())
}
