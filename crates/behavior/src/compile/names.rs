//! What a name means: a parameter, else one of the file's definitions, else a word.

use std::ops::Range;

use super::compiler::Compiler;
use super::declarations::unknown_types;
use super::functions::FUNCTIONS;
use super::terms::Value;
use crate::ast::{Descriptor, Feature, File, Gauge, Item, Model, Parameter, Tree, block_keywords};
use crate::runtime::program::Slot;
use crate::vocabulary::WordId;
use crate::{ActionId, Diagnostic, Name, ObservationId, Span, Type, Unit, Vocabulary, limits};

#[derive(Clone, Copy)]
pub(super) enum Definition<'a> {
    Tree(&'a Tree),
    Feature(&'a Feature),
    Model(&'a Model),
    /// With its place on the blackboard.
    Variable(&'a Parameter, u32),
}

impl Definition<'_> {
    pub(super) fn span(self) -> Span {
        match self {
            Self::Tree(tree) => tree.span,
            Self::Feature(feature) => feature.span,
            Self::Model(model) => model.span,
            Self::Variable(variable, _) => variable.span,
        }
    }
}

#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// Sorted by name.
    by_name: Vec<(&'a str, Definition<'a>)>,
    /// The descriptors, and then the others in declared order.
    pub(super) variables: Vec<&'a Parameter>,
    /// Missions, tasks and reactions, as written.
    pub(super) tasks: Vec<&'a Tree>,
    pub(super) descriptors: Vec<&'a Descriptor>,
    /// Each with the index of its variable, which those of its modes follow.
    pub(super) gauges: Vec<(&'a Gauge, u32)>,
    /// The indices of the shared variables, each with its kind of group.
    pub(super) shared: Vec<(u32, &'a Name)>,
}

impl<'a> Definitions<'a> {
    /// Refuses unknown types here, as every use of one would give a further, misleading error.
    pub(super) fn of(file: &'a File, vocabulary: &Vocabulary) -> Result<Self, Vec<Diagnostic>> {
        let (mut by_name, mut gauges, mut shared) = (Vec::new(), Vec::new(), Vec::new());
        let descriptors: Vec<_> = file.descriptors().collect();
        let mut variables: Vec<_> =
            descriptors.iter().map(|descriptor| &descriptor.variable).collect();
        for item in &file.items {
            match item {
                Item::Tree(tree) => by_name.push((&*tree.name, Definition::Tree(tree))),
                Item::Feature(feature) => {
                    by_name.push((&feature.name, Definition::Feature(feature)))
                }
                Item::Model(model) => by_name.push((&model.name, Definition::Model(model))),
                Item::Blackboard(blackboard) => {
                    for variable in &blackboard.variables {
                        shared.extend(
                            blackboard.shared.iter().map(|group| (variables.len() as u32, group)),
                        );
                        variables.push(variable);
                    }
                }
                Item::Gauge(gauge) => {
                    gauges.push((gauge, variables.len() as u32));
                    variables.push(&gauge.variable);
                    variables.extend(gauge.modes.iter().map(|mode| &mode.variable));
                }
                Item::Descriptor(_) | Item::Block(_) => {}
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
        let is_repeat = |pair: &&[(&str, Definition<'_>)]| match (pair[0].1, pair[1].1) {
            _ if pair[0].0 != pair[1].0 => false,
            (Definition::Tree(first), Definition::Tree(second)) => first.version == second.version,
            _ => true,
        };
        let repeats = by_name.windows(2).filter(is_repeat).map(|pair| {
            Diagnostic::error(pair[1].1.span(), format!("`{}` is defined twice", pair[1].0))
                .with_help("rename or remove one of them")
        });
        let of_trees = file.trees().flat_map(|tree| &tree.parameters);
        let of_features = file.features().flat_map(|feature| &feature.parameters);
        let of_features = of_features.chain(file.models().flat_map(|model| &model.parameters));
        let declared = of_trees.chain(of_features).chain(variables.iter().copied());
        let errors: Vec<_> =
            repeats.chain(unknown_types(declared, vocabulary)).take(limits::DIAGNOSTICS).collect();
        if errors.is_empty() {
            let tasks = file.trees().filter(|tree| tree.task_kind().is_some()).collect();
            Ok(Self { by_name, tasks, variables, descriptors, gauges, shared })
        } else {
            Err(errors)
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<Definition<'a>> {
        self.all_named(name).next()
    }

    /// More than one only for the versions of a behavior.
    pub(super) fn all_named(&self, name: &str) -> impl Iterator<Item = Definition<'a>> {
        let first = self.by_name.partition_point(|&(other, _)| other < name);
        self.by_name[first..]
            .iter()
            .take_while(move |&&(other, _)| other == name)
            .map(|&(_, it)| it)
    }
}

/// A parameter and what was passed for it.
pub(super) struct Binding<'a> {
    pub(super) name: &'a str,
    pub(super) value: Value,
    /// Its word, if it is a network's local and so can be set.
    pub(super) local: Option<Slot>,
}

impl<'a> Binding<'a> {
    pub(super) fn new(name: &'a str, value: Value) -> Self {
        Self { name, value, local: None }
    }
}

/// The parameters that an expression can name.
#[derive(Default)]
pub(super) struct Scope<'s> {
    /// Within `Compiler::bindings`.
    pub(super) bindings: Range<usize>,
    /// For a word's default, the scope of the call; for a network or option, the one around it.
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
            Some(Definition::Tree(tree))
                if !is_bare && tree.yields_to_word() && self.vocabulary.find(name).is_some() => {}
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
        self.binding(name, scope).map(|binding| &binding.value)
    }

    pub(super) fn binding(&self, name: &str, scope: &Scope<'_>) -> Option<&Binding<'a>> {
        let own = self.bindings[scope.bindings.clone()].iter().find(|binding| binding.name == name);
        own.or_else(|| self.binding(name, scope.outer?))
    }

    /// `outer` with further names, which hide its own.
    pub(super) fn extended<'s>(
        &mut self,
        outer: &'s Scope<'s>,
        bindings: impl IntoIterator<Item = Binding<'a>>,
    ) -> Scope<'s> {
        let start = self.bindings.len();
        self.bindings.extend(bindings);
        Scope { bindings: start..self.bindings.len(), outer: Some(outer), owner: outer.owner }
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
        if ["done", "succeeded", "failed", "time_in_state"].contains(&name) {
            return Diagnostic::error(span, format!("`{name}` has no meaning here")).with_help(
                "it belongs in a transition, and an interrupt can only use `time_in_state`",
            );
        }
        if block_keywords().any(|keyword| keyword == name) {
            return Diagnostic::error(span, format!("`{name}` has no children"))
                .with_help(format!("add them in braces after it, as in `{name} {{ ... }}`"));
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
        let is_clause = self.is_in_task && !matches!(expected, Some(ty) if *ty != Type::Bool);
        let clauses: &[&str] = if is_clause {
            &["when", "needs", "unless", "achieves", "uses", "cost", "abandons"]
        } else {
            &[]
        };
        let candidates = (std::iter::successors(Some(scope), |scope| scope.outer))
            .flat_map(|scope| &self.bindings[scope.bindings.clone()])
            .map(|binding| binding.name)
            .chain(self.definitions.by_name.iter().map(|&(name, _)| name))
            .chain(self.vocabulary.names())
            .chain(FUNCTIONS.iter().map(|function| function.0))
            .chain(choices.iter().map(|name| &**name))
            .chain(["true", "false"])
            .chain(clauses.iter().copied());
        let words: Vec<&str> = self.vocabulary.names().take(100).collect();
        let error = match words.is_empty() || !choices.is_empty() {
            true => error,
            false if is_clause => error.with_help(format!(
                "a task's conditions follow `when`, `needs`, `unless` or `achieves`; the vocabulary has {}", words.join(", "))),
            false => error.with_help(format!("the vocabulary has {}", words.join(", "))),
        };
        error.suggesting(name, candidates)
    }
}
