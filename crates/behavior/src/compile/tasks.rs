//! A call of a task: one control, with a table for each task that it may come to use.

use std::collections::{BTreeMap, BTreeSet};

use super::Checked;
use super::compiler::{Compiler, Exits};
use super::controls::PLAIN;
use super::names::{Binding, Definition, Scope};
use super::normal_forms::Facts;
use super::terms::{Code, Value};
use crate::ast::{Argument, ClauseKind, Expr, NodeKind, TaskKind, Tree};
use crate::runtime::control::{Kind, MARK, Table};
use crate::runtime::tasks::library::{Condition, Library, Task};
use crate::{Diagnostic, NodeId, Span, limits};

/// One version of a task, with its arguments.
#[derive(Clone)]
struct Instance<'a> {
    tree: &'a Tree,
    arguments: Vec<Value>,
    fits: Code,
    id: NodeId,
}

/// A library while its tasks are being found and compiled.
#[derive(Default)]
struct Gathering<'a> {
    library: Library,
    facts: Facts,
    /// Those beyond the library's tasks have yet to be compiled.
    instances: Vec<Instance<'a>>,
    /// The indices of a task's versions, by the hash of its name and arguments.
    found: BTreeMap<NodeId, Vec<usize>>,
    ids: BTreeSet<NodeId>,
    /// The pools of all tasks, by the hash of the parameters that they can hand down.
    whole_pools: BTreeMap<NodeId, usize>,
}

impl<'a> Compiler<'a> {
    /// Compiles a call of one version of a task, whose parameters are bound in `scope`.
    pub(super) fn task_call(
        &mut self,
        tree: &'a Tree,
        call: Option<NodeId>,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Checked<()> {
        let own = tree.node_ids()[0];
        let id = call.map_or(own, |call| own.within(call));
        self.here = (id, tree.span, None);
        if self.program.replanning.is_none() {
            self.program.replanning = Some(self.named_slot(NodeId(0).with_text("replanning"), 1.0));
        }
        let is_outermost = !std::mem::replace(&mut self.is_in_task, true);
        let compiled = self.add_control(exits, |compiler, tables| {
            let mut all = Gathering::default();
            let (arguments, fits) = (compiler.values_in(scope), compiler.number(1.0));
            all.instances.push(Instance { tree, arguments, fits, id });
            if is_outermost && !compiler.is_shallow {
                for reaction in compiler.tasks_of_kind(TaskKind::Reaction) {
                    let versions =
                        compiler.instances(reaction, &[], reaction.span, &mut all, scope)?;
                    all.library.reactions.extend(versions);
                }
            }
            // Only the first is wanted when each task of a file is checked in turn.
            while tables.len() < all.instances.len() && (tables.is_empty() || !compiler.is_shallow)
            {
                let instance = all.instances[tables.len()].clone();
                tables.push(compiler.nested(instance.tree.span, |it| it.task(instance, &mut all))?);
            }
            Ok(Kind::Tasks(Box::new(compiler.finish_library(all, id)?)))
        });
        self.is_in_task = !is_outermost;
        compiled
    }

    fn values_in(&self, scope: &Scope<'_>) -> Vec<Value> {
        self.bindings[scope.bindings.clone()].iter().map(|it| it.value.clone()).collect()
    }

    /// Their first versions, but for those whose nodes are being compiled.
    fn tasks_of_kind(&self, kind: TaskKind) -> Vec<&'a Tree> {
        let mut names: BTreeSet<&str> = self.inlining.iter().copied().collect();
        let tasks = self.definitions.tasks.iter().copied();
        tasks.filter(|it| it.task_kind() == Some(kind) && names.insert(&it.name)).collect()
    }

    fn hash_of(&self, name: &str, values: &[Value]) -> NodeId {
        let add = |hash: NodeId, value: &Value| hash.with_word(self.signature(value.code.term).0);
        values.iter().fold(NodeId(0).with_text(name), add)
    }

