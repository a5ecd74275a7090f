//! The grammar of networks. Its keywords are keywords only inside one.

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{Destination, Link, Node, NodeKind, Transition};

impl Parser<'_> {
    /// `{ LOCALS TRANSITIONS STATES }`
    pub(super) fn network(&mut self) -> Parsed<NodeKind> {
        let (mut locals, mut transitions, mut children) = (Vec::new(), Vec::new(), Vec::new());
        self.braces(|parser| {
            if parser.eat("local") {
                locals.push(parser.parameter()?);
            } else if parser.peek(0) == "when" {
                transitions.push(parser.transition()?);
            } else {
                children.push(parser.state()?);
            }
            Ok(())
        })?;
        Ok(NodeKind::Network { locals, transitions, children })
    }

    fn state(&mut self) -> Parsed<Node> {
        let marks = self.marks()?;
        let start = self.token(0).span;
        if !self.eat("state") {
            let error = self.expected("`state`, `local` or `when`");
            return Err(error.with_help("a network's nodes go in `state NAME { ... }`"));
        }
        let name = self.name("the name of the state")?;
        let (mut transitions, mut children) = (Vec::new(), Vec::new());
        self.braces(|parser| {
            if parser.at_transition() {
                transitions.push(parser.transition()?);
            } else {
                children.push(parser.node()?);
            }
            Ok(())
        })?;
        let kind = NodeKind::State { name, transitions, children };
        Ok(Node { kind, marks, span: start.to(self.previous()) })
    }

    fn at_transition(&self) -> bool {
        let names_state = self.token(1).kind == Kind::Name && !self.token(1).starts_line;
        self.peek(0) == "when" || (matches!(self.peek(0), "goto" | "interrupt") && names_state)
    }

    fn transition(&mut self) -> Parsed<Transition> {
        let start = self.token(0).span;
        let mut links = Vec::new();
        let destination = loop {
            if self.eat("when") {
                links.push(Link::When(self.expr()?));
            } else if self.eat("set") {
                let variable = self.name("the name of a variable")?;
                self.expect("=")?;
                links.push(Link::Set(variable, self.expr()?));
            } else if self.eat("goto") {
                break Destination::Goto(self.name("the name of a state")?);
            } else if self.eat("interrupt") {
                break Destination::Interrupt(self.name("the name of a state")?);
            } else if self.eat("succeed") {
                break Destination::Succeed;
            } else if self.eat("fail") {
                break Destination::Fail;
            } else {
                let error = Diagnostic::error(start.to(self.previous()), "this leads nowhere");
                return Err(error.with_help(
                    "end it with `goto STATE`, `interrupt STATE`, `succeed` or `fail`",
                ));
            }
        };
        Ok(Transition { links, destination, span: start.to(self.previous()) })
    }
}
