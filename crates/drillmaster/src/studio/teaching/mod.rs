//! From a recording to a behavior: looking at it, learning from it, and trying what was learned.

mod job;
mod learning;
mod lesson;
mod recordings;
mod results;
mod tracks;
mod trying;

pub(super) use self::learning::Learning;
pub(super) use self::recordings::Recordings;
