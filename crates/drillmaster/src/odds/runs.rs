//! Turns a table of runs into evidence.

use std::path::Path;

use drillmaster_behavior::ast::{BinaryOperator, Expr, ExprKind, File, Parameter};
use drillmaster_behavior::{
    ActionId, Call, Diagnostic, Dimension, Expression, Host, ObservationId, Status, Type,
    Vocabulary, parse_expr,
};
use drillmaster_formats::{ReadOptions, column_name, read_outcomes};
use drillmaster_odds::Evidence;

use super::file::{LARGEST, Plan};
use crate::{Error, Result};

/// The payoff of one run, as an expression over the columns of its row.
#[derive(Clone, Debug)]
pub(super) struct Outcome {
    pub text: String,
    /// Takes a number for each of `numbers`, and then a truth for each of `tests`.
    expression: Expression,
    numbers: Vec<String>,
    /// Each a column, and a text that it is compared with.
    tests: Vec<(String, String)>,
}

impl Outcome {
    pub(super) fn new(text: &str) -> Result<Self, Diagnostic> {
        let mut expr = parse_expr(text).map_err(|mut errors| errors.swap_remove(0))?;
        let stand_in = |index: usize| format!("test #{index}");
        let (mut numbers, mut tests) = (Vec::new(), Vec::new());
        // The language has no text values, so each comparison with one becomes a parameter.
        expr.visit_mut(&mut |expr| {
            if let ExprKind::Binary { operator, left, right } = &mut expr.kind
                && matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual)
                && let (Some(column), ExprKind::Text(text)) = (left.as_name(), &right.kind)
            {
                tests.push((column.to_owned(), text.to_string()));
                (**left, **right) = (Expr::name(stand_in(tests.len() - 1)), Expr::bool(true));
            } else if let Some(name) = expr.as_name()
                && !name.contains('#')
                && !numbers.iter().any(|known| known == name)
            {
                numbers.push(name.to_owned());
            }
        });
        let number = |name: &String| Parameter::new(&**name, Type::Number(Dimension::NONE));
        let truths = (0..tests.len()).map(|index| Parameter::new(stand_in(index), Type::Bool));
        let parameters: Vec<Parameter> = numbers.iter().map(number).chain(truths).collect();
        let expression =
            Expression::compile(&expr, &parameters, &File::default(), &Vocabulary::new())
                .map_err(|mut errors| errors.swap_remove(0))?;
        Ok(Self { text: text.to_owned(), expression, numbers, tests })
    }
}

/// Adds every row that has an outcome.
pub(super) fn add(
    evidence: &mut Evidence,
    plan: &Plan,
    path: &Path,
    strategy: Option<&str>,
    options: &ReadOptions,
) -> Result<()> {
    let path = &if path.is_dir() { path.join("runs.csv") } else { path.to_owned() };
    let (outcome, file) = (&plan.outcome, path.display());
    let variables = if strategy.is_some() { Vec::new() } else { plan.names() };
    let numbers: Vec<&str> = outcome.numbers.iter().map(|it| &**it).chain(variables).collect();
    let texts: Vec<&str> = outcome.tests.iter().map(|it| &*it.0).chain(["strategy"]).collect();
    let table = read_outcomes(path, options, &numbers, &texts).map_err(Error::input)?;
    let lacks = |what: String, help: &str| {
        let header = table.header.iter().take(30).map(|it| &**it).collect::<Vec<_>>().join("`, `");
        Error::input(format!("{file} has no column {what}, only `{header}`; {help}"))
    };
    let needed =
        |name: &str| lacks(format!("`{}`", column_name(name)), "set `outcome` in the analysis");

    let (measures, variables) = table.numbers.split_at(outcome.numbers.len());
    let measures = (measures.iter().zip(&outcome.numbers))
        .map(|(column, name)| column.as_ref().ok_or_else(|| needed(name)))
        .collect::<Result<Vec<_>>>()?;
    let mut tests = Vec::new();
    for (column, (name, text)) in table.texts.iter().zip(&outcome.tests) {
        let column = column.as_ref().ok_or_else(|| needed(name))?;
        if !column.contains(text) {
            tracing::warn!("{file}: `{name}` is never {text:?}");
        }
        tests.push((column, text));
    }
    let alone = |name: &str, place: String| {
        let is_it = plan.strategies.iter().map(|it| column_name(&it.name) == column_name(name));
        let emphasis: Vec<f64> = is_it.map(f64::from).collect();
        if !emphasis.contains(&1.0) {
            let known = plan.strategies.iter().map(|it| &*it.name).collect::<Vec<_>>().join("`, `");
            return Err(Error::input(format!(
                "{place}: {name:?} is no strategy; choose from `{known}`"
            )));
        }
        Ok(emphasis)
    };
    let variables: Option<Vec<&Vec<f64>>> = variables.iter().map(Option::as_ref).collect();
    let emphasis = |row: usize| match (strategy, &variables, &table.texts[outcome.tests.len()]) {
        (Some(name), ..) => alone(name, file.to_string()),
        (_, Some(variables), _) => {
            let point: Vec<f64> = variables.iter().map(|column| column[row]).collect();
            Ok(plan.strategies.iter().map(|it| it.emphasis.at(&point)).collect())
        }
        (.., Some(names)) => alone(&names[row], format!("{file}, line {}", table.lines[row])),
        _ => Err(lacks(
            format!("`strategy` and not all of `{}`", plan.variables.join("`, `")),
            &format!("say which strategy it used, as in {}={file}", plan.strategies[0].name),
        )),
    };

    let mut holes = Vec::new();
    for (row, &line) in table.lines.iter().enumerate() {
        let truths = tests.iter().map(|(column, text)| f64::from(column[row] == **text));
        let cells: Vec<f64> = measures.iter().map(|column| column[row]).chain(truths).collect();
        let (emphasis, payoff) =
            (emphasis(row)?, outcome.expression.evaluate(&cells, &mut NoWorld));
        let all = || emphasis.iter().chain([&payoff]);
        if all().any(|number| number.abs() > LARGEST) {
            let cause = "the outcome or the emphasis is infinite or above 1e100";
            return Err(Error::input(format!(
                "{file}, line {line}: {cause}; correct or remove the row"
            )));
        }
        match all().any(|number| number.is_nan()) {
            true => holes.push(line),
            false => evidence.add(&emphasis, payoff),
        }
    }
    match holes[..] {
        _ if holes.len() == table.lines.len() => {
            return Err(Error::input(format!("{file} has no row with an outcome; add some runs")));
        }
        [] => {}
        [first, ..] => tracing::warn!(
            "{file}: rows with no outcome or emphasis are left out: {}, from line {first} on",
            holes.len()
        ),
    }
    Ok(())
}

/// The host of an expression that was compiled with no vocabulary, and so asks nothing.
struct NoWorld;

impl Host for NoWorld {
    fn now(&self) -> f64 {
        0.0
    }

    fn observe(&mut self, _: ObservationId, _: &[f64]) -> f64 {
        f64::NAN
    }

    fn act(&mut self, _: ActionId, _: &[f64], _: Call<'_>) -> Status {
        Status::Failure
    }

    fn halt(&mut self, _: ActionId) {}
}
