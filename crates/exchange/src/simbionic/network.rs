//! From a diagram to the states of a network.
//!
//! SimBionic runs a node once and then waits there, while a state of ours that has finished runs
//! again. So a state that may have to wait ends with `stay`, which never finishes.

use drillmaster_behavior::ast::Expr;

use super::Translator;
use super::diagram::{Diagram, Path, is_set};
use super::project::{Kind, all, function};
use super::script::{Form, Script, expression, statements};
use super::values::placeholder;
use crate::Fault;
use crate::names::Names;
use crate::xml::Element;

/// The variable of a compound node's binding that is an action.
const ACTION: &str = "(Action)";

struct State<'a> {
    node: &'a Element,
    name: String,
    paths: Vec<Path<'a>>,
    lines: Vec<String>,
    calls_behavior: bool,
    /// The name of its twin that interrupts lead to, if any does.
    interrupting: Option<String>,
}

impl State<'_> {
    /// Whether it is always left as soon as its nodes have finished.
    fn has_way_out(&self) -> bool {
        self.paths.iter().any(Path::is_direct) && !self.paths.iter().any(Path::is_interrupt)
    }

    fn is_final(&self) -> bool {
        is_set(self.node, "isFinal") && self.node.name == "actionNode"
    }

    fn remembers_return(&self) -> bool {
        self.calls_behavior && !self.has_way_out() && !self.paths.is_empty()
    }
}

impl<'a> Translator<'a> {
    pub(super) fn states(&mut self, poly: &'a Element) -> Result<(), Fault> {
        let (diagram, mut names, mut states) = (Diagram::read(poly), Names::default(), Vec::new());
        for &node in &diagram.nodes {
            let (lines, calls_behavior) = self.lines(node);
            let name = names.claim(&format!("{}_{}", title(node), node.field("id")));
            let mut state =
                State { node, name, paths: Vec::new(), lines, calls_behavior, interrupting: None };
            if !state.is_final() {
                state.paths = diagram.paths(node)?;
            }
            states.push(state);
        }
        let ends = |is_interrupt| -> Vec<usize> {
            let paths = states.iter().flat_map(|state| &state.paths);
            paths.filter(|path| path.is_interrupt() == is_interrupt).map(|path| path.end).collect()
        };
        let (interrupted, entered) = (ends(true), ends(false));
        for &end in &interrupted {
            let state = &mut states[end];
            state
                .interrupting
                .get_or_insert_with(|| names.claim(&format!("{}_interrupt", state.name)));
        }

        let special =
            |flag| states.iter().find(|state| is_set(state.node, flag)).map(|state| &state.name);
        let (always, catch) = (special("isAlways"), special("isCatch"));
        if states.iter().any(State::remembers_return) {
            self.text.line("local has_returned: bool = false");
        }
        if always.is_some() {
            self.text.line("local is_ending: bool = false");
            self.notes.add("an always node runs when its behavior reaches a final node, but not when that is cut short");
        }
        if let Some(catch) = catch {
            self.text.line(format!("when failed goto {catch}"));
            self.notes
                .add("a catch node is entered when a state fails, since there are no exceptions");
        }
        if states.is_empty() {
            self.text.line("state empty { placeholder(\"no nodes are drawn\") }");
        }
        for (index, state) in states.iter().enumerate() {
            let is_special = index == 0 || [always, catch].contains(&Some(&state.name));
            if is_special || state.interrupting.is_none() || entered.contains(&index) {
                self.state(state, &states, always);
            }
            if let Some(name) = &state.interrupting {
                self.text.open(format!("state {name}"));
                state.lines.iter().for_each(|line| self.text.line(line));
                self.text.close();
            }
        }
        Ok(())
    }

