//! The behaviors that a scenario can assign, and what each must be given.

use drillmaster_behavior::ast::{File, NodeKind, Parameter, Tree};
use drillmaster_behavior::{Source, Type};
use drillmaster_sim::Files;
use serde_json::{Value, json};

const MOST_FILES: usize = 300;

pub(super) struct Library(Vec<Source>);

impl Library {
    /// Leaves out the files that cannot be read.
    pub(super) fn read(names: &[String], files: &dyn Files) -> Self {
        let read = |name: &String| Some(Source::parse(name, files.text(name).ok()?));
        Self(names.iter().take(MOST_FILES).filter_map(read).collect())
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.0.iter().flat_map(|it| it.file().trees())
    }

    /// All that `arguments` can set in any of them.
    pub(super) fn settings(&self) -> impl Iterator<Item = &Parameter> {
        let variables = self.0.iter().flat_map(|it| variables(it.file()));
        self.trees().flat_map(|it| &it.parameters).chain(variables)
    }

    /// `BehaviorFile[]` in the page's `scenario/model.ts`.
    pub(super) fn describe(&self) -> Value {
        self.0.iter().map(describe_file).collect()
    }
}

/// Those that each entity has for itself.
fn variables(file: &File) -> impl Iterator<Item = &Parameter> {
    file.blackboards().filter(|it| it.shared.is_none()).flat_map(|it| &it.variables)
}

fn describe_file(source: &Source) -> Value {
    let file = source.file();
    let is_first_version =
        |tree: &&Tree| file.tree(&tree.name).is_some_and(|it| it.span == tree.span);
    let trees = file.trees().filter(is_first_version).map(|tree| {
        let kind = match &tree.root.kind {
            NodeKind::Task { kind, .. } => kind.keyword(),
            _ if tree.is_network() => "network",
            _ => "tree",
        };
        let parameters = Value::from_iter(tree.parameters.iter().map(parameter));
        json!({ "name": *tree.name, "kind": kind, "parameters": parameters })
    });
    let descriptors = file.descriptors().map(|descriptor| {
        let mut described = parameter(&descriptor.variable);
        described["depths"] = json!(descriptor.depths);
        described
    });
    json!({
        "name": source.file_name(),
        "trees": Value::from_iter(trees),
        "variables": Value::from_iter(variables(file).map(parameter)),
        "descriptors": Value::from_iter(descriptors),
        "canVary": file.blocks().any(|it| matches!(&*it.kind, "spread" | "individual")),
    })
}

fn parameter(parameter: &Parameter) -> Value {
    let mut described = typed(&parameter.name, &parameter.ty);
    described["default"] = json!(parameter.default.as_ref().map(ToString::to_string));
    described
}

/// `Parameter` in the page's `scenario/model.ts`.
pub(super) fn typed(name: &str, ty: &Type) -> Value {
    match ty {
        Type::Number(it) => {
            json!({ "name": name, "kind": "number", "unit": it.unit().to_string() })
        }
        Type::Choice(names) => {
            let choices: Vec<&str> = names.iter().map(|it| &**it).collect();
            json!({ "name": name, "kind": "choice", "choices": choices })
        }
        _ => json!({ "name": name, "kind": ty.to_string() }),
    }
}
