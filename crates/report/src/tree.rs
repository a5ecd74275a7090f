//! Behavior trees as diagrams.

use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{
    Composite, Control, Destination, File, Node, NodeKind, Transition,
};

use crate::behavior::graph;
use crate::diagram::{Diagram, Item, Note, Role};
use crate::picture::Picture;

/// Draws a tree: from the top down if that fits a page, and otherwise from left to right. A network
/// is drawn as a graph; one that is written inside another node comes below, with a number.
///
/// A leaf is an action if the vocabulary says so, a subtree if `file` has a tree of its name, and
/// otherwise a condition.
pub fn draw_tree(
    title: impl AsRef<str>,
    root: &Node,
    vocabulary: &Vocabulary,
    file: &File,
) -> Picture {
    draw_tree_with(title, root, vocabulary, file, &[])
}

/// Like [`draw_tree`], with notes on nodes. These are counted from 0 in the order written.
pub fn draw_tree_with(
    title: impl AsRef<str>,
    root: &Node,
    vocabulary: &Vocabulary,
    file: &File,
    notes: &[(usize, Note)],
) -> Picture {
    let (title, mut reader) = (title.as_ref(), Reader::new(root, vocabulary, file));
    reader.set_apart = Some(Vec::new());
    let (mut nodes, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        nodes.push(node);
        waiting.extend(node.children().iter().rev());
    }
    reader.notes =
        notes.iter().filter_map(|(index, note)| Some((*nodes.get(*index)?, note))).collect();
    let mut pictures = vec![match root.kind {
        NodeKind::Network { .. } => graph(root, &mut reader).draw(title),
        _ => reader.diagram(std::slice::from_ref(root)).draw(title),
    }];
    while let Some(&inner) = reader.set_apart.as_ref().and_then(|all| all.get(pictures.len() - 1)) {
        let title = format!("network {} of {title}", pictures.len());
        pictures.push(graph(inner, &mut reader).draw(&title));
    }
    if pictures.len() == 1 { pictures.remove(0) } else { Picture::stack(&pictures) }
}

/// A tree or network as text, one node or transition to a line, joined by box-drawing characters.
pub fn outline(root: &Node) -> String {
    let (vocabulary, file) = (Vocabulary::new(), File::default());
    let mut reader = Reader::new(root, &vocabulary, &file);
    reader.diagram(std::slice::from_ref(root)).outline()
}

/// Whether the success of a state with these transitions ends its network, or the interrupt.
pub(crate) fn is_final(transitions: &[Transition]) -> bool {
    transitions.iter().all(|it| matches!(it.destination, Destination::Interrupt(_)))
}

/// Turns nodes into the items of a diagram.
pub(crate) struct Reader<'a> {
    vocabulary: &'a Vocabulary,
    file: &'a File,
    /// The name of the behavior that is read.
    owner: Option<&'a str>,
    /// If given, networks are gathered here, and each is a single item with its number.
    set_apart: Option<Vec<&'a Node>>,
    notes: Vec<(&'a Node, &'a Note)>,
}

