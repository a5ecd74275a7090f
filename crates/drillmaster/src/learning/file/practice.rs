//! The `[practice]` table.

use std::path::PathBuf;

use drillmaster_behavior::{Dimension, Span, Type, constant};
use drillmaster_learn::practice::Practice;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::layout::{MethodTable, Mutations, Root, Text};
use super::methods::breeding;
use crate::document::{Document, span_of, unknown};
use crate::learning::practice::{Criterion, Regimen};
use crate::learning::{Experiment, Options};
use crate::{Behavior, Error, Result, RunResult, Stage};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [practice]")]
pub(super) struct PracticeTable {
    behavior: Text,
    #[serde(default)]
    minimize: Vec<Text>,
    #[serde(default)]
    maximize: Vec<Text>,
    until: Option<Spanned<Value>>,
    generations: Option<Spanned<usize>>,
    seeds: Option<Spanned<usize>>,
    test_seeds: Option<Spanned<usize>>,
    imitate: Option<Spanned<bool>>,
    population: Option<Spanned<usize>>,
    crossover_rate: Option<Spanned<f64>>,
    min_nodes: Option<Spanned<usize>>,
    max_nodes: Option<Spanned<usize>>,
    #[serde(default)]
    mutations: Mutations,
}

/// Gives the experiment its regimen, its stage, and the behavior to start from if it has none.
pub(super) fn read(
    document: &Document<'_>,
    (root, table): (&Root, &PracticeTable),
    options: &Options,
    experiment: &mut Experiment,
) -> Result<()> {
    refuse_what_has_no_effect(root, options, experiment)?;
    let scenario = root.scenario.as_ref().ok_or_else(|| {
        let help = "add `scenario = \"FILE\"` before the first table";
        document.error(Span::default(), "practice needs a scenario to run", help)
    })?;
    if let Some(imitate) = table.imitate.as_ref().filter(|_| root.recording.is_empty()) {
        let help = "add a `[[recording]]`, or leave this out";
        return Err(document.error(span_of(imitate), "there is no recording", help));
    }
    let count = |value: &Option<Spanned<usize>>, usual: usize| match value {
        Some(value) if !(1..=10_000).contains(value.get_ref()) => {
            Err(document.blame(span_of(value), "this must be from 1 to 10000"))
        }
        _ => Ok(value.as_ref().map_or(usual, |it| *it.get_ref())),
    };
    let usual = Practice::default();
    let genes = MethodTable {
        population: table.population.clone(),
        crossover_rate: table.crossover_rate.clone(),
        min_nodes: table.min_nodes.clone(),
        max_nodes: table.max_nodes.clone(),
        mutations: table.mutations.clone(),
        ..MethodTable::default()
    };
    let generations = count(&table.generations, usual.generations)?;
    let seconds = |it| document.expression(it, |it| constant(it, &Type::Number(Dimension::TIME)));
    let mut regimen = Regimen {
        search: Practice {
            breeding: breeding(document, &genes, usual.breeding)?,
            generations: options.epochs.map_or(generations, |epochs| epochs + 1),
            seeds: count(&table.seeds, usual.seeds)?,
        },
        scenario: document.beside(scenario.get_ref()),
        behavior: table.behavior.get_ref().clone(),
        criteria: Vec::new(),
        until: table.until.as_ref().map(seconds).transpose()?.unwrap_or(f64::INFINITY),
        test_seeds: count(&table.test_seeds, 100)?,
        imitates: table.imitate.as_ref().map_or(experiment.start.is_none(), |it| *it.get_ref()),
    };
    if let Some(until) = table.until.as_ref().filter(|_| regimen.until <= 0.0) {
        return Err(document.blame(span_of(until), "this must be more than 0 s"));
    }
    let blame = |error| document.blame(span_of(&table.behavior), error);
    let start = match experiment.start.take() {
        Some(start) => start,
        None => Behavior::load(beside(&regimen.scenario, &regimen.behavior)).map_err(blame)?,
    };
    let stage =
        regimen.scenario_with(&start).map_err(|it| document.blame(span_of(scenario), it))?;
    stage.require_entities()?;
    let known = Criterion::all(&stage, &RunResult::at_start(&stage));
    regimen.criteria = criteria(document, table, &known)?;
    (experiment.start, experiment.stage) = (Some(start), Stage::of(stage));
    experiment.regimen = Some(regimen);
    Ok(())
}

fn beside(file: &std::path::Path, name: &str) -> PathBuf {
    file.parent().map_or(name.into(), |folder| folder.join(name))
}

fn criteria(
    document: &Document<'_>,
    table: &PracticeTable,
    known: &[Criterion],
) -> Result<Vec<Criterion>> {
    let names: Vec<&str> = known.iter().map(|it| it.name.as_str()).collect();
    let wanted = table.minimize.iter().map(|it| (it, false));
    let mut criteria: Vec<Criterion> = Vec::new();
    for (name, is_maximized) in wanted.chain(table.maximize.iter().map(|it| (it, true))) {
        let (span, name) = (span_of(name), name.get_ref());
        if criteria.iter().any(|it| it.name == *name) {
            return Err(document.error(span, "this objective is listed twice", "keep one"));
        }
        let found = known.iter().find(|it| it.name == *name);
        let found = found.ok_or_else(|| document.show(unknown(span, "objective", name, &names)))?;
        criteria.push(Criterion { is_maximized, ..found.clone() });
    }
    if criteria.is_empty() {
        let help = format!("add `minimize` or `maximize`, with some of: {}", names.join(", "));
        return Err(document.error(span_of(&table.behavior), "practice has no objective", help));
    }
    Ok(criteria)
}

fn refuse_what_has_no_effect(
    root: &Root,
    options: &Options,
    experiment: &Experiment,
) -> Result<()> {
    let settings = [
        ("`method`", options.method.is_some() || root.method != Default::default()),
        ("--evaluations", options.evaluations.is_some()),
        ("--scenario", experiment.stage.scenario().is_some()),
        ("`individuals`", experiment.individuals),
        ("`objectives`", !root.objectives.is_empty()),
        ("`body`", !root.body.is_empty() || root.fit_body.is_some()),
        ("`type`", !root.types.is_empty() || options.entity_type.is_some()),
        (
            "holding out",
            !options.held_out.is_empty() || root.recording.iter().any(|it| it.held_out),
        ),
    ];
    match settings.iter().find(|it| it.1) {
        Some((name, _)) => Err(Error::input(format!(
            "{name} has no effect on practice, which takes all from `[practice]` and its scenario; leave it out"
        ))),
        None => Ok(()),
    }
}
