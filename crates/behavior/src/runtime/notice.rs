//! What a behavior tells its host about its own progress, for logs.

use super::Status;
use crate::ast::ClauseKind;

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
    /// A condition of this task has settled what happens to it next.
    Situation(Part<'a>, Situation<'a>),
    /// Tasks have been linked in.
    Planned {
        /// The task that they carry out, or that cannot run without them.
        part: Part<'a>,
        /// Their names, in the order in which they are to run.
        steps: &'a [&'a str],
        /// If the last is an alternative to that task, how similar their postconditions are.
        similarity: Option<f64>,
    },
    /// There is no plan for this task, for this reason.
    NoPlan(Part<'a>, &'a str),
    /// A gauge has crossed the threshold of one of its modes.
    Switched {
        /// The gauge's name.
        gauge: &'a str,
        /// Its value.
        level: f64,
        /// The mode's name.
        mode: &'a str,
        /// Whether the mode has begun, or else ended.
        is_on: bool,
    },
    /// This gauge is up to date. What was observed so far in this tick was not for any node.
    Gauged(&'a str),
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

/// How well one of a task's conditions matched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Situation<'a> {
    /// The word before the condition.
    pub clause: ClauseKind,
    /// As source text.
    pub condition: &'a str,
    /// From 0 to 1.
    pub rate: f64,
    /// The rate from which the condition holds.
    pub threshold: f64,
    /// Whether this keeps the task from running.
    pub is_contingency: bool,
}
