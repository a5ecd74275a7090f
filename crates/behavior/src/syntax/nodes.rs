//! The grammar of nodes.

use super::lexer::{Kind, Role};
use super::parser::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{Composite, Control, Expr, Mark, Node, NodeKind, block_keywords};

impl Parser<'_> {
    pub(super) fn node(&mut self) -> Parsed<Node> {
        let marks = self.marks()?;
        let start = self.token(0).span;
        let names_state = self.token(1).kind == Kind::Name && !self.token(1).starts_line;
        let kind = if self.peek(0) == "set" && self.peek(2) == "=" {
            self.advance();
            let variable = self.name("the name of a blackboard variable")?;
            self.advance();
            NodeKind::Set { variable, value: self.expr()? }
        } else if self.peek(0) == "state"
            && names_state
            && self.peek(2) == "{"
            && !block_keywords().any(|word| word == self.peek(1))
        {
            return Err(Diagnostic::error(start, "this state is not directly in a network")
                .with_help("put it in `network NAME { ... }`, or add a `}` above"));
        } else {
            let expr = self.expr()?;
            if self.peek(0) == "{" { self.block_node(expr)? } else { NodeKind::Leaf(expr) }
        };
        Ok(Node { kind, marks, span: start.to(self.previous()) })
    }

    pub(super) fn marks(&mut self) -> Parsed<Vec<Mark>> {
        let mut marks: Vec<Mark> = Vec::new();
        while self.peek(0) == "@" {
            let mark = self.mark()?;
            if marks.iter().any(|earlier| earlier.name == mark.name) {
                let message = format!("this node is marked `@{}` twice", mark.name);
                return Err(Diagnostic::error(mark.span, message));
            }
            marks.push(mark);
            self.set_role(Role::Marked);
        }
        Ok(marks)
    }

    /// The node that `heading` opens, from its `{` on.
    fn block_node(&mut self, heading: Expr) -> Parsed<NodeKind> {
        let Some((keyword, arguments)) = heading.as_call() else {
            return Err(Diagnostic::error(heading.span, "a condition cannot have children")
                .with_help("write `guard(CONDITION) { ... }`, with no space before the `(`"));
        };
        if let Some(kind) = Control::named(keyword) {
            let children = self.braces(Self::node)?;
            return Ok(NodeKind::Control { kind, arguments: arguments.to_vec(), children });
        }
        if !block_keywords().any(|known| known == keyword) {
            let kinds: Vec<_> = block_keywords().collect();
            let message = format!("`{keyword}` is not a kind of composite");
            let error = Diagnostic::error(heading.span, message)
                .with_help(format!("the kinds are `{}`", kinds.join("`, `")));
            self.report(error.suggesting(keyword, kinds));
        } else if !arguments.is_empty() {
            let error = Diagnostic::error(heading.span, format!("`{keyword}` takes no arguments"));
            self.report(error.with_help(format!("write `{keyword} {{ ... }}`")));
        }
        if keyword == "network" {
            return self.network();
        }
        let kind = Composite::named(keyword).unwrap_or(Composite::Sequence);
        Ok(NodeKind::Composite { kind, children: self.braces(Self::node)? })
    }

    fn mark(&mut self) -> Parsed<Mark> {
        let start = self.advance();
        self.set_role(Role::Attached);
        let name = self.name("the name of a mark")?;
        let argument = match &*name {
            "locked" | "learn" => None,
            "id" => {
                self.set_role(Role::Attached);
                self.expect("(")?;
                let id = self.name("a name for the node")?;
                self.expect(")")?;
                Some(id)
            }
            _ => {
                return Err(Diagnostic::error(
                    start.to(self.previous()),
                    format!("unknown mark `@{name}`"),
                )
                .with_help("the marks are `@locked`, `@learn` and `@id(name)`")
                .suggesting(&name, ["locked", "learn", "id"]));
            }
        };
        Ok(Mark { name, argument, span: start.to(self.previous()) })
    }
}
