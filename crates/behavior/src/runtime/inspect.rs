//! What a debugger shows of one entity. It is worked out when asked for, and costs a tick nothing.

use super::control::{Kind, Network};
use super::program::{FIRST_PARAMETER, Slot};
use super::stack::{Level, encloses};
use super::tasks::{Stage, entry_at};
use super::{Behavior, Finding, State, Trace};
use crate::{Name, Source, Span, Type};

/// One entity's behavior at one moment. Places are byte offsets into the behavior's text.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Inspection {
    /// Where the nodes start that it is in.
    pub active: Vec<usize>,
    /// What it is doing, from the root down.
    pub stack: Vec<Line>,
    /// Its tasks: those under way from the mission down, and then those to come.
    pub plan: Vec<Line>,
    /// The findings on which that rests. The `note` is the finding.
    pub reasons: Vec<Line>,
    /// The options of its reasoners.
    pub scores: Vec<Score>,
    /// All that it remembers under a name.
    pub values: Vec<Value>,
}

/// A row of a list about a behavior.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Line {
    /// How many rows it stands below.
    pub depth: usize,
    /// Such as `state`, `task` or `action`.
    pub kind: String,
    /// As in the file.
    pub text: String,
    /// How it stands, such as `suspended`.
    pub note: String,
    /// The behavior that it is written in.
    pub definition: String,
    /// Where it starts.
    pub start: usize,
    /// For a finding, its simulation seconds.
    pub time: Option<f64>,
}

/// How one option of a reasoner was scored.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Score {
    /// The same for the options of one reasoner.
    pub reasoner: u32,
    /// Its `text` is the score's formula, and its `note` what the option does, and to whom.
    pub option: Line,
    /// None if it had none. An infinite one is the greatest number.
    pub score: Option<f64>,
    /// Whether the reasoner took it.
    pub chosen: bool,
}

/// A parameter, variable or local.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Value {
    /// As in the file.
    pub name: String,
    /// `local`, `parameter`, `variable` or `shared`.
    pub kind: String,
    /// Its type, as in the file.
    pub ty: String,
    /// As it would be written.
    pub value: String,
    /// All that it can be, for a truth or a choice.
    pub choices: Vec<String>,
}

/// The word of a state that has a name.
pub(super) struct Named<'a> {
    pub(super) name: &'a Name,
    kind: &'static str,
    ty: &'a Type,
    pub(super) slot: Slot,
}

impl Behavior {
    /// `source` is the text that this was compiled from, and `describe` puts a value into words.
    pub fn inspect(
        &self,
        state: &State,
        trace: &Trace,
        source: &Source,
        describe: &dyn Fn(f64, &Type) -> String,
    ) -> Inspection {
        let words = &*state.0;
        let levels = self.program.levels(words, trace);
        let value = |Named { name, kind, ty, slot }| Value {
            name: name.to_string(),
            kind: kind.to_owned(),
            ty: ty.to_string(),
            value: describe(words[slot as usize], ty),
            choices: match ty {
                Type::Bool => vec!["true".to_owned(), "false".to_owned()],
                Type::Choice(names) => names.iter().map(ToString::to_string).collect(),
                _ => Vec::new(),
            },
        };
        let reasons = trace.reasons().into_iter().filter(|it| it.span != Span::default());
        let reasons = reasons.filter(|it| !matches!(it.finding, Finding::Scored { .. }));
        Inspection {
            active: active(&levels, source),
            stack: stack(&levels, source),
            plan: self.plan(words, source),
            reasons: reasons
                .map(|it| Line {
                    note: it.finding.to_string(),
                    time: Some(it.time),
                    ..line(source, "reason", it.span)
                })
                .collect(),
            scores: self.scores(trace, source, describe),
            values: self.named(words).into_iter().map(value).collect(),
        }
    }

    /// The type of the parameter, variable or local of a running network that has this name.
    pub fn type_named(&self, state: &State, name: &str) -> Option<&Type> {
        self.named(&state.0).iter().find(|it| &**it.name == name).map(|it| it.ty)
    }

    /// Sets that, if there is one. A shared variable reaches the others as if the entity had set it.
    pub fn set_named(&self, state: &mut State, name: &str, value: f64) {
        let words = &mut *state.0;
        let Some(slot) = self.named(words).iter().find(|it| &**it.name == name).map(|it| it.slot)
        else {
            return;
        };
        words[slot as usize] = value;
        if let Some(shared) = self.program.shared.iter().find(|it| it.copy == slot) {
            words[shared.written as usize..][..2].copy_from_slice(&[value, 1.0]);
        }
    }

