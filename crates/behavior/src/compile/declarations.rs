//! Parameters and variables, and compiling a definition that nothing calls.

use std::collections::BTreeSet;

use super::Checked;
use super::compiler::{Compiler, Exits};
use super::expressions::dimension_of;
use super::fuzzy::fuzzy_set;
use super::names::{Binding, Scope};
use super::terms::Value;
use crate::ast::{Expr, Feature, Model, Parameter, Tree};
use crate::runtime::control::Shared;
use crate::runtime::program::{FIRST_PARAMETER, Slot};
use crate::{Diagnostic, Type, Variable, Vocabulary};

impl<'a> Compiler<'a> {
    /// Compiles `tree` as the root of a behavior, and gives its parameters and variables. Only a
    /// tree that `is_run` needs constant defaults.
    pub(super) fn entry(&mut self, tree: &'a Tree, is_run: bool) -> (Vec<Variable>, Vec<Variable>) {
        self.initial = vec![0.0; FIRST_PARAMETER];
        let scope = self.declare_parameters(&tree.parameters, Some(&tree.name));
        let mut variables = self.declare_variables();
        self.gauges();
        let mut parameters = Vec::new();
        if is_run {
            parameters = self.constant_defaults(tree);
        } else {
            self.check_defaults(&tree.parameters, &scope);
        }
        parameters.extend(variables.drain(..self.definitions.descriptors.len()));
        self.inlining.push(&tree.name);
        self.versions(tree, None, Exits::FINISH, &scope);
        (parameters, variables)
    }

    pub(super) fn feature_alone(&mut self, feature: &'a Feature) {
        let scope = self.scope_alone(&feature.name, &feature.parameters);
        let checked = self.expr(&feature.value, None, &scope).and_then(|Value { ty, .. }| {
            feature.terms.iter().try_for_each(|term| {
                dimension_of(feature.value.span, &ty).and_then(|_| fuzzy_set(term, &ty)).map(drop)
            })
        });
        if let Err(error) = checked {
            self.report(error);
        }
    }

    pub(super) fn model_alone(&mut self, model: &'a Model) {
        let scope = self.scope_alone(&model.name, &model.parameters);
        if let Err(error) = self.model(model, &scope) {
            self.report(error);
        }
    }

