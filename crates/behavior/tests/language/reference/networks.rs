//! A network, with a stack that is a list.

use drillmaster_behavior::Status::{self, Failure, Running, Success};
use drillmaster_behavior::ast::*;

use super::values::Scope;
use super::{Instance, Interpreter};

fn transitions(node: &Node) -> &[Transition] {
    match &node.kind {
        NodeKind::Network { transitions, .. } | NodeKind::State { transitions, .. } => transitions,
        _ => &[],
    }
}

fn target(network: &Instance<'_>, destination: &Destination) -> Option<usize> {
    let heading = format!("state {}", destination.state()?);
    network.children.iter().position(|state| state.node.heading() == heading)
}

impl<'a> Interpreter<'a> {
    pub(super) fn network(&mut self, it: &mut Instance<'a>) -> Status {
        if !it.is_running {
            it.scope.k.set(self.script.observation("y"));
            (it.stack, it.has_top_run) = (vec![(0, self.now())], false);
        }
        let mut ticked = Vec::new();
        loop {
            let top = it.stack.last().unwrap().0;
            let may_leave = it.has_top_run && !it.children[top].is_uninterruptible();
            let (destination, is_from_any) =
                match may_leave.then(|| self.first_open(it, Running)).flatten() {
                    Some(taken) => taken,
                    None if ticked.contains(&top) => return Running,
                    None => {
                        ticked.push(top);
                        it.has_top_run = true;
                        let status = self.run(&mut it.children[top]);
                        let leads_on =
                            |it: &Transition| !matches!(it.destination, Destination::Interrupt(_));
                        match (status != Running).then(|| self.first_open(it, status)).flatten() {
                            Some(taken) => taken,
                            None if status == Failure => (&Destination::Fail, false),
                            None if status == Success
                                && !transitions(it.children[top].node).iter().any(leads_on) =>
                            {
                                (&Destination::Succeed, false)
                            }
                            None => return Running,
                        }
                    }
                };
            let next = target(it, destination);
            let kept = match (destination, it.stack.iter().position(|frame| Some(frame.0) == next))
            {
                (Destination::Interrupt(_), _) => it.stack.len(),
                _ if is_from_any => 0,
                (_, put_aside) => put_aside.unwrap_or(it.stack.len() - 1),
            };
            self.suspend(&mut it.children[top]);
            for (state, _) in it.stack.split_off(kept) {
                self.halt(&mut it.children[state]);
            }
            if let Some(next) = next {
                it.stack.push((next, self.now()));
                it.has_top_run = false;
            } else if it.stack.is_empty() {
                return if *destination == Destination::Succeed { Success } else { Failure };
            }
        }
    }

    fn first_open(&self, it: &Instance<'a>, status: Status) -> Option<(&'a Destination, bool)> {
        let (top, entered) = *it.stack.last().unwrap();
        let scope = Scope { state: Some((status, self.now() - entered)), ..it.scope.clone() };
        for (node, is_from_any) in [(it.node, true), (it.children[top].node, false)] {
            for Transition { links, destination, .. } in transitions(node) {
                let is_stacked =
                    it.stack.iter().any(|frame| Some(frame.0) == target(it, destination));
                let is_barred = match destination {
                    Destination::Interrupt(_) => {
                        is_stacked || status != Running || (is_from_any && it.stack.len() > 1)
                    }
                    _ => is_stacked && is_from_any,
                };
                let before = (self.n.get(), scope.k.get());
                let passes = |link: &Link| match link {
                    Link::When(condition) => self.value(condition, &scope) == 1.0,
                    Link::Set(name, value) => {
                        self.variable(name, &scope).set(self.value(value, &scope));
                        true
                    }
                };
                if !is_barred
                    && links.iter().all(passes)
                    && (status == Success || !links.is_empty())
                {
                    return Some((destination, is_from_any));
                }
                self.n.set(before.0);
                scope.k.set(before.1);
            }
        }
        None
    }
}
