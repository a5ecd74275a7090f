//! Entities: as a host describes them, and as the runtime keeps them.

use drillmaster_behavior::{Membership, State, Trace};

use crate::Status;
use crate::messages::Inbox;

/// The kind of group that all entities are in.
pub(crate) const EVERYONE: &str = "everyone";

/// Your own number for an entity. It is also its value wherever the type is `entity`, and entities
/// are ticked in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u32);

impl EntityId {
    /// The entity that an argument stands for; `None` for `none`.
    pub fn from_value(value: f64) -> Option<Self> {
        (f64::from(value as u32) == value).then_some(Self(value as u32))
    }
}

impl From<EntityId> for f64 {
    fn from(id: EntityId) -> Self {
        id.0.into()
    }
}

impl std::fmt::Display for EntityId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

/// An entity that is to be [added](crate::Runtime::add).
#[derive(Clone, Debug)]
pub struct Entity<'a> {
    pub(crate) id: EntityId,
    pub(crate) behavior: &'a str,
    pub(crate) details: Details,
}

impl<'a> Entity<'a> {
    /// One that runs the behavior that was loaded under this name.
    pub fn new(id: EntityId, behavior: &'a str) -> Self {
        Self { id, behavior, details: Details::default() }
    }

    /// Gives it a name, under which a debugger lists it and an `individual` block may give it
    /// its own parameters.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.details.name = Some(name.into());
        self
    }

    /// Puts it in a group, such as `("side", 1)`. Those with the same number share the variables
    /// of `shared side { ... }`. Messages can be sent to a `unit` or a `side`.
    #[must_use]
    pub fn group(mut self, kind: &str, number: u32) -> Self {
        self.details.set_group(kind, Some(number));
        self
    }
}

/// What a tick needs of an entity, kept small so that many fit in the cache.
#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub(crate) id: EntityId,
    /// An index into the runtime's behaviors.
    pub(crate) behavior: u16,
    pub(crate) status: Option<Status>,
    pub(crate) is_watched: bool,
    pub(crate) state: State,
    details: Option<Box<Details>>,
}

/// What most ticks do not need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub(crate) name: Option<String>,
    pub(crate) groups: Vec<(String, u32)>,
    pub(crate) membership: Membership,
    pub(crate) inbox: Inbox,
    pub(crate) trace: Trace,
}

impl Agent {
    pub(crate) fn new(id: EntityId, behavior: u16, state: State, details: Details) -> Self {
        let is_needed =
            details.name.is_some() || !details.groups.is_empty() || !details.inbox.is_unused();
        let details = is_needed.then(|| Box::new(details));
        Self { id, behavior, status: None, is_watched: false, state, details }
    }

    pub(crate) fn details(&self) -> Option<&Details> {
        self.details.as_deref()
    }

    pub(crate) fn parts(&mut self) -> (&mut State, &mut Details) {
        (&mut self.state, self.details.get_or_insert_default())
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.details()?.name.as_deref()
    }

    /// A number that only the members of its group of this kind have. Without one, it is alone.
    pub(crate) fn group(&self, kind: &str) -> u64 {
        let own = self.details().and_then(|it| it.groups.iter().find(|(own, _)| own == kind));
        match own {
            _ if kind == EVERYONE => 0,
            Some(&(_, number)) => number.into(),
            None => u64::MAX - u64::from(self.id.0),
        }
    }

    pub(crate) fn forget_reasons(&mut self) {
        self.details.iter_mut().for_each(|details| details.trace = Trace::new());
    }
}

impl Details {
    pub(crate) fn set_group(&mut self, kind: &str, number: Option<u32>) {
        self.groups.retain(|(own, _)| own != kind);
        self.groups.extend(number.map(|number| (kind.to_owned(), number)));
    }
}
