//! The transitions of a network. The network and its states are nodes.

use super::{Expr, Name, Span};

/// `when CONDITION ... goto STATE`
#[derive(Clone, Debug)]
pub struct Transition {
    /// Gone through in order, starting with a condition. Without any, the transition is taken
    /// when its state succeeds.
    pub links: Vec<Link>,
    /// Where it leads if all its conditions hold.
    pub destination: Destination,
    /// Of all its text.
    pub span: Span,
}
equal_but_for_span!(Transition: links, destination);

/// A part of a transition's chain.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    /// `when CONDITION`
    When(Expr),
    /// `set VARIABLE = VALUE`, which is undone if a later condition does not hold.
    Set(Name, Expr),
}

impl Link {
    /// The condition or value.
    pub fn expr(&self) -> &Expr {
        let (Self::When(expr) | Self::Set(_, expr)) = self;
        expr
    }

    /// The condition or value, to change it.
    pub fn expr_mut(&mut self) -> &mut Expr {
        let (Self::When(expr) | Self::Set(_, expr)) = self;
        expr
    }
}

/// The end of a transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// `goto STATE`
    Goto(Name),
    /// `interrupt STATE`: the present state goes on once that one has ended.
    Interrupt(Name),
    /// `succeed`
    Succeed,
    /// `fail`
    Fail,
}

impl Destination {
    /// The state that it enters, if any.
    pub fn state(&self) -> Option<&Name> {
        match self {
            Self::Goto(state) | Self::Interrupt(state) => Some(state),
            Self::Succeed | Self::Fail => None,
        }
    }
}
