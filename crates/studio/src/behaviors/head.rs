//! What a part of a file says before its braces. One form in the page edits one head.

use std::fmt::{self, Display, Formatter};

use drillmaster_behavior::{Type, ast};
use serde::{Deserialize, Serialize};

use super::formula::{Argument, Formula, Sort, all};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Head {
    /// The part that holds all others.
    File,
    /// A `tree`, `network`, `mission`, `task` or `reaction`.
    Behavior {
        keyword: String,
        name: String,
        parameters: Vec<Variable>,
        version: Vec<Qualifier>,
    },
    Feature {
        name: String,
        parameters: Vec<Variable>,
        value: Formula,
    },
    Fuzzy {
        name: String,
        parameters: Vec<Variable>,
        value: Formula,
    },
    Model {
        name: String,
        parameters: Vec<Variable>,
        sort: Sort,
        at: Option<Formula>,
    },
    Blackboard {
        shared: Option<String>,
    },
    Gauge {
        name: String,
        start: Option<Formula>,
    },
    Descriptor {
        name: String,
        start: Option<Formula>,
    },
    Settings {
        keyword: String,
        label: Option<String>,
    },
    /// A node with children.
    Block {
        keyword: String,
        arguments: Vec<Argument>,
    },
    Leaf {
        value: Formula,
    },
    Set {
        variable: String,
        value: Formula,
    },
    State {
        name: String,
    },
    /// `end` is `goto` or `interrupt` with a state, or `succeed` or `fail` without.
    Transition {
        links: Vec<Link>,
        end: String,
        state: Option<String>,
    },
    Clause {
        keyword: String,
        values: Vec<Formula>,
    },
    Variable(Variable),
    Local(Variable),
    /// Of a gauge.
    Rule {
        value: Formula,
    },
    Mode {
        name: String,
        arguments: Vec<Argument>,
    },
    /// Of a fuzzy variable.
    Term {
        name: String,
        value: Formula,
    },
    Setting {
        name: String,
        value: Formula,
    },
    /// Of a descriptor.
    Value {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) sort: Sort,
    pub(super) start: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Qualifier {
    pub(super) descriptor: String,
    pub(super) value: String,
}

/// A condition, or with a variable an assignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Link {
    pub(super) variable: Option<String>,
    pub(super) value: Formula,
}

impl From<&ast::Parameter> for Variable {
    fn from(parameter: &ast::Parameter) -> Self {
        let start = parameter.default.as_ref().map(Formula::from);
        Self { name: parameter.name.to_string(), sort: (&parameter.ty).into(), start }
    }
}

/// The name field of a head that declares one, by reference of either kind.
macro_rules! declared_name {
    ($head:expr) => {
        match $head {
            Head::Behavior { name, .. }
            | Head::Feature { name, .. }
            | Head::Fuzzy { name, .. }
            | Head::Model { name, .. }
            | Head::Gauge { name, .. }
            | Head::Descriptor { name, .. }
            | Head::State { name }
            | Head::Variable(Variable { name, .. })
            | Head::Local(Variable { name, .. })
            | Head::Mode { name, .. }
            | Head::Term { name, .. }
            | Head::Value { name } => Some(name),
            _ => None,
        }
    };
}

impl Head {
    /// The name that it declares.
    pub(super) fn name(&self) -> Option<&str> {
        declared_name!(self).map(String::as_str)
    }

    /// The same, declaring another name.
    pub(super) fn named(&self, new: &str) -> Self {
        let mut head = self.clone();
        declared_name!(&mut head).into_iter().for_each(|name| *name = new.into());
        head
    }

    pub(super) fn parameters(&self) -> &[Variable] {
        match self {
            Self::Behavior { parameters, .. }
            | Self::Feature { parameters, .. }
            | Self::Fuzzy { parameters, .. }
            | Self::Model { parameters, .. } => parameters,
            _ => &[],
        }
    }

    /// Whether its name means something everywhere in the file.
    pub(super) fn is_global(&self) -> bool {
        let is_inner = matches!(
            self,
            Self::State { .. } | Self::Local(_) | Self::Term { .. } | Self::Value { .. }
        );
        self.name().is_some() && !is_inner
    }

    /// Whether braces must follow it.
    pub(super) fn needs_braces(&self) -> bool {
        matches!(
            self,
            Self::Behavior { .. }
                | Self::Fuzzy { .. }
                | Self::Model { .. }
                | Self::Blackboard { .. }
                | Self::Gauge { .. }
                | Self::Descriptor { .. }
                | Self::Settings { .. }
                | Self::Block { .. }
                | Self::State { .. }
        )
    }

