//! How the numbers of a behavior differ from one entity to the next.

use drillmaster_behavior::Type;

use super::{Drill, Individual};
use crate::Setting;

/// A number that entities can differ in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    /// A parameter of the behavior, by index.
    Parameter(usize),
    /// A setting of the body.
    Setting(Setting),
}

/// A distribution of some quantities: a center, plus each direction times a standard normal draw.
#[derive(Clone, Debug)]
pub struct Spread {
    axes: Vec<Axis>,
    directions: usize,
}

#[derive(Clone, Debug)]
struct Axis {
    quantity: Quantity,
    /// Whether the center and the steps are logarithms, which keeps a positive number positive.
    is_logarithmic: bool,
    center: f64,
    /// One for each direction.
    steps: Vec<f64>,
    least: f64,
}

impl Spread {
    /// One entity's values. `normal` gives draws with a mean of 0 and a deviation of 1.
    pub fn draw(&self, normal: impl FnMut() -> f64) -> Vec<(Quantity, f64)> {
        let draws: Vec<f64> = std::iter::repeat_with(normal).take(self.directions).collect();
        let value = |axis: &Axis| {
            let sum = axis.center + axis.steps.iter().zip(&draws).map(|(a, b)| a * b).sum::<f64>();
            let value = if axis.is_logarithmic { libm::exp(sum) } else { sum.max(axis.least) };
            match axis.quantity {
                Quantity::Setting(setting) => value.clamp(setting.range().0, setting.range().1),
                Quantity::Parameter(_) => value,
            }
        };
        self.axes.iter().map(|axis| (axis.quantity, value(axis))).collect()
    }

    /// The same without the quantities that are `fixed`.
    pub fn without(mut self, fixed: impl Fn(Quantity) -> bool) -> Self {
        self.axes.retain(|axis| !fixed(axis.quantity));
        self
    }
}

impl Individual {
    fn values(&self) -> impl Iterator<Item = (Quantity, f64)> {
        let arguments = self.arguments.iter().map(|&(index, it)| (Quantity::Parameter(index), it));
        arguments.chain(self.settings.iter().map(|&(setting, it)| (Quantity::Setting(setting), it)))
    }
}

impl Drill {
    /// What the file's `spread` block states, or else how its individuals differ. Numbers that go
    /// together among the individuals do so in the draws. None if nothing differs.
    pub fn spread(&self) -> Option<Spread> {
        let spread = match &self.deviations {
            Some(deviations) => self.stated_spread(deviations),
            None => self.spread_of_individuals(),
        };
        spread.axes.iter().any(|axis| axis.steps.iter().any(|&step| step != 0.0)).then_some(spread)
    }

    /// None for what is no number, or has no value.
    fn usual(&self, quantity: Quantity) -> Option<f64> {
        match quantity {
            Quantity::Setting(setting) => Some(self.body.get(setting)),
            Quantity::Parameter(index) => self.behavior.parameters()[index].default,
        }
    }

    fn is_number(&self, quantity: Quantity) -> bool {
        let Quantity::Parameter(index) = quantity else { return true };
        matches!(self.behavior.parameters()[index].ty, Type::Number(_))
    }

    fn stated_spread(&self, deviations: &Individual) -> Spread {
        let directions = deviations.values().count();
        let axis = |(direction, (quantity, deviation)): (usize, (Quantity, f64))| {
            let usual =
                self.usual(quantity).filter(|it| it.is_finite() && self.is_number(quantity))?;
            let is_logarithmic = usual > 0.0;
            let mut steps = vec![0.0; directions];
            steps[direction] = match is_logarithmic {
                true => libm::log1p((deviation / usual) * (deviation / usual)).sqrt(),
                false => deviation,
            };
            let center = if is_logarithmic { libm::log(usual) } else { usual };
            Some(Axis { quantity, is_logarithmic, center, steps, least: f64::NEG_INFINITY })
        };
        Spread { axes: deviations.values().enumerate().filter_map(axis).collect(), directions }
    }

    fn spread_of_individuals(&self) -> Spread {
        let stated = self.individuals.iter().flat_map(Individual::values).map(|it| it.0);
        let quantities: std::collections::BTreeSet<Quantity> = stated.collect();
        let count = self.individuals.len() as f64;
        let axis = |quantity: Quantity| {
            let value = |individual: &Individual| {
                let own = individual.values().find(|it| it.0 == quantity).map(|it| it.1);
                own.or(self.usual(quantity)).filter(|value| value.is_finite())
            };
            let mut values: Vec<f64> = self.individuals.iter().map(value).collect::<Option<_>>()?;
            let lowest = values.iter().copied().fold(f64::INFINITY, f64::min);
            let differ = values.iter().any(|&value| value != lowest);
            let is_logarithmic = lowest > 0.0;
            if is_logarithmic {
                values.iter_mut().for_each(|value| *value = libm::log(*value));
            }
            let center = values.iter().sum::<f64>() / count;
            let steps = values.iter().map(|it| (it - center) / (count - 1.0).sqrt()).collect();
            let least = if lowest < 0.0 { f64::NEG_INFINITY } else { 0.0 };
            differ.then_some(Axis { quantity, is_logarithmic, center, steps, least })
        };
        let axes = quantities.into_iter().filter(|&it| self.is_number(it)).filter_map(axis);
        Spread { axes: axes.collect(), directions: self.individuals.len() }
    }
}
