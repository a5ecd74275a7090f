//! From a table to a neural network of the behavior language.

use std::sync::Arc;

use drillmaster_behavior::ast::{Decision, Input, Interval, Neural, Output};
use drillmaster_behavior::{Dimension, Span, Type, limits};

use super::perceptron::Perceptron;
use super::tree::Test;
use super::{Answers, Examples, written};
use crate::error::{LearnError, Result};
use crate::numeric::{quantile, seeded, to_digits};

#[derive(Clone, Debug)]
pub(super) struct Network {
    neural: Arc<Neural>,
    /// One for each of its inputs.
    sources: Vec<Source>,
    /// The class of each of its answers; empty if it gives a number.
    classes: Vec<usize>,
}

/// Where an input of the network comes from. A choice has one for each of its names.
#[derive(Clone, Copy, Debug)]
enum Source {
    Number(usize),
    Condition(Test),
}

impl Source {
    fn read(self, examples: &Examples, row: usize) -> f64 {
        match self {
            Self::Number(column) => examples.inputs[column].values[row],
            // A comparison with an unknown is false, and an unknown condition stays unknown.
            Self::Condition(test @ Test::Is(column, _))
                if examples.inputs[column].ty == Type::Bool =>
            {
                test.value(examples, row)
            }
            Self::Condition(test) => test.holds(examples, row).into(),
        }
    }
}

impl Network {
    /// None if the labels or all inputs never vary.
    pub(super) fn learn(
        examples: &Examples,
        rows: &[usize],
        hidden: &[usize],
        steps: usize,
        seed: u64,
    ) -> Result<Option<Self>> {
        let (sources, inputs): (Vec<_>, Vec<_>) = inputs(examples, rows).into_iter().unzip();
        let Some((output, classes, mut labels)) = output(examples, rows) else { return Ok(None) };
        let widest = inputs.len().max(classes.len());
        if inputs.is_empty() {
            return Ok(None);
        } else if widest > limits::NEURONS {
            return Err(LearnError::Input(format!(
                "a network has at most {} inputs and as many answers, and this needs {widest}; each name of a choice counts",
                limits::NEURONS
            )));
        }
        let scaled = |(source, input): (&Source, &Input)| {
            Vec::from_iter(rows.iter().map(|&row| input.scaled(source.read(examples, row))))
        };
        let mut columns: Vec<Vec<f64>> = sources.iter().zip(&inputs).map(scaled).collect();
        let standards: Vec<_> = columns.iter_mut().map(|column| standardize(column)).collect();
        let of_output = if classes.is_empty() { standardize(&mut labels) } else { (0.0, 1.0) };
        let table = (0..rows.len()).flat_map(|row| columns.iter().map(move |column| column[row]));

        let mut random = seeded(seed, crate::streams::NETWORKS);
        let widths = [&[inputs.len()], hidden, &[classes.len().max(1)]].concat();
        let mut perceptron = Perceptron::new(widths, &mut random);
        perceptron.train(&Vec::from_iter(table), &labels, steps, &mut random);
        let layers = unstandardized(perceptron.layers(), &standards, of_output);
        let neural = Neural { inputs, layers, output, span: Span::default() }.into();
        Ok(Some(Self { neural, sources, classes }))
    }

    pub(super) fn decision(&self) -> Decision {
        Decision::Neural(self.neural.clone())
    }

    pub(super) fn answer(&self, examples: &Examples, row: usize) -> f64 {
        let response = self.neural.respond(self.sources.iter().map(|it| it.read(examples, row)));
        if self.classes.is_empty() { response } else { self.classes[response as usize] as f64 }
    }

    pub(super) fn medians(&self, examples: &Examples, rows: &[usize]) -> Vec<f64> {
        let median = |source: &Source| {
            let values = rows.iter().map(|&row| source.read(examples, row));
            quantile(values.filter(|value| value.is_finite()), 0.5).unwrap_or(f64::NAN)
        };
        self.sources.iter().map(median).collect()
    }
}

