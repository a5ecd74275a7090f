//! The grammar of nodes.

use super::lexer::{Kind, Role};
use super::parser::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{Composite, Mark, Node, NodeKind};

impl Parser<'_> {
    pub(super) fn node(&mut self) -> Parsed<Node> {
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
        let start = self.token(0).span;
        let kind = if self.token(0).kind == Kind::Name && self.peek(1) == "{" {
            self.composite()?
        } else if self.peek(0) == "set" && self.peek(2) == "=" {
            self.advance();
            let variable = self.name("the name of a blackboard variable")?;
            self.advance();
            NodeKind::Set { variable, value: self.expr()? }
        } else {
            NodeKind::Leaf(self.expr()?)
        };
        Ok(Node { kind, marks, span: start.to(self.previous()) })
    }

    fn composite(&mut self) -> Parsed<NodeKind> {
        let span = self.token(0).span;
        let keyword = self.name("`sequence` or `selector`")?;
        let kind = Composite::ALL.into_iter().find(|kind| kind.keyword() == &*keyword);
        if kind.is_none() {
            let keywords = Composite::ALL.map(Composite::keyword);
            let error = Diagnostic::error(span, format!("`{keyword}` is not a kind of composite"))
                .with_help(format!("the kinds are `{}`", keywords.join("`, `")));
            self.report(error.suggesting(&keyword, keywords));
        }
        let children = self.braces(Self::node)?;
        Ok(NodeKind::Composite { kind: kind.unwrap_or(Composite::Sequence), children })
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
