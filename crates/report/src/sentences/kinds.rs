//! The wording of nodes other than plain sequences, selectors and leaves.

use drillmaster_behavior::ast::{
    Argument, Clause, ClauseKind, Composite, Control, Destination, Link, Node, NodeKind, Scope,
    Transition,
};

use super::wording::{Wording, spaced};
use super::{Step, short};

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
            block("do one of these, by chance", apart(children))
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
                (Control::Retry, Some(times)) => {
                    around(&format!("try this up to {} times", value(times)), children)
                }
                (Control::Retry, None) => around("try this until it succeeds", children),
                (Control::Uninterruptible, _) => around("without being interrupted", children),
                (Control::Parallel, None) => block("do all of these at once", apart(children)),
                (Control::Parallel, Some(needed)) => {
                    let enough = match value(needed) {
                        one if one == "1" => "one has".to_owned(),
                        more => format!("{more} have"),
                    };
                    block(&format!("do these at once, until {enough} succeeded"), apart(children))
                }
                (Control::Reasoner, pick) => {
                    let mut heading = match pick.and_then(|it| it.as_name()) {
                        Some("draw") => {
                            "draw one of these, with chances in proportion to their scores"
                        }
                        _ => "take the one of these that scores highest",
                    }
                    .to_owned();
                    if let Some(inertia) = Argument::find(arguments, 1, "inertia") {
                        heading += &format!(", favoring the last choice by {}", value(inertia));
                    }
                    if let Some(period) = Argument::find(arguments, 2, "every") {
                        heading += &format!(", and choose again every {}", value(period));
                    }
                    block(&heading, children)
                }
                (Control::Option, Some(score))
                    if Argument::find(arguments, 2, "each").is_none() =>
                {
                    let when = Argument::find(arguments, 1, "when");
                    let when = when.map(|it| format!(", if {}", wording.clause(it, scope).text()));
                    around(&format!("scoring “{score}”{}", when.unwrap_or_default()), children)
                }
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

/// For steps that stand side by side: each is one line, or under a line of its own.
fn apart(steps: Vec<Step>) -> Vec<Step> {
    let set_apart = |step| match step {
        Step::Check(clause) => Step::Do(format!("check that {}", clause.text())),
        Step::FirstOf(_) => Step::Block("the first of these that works".into(), vec![step]),
        Step::InOrder { guard: None, ref steps } if steps.iter().any(|it| short(it).is_none()) => {
            Step::Block("in this order".into(), vec![step])
        }
        other => other,
    };
    steps.into_iter().map(set_apart).collect()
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