    /// The indices of the versions of a task with these arguments, which are added if they are new.
    fn instances(
        &mut self,
        first: &'a Tree,
        arguments: &'a [Argument],
        span: Span,
        all: &mut Gathering<'a>,
        scope: &Scope<'_>,
    ) -> Checked<Vec<usize>> {
        let values = self.nested(span, |compiler| {
            let inner =
                compiler.bind_definition(&first.name, &first.parameters, arguments, span, scope)?;
            Ok(compiler.values_in(&inner))
        })?;
        self.count_evaluation(&values.iter().map(|it| it.code).collect::<Vec<_>>(), span)?;
        let hash = self.hash_of(&first.name, &values);
        if let Some(known) = all.found.get(&hash) {
            return Ok(known.clone());
        }
        let written =
            all.instances[0].id.with_expr(&Expr::call(first.name.clone(), arguments.to_vec()));
        let id = (0..).map(|repeat| written.with_word(repeat)).find(|id| all.ids.insert(*id));
        let start = all.instances.len();
        for (tree, fits) in self.exclusive_versions(first)? {
            if tree.task_kind() != first.task_kind() {
                let message = format!("the versions of `{}` are of different kinds", tree.name);
                return Err(
                    Diagnostic::error(tree.span, message).with_help("start all with the same word")
                );
            }
            let id = tree.node_ids()[0].within(id.expect("some number is free"));
            all.instances.push(Instance { tree, arguments: values.clone(), fits, id });
        }
        if all.instances.len() > limits::TASKS {
            let message = format!(
                "with their versions and arguments, this uses more than {} tasks",
                limits::TASKS
            );
            return Err(Diagnostic::error(all.instances[0].tree.span, message)
                .with_help("name fewer with `uses`"));
        }
        Ok(all.found.entry(hash).or_insert((start..all.instances.len()).collect()).clone())
    }

    /// The tasks that one may be planned from: those that it names, or else all that can be called.
    fn pool(
        &mut self,
        tree: &'a Tree,
        all: &mut Gathering<'a>,
        scope: &Scope<'_>,
    ) -> Checked<Option<usize>> {
        let mut pool = Vec::new();
        for used in tree.root.clauses(ClauseKind::Uses) {
            let (name, arguments) = used.as_call().unwrap_or(("", &[]));
            let first = match self.definitions.find(name) {
                Some(Definition::Tree(it))
                    if it.task_kind().is_some_and(|it| it != TaskKind::Reaction) =>
                {
                    it
                }
                _ => {
                    let names =
                        self.definitions.tasks.iter().map(|it| &*it.name).filter(|it| *it != name);
                    return Err(Diagnostic::error(used.span, format!("`{used}` is not a task"))
                        .with_help("`uses` names tasks; to plan with a tree or an action, call it from one")
                        .suggesting(name, names));
                }
            };
            self.refuse_cycle(name, used.span)?;
            pool.extend(self.instances(first, arguments, used.span, all, scope)?);
        }
        if pool.is_empty() {
            if !tree.root.children().is_empty() || self.is_shallow {
                return Ok(None);
            }
            let names: Vec<&str> = tree.parameters.iter().map(|it| &*it.name).collect();
            let handed_down = self.hash_of(&names.join(" "), &self.values_in(scope));
            if let Some(&known) = all.whole_pools.get(&handed_down) {
                return Ok(Some(known));
            }
            all.whole_pools.insert(handed_down, all.library.pools.len());
            for task in self.tasks_of_kind(TaskKind::Task) {
                if self.nested(task.span, |it| {
                    Ok(it
                        .bind_definition(&task.name, &task.parameters, &[], task.span, scope)
                        .is_ok())
                })? {
                    pool.extend(self.instances(task, &[], task.span, all, scope)?);
                }
            }
        }
        all.library.pools.push(pool);
        Ok(Some(all.library.pools.len() - 1))
    }

