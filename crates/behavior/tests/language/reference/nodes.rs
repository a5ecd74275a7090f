//! What each node of a tree does.

use drillmaster_behavior::Status::{self, Failure, Running, Success};
use drillmaster_behavior::ast::*;

use super::{Instance, Interpreter, argument};

impl<'a> Interpreter<'a> {
    pub(super) fn run(&mut self, it: &mut Instance<'a>) -> Status {
        if !it.is_running {
            it.results.fill(None);
            it.rounds = 0.0;
        }
        let status = match &it.node.kind {
            NodeKind::Composite { kind, .. } => self.composite(*kind, it),
            NodeKind::Control { kind, .. } => self.control(*kind, it),
            NodeKind::Network { .. } => self.network(it),
            NodeKind::Task { .. } => unreachable!("tasks are compared with brute force instead"),
            NodeKind::State { .. } => self.in_order(Success, it),
            NodeKind::Set { variable, value } if &**variable == "d" => {
                self.descriptor = value.as_name().unwrap();
                Success
            }
            NodeKind::Set { variable, value } => {
                self.variable(variable, &it.scope).set(self.value(value, &it.scope));
                Success
            }
            NodeKind::Leaf(_) if it.action().is_some() => self.act(it),
            NodeKind::Leaf(call) if !it.children.is_empty() => {
                it.child =
                    if it.is_running { it.child } else { self.version(call.as_call().unwrap().0) };
                it.child.map_or(Failure, |version| self.run(&mut it.children[version]))
            }
            NodeKind::Leaf(condition) if self.value(condition, &it.scope) == 1.0 => Success,
            NodeKind::Leaf(_) => Failure,
        };
        it.is_running = status == Running;
        status
    }

    /// Goes up the hierarchy until a version is for that value.
    fn version(&self, name: &str) -> Option<usize> {
        let parent =
            |value: &&str| (*value != "any").then_some(if *value == "w" { "u" } else { "any" });
        std::iter::successors(Some(self.descriptor), parent).find_map(|value| {
            let mut versions = self.file.trees().filter(|tree| &*tree.name == name);
            versions.position(|tree| tree.version.first().map_or("any", |it| &it.value) == value)
        })
    }

    fn act(&mut self, it: &mut Instance<'a>) -> Status {
        let (name, given) = it.action().unwrap();
        let sign = match (it.is_running, std::mem::take(&mut it.is_suspended)) {
            (false, _) => "+",
            (true, true) => "^",
            (true, false) => "",
        };
        if !sign.is_empty() {
            let mut displaced = std::mem::take(&mut self.displaced);
            displaced.iter_mut().rev().for_each(|loser| self.halt(loser));
            self.displaced = displaced;
            let constant = given
                .filter(|given| it.scope.is_constant(given))
                .map(|given| self.value(given, &it.scope));
            if self.last.is_none_or(|last| (last.0, last.1) != (name, constant)) {
                self.last = Some((name, constant, self.now()));
            }
        }
        let value = given.map(|given| self.value(given, &it.scope));
        self.script.perform(name, value.as_slice(), sign)
    }

    fn in_order(&mut self, goes_on: Status, it: &mut Instance<'a>) -> Status {
        for index in it.child.take().unwrap_or(0)..it.children.len() {
            let status = self.run(&mut it.children[index]);
            if status != goes_on {
                it.child = (status == Running).then_some(index);
                return status;
            }
        }
        goes_on
    }

    fn composite(&mut self, kind: Composite, it: &mut Instance<'a>) -> Status {
        let goes_on = if kind.keyword().ends_with("sequence") { Success } else { Failure };
        match kind.keyword().split('_').next().unwrap() {
            "reactive" if !it.is_uninterruptible() => self.reactive(goes_on, it),
            "random" => loop {
                let left: Vec<_> =
                    (0..it.children.len()).filter(|&index| it.results[index].is_none()).collect();
                if left.is_empty() {
                    return goes_on;
                }
                let index = it
                    .child
                    .take()
                    .unwrap_or_else(|| left[(self.draw() * left.len() as f64) as usize]);
                let status = self.run(&mut it.children[index]);
                if status != goes_on || kind == Composite::Random {
                    it.child = (status == Running).then_some(index);
                    return status;
                }
                it.results[index] = Some(status);
            },
            _ => self.in_order(goes_on, it),
        }
    }

    fn reactive(&mut self, goes_on: Status, it: &mut Instance<'a>) -> Status {
        let running = it.child.take();
        for index in 0..it.children.len() {
            let later = running.filter(|&running| running > index);
            self.displaced.extend(later.map(|later| it.children.remove(later)));
            let status = self.run(&mut it.children[index]);
            if let Some(later) = later {
                it.children.insert(later, self.displaced.pop().unwrap());
            }
            if status != goes_on {
                it.children[index + 1..].iter_mut().for_each(|child| self.halt(child));
                it.child = (status == Running).then_some(index);
                return status;
            }
        }
        goes_on
    }

