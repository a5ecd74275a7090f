//! Behavior trees as diagrams. Only this module knows the language.

use drillmaster_behavior::Vocabulary;
use drillmaster_behavior::ast::{Composite, Control, File, Node, NodeKind};

use crate::diagram::{Diagram, Item, Note, Role};
use crate::picture::Picture;

/// Draws a tree: from the top down if that fits a page, and otherwise from left to right.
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
    let mut diagram = diagram(root, vocabulary, file);
    for (index, note) in notes {
        if let Some(item) = diagram.items.get_mut(*index) {
            item.notes.push(note.clone());
        }
    }
    diagram.draw(title.as_ref())
}

/// A tree as text, one node to a line, joined by box-drawing characters.
pub fn outline(root: &Node) -> String {
    diagram(root, &Vocabulary::new(), &File::default()).outline()
}

fn diagram(root: &Node, vocabulary: &Vocabulary, file: &File) -> Diagram {
    let mut diagram = Diagram::default();
    let owner = file.trees().find(|tree| std::ptr::eq(&tree.root, root)).map(|tree| &*tree.name);
    let mut waiting = vec![(root, None)];
    while let Some((node, parent)) = waiting.pop() {
        let marks: Vec<String> = node.marks.iter().map(ToString::to_string).collect();
        let mut item =
            Item::new(node.heading(), role(node, owner, vocabulary, file), marks.join(" "));
        if let NodeKind::Network { transitions, .. } | NodeKind::State { transitions, .. } =
            &node.kind
        {
            item.notes
                .extend(transitions.iter().map(|transition| Note::new(transition.to_string())));
        }
        let index = diagram.add(parent, item);
        waiting.extend(node.children().iter().rev().map(|child| (child, Some(index))));
    }
    diagram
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
        NodeKind::Set { .. } => return Role::Action,
        NodeKind::Leaf(expr) => {
            return match expr.as_call() {
                Some((name, _)) if file.tree(name).is_some() && Some(name) != owner => Role::Call,
                Some((name, _)) if vocabulary.find_action(name).is_some() => Role::Action,
                Some(("placeholder", _)) => Role::Call,
                _ => Role::Condition,
            };
        }
    };
    Role::Composite { symbol }
}
