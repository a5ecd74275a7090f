//! What can be called, and how its arguments look as ports.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::{Argument, Expr, ExprKind, Tree};
use drillmaster_behavior::{Name, Type, Vocabulary, parse_expr};

use super::ports_of;
use crate::xml::Element;

#[derive(Clone, Debug)]
pub(super) struct Port {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) default: Option<Expr>,
}

/// A word, or something that the file defines.
#[derive(Clone, Debug, Default)]
pub(super) struct Callee {
    pub(super) ports: Vec<Port>,
    pub(super) is_condition: bool,
}

/// What the names in one file stand for.
pub(super) struct Words<'a> {
    pub(super) vocabulary: &'a Vocabulary,
    /// The file's behaviors, and its features and models that are conditions.
    defined: BTreeMap<Name, Callee>,
    /// The names of the trees that the XML has, by their `ID`s, and the other way round.
    pub(super) trees: BTreeMap<String, Name>,
    pub(super) ids: BTreeMap<Name, String>,
}

impl<'a> Words<'a> {
    pub(super) fn new(file: &drillmaster_behavior::ast::File, vocabulary: &'a Vocabulary) -> Self {
        let trees = file.trees().map(|it| (&it.name, &it.parameters, false));
        let features = file.features().map(|it| (&it.name, &it.parameters, true));
        let models = file.models().map(|it| (&it.name, &it.parameters, true));
        let defined =
            trees.chain(features).chain(models).map(|(name, parameters, is_condition)| {
                let ports = parameters.iter().map(|it| Port {
                    name: it.name.clone(),
                    ty: it.ty.clone(),
                    default: it.default.clone(),
                });
                (name.clone(), Callee { ports: ports.collect(), is_condition })
            });
        Self {
            vocabulary,
            defined: defined.collect(),
            trees: BTreeMap::new(),
            ids: BTreeMap::new(),
        }
    }

    pub(super) fn add_tree(&mut self, id: &str, name: &Name) {
        self.defined.entry(name.clone()).or_default();
        self.trees.insert(id.to_owned(), name.clone());
        self.ids.insert(name.clone(), id.to_owned());
    }

    /// A definition is hidden from its own body.
    pub(super) fn callee(&self, name: &str, within: &str) -> Option<Callee> {
        if let Some(defined) = self.defined.get(name).filter(|_| name != within) {
            return Some(defined.clone());
        }
        let word = self.vocabulary.word(name)?;
        let ports = word.parameters.iter().map(|it| Port {
            name: it.name.clone(),
            ty: it.ty.clone(),
            default: it.default.clone(),
        });
        let is_condition = self.vocabulary.find_observation(name).is_some();
        Some(Callee { ports: ports.collect(), is_condition })
    }
}

/// Whether a behavior can be a `<BehaviorTree>`.
pub(super) fn is_plain_tree(tree: &Tree) -> bool {
    !tree.is_network() && tree.task_kind().is_none() && tree.version.is_empty()
}

impl Port {
    /// BehaviorTree.CPP keeps some names for itself.
    pub(super) fn key(&self) -> String {
        match &*self.name {
            name @ ("name" | "ID") => format!("{name}_"),
            name if name.starts_with('_') => format!("port{name}"),
            name => name.to_owned(),
        }
    }

    /// A constant is in meters, seconds and degrees, and a bare name is a key of the blackboard.
    pub(super) fn write(&self, value: &Expr) -> String {
        match (&value.kind, value.as_name(), &self.ty) {
            (ExprKind::Number { value, unit }, ..) => unit.to_runtime(*value).to_string(),
            (_, Some(name), Type::Choice(names)) if names.contains(&name.into()) => name.to_owned(),
            (_, Some(name), _) if name != "none" => format!("{{{name}}}"),
            _ => value.to_string(),
        }
    }

    fn read(&self, text: &str) -> Option<Expr> {
        let text = text.trim();
        let key = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        match (key, text.parse::<f64>(), &self.ty) {
            (Some("="), ..) => Some(Expr::name(self.name.clone())),
            (Some(key), ..) => parse_expr(key).ok().filter(|it| it.as_name().is_some()),
            (_, Ok(value), Type::Number(kind)) => {
                value.is_finite().then(|| Expr::number(value, *kind))
            }
            _ => parse_expr(text).ok(),
        }
    }
}

impl Callee {
    pub(super) fn fill(&self, mut element: Element, arguments: &[Argument]) -> Element {
        for (index, port) in self.ports.iter().enumerate() {
            if let Some(value) = Argument::find(arguments, index, &port.name) {
                element = element.with(&port.key(), port.write(value));
            }
        }
        element
    }

    /// By position until one is left out. `None` if the element has a port that this does not.
    pub(super) fn arguments(&self, element: &Element) -> Option<Vec<Argument>> {
        let mut arguments = Vec::new();
        for (index, port) in self.ports.iter().enumerate() {
            // Groot writes every port, and leaves those that are not given empty.
            let Some(text) = element.get(&port.key()).filter(|text| !text.is_empty()) else {
                continue;
            };
            arguments.push(match arguments.len() == index {
                true => Argument::positional(port.read(text)?),
                false => Argument::named(port.name.clone(), port.read(text)?),
            });
        }
        let given = ports_of(element).filter(|(_, text)| !text.is_empty()).count();
        (given == arguments.len()).then_some(arguments)
    }
}
