//! Datatypes as modules state them: by the names of their parts, which any module may define.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Alternative, Basic, Datatype, Extent, Kind, Shape, ValueError};

/// Datatypes within datatypes. One that contains itself goes past any limit.
const DEEPEST: usize = 32;

/// A name, and the name of its datatype.
type Field = (String, String);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Definition {
    /// None for a size that no machine has.
    Basic(Option<Basic>),
    Simple {
        representation: String,
        units: Option<String>,
    },
    Enumerated {
        representation: String,
        enumerators: Vec<(String, String)>,
    },
    Array {
        element: String,
        cardinality: String,
        encoding: String,
    },
    Record {
        fields: Vec<Field>,
        encoding: String,
    },
    Variant {
        discriminant: Field,
        alternatives: Vec<(String, Option<Field>)>,
        encoding: String,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Definitions {
    standard: Arc<BTreeMap<String, Definition>>,
    stated: BTreeMap<String, Definition>,
}

impl Definitions {
    pub(super) fn standard() -> Self {
        let mut all = BTreeMap::new();
        let mut basic = |name: String, kind, bytes, is_little_endian| {
            all.insert(name, Definition::Basic(Some(Basic { kind, bytes, is_little_endian })));
        };
        basic("HLAoctet".to_owned(), Kind::Unsigned, 1, false);
        for (ending, is_little) in [("BE", false), ("LE", true)] {
            basic(format!("HLAoctetPair{ending}"), Kind::Unsigned, 2, is_little);
            for (bits, bytes) in [(16, 2), (32, 4), (64, 8)] {
                basic(format!("HLAinteger{bits}{ending}"), Kind::Signed, bytes, is_little);
                basic(
                    format!("HLAunsignedInteger{bits}{ending}"),
                    Kind::Unsigned,
                    bytes,
                    is_little,
                );
                if bits > 16 {
                    basic(format!("HLAfloat{bits}{ending}"), Kind::Float, bytes, is_little);
                }
            }
        }
        for (name, representation) in [
            ("HLAASCIIchar", "HLAoctet"),
            ("HLAunicodeChar", "HLAoctetPairBE"),
            ("HLAbyte", "HLAoctet"),
            ("HLAcount", "HLAinteger32BE"),
            ("HLAinteger64Time", "HLAinteger64BE"),
            ("HLAfloat64Time", "HLAfloat64BE"),
        ] {
            let simple = Definition::Simple { representation: representation.into(), units: None };
            all.insert(name.to_owned(), simple);
        }
        for (name, element) in [
            ("HLAASCIIstring", "HLAASCIIchar"),
            ("HLAunicodeString", "HLAunicodeChar"),
            ("HLAopaqueData", "HLAbyte"),
        ] {
            let (cardinality, encoding) = ("Dynamic".into(), "HLAvariableArray".into());
            all.insert(
                name.into(),
                Definition::Array { element: element.into(), cardinality, encoding },
            );
        }
        let enumerators = vec![("HLAfalse".into(), "0".into()), ("HLAtrue".into(), "1".into())];
        let representation = "HLAinteger32BE".into();
        all.insert("HLAboolean".into(), Definition::Enumerated { representation, enumerators });
        Self { standard: all.into(), stated: BTreeMap::new() }
    }

    /// Adds a definition, or more enumerators or alternatives to one. False if it contradicts one.
    pub(super) fn add(&mut self, name: &str, definition: Definition) -> bool {
        use Definition::{Array, Enumerated, Simple, Variant};
        let Some(known) = self.stated.get_mut(name) else {
            return self.stated.insert(name.to_owned(), definition).is_none();
        };
        match (known, definition) {
            (Simple { representation: old, .. }, Simple { representation, .. }) => {
                *old == representation
            }
            (
                Array { element: old, encoding: old_encoding, .. },
                Array { element, encoding, .. },
            ) if encoding != "HLAfixedArray" => *old == element && *old_encoding == encoding,
            (
                Enumerated { representation: old, enumerators: known },
                Enumerated { representation, enumerators },
            ) => *old == representation && extend(known, enumerators),
            (
                Variant { discriminant: old, alternatives: known, encoding: old_encoding },
                Variant { discriminant, alternatives, encoding },
            ) => *old == discriminant && *old_encoding == encoding && extend(known, alternatives),
            (known, definition) => *known == definition,
        }
    }

    pub(super) fn resolve(&self, name: &str) -> Result<Arc<Datatype>, ValueError> {
        Resolver { definitions: self, done: BTreeMap::new(), depth: 0 }.datatype(name)
    }
}

fn extend<T: PartialEq>(known: &mut Vec<(String, T)>, more: Vec<(String, T)>) -> bool {
    if *known == more {
        return true;
    }
    more.into_iter().all(|entry| match known.iter().find(|old| old.0 == entry.0) {
        Some(old) => old.1 == entry.1,
        None => {
            known.push(entry);
            true
        }
    })
}

struct Resolver<'a> {
    definitions: &'a Definitions,
    done: BTreeMap<String, Arc<Datatype>>,
    depth: usize,
}

impl Resolver<'_> {
    fn datatype(&mut self, name: &str) -> Result<Arc<Datatype>, ValueError> {
        if let Some(done) = self.done.get(name) {
            return Ok(done.clone());
        }
        let Definitions { standard, stated } = self.definitions;
        let definition = standard.get(name).or(stated.get(name)).ok_or_else(|| {
            ValueError(format!(
                "the FOM lacks the datatype `{name}`; add the module that defines it"
            ))
        })?;
        if self.depth == DEEPEST {
            return Err(ValueError(format!(
                "the datatype `{name}` contains itself, or nests more than {DEEPEST} deep"
            )));
        }
        self.depth += 1;
        let datatype = Arc::new(Datatype::new(name, self.shape(name, definition)?));
        self.depth -= 1;
        self.done.insert(name.to_owned(), datatype.clone());
        Ok(datatype)
    }

    fn field(&mut self, (name, datatype): &Field) -> Result<(Arc<str>, Arc<Datatype>), ValueError> {
        Ok((name.as_str().into(), self.datatype(datatype)?))
    }

    fn basic(&mut self, name: &str) -> Result<Basic, ValueError> {
        match self.datatype(name)?.shape {
            Shape::Number(basic, _) | Shape::Character(basic) => Ok(basic),
            _ => Err(ValueError(format!("`{name}` is used as a representation, but is no number"))),
        }
    }

    fn shape(&mut self, name: &str, definition: &Definition) -> Result<Shape, ValueError> {
        let odd = |what: String| {
            ValueError(format!("the datatype `{name}` has {what}, which cannot be read"))
        };
        let unknown = |encoding: &str| odd(format!("the encoding `{encoding}`"));
        Ok(match definition {
            Definition::Basic(basic) => {
                Shape::Number(basic.ok_or_else(|| odd("an odd size".into()))?, None)
            }
            Definition::Simple { representation, .. }
                if matches!(name, "HLAASCIIchar" | "HLAunicodeChar") =>
            {
                Shape::Character(self.basic(representation)?)
            }
            Definition::Simple { representation, units } => {
                match &self.datatype(representation)?.shape {
                    Shape::Number(basic, _) => Shape::Number(*basic, units.clone()),
                    referred => referred.clone(),
                }
            }
            Definition::Enumerated { representation, enumerators } => {
                let read = |(name, value): &(String, String)| {
                    let first = value.split(',').next().unwrap_or_default().trim();
                    let number = first.parse().map_err(|_| odd(format!("the value `{value}`")))?;
                    Ok((name.as_str().into(), number))
                };
                let enumerators = enumerators.iter().map(read).collect::<Result<_, _>>()?;
                Shape::Enumerated(self.basic(representation)?, enumerators)
            }
            Definition::Array { element, cardinality, encoding } => {
                let extent = match encoding.as_str() {
                    "HLAfixedArray" => (cardinality.split(','))
                        .try_fold(1_usize, |all, part| all.checked_mul(part.trim().parse().ok()?))
                        .map(Extent::Fixed)
                        .ok_or_else(|| odd(format!("the fixed cardinality `{cardinality}`")))?,
                    "HLAvariableArray" => Extent::Counted,
                    "RPRlengthlessArray" => Extent::Lengthless,
                    "RPRnullTerminatedArray" => Extent::Terminated,
                    "RPRpaddingTo32Array" => return Ok(Shape::Padding(4)),
                    "RPRpaddingTo64Array" => return Ok(Shape::Padding(8)),
                    _ => return Err(unknown(encoding)),
                };
                Shape::Array(self.datatype(element)?, extent)
            }
            Definition::Record { fields, encoding } if encoding == "HLAfixedRecord" => {
                Shape::Record(fields.iter().map(|it| self.field(it)).collect::<Result<_, _>>()?)
            }
            Definition::Variant { discriminant, alternatives, encoding }
                if matches!(
                    encoding.as_str(),
                    "HLAvariantRecord" | "HLAextendableVariantRecord"
                ) =>
            {
                let discriminant = self.field(discriminant)?;
                let Shape::Enumerated(_, enumerators) = &discriminant.1.shape else {
                    return Err(odd("a discriminant that is not enumerated".into()));
                };
                let read = |(names, field): &(String, Option<Field>)| {
                    let discriminants = discriminants(names, enumerators)
                        .ok_or_else(|| odd(format!("an alternative for the unknown `{names}`")))?;
                    let field = field.as_ref().map(|it| self.field(it)).transpose()?;
                    Ok(Alternative { discriminants, field })
                };
                let alternatives = alternatives.iter().map(read).collect::<Result<_, _>>()?;
                Shape::Variant {
                    discriminant,
                    alternatives,
                    is_extendable: encoding != "HLAvariantRecord",
                }
            }
            Definition::Record { encoding, .. } | Definition::Variant { encoding, .. } => {
                return Err(unknown(encoding));
            }
        })
    }
}

/// The values of a list such as `A, [C..F]`; none at all for `HLAother`.
fn discriminants(names: &str, enumerators: &[(Arc<str>, i128)]) -> Option<Vec<i128>> {
    let place = |name: &str| enumerators.iter().position(|it| *it.0 == *name.trim());
    let mut values = Vec::new();
    for part in names.split(',').map(str::trim).filter(|part| *part != "HLAother") {
        let part = part.trim_matches(['[', ']']);
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        values.extend(enumerators.get(place(first)?..=place(last)?)?.iter().map(|it| it.1));
    }
    Some(values)
}
