//! Training a network of rectified layers by back-propagation, with Adam.

use rand::Rng;

use crate::numeric::gaussian;

/// Rows for each correction.
const BATCH: usize = 32;
/// The first step size, which eases to nothing.
const RATE: f64 = 0.02;
/// One over the variance of the weights that are expected before any row is seen.
const PRIOR: f64 = 1.0;

/// A network in training. One output is a number, and several are the scores of classes.
#[derive(Clone, Debug)]
pub struct Perceptron {
    /// For each neuron of each layer, its bias and then its weights.
    pub weights: Vec<f64>,
    /// The inputs, and then the neurons of each layer.
    widths: Vec<usize>,
    /// What the inputs and neurons last gave, and the slope of the loss in each one's sum.
    values: Vec<f64>,
    slopes: Vec<f64>,
}

impl Perceptron {
    /// With random weights. `widths` are the inputs, and then the neurons of each layer.
    pub fn new(widths: Vec<usize>, random: &mut impl Rng) -> Self {
        let mut weights = Vec::new();
        for pair in widths.windows(2) {
            let spread = (2.0 / (pair[0] + pair[1]) as f64).sqrt();
            weights.extend((0..(pair[0] + 1) * pair[1]).map(|_| spread * gaussian(random)));
        }
        let values = vec![0.0; widths.iter().sum()];
        Self { weights, widths, slopes: values.clone(), values }
    }

    /// The loss on one row: half the squared error, or the cross-entropy of the softmax. Adds its
    /// slope in each weight to `gradient`.
    pub fn loss(&mut self, inputs: &[f64], label: f64, gradient: &mut [f64]) -> f64 {
        let Self { weights, widths, values, slopes } = self;
        let outputs = values.len() - widths[widths.len() - 1];
        values[..inputs.len()].copy_from_slice(inputs);
        // Where the values before a layer start, and where its weights do.
        let (mut start, mut first) = (0, 0);
        for pair in widths.windows(2) {
            let (before, after) = values[start..].split_at_mut(pair[0]);
            start += pair[0];
            let neurons = weights[first..].chunks_exact(pair[0] + 1);
            for (value, neuron) in after[..pair[1]].iter_mut().zip(neurons) {
                let sum =
                    neuron[1..].iter().zip(&*before).fold(neuron[0], |sum, (w, x)| sum + w * x);
                *value = if start < outputs { sum.max(0.0) } else { sum };
            }
            first += (pair[0] + 1) * pair[1];
        }
        slopes.fill(0.0);
        let loss = output_loss(&values[outputs..], label, &mut slopes[outputs..]);
        for pair in widths.windows(2).rev() {
            (start, first) = (start - pair[0], first - (pair[0] + 1) * pair[1]);
            let before = &values[start..][..pair[0]];
            let (earlier, own) = slopes[start..].split_at_mut(pair[0]);
            for (index, &slope) in own[..pair[1]].iter().enumerate() {
                let at = first + index * (pair[0] + 1);
                gradient[at] += slope;
                for (input, &value) in before.iter().enumerate() {
                    gradient[at + 1 + input] += slope * value;
                    if value > 0.0 {
                        earlier[input] += slope * weights[at + 1 + input];
                    }
                }
            }
        }
        loss
    }

    /// `inputs` has a row for each label, one after another.
    pub(super) fn train(
        &mut self,
        inputs: &[f64],
        labels: &[f64],
        steps: usize,
        random: &mut impl Rng,
    ) {
        let (width, is_number) = (self.widths[0], self.widths[self.widths.len() - 1] == 1);
        let zeros = vec![0.0; self.weights.len()];
        let (mut gradient, mut mean, mut square) = (zeros.clone(), zeros.clone(), zeros);
        let (mut unfilled, mut variance) = ([1.0, 1.0], 0.0);
        for step in 0..steps {
            gradient.fill(0.0);
            let mut loss = 0.0;
            for _ in 0..BATCH {
                let row = random.random_range(0..labels.len() as u32) as usize;
                loss += self.loss(&inputs[row * width..][..width], labels[row], &mut gradient);
            }
            // The prior weighs more against few rows and against noisy ones, so needs no tuning.
            variance += 0.01 * (2.0 * loss / BATCH as f64 - variance);
            let decay = PRIOR * if is_number { variance } else { 0.3 } / labels.len() as f64;
            let rate =
                RATE * (1.0 + libm::cos(std::f64::consts::PI * step as f64 / steps as f64)) / 2.0;
            unfilled = [unfilled[0] * 0.9, unfilled[1] * 0.999];
            for (index, weight) in self.weights.iter_mut().enumerate() {
                let slope = gradient[index] / BATCH as f64 + decay * *weight;
                mean[index] += 0.1 * (slope - mean[index]);
                square[index] += 0.001 * (slope * slope - square[index]);
                let size = (square[index] / (1.0 - unfilled[1])).sqrt() + 1e-8;
                *weight -= rate * mean[index] / (1.0 - unfilled[0]) / size;
            }
        }
    }

    /// The weights by layer and neuron.
    pub(super) fn layers(&self) -> Vec<Vec<Vec<f64>>> {
        let mut weights = self.weights.iter().copied();
        let mut neuron = |before: usize| weights.by_ref().take(before + 1).collect();
        self.widths.windows(2).map(|pair| (0..pair[1]).map(|_| neuron(pair[0])).collect()).collect()
    }
}

/// Also sets the slope of the loss in each output.
fn output_loss(outputs: &[f64], label: f64, slopes: &mut [f64]) -> f64 {
    if let [output] = outputs {
        slopes[0] = output - label;
        return slopes[0] * slopes[0] / 2.0;
    }
    let top = outputs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    slopes.iter_mut().zip(outputs).for_each(|(slope, output)| *slope = libm::exp(output - top));
    let total: f64 = slopes.iter().sum();
    slopes.iter_mut().for_each(|slope| *slope /= total);
    slopes[label as usize] -= 1.0;
    libm::log(total) + top - outputs[label as usize]
}
