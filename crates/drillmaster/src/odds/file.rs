//! Reads an analysis file.

use std::collections::BTreeMap;
use std::path::Path;

use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Diagnostic, Span, parse_expr, parse_node, render};
use drillmaster_odds::{Goal, Polynomial, Range, Space};
use serde::Deserialize;
use toml::Spanned;

use super::reasoner::{Host, Scores};
use super::runs::Outcome;
use crate::document::span_of;
use crate::{Behavior, Error, Result, read_text};

const MOST_STRATEGIES: usize = 32;
const MOST_VARIABLES: usize = 32;
const MOST_POINTS: usize = 2_000_000;
/// Products of two such numbers, and sums of those, stay finite.
pub(super) const LARGEST: f64 = 1e100;

type Read<T> = Result<T, Diagnostic>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    odds: Option<Spanned<u32>>,
    name: Option<String>,
    #[serde(default)]
    goal: Goal,
    favorable: Option<Spanned<f64>>,
    points: Option<Spanned<usize>>,
    outcome: Option<Spanned<String>>,
    #[serde(default)]
    ranges: BTreeMap<Spanned<String>, Spanned<Vec<f64>>>,
    #[serde(default)]
    strategy: Vec<WrittenStrategy>,
    #[serde(default)]
    reasoner: WrittenReasoner,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStrategy {
    name: Spanned<String>,
    value: Option<Spanned<toml::Value>>,
    weight: Option<Spanned<f64>>,
    emphasis: Option<Spanned<toml::Value>>,
    node: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenReasoner {
    behavior: Option<Spanned<String>>,
    tree: Option<Spanned<String>>,
    #[serde(default)]
    scores: Scores,
}

/// One column of `A`, and one row of `X`.
#[derive(Clone, Debug)]
pub(super) struct Strategy {
    pub name: String,
    pub span: Span,
    pub value: Option<Polynomial>,
    /// How many runs the value is worth.
    pub weight: f64,
    pub emphasis: Polynomial,
    /// The text of the node that carries it out, if it has one.
    pub node: Option<String>,
}

/// An analysis file without errors.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    file_name: String,
    text: String,
    pub name: String,
    pub goal: Goal,
    pub favorable: Option<f64>,
    pub points: usize,
    pub outcome: Outcome,
    pub variables: Vec<String>,
    pub space: Space,
    pub strategies: Vec<Strategy>,
    pub scores: Scores,
    pub host: Option<Host>,
}

impl Plan {
    pub(super) fn load(path: &Path) -> Result<Self> {
        let (file_name, text) = (path.display().to_string(), read_text(path)?);
        let blame = |error| Error::input(render(&file_name, &text, &[error]));
        let written = parse(&text).map_err(blame)?;
        let (variables, space) = written.space().map_err(blame)?;
        let host = match (&written.reasoner.behavior, &written.reasoner.tree) {
            (None, None) => None,
            (Some(file), Some(tree)) => {
                let behavior = Behavior::load(path.with_file_name("").join(file.get_ref()))?;
                Some(Host::new(behavior, tree.get_ref(), span_of(tree)).map_err(blame)?)
            }
            (Some(one), None) | (None, Some(one)) => {
                let help = "name a `.drill` file, and the tree in it that the reasoner replaces";
                return Err(blame(error(one, "`behavior` and `tree` go together", help)));
            }
        };
        let outcome = match &written.outcome {
            Some(text) => Outcome::new(text.get_ref()).map_err(|it| blame(moved(it, text)))?,
            None => Outcome::new("outcome").map_err(blame)?,
        };
        let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            strategies: written.strategies(&variables, &space).map_err(blame)?,
            name: written.name.unwrap_or_else(stem),
            goal: written.goal,
            favorable: written.favorable.as_ref().map(finite).transpose().map_err(blame)?,
            points: written.points.map_or(200_000, Spanned::into_inner),
            scores: written.reasoner.scores,
            outcome,
            variables,
            space,
            host,
            file_name,
            text,
        })
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.variables.iter().map(String::as_str).collect()
    }

    /// An error at a place in the file.
    pub(super) fn error(&self, span: Span, message: impl Into<String>, help: &str) -> Error {
        let error = Diagnostic::error(span, message).with_help(help);
        Error::input(render(&self.file_name, &self.text, &[error]))
    }
}

fn parse(text: &str) -> Read<Written> {
    if text.len() > 1 << 20 {
        return Err(Diagnostic::error(Span::default(), "the file is larger than 1 MiB"));
    }
    let written: Written = toml::from_str(text).map_err(|error| {
        let at = error.span().unwrap_or_default();
        let error = Diagnostic::error(Span { start: at.start, end: at.end }, error.message());
        error.with_help("an analysis is TOML that starts with `odds = 1`; text goes in quotes")
    })?;
    let whole = |message, help| Err(Diagnostic::error(Span::default(), message).with_help(help));
    match (&written.odds, &written.points) {
        (None, _) => whole("the file has no version", "start it with `odds = 1`"),
        (Some(version), _) if *version.get_ref() != 1 => {
            Err(error(version, "unknown version", "this Drillmaster reads `odds = 1`"))
        }
        (_, Some(points)) if !(100..=MOST_POINTS).contains(points.get_ref()) => {
            Err(error(points, "`points` is out of range", format!("use 100 to {MOST_POINTS}")))
        }
        _ if written.strategy.is_empty() => {
            whole("there are no strategies", "add `[[strategy]]`, with a `name` and a `value`")
        }
        _ => match written.strategy.get(MOST_STRATEGIES) {
            Some(extra) => {
                Err(error(&extra.name, "too many strategies", format!("keep {MOST_STRATEGIES}")))
            }
            None => Ok(written),
        },
    }
}

