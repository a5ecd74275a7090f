//! The leaves that a search may use, and the way from its trees to the language's.

use drillmaster_behavior::ast::{Argument, Control, Expr, ExprKind, Node, NodeKind, UnaryOperator};
use drillmaster_behavior::{Diagnostic, Dimension, Vocabulary, parse_expr, render};
use rand::Rng;

use crate::error::{LearnError, Result};
use crate::numeric::to_digits;
use crate::template::{Slot, Template};
use crate::{Leaf, Skeleton, Tree, Words};

/// The five leaves of Berthling-Hansen and Morch.
pub const THESIS_LEAVES: [&str; 5] =
    ["move_to_target", "turn_to_target", "wait", "is_within(1..45 m)", "is_approaching(1..45 deg)"];

/// What the default method uses unless told otherwise. Of two that fit alike it takes the earlier.
pub const DEFAULT_LEAVES: [&str; 18] = [
    "wait",
    "turn_to_target",
    "move_to_target",
    "move_toward(? m/s)",
    "move_away(? m/s)",
    "follow(gap: ? m, headway: ? s, top_speed: ? m/s)",
    "follow(gap: ? m, headway: ? s, top_speed: ? m/s, path: trail)",
    "follow(gap: ? m, headway: ? s, response: ? s)",
    "follow(gap: ? m, headway: ? s, response: ? s, path: trail)",
    "is_within(? m)",
    "distance > ? m",
    "is_approaching(? deg)",
    "not is_approaching(? deg)",
    "target_speed",
    "closing_speed",
    "speed",
    "doing",
    "time_in_action",
];

/// What a leaf is to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It answers at once and changes nothing.
    Condition,
    /// A condition that holds while the entity is doing the action with this index, which has the
    /// same slots.
    Doing(usize),
    Action {
        never_fails: bool,
    },
    /// A call of a tree, an assignment or a whole part: it may do anything.
    Opaque,
    /// The head of a branch.
    Head,
    /// A part of the user's tree that every candidate must keep.
    Locked,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) template: Template,
    pub(crate) role: Role,
    /// Whether new nodes may be made from it. The user's own leaves are only kept and tuned.
    pub(crate) is_offered: bool,
}

/// The sizes of things in the recordings, from which open slots take their ranges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scales {
    /// The greatest distance between a subject and its target, in meters.
    pub(crate) distance: f64,
    /// A high speed for the subjects, in meters per second.
    pub(crate) speed: f64,
}

/// The leaves that a search may use.
#[derive(Clone, Debug, Default)]
pub struct Leaves {
    entries: Vec<Entry>,
}

impl Leaves {
    /// Reads leaves as an experiment lists them. The bare name of a numeric feature stands for
    /// comparisons with it both ways, and `doing` for one condition per action.
    pub fn parse(texts: &[String], skeleton: &Skeleton, words: &Words<'_>) -> Result<Self> {
        let mut leaves = Self::default();
        for text in texts.iter().filter(|text| text.trim() != "doing") {
            for text in comparisons_with(text, skeleton, words.vocabulary)
                .unwrap_or_else(|| vec![text.clone()])
            {
                let refuse = |errors: Vec<_>| LearnError::Input(render("leaves", &text, &errors));
                let template = checked(&text, skeleton, words).map_err(refuse)?;
                let role = role_of(&template, skeleton, words);
                leaves.entries.push(Entry { template, role, is_offered: true });
            }
        }
        if leaves.offered().all(|index| leaves.is_condition(index)) {
            return Err(LearnError::Input(
                "the leaves include no action; add one, such as `move_to_target`".into(),
            ));
        }
        if texts.iter().any(|text| text.trim() == "doing") {
            for action in leaves.actions().collect::<Vec<_>>() {
                let mut template = leaves.entries[action].template.clone();
                let call =
                    Argument::positional(template.expr().expect("an action is a call").clone());
                template.node = Node::leaf(Expr::call("doing", vec![call]));
                leaves.entries.push(Entry {
                    template,
                    role: Role::Doing(action),
                    is_offered: true,
                });
            }
        }
        Ok(leaves)
    }

    /// What is wrong with one leaf of an experiment, if anything. Spans refer to `text`.
    pub fn check(
        text: &str,
        skeleton: &Skeleton,
        words: &Words<'_>,
    ) -> Result<(), Vec<Diagnostic>> {
        let is_number = comparisons_with(text, skeleton, words.vocabulary).is_some();
        match is_number || text.trim() == "doing" {
            true => Ok(()),
            false => checked(text, skeleton, words).map(drop),
        }
    }

