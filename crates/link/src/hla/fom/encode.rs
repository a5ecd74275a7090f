//! Values to bytes, by the rules of IEEE 1516.2 and of RPR's own arrays.

use super::datatype::{WIDEST_BOUNDARY, chosen, shared_boundary};
use super::{Basic, Datatype, Extent, Kind, Shape, Value, ValueError};

/// Numbers and other parts in one value. This bounds the work that a datatype can ask for.
pub(super) const MOST_PARTS: usize = 1 << 20;

impl Datatype {
    /// The bytes of a value.
    pub fn encode(&self, value: &Value) -> Result<Vec<u8>, ValueError> {
        let mut encoder = Encoder { bytes: Vec::new(), parts: 0 };
        encoder.value(self, value)?;
        Ok(encoder.bytes)
    }

    fn misfit(&self, value: &Value) -> ValueError {
        let found = match value {
            Value::Text(text) => format!("`{text}`"),
            Value::Record(_) => "a record".to_owned(),
            other => other.number().map_or("an array".to_owned(), |number| number.to_string()),
        };
        ValueError(format!("{found} is no value of the datatype `{}`", self.name))
    }

    /// The whole number that a value stands for.
    fn whole(&self, value: &Value) -> Result<i128, ValueError> {
        let enumerators = if let Shape::Enumerated(_, all) = &self.shape { &all[..] } else { &[] };
        match value {
            Value::Unset => Some(enumerators.first().map_or(0, |it| it.1)),
            Value::Integer(number) | Value::Enumerator(_, number) => Some(*number),
            Value::Number(number) => number.is_finite().then(|| number.round() as i128),
            Value::Text(name) => enumerators.iter().find(|it| *it.0 == **name).map(|it| it.1),
            _ => None,
        }
        .ok_or_else(|| self.misfit(value))
    }

    fn check_fields(&self, value: &Value) -> Result<(), ValueError> {
        match value {
            Value::Unset => Ok(()),
            Value::Record(fields) => match fields.iter().find(|it| self.part(&it.0).is_none()) {
                Some((name, _)) => {
                    Err(ValueError(format!("the datatype `{}` has no field `{name}`", self.name)))
                }
                None => Ok(()),
            },
            _ => Err(self.misfit(value)),
        }
    }
}

struct Encoder {
    bytes: Vec<u8>,
    parts: usize,
}

impl Encoder {
    fn pad(&mut self, boundary: usize) {
        self.bytes.resize(self.bytes.len().next_multiple_of(boundary), 0);
    }

    fn bits(&mut self, basic: Basic, bits: u64) {
        self.pad(basic.bytes);
        match basic.is_little_endian {
            true => self.bytes.extend(&bits.to_le_bytes()[..basic.bytes]),
            false => self.bytes.extend(&bits.to_be_bytes()[8 - basic.bytes..]),
        }
    }

    fn value(&mut self, datatype: &Datatype, value: &Value) -> Result<(), ValueError> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(ValueError(format!("a value may have {MOST_PARTS} parts")));
        }
        self.pad(datatype.boundary);
        match &datatype.shape {
            Shape::Number(basic, _) | Shape::Character(basic) | Shape::Enumerated(basic, _) => {
                self.bits(*basic, bits_of(datatype, *basic, value)?);
            }
            Shape::Padding(boundary) => self.pad(*boundary),
            Shape::Array(element, extent) => self.array(datatype, element, *extent, value)?,
            Shape::Record(fields) => {
                datatype.check_fields(value)?;
                fields.iter().try_for_each(|(name, field)| self.value(field, value.at(name)))?;
            }
            Shape::Variant { discriminant: (name, enumerated), alternatives, is_extendable } => {
                datatype.check_fields(value)?;
                let discriminant = enumerated.whole(value.at(name))?;
                self.value(enumerated, &Value::Integer(discriminant))?;
                let field = chosen(alternatives, discriminant);
                if *is_extendable {
                    self.bits(Basic::COUNT, 0);
                    let count = self.bytes.len() - Basic::COUNT.bytes..self.bytes.len();
                    self.pad(WIDEST_BOUNDARY);
                    let start = self.bytes.len();
                    field.map(|(name, field)| self.value(field, value.at(name))).transpose()?;
                    let length = (self.bytes.len() - start) as u32;
                    self.bytes[count].copy_from_slice(&length.to_be_bytes());
                } else if let Some((name, field)) = field {
                    self.pad(shared_boundary(alternatives));
                    self.value(field, value.at(name))?;
                }
            }
        }
        Ok(())
    }

    fn array(
        &mut self,
        array: &Datatype,
        element: &Datatype,
        extent: Extent,
        value: &Value,
    ) -> Result<(), ValueError> {
        let integers = |units: &mut dyn Iterator<Item = i128>| units.map(Value::Integer).collect();
        let spelled: Vec<Value> = match (value, &element.shape) {
            (Value::Text(text), Shape::Character(Basic { bytes: 2, .. })) => {
                integers(&mut text.encode_utf16().map(i128::from))
            }
            (Value::Text(text), _) => integers(&mut text.bytes().map(i128::from)),
            (Value::Bytes(bytes), _) => integers(&mut bytes.iter().copied().map(i128::from)),
            (Value::List(_) | Value::Unset, _) => Vec::new(),
            _ => return Err(array.misfit(value)),
        };
        let items = if spelled.is_empty() { value.items() } else { &spelled };
        let length = match extent {
            Extent::Fixed(length) if items.len() > length => {
                return Err(ValueError(format!(
                    "the datatype `{}` holds {length} elements, not {}",
                    array.name,
                    items.len()
                )));
            }
            Extent::Fixed(length) => length,
            Extent::Counted => {
                self.bits(Basic::COUNT, items.len() as u64);
                items.len()
            }
            Extent::Lengthless => items.len(),
            Extent::Terminated => items.len() + 1,
        };
        (0..length)
            .try_for_each(|index| self.value(element, items.get(index).unwrap_or(&Value::Unset)))
    }
}

fn bits_of(datatype: &Datatype, basic: Basic, value: &Value) -> Result<u64, ValueError> {
    let size = 1_i128 << (8 * basic.bytes);
    let range = match basic.kind {
        Kind::Signed => -size / 2..size / 2,
        Kind::Unsigned => 0..size,
        Kind::Float => {
            let number =
                value.number().map_or_else(|| datatype.whole(value).map(|it| it as f64), Ok)?;
            return Ok(if basic.bytes == 4 {
                (number as f32).to_bits().into()
            } else {
                number.to_bits()
            });
        }
    };
    let number = datatype.whole(value)?;
    range.contains(&number).then_some(number as u64).ok_or_else(|| datatype.misfit(value))
}
