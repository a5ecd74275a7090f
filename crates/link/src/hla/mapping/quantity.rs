//! Between a behavior's values and a FOM's.

use drillmaster_behavior::{Type, Unit, parse_type};

use super::layout::Text;
use super::{Read, error};
use crate::hla::fom::{Datatype, Shape, Value};

/// A type of the behavior language, and the unit in which the federation gives it.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    pub(crate) ty: Type,
    /// Run-time units in one of the federation's.
    pub(super) factor: f64,
}

impl Quantity {
    pub(super) fn of(ty: Type) -> Self {
        Self { ty, factor: 1.0 }
    }

    pub(super) fn read(text: &Text) -> Read<Self> {
        let written = text.get_ref().trim();
        if let Some(unit) = Unit::parse(written).filter(|_| !written.is_empty()) {
            return Ok(Self { ty: unit.dimension().into(), factor: unit.factor() });
        }
        let ty = parse_type(written)
            .ok()
            .filter(|ty| !matches!(ty, Type::Handle(_)) || *ty == Type::entity());
        let help = "write a unit such as \"km/h\", or \"number\", \"bool\", \"entity\" or \"choice(a, b)\"";
        ty.map(Self::of).ok_or_else(|| error(text, "this is no type", help))
    }

    /// Why a datatype cannot hold this, if it cannot.
    pub(super) fn misfit(&self, datatype: &Datatype) -> Option<String> {
        let name = &datatype.name;
        match (&self.ty, &datatype.shape) {
            (Type::Choice(choices), Shape::Enumerated(_, all)) => {
                let missing =
                    choices.iter().find(|choice| all.iter().all(|it| !is_same(&it.0, choice)))?;
                let some: Vec<&str> = all.iter().take(12).map(|it| &*it.0).collect();
                Some(format!("`{name}` has no enumerator `{missing}`, but {}", some.join(", ")))
            }
            (Type::Choice(_), Shape::Array(element, _))
                if matches!(element.shape, Shape::Character(_)) =>
            {
                None
            }
            (_, Shape::Number(..) | Shape::Enumerated(..)) => None,
            _ => {
                let parts: Vec<&str> = datatype.fields().iter().map(|it| &*it.0).collect();
                let parts = if parts.is_empty() {
                    "an element's number".to_owned()
                } else {
                    parts.join(", ")
                };
                Some(format!(
                    "`{name}` is not {}; add a dot and one of its parts: {parts}",
                    self.ty.describe()
                ))
            }
        }
    }

    /// NaN for what is missing, or is none of the choices.
    pub(crate) fn of_value(&self, value: &Value) -> f64 {
        match (&self.ty, value.text()) {
            (Type::Choice(choices), Some(text)) => {
                choices.iter().position(|it| is_same(it, text)).map(|it| it as f64)
            }
            (Type::Choice(choices), None) => {
                value.number().filter(|it| (0.0..choices.len() as f64).contains(it)).map(f64::trunc)
            }
            (Type::Bool, _) => value.number().map(|number| f64::from(u8::from(number != 0.0))),
            _ => value.number().map(|number| number * self.factor),
        }
        .unwrap_or(f64::NAN)
    }

    pub(crate) fn to_value(&self, number: f64, datatype: &Datatype) -> Value {
        let Type::Choice(choices) = &self.ty else { return Value::Number(number / self.factor) };
        match (choices.get(number as usize), &datatype.shape) {
            (Some(choice), Shape::Enumerated(_, all)) => all
                .iter()
                .find(|it| is_same(&it.0, choice))
                .map_or(Value::Unset, |it| Value::Integer(it.1)),
            (Some(choice), Shape::Array(..)) => Value::Text(choice.to_string()),
            _ => Value::Number(number),
        }
    }
}

/// `low_power` is `LowPower`.
fn is_same(one: &str, other: &str) -> bool {
    let letters = |text: &str| text.replace(['_', '-', ' '], "").to_lowercase();
    letters(one) == letters(other)
}
