//! The values that calls and callbacks are made of.

use crate::hla::fom::Order;

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Empty {}

/// A handle, a logical time or an interval.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Opaque {
    #[prost(bytes = "vec", tag = "1")]
    pub(crate) data: Vec<u8>,
}

/// A message of one handle, time or interval.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct One {
    #[prost(message, required, tag = "1")]
    pub(crate) value: Opaque,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Text {
    #[prost(string, tag = "1")]
    pub(crate) text: String,
}

/// A message of one enumerated value.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Number {
    #[prost(int32, tag = "1")]
    pub(crate) value: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Handles {
    #[prost(message, repeated, tag = "1")]
    pub(crate) handles: Vec<Opaque>,
}

/// The value of an attribute or a parameter.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Value {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(bytes = "vec", tag = "2")]
    pub(crate) bytes: Vec<u8>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Values {
    #[prost(message, repeated, tag = "1")]
    pub(crate) values: Vec<Value>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Exception {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(string, tag = "2")]
    pub(crate) details: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct File {
    #[prost(string, tag = "1")]
    pub(crate) name: String,
    #[prost(bytes = "vec", tag = "2")]
    pub(crate) content: Vec<u8>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Module {
    #[prost(oneof = "Source", tags = "1, 2, 3")]
    pub(crate) source: Option<Source>,
}

/// Where a FOM module is.
#[derive(Clone, PartialEq, prost::Oneof)]
pub(crate) enum Source {
    #[prost(message, tag = "1")]
    File(File),
    #[prost(bytes, tag = "2")]
    Zip(Vec<u8>),
    #[prost(string, tag = "3")]
    Url(String),
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Modules {
    #[prost(message, repeated, tag = "1")]
    pub(crate) modules: Vec<Module>,
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned() }
    }
}

pub(crate) fn order_number(order: Order) -> i32 {
    match order {
        Order::Receive => 0,
        Order::Timestamp => 1,
    }
}
