//! Networks: a table for each state, and the transitions between them.

use std::collections::BTreeSet;

use super::Checked;
use super::compiler::{Compiler, Exits};
use super::controls::TIME;
use super::declarations::unknown_types;
use super::names::{Binding, Scope};
use super::nodes::Ids;
use super::terms::Value;
use crate::ast::{self, BinaryOperator, Node, NodeKind, Parameter};
use crate::runtime::control::{DETAIL, Destination, Kind, Link, Network, Transition};
use crate::runtime::program::{Slot, Term, TermId, is_true};
use crate::{Diagnostic, Status, Type, limits};

/// What the transitions of one network can name.
struct Surroundings<'s> {
    states: &'s [&'s str],
    /// For an interrupt, which is only tried while its state is not done.
    midway: &'s Scope<'s>,
    anytime: &'s Scope<'s>,
    succeeded: TermId,
}

impl<'a> Compiler<'a> {
    pub(super) fn network(
        &mut self,
        (locals, from_any, states): (&'a [Parameter], &'a [ast::Transition], &'a [Node]),
        ids: &mut Ids,
        exits: Exits,
        outer: &Scope<'_>,
    ) -> Checked<()> {
        let parts = self.states(states)?;
        let names: Vec<&str> = parts.iter().map(|part| part.0).collect();
        let declared = locals.iter().map(|it| (it.name.clone(), it.ty.clone())).collect();
        let (locals, bindings) = self.locals(locals, outer)?;
        let scope = self.extended(outer, bindings);
        let (outcome, elapsed) = (self.new_slot(0.0), self.new_slot(0.0));
        let code = self.load(elapsed, false);
        let midway =
            self.extended(&scope, [Binding::new("time_in_state", Value { code, ty: TIME })]);
        let (code, zero) = (self.load(outcome, false), self.number(0.0));
        let ends = [
            ("succeeded", BinaryOperator::Greater),
            ("failed", BinaryOperator::Less),
            ("done", BinaryOperator::NotEqual),
        ]
        .map(|(name, operator)| {
            Binding::new(name, Value { code: self.operate(operator, code, zero), ty: Type::Bool })
        });
        let succeeded = ends[0].value.code.term;
        let anytime = self.extended(&midway, ends);
        let around = Surroundings { states: &names, midway: &midway, anytime: &anytime, succeeded };
        self.add_control(exits, |compiler, tables| {
            let before = compiler.evaluated;
            let from_any = compiler.transitions(from_any, false, &around);
            // They may be tried again for each state that a tick passes through.
            compiler.evaluated += (compiler.evaluated - before) * (states.len() - 1);
            let mut from_state = Vec::new();
            for (state, (_, transitions)) in states.iter().zip(&parts) {
                let table = compiler.open_table(
                    ids.next().expect("each node has an id"),
                    state.span,
                    DETAIL,
                );
                tables.push(compiler.nested(state.span, |compiler| {
                    Ok(compiler.fill_table(table, state.children(), ids, &scope))
                })?);
                from_state.push(compiler.transitions(transitions, true, &around));
            }
            let (name, names) =
                (outer.owner.unwrap_or_default().into(), names.iter().map(|&it| it.into()));
            let network = Network {
                name,
                states: names.collect(),
                locals,
                declared,
                outcome,
                elapsed,
                from_any,
                from_state,
            };
            compiler.warn_of_unreached_states(&network, states);
            Ok(Kind::Network(network))
        })
    }

    fn states(&self, states: &'a [Node]) -> Checked<Vec<(&'a str, &'a [ast::Transition])>> {
        if states.is_empty() {
            return Err(Diagnostic::error(self.here.1, "this network has no state")
                .with_help("add one, as in `state NAME { ... }`"));
        }
        if let Some(excess) = states.get(limits::STATES) {
            let message = format!("this network has more than {} states", limits::STATES);
            return Err(Diagnostic::error(excess.span, message)
                .with_help("move some into a network of their own"));
        }
        let mut names = BTreeSet::new();
        let part = |state: &'a Node| match &state.kind {
            NodeKind::State { name, transitions, .. } if names.insert(name) => {
                Ok((&**name, &transitions[..]))
            }
            NodeKind::State { name, .. } => {
                Err(Diagnostic::error(state.span, format!("there are two states named `{name}`"))
                    .with_help("rename one of them"))
            }
            _ => Err(Diagnostic::error(state.span, "a network can only hold states")),
        };
        states.iter().map(part).collect()
    }