    /// Its outermost expressions.
    pub(super) fn formulas(&mut self) -> Vec<&mut Formula> {
        fn starts(variables: &mut [Variable]) -> impl Iterator<Item = &mut Formula> {
            variables.iter_mut().flat_map(|variable| &mut variable.start)
        }
        match self {
            Self::Behavior { parameters, .. } => starts(parameters).collect(),
            Self::Feature { parameters, value, .. } | Self::Fuzzy { parameters, value, .. } => {
                starts(parameters).chain([value]).collect()
            }
            Self::Model { parameters, at, .. } => starts(parameters).chain(at).collect(),
            Self::Gauge { start, .. }
            | Self::Descriptor { start, .. }
            | Self::Variable(Variable { start, .. })
            | Self::Local(Variable { start, .. }) => start.iter_mut().collect(),
            Self::Block { arguments, .. } | Self::Mode { arguments, .. } => {
                arguments.iter_mut().map(|argument| &mut argument.value).collect()
            }
            Self::Leaf { value }
            | Self::Set { value, .. }
            | Self::Rule { value }
            | Self::Term { value, .. }
            | Self::Setting { value, .. } => vec![value],
            Self::Transition { links, .. } => links.iter_mut().map(|it| &mut it.value).collect(),
            Self::Clause { values, .. } => values.iter_mut().collect(),
            Self::File
            | Self::Blackboard { .. }
            | Self::Settings { .. }
            | Self::State { .. }
            | Self::Value { .. } => Vec::new(),
        }
    }
}

/// `PREFIX VALUE`, or nothing.
fn optional(prefix: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!("{prefix}{value}")).unwrap_or_default()
}

/// `OPEN A, B CLOSE`, or nothing for an empty list.
fn listed(open: &str, list: &[impl Display], close: &str) -> String {
    let list: Vec<_> = list.iter().map(ToString::to_string).collect();
    if list.is_empty() { String::new() } else { format!("{open}{}{close}", list.join(", ")) }
}

impl Display for Variable {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let start = optional(" = ", self.start.as_ref());
        write!(out, "{}: {}{start}", self.name, Type::from(&self.sort))
    }
}

impl Display for Qualifier {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.descriptor, self.value)
    }
}

impl Display for Head {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let parameters = listed("(", self.parameters(), ")");
        let call = |name: &str, arguments: &[Argument]| ast::Expr::call(name, all(arguments));
        match self {
            Self::File => Ok(()),
            Self::Behavior { keyword, name, version, .. } => {
                write!(out, "{keyword} {name}{parameters}{}", listed(" for ", version, ""))
            }
            Self::Feature { name, value, .. } => {
                write!(out, "feature {name}{parameters} = {value}")
            }
            Self::Fuzzy { name, value, .. } => write!(out, "fuzzy {name}{parameters} = {value}"),
            Self::Model { name, sort, at, .. } => {
                let at = optional(" at ", at.as_ref());
                write!(out, "model {name}{parameters}: {}{at}", Type::from(sort))
            }
            Self::Blackboard { shared: None } => out.write_str("blackboard"),
            Self::Blackboard { shared: Some(group) } => write!(out, "shared {group}"),
            Self::Gauge { name, start } => {
                write!(out, "gauge {name}{}", optional(" = ", start.as_ref()))
            }
            Self::Descriptor { name, start } => {
                write!(out, "descriptor {name}{}", optional(" = ", start.as_ref()))
            }
            Self::Settings { keyword, label } => {
                write!(out, "{keyword}{}", optional(" ", label.as_deref().map(ast::Expr::text)))
            }
            Self::Block { keyword, arguments } => call(keyword, arguments).fmt(out),
            Self::Leaf { value } | Self::Rule { value } => value.fmt(out),
            Self::Set { variable, value } => write!(out, "set {variable} = {value}"),
            Self::State { name } => write!(out, "state {name}"),
            Self::Transition { links, end, state } => {
                links.iter().try_for_each(|Link { variable, value }| match variable {
                    Some(variable) => write!(out, "set {variable} = {value} "),
                    None => write!(out, "when {value} "),
                })?;
                write!(out, "{end}{}", optional(" ", state.as_ref()))
            }
            Self::Clause { keyword, values } => write!(out, "{keyword}{}", listed(" ", values, "")),
            Self::Variable(variable) => variable.fmt(out),
            Self::Local(variable) => write!(out, "local {variable}"),
            Self::Mode { name, arguments } => write!(out, "mode {}", call(name, arguments)),
            Self::Term { name, value } | Self::Setting { name, value } => {
                write!(out, "{name} = {value}")
            }
            Self::Value { name } => out.write_str(name),
        }
    }
}