    fn scope_alone(&mut self, name: &'a str, parameters: &'a [Parameter]) -> Scope<'a> {
        let scope = self.declare_parameters(parameters, Some(name));
        self.declare_variables();
        self.check_defaults(parameters, &scope);
        self.inlining.push(name);
        scope
    }

    /// Gives each parameter a word of the state.
    pub(super) fn declare_parameters(
        &mut self,
        parameters: &'a [Parameter],
        owner: Option<&'a str>,
    ) -> Scope<'a> {
        for parameter in parameters {
            if self.bindings.iter().any(|earlier| earlier.name == &*parameter.name) {
                let message = format!("there are two parameters named `{}`", parameter.name);
                self.report(Diagnostic::error(parameter.span, message));
            }
            let slot = self.new_slot(f64::NAN);
            let value = Value { code: self.load(slot, true), ty: parameter.ty.clone() };
            self.bindings.push(Binding::new(&parameter.name, value));
        }
        Scope { bindings: 0..parameters.len(), outer: None, owner }
    }

    /// Gives each blackboard variable a word of the state.
    pub(super) fn declare_variables(&mut self) -> Vec<Variable> {
        let first = self.initial.len();
        self.first_variable = Some(first as Slot);
        self.initial.resize(first + self.definitions.variables.len(), f64::NAN);
        let mut variables = Vec::new();
        for (index, variable) in self.definitions.variables.iter().enumerate() {
            if self.is_shallow {
                // Starting values are checked once, so that a large library can have many facts.
                self.size += usize::from(index.is_multiple_of(16));
                let Parameter { name, ty, .. } = variable;
                variables.push(Variable { name: name.clone(), ty: ty.clone(), default: None });
                continue;
            }
            self.size += 1;
            variables.push(self.start_value(variable, first + index, &Scope::default()));
        }
        let gauges = self.definitions.gauges.iter();
        let of_gauges =
            gauges.flat_map(|&(gauge, index)| index as usize..=index as usize + gauge.modes.len());
        for index in (0..self.definitions.descriptors.len()).chain(of_gauges) {
            self.initial[first + index] = *variables[index].default.get_or_insert(0.0);
        }
        for &(index, group) in &self.definitions.shared {
            let written = self.new_slot(0.0);
            self.new_slot(0.0);
            self.program.shared.push(Shared {
                group: group.clone(),
                copy: first as Slot + index,
                written,
            });
        }
        variables
    }

    /// Each default sees the defaults of earlier parameters.
    fn constant_defaults(&mut self, tree: &'a Tree) -> Vec<Variable> {
        let start = self.bindings.len();
        let mut parameters = Vec::with_capacity(tree.parameters.len());
        for (index, parameter) in tree.parameters.iter().enumerate() {
            let scope =
                Scope { bindings: start..start + index, outer: None, owner: Some(&tree.name) };
            let variable = self.start_value(parameter, FIRST_PARAMETER + index, &scope);
            let code = match variable.default {
                Some(default) => self.number(default),
                None => self.bindings[index].value.code,
            };
            let value = Value { code, ty: parameter.ty.clone() };
            self.bindings.push(Binding::new(&parameter.name, value));
            parameters.push(variable);
        }
        self.bindings.truncate(start);
        parameters
    }

    fn start_value(&mut self, declared: &'a Parameter, slot: usize, scope: &Scope<'_>) -> Variable {
        let default = own_default(declared).and_then(|default| {
            self.constant(default, &declared.ty, scope).map_err(|error| self.report(error)).ok()
        });
        self.initial[slot] = default.unwrap_or(f64::NAN);
        Variable { name: declared.name.clone(), ty: declared.ty.clone(), default }
    }

    fn check_defaults(&mut self, parameters: &'a [Parameter], scope: &Scope<'_>) {
        for (index, parameter) in parameters.iter().enumerate() {
            let earlier = Scope { bindings: 0..index, ..*scope };
            if let Some(default) = own_default(parameter)
                && let Err(error) = self.typed(default, &parameter.ty, &earlier)
            {
                self.report(error);
            }
        }
    }

    pub(super) fn constant(
        &mut self,
        expr: &'a Expr,
        ty: &Type,
        scope: &Scope<'_>,
    ) -> Checked<f64> {
        let code = self.typed(expr, ty, scope)?;
        match self.as_constant(code) {
            Some(value) if !value.is_infinite() => Ok(value),
            Some(_) => Err(Diagnostic::error(expr.span, "this is infinite")),
            None => Err(Diagnostic::error(expr.span, "this must be a constant")
                .with_help("it is worked out at load, before there is anything to observe")),
        }
    }

    pub(super) fn check_ids(&mut self, tree: &Tree) {
        let mut ids = BTreeSet::new();
        tree.root.visit_nodes(&mut |node| {
            if let Some(mark) = node.id_mark()
                && !ids.insert(&mark.argument)
            {
                let message = format!("two nodes of `{}` are marked `{mark}`", tree.name);
                self.report(Diagnostic::error(mark.span, message).with_help("rename one of them"));
            }
        });
    }
}

/// An error for each of these whose type the vocabulary does not have.
pub(super) fn unknown_types<'p>(
    declared: impl IntoIterator<Item = &'p Parameter>,
    vocabulary: &Vocabulary,
) -> impl Iterator<Item = Diagnostic> {
    declared.into_iter().filter_map(move |declared| {
        let Type::Handle(kind) = &declared.ty else { return None };
        (!vocabulary.handles().any(|known| known == &**kind)).then(|| {
            Diagnostic::error(declared.span, format!("unknown type `{kind}`"))
                .with_help("write a unit such as `m` or `m/s`, or `number`, `bool`, `entity` or `choice(a, b)`")
                .suggesting(kind, vocabulary.handles().chain(["number", "bool"]))
        })
    })
}

/// The default, unless it is the parameter's own name, which asks for the caller's parameter.
pub(super) fn own_default(parameter: &Parameter) -> Option<&Expr> {
    parameter.default.as_ref().filter(|default| default.as_name() != Some(&parameter.name))
}
