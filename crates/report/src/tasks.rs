//! The hierarchy of a task library, and the terms of fuzzy variables.

use std::collections::{BTreeMap, BTreeSet};

use drillmaster_behavior::ast::{Clause, ClauseKind, Feature, File, NodeKind, TaskKind, Tree};
use drillmaster_behavior::fuzzy_sets;

use crate::chart::Chart;
use crate::diagram::{Diagram, Item, Note, Role};
use crate::picture::Picture;

const TITLE: &str = "task hierarchy";
/// Evenly spaced points of a membership's line, besides its corners.
const SAMPLES: u32 = 200;

/// Draws a file's missions above the tasks that they use, with their conditions, and its
/// reactions. None if no task uses another.
pub fn draw_task_hierarchy(file: &File) -> Option<Picture> {
    hierarchy(file).map(|diagram| diagram.draw(TITLE))
}

/// The same as text, without the conditions.
pub fn outline_task_hierarchy(file: &File) -> Option<String> {
    hierarchy(file).map(|diagram| format!("{TITLE}\n{}", diagram.outline()))
}

/// Plots how well each term of a fuzzy variable fits its values. None for a plain feature.
pub fn draw_fuzzy_variable(variable: &Feature) -> Option<Picture> {
    let (sets, dimension) = fuzzy_sets(variable).ok()?;
    let landmarks: Vec<f64> = sets.iter().flat_map(|set| set.landmarks()).collect();
    let low = landmarks.iter().copied().reduce(f64::min)?;
    let high = landmarks.iter().copied().reduce(f64::max)?;
    let margin = if high > low { 0.1 * (high - low) } else { 1.0 };
    // Counts and distances have nothing to show below zero.
    let from = if low >= 0.0 { (low - margin).max(0.0) } else { low - margin };
    let even =
        (0..=SAMPLES).map(|it| from + (high + margin - from) * f64::from(it) / f64::from(SAMPLES));
    let corners = landmarks.iter().flat_map(|&x| [x.next_down().max(from), x, x.next_up()]);
    let mut values: Vec<f64> = even.chain(corners).collect();
    values.sort_by(f64::total_cmp);
    let axis = match dimension.unit().to_string() {
        unit if unit.is_empty() => variable.value.to_string(),
        unit => format!("{} ({unit})", variable.value),
    };
    let chart = Chart::new(format!("fuzzy {}", variable.name), axis, "Membership");
    let lines = sets.iter().fold(chart, |chart, set| {
        chart.line(set.name(), values.iter().map(|&x| (x, set.degree(x))))
    });
    Some(lines.draw())
}

/// A fuzzy variable and its terms as text. None for a plain feature.
pub fn outline_fuzzy_variable(variable: &Feature) -> Option<String> {
    let (mut diagram, plain) =
        (Diagram::default(), |label| Item::new(label, Role::Value, String::new()));
    let root = diagram.add(None, plain(format!("fuzzy {} = {}", variable.name, variable.value)));
    variable.terms.iter().for_each(|term| _ = diagram.add(Some(root), plain(term.to_string())));
    (!variable.terms.is_empty()).then(|| diagram.outline())
}

fn hierarchy(file: &File) -> Option<Diagram> {
    let tasks: Vec<&Tree> = file.trees().filter(|tree| tree.task_kind().is_some()).collect();
    let mut versions: BTreeMap<&str, Vec<&Tree>> = BTreeMap::new();
    tasks.iter().for_each(|&task| versions.entry(&task.name).or_default().push(task));
    let mut diagram = Diagram::default();
    let root = diagram.add(None, Item::new("library".into(), Role::Value, String::new()));
    // The parts of a task are drawn once, so that circles end and the picture grows as the file does.
    let (mut opened, mut has_listed_all, mut has_parts) = (BTreeSet::new(), false, false);
    let rank =
        |task: &&Tree| (task.task_kind(), task.root.clauses(ClauseKind::Uses).next().is_none());
    let mut tops = tasks.clone();
    tops.sort_by_key(rank);
    for top in tops {
        let is_drawn = opened.contains(&top.heading());
        let mut waiting = Vec::from_iter((!is_drawn).then(|| (top, top.name.to_string(), root)));
        while let Some((task, call, parent)) = waiting.pop() {
            let is_new = opened.insert(task.heading());
            let index = diagram.add(Some(parent), item(task, call, is_new));
            let uses: Vec<_> = task.root.clauses(ClauseKind::Uses).collect();
            if is_new && uses.is_empty() && task.root.children().is_empty() {
                has_parts = true;
                let any = diagram
                    .add(Some(index), Item::new("any task".into(), Role::Value, String::new()));
                if !std::mem::replace(&mut has_listed_all, true) {
                    let all = tasks.iter().filter(|it| it.task_kind() == Some(TaskKind::Task));
                    waiting.extend(all.rev().map(|&it| (it, it.name.to_string(), any)));
                }
            }
            for used in uses.iter().rev().filter(|_| is_new) {
                let found = used.as_call().and_then(|call| versions.get(call.0));
                waiting.extend(
                    found.into_iter().flatten().rev().map(|&it| (it, used.to_string(), index)),
                );
                has_parts = true;
            }
        }
    }
    has_parts.then_some(diagram)
}

fn item(task: &Tree, call: String, shows_conditions: bool) -> Item {
    let NodeKind::Task { kind, clauses, children } = &task.root.kind else {
        unreachable!("it is a task")
    };
    let role = if children.is_empty() { Role::Composite { symbol: "→" } } else { Role::Call };
    let version = task.version.iter().map(|it| format!(" for {}: {}", it.descriptor, it.value));
    let mut item = Item::new(call + &version.collect::<String>(), role, kind.keyword().into());
    let is_shown = |clause: &&Clause| shows_conditions && clause.kind != ClauseKind::Uses;
    item.notes.extend(clauses.iter().filter(is_shown).map(|clause| Note::new(clause.to_string())));
    item
}
