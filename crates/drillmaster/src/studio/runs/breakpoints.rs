//! Where a run stops by itself: when an entity comes to a node, or a condition comes to hold.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use drillmaster_behavior::ast::NodeKind;
use drillmaster_behavior::{Behavior, Diagnostic, Source, Span, Watch, parse_expr};
use drillmaster_sim::{Scenario, Simulation};
use drillmaster_world::EntityId;
use serde::{Deserialize, Serialize};

use super::sources::page_path;
use crate::{Error, Result};

const MOST_BREAKPOINTS: usize = 100;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Breakpoint {
    /// None for a new one.
    pub(super) id: Option<u32>,
    /// It is for the entities that run this behavior file, or only the one named.
    pub(super) file: String,
    pub(super) entity: Option<String>,
    /// Where its node or transition starts, in the text that runs at the moment shown.
    start: Option<usize>,
    /// None if it is empty.
    #[serde(default)]
    pub(super) condition: String,
    pub(super) is_enabled: bool,
    /// The heading of its node.
    #[serde(default)]
    node: String,
    /// Why it cannot stop anything now.
    pub(super) problem: Option<String>,
    /// The text that `start` is in.
    #[serde(skip)]
    source: Option<Arc<Source>>,
}

#[derive(Deserialize)]
pub(super) struct BreakpointChange {
    pub(super) set: Option<Breakpoint>,
    pub(super) remove: Option<u32>,
}

/// Why the run stands still at the moment shown.
#[derive(Clone, Serialize)]
pub(super) struct Stop {
    pub(super) breakpoint: u32,
    pub(super) entity: String,
}

/// One breakpoint, ready for one entity.
struct Armed {
    breakpoint: u32,
    entity: EntityId,
    span: Option<Span>,
    watch: Option<Arc<Watch>>,
}

#[derive(Default)]
pub(super) struct Breakpoints {
    pub(super) list: Vec<Breakpoint>,
    last_id: u32,
    armed: Vec<Armed>,
    /// What they were armed for. Each edit and each new entity makes another.
    scenario: Option<Arc<Scenario>>,
    /// Those that were met at the moment before, and so do not stop again.
    met: BTreeSet<(u32, EntityId)>,
}

impl Breakpoints {
    pub(super) fn for_another_run(&self) -> Self {
        Self { list: self.list.clone(), last_id: self.last_id, ..Self::default() }
    }

    /// Adds or changes one, unless it could stop nothing.
    pub(super) fn set(&mut self, mut breakpoint: Breakpoint, world: &Simulation) -> Result<()> {
        let old = self.list.iter().position(|it| it.id == breakpoint.id);
        if old.is_none() && self.list.len() == MOST_BREAKPOINTS {
            return Err(Error::input(format!("a run has at most {MOST_BREAKPOINTS} breakpoints")));
        }
        if old.is_none() {
            breakpoint.id = Some(self.last_id + 1);
        }
        breakpoint.source = old.and_then(|old| self.list[old].source.clone());
        if let Err(problem) = breakpoint.arm(world) {
            if breakpoint.is_enabled {
                return Err(Error::input(problem));
            }
            breakpoint.problem = Some(problem);
        }
        self.last_id += u32::from(old.is_none());
        self.met.retain(|it| Some(it.0) != breakpoint.id);
        match old {
            Some(old) => self.list[old] = breakpoint,
            None => self.list.push(breakpoint),
        }
        self.scenario = None;
        Ok(())
    }

    pub(super) fn remove(&mut self, id: u32) {
        self.list.retain(|it| it.id != Some(id));
        self.scenario = None;
    }

    /// Moves each to its place in the behaviors that this world runs.
    pub(super) fn arm(&mut self, world: &Simulation) {
        if self.scenario.as_ref().is_some_and(|it| Arc::ptr_eq(it, world.scenario())) {
            return;
        }
        self.armed.clear();
        for breakpoint in &mut self.list {
            match breakpoint.arm(world) {
                Ok(armed) => self.armed.extend(armed.into_iter().filter(|_| breakpoint.is_enabled)),
                Err(problem) => breakpoint.problem = Some(problem),
            }
        }
        self.scenario = Some(world.scenario().clone());
    }

