//! DIS (IEEE 1278.1), versions 6 and 7: live over UDP, and in capture files.
//!
//! The few PDUs that an [exercise](crate::exercise) needs have fixed layouts, and are read and
//! written here. A general library would rewrite markings, which carry meaning for us.

mod capture;
mod clock;
mod decode;
mod dislog;
mod encode;
mod layout;
mod live;
mod packets;
mod socket;

pub use capture::{Capture, CaptureError, CaptureFormat, capture_of};
pub use decode::Decoder;
pub use encode::{Encoder, Version};
pub(crate) use layout::timestamp;
pub use live::{DisExercise, DisSettings};
pub use socket::{Network, address};
