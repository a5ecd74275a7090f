//! SimBionic's projects, as networks.
//!
//! A declared action becomes a tree, and a declared predicate a feature, whose body is a placeholder.
//! So calls of them are real calls, and each is bound to a simulator's word in one place.

mod declarations;
mod diagram;
mod network;
mod project;
mod script;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use drillmaster_behavior::ast::{Descriptor, Expr};

use self::declarations::{declaration, heading};
use self::project::{Project, Variable, all, find, variables};
use crate::names::Names;
use crate::text::{Notes, Text};
use crate::xml::Element;
use crate::{Fault, Translation};

/// What a translation may need, each before those that it needs in turn.
const HELPERS: [(&str, &str, &[&str]); 5] = [
    (
        "stay",
        "# Never ends, so that a state runs once and then waits for a transition.\ntree stay { repeat {} }",
        &[],
    ),
    ("next_tick", "# Ends on the next tick.\ntree next_tick { repeat(2) {} }", &[]),
    (
        "remainder",
        "feature remainder(x: number, y: number) = x - y * truncated(x / y)",
        &["truncated", "floor"],
    ),
    ("truncated", "feature truncated(x: number) = if(x < 0, -floor(-x), floor(x))", &["floor"]),
    ("floor", "feature floor(x: number) = round(x) - if(round(x) > x, 1, 0)", &[]),
];

/// Of the behaviors, actions, predicates, constants and globals of one project together.
const MOST_DECLARATIONS: usize = 5000;

pub(crate) fn import(root: &Element) -> Result<Translation, Fault> {
    let kinds = ["behavior", "action", "predicate", "constant", "global"];
    if all(root, "behavior").is_empty() {
        return Err(Fault::at(
            root.line,
            "it has no <behavior>, so it is no project of SimBionic 3 for Java, or an empty one",
        ));
    } else if kinds.iter().map(|kind| all(root, kind).len()).sum::<usize>() > MOST_DECLARATIONS {
        return Err(Fault::at(
            root.line,
            format!("it declares more than {MOST_DECLARATIONS} things; split it"),
        ));
    }
    let mut names = Names::default();
    names.reserve(HELPERS.iter().map(|helper| helper.0).chain(["has_returned", "is_ending"]));
    let project = &Project::read(root, &mut names);

    // How a behavior is written depends on its callers, so a first pass only looks.
    let mut first = Translator::new(project, names.clone());
    first.file()?;
    let mut second = Translator {
        copied: first.copied,
        circular: circular(&first.calls),
        ..Translator::new(project, names)
    };
    second.file()?;
    Ok(Translation { text: second.text.written, notes: second.notes.0 })
}

/// The calls without which none leads in a circle. Those of earlier behaviors are kept.
fn circular(calls: &BTreeSet<(usize, usize)>) -> BTreeSet<(usize, usize)> {
    let mut kept = BTreeSet::new();
    for &(caller, callee) in calls {
        let (mut reached, mut waiting) = (BTreeSet::from([callee]), vec![callee]);
        while let Some(next) = waiting.pop() {
            let called = kept.range((next, 0)..(next + 1, 0)).map(|&(_, to)| to);
            waiting.extend(called.filter(|&to| reached.insert(to)));
        }
        if !reached.contains(&caller) {
            kept.insert((caller, callee));
        }
    }
    calls - &kept
}

struct Translator<'a> {
    project: &'a Project<'a>,
    text: Text,
    notes: Notes,
    /// Those of the file's top level.
    names: Names,
    /// Those of all parameters and locals, which would hide a later one of the top level.
    local_names: Names,
    /// The name of the feature for each string.
    texts: BTreeMap<String, String>,
    /// The names in the expressions that have been written.
    used: BTreeSet<String>,
    /// The behavior that is being written, and the locals of its version.
    behavior: usize,
    locals: Vec<Variable<'a>>,
    /// What `IsDone()` stands for, in a transition.
    done: Option<Expr>,
    /// By behavior and place, the parameters that need a value of their own. Ours stand for their
    /// expressions, and cannot be set.
    copied: BTreeSet<(usize, usize)>,
    calls: BTreeSet<(usize, usize)>,
    circular: BTreeSet<(usize, usize)>,
}

impl<'a> Translator<'a> {
    fn new(project: &'a Project<'a>, names: Names) -> Self {
        let mut local_names = Names::default();
        project.scopes.iter().for_each(|scope| local_names.absorb(scope));
        Self {
            project,
            text: Text::default(),
            notes: Notes::default(),
            names,
            local_names,
            texts: BTreeMap::new(),
            used: BTreeSet::new(),
            behavior: 0,
            locals: Vec::new(),
            done: None,
            copied: BTreeSet::new(),
            calls: BTreeSet::new(),
            circular: BTreeSet::new(),
        }
    }

