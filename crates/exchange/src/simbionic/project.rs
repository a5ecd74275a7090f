//! What a project declares, each thing under the name that it has in the `.drill` file.

use crate::names::Names;
use crate::xml::Element;

/// What a value is, as far as a translation can tell. All but `Bool` become a `number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Bool,
    Integer,
    Float,
    Text,
    Object,
    Null,
    /// A placeholder, which takes the type of its place.
    Open,
}

impl Kind {
    fn of(java: &str) -> Self {
        match java.trim_start_matches("java.lang.").to_ascii_lowercase().as_str() {
            "boolean" => Self::Bool,
            "integer" | "int" | "long" | "short" | "byte" => Self::Integer,
            "float" | "double" | "number" => Self::Float,
            "string" => Self::Text,
            _ => Self::Object,
        }
    }

    pub(super) fn ty(self) -> &'static str {
        if self == Self::Bool { "bool" } else { "number" }
    }
}

/// A constant, global, parameter or local.
#[derive(Clone, Debug)]
pub(super) struct Variable<'a> {
    pub(super) element: &'a Element,
    pub(super) name: String,
    pub(super) kind: Kind,
}

/// An action, predicate or behavior.
#[derive(Clone, Debug)]
pub(super) struct Function<'a> {
    pub(super) element: &'a Element,
    pub(super) name: String,
    pub(super) parameters: Vec<Variable<'a>>,
    pub(super) result: Kind,
}

/// A category that has descriptors.
#[derive(Clone, Debug)]
pub(super) struct Category<'a> {
    /// Among all categories, which is also its place in a version's indices.
    pub(super) index: usize,
    pub(super) name: String,
    /// Each descriptor's own name, its name in the file and its depth, parents first. The category
    /// itself comes first.
    pub(super) values: Vec<(&'a str, String, usize)>,
}

impl Category<'_> {
    /// The global that holds an entity's descriptor.
    pub(super) fn is_held_by(&self, global: &str) -> bool {
        global.strip_prefix('g') == Some(self.values[0].0)
    }

    pub(super) fn value(&self, own: &str) -> Option<&str> {
        self.values.iter().find(|value| value.0 == own).map(|value| value.1.as_str())
    }
}

pub(super) struct Project<'a> {
    /// The main one first.
    pub(super) behaviors: Vec<Function<'a>>,
    pub(super) actions: Vec<Function<'a>>,
    pub(super) predicates: Vec<Function<'a>>,
    pub(super) constants: Vec<Variable<'a>>,
    pub(super) globals: Vec<Variable<'a>>,
    pub(super) categories: Vec<Category<'a>>,
    /// For each behavior, the names of its parameters.
    pub(super) scopes: Vec<Names>,
}

/// The elements of a kind in a list, and in its folders.
fn listed<'a>(list: &'a Element, kind: &str, found: &mut Vec<&'a Element>) {
    for child in &list.children {
        match child.name.strip_prefix(kind) {
            Some("") => found.push(child),
            Some("s" | "Folder" | "Children") => listed(child, kind, found),
            _ => {}
        }
    }
}

pub(super) fn all<'a>(parent: &'a Element, kind: &str) -> Vec<&'a Element> {
    let mut found = Vec::new();
    listed(parent, kind, &mut found);
    found
}

pub(super) fn variables<'a>(
    elements: Vec<&'a Element>,
    names: &mut Names,
    outer: &Names,
) -> Vec<Variable<'a>> {
    let variable = |element: &'a Element| Variable {
        element,
        name: names.claim_beside(element.field("name"), outer),
        kind: Kind::of(element.field("type")),
    };
    elements.into_iter().map(variable).collect()
}

pub(super) fn find<'v, 'a>(
    all: &'v [Variable<'a>],
    own: &str,
) -> Option<(usize, &'v Variable<'a>)> {
    all.iter().enumerate().find(|(_, it)| it.element.field("name") == own)
}

pub(super) fn function<'f, 'a>(
    all: &'f [Function<'a>],
    own: &str,
) -> Option<(usize, &'f Function<'a>)> {
    all.iter().enumerate().find(|(_, it)| it.element.field("name") == own)
}

impl<'a> Project<'a> {
    pub(super) fn read(root: &'a Element, names: &mut Names) -> Self {
        let [mut behaviors, actions, predicates] =
            ["behavior", "action", "predicate"].map(|kind| {
                let function = |element: &'a Element| Function {
                    element,
                    name: names.claim(element.field("name")),
                    parameters: Vec::new(),
                    result: Kind::of(element.field("returnType")),
                };
                all(root, kind).into_iter().map(function).collect::<Vec<_>>()
            });
        if let Some((main, _)) = function(&behaviors, root.field("main")) {
            behaviors[..=main].rotate_right(1);
        }
        let categories = root.all("categories").flat_map(|it| it.all("category")).enumerate();
        let categories = categories.filter_map(|(index, it)| category(index, it, names)).collect();
        let [constants, globals] =
            ["constant", "global"].map(|kind| variables(all(root, kind), names, &Names::default()));
        let mut project = Self {
            behaviors,
            actions,
            predicates,
            constants,
            globals,
            categories,
            scopes: Vec::new(),
        };
        for function in
            project.behaviors.iter_mut().chain(&mut project.actions).chain(&mut project.predicates)
        {
            let parameters =
                function.element.all("parameters").flat_map(|it| it.all("param")).collect();
            let mut scope = Names::default();
            function.parameters = variables(parameters, &mut scope, names);
            project.scopes.push(scope);
        }
        project
    }
}

fn category<'a>(index: usize, element: &'a Element, names: &mut Names) -> Option<Category<'a>> {
    // The schema spells them so.
    fn gather<'a>(
        parent: &'a Element,
        depth: usize,
        values: &mut Vec<(&'a str, String, usize)>,
        names: &mut Names,
    ) {
        let lists = parent.children.iter().filter(|it| it.name.starts_with("descr"));
        for descriptor in lists.flat_map(|list| &list.children) {
            values.push((descriptor.field("name"), names.claim(descriptor.field("name")), depth));
            gather(descriptor, depth + 1, values, names);
        }
    }
    let mut values = vec![(element.field("name"), "any".to_owned(), 0)];
    gather(element, 1, &mut values, &mut Names::default());
    (values.len() > 1).then(|| Category { index, name: names.claim(element.field("name")), values })
}
