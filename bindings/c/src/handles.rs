//! The table through which handles lead to objects, or are found to be stale.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use drillmaster_runtime::debug::Debugger;
use drillmaster_runtime::{EntityId, Runtime, Vocabulary};

use crate::boundary::{DmResult, Failure, Outcome};
use crate::callbacks::Callbacks;

/// The observations and actions of your simulator, with their callbacks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DmVocabulary {
    /// Opaque. Two handles to one object have the same bits.
    pub bits: u64,
}

/// The behaviors and entities of one simulation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DmRuntime {
    /// Opaque.
    pub bits: u64,
}

/// A compiled behavior, which any number of entities of its runtime share.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DmBehavior {
    /// Opaque.
    pub bits: u64,
}

/// One entity of a runtime.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DmEntity {
    /// Opaque.
    pub bits: u64,
}

/// A runtime with all that belongs to it.
pub(crate) struct Embedded {
    pub(crate) runtime: Runtime,
    pub(crate) callbacks: Callbacks,
    pub(crate) debugger: Option<Debugger>,
    /// The handles that have been given out.
    pub(crate) handles: BTreeMap<Member, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Member {
    Runtime,
    Behavior(Arc<str>),
    Entity(EntityId),
}

pub(crate) type Shared = Arc<Mutex<Embedded>>;

#[derive(Clone)]
pub(crate) enum Object {
    Vocabulary(Arc<Mutex<(Vocabulary, Callbacks)>>),
    Member(Shared, Member),
}

/// A handle is a slot's index in its low half, and in its high half the generation of the object
/// in that slot. Generations are counted across all slots, so that an empty table can be freed.
struct Table {
    slots: Vec<Option<(u32, Object)>>,
    free: Vec<u32>,
    generation: u32,
}

static TABLE: Mutex<Table> =
    Mutex::new(Table { slots: Vec::new(), free: Vec::new(), generation: 0 });

/// Nothing that holds this lock calls the host, or leaves the table half changed.
fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    fn slot(&mut self, bits: u64) -> Option<&mut Option<(u32, Object)>> {
        let slot = self.slots.get_mut(bits as u32 as usize)?;
        slot.as_ref()
            .is_some_and(|(generation, _)| u64::from(*generation) == bits >> 32)
            .then_some(slot)
    }
}

pub(crate) fn insert(object: Object) -> u64 {
    let table = &mut *table();
    table.generation = table.generation.checked_add(1).unwrap_or(1);
    let index = table.free.pop().unwrap_or_else(|| {
        table.slots.push(None);
        u32::try_from(table.slots.len() - 1).expect("fewer objects than fit in memory")
    });
    table.slots[index as usize] = Some((table.generation, object));
    u64::from(table.generation) << 32 | u64::from(index)
}

pub(crate) fn remove(bits: u64) {
    let table = &mut *table();
    if table.slot(bits).and_then(Option::take).is_some() {
        table.free.push(bits as u32);
    }
    if table.free.len() == table.slots.len() {
        (table.slots, table.free) = (Vec::new(), Vec::new());
    }
}

pub(crate) fn find(bits: u64) -> Option<Object> {
    table().slot(bits)?.as_ref().map(|(_, object)| object.clone())
}

pub(crate) fn stale(kind: &str) -> Failure {
    let message = format!("this handle is of no {kind}; it is none, or what it stood for is gone");
    Failure(DmResult::DM_STALE, message)
}

/// The runtime that a call has to itself.
pub(crate) struct Entered<'a> {
    shared: &'a Shared,
    pub(crate) inner: &'a mut Embedded,
}

impl Entered<'_> {
    /// The one handle of a member, which is made when it is first needed.
    pub(crate) fn handle(&mut self, member: Member) -> u64 {
        let new = |member: &Member| insert(Object::Member(self.shared.clone(), member.clone()));
        *self.inner.handles.entry(member).or_insert_with_key(new)
    }

    pub(crate) fn release(&mut self, member: &Member) {
        self.inner.handles.remove(member).into_iter().for_each(remove);
    }
}

