//! The words of a vocabulary and the units, from which the page makes its catalog and its forms.

use drillmaster_behavior::{Type, Unit, Vocabulary, Word};
use serde::Serialize;

use super::formula::{Formula, Sort};

/// Those that forms offer, the run-time unit first for each kind of quantity.
const UNITS: [&str; 25] = [
    "%", "m", "km", "cm", "mm", "ft", "mi", "nmi", "s", "min", "h", "ms", "deg", "°", "rad", "m/s",
    "km/h", "kn", "mph", "m/s^2", "deg/s", "rad/s", "1/s", "1/min", "Hz",
];

#[derive(Serialize)]
pub(super) struct Catalog<'a> {
    words: Vec<Entry<'a>>,
    units: Vec<Measure>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    doc: &'a str,
    /// None for an action.
    gives: Option<Sort>,
    parameters: Vec<Parameter<'a>>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    sort: Sort,
    start: Option<Formula>,
    /// In run-time units. An end without a limit is null.
    range: Option<(f64, f64)>,
}

#[derive(Serialize)]
struct Measure {
    symbol: String,
    /// The run-time unit of its kind, and its size in that.
    base: String,
    factor: f64,
}

impl<'a> Catalog<'a> {
    pub(super) fn of(vocabulary: &'a Vocabulary) -> Self {
        let observations = vocabulary.observations().map(|(_, word, ty)| entry(word, Some(ty)));
        let actions = vocabulary.actions().map(|(_, word)| entry(word, None));
        let units = [Unit::NONE].into_iter().chain(UNITS.into_iter().filter_map(Unit::parse));
        let measure = |unit: Unit| Measure {
            symbol: unit.to_string(),
            base: unit.dimension().unit().to_string(),
            factor: unit.factor(),
        };
        Self { words: actions.chain(observations).collect(), units: units.map(measure).collect() }
    }
}

fn entry<'a>(word: &'a Word, gives: Option<&Type>) -> Entry<'a> {
    let parameters = word.parameters.iter().map(|parameter| Parameter {
        name: &parameter.name,
        sort: (&parameter.ty).into(),
        start: parameter.default.as_ref().map(Formula::from),
        range: parameter.range,
    });
    let (name, doc) = (&word.name, &word.doc);
    Entry { name, doc, gives: gives.map(Sort::from), parameters: parameters.collect() }
}
