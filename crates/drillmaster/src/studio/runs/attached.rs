//! A host's own simulator, which has opened a [`Debugger`](drillmaster_runtime::debug::Debugger).
//!
//! The host keeps the time, so there is no going back. Its state is asked for with each frame.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use drillmaster_behavior::Inspection;
use drillmaster_runtime::unsupported::{
    self as debug, Client, ListedBehavior, ListedEntity, Overview,
};
use drillmaster_studio::{Folder, Refusal, answer};
use serde::Deserialize;
use serde_json::Value;

use super::acts::Act;
use super::breakpoints::{Breakpoint, BreakpointChange, Stop};
use super::log::Log;
use super::not_here;
use super::sources::{Edit, Texts, present_text};
use super::view::{Figure, Running, Source, Standing, Subject};
use crate::studio::scene::rounded;

const TRAIL_POINTS: usize = 300;

#[derive(Deserialize)]
pub(super) struct Attaching {
    address: String,
    #[serde(default)]
    unsaved: Texts,
}

/// One of the host's behaviors.
struct Loaded {
    revision: u64,
    source: Arc<drillmaster_behavior::Source>,
    /// The folder's file of its name, or else that name.
    file: String,
    /// What that file held when it was last looked at. Only a change of it is sent to the host.
    seen: Option<String>,
}

pub(super) struct Attached {
    client: Client,
    folder: Folder,
    unsaved: Texts,
    overview: Overview,
    /// By the host's names.
    behaviors: BTreeMap<String, Loaded>,
    selected: Option<Inspection>,
    trails: BTreeMap<String, VecDeque<[f32; 2]>>,
    breakpoints: Vec<Breakpoint>,
    /// The ids of those that the host has, in its order.
    sent: Vec<u32>,
    /// With the connection, and with an edit.
    problems: [Option<String>; 2],
    log: Log,
}

impl Attached {
    pub(super) fn to(request: Attaching, folder: &Folder) -> Result<Self, Refusal> {
        let mut attached = Self {
            client: Client::connect(&request.address).map_err(Refusal::input)?,
            folder: folder.clone(),
            unsaved: request.unsaved,
            overview: Overview::default(),
            behaviors: BTreeMap::new(),
            selected: None,
            trails: BTreeMap::new(),
            breakpoints: Vec::new(),
            sent: Vec::new(),
            problems: [None, None],
            log: Log::default(),
        };
        attached.look(None).map_err(Refusal::input)?;
        Ok(attached)
    }

    fn entity(&self, name: &str) -> Option<&ListedEntity> {
        self.overview.entities.iter().find(|it| it.name == name)
    }

    fn look(&mut self, selected: Option<&str>) -> drillmaster_runtime::Result<()> {
        self.overview = self.client.overview()?;
        let mut names = BTreeSet::new();
        for entity in &mut self.overview.entities {
            if !names.insert(entity.name.clone()) {
                entity.name = format!("{} ({})", entity.name, entity.id);
                names.insert(entity.name.clone());
            }
            let Some(place) = entity.pose.map(|it| [it.x as f32, it.y as f32]) else { continue };
            let trail = self.trails.entry(entity.name.clone()).or_default();
            trail.extend((trail.back() != Some(&place)).then_some(place));
            trail.drain(..trail.len().saturating_sub(TRAIL_POINTS));
        }
        self.trails.retain(|name, _| names.contains(name));
        let mut has_changed = false;
        for ListedBehavior { name, revision, .. } in self.overview.behaviors.clone() {
            if self.behaviors.get(&name).is_none_or(|it| it.revision != revision) {
                let source = drillmaster_behavior::Source::parse(&name, self.client.text(&name)?);
                let (file, seen) = self.namesake(&name);
                self.behaviors.insert(name, Loaded { revision, source: source.into(), file, seen });
                has_changed = true;
            }
        }
        if has_changed && !self.breakpoints.is_empty() {
            // One that the new text makes wrong shows as the problem.
            self.problems[1] = self.send_breakpoints(self.breakpoints.clone()).err();
        }
        let id = selected.and_then(|name| self.entity(name)).map(|it| it.id);
        self.selected = id.and_then(|id| self.client.inspect(id).ok());
        Ok(())
    }

    /// The file of the folder that has a behavior's name, or its last part, with its text.
    fn namesake(&self, name: &str) -> (String, Option<String>) {
        let paths = [name, name.rsplit(['/', '\\']).next().unwrap_or(name)];
        let read = |path: &str| {
            self.folder.resolve(path).ok().filter(|_| path.ends_with(".drill"))?;
            Some((path.to_owned(), Some(present_text(path, &self.unsaved).ok()?)))
        };
        paths.into_iter().find_map(read).unwrap_or((name.to_owned(), None))
    }

    fn take_up_edits(&mut self) {
        for (name, loaded) in self.behaviors.iter_mut().filter(|it| it.1.seen.is_some()) {
            let Ok(text) = present_text(&loaded.file, &self.unsaved) else { continue };
            if loaded.seen.replace(text.clone()).as_ref() != Some(&text) {
                let refusal = self.client.reload(name, &text).err();
                self.problems[1] = refusal
                    .map(|it| format!("The last working behavior goes on, because of this:\n{it}"));
            }
        }
    }

