//! The grammar of gauges, descriptors and versions.

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use crate::ast::{Descriptor, Expr, Gauge, Mode, Parameter, Qualifier};
use crate::{Diagnostic, Dimension, Name, Type, limits};

impl Parser<'_> {
    /// `NAME` or `NAME = START`
    fn started(&mut self, what: &str, ty: Type) -> Parsed<Parameter> {
        let span = self.token(0).span;
        let name = self.name(what)?;
        let default = self.eat("=").then(|| self.expr()).transpose()?;
        Ok(Parameter { name, ty, default, span })
    }

    pub(super) fn gauge(&mut self) -> Parsed<Gauge> {
        let variable = self.started("the name of the gauge", Dimension::NONE.into())?;
        let (mut rules, mut modes) = (Vec::new(), Vec::new());
        self.braces(|parser| {
            if !parser.eat("mode") {
                rules.push(parser.expr()?);
                return Ok(());
            }
            let call: Expr = parser.expr()?;
            let Some((name, arguments)) = call.as_call() else {
                return Err(Diagnostic::error(call.span, "a mode needs a name and a threshold")
                    .with_help("write `mode NAME(0.5)` or `mode NAME(0.5, until: 0.3)`"));
            };
            let variable = Parameter { span: call.span, ..Parameter::new(name, Type::Bool) };
            modes.push(Mode { variable, arguments: arguments.to_vec() });
            Ok(())
        })?;
        Ok(Gauge { variable, rules, modes })
    }

    pub(super) fn descriptor(&mut self) -> Parsed<Descriptor> {
        let mut variable = self.started("the name of the descriptor", Type::Bool)?;
        let mut values = vec![(Descriptor::ROOT.into(), 0)];
        self.descriptor_values(1, &mut values)?;
        let (names, depths): (Vec<Name>, _) = values.into_iter().unzip();
        variable.ty = Type::choice(names);
        Ok(Descriptor { variable, depths })
    }

    fn descriptor_values(&mut self, depth: usize, values: &mut Vec<(Name, usize)>) -> Parsed<()> {
        self.braces(|parser| {
            let span = parser.token(0).span;
            let name = parser.name("the name of a value")?;
            if values.len() == limits::PARAMETERS {
                let message = format!("this descriptor has more than {} values", values.len());
                return Err(Diagnostic::error(span, message));
            }
            if values.iter().any(|(earlier, _)| *earlier == name) {
                let message = format!("this descriptor already has the value `{name}`");
                return Err(Diagnostic::error(span, message).with_help("rename or remove it"));
            }
            values.push((name, depth));
            if parser.peek(0) == "{" { parser.descriptor_values(depth + 1, values) } else { Ok(()) }
        })
        .map(drop)
    }

    /// `for DESCRIPTOR: VALUE, ...`, or nothing.
    pub(super) fn version(&mut self) -> Parsed<Vec<Qualifier>> {
        let mut version = Vec::new();
        let mut goes_on = self.eat("for");
        while goes_on {
            let start = self.token(0).span;
            let descriptor = self.name("a descriptor and its value, as in `morale: low`")?;
            self.expect(":")?;
            let value = self.name("a value of the descriptor")?;
            version.push(Qualifier { descriptor, value, span: start.to(self.previous()) });
            goes_on = self.eat(",") && self.token(0).kind == Kind::Name;
        }
        Ok(version)
    }
}