    /// The locals of the running networks, innermost first, and then all others. Each name is
    /// there once.
    pub(super) fn named(&self, words: &[f64]) -> Vec<Named<'_>> {
        let mut networks: Vec<&Network> = Vec::new();
        self.program.visit_running(&self.program.root(), words, &mut |step, _| {
            if let Some(Kind::Network(network)) = self.program.control_at(step).map(|it| &it.kind) {
                networks.push(network);
            }
        });
        let locals = networks.into_iter().rev().flat_map(|it| it.declared.iter().zip(&it.locals));
        let locals = locals.map(|((name, ty), &(slot, _))| Named { name, kind: "local", ty, slot });
        let all = (FIRST_PARAMETER as Slot..).zip(self.parameters.iter().chain(&self.variables));
        let others = all.map(|(slot, it)| {
            let kind = match () {
                () if (slot as usize) < self.first_variable() => "parameter",
                () if self.program.shared.iter().any(|it| it.copy == slot) => "shared",
                () => "variable",
            };
            Named { name: &it.name, kind, ty: &it.ty, slot }
        });
        // Variables that a program has added have names that no file can write.
        let mut seen = std::collections::BTreeSet::new();
        locals.chain(others).filter(|it| !it.name.contains(' ') && seen.insert(it.name)).collect()
    }

    fn plan(&self, words: &[f64], source: &Source) -> Vec<Line> {
        let (mut under_way, mut to_come) = (Vec::new(), Vec::new());
        self.program.visit_running(&self.program.root(), words, &mut |step, _| {
            let Some(Kind::Tasks(library)) = self.program.control_at(step).map(|it| &it.kind)
            else {
                return;
            };
            for entry in (0..).map_while(|at| entry_at(library, words, at)) {
                let (depth, task) = (under_way.len(), entry.task);
                let (list, note) = match entry.stage {
                    Stage::Planned => (&mut to_come, "planned"),
                    Stage::Waiting => (&mut under_way, "waiting"),
                    Stage::Running => (&mut under_way, "running"),
                    Stage::Suspended => (&mut under_way, "suspended"),
                };
                let note = note.to_owned();
                list.push(Line { depth, note, ..line(source, task.kind.keyword(), task.span) });
            }
        });
        under_way.extend(to_come.into_iter().rev());
        under_way
    }

    fn scores(
        &self,
        trace: &Trace,
        source: &Source,
        describe: &dyn Fn(f64, &Type) -> String,
    ) -> Vec<Score> {
        let score = |&(step, reason): &(u32, super::Reason)| {
            let Finding::Scored { score, candidate } = reason.finding else { return None };
            let is_choice = |(by, it): &(u32, super::Reason)| {
                (*by, it.node, it.finding) == (step, reason.node, Finding::Chosen { candidate })
            };
            let text = source.text().get(reason.span.range())?;
            let body =
                text.split_once('{').and_then(|it| it.1.rsplit_once('}')).unwrap_or_default();
            let mut note = body.0.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some((candidate, ty)) = candidate.zip(self.candidate_type(reason.node)) {
                note = format!("{}: {note}", describe(candidate, ty));
            }
            Some(Score {
                reasoner: step,
                option: Line {
                    note,
                    time: Some(reason.time),
                    ..line(source, "option", reason.span)
                },
                score: (!score.is_nan()).then(|| score.clamp(f64::MIN, f64::MAX)),
                chosen: trace.reasons.iter().any(is_choice),
            })
        };
        trace.reasons.iter().filter_map(score).collect()
    }
}

fn line(source: &Source, kind: &str, span: Span) -> Line {
    let within = source.file().trees().take_while(|tree| tree.span.start <= span.start).last();
    let definition = within.map(|tree| tree.name.to_string()).unwrap_or_default();
    let heading = source.heading(span);
    let text = heading.strip_prefix("state ").filter(|_| kind == "state").unwrap_or(&heading);
    Line { kind: kind.into(), text: text.into(), definition, start: span.start, ..Line::default() }
}

/// Without the nodes that a program has put around the text, which have nothing to point at.
fn stack(levels: &[Level], source: &Source) -> Vec<Line> {
    let written = || levels.iter().filter(|it| it.span != Span::default());
    let least = written().map(|it| it.depth).min().unwrap_or(0);
    let row = |level: &Level| Line {
        depth: level.depth - least,
        note: if level.is_suspended { "suspended".into() } else { String::new() },
        ..line(source, level.kind, level.span)
    };
    written().map(row).collect()
}

fn active(levels: &[Level], source: &Source) -> Vec<usize> {
    let spans = || levels.iter().filter(|it| !it.is_suspended).map(|it| it.span);
    let mut starts = Vec::new();
    for tree in source.file().trees() {
        starts.extend(spans().any(|span| span == tree.span).then_some(tree.root.span.start));
        tree.root.visit_nodes(&mut |node| {
            // The sequence that a body of several nodes stands for has no text of its own.
            let is_unwritten =
                node.children().first().is_some_and(|first| first.span.start <= node.span.start);
            if !is_unwritten && spans().any(|span| encloses(node.span, span)) {
                starts.push(node.span.start);
            }
        });
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}
