//! Learning one model: from the filled sheets to examples, a fit, and answers on held-out rows.

use drillmaster_behavior::Type;
use drillmaster_behavior::ast::{Expr, Model};
use drillmaster_learn::models::{Answers, Column, Examples, FOLDS, Fitted, Learner, folds};

use super::sheet::Filled;
use super::{Lesson, ModelExperiment, Sheet};
use crate::{Error, Result};

/// How to learn one model. The numbers are columns of the sheet.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub(crate) model: Model,
    pub(crate) learner: Learner,
    pub(crate) inputs: Vec<usize>,
    pub(crate) label: usize,
    /// The answers that it may give, if they are not simply those of its type.
    pub(crate) answers: Vec<usize>,
    pub(crate) when: Option<usize>,
    /// The model's own decision points.
    pub(crate) at: Option<usize>,
    /// The file and line of its table, for messages.
    pub(crate) place: String,
}

/// One entity in one recording.
pub(super) struct Subject<'a> {
    pub(super) lesson: &'a Lesson,
    pub(super) name: &'a str,
    pub(super) role: usize,
    pub(super) filled: Filled,
    /// For each tick.
    pub(super) is_used: Vec<bool>,
}

/// A model as one role has learned it.
#[derive(Clone, Debug)]
pub(super) struct Taught {
    pub(super) model: Model,
    pub(super) role: String,
    pub(super) examples: Examples,
    pub(super) fitted: Fitted,
    /// One for each row of the examples.
    pub(super) rows: Vec<Row>,
    /// Whether whole recordings were held out, rather than each fold in turn.
    pub(super) has_held_out_recordings: bool,
    pub(super) draws: bool,
    pub(super) fits: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) subject: usize,
    pub(super) tick: usize,
    /// With which other rows it was held out, if it was.
    pub(super) fold: Option<usize>,
    /// The answer of a model that had not seen it, or NaN.
    pub(super) foreseen: f64,
}

impl Course {
    pub(super) fn teach(
        &self,
        experiment: &ModelExperiment,
        role: usize,
        subjects: &[Subject<'_>],
    ) -> Result<Taught> {
        let (sheet, seed, role_name) =
            (&experiment.sheet, experiment.seed, &experiment.roles[role].0);
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::input(format!(
                "{}: cannot learn `{}` for {role_name}: {cause}",
                self.place, self.model.name
            ))
        };
        let (mut rows, mut labels, mut asked) = (Vec::new(), Vec::new(), 0);
        for (index, subject) in subjects.iter().enumerate().filter(|it| it.1.role == role) {
            for tick in (0..subject.is_used.len()).filter(|&tick| self.is_asked(subject, tick)) {
                asked += 1;
                if let Some(label) = self.label(sheet, &subject.filled, tick) {
                    rows.push(Row { subject: index, tick, fold: None, foreseen: f64::NAN });
                    labels.push(label);
                }
            }
        }
        let is_held_out = |row: &usize| subjects[rows[*row].subject].lesson.is_held_out;
        let (held_out, learned): (Vec<_>, Vec<_>) = (0..rows.len()).partition(is_held_out);
        if learned.is_empty() {
            return Err(refuse(&match (asked, held_out.len()) {
                (0, _) => "it is asked at no tick of the recordings; check `when`, the model's `at`, and the times that are used".to_owned(),
                (_, 0) => format!("its label is unknown, or none of its answers, in all {asked} rows; check `label` and `answers`"),
                _ => "all of its rows are held out; add a recording that is not".to_owned(),
            }));
        }
        let input = |&column: &usize| {
            let (expr, ty) = sheet.columns[column].clone();
            let value = |row: &Row| subjects[row.subject].filled.values[column][row.tick];
            Column { expr, ty, values: rows.iter().map(value).collect() }
        };
        let inputs = self.inputs.iter().map(input).collect();
        let examples = Examples { inputs, labels, answers: self.answers(sheet) };
        let fitted = examples.fit(&self.learner, &learned, seed).map_err(|it| refuse(&it))?;
        for &row in &held_out {
            (rows[row].fold, rows[row].foreseen) = (Some(0), fitted.answer(&examples, row));
        }
        if held_out.is_empty() {
            let answers =
                examples.foresee(&self.learner, &learned, seed).map_err(|it| refuse(&it))?;
            for ((row, fold), answer) in rows.iter_mut().zip(folds(learned.len())).zip(answers) {
                (row.fold, row.foreseen) = (Some(fold), answer);
            }
        }
        let is_folded = held_out.is_empty() && rows.len() > 1;
        Ok(Taught {
            model: self.model.clone(),
            role: role_name.clone(),
            fits: 1 + if is_folded { FOLDS.min(rows.len()) } else { 0 },
            draws: matches!(self.learner, Learner::Tree { draws: true, .. }),
            has_held_out_recordings: !held_out.is_empty(),
            examples,
            fitted,
            rows,
        })
    }

    fn is_asked(&self, subject: &Subject<'_>, tick: usize) -> bool {
        let holds = |column: usize, tick: usize| subject.filled.values[column][tick] > 0.0;
        subject.is_used[tick]
            && self.when.is_none_or(|when| holds(when, tick))
            && self.at.is_none_or(|at| holds(at, tick) && (tick == 0 || !holds(at, tick - 1)))
    }

    /// A number, or the index of an answer.
    fn label(&self, sheet: &Sheet, filled: &Filled, tick: usize) -> Option<f64> {
        let value = Some(filled.values[self.label][tick]).filter(|value| value.abs() < 1e100)?;
        let index = match (sheet.ty(self.label), &self.model.ty) {
            _ if !self.answers.is_empty() => {
                self.answers.iter().position(|&answer| filled.values[answer][tick] == value)
            }
            (Type::Choice(given), Type::Choice(own)) => {
                own.iter().position(|name| Some(name) == given.get(value as usize))
            }
            _ => return Some(value),
        };
        index.map(|index| index as f64)
    }

    fn answers(&self, sheet: &Sheet) -> Answers {
        Answers::Among(match &self.model.ty {
            _ if !self.answers.is_empty() => {
                self.answers.iter().map(|&answer| sheet.columns[answer].0.clone()).collect()
            }
            Type::Number(dimension) => return Answers::Number(*dimension),
            Type::Choice(names) => names.iter().cloned().map(Expr::name).collect(),
            _ => vec![Expr::bool(false), Expr::bool(true)],
        })
    }
}

impl Taught {
    /// The label and the answer of each row that was held out.
    pub(super) fn tested(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let pairs = self.examples.labels.iter().zip(&self.rows);
        pairs.map(|(&label, row)| (label, row.foreseen)).filter(|pair| !pair.1.is_nan())
    }
}
