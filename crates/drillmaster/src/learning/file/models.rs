//! The `[model.NAME]` tables.

use drillmaster_behavior::ast::{Expr, Model, Parameter};
use drillmaster_behavior::{Diagnostic, Source, Type, limits, parse_expr};
use drillmaster_learn::models::Learner;
use serde::Deserialize;
use toml::Spanned;

use super::layout::{Table, Text, Texts};
use crate::document::{Document, span_of, unknown};
use crate::models::{Course, ROLE, Sheet};
use crate::{Behavior, Error, Result};

const USUAL_DEPTH: usize = 20;
const MOST_DEPTH: usize = 40;
const USUAL_NEURONS: usize = 12;
const USUAL_STEPS: usize = 4000;
const MOST_STEPS: usize = 1_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [model.NAME]")]
pub(super) struct ModelTable {
    #[serde(default)]
    kind: Kind,
    inputs: Texts,
    label: Text,
    when: Option<Text>,
    answers: Option<Texts>,
    chance: Option<Spanned<bool>>,
    prune: Option<Spanned<bool>>,
    depth: Option<Spanned<usize>>,
    hidden: Option<Spanned<Vec<Spanned<usize>>>>,
    steps: Option<Spanned<usize>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Tree,
    Network,
}

/// In the order of the behavior's file. Adds the columns that they need to the sheet.
pub(super) fn read(
    document: &Document<'_>,
    tables: &Table<ModelTable>,
    skeleton: &Behavior,
    sheet: &mut Sheet,
) -> Result<Vec<Course>> {
    let (source, mut courses) = (skeleton.source(), Vec::new());
    let declared = Vec::from_iter(source.file().models().map(|model| &*model.name));
    if let Some(name) = tables.keys().find(|name| !declared.contains(&name.get_ref().as_str())) {
        let (name, span) = (name.get_ref(), span_of(name));
        let help = format!("declare it in {}, as in `model {name}: bool {{}}`", source.file_name());
        return Err(document
            .show(unknown(span, "model", name, &[]).with_help(help).suggesting(name, declared)));
    }
    let refuse = |error: Diagnostic| Error::input(source.render(&[error]));
    if let Some(own) = source.file().descriptors().find(|it| &*it.variable.name == ROLE)
        && !tables.is_empty()
    {
        let error = Diagnostic::error(own.variable.span, "learning writes this descriptor itself");
        return Err(refuse(error.with_help("rename it, or learn from the hand-written file")));
    }
    for model in source.file().models() {
        let Some((name, table)) = tables.iter().find(|it| **it.0.get_ref() == *model.name) else {
            if model.decision.is_none() && !tables.is_empty() {
                let help = format!(
                    "add `[model.{}]` to the experiment, or write an answer here",
                    model.name
                );
                return Err(refuse(
                    Diagnostic::error(model.span, "nothing learns this model").with_help(help),
                ));
            }
            continue;
        };
        let is_given = |own: &Parameter| {
            sheet.parameters.iter().any(|it| it.name == own.name && it.ty == own.ty)
        };
        if let Some(own) = model.parameters.iter().find(|own| !is_given(own)) {
            let error = Diagnostic::error(own.span, "a recording has no value for this");
            return Err(refuse(
                error.with_help("give the first tree a parameter of this name and type"),
            ));
        }
        let at = model.at.as_ref().map(|at| sheet.add(at, Some(&Type::Bool), &model.parameters));
        let at = at.transpose().map_err(refuse)?;
        courses.push(Course { at, ..course(document, name, table, model, sheet)? });
    }
    Ok(courses)
}

fn course(
    document: &Document<'_>,
    name: &Text,
    table: &ModelTable,
    model: &Model,
    sheet: &mut Sheet,
) -> Result<Course> {
    let mut column = |text: &Text, add: &dyn Fn(&mut Sheet, &Expr) -> Result<usize, Diagnostic>| {
        let expr = parse_expr(text.get_ref()).map_err(|mut errors| errors.swap_remove(0));
        let column = expr.and_then(|expr| add(sheet, &expr));
        column.map_err(|error| document.inside(span_of(text), text.get_ref(), error))
    };
    let mut list = |texts: &Texts, add: &dyn Fn(&mut Sheet, &Expr) -> Result<usize, Diagnostic>| {
        if !(1..=limits::NEURONS).contains(&texts.get_ref().len()) {
            let help = format!("list from 1 to {}", limits::NEURONS);
            return Err(document.error(span_of(texts), "this list is empty or too long", help));
        }
        texts.get_ref().iter().map(|text| column(text, add)).collect::<Result<Vec<_>>>()
    };
    let inputs = list(&table.inputs, &|sheet, expr| input(sheet, expr, model))?;
    let answer =
        |sheet: &mut Sheet, expr: &Expr| sheet.add(expr, Some(&model.ty), &model.parameters);
    let answers = table.answers.as_ref().map_or(Ok(Vec::new()), |texts| list(texts, &answer))?;
    let is_open = answers.is_empty();
    let draws = table.chance.as_ref().is_some_and(|chance| *chance.get_ref());
    if is_open
        && (matches!(model.ty, Type::Handle(_)) || draws && matches!(model.ty, Type::Number(_)))
    {
        let help = "list what it chooses among, as in `answers = [\"nearest_friend\", \"leader\"]`";
        return Err(document.error(span_of(name), "this model needs `answers`", help));
    }
    let label = column(&table.label, &|sheet, expr| label(sheet, expr, model, is_open))?;
    let condition =
        |sheet: &mut Sheet, expr: &Expr| sheet.add_in_hindsight(expr, Some(&Type::Bool));
    let when = table.when.as_ref().map(|text| column(text, &condition)).transpose()?;
    Ok(Course {
        model: model.clone(),
        learner: learner(document, table, draws)?,
        inputs,
        label,
        answers,
        when,
        at: None,
        place: document.place(span_of(name)),
    })
}