    /// The first that an entity meets now, and did not when this was last asked.
    pub(super) fn check(&mut self, world: &mut Simulation) -> Option<Stop> {
        self.arm(world);
        let met =
            self.armed.iter().filter(|it| world.meets(it.entity, it.span, it.watch.as_deref()));
        let met: BTreeSet<_> = met.map(|it| (it.breakpoint, it.entity)).collect();
        let new = met.difference(&self.met).next().copied();
        self.met = met;
        let (breakpoint, entity) = new?;
        let entity = world.scenario().identities().nth(entity.0 as usize)?.name.to_owned();
        Some(Stop { breakpoint, entity })
    }
}

impl Breakpoint {
    fn arm(&mut self, world: &Simulation) -> Result<Vec<Armed>, String> {
        let condition = (!self.condition.trim().is_empty()).then(|| parse_expr(&self.condition));
        let condition = condition.transpose().map_err(|errors| errors[0].to_string())?;
        if condition.is_none() && self.start.is_none() {
            return Err("give it a condition, or set it on a node".to_owned());
        }
        let mut compiled = BTreeMap::<*const Behavior, Option<Result<_, String>>>::new();
        let (mut armed, mut problem) = (Vec::new(), None);
        for (entity, identity) in (0..).map(EntityId).zip(world.scenario().identities()) {
            let Some((behavior, source)) = world.behavior_of(entity) else { continue };
            if self.entity.as_deref().is_some_and(|name| name != identity.name) {
                continue;
            }
            let prepare = || {
                let span = self.place_in(source)?;
                let watch = condition.as_ref().and_then(|it| world.watch(entity, it)).transpose();
                Ok((span, watch.map_err(briefly)?.map(Arc::new)))
            };
            let is_ours = || page_path(source.file_name()) == self.file;
            let prepared = compiled.entry(behavior).or_insert_with(|| is_ours().then(prepare));
            match prepared.clone() {
                Some(Ok((span, watch))) => {
                    armed.push(Armed { breakpoint: self.id.unwrap_or(0), entity, span, watch });
                }
                Some(Err(cause)) => problem = Some(cause),
                None => {}
            }
        }
        let nobody = || match &self.entity {
            Some(entity) => format!("{entity} does not run {} now", self.file),
            None => format!("no entity runs {} now", self.file),
        };
        let first = armed.first().ok_or_else(|| problem.unwrap_or_else(nobody))?;
        world.behavior_of(first.entity).map(|it| self.move_to(it.1)).transpose()?;
        self.problem = None;
        Ok(armed)
    }

    /// Takes its place in a text, and gives its node there.
    pub(super) fn move_to(&mut self, source: &Arc<Source>) -> Result<Option<Span>, String> {
        let span = self.place_in(source)?;
        (self.start, self.source) = (span.map(|it| it.start), Some(source.clone()));
        self.node = span.map(|span| source.heading(span)).unwrap_or_default();
        Ok(span)
    }

    /// Its node in a text that may have been edited. That is the one at the same place if all edits
    /// lie to one side of it, and else the only one that reads the same.
    fn place_in(&self, source: &Source) -> Result<Option<Span>, String> {
        let Some(start) = self.start else { return Ok(None) };
        let new = source.text().as_bytes();
        let old = self.source.as_ref().map_or(new, |it| it.text().as_bytes());
        let before = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let after = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let spans = spans(source);
        let at = |start: usize| spans.iter().copied().rfind(|it| it.start == start);
        let kept = (start <= before).then(|| at(start)).flatten();
        let shifted = old.len().checked_sub(start).filter(|&left| left <= after);
        let shifted = shifted.and_then(|left| at(new.len() - left));
        let is_alike = |span: &Span| source.heading(*span) == self.node;
        let alike: Vec<Span> = spans.iter().copied().filter(is_alike).collect();
        let found = (kept.filter(is_alike).or(shifted))
            .or(alike.first().copied().filter(|_| alike.len() == 1))
            .or(kept);
        found.map(Some).ok_or_else(|| "its node is not in the behavior".to_owned())
    }
}

/// Without the list of all words, which no field has room for.
fn briefly(mut error: Diagnostic) -> String {
    if error.help.as_ref().is_some_and(|it| it.starts_with("the vocabulary has")) {
        error.help = Some("a condition can use observations and the entity's own variables".into());
    }
    error.to_string()
}

/// Of all nodes and transitions, parents first.
fn spans(source: &Source) -> Vec<Span> {
    let mut spans = Vec::new();
    for tree in source.file().trees() {
        tree.root.visit_nodes(&mut |node| {
            spans.push(node.span);
            if let NodeKind::Network { transitions, .. } | NodeKind::State { transitions, .. } =
                &node.kind
            {
                spans.extend(transitions.iter().map(|it| it.span));
            }
        });
    }
    spans
}
