//! A datatype with all that it is made of, ready for encoding and decoding.

use std::sync::Arc;

/// What kind of number a basic representation holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Two's complement.
    Signed,
    /// Whole and not negative.
    Unsigned,
    /// IEEE 754.
    Float,
}

/// A number on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Basic {
    /// What kind of number.
    pub kind: Kind,
    /// 1, 2, 4 or 8.
    pub bytes: usize,
    /// Whether the least significant byte comes first.
    pub is_little_endian: bool,
}

impl Basic {
    /// The counts and lengths of the standard's encodings.
    pub(super) const COUNT: Self = Self { kind: Kind::Signed, bytes: 4, is_little_endian: false };
}

/// How an array says where it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// It always has this many elements.
    Fixed(usize),
    /// A count comes first.
    Counted,
    /// It runs to the end of the value.
    Lengthless,
    /// A zero follows it.
    Terminated,
}

/// One of the things that a variant record may hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    /// The discriminants that choose it; empty for all that choose no other.
    pub discriminants: Vec<i128>,
    /// Its name and datatype, unless it holds nothing.
    pub field: Option<(Arc<str>, Arc<Datatype>)>,
}

/// What a datatype is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A number, with its units as the FOM words them.
    Number(Basic, Option<String>),
    /// A letter of ASCII or a unit of UTF-16.
    Character(Basic),
    /// Named numbers.
    Enumerated(Basic, Vec<(Arc<str>, i128)>),
    /// Elements of one datatype.
    Array(Arc<Datatype>, Extent),
    /// Zeros up to a multiple of this many bytes.
    Padding(usize),
    /// Named fields.
    Record(Vec<(Arc<str>, Arc<Datatype>)>),
    /// A discriminant, and the field that it chooses.
    Variant {
        /// Its name and datatype.
        discriminant: (Arc<str>, Arc<Datatype>),
        /// What it chooses among.
        alternatives: Vec<Alternative>,
        /// Whether the field's length comes before it, so that unknown ones can be skipped.
        is_extendable: bool,
    },
}

/// A datatype of a FOM.
#[derive(Clone, Debug, PartialEq)]
pub struct Datatype {
    /// Its name.
    pub name: String,
    /// What it is made of.
    pub shape: Shape,
    /// Its values start at a multiple of this many bytes.
    pub(super) boundary: usize,
}

/// The field of an extendable variant may be of a datatype that a reader has never seen.
pub(super) const WIDEST_BOUNDARY: usize = 8;

impl Datatype {
    pub(super) fn new(name: &str, shape: Shape) -> Self {
        let boundary = match &shape {
            Shape::Number(basic, _) | Shape::Character(basic) | Shape::Enumerated(basic, _) => {
                basic.bytes
            }
            Shape::Array(element, Extent::Counted) => element.boundary.max(Basic::COUNT.bytes),
            Shape::Array(element, _) => element.boundary,
            Shape::Padding(_) => 1,
            Shape::Record(fields) => fields.iter().map(|(_, it)| it.boundary).max().unwrap_or(1),
            Shape::Variant { is_extendable: true, .. } => WIDEST_BOUNDARY,
            Shape::Variant { discriminant, alternatives, .. } => {
                shared_boundary(alternatives).max(discriminant.1.boundary)
            }
        };
        Self { name: name.to_owned(), shape, boundary }
    }

    /// The datatype of a field, discriminant or alternative, or of an element given by its number.
    pub(crate) fn part(&self, name: &str) -> Option<&Arc<Self>> {
        match &self.shape {
            Shape::Array(element, _) => name.parse::<usize>().ok().map(|_| element),
            _ => self.fields().into_iter().find(|field| *field.0 == *name).map(|field| &field.1),
        }
    }

    /// The fields of a record; the discriminant and the alternatives of a variant record.
    pub(crate) fn fields(&self) -> Vec<&(Arc<str>, Arc<Self>)> {
        match &self.shape {
            Shape::Record(fields) => fields.iter().collect(),
            Shape::Variant { discriminant, alternatives, .. } => {
                let fields = alternatives.iter().filter_map(|it| it.field.as_ref());
                std::iter::once(discriminant).chain(fields).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn is_octet(&self) -> bool {
        matches!(self.shape, Shape::Number(Basic { kind: Kind::Unsigned, bytes: 1, .. }, _))
    }
}

/// All alternatives start at the same place.
pub(super) fn shared_boundary(alternatives: &[Alternative]) -> usize {
    alternatives.iter().filter_map(|it| Some(it.field.as_ref()?.1.boundary)).max().unwrap_or(1)
}

/// The field that a discriminant chooses, if any.
pub(super) fn chosen(
    alternatives: &[Alternative],
    discriminant: i128,
) -> Option<&(Arc<str>, Arc<Datatype>)> {
    let named = alternatives.iter().find(|it| it.discriminants.contains(&discriminant));
    named.or_else(|| alternatives.iter().find(|it| it.discriminants.is_empty()))?.field.as_ref()
}