enum Part<'a> {
    Node { node: &'a Node, is_start: bool },
    Transitions(&'a [Transition]),
}

impl<'a> Reader<'a> {
    pub(crate) fn new(root: &Node, vocabulary: &'a Vocabulary, file: &'a File) -> Self {
        let owner = file.trees().find(|tree| std::ptr::eq(&tree.root, root));
        Self {
            vocabulary,
            file,
            owner: owner.map(|tree| &*tree.name),
            set_apart: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn notes_on(&self, node: &Node) -> impl Iterator<Item = Note> {
        self.notes.iter().filter(move |it| std::ptr::eq(it.0, node)).map(|it| it.1.clone())
    }

    pub(crate) fn diagram(&mut self, roots: &'a [Node]) -> Diagram {
        let mut diagram = Diagram::default();
        let plain = |label: String, role: Role| Item::new(label, role, String::new());
        let mut waiting: Vec<_> =
            roots.iter().rev().map(|node| (Part::Node { node, is_start: false }, None)).collect();
        while let Some((part, parent)) = waiting.pop() {
            let (node, is_start) = match part {
                Part::Node { node, is_start } => (node, is_start),
                Part::Transitions(transitions) => {
                    for (number, transition) in (1..).zip(transitions) {
                        diagram
                            .add(parent, plain(format!("{number}. {transition}"), Role::Condition));
                    }
                    continue;
                }
            };
            let marks = node.marks.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
            let is_network = matches!(node.kind, NodeKind::Network { .. });
            if let Some(networks) = self.set_apart.as_mut().filter(|_| is_network) {
                networks.push(node);
                let label = format!("network {}", networks.len());
                let index = diagram.add(parent, Item::new(label, Role::Call, marks));
                diagram.items[index].notes.extend(self.notes_on(node));
                continue;
            }
            let item = Item::new(
                label(node, is_start),
                role(node, self.owner, self.vocabulary, self.file),
                marks,
            );
            let index = diagram.add(parent, item);
            diagram.items[index].notes.extend(self.notes_on(node));
            match &node.kind {
                NodeKind::State { transitions, .. } => {
                    waiting.push((Part::Transitions(transitions), Some(index)));
                }
                NodeKind::Task { clauses, .. } => {
                    for clause in clauses {
                        let role =
                            if clause.kind.is_condition() { Role::Condition } else { Role::Value };
                        diagram.add(Some(index), plain(clause.to_string(), role));
                    }
                }
                NodeKind::Network { locals, .. } => {
                    for local in locals {
                        diagram.add(Some(index), plain(format!("local {local}"), Role::Value));
                    }
                }
                _ => {}
            }
            waiting.extend(node.children().iter().enumerate().rev().map(|(place, node)| {
                (Part::Node { node, is_start: is_network && place == 0 }, Some(index))
            }));
            if let NodeKind::Network { transitions, .. } = &node.kind
                && !transitions.is_empty()
            {
                let any = diagram.add(Some(index), plain("from any state".into(), Role::Value));
                waiting.push((Part::Transitions(transitions), Some(any)));
            }
        }
        diagram
    }
}

fn label(node: &Node, is_start: bool) -> String {
    let ends = matches!(&node.kind, NodeKind::State { transitions, .. } if is_final(transitions));
    node.heading()
        + match (is_start, ends) {
            (true, true) => " (start, final)",
            (true, false) => " (start)",
            (false, true) => " (final)",
            (false, false) => "",
        }
}

/// `owner` is the tree that the node is in, whose name can be an action's there.
fn role(node: &Node, owner: Option<&str>, vocabulary: &Vocabulary, file: &File) -> Role {
    let symbol = match &node.kind {
        NodeKind::Composite { kind: Composite::Random, .. } => "~",
        NodeKind::Composite { kind, .. } if kind.is_sequence() => "→",
        NodeKind::Composite { .. } => "?",
        NodeKind::Control { kind, .. } => match kind {
            Control::Parallel => "‖",
            Control::Reasoner => "Σ",
            Control::Option => "u",
            Control::Placeholder => "…",
            _ => "◊",
        },
        NodeKind::Network { .. } => "↔",
        NodeKind::State { .. } => "○",
        NodeKind::Task { .. } => "→",
        NodeKind::Set { .. } => return Role::Action,
        NodeKind::Leaf(expr) => {
            return match expr.as_call() {
                Some((name, arguments))
                    if Some(name) != owner
                        && file
                            .tree(name)
                            .is_some_and(|it| arguments.is_empty() || !it.yields_to_word()) =>
                {
                    Role::Call
                }
                Some((name, _)) if vocabulary.find_action(name).is_some() => Role::Action,
                Some(("placeholder", _)) => Role::Call,
                _ => Role::Condition,
            };
        }
    };
    Role::Composite { symbol }
}