impl Written {
    fn space(&self) -> Read<(Vec<String>, Space)> {
        if self.ranges.is_empty() {
            let names = self.strategy.iter().map(|it| it.name.get_ref().clone()).collect();
            return Ok((names, Space::Shares(self.strategy.len())));
        }
        let mut entries: Vec<_> = self.ranges.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        if let Some((extra, _)) = entries.get(MOST_VARIABLES) {
            return Err(error(extra, "too many variables", format!("keep {MOST_VARIABLES}")));
        }
        let (mut names, mut ranges) = (Vec::new(), Vec::new());
        for (name, range) in entries {
            names.push(identifier(name)?);
            ranges.push(match range.get_ref()[..] {
                [low, high] if -LARGEST <= low && low <= high && high <= LARGEST => {
                    Range { low, high }
                }
                _ => {
                    let help = "give the least and then the greatest value, as in `[0, 1]`";
                    return Err(error(range, "this is not a range", help));
                }
            });
        }
        Ok((names, Space::Ranges(ranges)))
    }

    fn strategies(&self, variables: &[String], space: &Space) -> Read<Vec<Strategy>> {
        let names: Vec<&str> = variables.iter().map(String::as_str).collect();
        let has_shares = matches!(space, Space::Shares(_));
        let read = |value: &Spanned<toml::Value>| {
            let known = if has_shares { &[][..] } else { &names };
            let read =
                Polynomial::from_expr(&expression(value)?, known).map_err(|it| moved(it, value))?;
            let read = read.as_number().map_or(read, |it| Polynomial::constant(it, names.len()));
            match read.magnitude(space) <= LARGEST {
                true => Ok(read),
                false => Err(error(value, "this can exceed 1e100", "use a larger unit")),
            }
        };
        let mut strategies: Vec<Strategy> = Vec::new();
        for written in &self.strategy {
            let name = identifier(&written.name)?;
            if strategies.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
                return Err(error(&written.name, "two strategies have this name", "rename one"));
            }
            let emphasis = match (&written.emphasis, names.iter().position(|it| *it == name)) {
                (Some(emphasis), _) if has_shares => {
                    let help = "add `[ranges]`, with a line such as `x = [0, 1]` for each variable";
                    return Err(error(emphasis, "an `emphasis` needs ranges", help));
                }
                (Some(emphasis), _) => read(emphasis)?,
                (None, Some(index)) => Polynomial::variable(index, names.len()),
                (None, None) => {
                    let help =
                        format!("give it an `emphasis`, or add `{name} = [0, 1]` to the ranges");
                    return Err(error(&written.name, "this strategy has no emphasis", help));
                }
            };
            if let Some(weight) = &written.weight
                && !(written.value.is_some() && (0.0..=1e9).contains(weight.get_ref()))
            {
                let help = "it says how many runs the strategy's `value` is worth, from 0 to 1e9";
                return Err(error(weight, "this `weight` cannot be used", help));
            }
            if let Some(node) = &written.node {
                parse_node(node.get_ref()).map_err(|mut it| moved(it.swap_remove(0), node))?;
            }
            strategies.push(Strategy {
                span: span_of(&written.name),
                value: written.value.as_ref().map(read).transpose()?,
                weight: written.weight.as_ref().map_or(1.0, |it| *it.get_ref()),
                emphasis,
                node: written.node.as_ref().map(|it| it.get_ref().trim().to_owned()),
                name,
            });
        }
        Ok(strategies)
    }
}

fn error<T>(at: &Spanned<T>, message: &str, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(span_of(at), message).with_help(help)
}

/// Moves an error inside a value's text to the value's place in the file.
fn moved<T>(error: Diagnostic, to: &Spanned<T>) -> Diagnostic {
    Diagnostic { span: span_of(to), ..error }
}

fn finite(number: &Spanned<f64>) -> Read<f64> {
    let value = Some(*number.get_ref()).filter(|value| value.is_finite());
    value.ok_or_else(|| error(number, "this is not a finite number", "give a payoff"))
}

fn identifier(name: &Spanned<String>) -> Read<String> {
    match parse_expr(name.get_ref()).is_ok_and(|expr| expr.as_name() == Some(name.get_ref())) {
        true => Ok(name.get_ref().clone()),
        false => Err(error(name, "this cannot be a name", "write it like `take_cover`")),
    }
}

fn expression(value: &Spanned<toml::Value>) -> Read<Expr> {
    let text = match value.get_ref() {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) if number.is_finite() => format!("{number:e}"),
        _ => return Err(error(value, "this is no number", "give one, or an expression in quotes")),
    };
    parse_expr(&text).map_err(|mut errors| match moved(errors.swap_remove(0), value) {
        error if text.contains('^') => error.with_help("write a power as in `pow(x, 2)`"),
        error => error,
    })
}
