//! Bytes to values.

use super::datatype::{WIDEST_BOUNDARY, chosen, shared_boundary};
use super::encode::MOST_PARTS;
use super::{Basic, Datatype, Extent, Kind, Shape, Value, ValueError};

impl Datatype {
    /// The value in these bytes.
    pub fn decode(&self, bytes: &[u8]) -> Result<Value, ValueError> {
        // Encoders disagree on whether padding follows the count of an empty array. The reading
        // that uses up the bytes is the right one.
        let read = |pads_empty_arrays| {
            let mut decoder = Decoder { bytes, at: 0, parts: 0, pads_empty_arrays };
            decoder.value(self).map(|value| (value, bytes.len().saturating_sub(decoder.at)))
        };
        let best = match read(false) {
            Some(exact @ (_, 0)) => Some(exact),
            inexact => [inexact, read(true)].into_iter().flatten().min_by_key(|it| it.1),
        };
        let fitting = best.filter(|(_, left_over)| *left_over < WIDEST_BOUNDARY);
        fitting.map(|(value, _)| value).ok_or_else(|| {
            ValueError(format!(
                "{} bytes are no value of the datatype `{}`",
                bytes.len(),
                self.name
            ))
        })
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    at: usize,
    parts: usize,
    pads_empty_arrays: bool,
}

impl Decoder<'_> {
    fn skip_to(&mut self, boundary: usize) {
        self.at = self.at.next_multiple_of(boundary);
    }

    fn bits(&mut self, basic: Basic) -> Option<u64> {
        self.skip_to(basic.bytes);
        let bytes = self.bytes.get(self.at..self.at + basic.bytes)?.iter();
        self.at += basic.bytes;
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        Some(if basic.is_little_endian {
            bytes.rev().fold(0, append)
        } else {
            bytes.fold(0, append)
        })
    }

    fn number(&mut self, basic: Basic) -> Option<Value> {
        let (bits, unused) = (self.bits(basic)?, 64 - 8 * basic.bytes);
        Some(match basic.kind {
            Kind::Unsigned => Value::Integer(bits.into()),
            Kind::Signed => Value::Integer(((bits << unused) as i64 >> unused).into()),
            Kind::Float if basic.bytes == 4 => Value::Number(f32::from_bits(bits as u32).into()),
            Kind::Float => Value::Number(f64::from_bits(bits)),
        })
    }

    fn value(&mut self, datatype: &Datatype) -> Option<Value> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return None;
        }
        self.skip_to(datatype.boundary);
        Some(match &datatype.shape {
            Shape::Number(basic, _) | Shape::Character(basic) => self.number(*basic)?,
            Shape::Enumerated(basic, enumerators) => {
                let number = self.number(*basic)?;
                let named = enumerators.iter().find(|it| Value::Integer(it.1) == number);
                named.map_or(number, |(name, number)| Value::Enumerator(name.clone(), *number))
            }
            Shape::Padding(boundary) => {
                self.skip_to(*boundary);
                Value::Unset
            }
            Shape::Array(element, extent) => gathered(element, self.elements(element, *extent)?),
            Shape::Record(fields) => Value::Record(
                (fields.iter())
                    .map(|(name, field)| Some((name.clone(), self.value(field)?)))
                    .collect::<Option<_>>()?,
            ),
            Shape::Variant { discriminant: (name, enumerated), alternatives, is_extendable } => {
                let discriminant = self.value(enumerated)?;
                let field = chosen(alternatives, discriminant.number()? as i128);
                let mut fields = vec![(name.clone(), discriminant)];
                let mut end = None;
                if *is_extendable {
                    let length = self.bits(Basic::COUNT)? as usize;
                    self.skip_to(WIDEST_BOUNDARY);
                    end = Some(self.at.checked_add(length).filter(|end| *end <= self.bytes.len())?);
                }
                if let Some((name, field)) = field {
                    self.skip_to(shared_boundary(alternatives));
                    fields.push((name.clone(), self.value(field)?));
                }
                self.at = end.unwrap_or(self.at);
                Value::Record(fields)
            }
        })
    }

    fn elements(&mut self, element: &Datatype, extent: Extent) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        let count = match extent {
            Extent::Fixed(count) => count,
            Extent::Counted => {
                let count = self.bits(Basic::COUNT)? as usize;
                if self.pads_empty_arrays {
                    self.skip_to(element.boundary);
                }
                count
            }
            Extent::Lengthless | Extent::Terminated => {
                while self.at.next_multiple_of(element.boundary) < self.bytes.len() {
                    match self.value(element)? {
                        Value::Integer(0) if extent == Extent::Terminated => break,
                        item => items.push(item),
                    }
                }
                0
            }
        };
        for _ in 0..count {
            items.push(self.value(element)?);
        }
        Some(items)
    }
}

fn gathered(element: &Datatype, items: Vec<Value>) -> Value {
    let units = || items.iter().filter_map(Value::number);
    let octets = || units().map(|unit| unit as u8).collect::<Vec<_>>();
    let text = match element.shape {
        Shape::Character(Basic { bytes: 1, .. }) => String::from_utf8_lossy(&octets()).into_owned(),
        Shape::Character(_) => {
            String::from_utf16_lossy(&units().map(|unit| unit as u16).collect::<Vec<_>>())
        }
        _ if element.is_octet() => return Value::Bytes(octets()),
        _ => return Value::List(items),
    };
    Value::Text(text.trim_end_matches('\0').to_owned())
}
