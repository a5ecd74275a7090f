//! What a name means: a parameter, else one of the file's definitions, else a word.

use std::ops::Range;

use super::compiler::Compiler;
use super::functions::FUNCTIONS;
use super::terms::Value;
use crate::ast::{Composite, Feature, File, Item, Parameter, Tree};
use crate::vocabulary::WordId;
use crate::{ActionId, Diagnostic, ObservationId, Span, Type, Unit, limits};

#[derive(Clone, Copy)]
pub(super) enum Definition<'a> {
    Tree(&'a Tree),
    Feature(&'a Feature),
    /// With its place on the blackboard.
    Variable(&'a Parameter, u32),
}

impl Definition<'_> {
    pub(super) fn span(self) -> Span {
        match self {
            Self::Tree(tree) => tree.span,
            Self::Feature(feature) => feature.span,
            Self::Variable(variable, _) => variable.span,
        }
    }
}

#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// Sorted by name.
    by_name: Vec<(&'a str, Definition<'a>)>,
    /// In declared order.
    pub(super) variables: Vec<&'a Parameter>,
}

impl<'a> Definitions<'a> {
    pub(super) fn of(file: &'a File) -> Result<Self, Vec<Diagnostic>> {
        let Self { mut by_name, mut variables } = Self::default();
        for item in &file.items {
            match item {
                Item::Tree(tree) => by_name.push((&tree.name, Definition::Tree(tree))),
                Item::Feature(feature) => {
                    by_name.push((&feature.name, Definition::Feature(feature)))
                }
                Item::Blackboard(blackboard) => variables.extend(&blackboard.variables),
                Item::Block(_) => {}
            }
        }
        if let Some(excess) = variables.get(limits::VARIABLES) {
            let message = format!("the blackboard has more than {} variables", limits::VARIABLES);
            return Err(vec![Diagnostic::error(excess.span, message)]);
        }
        for (index, &variable) in (0..).zip(&variables) {
            by_name.push((&variable.name, Definition::Variable(variable, index)));
        }
        by_name.sort_by_key(|&(name, definition)| (name, definition.span()));
        let repeats = by_name.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| {
            Diagnostic::error(pair[1].1.span(), format!("`{}` is defined twice", pair[1].0))
                .with_help("rename or remove one of them")
        });
        let errors: Vec<_> = repeats.take(limits::DIAGNOSTICS).collect();
        if errors.is_empty() { Ok(Self { by_name, variables }) } else { Err(errors) }
    }

    pub(super) fn find(&self, name: &str) -> Option<Definition<'a>> {
        let index = self.by_name.binary_search_by_key(&name, |&(name, _)| name).ok()?;
        Some(self.by_name[index].1)
    }
}

/// A parameter and what was passed for it.
pub(super) struct Binding<'a> {
    pub(super) name: &'a str,
    pub(super) value: Value,
}

/// The parameters that an expression can name.
#[derive(Default)]
pub(super) struct Scope<'s> {
    /// Within `Compiler::bindings`.
    pub(super) bindings: Range<usize>,
    /// For a word's default, the scope of the call.
    pub(super) outer: Option<&'s Scope<'s>>,
    /// The tree or feature that the expression is in, whose name is hidden from it.
    pub(super) owner: Option<&'s str>,
}

pub(super) enum Meaning<'a> {
    Parameter(Value),
    Defined(Definition<'a>),
    Observation(ObservationId),
    Action(ActionId),
    /// A built-in function, or else a mistake.
    Other,
}

impl<'a> Compiler<'a> {
    /// A name with arguments is never a parameter or variable, so `speed(target)` is still the
    /// observation where there is a parameter `speed`.
    pub(super) fn meaning(&self, name: &str, is_bare: bool, scope: &Scope<'_>) -> Meaning<'a> {
        if is_bare && let Some(value) = self.parameter(name, scope) {
            return Meaning::Parameter(value.clone());
        }
        match self.definitions.find(name) {
            Some(Definition::Variable(..)) if !is_bare => {}
            Some(definition) if scope.owner != Some(name) => return Meaning::Defined(definition),
            _ => {}
        }
        match self.vocabulary.find(name) {
            Some(WordId::Observation(id)) => Meaning::Observation(id),
            Some(WordId::Action(id)) => Meaning::Action(id),
            None => Meaning::Other,
        }
    }

    pub(super) fn parameter(&self, name: &str, scope: &Scope<'_>) -> Option<&Value> {
        match self.bindings[scope.bindings.clone()].iter().find(|binding| binding.name == name) {
            Some(binding) => Some(&binding.value),
            None => self.parameter(name, scope.outer?),
        }
    }

    #[cold]
    pub(super) fn unknown_name(
        &self,
        name: &str,
        span: Span,
        expected: Option<&Type>,
        scope: &Scope<'_>,
    ) -> Diagnostic {
        if scope.owner == Some(name)
            && let Err(cycle) = self.refuse_cycle(name, span)
        {
            return cycle;
        }
        let is_variable = matches!(self.definitions.find(name), Some(Definition::Variable(..)));
        if is_variable || self.parameter(name, scope).is_some() {
            return Diagnostic::error(span, format!("`{name}` is a value, and takes no arguments"));
        }
        if Composite::ALL.iter().any(|kind| kind.keyword() == name) {
            return Diagnostic::error(span, format!("`{name}` has no children"))
                .with_help(format!("write `{name} {{ ... }}`"));
        }
        let wanted = match expected {
            None | Some(Type::Bool) => String::new(),
            Some(ty) => format!("; expected {}", ty.describe()),
        };
        let error = Diagnostic::error(span, format!("unknown name `{name}`{wanted}"));
        if let Some(symbol) = Unit::meant_by(name) {
            let help =
                format!("the unit `{symbol}` follows a number, with no spaces inside: `2 m/s`");
            return error.with_help(help);
        }
        let choices = match expected {
            Some(Type::Choice(names)) => &names[..],
            _ => &[],
        };
        let candidates = (self.bindings[scope.bindings.clone()].iter().map(|binding| binding.name))
            .chain(self.definitions.by_name.iter().map(|&(name, _)| name))
            .chain(self.vocabulary.names())
            .chain(FUNCTIONS.iter().map(|function| function.0))
            .chain(choices.iter().map(|name| &**name))
            .chain(["true", "false"]);
        let words: Vec<&str> = self.vocabulary.names().take(100).collect();
        let error = match words.is_empty() || !choices.is_empty() {
            true => error,
            false => error.with_help(format!("the vocabulary has {}", words.join(", "))),
        };
        error.suggesting(name, candidates)
    }
}
