//! The feature tables, as CSV.

use drillmaster_behavior::{Dimension, Type};
use drillmaster_formats::text_cell;
use drillmaster_learn::models::Answers;

use super::ModelExperiment;
use super::course::{Subject, Taught};

/// Each after its name in the result folder.
pub(super) fn all(
    experiment: &ModelExperiment,
    subjects: &[Subject<'_>],
    taught: &[Taught],
) -> Vec<(String, String)> {
    let of_models = taught.chunks(experiment.roles.len()).map(|versions| {
        (format!("tables/model-{}.csv", versions[0].model.name), examples(versions, subjects))
    });
    [("tables/features.csv".into(), features(experiment, subjects))]
        .into_iter()
        .chain(of_models)
        .collect()
}

/// Every feature of the file, at every tick that is used.
fn features(experiment: &ModelExperiment, subjects: &[Subject<'_>]) -> String {
    let sheet = &experiment.sheet;
    let mut text = header(experiment.features.iter().map(|(name, it)| titled(name, sheet.ty(*it))));
    for subject in subjects {
        let cast = Vec::from_iter(subject.lesson.cast().map(|track| track.name.as_str()));
        for tick in (0..subject.is_used.len()).filter(|&tick| subject.is_used[tick]) {
            let value = |&(_, column): &(String, usize)| {
                cell(subject.filled.values[column][tick], sheet.ty(column), &cast)
            };
            add_row(&mut text, subject, tick, experiment.features.iter().map(value));
        }
    }
    text
}

/// The rows that one model learned from, for all roles.
fn examples(versions: &[Taught], subjects: &[Subject<'_>]) -> String {
    let first = &versions[0];
    let inputs = first.examples.inputs.iter().map(|it| titled(&it.expr.to_string(), &it.ty));
    let answer = |name| match first.examples.answers {
        Answers::Number(_) => titled(name, &first.model.ty),
        Answers::Among(_) => name.to_owned(),
    };
    let ends = [answer("label"), answer("held-out answer")];
    let mut text = header(["role".into(), "fold".into()].into_iter().chain(inputs).chain(ends));
    for Taught { role, examples, rows, .. } in versions {
        let answer = |label: f64| match &examples.answers {
            Answers::Among(answers) if !label.is_nan() => match answers[label as usize].to_string()
            {
                text if text.parse::<f64>().is_ok() => text,
                text => text_cell(&text).into_owned(),
            },
            _ => number(label),
        };
        for (index, row) in rows.iter().enumerate() {
            let fold = row.fold.map_or(String::new(), |fold| (fold + 1).to_string());
            let inputs = examples.inputs.iter().map(|it| cell(it.values[index], &it.ty, &[]));
            let ends = [answer(examples.labels[index]), answer(row.foreseen)];
            let cells = [role.clone(), fold].into_iter().chain(inputs).chain(ends);
            add_row(&mut text, &subjects[row.subject], row.tick, cells);
        }
    }
    text
}

fn header(names: impl Iterator<Item = String>) -> String {
    let names: String = names.map(|name| format!(",{}", text_cell(&name))).collect();
    format!("# drillmaster features: 1\ntime,entity,recording{names}\n")
}

fn add_row(
    text: &mut String,
    subject: &Subject<'_>,
    tick: usize,
    cells: impl Iterator<Item = String>,
) {
    let time = (subject.filled.times[tick] * 1e6).round() / 1e6;
    let (entity, recording) = (text_cell(subject.name), text_cell(&subject.lesson.team.source));
    *text += &format!("{time},{entity},{recording}");
    text.extend(cells.map(|cell| format!(",{cell}")));
    text.push('\n');
}

/// A name with its unit, if it has one.
pub(super) fn titled(name: &str, ty: &Type) -> String {
    match ty {
        Type::Number(dimension) if *dimension != Dimension::NONE => format!("{name} ({ty})"),
        _ => name.to_owned(),
    }
}

/// `cast` has the names of the entities.
fn cell(value: f64, ty: &Type, cast: &[&str]) -> String {
    let name = match ty {
        _ if value.is_nan() => None,
        Type::Bool => Some(if value > 0.0 { "true" } else { "false" }),
        Type::Choice(names) => names.get(value as usize).map(|name| &**name),
        _ if *ty == Type::entity() => cast.get(value as usize).copied(),
        _ => None,
    };
    name.map_or_else(|| number(value), |name| text_cell(name).into_owned())
}

/// With the digits that read back exactly; empty if unknown.
fn number(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => String::new(),
        size if size == 0.0 || (1e-6..1e15).contains(&size) => (value + 0.0).to_string(),
        _ => format!("{value:e}"),
    }
}
