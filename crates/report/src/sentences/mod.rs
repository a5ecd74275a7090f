//! Behaviors and bodies in plain sentences.

mod clause;
mod kinds;
mod wording;

use clause::Clause;
use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{Composite, File, Node, NodeKind, Referent, Scope, Tree};
use drillmaster_world::{Body, Setting};
use wording::{Wording, spaced};

/// One line of an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// 0 at the top, and one more under a line that ends in a colon.
    pub depth: usize,
    /// Plain text.
    pub text: String,
}

/// What a tree of a checked file does at each decision, with its subtrees and features written out.
/// A node that has no wording is quoted as source text.
pub fn tree_in_words(tree: &Tree, vocabulary: &Vocabulary, file: &File) -> Vec<Sentence> {
    let step = Step::of_tree(tree, &Wording { file, vocabulary }, &Scope::of_entry(file, tree));
    let mut writer = Writer(Vec::new());
    writer.step(&step, 0, false);
    writer.0
}

/// How a body moves and how often it decides. A default speed is mentioned only if `uses_speed`.
pub fn body_in_words(body: &Body, uses_speed: bool) -> String {
    let (usual, mut parts) = (Body::default(), Vec::new());
    for (setting, before, after) in [
        (Setting::Cadence, "decides every", " s"),
        (Setting::Speed, "has a usual speed of", " m/s"),
        (Setting::MaxSpeed, "never exceeds", " m/s"),
        (Setting::Acceleration, "speeds up by at most", " m/s²"),
        (Setting::Braking, "brakes by at most", " m/s²"),
        (Setting::TurnRate, "turns by at most", "° a second"),
        (Setting::TurnRadius, "has a turning radius of", " m"),
        (Setting::Delay, "reacts after", " s"),
        (Setting::Lag, "takes about", " s to settle on a new speed"),
        (Setting::Window, "judges speeds over the past", " s"),
    ] {
        let matters = setting == Setting::Cadence || setting == Setting::Speed && uses_speed;
        if matters || body.get(setting) != usual.get(setting) {
            parts.push(format!("{before} {}{after}", body.get(setting)));
        }
    }
    match parts.split_last() {
        Some((last, others @ [_, ..])) => format!("It {} and {last}.", others.join(", ")),
        _ => format!("It {}.", parts.concat()),
    }
}

/// A node, as far as its wording goes.
enum Step {
    Check(Clause),
    Do(String),
    /// Checks that come first are joined into the guard.
    InOrder {
        guard: Option<Clause>,
        steps: Vec<Step>,
    },
    FirstOf(Vec<Step>),
    /// A line that introduces others.
    Block(String, Vec<Step>),
}

impl Step {
    fn of_tree(called: &Tree, wording: &Wording<'_>, scope: &Scope<'_>) -> Self {
        let versions: Vec<_> = wording.file.trees().filter(|it| it.name == called.name).collect();
        if versions.iter().all(|tree| tree.version.is_empty()) {
            return Self::of(&called.root, wording, scope);
        }
        let version = |tree: &Tree| {
            let qualifiers: Vec<_> = (tree.version.iter())
                .map(|it| format!("{} is {}", spaced(&it.descriptor), spaced(&it.value)))
                .collect();
            let heading = match qualifiers.is_empty() {
                true => "by default".to_owned(),
                false => format!("where {}", qualifiers.join(" and ")),
            };
            Self::Block(heading, vec![Self::of(&tree.root, wording, scope)])
        };
        let heading = format!("use the version of “{}” that fits best", spaced(&called.name));
        Self::Block(heading, versions.into_iter().map(version).collect())
    }

    fn of(node: &Node, wording: &Wording<'_>, scope: &Scope<'_>) -> Self {
        let children = || node.children().iter().map(|child| Self::of(child, wording, scope));
        match &node.kind {
            NodeKind::Composite { kind, .. } if *kind == Composite::Sequence => {
                Self::in_order(children())
            }
            NodeKind::Composite { kind, .. } if *kind == Composite::Selector => {
                Self::first_of(children())
            }
            NodeKind::Leaf(expr) => match (scope.resolve(expr), wording.action(expr, scope)) {
                (Some(Referent::Tree(tree, inner)), _) => Self::of_tree(tree, wording, &inner),
                (_, Some(action)) => Self::Do(action),
                _ => Self::Check(wording.clause(expr, scope)),
            },
            NodeKind::Set { variable, value } => {
                Self::Do(format!("set “{}” to {}", spaced(variable), wording.value(value, scope)))
            }
            _ => kinds::step(node, children().collect(), wording, scope),
        }
    }

