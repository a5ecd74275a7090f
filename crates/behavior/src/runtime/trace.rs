//! Why an entity does what it does. Ticks without a trace are compiled without any of this.

use std::fmt::Write;
use std::ops::Range;

use super::program::Program;
use super::{Behavior, Host, Status};
use crate::{NodeId, Source, Span, Type};

/// What the runtime found at a node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Finding {
    /// Whether a condition, a guard or the descriptor of a version held.
    Condition(bool),
    /// An action started and is running, or has ended.
    Action(Status),
    /// An action was halted for an interrupt, and will go on after it.
    Suspended,
    /// A reasoner scored this option.
    Scored {
        /// With inertia.
        score: f64,
        /// If the option has candidates.
        candidate: Option<f64>,
    },
    /// A reasoner or a random composite chose this child.
    Chosen {
        /// If the option has candidates.
        candidate: Option<f64>,
    },
    /// A transition was taken. The node is the state that was left.
    Taken,
    /// This state of a network was entered.
    Entered,
    /// An interrupt ended, and this state went on.
    Resumed,
    /// A condition of a task was rated.
    Matched {
        /// How true it was, from 0 to 1.
        rate: f64,
        /// The rate from which it holds.
        threshold: f64,
    },
    /// A task that was suspended went on.
    Continued,
    /// A timeout ran out.
    TimedOut,
    /// A cooldown was not over.
    CoolingDown,
}

/// One finding, with its place and time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Reason {
    /// The node.
    pub node: NodeId,
    /// Its text, or that of the transition or descriptor.
    pub span: Span,
    /// Simulation seconds.
    pub time: f64,
    /// What was found.
    pub finding: Finding,
}

/// The findings on which one entity's present action rests, however long ago they were made.
/// [`Behavior::tick_traced`](crate::Behavior::tick_traced) keeps it up to date.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trace {
    /// Each with the step that made it, oldest first.
    pub(super) reasons: Vec<(u32, Reason)>,
    /// All that the last tick found, also where nothing rests on it any longer.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) latest: Vec<(u32, Reason)>,
}

impl Trace {
    /// A trace of nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The findings, from the root down.
    pub fn reasons(&self) -> Vec<Reason> {
        let mut reasons = self.reasons.clone();
        reasons.sort_by_key(|&(step, _)| step);
        reasons.into_iter().map(|(_, reason)| reason).collect()
    }

    /// The findings as lines for people. `source` is the text that the behavior was compiled from.
    pub fn explain(&self, source: &Source) -> String {
        self.explain_with(source, |_, candidate| format!("candidate {}", rounded(candidate)))
    }

    /// The same, with a name for each candidate, which comes after the node of its option.
    pub fn explain_with(&self, source: &Source, name: impl Fn(NodeId, f64) -> String) -> String {
        let mut text = String::new();
        for Reason { node, span, time, finding } in self.reasons() {
            // A node that a program has put around the text has nothing to point at.
            let (Some(line), said) = (source.line(span), source.heading(span)) else { continue };
            _ = write!(
                text,
                "{}:{line}: at {} s, `{said}` {finding}",
                source.file_name(),
                rounded(time)
            );
            if let Finding::Scored { candidate: Some(it), .. }
            | Finding::Chosen { candidate: Some(it) } = finding
            {
                _ = write!(text, " for {}", name(node, it));
            }
            if let Finding::Entered | Finding::Resumed = finding
                && let Some(network) =
                    source.file().trees().find(|it| it.root.span.range().contains(&span.start))
            {
                _ = write!(text, " in `{}`", network.name);
            }
            text.push('\n');
        }
        text
    }
}

impl Behavior {
    /// What the candidates of an option are, if it has any.
    pub fn candidate_type(&self, option: NodeId) -> Option<&Type> {
        self.program.controls.iter().find_map(|control| {
            control.candidate_type(control.tables.iter().position(|table| table.node == option)?)
        })
    }
}

/// As the rest of a sentence about the node.
impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Condition(holds) => out.write_str(if holds { "held" } else { "did not hold" }),
            Self::Action(Status::Running) => out.write_str("started, and is running"),
            Self::Action(Status::Success) => out.write_str("succeeded"),
            Self::Action(Status::Failure) => out.write_str("failed"),
            Self::Suspended => out.write_str("was interrupted"),
            Self::Scored { score, .. } if score.is_nan() => out.write_str("had no score"),
            Self::Scored { score, .. } => write!(out, "scored {}", rounded(score)),
            Self::Chosen { .. } => out.write_str("was chosen"),
            Self::Taken => out.write_str("was taken"),
            Self::Entered => out.write_str("was entered"),
            Self::Resumed => out.write_str("went on after an interrupt"),
            Self::Matched { rate, threshold } => {
                write!(out, "matched at {} against {}", rounded(rate), rounded(threshold))
            }
            Self::Continued => out.write_str("went on"),
            Self::TimedOut => out.write_str("ran out"),
            Self::CoolingDown => out.write_str("was not over"),
        }
    }
}

/// To three decimals, or three digits if that says more.
fn rounded(value: f64) -> String {
    match value.abs() {
        size if size == 0.0 || (0.01..1e12).contains(&size) => {
            ((value * 1e3).round() / 1e3).to_string()
        }
        _ => format!("{value:.2e}"),
    }
}

pub(super) trait Tracer {
    const IS_ON: bool;

    /// Drops what these steps found.
    fn forget(&mut self, _steps: Range<u32>) {}

    /// Drops what one step found about one of its children.
    fn forget_about(&mut self, _step: u32, _: NodeId) {}

    fn note(&mut self, _step: u32, _: NodeId, _: Span, _time: f64, _: Finding) {}
}

impl Tracer for () {
    const IS_ON: bool = false;
}

impl Tracer for Trace {
    const IS_ON: bool = true;

    fn forget(&mut self, steps: Range<u32>) {
        self.reasons.retain(|(step, _)| !steps.contains(step));
    }

    fn forget_about(&mut self, step: u32, node: NodeId) {
        self.reasons.retain(|(by, reason)| (*by, reason.node) != (step, node));
    }

    fn note(&mut self, step: u32, node: NodeId, span: Span, time: f64, finding: Finding) {
        let found = (step, Reason { node, span, time, finding });
        self.reasons.push(found);
        self.latest.push(found);
    }
}

impl Program {
    #[inline(always)]
    pub(super) fn note<T: Tracer>(
        &self,
        step: u32,
        finding: Finding,
        host: &impl Host,
        tracer: &mut T,
    ) {
        if T::IS_ON {
            let origin = &self.origins[step as usize];
            tracer.note(step, origin.node, origin.span, host.now(), finding);
        }
    }

    /// A condition may take several steps, of which the one that settles it is noted.
    #[inline(always)]
    pub(super) fn note_test<T: Tracer>(
        &self,
        step: u32,
        holds: bool,
        host: &impl Host,
        tracer: &mut T,
    ) {
        if T::IS_ON
            && let Some(verdict) = self.origins[step as usize].verdicts[usize::from(holds)]
        {
            self.note(step, Finding::Condition(verdict), host, tracer);
        }
    }
}