    /// Makes these the breakpoints, unless the host refuses one.
    fn send_breakpoints(&mut self, mut all: Vec<Breakpoint>) -> Result<(), String> {
        let (mut asked, mut sent) = (Vec::new(), Vec::new());
        for breakpoint in &mut all {
            let loaded = self.behaviors.iter().find(|it| it.1.file == breakpoint.file);
            let Some((name, loaded)) = loaded else { continue };
            let entity = breakpoint
                .entity
                .as_deref()
                .map(|name| self.entity(name).ok_or("its entity is gone"));
            let found = entity
                .transpose()
                .map_err(str::to_owned)
                .and_then(|entity| Ok((entity, breakpoint.move_to(&loaded.source)?)));
            breakpoint.problem = found.as_ref().err().cloned();
            let Some((entity, span)) = found.ok().filter(|_| breakpoint.is_enabled) else {
                continue;
            };
            let mut one = debug::Breakpoint::new(name);
            (one.place, one.entity) = (span.map(|it| it.range()), entity.map(|it| it.id));
            one.condition = Some(breakpoint.condition.clone()).filter(|it| !it.trim().is_empty());
            asked.push(one);
            sent.push(breakpoint.id.unwrap_or(0));
        }
        self.client.set_breakpoints(&asked).map_err(|error| error.to_string())?;
        (self.breakpoints, self.sent) = (all, sent);
        Ok(())
    }

    fn change_breakpoints(
        &mut self,
        BreakpointChange { set, remove }: BreakpointChange,
    ) -> Result<(), String> {
        let mut all = self.breakpoints.clone();
        all.retain(|it| it.id != remove);
        if let Some(mut set) = set {
            match all.iter_mut().find(|it| it.id == set.id) {
                Some(old) => *old = set,
                None => {
                    set.id = Some(all.iter().filter_map(|it| it.id).max().unwrap_or(0) + 1);
                    all.push(set);
                }
            }
        }
        self.send_breakpoints(all)
    }
}

impl Source for Attached {
    fn scene(&self) -> Value {
        Value::Null
    }

    fn clock(&self) -> (f64, f64) {
        (self.overview.time, 0.0)
    }

    fn standing(&self) -> Standing {
        let stop = self.overview.stop.and_then(|stop| {
            let entity = self.overview.entities.iter().find(|it| it.id == stop.entity)?;
            Some(Stop { breakpoint: *self.sent.get(stop.breakpoint)?, entity: entity.name.clone() })
        });
        Standing {
            kind: "attached",
            time: self.overview.time,
            reached: self.overview.time,
            end: self.overview.time,
            lacks_places: self.trails.is_empty(),
            problem: self.problems.iter().flatten().next().cloned(),
            breakpoints: self.breakpoints.clone(),
            stop,
            ..Standing::default()
        }
    }

    fn figures(&self) -> Vec<Figure> {
        let figure = |entity: &ListedEntity| Figure {
            name: entity.name.clone(),
            x: entity.pose.map_or(0.0, |it| rounded(it.x)),
            y: entity.pose.map_or(0.0, |it| rounded(it.y)),
            heading: entity.pose.map(|it| it.heading.round()),
            side: entity.side.map(|side| format!("side {side}")),
            ..Figure::default()
        };
        self.overview.entities.iter().map(figure).collect()
    }

    fn log(&self) -> (&Log, usize) {
        (&self.log, 0)
    }

    fn trail(&self, name: &str, _: f64) -> Vec<[f32; 2]> {
        self.trails.get(name).into_iter().flatten().copied().collect()
    }

    fn subject(&self, name: &str) -> Option<Subject> {
        let own = &self.entity(name)?.behavior;
        let (listed, loaded) =
            (self.overview.behaviors.iter().find(|it| it.name == *own)?, self.behaviors.get(own)?);
        Some(Subject {
            name: name.to_owned(),
            circumstances: None,
            inspection: self.selected.clone(),
            behavior: Some(Running::new(loaded.file.clone(), &listed.entry, loaded.source.text())),
        })
    }

    fn advance(&mut self) -> bool {
        self.client.step(1).is_ok()
    }

    fn seek(&mut self, _: f64) {}

    fn set_playing(&mut self, is_playing: bool) {
        // A host that does not answer shows as the next frame's problem.
        _ = if is_playing { self.client.resume() } else { self.client.pause() };
    }

    fn catch_up(&mut self, selected: Option<&str>) -> Option<bool> {
        if !self.client.is_closed() || self.problems[0].is_none() {
            self.problems[0] = self.look(selected).err().map(|error| error.to_string());
        }
        Some(!self.overview.is_paused && self.problems[0].is_none())
    }

    fn keeps_own_time(&self) -> bool {
        true
    }

    fn call(&mut self, method: &str, request: Value, _: &Folder) -> Result<Value, Refusal> {
        match method {
            "act" => answer(request, |act| {
                let Act::Set { entity, name, value } = act else {
                    return Err(Refusal::input("in a host's simulator only variables can be set"));
                };
                let id = self.entity(&entity).ok_or(Refusal::input("that entity is gone"))?.id;
                self.client.set(id, &name, &value).map_err(Refusal::input)
            }),
            "edit" => answer(request, |Edit { unsaved }| {
                self.unsaved = unsaved;
                self.take_up_edits();
                Ok(())
            }),
            "breakpoint" => {
                answer(request, |change| self.change_breakpoints(change).map_err(Refusal::input))
            }
            _ => Err(not_here(self, method)),
        }
    }
}