fn enter<Key, T>(
    (bits, kind): (u64, &str),
    key: impl FnOnce(&Member) -> Option<Key>,
    body: impl FnOnce(&mut Entered<'_>, Key) -> Outcome<T>,
) -> Outcome<T> {
    let Some(Object::Member(shared, member)) = find(bits) else { return Err(stale(kind)) };
    let key = key(&member).ok_or_else(|| stale(kind))?;
    let mut inner = shared.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => busy(),
        TryLockError::Poisoned(_) => {
            Failure(DmResult::DM_INTERNAL, "this runtime has met a fault; destroy it".into())
        }
    })?;
    // Another thread may have removed it since it was looked up.
    if inner.handles.get(&member) != Some(&bits) {
        return Err(stale(kind));
    }
    body(&mut Entered { shared: &shared, inner: &mut inner }, key)
}

fn busy() -> Failure {
    let message = "the runtime is in another call; make this one after it, and not from a callback";
    Failure(DmResult::DM_BUSY, message.into())
}

impl DmRuntime {
    pub(crate) fn new(runtime: Runtime, callbacks: Callbacks) -> Self {
        let embedded = Embedded { runtime, callbacks, debugger: None, handles: BTreeMap::new() };
        let shared = Arc::new(Mutex::new(embedded));
        let mut inner = shared.lock().unwrap_or_else(PoisonError::into_inner);
        Self { bits: Entered { shared: &shared, inner: &mut inner }.handle(Member::Runtime) }
    }

    pub(crate) fn enter<T>(self, body: impl FnOnce(&mut Entered<'_>) -> Outcome<T>) -> Outcome<T> {
        let key = |member: &Member| (*member == Member::Runtime).then_some(());
        enter((self.bits, "runtime"), key, |entered, ()| body(entered))
    }

    /// This works after a fault too.
    pub(crate) fn destroy(self) -> Outcome {
        let Some(Object::Member(shared, Member::Runtime)) = find(self.bits) else {
            return Err(stale("runtime"));
        };
        let mut inner = match shared.try_lock() {
            Ok(inner) => inner,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => return Err(busy()),
        };
        std::mem::take(&mut inner.handles).into_values().for_each(remove);
        Ok(())
    }
}

impl DmBehavior {
    pub(crate) fn enter<T>(
        self,
        body: impl FnOnce(&mut Entered<'_>, Arc<str>) -> Outcome<T>,
    ) -> Outcome<T> {
        let key = |member: &Member| {
            if let Member::Behavior(name) = member { Some(name.clone()) } else { None }
        };
        enter((self.bits, "behavior"), key, body)
    }
}

impl DmEntity {
    pub(crate) fn enter<T>(
        self,
        body: impl FnOnce(&mut Entered<'_>, EntityId) -> Outcome<T>,
    ) -> Outcome<T> {
        let key = |member: &Member| if let Member::Entity(id) = member { Some(*id) } else { None };
        enter((self.bits, "entity"), key, body)
    }

    /// Its id, if it is one of this runtime's entities.
    pub(crate) fn id_in(self, entered: &Entered<'_>) -> Outcome<EntityId> {
        match find(self.bits) {
            Some(Object::Member(shared, Member::Entity(id)))
                if Arc::ptr_eq(&shared, entered.shared) =>
            {
                Ok(id)
            }
            _ => Err(stale("entity of this runtime")),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::boundary::{dm_last_error, guard};
    use crate::runtimes::{dm_runtime_destroy, dm_runtime_tick};

    #[test]
    fn a_panic_becomes_a_result_and_spoils_only_its_runtime() {
        let new = || DmRuntime::new(Runtime::new(Vocabulary::new(), 0), Callbacks::default());
        let (spoiled, sound) = (new(), new());
        assert_eq!(guard(|| spoiled.enter(|_| panic!("by {}", "design"))), DmResult::DM_INTERNAL);
        // SAFETY: the message lasts until the next failure.
        assert_eq!(
            unsafe { CStr::from_ptr(dm_last_error()) },
            c"a fault in Drillmaster: by design"
        );
        assert_eq!(dm_runtime_tick(spoiled, 0.0), DmResult::DM_INTERNAL);
        assert_eq!(dm_runtime_tick(sound, 0.0), DmResult::DM_OK);
        assert_eq!([spoiled, sound].map(|it| dm_runtime_destroy(it)), [DmResult::DM_OK; 2]);
    }
}
