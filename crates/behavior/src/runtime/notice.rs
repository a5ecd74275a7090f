//! What a behavior tells its host about its own progress, for logs.

use super::Status;

/// Something that has happened to a part of a behavior.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// It is about to run for the first time.
    Started(Part<'a>),
    /// It has finished with this result.
    Ended(Part<'a>, Status),
    /// It was stopped before it had finished, after the actions that it was running.
    Halted(Part<'a>),
    /// It was put aside, and keeps its place.
    Suspended(Part<'a>),
    /// It goes on from there.
    Resumed(Part<'a>),
}

/// A part of a behavior that has a name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part<'a> {
    /// The word that declares it, such as `network` or `state`.
    pub kind: &'static str,
    /// As in the file.
    pub name: &'a str,
    /// The behavior that it belongs to, unless it is one itself.
    pub within: Option<&'a str>,
}
