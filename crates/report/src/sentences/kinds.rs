//! The wording of nodes other than plain sequences, selectors and leaves.

use drillmaster_behavior::ast::{
    Argument, Clause, ClauseKind, Composite, Control, Destination, Link, Node, NodeKind, Scope,
    Transition,
};

use super::Step;
use super::wording::{Wording, spaced};

/// A kind that has no wording is introduced by its source text.
pub(super) fn step(
    node: &Node,
    children: Vec<Step>,
    wording: &Wording<'_>,
    scope: &Scope<'_>,
) -> Step {
    let in_order = |children: Vec<Step>| match children.is_empty() {
        true => None,
        false => Some(Step::in_order(children.into_iter())),
    };
    let block = |heading: &str, steps: Vec<Step>| match steps.is_empty() {
        true => Step::Do(format!("do “{}”", node.heading())),
        false => Step::Block(heading.to_owned(), steps),
    };
    let around = |heading: &str, children| block(heading, Vec::from_iter(in_order(children)));
    let told = |transitions: &[Transition]| -> Vec<Step> {
        transitions.iter().map(|it| Step::Do(transition(it, wording, scope))).collect()
    };
    let quoted = format!("as “{}”", node.heading());
    match &node.kind {
        NodeKind::Composite { kind: Composite::ReactiveSequence, .. } => {
            around("starting over at every tick", children)
        }
        NodeKind::Composite { kind: Composite::ReactiveSelector, .. } => {
            block("choosing again at every tick", vec![Step::first_of(children.into_iter())])
        }
        NodeKind::Composite { kind: Composite::Random, .. } => {
            block("do one of these, by chance", children)
        }
        NodeKind::Control { kind, arguments, .. } => {
            let first =
                kind.parameters().first().and_then(|name| Argument::find(arguments, 0, name));
            let value = |expr| wording.value(expr, scope);
            match (kind, first) {
                (Control::Guard, Some(condition)) => Step::InOrder {
                    guard: Some(wording.clause(condition, scope)),
                    steps: vec![around("for as long as that holds", children)],
                },
                (Control::Invert, _) => match Step::in_order(children.into_iter()) {
                    Step::Check(clause) => Step::Check(clause.denied()),
                    other => {
                        block("counting failure as success, and success as failure", vec![other])
                    }
                },
                (Control::Timeout, Some(time)) => {
                    around(&format!("for at most {}", value(time)), children)
                }
                (Control::Cooldown, Some(time)) => {
                    around(&format!("unless it did so in the last {}", value(time)), children)
                }
                (Control::Repeat, Some(times)) => {
                    around(&format!("do this {} times", value(times)), children)
                }
                (Control::Repeat, None) => around("again and again", children),
                (Control::Parallel, None) => block("do all of these at once", children),
                (Control::Parallel | Control::Reasoner, _) => block(&quoted, children),
                _ => around(&quoted, children),
            }
        }
        NodeKind::Network { transitions, .. } => {
            let mut parts = children;
            parts.extend(
                (!transitions.is_empty()).then(|| block("in any state", told(transitions))),
            );
            block("be in one of these states, the first to begin with", parts)
        }
        NodeKind::Task { kind, clauses, .. } => {
            let names_parts = clauses.iter().any(|it| it.kind == ClauseKind::Uses);
            let work = match in_order(children) {
                Some(steps) => Some(block("meanwhile, again and again", vec![steps])),
                None => {
                    (!names_parts).then(|| Step::Do("work out the steps from all tasks".into()))
                }
            };
            let said = clauses.iter().map(|it| Step::Do(clause(it, wording, scope)));
            block(&format!("carry out this {}", kind.keyword()), said.chain(work).collect())
        }
        NodeKind::State { name, transitions, .. } => {
            let parts = in_order(children).into_iter().chain(told(transitions));
            block(&format!("in “{}”", spaced(name)), parts.collect())
        }
        _ => block(&quoted, children),
    }
}

fn clause(clause: &Clause, wording: &Wording<'_>, scope: &Scope<'_>) -> String {
    let said = clause.values.iter().map(|value| match clause.kind.is_condition() {
        true => wording.clause(value, scope).text(),
        false if clause.kind == ClauseKind::Cost => wording.value(value, scope),
        false => format!("“{}”", spaced(&value.to_string())),
    });
    let opening = match clause.kind {
        ClauseKind::When => "start only when",
        ClauseKind::Needs => "start and go on only while",
        ClauseKind::Unless => "break off and look for another way when",
        ClauseKind::Achieves => "finish on seeing that",
        ClauseKind::Uses => "plan with",
        ClauseKind::Cost => "in a plan, count it as",
        ClauseKind::Abandons => return "afterward, give up the whole plan".to_owned(),
    };
    format!("{opening} {}", said.collect::<Vec<_>>().join(", "))
}

fn transition(transition: &Transition, wording: &Wording<'_>, scope: &Scope<'_>) -> String {
    let link = |link: &Link| match link {
        Link::When(condition) => format!("when {}", wording.clause(condition, scope).text()),
        Link::Set(name, value) => {
            format!("set “{}” to {}", spaced(name), wording.value(value, scope))
        }
    };
    let mut parts: Vec<String> = transition.links.iter().map(link).collect();
    if parts.is_empty() {
        parts.push("when that is done".to_owned());
    }
    parts.push(match &transition.destination {
        Destination::Goto(state) => format!("change to “{}”", spaced(state)),
        Destination::Interrupt(state) => {
            format!("break off for “{}”, and then go on", spaced(state))
        }
        Destination::Succeed => "finish".to_owned(),
        Destination::Fail => "give up".to_owned(),
    });
    parts.join(", ")
}