/// The inputs that vary in these rows.
fn inputs(examples: &Examples, rows: &[usize]) -> Vec<(Source, Input)> {
    let mut inputs = Vec::new();
    for (index, column) in examples.inputs.iter().enumerate() {
        let mut tests = Vec::new();
        match &column.ty {
            Type::Number(dimension) => {
                let interval = interval(rows.iter().map(|&row| column.values[row]), *dimension);
                let input = Input { value: column.expr.clone(), interval };
                inputs.extend(interval.map(|_| (Source::Number(index), input)));
            }
            Type::Choice(names) => {
                tests.extend((0..names.len()).map(|it| Test::Is(index, it as f64)))
            }
            _ => tests.push(Test::Is(index, 1.0)),
        }
        for test in tests.into_iter().chain([Test::Known(index)]) {
            if rows.iter().any(|&row| test.holds(examples, row) != test.holds(examples, rows[0])) {
                let input = Input { value: test.expr(examples), interval: None };
                inputs.push((Source::Condition(test), input));
            }
        }
    }
    inputs
}

/// With the class of each answer, and the labels as the last layer is to give them.
fn output(examples: &Examples, rows: &[usize]) -> Option<(Output, Vec<usize>, Vec<f64>)> {
    let labels = || rows.iter().map(|&row| examples.labels[row]);
    match &examples.answers {
        Answers::Number(dimension) => {
            let interval = interval(labels(), *dimension)?;
            let (from, to) = interval.ends();
            let scaled = labels().map(|label| 2.0 * (label - from) / (to - from) - 1.0);
            Some((Output::Within(interval), Vec::new(), scaled.collect()))
        }
        Answers::Among(answers) => {
            let is_seen = |class: &usize| labels().any(|label| label == *class as f64);
            let classes = Vec::from_iter((0..answers.len()).filter(is_seen));
            let among = Output::Among(classes.iter().map(|&it| answers[it].clone()).collect());
            let place = |label: f64| classes.partition_point(|&it| it < label as usize) as f64;
            let places = labels().map(place).collect();
            (classes.len() > 1).then_some((among, classes, places))
        }
    }
}

/// Round ends around the finite values, unless those differ only by rounding.
fn interval(values: impl Iterator<Item = f64>, dimension: Dimension) -> Option<Interval> {
    let ends = values.filter(|value| value.abs() < 1e100).map(|value| (value, value));
    let (low, high) = ends.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))?;
    let step = libm::pow(10.0, libm::log10(high - low).floor() - 1.0);
    let round = |steps: f64| to_digits(steps * step, 14) + 0.0;
    (high - low > 1e-9 * low.abs().max(1.0)).then(|| Interval {
        from: round((low / step + 1e-6).floor()),
        to: round((high / step - 1e-6).ceil()),
        unit: dimension.into(),
    })
}

/// Gives values a mean of 0 and a deviation of 1, and returns those that they had.
fn standardize(values: &mut [f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
    let deviation = variance.sqrt().max(1e-3);
    values.iter_mut().for_each(|value| *value = (*value - mean) / deviation);
    (mean, deviation)
}

/// Weights that do for the values before [`standardize`] what these do for the values after.
fn unstandardized(
    mut layers: Vec<Vec<Vec<f64>>>,
    of_inputs: &[(f64, f64)],
    (mean, deviation): (f64, f64),
) -> Vec<Vec<Vec<f64>>> {
    for neuron in &mut layers[0] {
        for (index, (mean, deviation)) in (1..).zip(of_inputs) {
            neuron[index] /= deviation;
            neuron[0] -= neuron[index] * mean;
        }
    }
    for neuron in layers.last_mut().into_iter().flatten() {
        neuron.iter_mut().for_each(|weight| *weight *= deviation);
        neuron[0] += mean;
    }
    let tidy = |weight: f64| if weight.abs() < 1e-6 { 0.0 } else { written(weight) };
    layers.iter_mut().flatten().flatten().for_each(|weight| *weight = tidy(*weight));
    layers
}
