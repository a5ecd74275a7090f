//! The state of one compilation, and the limits that bound it.

use super::names::{Binding, Definitions};
use super::sheets::add_sheets;
use super::windows::Kept;
use super::{Checked, tidy};
use crate::runtime::program::{FAIL, Program, SUCCEED, Slot};
use crate::{Diagnostic, NodeId, Span, Vocabulary, limits};

/// A place to jump to, which may not have been reached yet: an index into `Compiler::labels`.
pub(super) type Label = u32;

/// Where a node's success and failure lead.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub(super) success: Label,
    pub(super) failure: Label,
}

impl Exits {
    /// Out of the table.
    pub(super) const FINISH: Self = Self { success: 0, failure: 1 };
}

pub(super) struct Compiler<'a> {
    pub(super) definitions: &'a Definitions<'a>,
    pub(super) vocabulary: &'a Vocabulary,
    /// Until `finish`, its steps jump to labels.
    pub(super) program: Program,
    /// The step that each label stands for.
    labels: Vec<u32>,
    /// The words of a new state.
    pub(super) initial: Vec<f64>,
    /// Where the blackboard starts, if there is an entity to have one.
    pub(super) first_variable: Option<Slot>,
    /// The parameters of every call in progress, innermost last.
    pub(super) bindings: Vec<Binding<'a>>,
    /// The trees and features being inlined, outermost first.
    pub(super) inlining: Vec<&'a str>,
    /// The windows and kept answers so far.
    pub(super) kept: Vec<Kept<'a>>,
    /// The node that new steps belong to, and its exits if it is a condition.
    pub(super) here: (NodeId, Span, Option<Exits>),
    /// Whether a placeholder may go without a result.
    pub(super) is_draft: bool,
    /// Whether the nodes of a task are being compiled.
    pub(super) is_in_task: bool,
    /// Whether to leave out starting values and the tasks that a task uses. The program cannot run.
    pub(super) is_shallow: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) warns: bool,
    /// Nodes and operations so far.
    pub(super) size: usize,
    /// The most operations that the steps so far can take to evaluate.
    pub(super) evaluated: usize,
    depth: usize,
    pub(super) has_given_up: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(definitions: &'a Definitions<'a>, vocabulary: &'a Vocabulary) -> Self {
        let mut labels = Vec::with_capacity(16);
        labels.extend([SUCCEED, FAIL]);
        let program = Program {
            steps: Vec::with_capacity(8),
            origins: Vec::with_capacity(8),
            terms: Vec::with_capacity(16),
            operands: Vec::with_capacity(16),
            ..Program::default()
        };
        Self {
            definitions,
            vocabulary,
            program,
            labels,
            initial: Vec::new(),
            first_variable: None,
            bindings: Vec::new(),
            inlining: Vec::new(),
            kept: Vec::new(),
            here: Default::default(),
            is_draft: false,
            is_in_task: false,
            is_shallow: false,
            diagnostics: Vec::new(),
            warns: false,
            size: 0,
            evaluated: 0,
            depth: 0,
            has_given_up: false,
        }
    }

    /// The program and the words of a new state.
    pub(super) fn finish(mut self) -> Result<(Program, Vec<f64>), Vec<Diagnostic>> {
        if !self.diagnostics.is_empty() {
            tidy(&mut self.diagnostics);
            return Err(self.diagnostics);
        }
        for step in &mut self.program.steps {
            step.next = step.next.map(|label| self.labels[label as usize]);
        }
        add_sheets(&mut self.program);
        Ok((self.program, self.initial))
    }

    /// A word that keeps its value through a reload if the new behavior has the same `name`.
    pub(super) fn named_slot(&mut self, name: NodeId, initial: f64) -> Slot {
        let slot = self.new_slot(initial);
        self.program.named.push((name, slot));
        slot
    }

    /// Records an error and goes on, so that one run finds many.
    pub(super) fn report(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
        self.has_given_up |= self.diagnostics.len() >= 2 * limits::DIAGNOSTICS;
    }

    /// Warns only about the tree being checked: in a subtree, the cause may be one call's arguments.
    pub(super) fn warn(&mut self, span: Span, message: &str, help: &str) {
        if self.warns && self.inlining.len() == 1 && self.diagnostics.len() < limits::DIAGNOSTICS {
            self.diagnostics.push(Diagnostic::warning(span, message).with_help(help));
        }
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels.push(FAIL);
        self.labels.len() as Label - 1
    }

    /// Makes `label` stand for the next step to be added.
    pub(super) fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.program.steps.len() as u32;
    }

    pub(super) fn new_slot(&mut self, initial: f64) -> Slot {
        self.initial.push(initial);
        self.initial.len() as Slot - 1
    }

    /// Compiles one node or operation with `compile`, and then forgets the bindings that it made.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        compile: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.size += 1;
        self.within_limits(span, self.size, self.depth + 1)?;
        let bindings = self.bindings.len();
        self.depth += 1;
        let compiled = compile(self);
        self.depth -= 1;
        self.bindings.truncate(bindings);
        compiled
    }

    #[inline]
    pub(super) fn within_limits(&mut self, span: Span, size: usize, depth: usize) -> Checked<()> {
        if size <= limits::EXPANDED_SIZE && depth <= limits::EXPANDED_NESTING {
            return Ok(());
        }
        self.has_given_up = true;
        Err(past_limits(span, size))
    }

    /// Compiles the body of the tree or feature `name`, unless that is already in progress.
    pub(super) fn inline<T>(
        &mut self,
        name: &'a str,
        span: Span,
        compile: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.refuse_cycle(name, span)?;
        self.inlining.push(name);
        let compiled = compile(self);
        self.inlining.pop();
        compiled
    }

    pub(super) fn refuse_cycle(&self, name: &str, span: Span) -> Checked<()> {
        let Some(start) = self.inlining.iter().position(|&caller| caller == name) else {
            return Ok(());
        };
        let cycle = self.inlining[start..].join(" -> ");
        Err(Diagnostic::error(span, format!("`{name}` calls itself: {cycle} -> {name}"))
            .with_help("remove one of these calls; a finished tree starts again by itself"))
    }
}

#[cold]
fn past_limits(span: Span, size: usize) -> Diagnostic {
    let excess = match size > limits::EXPANDED_SIZE {
        true => format!("has more than {} nodes and operations", limits::EXPANDED_SIZE),
        false => format!("is nested more than {} deep", limits::EXPANDED_NESTING),
    };
    Diagnostic::error(span, format!("with its subtrees and features written out, this {excess}"))
        .with_help("each use of a subtree, feature or parameter counts in full; use fewer levels")
}