    /// Takes in a part of the user's tree, adding a template for each of its leaves.
    pub(crate) fn adopt(&mut self, node: &Node, skeleton: &Skeleton, words: &Words<'_>) -> Tree {
        let (template, values, role) = if node.has_mark("locked") {
            (Template { node: node.clone(), slots: Vec::new() }, Vec::new(), Role::Locked)
        } else if let Some(kind) = crate::skeleton::plain_composite(node) {
            let children = node.children().iter().map(|child| self.adopt(child, skeleton, words));
            return Tree::Composite(kind, children.collect());
        } else if can_open(node) {
            let mut head = node.clone();
            head.children_mut().into_iter().for_each(Vec::clear);
            let (template, values) = Template::opening(&head);
            self.entries.push(Entry { template, role: Role::Head, is_offered: false });
            let head = Leaf { template: self.entries.len() - 1, values };
            let children = node.children().iter().map(|child| self.adopt(child, skeleton, words));
            return Tree::Branch(head, children.collect());
        } else {
            let (template, values) = Template::opening(node);
            let mut has_lock = false;
            node.visit_nodes(&mut |node| has_lock |= node.has_mark("locked"));
            match has_lock {
                true => (Template { slots: Vec::new(), ..template }, Vec::new(), Role::Locked),
                false => {
                    let role = role_of(&template, skeleton, words);
                    (template, values, role)
                }
            }
        };
        self.entries.push(Entry { template, role, is_offered: false });
        Tree::Leaf(Leaf { template: self.entries.len() - 1, values })
    }

    /// Gives each open slot a range that suits its dimension in these recordings.
    pub(crate) fn fit_ranges(&mut self, scales: Scales) {
        for entry in &mut self.entries {
            // The top speed of `follow` is only ever approached, so it lies above any that was seen.
            let speed_margin = if entry.template.mentions("follow") { 2.0 } else { 1.5 };
            let is_timer = entry.template.mentions("time_in_action");
            for slot in entry.template.slots.iter_mut().filter(|slot| slot.is_open) {
                let high = match slot.unit.dimension() {
                    Dimension::LENGTH => scales.distance,
                    Dimension::SPEED => to_digits(speed_margin * scales.speed, 3),
                    Dimension::ANGLE => 180.0,
                    Dimension::TIME if is_timer => 120.0,
                    _ => 8.0,
                } / slot.unit.factor();
                // The user's own numbers stay within reach.
                (slot.low, slot.high) = match entry.is_offered {
                    true => (0.0, high),
                    false => (slot.low.min(0.0), slot.high.max(high)),
                };
            }
        }
    }

    /// Replaces the range of a condition's only slot, if that is open.
    pub(crate) fn narrow(&mut self, index: usize, low: f64, high: f64) {
        if let [slot @ Slot { is_open: true, .. }] = &mut self.entries[index].template.slots[..] {
            let margin = 0.02 * (high - low);
            (slot.low, slot.high) = (
                if low < 0.0 { to_digits(low - margin, 3) } else { 0.0 },
                to_digits(high + margin, 3),
            );
        }
    }

    /// The template with this index.
    pub fn template(&self, index: usize) -> &Template {
        &self.entries[index].template
    }

    /// Whether a leaf from elsewhere is one of these.
    pub(crate) fn has(&self, leaf: &Leaf) -> bool {
        self.entries
            .get(leaf.template)
            .is_some_and(|it| it.template.slots.len() == leaf.values.len())
    }