fn input(sheet: &mut Sheet, expr: &Expr, model: &Model) -> Result<usize, Diagnostic> {
    let column = sheet.add(expr, None, &model.parameters).map_err(|error| {
        match error.message.contains("`next`") || error.message.contains("`stretch`") {
            true => error.with_help(
                "only `label` and `when` can use this: a running behavior cannot know it",
            ),
            false => error,
        }
    })?;
    match sheet.ty(column) {
        ty @ Type::Handle(_) => {
            Err(Diagnostic::error(expr.span, format!("a model cannot read {}", ty.describe()))
                .with_help(
                    "give something about it, such as its distance, or compare it with `==`",
                ))
        }
        _ => Ok(column),
    }
}

/// A label of another choice than the model's will do, if the model has all of its names.
fn label(
    sheet: &mut Sheet,
    expr: &Expr,
    model: &Model,
    is_open: bool,
) -> Result<usize, Diagnostic> {
    let mut tried = sheet.clone();
    if let Ok(column) = tried.add_in_hindsight(expr, None)
        && let (Type::Choice(given), Type::Choice(own)) = (tried.ty(column), &model.ty)
        && given.iter().all(|name| own.contains(name))
        && is_open
    {
        *sheet = tried;
        return Ok(column);
    }
    sheet.add_in_hindsight(expr, Some(&model.ty))
}

fn learner(document: &Document<'_>, table: &ModelTable, draws: bool) -> Result<Learner> {
    let ModelTable { chance, prune, depth, hidden, steps, .. } = table;
    let of_trees =
        [chance.as_ref().map(span_of), prune.as_ref().map(span_of), depth.as_ref().map(span_of)];
    let of_networks = [hidden.as_ref().map(span_of), steps.as_ref().map(span_of), None];
    let (foreign, other) =
        if table.kind == Kind::Tree { (of_networks, "network") } else { (of_trees, "tree") };
    if let Some(span) = foreign.into_iter().flatten().next() {
        let help = format!("remove it, or write `kind = \"{other}\"`");
        return Err(document.error(span, format!("this setting is for a {other}"), help));
    }
    let count = |given: &Spanned<usize>, most: usize| match *given.get_ref() {
        count if (1..=most).contains(&count) => Ok(count),
        _ => Err(document.error(
            span_of(given),
            "this is out of range",
            format!("give from 1 to {most}"),
        )),
    };
    if table.kind == Kind::Tree {
        let depth = depth.as_ref().map_or(Ok(USUAL_DEPTH), |depth| count(depth, MOST_DEPTH))?;
        return Ok(Learner::Tree {
            depth,
            prunes: prune.as_ref().is_none_or(|it| *it.get_ref()),
            draws,
        });
    }
    let hidden = match hidden {
        None => vec![USUAL_NEURONS],
        Some(layers) if layers.get_ref().len() >= limits::LAYERS => {
            let help = format!("give at most {}", limits::LAYERS - 1);
            return Err(document.error(span_of(layers), "these are too many layers", help));
        }
        Some(layers) => {
            layers.get_ref().iter().map(|it| count(it, limits::NEURONS)).collect::<Result<_>>()?
        }
    };
    Ok(Learner::Network {
        hidden,
        steps: steps.as_ref().map_or(Ok(USUAL_STEPS), |it| count(it, MOST_STEPS))?,
    })
}

/// The text with some answer in each model that has none, so that a scenario which names it loads.
pub(super) fn with_blank_answers(source: &Source) -> String {
    let mut text = source.text().to_owned();
    for model in Vec::from_iter(source.file().models()).into_iter().rev() {
        if model.decision.is_none() {
            let blank = if model.ty == Type::Bool { "{ false }" } else { "{ none }" };
            text.replace_range(model.body.range(), blank);
        }
    }
    text
}
