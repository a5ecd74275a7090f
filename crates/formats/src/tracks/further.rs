//! The columns of a track table that are read as text first.

use std::collections::HashMap;

use drillmaster_world::{Column, Track, Values};

use super::samples::Samples;
use crate::table::columns::{Field, Role};
use crate::table::numbers::{Numbers, is_missing};
use crate::table::text::{Cells, shared, unguard};

pub(super) struct Further {
    /// Its name in the recording.
    name: String,
    pub(super) field: Field,
    /// For a side or type, each entity's cell, until one of them changes. Most never do.
    unchanged: Option<Vec<String>>,
    /// Otherwise, each sample's cell.
    cells: Cells,
}

impl Further {
    pub(super) fn new(name: String, field: Field) -> Self {
        Self { unchanged: is_label(&name).then(Vec::new), name, field, cells: Cells::default() }
    }

    /// Adds the cell of the latest sample.
    #[inline]
    pub(super) fn push(&mut self, cell: &str, samples: &Samples) {
        if let Some(labels) = &mut self.unchanged {
            match labels.get(samples.latest_entity()) {
                None => return labels.push(cell.to_owned()),
                Some(label) if label == cell => return,
                Some(_) => self.spell_out(samples),
            }
        }
        self.cells.push(cell);
    }

    /// Gives every sample before the latest its entity's cell.
    #[cold]
    fn spell_out(&mut self, samples: &Samples) {
        let (labels, mut entities) =
            (self.unchanged.take().unwrap_or_default(), samples.entity_of_each());
        entities.pop();
        entities.into_iter().for_each(|entity| self.cells.push(&labels[entity]));
    }

    /// Adds it to the samples as a column, or else gives what their tracks still lack.
    pub(super) fn finish(self, samples: &mut Samples, numbers: &Numbers) -> Option<Labels> {
        let Some(labels) = self.unchanged else {
            let values = values(&self.name, self.field, &self.cells, numbers);
            samples.all.columns.push(Column { name: self.name, values });
            return None;
        };
        let by_entity = samples.names().map(str::to_owned).zip(labels).collect();
        Some(Labels { is_side: self.name == Role::Side.name(), by_entity })
    }
}

/// The cells that give each entity's one side, or its one type.
pub(super) struct Labels {
    is_side: bool,
    by_entity: HashMap<String, String>,
}

impl Labels {
    pub(super) fn give_to(&self, track: &mut Track) {
        let label = Some(label(&self.by_entity[&track.name])).filter(|it| !it.is_empty());
        *(if self.is_side { &mut track.side } else { &mut track.entity_type }) =
            label.map(str::to_owned);
    }
}

pub(super) fn is_label(name: &str) -> bool {
    name == Role::Side.name() || name == Role::Type.name()
}

fn label(cell: &str) -> &str {
    if is_missing(cell) && !cell.eq_ignore_ascii_case("none") { "" } else { unguard(cell) }
}

/// Numbers if all cells are, unless that would change a code such as `007` or a 20-digit id.
fn values(name: &str, field: Field, cells: &Cells, numbers: &Numbers) -> Values {
    if is_label(name) || name == Track::IDENTIFIER && cells.iter().all(is_dotted) {
        return Values::Text(shared(cells.iter().map(label)));
    }
    let number = |cell: &str| {
        let is_code = (cell.len() > 15 || cell.len() > 1 && cell.starts_with('0'))
            && cell.bytes().all(|byte| byte.is_ascii_digit());
        numbers.parse(cell).filter(|_| !is_code).map(|number| field.scaled(number))
    };
    match cells.iter().map(number).collect::<Option<Vec<f64>>>() {
        Some(numbers) if numbers.iter().any(|number| !number.is_nan()) => Values::Numbers(numbers),
        _ => Values::Text(shared(cells.iter().map(unguard))),
    }
}

/// `1.100.200` is an entity's identifier, and no number with grouped thousands.
fn is_dotted(cell: &str) -> bool {
    cell.is_empty() || cell.matches('.').count() == 2
}
