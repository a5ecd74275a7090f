//! Learned models: decision trees and neural networks.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use super::print::InParentheses;
use super::{Expr, Name, Neural, Output, Parameter, Span};
use crate::Type;

/// `model NAME(PARAMETERS): TYPE at CONDITION { DECISION }`: a value that is usually learned.
#[derive(Clone, Debug)]
pub struct Model {
    /// What trees and expressions call it.
    pub name: Name,
    /// Given by the caller.
    pub parameters: Vec<Parameter>,
    /// What it gives.
    pub ty: Type,
    /// If given, it is asked only when this becomes true, and keeps its answer in between.
    pub at: Option<Expr>,
    /// None while its braces are empty, because it has yet to be learned.
    pub decision: Option<Decision>,
    /// Of the name.
    pub span: Span,
    /// Of the braces and all between them.
    pub body: Span,
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        let Self { name, parameters, ty, at, decision, span: _, body: _ } = self;
        (name, parameters, ty, at, decision)
            == (&other.name, &other.parameters, &other.ty, &other.at, &other.decision)
    }
}

/// How a model, or one branch of it, comes to its answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// An expression of the model's type.
    Answer(Expr),
    /// `if CONDITION { ... } else if CONDITION { ... } else { ... }`
    If(Vec<(Expr, Decision)>, Box<Decision>),
    /// `chance { SHARE { ... } SHARE { ... } }`
    Chance(Vec<(Expr, Decision)>),
    /// `neural { INPUTS LAYERS OUTPUT }`
    Neural(Arc<Neural>),
}

impl Model {
    /// Its first line, without the brace.
    pub fn heading(&self) -> String {
        let at = self.at.as_ref().map(|condition| format!(" at {condition}")).unwrap_or_default();
        format!("model {}{}: {}{at}", self.name, InParentheses(&self.parameters), self.ty)
    }

    /// The expressions in it, in the order written, without those inside them.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs = Vec::from_iter(&self.at);
        self.decision.iter().for_each(|decision| decision.list(&mut exprs));
        exprs
    }
}

impl Decision {
    /// It in braces, as the body of a model.
    pub fn braced(&self) -> String {
        Braced(self, 0).to_string()
    }

    fn list<'a>(&'a self, exprs: &mut Vec<&'a Expr>) {
        match self {
            Self::Answer(answer) => exprs.push(answer),
            Self::If(branches, _) | Self::Chance(branches) => {
                for (expr, decision) in branches {
                    exprs.push(expr);
                    decision.list(exprs);
                }
                if let Self::If(_, otherwise) = self {
                    otherwise.list(exprs);
                }
            }
            Self::Neural(neural) => {
                exprs.extend(neural.inputs.iter().map(|input| &input.value));
                if let Output::Among(answers) = &neural.output {
                    exprs.extend(answers);
                }
            }
        }
    }
}

impl Display for Model {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let body = self.decision.as_ref().map_or("{}".into(), Decision::braced);
        write!(out, "{} {body}", self.heading())
    }
}

/// A decision in braces that open on a line of this depth.
struct Braced<'a>(&'a Decision, usize);

impl Display for Braced<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self(decision, depth) = *self;
        let line = |deeper: usize| format!("\n{:1$}", "", 2 * (depth + deeper));
        match decision {
            Decision::Answer(answer) => return write!(out, "{{ {answer} }}"),
            Decision::If(branches, otherwise) => {
                out.write_str("{")?;
                for (index, (condition, then)) in branches.iter().enumerate() {
                    let keyword = if index == 0 { "if" } else { "else if" };
                    write!(out, "{}{keyword} {condition} {}", line(1), Self(then, depth + 1))?;
                }
                write!(out, "{}else {}", line(1), Self(otherwise, depth + 1))?;
            }
            Decision::Chance(branches) => {
                write!(out, "{{{}chance {{", line(1))?;
                for (share, then) in branches {
                    write!(out, "{}{share} {}", line(2), Self(then, depth + 2))?;
                }
                write!(out, "{}}}", line(1))?;
            }
            Decision::Neural(neural) => {
                write!(out, "{{{}{}", line(1), neural.to_string().replace('\n', &line(1)))?;
            }
        }
        write!(out, "{}}}", line(0))
    }
}