    fn written(&mut self, expr: &Expr) -> String {
        expr.visit(&mut |part| self.used.extend(part.as_call().map(|call| call.0.to_owned())));
        expr.to_string()
    }

    /// The local, parameter or global of this name.
    fn variable(&self, own: &str) -> Option<Variable<'a>> {
        let parameters =
            self.project.behaviors.get(self.behavior).map_or(&[][..], |it| &it.parameters);
        let found = [&self.locals, parameters, &self.project.globals]
            .into_iter()
            .find_map(|all| find(all, own));
        found
            .map(|(_, variable)| variable.clone())
            .filter(|_| self.project.categories.iter().all(|it| !it.is_held_by(own)))
    }

    fn file(&mut self) -> Result<(), Fault> {
        self.text.line("drill 1");
        (0..self.project.behaviors.len()).try_for_each(|index| self.behavior(index))?;
        (self.behavior, self.locals) = (usize::MAX, Vec::new());
        self.descriptors();
        let constants = self.project.constants.iter().map(|it| self.constant(it)).collect();
        self.section("", constants);
        self.blackboard();
        self.declared();

        let texts = self.texts.iter().filter(|(_, name)| self.used.contains(*name)).zip(1..);
        let texts = texts.map(|((text, name), number)| {
            format!(
                "feature {name} = {number}  # {}",
                Expr::text(text.replace(char::is_control, " "))
            )
        });
        self.section("The language has no strings, so each is a number.", texts.collect());
        for (name, text, needs) in HELPERS {
            if self.used.contains(name) {
                self.used.extend(needs.iter().map(|&it| it.to_owned()));
                self.section("", vec![text.to_owned()]);
            }
        }
        Ok(())
    }

    fn section(&mut self, comment: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.text.line("");
            self.text.comment(comment);
            lines.iter().for_each(|line| self.text.line(line));
        }
    }

    fn behavior(&mut self, index: usize) -> Result<(), Fault> {
        let behavior = &self.project.behaviors[index];
        let (mut scope, mut given, mut copies) =
            (self.project.scopes[index].clone(), behavior.clone(), Vec::new());
        for (at, parameter) in given.parameters.iter_mut().enumerate() {
            let own = parameter.name.clone();
            let other = scope.claim_beside(&format!("given_{own}"), &self.names);
            if self.copied.contains(&(index, at)) {
                copies.push(format!("local {own}: {} = {other}", parameter.kind.ty()));
                parameter.name = other;
            }
        }
        if !["", "0"].contains(&behavior.element.field("exec")) {
            self.notes.add("a one-tick or until-blocked behavior still takes a tick for each round of a loop and each wait, and does not pass its mode to those that it calls");
        }
        let (polys, mut versions) = (all(behavior.element, "poly"), BTreeSet::new());
        if polys.is_empty() {
            self.section(
                "",
                vec![format!(
                    "tree {} {{ placeholder(\"no version is drawn\") }}",
                    heading(&given)
                )],
            );
        }
        for poly in polys {
            let Some(version) = self.version(poly).filter(|it| versions.insert(it.clone())) else {
                self.notes.add(format!(
                    "a version of `{}` is left out: no entity could be given it",
                    behavior.name
                ));
                continue;
            };
            let mut scope = scope.clone();
            (self.behavior, self.locals) =
                (index, variables(all(poly, "local"), &mut scope, &self.names));
            self.local_names.absorb(&scope);
            self.text.line("");
            self.text.comment(behavior.element.field("description"));
            self.text.open(format!("network {}{version}", heading(&given)));
            copies.iter().for_each(|copy| self.text.line(copy));
            for local in &self.locals {
                self.text.line(format!("local {}", declaration(local, None)));
            }
            self.states(poly)?;
            self.text.close();
        }
        Ok(())
    }

    /// What follows a version's name and parameters; `None` if it names an unknown descriptor.
    fn version(&self, poly: &Element) -> Option<String> {
        let indices: Vec<&str> =
            poly.all("indices").flat_map(|it| it.all("index")).map(|it| it.text.trim()).collect();
        let mut qualifiers = Vec::new();
        for category in &self.project.categories {
            let value = indices
                .get(category.index)
                .map_or(Some(Descriptor::ROOT), |own| category.value(own))?;
            qualifiers
                .extend((value != Descriptor::ROOT).then(|| format!("{}: {value}", category.name)));
        }
        Some(if qualifiers.is_empty() {
            String::new()
        } else {
            format!(" for {}", qualifiers.join(", "))
        })
    }
}