    fn state(&mut self, state: &State<'a>, all: &[State<'a>], always: Option<&String>) {
        self.text.comment(state.node.field("comment"));
        self.text.open(format!("state {}", state.name));
        let remembers = state.remembers_return();
        let lines = remembers
            .then_some("set has_returned = false")
            .into_iter()
            .chain(state.lines.iter().map(String::as_str));
        lines
            .chain(remembers.then_some("set has_returned = true"))
            .for_each(|line| self.text.line(line));
        if state.is_final() {
            if let Some(always) = always {
                self.text.line(format!("when not is_ending set is_ending = true goto {always}"));
                self.text.line("when true succeed");
            }
            return self.text.close();
        }

        let takes_tick = !state.calls_behavior
            && ["", "0"].contains(&self.project.behaviors[self.behavior].element.field("exec"));
        let stays = !state.has_way_out() || takes_tick && state.paths.len() > 1;
        if stays || takes_tick {
            let wait = self.written(&Expr::name(if stays { "stay" } else { "next_tick" }));
            self.text.line(wait);
        }
        self.done = Some(match (state.calls_behavior, remembers) {
            (true, true) => Expr::name("has_returned"),
            (true, false) => Expr::name("done"),
            (false, _) => Expr::bool(true),
        });
        for path in &state.paths {
            let mut links = self.links(path);
            // Straight from a behavior to a node means "when it is done".
            let first = match () {
                () if path.is_direct() && !stays && links.is_empty() => None,
                () if path.is_direct() && !stays => Some("when succeeded"),
                () if path.is_direct() && remembers => Some("when has_returned"),
                () => {
                    links.first().is_none_or(|link| link.starts_with("set ")).then_some("when true")
                }
            };
            links.splice(..0, first.map(str::to_owned));
            links.push(match all[path.end].interrupting.as_ref().filter(|_| path.is_interrupt()) {
                Some(name) => format!("interrupt {name}"),
                None => format!("goto {}", all[path.end].name),
            });
            path.parts.iter().for_each(|part| self.text.comment(part.field("comment")));
            self.text.line(links.join(" "));
        }
        self.done = None;
        self.text.close();
    }

    fn links(&mut self, path: &Path<'_>) -> Vec<String> {
        let mut links = Vec::new();
        for part in &path.parts {
            for binding in all(part, "binding") {
                let link = self.binding(binding);
                links.push(if link.starts_with("set ") { link } else { format!("when {link}") });
            }
            if part.name == "condition" {
                let condition = match part.field("expr") {
                    "" => Expr::bool(false),
                    text => self.typed(&expression(text), Kind::Bool),
                };
                links.push(format!("when {}", self.written(&condition)));
            }
        }
        links
    }

    fn binding(&mut self, binding: &Element) -> String {
        let (target, value) = (binding.field("var"), binding.field("expr"));
        self.assignment(target, &expression(value))
            .unwrap_or_else(|| placeholder(&format!("{target} = {value}")).to_string())
    }

    /// A node's bindings and actions, and whether one of those is a behavior.
    fn lines(&mut self, node: &Element) -> (Vec<String>, bool) {
        let (mut lines, mut calls_behavior) = (Vec::new(), false);
        let parts = all(node, "binding").into_iter().chain([node]);
        for part in parts.filter(|_| !is_set(node, "isFinal") || node.name != "actionNode") {
            let is_compound = part.field("var") == ACTION;
            if part.name == "binding" && !is_compound {
                lines.push(self.binding(part));
                continue;
            }
            let may_be_behavior = is_compound || is_set(node, "isBehavior");
            for statement in statements(part.field("expr")) {
                let called = may_be_behavior.then(|| self.behavior_call(&statement)).flatten();
                calls_behavior |= called.is_some() || is_set(node, "isBehavior");
                lines.extend(called.or_else(|| self.statement(&statement)));
            }
        }
        (lines, calls_behavior)
    }

    /// `None` for one that does nothing.
    fn statement(&mut self, script: &Script<'_>) -> Option<String> {
        let translated = match (&script.form, as_call(script)) {
            (_, Some(("None", []))) => return None,
            (Form::Assignment(parts), _) => self.assignment(parts[0].text, &parts[1]),
            (_, Some(("chooseDS", _))) => {
                self.notes.add("dynamic scripting is not translated: a choice point tries its connectors in order; a reasoner can take its place");
                None
            }
            (_, Some((name, arguments))) => {
                let action = function(&self.project.actions, name)
                    .and_then(|(_, it)| self.invocation(it, arguments));
                action.map(|call| self.written(&call))
            }
            _ => None,
        };
        Some(translated.unwrap_or_else(|| placeholder(script.text).to_string()))
    }

    fn behavior_call(&mut self, script: &Script<'_>) -> Option<String> {
        let (name, arguments) = as_call(script)?;
        let (index, callee) = function(&self.project.behaviors, name)?;
        self.calls.insert((self.behavior, index));
        if self.circular.contains(&(self.behavior, index)) {
            let caller = &self.project.behaviors[self.behavior].name;
            self.notes.add(format!("behaviors cannot call each other in a circle, so `{caller}`'s call of `{}` is a placeholder", callee.name));
            return Some(placeholder(script.text).to_string());
        }
        let call = self.invocation(callee, arguments)?;
        for (at, argument) in call.as_call()?.1.iter().enumerate() {
            if self.can_change(&argument.value) {
                self.copied.insert((index, at));
            }
        }
        let call = self.written(&call);
        Some(if is_set(callee.element, "interrupt") {
            call
        } else {
            format!("uninterruptible {{ {call} }}")
        })
    }
}

fn as_call<'s>(script: &'s Script<'s>) -> Option<(&'s str, &'s [Script<'s>])> {
    match &script.form {
        Form::Name(name) => Some((name, &[])),
        Form::Call(callee, arguments) if matches!(callee.form, Form::Name(_)) => {
            Some((callee.text, arguments))
        }
        _ => None,
    }
}

/// A word for a node, from what it does.
fn title(node: &Element) -> &str {
    let first = node.field("expr").split(|it: char| !it.is_alphanumeric() && it != '_').next();
    match first.filter(|word| !word.is_empty() && word.len() < 60) {
        _ if is_set(node, "isFinal") => "end",
        word => word.unwrap_or("node"),
    }
}