    fn task(&mut self, instance: Instance<'a>, all: &mut Gathering<'a>) -> Checked<Table> {
        let (Instance { tree, arguments, fits, id }, start) = (instance, self.bindings.len());
        let bound = tree.parameters.iter().zip(arguments);
        self.bindings.extend(bound.map(|(parameter, value)| Binding::new(&parameter.name, value)));
        let scope =
            Scope { bindings: start..self.bindings.len(), outer: None, owner: Some(&tree.name) };
        let mut task = Task {
            name: tree.name.clone(),
            span: tree.span,
            // With its stage, it must be a whole number in one word.
            key: id.0 >> 14,
            kind: tree.task_kind().expect("only tasks are gathered"),
            is_composite: tree.root.children().is_empty(),
            abandons: false,
            cost: 1.0,
            fits: fits.term,
            pool: self.pool(tree, all, &scope)?,
            conditions: Vec::new(),
            to_start: vec![Vec::new()],
            to_go_on: vec![Vec::new()],
            outcomes: vec![Vec::new()],
            breaks_ties: false,
            spent: self.named_slot(id.with_text("spent"), 0.0),
        };
        let table = self.open_table(id, tree.span, MARK);
        let mut fill = |compiler: &mut Self| {
            compiler
                .clauses(tree, &mut task, &mut all.facts, &scope)
                .unwrap_or_else(|error| compiler.report(error));
            let ids: Vec<_> = tree.node_ids()[1..].iter().map(|node| node.within(id)).collect();
            Ok(compiler.fill_table(
                table.clone(),
                tree.root.children(),
                &mut ids.into_iter(),
                &scope,
            ))
        };
        // The caller has begun to inline the first.
        let table = if all.library.tasks.is_empty() {
            fill(self)
        } else {
            self.inline(&tree.name, tree.span, fill)
        };
        all.library.tasks.push(task);
        table
    }

    fn clauses(
        &mut self,
        tree: &'a Tree,
        task: &mut Task,
        facts: &mut Facts,
        scope: &Scope<'_>,
    ) -> Checked<()> {
        use ClauseKind::*;
        let NodeKind::Task { clauses, .. } = &tree.root.kind else { return Ok(()) };
        for clause in clauses {
            let (kind, span) = (clause.kind, clause.span);
            let value = match (kind, &clause.values[..]) {
                (Abandons, _) => {
                    task.abandons = true;
                    continue;
                }
                (Cost, [cost]) => {
                    task.cost = self.constant(cost, &PLAIN, scope)?;
                    if !(1.0 / limits::COST..=limits::COST).contains(&task.cost) {
                        let message = format!(
                            "a cost must be from {} to {}",
                            1.0 / limits::COST,
                            limits::COST
                        );
                        return Err(Diagnostic::error(cost.span, message)
                            .with_help("without one, a task costs 1"));
                    }
                    continue;
                }
                (When | Needs | Unless | Achieves, [value]) => value,
                _ => continue,
            };
            let (degree, threshold, form) = self.rated(value, kind == Unless, facts, scope)?;
            let joined = if kind == Achieves { &mut task.outcomes } else { &mut task.to_start };
            *joined = self.product(joined, &form, span)?;
            if matches!(kind, Needs | Unless) {
                task.to_go_on = self.product(&task.to_go_on, &form, span)?;
            }
            let shown = match value.as_call() {
                Some(("matches", [condition, _])) if self.as_matches(value, scope)?.is_some() => {
                    &condition.value
                }
                _ => value,
            };
            task.conditions.push(Condition {
                kind,
                degree,
                threshold,
                text: shown.to_string().into(),
                span,
            });
        }
        let (name, has) = (&tree.name, |kind| task.conditions.iter().any(|it| it.kind == kind));
        let (message, help) = match (has(Achieves), has(When)) {
            (false, _) if task.is_composite => (
                format!("`{name}` has neither nodes nor a goal"),
                "add `achieves CONDITION`, or nodes to run",
            ),
            (_, false) if task.kind == TaskKind::Reaction => {
                (format!("the reaction `{name}` has no cause"), "add `when CONDITION`")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error(tree.span, message).with_help(help))
    }

    fn finish_library(&mut self, all: Gathering<'a>, id: NodeId) -> Checked<Library> {
        let Gathering { mut library, facts: Facts { atoms, facts, .. }, .. } = all;
        (library.atoms, library.facts) = (atoms, facts);
        self.link(&mut library)?;
        library.by_key =
            library.tasks.iter().enumerate().map(|(index, it)| (it.key, index)).collect();
        library.by_key.sort_unstable();
        library.capacity =
            library.reactions.len() + if library.pools.is_empty() { 1 } else { limits::AGENDA };
        library.epoch = self.named_slot(id.with_text("epoch"), 0.0);
        library.complaint = self.new_slot(0.0);
        library.height = self.named_slot(id.with_text("agenda"), 0.0);
        for place in 0..library.capacity {
            self.named_slot(id.with_text("entry").with_word(place as u64), 0.0);
        }
        Ok(library)
    }
}
