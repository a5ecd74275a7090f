//! The nodes of a tree.

use super::{
    Argument, Clause, Composite, Control, Expr, Link, Name, Parameter, Span, TaskKind, Transition,
};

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
    /// `KIND(ARGUMENTS) { CHILDREN }`
    Control {
        /// What it does with its children.
        kind: Control,
        /// For [`Control::parameters`].
        arguments: Vec<Argument>,
        /// In the order written.
        children: Vec<Node>,
    },
    /// `network { LOCALS TRANSITIONS STATES }`
    Network {
        /// Variables that start afresh each time that the network does.
        locals: Vec<Parameter>,
        /// Those that lead from any state, in the order in which they are tried.
        transitions: Vec<Transition>,
        /// Its states. It starts in the first.
        children: Vec<Node>,
    },
    /// `KIND NAME { CLAUSES CHILDREN }`, only as the root of a behavior.
    Task {
        /// The part that it plays.
        kind: TaskKind,
        /// In the order written.
        clauses: Vec<Clause>,
        /// What it does, as a sequence. Without any, it is planned from other tasks.
        children: Vec<Node>,
    },
    /// `state NAME { CHILDREN TRANSITIONS }`, a child of a network.
    State {
        /// What transitions call it.
        name: Name,
        /// In the order in which they are tried.
        transitions: Vec<Transition>,
        /// What it does, as a sequence.
        children: Vec<Node>,
    },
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

    /// A guard, loop, reasoner or the like.
    pub fn control(kind: Control, arguments: Vec<Argument>, children: Vec<Node>) -> Self {
        NodeKind::Control { kind, arguments, children }.into()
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
            NodeKind::Composite { children, .. }
            | NodeKind::Control { children, .. }
            | NodeKind::Network { children, .. }
            | NodeKind::Task { children, .. }
            | NodeKind::State { children, .. } => children,
            NodeKind::Leaf(_) | NodeKind::Set { .. } => &[],
        }
    }

    /// The list of nodes directly below, if this kind has one.
    pub fn children_mut(&mut self) -> Option<&mut Vec<Node>> {
        match &mut self.kind {
            NodeKind::Composite { children, .. }
            | NodeKind::Control { children, .. }
            | NodeKind::Network { children, .. }
            | NodeKind::Task { children, .. }
            | NodeKind::State { children, .. } => Some(children),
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
        let chained = |transitions: &'a [Transition]| {
            transitions.iter().flat_map(|transition| &transition.links).map(Link::expr)
        };
        let visit = |expr: &'a Expr| expr.visit(visitor);
        match &self.kind {
            NodeKind::Composite { .. } => {}
            NodeKind::Leaf(value) | NodeKind::Set { value, .. } => {
                [value].into_iter().for_each(visit)
            }
            NodeKind::Control { arguments, .. } => {
                arguments.iter().map(|argument| &argument.value).for_each(visit);
            }
            NodeKind::Network { locals, transitions, .. } => {
                locals
                    .iter()
                    .flat_map(|local| &local.default)
                    .chain(chained(transitions))
                    .for_each(visit);
            }
            NodeKind::State { transitions, .. } => chained(transitions).for_each(visit),
            NodeKind::Task { clauses, .. } => {
                clauses.iter().flat_map(|it| &it.values).for_each(visit)
            }
        }
        self.children().iter().for_each(|child| child.visit(visitor));
    }

    /// Like [`visit`](Self::visit), to change them.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Expr)) {
        fn chained(transitions: &mut [Transition]) -> impl Iterator<Item = &mut Expr> {
            transitions.iter_mut().flat_map(|transition| &mut transition.links).map(Link::expr_mut)
        }
        let mut visit = |expr: &mut Expr| expr.visit_mut(visitor);
        match &mut self.kind {
            NodeKind::Composite { .. } => {}
            NodeKind::Leaf(value) | NodeKind::Set { value, .. } => visit(value),
            NodeKind::Control { arguments, .. } => {
                arguments.iter_mut().map(|argument| &mut argument.value).for_each(visit);
            }
            NodeKind::Network { locals, transitions, .. } => {
                let starts = locals.iter_mut().flat_map(|local| &mut local.default);
                starts.chain(chained(transitions)).for_each(visit);
            }
            NodeKind::State { transitions, .. } => chained(transitions).for_each(visit),
            NodeKind::Task { clauses, .. } => {
                clauses.iter_mut().flat_map(|it| &mut it.values).for_each(visit)
            }
        }
        self.children_mut().into_iter().flatten().for_each(|child| child.visit_mut(visitor));
    }
}
