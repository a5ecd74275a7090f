//! Where a host is to pause.

use std::ops::Range;

use drillmaster_behavior::{Span, Watch, parse_expr};

use super::Stop;
use super::rows::{Row, malformed};
use crate::host::Seat;
use crate::messages::{Outbox, Postman};
use crate::{EntityId, Host, Result, Runtime};

/// Pauses the host after a tick on which an entity has come to meet all that is given here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breakpoint {
    /// The name of the behavior that it runs.
    pub behavior: String,
    /// The bytes of a node or transition in the behavior's text. The entity is in it, or has just
    /// passed it. The breakpoint lapses when that text changes.
    pub place: Option<Range<usize>>,
    /// Only this entity.
    pub entity: Option<EntityId>,
    /// An expression over the behavior's variables and the host's observations.
    pub condition: Option<String>,
}

impl Breakpoint {
    /// One for the entities of a behavior, which still needs a place or a condition.
    pub fn new(behavior: impl Into<String>) -> Self {
        Self { behavior: behavior.into(), ..Self::default() }
    }

    fn start(&self) -> usize {
        self.place.as_ref().map_or(0, |place| place.start)
    }

    pub(super) fn fields(&self) -> [String; 5] {
        let number = |number: Option<usize>| number.map_or(String::new(), |it| it.to_string());
        [
            self.behavior.clone(),
            number(self.place.as_ref().map(|place| place.start)),
            number(self.place.as_ref().map(|place| place.end)),
            number(self.entity.map(|entity| entity.0 as usize)),
            self.condition.clone().unwrap_or_default(),
        ]
    }

    pub(super) fn read(row: &mut Row) -> Result<Self> {
        Ok(Self {
            behavior: row.text(),
            place: row.maybe()?.zip(row.maybe()?).map(|(start, end)| start..end),
            entity: row.maybe()?.map(EntityId),
            condition: row.maybe()?,
        })
    }
}

/// A breakpoint, made ready for one revision of its behavior.
#[derive(Debug)]
pub(super) struct Armed {
    asked: Breakpoint,
    revision: u64,
    watch: Option<Watch>,
    /// Those that met it after the last tick, in order.
    holding: Vec<EntityId>,
}

impl Armed {
    /// Those who are at one of the `earlier` breakpoints do not stop there again.
    pub(super) fn new(asked: Breakpoint, runtime: &Runtime, earlier: &[Self]) -> Result<Self> {
        let behavior = runtime.behavior(&asked.behavior)?;
        if asked.place.is_none() && asked.condition.is_none() {
            return Err(malformed("a breakpoint needs a place or a condition"));
        }
        if asked.place.clone().is_some_and(|it| behavior.text().get(it).is_none_or(str::is_empty)) {
            return Err(malformed(format!("a breakpoint lies outside {}", behavior.name())));
        }
        let watch = asked.condition.as_deref().map(|text| {
            let condition = parse_expr(text).map_err(|mut errors| errors.swap_remove(0))?;
            behavior.compiled.watch(&condition, behavior.source.file(), &runtime.words.all)
        });
        let watch = watch.transpose().map_err(malformed)?;
        // After a reload, the one that has lapsed comes again with another place.
        let has_moved = |it: &&Self| {
            it.revision != behavior.revision
                && Breakpoint { place: asked.place.clone(), ..it.asked.clone() } == asked
        };
        let same = earlier.iter().find(|it| it.asked == asked).or_else(|| {
            earlier
                .iter()
                .filter(has_moved)
                .min_by_key(|it| it.asked.start().abs_diff(asked.start()))
        });
        let holding = same.map_or(Vec::new(), |it| it.holding.clone());
        Ok(Self { asked, revision: behavior.revision, watch, holding })
    }

    /// The first entity that meets it now, and did not before.
    fn arrival(&mut self, runtime: &mut Runtime, host: &mut dyn Host) -> Option<EntityId> {
        let index = runtime.find_behavior(&self.asked.behavior).ok()?;
        if runtime.behaviors[usize::from(index)].revision != self.revision {
            let asked = Some(self.asked.clone()).filter(|it| it.place.is_none())?;
            *self = Self::new(asked, runtime, std::slice::from_ref(self)).ok()?;
        }
        let (now, words) = (runtime.now(), &runtime.words);
        let compiled = &runtime.behaviors[usize::from(index)].compiled;
        let span = self.asked.place.as_ref().map(|it| Span { start: it.start, end: it.end });
        let mut holding = Vec::new();
        for agent in &mut runtime.agents {
            let entity = agent.id;
            if agent.behavior != index || self.asked.entity.is_some_and(|only| only != entity) {
                continue;
            }
            let (state, details) = agent.parts();
            let (seat, outbox) =
                (Seat { host: &mut *host as &mut dyn Host, entity, now }, &mut Outbox::new());
            let postman = &mut Postman { seat, words, inbox: &mut details.inbox, outbox };
            if span.is_none_or(|span| compiled.is_at(state, &details.trace, span))
                && self.watch.as_ref().is_none_or(|watch| watch.holds(compiled, state, postman))
            {
                holding.push(entity);
            }
        }
        let before = std::mem::replace(&mut self.holding, holding);
        self.holding.iter().copied().find(|id| before.binary_search(id).is_err())
    }
}

/// Brings all breakpoints up to date after a tick.
pub(super) fn check(all: &mut [Armed], runtime: &mut Runtime, host: &mut dyn Host) -> Option<Stop> {
    let mut first = None;
    for (breakpoint, armed) in all.iter_mut().enumerate() {
        first = first.or(armed.arrival(runtime, host).map(|entity| Stop { breakpoint, entity }));
    }
    first
}
