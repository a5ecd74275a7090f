//! RPR FOM 2.0: the attributes and interactions that carry the [messages](crate::exercise::Message)
//! of an exercise. The standard fixes their bytes, so no FOM is needed here.

mod entity;
mod interactions;

pub use entity::{Attribute, LIFE_FORM_CLASS};
pub(crate) use entity::{ENTITY_CLASS, class_of};
pub(crate) use interactions::{INTERACTIONS, acknowledgment, request_in};
pub use interactions::{Parameters, from_interaction, to_interaction};

/// The user's tag of a message, by which RPR peers date it: a DIS timestamp in hexadecimal.
pub(crate) fn tag(time: f64) -> Vec<u8> {
    format!("{:08X}", crate::dis::timestamp(time)).into()
}

/// Big-endian numbers, one after another.
struct Numbers<'a>(&'a [u8]);

impl Numbers<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn single(&mut self) -> Option<f64> {
        self.take().map(|bytes| f32::from_be_bytes(bytes).into())
    }

    fn singles(&mut self) -> Option<[f64; 3]> {
        Some([self.single()?, self.single()?, self.single()?])
    }

    fn doubles(&mut self) -> Option<[f64; 3]> {
        Some([self.take()?, self.take()?, self.take()?].map(f64::from_be_bytes))
    }
}

fn singles(vector: [f64; 3]) -> Vec<u8> {
    vector.map(|number| (number as f32).to_be_bytes()).concat()
}

fn doubles(vector: [f64; 3]) -> Vec<u8> {
    vector.map(f64::to_be_bytes).concat()
}