    fn given(&self, it: &Instance<'a>, name: &str) -> Option<f64> {
        argument(it.node, name).map(|given| self.value(given, &it.scope))
    }

    fn give_up(&mut self, it: &mut Instance<'a>, status: Status) -> Status {
        it.children.iter_mut().for_each(|child| self.halt(child));
        it.child = None;
        status
    }

    fn control(&mut self, kind: Control, it: &mut Instance<'a>) -> Status {
        if kind == Control::Timeout && !it.is_running {
            it.time = Some(self.now());
        }
        let is_over = |this: &Self, it: &Instance<'a>, name| {
            it.time
                .zip(this.given(it, name))
                .is_some_and(|(since, duration)| this.now() - since >= duration)
        };
        match kind {
            Control::Guard
                if !it.is_uninterruptible() && self.given(it, "condition") != Some(1.0) =>
            {
                self.give_up(it, Failure)
            }
            Control::Timeout if is_over(self, it, "duration") => self.give_up(it, Failure),
            Control::Cooldown
                if !it.is_running && it.time.is_some() && !is_over(self, it, "duration") =>
            {
                Failure
            }
            Control::Cooldown => {
                let status = self.in_order(Success, it);
                it.time = if status == Success { Some(self.now()) } else { it.time };
                status
            }
            Control::Invert => match self.in_order(Success, it) {
                Success => Failure,
                Failure => Success,
                Running => Running,
            },
            Control::Repeat | Control::Retry => {
                let again = if kind == Control::Repeat { Success } else { Failure };
                let is_due = |this: &Self, it: &Instance<'a>| {
                    this.given(it, "times").is_none_or(|times| it.rounds < times.floor())
                };
                if !it.is_running && !is_due(self, it) {
                    return again;
                }
                let status = self.in_order(Success, it);
                it.rounds += f64::from(status == again);
                if status == again && is_due(self, it) { Running } else { status }
            }
            Control::Parallel => self.parallel(it),
            Control::Reasoner => {
                if !it.is_running || (is_over(self, it, "every") && !it.is_uninterruptible()) {
                    it.time = Some(self.now());
                    self.choose(it);
                }
                it.child.map_or(Failure, |chosen| self.run(&mut it.children[chosen]))
            }
            _ => self.in_order(Success, it),
        }
    }

    fn parallel(&mut self, it: &mut Instance<'a>) -> Status {
        let needed = self.given(it, "successes").map_or(it.children.len(), |count| count as usize);
        for index in 0..it.children.len() {
            if it.results[index].is_none_or(|result| result == Running) {
                it.results[index] = Some(self.run(&mut it.children[index]));
            }
            let count =
                |status| it.results.iter().filter(|&&result| result == Some(status)).count();
            if count(Success) >= needed {
                return self.give_up(it, Success);
            } else if count(Failure) > it.children.len() - needed {
                return self.give_up(it, Failure);
            }
        }
        if it.children.is_empty() { Success } else { Running }
    }

    fn choose(&mut self, it: &mut Instance<'a>) {
        let candidate =
            |option: &Instance<'a>| argument(option.node, "each").map(|_| option.scope.it.get());
        let last = it.child.map(|index| (index, candidate(&it.children[index])));
        let mut scored = Vec::new();
        for (index, option) in it.children.iter().enumerate() {
            // The generated candidates are `rank + x`, up to 3.
            let ranked = [1.0, 2.0, 3.0].map(|rank| rank + self.script.observation("x"));
            let known = ranked.into_iter().take_while(|value| !value.is_nan()).map(Some);
            let before = option.scope.it.get();
            for each in if candidate(option).is_some() { known.collect() } else { vec![None] } {
                option.scope.it.set(each.unwrap_or(before));
                let inertia = self.given(it, "inertia").filter(|_| last == Some((index, each)));
                let score = self.given(option, "score").unwrap() * (1.0 + inertia.unwrap_or(0.0));
                if score > 0.0 && self.given(option, "when").is_none_or(|holds| holds == 1.0) {
                    scored.push(((index, each), score.min(1e300)));
                }
            }
            option.scope.it.set(before);
        }
        let (mut choice, mut sum, mut best) = (None, 0.0, 0.0);
        let draws = argument(it.node, "pick").and_then(Expr::as_name) == Some("draw");
        for (option, score) in scored {
            sum += score;
            if if draws { self.draw() < score / sum } else { score > best } {
                (choice, best) = (Some(option), score);
            }
        }
        if choice != last {
            self.give_up(it, Failure);
        }
        it.child = choice.map(|(index, _)| index);
        if let Some((index, Some(candidate))) = choice {
            it.children[index].scope.it.set(candidate);
        }
    }
}
