//! The grammar of models.

use super::lexer::Role;
use super::parser::{Parsed, Parser};
use crate::ast::{Decision, Expr, ExprKind, Input, Interval, Model, Neural, Output};
use crate::{Diagnostic, Span, Unit, limits};

const NEURAL_FORM: &str = "a `neural` block lists `input(...)` lines, then `layer { neuron(...) ... }` blocks, and then one `output(FROM, TO)` or `among(ANSWER, ...)`";

impl Parser<'_> {
    pub(super) fn model(&mut self) -> Parsed<Model> {
        let span = self.token(0).span;
        let name = self.name("the name of the model")?;
        let parameters = self.parameters()?;
        if !self.eat(":") {
            return Err(Diagnostic::error(span, format!("`{name}` does not say what it gives"))
                .with_help(format!("add a type before the brace, as in `model {name}: bool {{`")));
        }
        let ty = self.ty()?;
        let at = self.eat("at").then(|| self.enclosed(Self::expr)).transpose()?;
        let open = self.token(0).span;
        let decision = self.decisions()?;
        Ok(Model { name, parameters, ty, at, decision, span, body: open.to(self.previous()) })
    }

    /// Braces with at most one decision.
    fn decisions(&mut self) -> Parsed<Option<Decision>> {
        let mut found = self.braces(|parser| Ok((parser.token(0).span, parser.decision()?)))?;
        match found.get(1) {
            Some(&(second, _)) => Err(Diagnostic::error(second, "a branch has only one answer")
                .with_help("join the conditions with `else if`, or remove this")),
            None => Ok(found.pop().map(|only| only.1)),
        }
    }

    fn branch(&mut self) -> Parsed<Decision> {
        let open = self.token(0).span;
        if self.peek(0) == "{" && self.peek(1) == "}" {
            let error = Diagnostic::error(open, "this branch has no answer");
            self.report(error.with_help("write one between the braces"));
        }
        // A branch that could not be read has been reported.
        Ok(self.decisions()?.unwrap_or(Decision::Answer(Expr::name("none"))))
    }

    fn decision(&mut self) -> Parsed<Decision> {
        match (self.peek(0), self.peek(1)) {
            ("if", next) if next != "(" || !self.touches(1) => self.conditional(),
            ("chance", "{") => {
                let span = self.advance();
                let is_empty = self.peek(1) == "}";
                let branches = self.braces(|parser| Ok((parser.expr()?, parser.branch()?)))?;
                if is_empty {
                    return Err(Diagnostic::error(span, "there is nothing to draw").with_help(
                        "write, for example, `chance { 30% { true }  70% { false } }`",
                    ));
                }
                Ok(Decision::Chance(branches))
            }
            ("neural", "{") => Ok(Decision::Neural(self.neural()?.into())),
            _ => self.expr().map(Decision::Answer),
        }
    }

    fn conditional(&mut self) -> Parsed<Decision> {
        let mut branches = Vec::new();
        loop {
            let span = self.advance();
            branches.push((self.enclosed(Self::expr)?, self.branch()?));
            if self.peek(0) != "else" {
                return Err(Diagnostic::error(span, "this `if` has no `else`")
                    .with_help("a model must always answer; add `else { ... }`"));
            }
            if self.token(0).starts_line {
                self.set_role(Role::First);
            }
            self.advance();
            if self.peek(0) != "if" {
                return Ok(Decision::If(branches, self.branch()?.into()));
            }
        }
    }

    fn neural(&mut self) -> Parsed<Neural> {
        let span = self.advance();
        let (mut inputs, mut layers, mut output) = (Vec::new(), Vec::<Vec<_>>::new(), None);
        self.braces(|parser| {
            let start = parser.token(0).span;
            let width = layers.last().map_or(inputs.len(), Vec::len);
            match &*parser.name("`input`, `layer`, `output` or `among`")? {
                "input" if layers.is_empty() => {
                    inputs.push(input(start, parser.list(Self::expr)?)?);
                }
                "layer" if output.is_none() => layers.push(parser.layer(start, width)?),
                keyword @ ("output" | "among") if output.is_none() && !layers.is_empty() => {
                    let given = parser.list(Self::expr)?;
                    let (wanted, meaning) = match keyword {
                        "output" => (1, Output::Within(interval(start, &given)?)),
                        _ => (given.len(), Output::Among(given)),
                    };
                    output = Some(meaning);
                    if wanted != width {
                        let message = format!("the last layer has {width} neurons, not {wanted}");
                        return Err(Diagnostic::error(start, message)
                            .with_help("`output` needs one, and `among` one for each answer"));
                    }
                }
                _ => {
                    let error = Diagnostic::error(start, "this does not belong here");
                    return Err(error.with_help(NEURAL_FORM));
                }
            }
            Ok(())
        })?;
        if layers.len() > limits::LAYERS {
            let message = format!("this network has more than {} layers", limits::LAYERS);
            return Err(Diagnostic::error(span, message));
        }
        let unfinished =
            || Diagnostic::error(span, "this network has no output").with_help(NEURAL_FORM);
        Ok(Neural { inputs, layers, output: output.ok_or_else(unfinished)?, span })
    }

    /// `width` is the number of values before it.
    fn layer(&mut self, span: Span, width: usize) -> Parsed<Vec<Vec<f64>>> {
        let neurons = self.braces(|parser| {
            let start = parser.token(0).span;
            parser.expect("neuron")?;
            let weights = parser.list(|parser| match literal(&parser.expr()?)? {
                (value, Unit::NONE) if value.abs() <= 1e9 => Ok(value),
                _ => Err(Diagnostic::error(parser.previous(), "this is no weight")
                    .with_help("write a plain number from -1e9 to 1e9")),
            })?;
            if weights.len() != width + 1 {
                let message = format!("this has {} numbers, not {}", weights.len(), width + 1);
                let help =
                    "give a bias, and then a weight for each input or neuron before this layer";
                parser.report(Diagnostic::error(start, message).with_help(help));
            }
            Ok(weights)
        })?;
        if !(1..=limits::NEURONS).contains(&neurons.len()) {
            let message = format!("a layer has from 1 to {} neurons", limits::NEURONS);
            return Err(Diagnostic::error(span, message));
        }
        Ok(neurons)
    }
}

fn input(span: Span, mut given: Vec<Expr>) -> Parsed<Input> {
    if given.is_empty() {
        return Err(Diagnostic::error(span, "this input reads nothing")
            .with_help("write `input(NUMBER, FROM, TO)` or `input(CONDITION)`"));
    }
    let value = given.remove(0);
    Ok(Input { value, interval: (!given.is_empty()).then(|| interval(span, &given)).transpose()? })
}

fn interval(span: Span, given: &[Expr]) -> Parsed<Interval> {
    if let [from, to] = given
        && let ((from, unit), (to, other_unit)) = (literal(from)?, literal(to)?)
        && unit == other_unit
        && from < to
        && unit.to_runtime(to - from).is_finite()
    {
        return Ok(Interval { from, to, unit });
    }
    Err(Diagnostic::error(span, "this needs two ends in one unit, the lower first")
        .with_help("write, for example, `-45 deg, 45 deg`"))
}

fn literal(expr: &Expr) -> Parsed<(f64, Unit)> {
    match expr.kind {
        ExprKind::Number { value, unit } => Ok((value, unit)),
        _ => Err(Diagnostic::error(expr.span, "this must be written as a number")),
    }
}
