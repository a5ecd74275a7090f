//! What the RTI tells a federate unasked.

use super::calls::Attributes;
use super::values::{One, Opaque, Text, Values};

/// The `CallbackResponse` that reports success.
pub(crate) const SUCCEEDED: &[u8] = &[0x0A, 0];

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct CallbackRequest {
    #[prost(oneof = "Notice", tags = "1, 5, 26, 27, 30, 31, 32, 33, 34, 37, 38, 41, 58, 59, 61")]
    pub(crate) notice: Option<Notice>,
}

/// The callbacks that we send or heed. Any other decodes to `None`.
#[derive(Clone, PartialEq, prost::Oneof)]
pub(crate) enum Notice {
    #[prost(message, tag = "1")]
    ConnectionLost(Text),
    #[prost(message, tag = "5")]
    Resigned(Text),
    #[prost(message, tag = "26")]
    Reserved(Text),
    #[prost(message, tag = "27")]
    NotReserved(Text),
    #[prost(message, tag = "30")]
    Discover(Discovery),
    #[prost(message, tag = "31")]
    Reflect(Delivery),
    #[prost(message, tag = "32")]
    ReflectWithTime(Delivery),
    #[prost(message, tag = "33")]
    Receive(Delivery),
    #[prost(message, tag = "34")]
    ReceiveWithTime(Delivery),
    #[prost(message, tag = "37")]
    Remove(Removal),
    #[prost(message, tag = "38")]
    RemoveWithTime(Removal),
    #[prost(message, tag = "41")]
    Provide(Attributes),
    #[prost(message, tag = "58")]
    Regulating(One),
    #[prost(message, tag = "59")]
    Constrained(One),
    #[prost(message, tag = "61")]
    Granted(One),
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Discovery {
    #[prost(message, required, tag = "1")]
    pub(crate) object: Opaque,
    #[prost(message, required, tag = "2")]
    pub(crate) class: Opaque,
    #[prost(string, tag = "3")]
    pub(crate) name: String,
    #[prost(message, required, tag = "4")]
    pub(crate) producer: Opaque,
}

/// An update of an object, or an interaction. The orders go with the time.
#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Delivery {
    #[prost(message, required, tag = "1")]
    pub(crate) of: Opaque,
    #[prost(message, required, tag = "2")]
    pub(crate) values: Values,
    #[prost(bytes = "vec", tag = "3")]
    pub(crate) tag: Vec<u8>,
    #[prost(message, required, tag = "4")]
    pub(crate) transport: Opaque,
    #[prost(message, required, tag = "5")]
    pub(crate) producer: Opaque,
    #[prost(message, optional, tag = "7")]
    pub(crate) time: Option<Opaque>,
    #[prost(int32, tag = "8")]
    pub(crate) sent_order: i32,
    #[prost(int32, tag = "9")]
    pub(crate) received_order: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub(crate) struct Removal {
    #[prost(message, required, tag = "1")]
    pub(crate) object: Opaque,
    #[prost(bytes = "vec", tag = "2")]
    pub(crate) tag: Vec<u8>,
    #[prost(message, required, tag = "3")]
    pub(crate) producer: Opaque,
    #[prost(message, optional, tag = "4")]
    pub(crate) time: Option<Opaque>,
    #[prost(int32, tag = "5")]
    pub(crate) sent_order: i32,
    #[prost(int32, tag = "6")]
    pub(crate) received_order: i32,
}
