//! The nodes of a tree.

use super::{Expr, Name, Span};

/// A node with everything below it.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it does.
    pub kind: NodeKind,
    /// The `@` words before it.
    pub marks: Vec<Mark>,
    /// Of the whole node, without its marks.
    pub span: Span,
}
equal_but_for_span!(Node: kind, marks);

/// What a node does.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// `KIND { CHILDREN }`
    Composite {
        /// How it runs its children.
        kind: Composite,
        /// In the order written.
        children: Vec<Node>,
    },
    /// An action, a call of a tree, or a condition. The compiler tells which.
    Leaf(Expr),
    /// `set VARIABLE = VALUE`, which succeeds.
    Set {
        /// On the blackboard.
        variable: Name,
        /// Its new value.
        value: Expr,
    },
}

/// How a composite runs its children. Both kinds resume a running child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Composite {
    /// In order, until one fails.
    Sequence,
    /// In order, until one succeeds.
    Selector,
}

impl Composite {
    /// Every kind.
    pub const ALL: [Self; 2] = [Self::Sequence, Self::Selector];

    /// As written in a file.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Selector => "selector",
        }
    }
}

/// `@locked`, `@learn` or `@id(NAME)`.
#[derive(Clone, Debug)]
pub struct Mark {
    /// Without the `@`.
    pub name: Name,
    /// The name in parentheses.
    pub argument: Option<Name>,
    /// Of the whole mark.
    pub span: Span,
}
equal_but_for_span!(Mark: name, argument);

impl Mark {
    /// A mark with no argument and no place in a file.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), argument: None, span: Span::default() }
    }
}

impl From<NodeKind> for Node {
    fn from(kind: NodeKind) -> Self {
        Self { kind, marks: Vec::new(), span: Span::default() }
    }
}

impl Node {
    /// A sequence or selector.
    pub fn composite(kind: Composite, children: Vec<Node>) -> Self {
        NodeKind::Composite { kind, children }.into()
    }

    /// An action, a call of a tree, or a condition.
    pub fn leaf(expr: Expr) -> Self {
        NodeKind::Leaf(expr).into()
    }

    /// An assignment to a blackboard variable.
    pub fn set(variable: impl Into<Name>, value: Expr) -> Self {
        NodeKind::Set { variable: variable.into(), value }.into()
    }

    /// The number of nodes, this one included.
    pub fn size(&self) -> usize {
        1 + self.children().iter().map(Self::size).sum::<usize>()
    }

    /// Whether it carries `@name`.
    pub fn has_mark(&self, name: &str) -> bool {
        self.marks.iter().any(|mark| &*mark.name == name)
    }

    /// Its `@id` mark.
    pub fn id_mark(&self) -> Option<&Mark> {
        self.marks.iter().find(|mark| &*mark.name == "id")
    }

    /// The nodes directly below.
    pub fn children(&self) -> &[Node] {
        match &self.kind {
            NodeKind::Composite { children, .. } => children,
            NodeKind::Leaf(_) | NodeKind::Set { .. } => &[],
        }
    }

    /// The list of nodes directly below, if this kind has one.
    pub fn children_mut(&mut self) -> Option<&mut Vec<Node>> {
        match &mut self.kind {
            NodeKind::Composite { children, .. } => Some(children),
            NodeKind::Leaf(_) | NodeKind::Set { .. } => None,
        }
    }

    /// Visits this node and all below it, parents first.
    pub fn visit_nodes<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        visitor(self);
        self.children().iter().for_each(|child| child.visit_nodes(visitor));
    }

    /// Visits every expression and sub-expression in and below this node, outer ones first.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        match &self.kind {
            NodeKind::Composite { children, .. } => {
                children.iter().for_each(|child| child.visit(visitor));
            }
            NodeKind::Leaf(value) | NodeKind::Set { value, .. } => value.visit(visitor),
        }
    }

    /// Like [`visit`](Self::visit), to change them.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Expr)) {
        match &mut self.kind {
            NodeKind::Composite { children, .. } => {
                children.iter_mut().for_each(|child| child.visit_mut(visitor));
            }
            NodeKind::Leaf(value) | NodeKind::Set { value, .. } => value.visit_mut(visitor),
        }
    }
}
