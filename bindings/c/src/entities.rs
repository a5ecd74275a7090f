//! Creating, reading and changing entities.

use std::ffi::c_char;
use std::ptr::null;

use drillmaster_runtime::{Entity, EntityId, Message, Status};

use crate::boundary::{DmResult, Out, definition, fill_text, guard, optional_text, slice, text};
use crate::callbacks::{DM_FAILURE, DM_IDLE, DM_RUNNING, DM_SUCCESS, DmStatus};
use crate::handles::{DmBehavior, DmEntity, DmRuntime, Member};

/// Entities with the same kind and number share the variables of `shared KIND { ... }`. Messages can
/// be sent to the kinds "unit" and "side".
#[repr(C)]
pub struct DmGroup {
    /// Such as "side".
    pub kind: *const c_char,
    /// Your own number for the group.
    pub number: u32,
}

/// What an entity is made from. Start from `dm_default_entity_def`.
#[repr(C)]
pub struct DmEntityDef {
    /// Of this struct. Leave it as it is.
    pub size: usize,
    /// Your own number for it, such as an index. Callbacks get it, and entities tick in its order.
    pub id: u32,
    /// For the debugger and for `individual` blocks. It may be NULL.
    pub name: *const c_char,
    /// The groups that it is in. It may be NULL if there are none.
    pub groups: *const DmGroup,
    /// How many there are.
    pub group_count: usize,
}

/// A definition with the id 0, no name and no groups.
#[unsafe(no_mangle)]
pub extern "C" fn dm_default_entity_def() -> DmEntityDef {
    DmEntityDef {
        size: size_of::<DmEntityDef>(),
        id: 0,
        name: null(),
        groups: null(),
        group_count: 0,
    }
}

/// Adds an entity to a behavior's runtime. It starts that behavior on the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_create(
    behavior: DmBehavior,
    def: *const DmEntityDef,
    entity: *mut DmEntity,
) -> DmResult {
    guard(|| {
        let def = unsafe { definition(def, "dm_default_entity_def") }?;
        let out = unsafe { Out::new(entity, "entity") }?;
        behavior.enter(|entered, behavior| {
            let mut entity = Entity::new(EntityId(def.id), &behavior);
            if let Some(name) = unsafe { optional_text(def.name, "name") }? {
                entity = entity.named(name);
            }
            for group in unsafe { slice(def.groups, def.group_count, "groups") }? {
                entity = entity.group(unsafe { text(group.kind, "kind") }?, group.number);
            }
            entered.inner.runtime.add(entity)?;
            out.put(DmEntity { bits: entered.handle(Member::Entity(EntityId(def.id))) })
        })
    })
}

/// Halts what it is doing, and forgets it. Its handle stays stale even if its id is used again.
#[unsafe(no_mangle)]
pub extern "C" fn dm_entity_destroy(entity: DmEntity) -> DmResult {
    guard(|| {
        entity.enter(|entered, id| {
            entered.inner.runtime.remove(id, &mut entered.inner.callbacks)?;
            entered.release(&Member::Entity(id));
            Ok(())
        })
    })
}

/// The entity that has this id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_find(
    runtime: DmRuntime,
    id: u32,
    entity: *mut DmEntity,
) -> DmResult {
    guard(|| {
        let out = unsafe { Out::new(entity, "entity") }?;
        runtime.enter(|entered| {
            entered.inner.runtime.status(EntityId(id))?;
            out.put(DmEntity { bits: entered.handle(Member::Entity(EntityId(id))) })
        })
    })
}

/// The id that it was created with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_id(entity: DmEntity, id: *mut u32) -> DmResult {
    guard(|| entity.enter(|_, own| unsafe { Out::new(id, "id") }?.put(own.0)))
}

/// How its last tick ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_status(entity: DmEntity, status: *mut DmStatus) -> DmResult {
    guard(|| {
        let out = unsafe { Out::new(status, "status") }?;
        entity.enter(|entered, id| {
            out.put(match entered.inner.runtime.status(id)? {
                None => DM_IDLE,
                Some(Status::Failure) => DM_FAILURE,
                Some(Status::Success) => DM_SUCCESS,
                Some(Status::Running) => DM_RUNNING,
            })
        })
    })
}

/// Reads a parameter, descriptor, blackboard variable or gauge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_get(
    entity: DmEntity,
    name: *const c_char,
    value: *mut f64,
) -> DmResult {
    guard(|| {
        let (name, out) = unsafe { (text(name, "name")?, Out::new(value, "value")?) };
        entity.enter(|entered, id| out.put(entered.inner.runtime.get(id, name)?))
    })
}

/// Sets one. A shared variable changes at once for the entity's whole group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_set(
    entity: DmEntity,
    name: *const c_char,
    value: f64,
) -> DmResult {
    guard(|| {
        entity
            .enter(|it, id| Ok(it.inner.runtime.set(id, unsafe { text(name, "name") }?, value)?))
    })
}

/// Moves it to another group of a kind. It takes on the shared values of those who are there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_join(
    entity: DmEntity,
    kind: *const c_char,
    number: u32,
) -> DmResult {
    guard(|| {
        let kind = unsafe { text(kind, "kind") }?;
        entity.enter(|entered, id| Ok(entered.inner.runtime.set_group(id, kind, Some(number))?))
    })
}

/// Takes it out of its group of a kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_leave(entity: DmEntity, kind: *const c_char) -> DmResult {
    guard(|| {
        let kind = unsafe { text(kind, "kind") }?;
        entity.enter(|entered, id| Ok(entered.inner.runtime.set_group(id, kind, None)?))
    })
}

/// Puts the message that a behavior declares as `blackboard { NAME: message }` in its inbox, at once.
/// `sender` and `about` are ids, or negative for nobody. An inbox holds 32, and drops the oldest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_send(
    entity: DmEntity,
    name: *const c_char,
    value: f64,
    sender: i64,
    about: i64,
) -> DmResult {
    guard(|| {
        let id = |id: i64| u32::try_from(id).map(EntityId);
        let message = Message::new(unsafe { text(name, "name") }?).value(value);
        let message = id(sender).map_or(message, |sender| message.sender(sender));
        let message = id(about).map_or(message, |about| message.about(about));
        entity.enter(|entered, to| Ok(entered.inner.runtime.send(to, message)?))
    })
}

/// Halts what it is doing, so that its next tick starts at the root. It keeps its variables.
#[unsafe(no_mangle)]
pub extern "C" fn dm_entity_halt(entity: DmEntity) -> DmResult {
    guard(|| entity.enter(|it, id| Ok(it.inner.runtime.halt(id, &mut it.inner.callbacks)?)))
}

/// Halts it, and has it forget all but its parameters, descriptors and random draws.
#[unsafe(no_mangle)]
pub extern "C" fn dm_entity_reset(entity: DmEntity) -> DmResult {
    guard(|| entity.enter(|it, id| Ok(it.inner.runtime.reset(id, &mut it.inner.callbacks)?)))
}

/// Starts or stops keeping the reasons for what it does. Its own ticks are slower meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn dm_entity_watch(entity: DmEntity, is_watched: bool) -> DmResult {
    guard(|| entity.enter(|entered, id| Ok(entered.inner.runtime.watch(id, is_watched)?)))
}

/// What a watched entity's present action rests on, from the root down: a line for each condition,
/// score, state and transition, with its place and time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_entity_why(
    entity: DmEntity,
    buffer: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> DmResult {
    guard(|| {
        entity.enter(|it, id| unsafe {
            fill_text(&it.inner.runtime.why(id)?, buffer, capacity, size)
        })
    })
}
