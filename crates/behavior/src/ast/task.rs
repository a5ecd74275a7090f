//! What a task says besides its nodes. The task itself is the root node of a behavior.

use std::fmt;

use super::kinds::keywords;
use super::{Expr, Node, NodeKind, Span, Tree};

keywords! {
    /// The part that a task plays in a library.
    TaskKind {
        /// It is given or called, and the planner never picks it by itself.
        Mission = "mission",
        /// The planner may link it into a plan.
        Task = "task",
        /// It interrupts any plan of its file.
        Reaction = "reaction",
    }
}

keywords! {
    /// What a line of a task says.
    ClauseKind {
        /// A precondition that is tested only before the task starts.
        When = "when",
        /// A precondition that is also tested while it runs.
        Needs = "needs",
        /// A contingency, which keeps it from starting and suspends it.
        Unless = "unless",
        /// A postcondition.
        Achieves = "achieves",
        /// The tasks from which it is planned.
        Uses = "uses",
        /// What it adds to the cost of a plan.
        Cost = "cost",
        /// Its end is the failure of the whole plan.
        Abandons = "abandons",
    }
}

impl ClauseKind {
    /// Whether its value is a condition.
    pub fn is_condition(self) -> bool {
        matches!(self, Self::When | Self::Needs | Self::Unless | Self::Achieves)
    }
}

/// `KIND VALUE, ...`
#[derive(Clone, Debug)]
pub struct Clause {
    /// Its first word.
    pub kind: ClauseKind,
    /// None for `abandons`, any number for `uses`, and else one.
    pub values: Vec<Expr>,
    /// Of all its text.
    pub span: Span,
}
equal_but_for_span!(Clause: kind, values);

impl fmt::Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.kind.keyword())?;
        let mut values = self.values.iter().enumerate();
        values.try_for_each(|(at, value)| write!(out, "{} {value}", if at > 0 { "," } else { "" }))
    }
}

impl Node {
    /// The values of its clauses of one kind; none unless it is a task.
    pub fn clauses(&self, kind: ClauseKind) -> impl Iterator<Item = &Expr> {
        let clauses = match &self.kind {
            NodeKind::Task { clauses, .. } => &clauses[..],
            _ => &[],
        };
        clauses.iter().filter(move |clause| clause.kind == kind).flat_map(|clause| &clause.values)
    }
}

impl Tree {
    /// Whether it is written as a `mission`, a `task` or a `reaction`.
    pub fn task_kind(&self) -> Option<TaskKind> {
        match self.root.kind {
            NodeKind::Task { kind, .. } => Some(kind),
            _ => None,
        }
    }

    /// Whether its name with arguments still means the vocabulary's word. Tasks are often named
    /// after actions, which the other behaviors of their file need too.
    pub fn yields_to_word(&self) -> bool {
        self.task_kind().is_some() && self.parameters.is_empty()
    }
}
