//! All of a project but its behaviors.

use drillmaster_behavior::ast::{Descriptor, Expr, Parameter};
use drillmaster_behavior::{Dimension, Type, constant};

use super::Translator;
use super::diagram::is_set;
use super::project::{Function, Kind, Variable};
use super::script::{Form, expression};
use super::values::{call, placeholder};

impl Translator<'_> {
    pub(super) fn descriptors(&mut self) {
        let descriptors = self.project.categories.iter().map(|category| {
            let holder = self
                .project
                .globals
                .iter()
                .find(|it| category.is_held_by(it.element.field("name")));
            let start =
                holder.and_then(|it| category.value(it.element.field("initial").trim_matches('"')));
            let mut variable = Parameter::new(
                &*category.name,
                Type::choice(category.values.iter().map(|it| &*it.1)),
            );
            variable.default = start.filter(|&it| it != Descriptor::ROOT).map(Expr::name);
            Descriptor { variable, depths: category.values.iter().map(|it| it.2).collect() }
                .to_string()
        });
        self.section("", descriptors.collect());
    }

    /// A string's value is written without quotes.
    fn starting_value(&mut self, variable: &Variable<'_>, field: &str) -> Option<Expr> {
        let script = expression(variable.element.field(field));
        match script.form {
            Form::Text(_) => Some(self.typed(&script, variable.kind)),
            _ if variable.kind == Kind::Text => Some(self.text(variable.element.field(field))),
            _ if script.text.is_empty() => None,
            // One that names another could lead in a circle.
            _ => Some(self.typed(&script, variable.kind))
                .filter(|it| is_constant(it, variable.kind))
                .or(Some(placeholder(script.text))),
        }
    }

    pub(super) fn constant(&mut self, constant: &Variable<'_>) -> String {
        let value = self
            .starting_value(constant, "value")
            .unwrap_or_else(|| placeholder(constant.element.field("name")));
        format!("feature {} = {}", constant.name, self.written(&as_kind(value, constant.kind)))
    }

    pub(super) fn blackboard(&mut self) {
        // The global of a category without descriptors is there in every project, and seldom used.
        let is_needed =
            |it: &&Variable<'_>| !is_set(it.element, "polymorphic") || self.used.contains(&it.name);
        let globals = self
            .project
            .globals
            .iter()
            .filter(|it| self.variable(it.element.field("name")).is_some());
        let globals: Vec<_> = globals.filter(is_needed).collect();
        if globals.is_empty() {
            return;
        }
        self.text.line("");
        self.text.open("blackboard");
        for global in globals {
            let mut start = self.starting_value(global, "initial");
            if start
                .take_if(|it| it.as_call().is_some_and(|call| call.0 == "placeholder"))
                .is_some()
            {
                self.notes.add(format!(
                    "the starting value of `{}` is no constant, so it is left out",
                    global.name
                ));
                self.text.comment(&format!("Starts as {}", global.element.field("initial")));
            }
            let start = start.map(|start| self.written(&start));
            self.text.comment(global.element.field("description"));
            self.text.line(declaration(global, start));
        }
        self.text.close();
    }

    /// Of SimBionic's own actions and predicates, only those that are used.
    pub(super) fn declared(&mut self) {
        let is_needed =
            |it: &&Function<'_>| !is_set(it.element, "core") || self.used.contains(&it.name);
        let unwritten =
            |kind, it: &Function<'_>| placeholder(&format!("{kind} {}", it.element.field("name")));
        let actions = self
            .project
            .actions
            .iter()
            .filter(is_needed)
            .map(|it| format!("tree {} {{ {} }}", heading(it), unwritten("action", it)));
        let predicates = self.project.predicates.iter().filter(is_needed).map(|it| {
            format!("feature {} = {}", heading(it), as_kind(unwritten("predicate", it), it.result))
        });
        let lines = actions.chain(predicates).collect();
        self.section("The project's actions and predicates. Put your simulator's words in place of the placeholders.", lines);
    }
}

fn is_constant(expr: &Expr, kind: Kind) -> bool {
    let ty = if kind == Kind::Bool { Type::Bool } else { Dimension::NONE.into() };
    constant(expr, &ty).is_ok()
}

/// A placeholder that nothing gives a type is a number.
fn as_kind(value: Expr, kind: Kind) -> Expr {
    match kind == Kind::Bool && value.as_call().is_some() {
        true => call("if", [value, Expr::bool(true), Expr::bool(false)]),
        false => value,
    }
}

pub(super) fn heading(function: &Function<'_>) -> String {
    let parameters: Vec<_> =
        function.parameters.iter().map(|it| format!("{}: {}", it.name, it.kind.ty())).collect();
    if parameters.is_empty() {
        function.name.clone()
    } else {
        format!("{}({})", function.name, parameters.join(", "))
    }
}

/// Without a start, it is as JavaScript counts null.
pub(super) fn declaration(variable: &Variable<'_>, start: Option<String>) -> String {
    let start = start.as_deref().or(match variable.kind {
        Kind::Bool => Some("false"),
        Kind::Integer | Kind::Float => Some("0"),
        _ => None,
    });
    format!(
        "{}: {}{}",
        variable.name,
        variable.kind.ty(),
        start.map_or(String::new(), |it| format!(" = {it}"))
    )
}