    /// The indices of the templates from which new leaves may be made.
    pub fn offered(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len())
            .filter(|&index| self.entries[index].is_offered && self.role(index) != Role::Head)
    }

    /// The indices of the templates from which new branches may be made.
    pub fn heads(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len())
            .filter(|&index| self.entries[index].is_offered && self.role(index) == Role::Head)
    }

    /// Whether this head runs its children as one sequence.
    pub(crate) fn is_decorator(&self, index: usize) -> bool {
        matches!(self.template(index).node.kind, NodeKind::Control { kind, .. } if kind != Control::Parallel)
    }

    /// Whether the template with this index only asks a question.
    pub fn is_condition(&self, index: usize) -> bool {
        matches!(self.role(index), Role::Condition | Role::Doing(_))
    }

    /// Whether its numbers decide which action is taken, and not how.
    pub(crate) fn is_threshold(&self, index: usize) -> bool {
        self.role(index) == Role::Condition
    }

    pub(crate) fn role(&self, index: usize) -> Role {
        self.entries[index].role
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = usize> {
        self.offered().filter(|&index| matches!(self.role(index), Role::Action { .. }))
    }

    /// Whether a condition depends on what the entity itself has been doing.
    pub(crate) fn reads_memory(&self, index: usize) -> bool {
        ["doing", "time_in_action", "speed"].iter().any(|name| self.template(index).mentions(name))
    }

    pub(crate) fn is_negation(&self, index: usize) -> bool {
        let kind = self.template(index).expr().map(|expr| &expr.kind);
        matches!(kind, Some(ExprKind::Unary { operator: UnaryOperator::Not, .. }))
    }

    /// A leaf of this template with values drawn evenly from their ranges.
    pub fn draw(&self, template: usize, random: &mut impl Rng) -> Leaf {
        let slots = self.template(template).slots.iter();
        Leaf {
            template,
            values: slots
                .map(|slot| {
                    to_digits(random.random_range(slot.low..=slot.high), 4)
                        .clamp(slot.low, slot.high)
                })
                .collect(),
        }
    }

    /// The number of nodes that `tree` has in the language, where locked parts count in full.
    pub fn size(&self, tree: &Tree) -> usize {
        match tree {
            Tree::Composite(_, children) | Tree::Branch(_, children) => {
                1 + children.iter().map(|child| self.size(child)).sum::<usize>()
            }
            Tree::Leaf(leaf) => self.template(leaf.template).node.size(),
        }
    }

    /// `tree` in the language.
    pub fn node(&self, tree: &Tree) -> Node {
        self.node_with(tree, tree, &mut |leaf, slot| {
            Expr::number(leaf.values[slot], self.template(leaf.template).slots[slot].unit)
        })
    }

    /// `part` of `whole` in the language, with whatever `fill` gives for each slot of each leaf.
    pub(crate) fn node_with(
        &self,
        whole: &Tree,
        part: &Tree,
        fill: &mut impl FnMut(&Leaf, usize) -> Expr,
    ) -> Node {
        match part {
            Tree::Composite(kind, children) => Node::composite(
                *kind,
                children.iter().map(|child| self.node_with(whole, child, fill)).collect(),
            ),
            Tree::Branch(head, children) => {
                let mut node = self.template(head.template).filled(|slot, _| fill(head, slot));
                let children = children.iter().map(|child| self.node_with(whole, child, fill));
                node.children_mut().expect("a head has room for children").extend(children);
                node
            }
            Tree::Leaf(leaf) => match self.short_doing(whole, leaf) {
                Some(name) => {
                    Node::leaf(Expr::call("doing", vec![Argument::positional(Expr::name(name))]))
                }
                None => self.template(leaf.template).filled(|slot, _| fill(leaf, slot)),
            },
        }
    }

    /// The bare name that a `doing` leaf can use, where the tree has that action in one form only.
    pub(crate) fn short_doing(&self, whole: &Tree, leaf: &Leaf) -> Option<&str> {
        let Role::Doing(action) = self.role(leaf.template) else { return None };
        let name = self.template(action).called()?;
        let mut namesakes =
            whole.leaves().filter(|other| self.template(other.template).called() == Some(name));
        let first = namesakes.next()?;
        namesakes.all(|other| other == first).then_some(name)
    }
}

/// The template of `text`, if it compiles at both ends of its ranges.
fn checked(
    text: &str,
    skeleton: &Skeleton,
    words: &Words<'_>,
) -> Result<Template, Vec<Diagnostic>> {
    let template = Template::parse(text)?;
    for end in [|slot: &Slot| slot.low, |slot: &Slot| slot.high] {
        let values: Vec<f64> = template.slots.iter().map(end).collect();
        let mut node = template.node(&values);
        if let Some(children) = node.children_mut().filter(|_| template.is_head()) {
            // As many as any `parallel` could ask for.
            children.resize(8, Node::leaf(Expr::bool(true)));
        }
        skeleton.compile(node, words.vocabulary)?;
    }
    Ok(template)
}

/// Whether the search can change a node's children. A reasoner's must be options, and a network's states.
fn can_open(node: &Node) -> bool {
    let is_plain = match node.kind {
        NodeKind::Composite { .. } => true,
        NodeKind::Control { kind, .. } => !matches!(kind, Control::Reasoner | Control::Placeholder),
        _ => false,
    };
    is_plain && !node.children().is_empty()
}

fn role_of(template: &Template, skeleton: &Skeleton, words: &Words<'_>) -> Role {
    if template.is_head() {
        return Role::Head;
    }
    let Some(expr) = template.expr() else { return Role::Opaque };
    let Some((name, arguments)) = expr.as_call() else { return Role::Condition };
    if skeleton.calls_tree(name) {
        return Role::Opaque;
    }
    let Some(action) = words.vocabulary.find_action(name) else { return Role::Condition };
    // A bare name may be a choice such as `trail`; anything computed may be unknown.
    let is_plain = |argument: &Argument| {
        let is_choice = argument
            .value
            .as_name()
            .is_some_and(|name| !skeleton.defines(name) && words.vocabulary.word(name).is_none());
        is_choice || matches!(argument.value.kind, ExprKind::Number { .. })
    };
    Role::Action { never_fails: words.never_fails(action) && arguments.iter().all(is_plain) }
}

/// Both comparisons with `text`, if it is a number to observe and not yet a condition.
fn comparisons_with(
    text: &str,
    skeleton: &Skeleton,
    vocabulary: &Vocabulary,
) -> Option<Vec<String>> {
    let dimension = match text.trim() {
        "time_in_action" => Dimension::TIME,
        _ => skeleton.dimension_of(&parse_expr(text).ok()?, vocabulary)?,
    };
    Some(["<", ">"].map(|operator| format!("{text} {operator} ? {}", dimension.unit())).to_vec())
}