    #[expect(clippy::type_complexity, reason = "two plain lists")]
    fn locals(
        &mut self,
        locals: &'a [Parameter],
        outer: &Scope<'_>,
    ) -> Checked<(Vec<(Slot, TermId)>, Vec<Binding<'a>>)> {
        if let Some(excess) = locals.get(limits::PARAMETERS) {
            return Err(Diagnostic::error(
                excess.span,
                format!("this network has more than {} locals", limits::PARAMETERS),
            ));
        }
        if let Some(error) = unknown_types(locals, self.vocabulary).next() {
            return Err(error);
        }
        let (mut starts, mut bindings) = (Vec::new(), Vec::<Binding<'a>>::new());
        for Parameter { name, ty, default, span } in locals {
            if self.binding(name, outer).is_some()
                || bindings.iter().any(|earlier| earlier.name == &**name)
            {
                return Err(Diagnostic::error(
                    *span,
                    format!("`{name}` is already a parameter or local"),
                )
                .with_help("rename one of them"));
            }
            let start = match default {
                Some(start) => self.term(start, ty, outer)?,
                None => self.number(f64::NAN).term,
            };
            let slot =
                self.named_slot(self.here.0.with_text(name).with_text(&ty.to_string()), f64::NAN);
            starts.push((slot, start));
            bindings.push(Binding {
                name,
                value: Value { code: self.load(slot, false), ty: ty.clone() },
                local: Some(slot),
            });
        }
        Ok((starts, bindings))
    }

    fn transitions(
        &mut self,
        written: &'a [ast::Transition],
        is_of_state: bool,
        around: &Surroundings<'_>,
    ) -> Vec<Transition> {
        let mut transitions: Vec<Transition> = Vec::new();
        for transition in written {
            if self.has_given_up {
                break;
            }
            if is_of_state && transitions.last().is_some_and(|last| self.is_always_taken(last)) {
                self.warn(
                    transition.span,
                    "this transition is never tried",
                    "the one before it is always taken",
                );
            }
            match self.nested(transition.span, |compiler| compiler.transition(transition, around)) {
                Ok(transition) => transitions.push(transition),
                Err(error) => self.report(error),
            }
        }
        transitions
    }

    fn is_always_taken(&self, transition: &Transition) -> bool {
        let always_holds = |link: &Link| match *link {
            Link::When(term) => {
                matches!(self.program.terms[term as usize], Term::Constant(value) if is_true(value))
            }
            Link::Set { .. } => true,
        };
        !matches!(transition.destination, Destination::Interrupt(_))
            && transition.links.iter().all(always_holds)
    }

    fn transition(
        &mut self,
        written: &'a ast::Transition,
        around: &Surroundings<'_>,
    ) -> Checked<Transition> {
        let span = written.span;
        let find = |name: &str| {
            around.states.iter().position(|&state| state == name).ok_or_else(|| {
                Diagnostic::error(span, format!("this network has no state `{name}`"))
                    .with_help(format!("its states are `{}`", around.states.join("`, `")))
                    .suggesting(name, around.states.iter().copied())
            })
        };
        let (destination, scope) = match &written.destination {
            ast::Destination::Goto(state) => (Destination::Goto(find(state)?), around.anytime),
            ast::Destination::Interrupt(state) if written.links.is_empty() => {
                return Err(Diagnostic::error(span, "an interrupt needs a condition")
                    .with_help(format!("write `when CONDITION interrupt {state}`")));
            }
            ast::Destination::Interrupt(state) => {
                (Destination::Interrupt(find(state)?), around.midway)
            }
            ast::Destination::Succeed => (Destination::End(Status::Success), around.anytime),
            ast::Destination::Fail => (Destination::End(Status::Failure), around.anytime),
        };
        let mut links =
            Vec::from_iter(written.links.is_empty().then_some(Link::When(around.succeeded)));
        for link in &written.links {
            match link {
                ast::Link::When(condition) => {
                    links.push(Link::When(self.term(condition, &Type::Bool, scope)?))
                }
                ast::Link::Set(variable, value) => {
                    for (slot, value) in self.assignment(variable, value, span, scope)? {
                        links.push(Link::Set { slot, value, saved: self.new_slot(0.0) });
                    }
                }
            }
        }
        Ok(Transition { links, destination, span })
    }

    fn warn_of_unreached_states(&mut self, network: &Network, states: &[Node]) {
        if !self.warns || self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let mut is_reached = vec![false; states.len()];
        is_reached[0] = true;
        let mut waiting = vec![&network.from_any, &network.from_state[0]];
        while let Some(transitions) = waiting.pop() {
            for transition in transitions {
                if let Destination::Goto(state) | Destination::Interrupt(state) =
                    transition.destination
                    && !std::mem::replace(&mut is_reached[state], true)
                {
                    waiting.push(&network.from_state[state]);
                }
            }
        }
        for (state, _) in states.iter().zip(is_reached).filter(|(_, is_reached)| !is_reached) {
            self.warn(
                state.span,
                "this state is never reached",
                "add a transition to it, or remove it",
            );
        }
    }
}
