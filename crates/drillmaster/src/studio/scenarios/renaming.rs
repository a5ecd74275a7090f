//! Renaming a thing wherever the scenario mentions it.

use drillmaster_behavior::ast::{Expr, ExprKind};
use drillmaster_behavior::{Type, parse_expr};
use drillmaster_sim::scenario_vocabulary;
use serde::Deserialize;
use serde_json::Value;

use super::editing::Edit;
use super::layout::{Step, children, joined, matching};
use super::library::Library;

const CONDITIONS: [&str; 5] =
    ["phase.*.when", "phase.*.until", "event.*.when", "end.*", "measure.*"];
const GROUPS: [&str; 3] = ["event.*.to", "event.*.destroy", "event.*.enter"];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Entity,
    Unit,
    Side,
    Route,
    Area,
    Event,
    /// A bridge or a minefield.
    Feature,
}

impl Kind {
    /// The tables in which such names are keys, and the values that are such names.
    fn places(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Entity => (&[], &["entity.*.target", "entity.*.holder", "assign.*.target"]),
            Self::Unit => (
                &["unit", "phase.*.tasks", "on_call.*"],
                &["entity.*.unit", "assign.*.unit", "unit.*.part_of", "phase.*.wait_for.*"],
            ),
            Self::Side => (
                &["side"],
                &["entity.*.side", "unit.*.side", "assign.*.side", "side.*.hostile_to.*"],
            ),
            Self::Route => (&["route"], &["entity.*.route", "unit.*.route"]),
            Self::Area => (&["area"], &["entity.*.position", "event.*.shell"]),
            Self::Event => (&["event"], &[]),
            Self::Feature => (&[], &["event.*.block", "event.*.clear"]),
        }
    }

    fn is_group(self) -> bool {
        matches!(self, Self::Entity | Self::Unit | Self::Side)
    }

    /// Whether a parameter of this type takes such a name.
    fn fits(self, ty: &Type) -> bool {
        let Type::Handle(kind) = ty else { return false };
        match &**kind {
            "group" => self.is_group(),
            "entity" => self == Self::Entity,
            "route" => self == Self::Route,
            "area" => self == Self::Area,
            "event" => self == Self::Event,
            _ => false,
        }
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Renaming {
    pub(super) kind: Kind,
    pub(super) from: String,
    pub(super) to: String,
}

/// The tasks of the phases and those on call, each after its path.
pub(super) fn tasks(data: &Value) -> Vec<(Vec<Step>, &Value)> {
    let patterns = ["phase.*.tasks.*", "phase.*.tasks.*.*", "on_call.*.*", "on_call.*.*.*"];
    patterns.iter().flat_map(|it| matching(data, it)).filter(|it| it.1.is_string()).collect()
}

/// The name that an argument is, bare or in quotes.
pub(super) fn name_in(argument: &Expr) -> Option<&str> {
    match &argument.kind {
        ExprKind::Text(text) => Some(text),
        _ => argument.as_name(),
    }
}

impl Renaming {
    pub(super) fn edits(&self, data: &Value, library: &Library) -> Result<Vec<Edit>, String> {
        let Self { kind, from, to } = self;
        let entities = matching(data, "entity.*");
        let named = |name: &str| entities.iter().find(|it| it.1["name"] == name);
        let own = named(from).filter(|_| *kind == Kind::Entity);
        if own.is_some() && named(to).is_some() {
            return Err(format!("the name `{to}` is taken; choose another"));
        }
        // Those of one `count` are named after it.
        let count = own.and_then(|it| it.1["count"].as_u64()).unwrap_or(0);
        let renamed = |name: &str| {
            let number = name.strip_prefix(from.as_str())?;
            let is_copy = number.parse().is_ok_and(|it: u64| (1..=count).contains(&it));
            (number.is_empty() || is_copy).then(|| format!("{to}{number}"))
        };

        let (tables, values) = kind.places();
        let groups = GROUPS.iter().filter(|_| kind.is_group());
        let mut names: Vec<_> =
            values.iter().chain(groups).flat_map(|it| matching(data, it)).collect();
        let arguments = ["entity.*.arguments.*", "assign.*.arguments.*"];
        names.extend(arguments.iter().flat_map(|it| matching(data, it)).filter(|(path, _)| {
            let is_meant = |name: &str| path.last() == Some(&name.into());
            library.settings().any(|it| is_meant(&it.name) && kind.fits(&it.ty))
        }));
        names.extend(own.map(|(path, entity)| (joined(path, "name"), &entity["name"])));
        let mut changed: Vec<_> =
            names.into_iter().filter_map(|it| Some((it.0, renamed(it.1.as_str()?)?))).collect();

        let facts = scenario_vocabulary();
        let in_fact = |call: &str, position: usize, name: Option<&str>| {
            let parameters = facts.word(call).into_iter().flat_map(|it| &it.parameters);
            parameters.enumerate().any(|(at, it)| {
                name.map_or(at == position, |name| *it.name == *name) && kind.fits(&it.ty)
            })
        };
        let in_task = |call: &str, position: usize, name: Option<&str>| {
            let trees = library.trees().filter(|it| *it.name == *call);
            trees.flat_map(|it| it.parameters.iter().enumerate()).any(|(at, it)| {
                name.map_or(at == position, |name| *it.name == *name) && kind.fits(&it.ty)
            })
        };
        for (path, value) in CONDITIONS.iter().flat_map(|it| matching(data, it)) {
            changed.extend(rewritten(value, &in_fact, &renamed).map(|it| (path, it)));
        }
        for (path, value) in tasks(data) {
            changed.extend(rewritten(value, &in_task, &renamed).map(|it| (path, it)));
        }

        // Keys go last, since the paths above lead through them.
        let keys = tables.iter().flat_map(|it| matching(data, it)).filter_map(|(path, table)| {
            let (key, _) = children(table).into_iter().find(|it| it.0 == from.as_str().into())?;
            Some(Edit::Rename { path: joined(&path, key), to: to.clone() })
        });
        let sets = changed.into_iter().map(|(path, text)| Edit::Set { path, value: text.into() });
        Ok(sets.chain(keys).collect())
    }
}

/// An expression with new names for those of its arguments that `takes_name`, if it has any.
fn rewritten(
    value: &Value,
    takes_name: &dyn Fn(&str, usize, Option<&str>) -> bool,
    renamed: &dyn Fn(&str) -> Option<String>,
) -> Option<String> {
    let mut text = value.as_str()?.to_owned();
    let mut changes = Vec::new();
    parse_expr(&text).ok()?.visit_mut(&mut |expr| {
        let Some((call, arguments)) = expr.as_call() else { return };
        for (position, argument) in arguments.iter().enumerate() {
            if takes_name(call, position, argument.name.as_deref())
                && let Some(new) = name_in(&argument.value).and_then(renamed)
            {
                changes.push((argument.value.span, spelled(&new)));
            }
        }
    });
    changes.sort();
    changes.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    (!changes.is_empty()).then_some(text)
}

/// A name as an argument: in quotes, unless it is a plain word.
fn spelled(name: &str) -> String {
    match parse_expr(name).is_ok_and(|it| it.as_name() == Some(name)) {
        true => name.to_owned(),
        false => Expr::text(name).to_string(),
    }
}
