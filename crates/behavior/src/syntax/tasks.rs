//! The grammar of tasks and of fuzzy variables. A task's keywords are keywords only inside one.

use std::collections::BTreeSet;

use super::parser::{Parsed, Parser};
use crate::ast::{Clause, ClauseKind, Entry, NodeKind, TaskKind};
use crate::{Diagnostic, limits};

impl Parser<'_> {
    /// `{ CLAUSES NODES }`
    pub(super) fn task(&mut self, kind: TaskKind) -> Parsed<NodeKind> {
        let (mut clauses, mut children) = (Vec::new(), Vec::new());
        self.braces(|parser| {
            match ClauseKind::named(parser.peek(0)) {
                Some(kind) => clauses.push(parser.clause(kind)?),
                None => children.push(parser.node()?),
            }
            Ok(())
        })?;
        Ok(NodeKind::Task { kind, clauses, children })
    }

    fn clause(&mut self, kind: ClauseKind) -> Parsed<Clause> {
        let (start, mut values) = (self.advance(), Vec::new());
        let mut goes_on = kind != ClauseKind::Abandons;
        while goes_on {
            values.push(self.expr()?);
            goes_on = kind == ClauseKind::Uses && self.eat(",");
        }
        Ok(Clause { kind, values, span: start.to(self.previous()) })
    }

    /// `{ NAME = SHAPE ... }`
    pub(super) fn fuzzy_terms(&mut self) -> Parsed<Vec<Entry>> {
        let (open, mut names) = (self.token(0).span, BTreeSet::new());
        let terms = self.braces(|parser| {
            let span = parser.token(0).span;
            let key = parser.name("a term, as in `near = ramp(80 m, 20 m)`")?;
            parser.expect("=")?;
            let value = parser.enclosed(Self::expr)?;
            if !names.insert(key.clone()) {
                let error = Diagnostic::error(span, format!("the term `{key}` is defined twice"));
                return Err(error.with_help("rename or remove one of them"));
            }
            Ok(Entry { key, value, span })
        })?;
        if (1..=limits::PARAMETERS).contains(&terms.len()) {
            return Ok(terms);
        }
        let message = format!("a fuzzy variable needs 1 to {} terms", limits::PARAMETERS);
        Err(Diagnostic::error(open, message).with_help("write each as `near = ramp(80 m, 20 m)`"))
    }
}