    fn in_order(children: impl Iterator<Item = Self>) -> Self {
        let flat = children.flat_map(|child| match child {
            Self::InOrder { guard, steps } => {
                guard.map(Self::Check).into_iter().chain(steps).collect()
            }
            other => vec![other],
        });
        let mut steps = join_checks(flat, true);
        let guard = match steps.first() {
            Some(Self::Check(guard)) if steps.len() > 1 => Some(guard.clone()),
            Some(_) if steps.len() == 1 => return steps.remove(0),
            Some(_) => None,
            None => return Self::Check(Clause::constant(true)),
        };
        steps.drain(..usize::from(guard.is_some()));
        Self::InOrder { guard, steps }
    }

    fn first_of(children: impl Iterator<Item = Self>) -> Self {
        let flat = children.flat_map(|child| match child {
            Self::FirstOf(options) => options,
            other => vec![other],
        });
        let mut options = join_checks(flat, false);
        if let [_, .., last] = &mut options[..]
            && matches!(last, Self::Check(clause) if clause.is_always_true())
        {
            *last = Self::Do("carry on all the same".into());
        }
        match options.len() {
            0 => Self::Check(Clause::constant(false)),
            1 => options.remove(0),
            _ => Self::FirstOf(options),
        }
    }

    /// Its condition, and what it does if that holds.
    fn parts(&self) -> (Option<&Clause>, &[Self]) {
        match self {
            Self::Check(clause) => (Some(clause), &[]),
            Self::InOrder { guard, steps } => (guard.as_ref(), steps),
            other => (None, std::slice::from_ref(other)),
        }
    }
}

/// Joins neighboring checks into one that needs all of them, or any.
fn join_checks(steps: impl Iterator<Item = Step>, needs_all: bool) -> Vec<Step> {
    let mut joined = Vec::new();
    for step in steps {
        match (joined.last_mut(), step) {
            (Some(Step::Check(last)), Step::Check(next)) => {
                let earlier = std::mem::replace(last, Clause::All(Vec::new()));
                *last = Clause::joined(needs_all, vec![earlier, next]);
            }
            (_, step) => joined.push(step),
        }
    }
    joined
}

struct Writer(Vec<Sentence>);

impl Writer {
    fn line(&mut self, depth: usize, text: &str) {
        let mut letters = text.chars();
        let text = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.0.push(Sentence { depth, text });
    }

    /// `has_fallback` says whether something else is tried if the step fails.
    fn step(&mut self, step: &Step, depth: usize, has_fallback: bool) {
        let Step::FirstOf(options) = step else { return self.rule("", step, depth, has_fallback) };
        let (mut opening, mut is_open) = ("", false);
        for (index, option) in options.iter().enumerate() {
            self.rule(opening, option, depth, has_fallback || index + 1 < options.len());
            is_open = option.parts().0.is_some();
            opening = if is_open { "otherwise, " } else { "if that fails, " };
        }
        if is_open && has_fallback {
            self.line(depth, "if none of these applies, go on to the next “otherwise”.");
        }
    }

    fn rule(&mut self, opening: &str, step: &Step, depth: usize, has_fallback: bool) {
        let (guard, steps) = step.parts();
        let lead = match guard {
            Some(guard) => format!("{opening}if {}, ", guard.text()),
            None => opening.to_owned(),
        };
        let in_one_line: Option<Vec<String>> = steps.iter().map(short).collect();
        match (in_one_line, steps) {
            (_, [Step::Block(heading, inner)]) => {
                self.line(depth, &format!("{lead}{heading}:"));
                inner.iter().for_each(|step| self.step(step, depth + 1, false));
            }
            (_, []) => self.line(depth, &format!("{lead}give no new order.")),
            (Some(parts), _) => self.line(depth, &format!("{lead}{}.", parts.join("; then "))),
            (None, _) => {
                let inner = depth + usize::from(!lead.is_empty());
                if !lead.is_empty() {
                    self.line(depth, &format!("{}:", lead.trim_end_matches(", ")));
                }
                self.in_order(steps, inner, has_fallback);
            }
        }
    }

    fn in_order(&mut self, steps: &[Step], depth: usize, has_fallback: bool) {
        if let [only] = steps {
            return self.step(only, depth, has_fallback);
        }
        for (index, step) in steps.iter().enumerate() {
            let opening = if index == 0 { "first" } else { "then" };
            match short(step) {
                Some(text) => self.line(depth, &format!("{opening} {text}.")),
                None if matches!(step, Step::Block(..)) => {
                    self.rule(&format!("{opening}, "), step, depth, has_fallback);
                }
                None => {
                    self.line(depth, &format!("{opening}:"));
                    self.step(step, depth + 1, has_fallback);
                }
            }
        }
    }
}

/// The words for a step of a sequence that needs no lines of its own.
fn short(step: &Step) -> Option<String> {
    match step {
        Step::Do(action) => Some(action.clone()),
        Step::Check(clause) => Some(format!("go on only if {}", clause.text())),
        Step::InOrder { .. } | Step::FirstOf(_) | Step::Block(..) => None,
    }
}
