//! Making, ticking, saving and restoring a runtime.

use std::ffi::c_void;
use std::ptr::null_mut;

use drillmaster_runtime::Runtime;

use crate::boundary::{DmResult, Out, Outcome, definition, fill, guard, invalid, slice};
use crate::callbacks::{Callbacks, DmPoseFn, Opaque};
use crate::handles::{self, DmEntity, DmRuntime, DmVocabulary, Embedded, Member};

/// What a runtime is made from. Start from `dm_default_runtime_def`.
#[repr(C)]
pub struct DmRuntimeDef {
    /// Of this struct. Leave it as it is.
    pub size: usize,
    /// An entity's random draws derive from this and its id.
    pub seed: u64,
    /// It is copied. Behaviors can also use `me` and the words for messages.
    pub vocabulary: DmVocabulary,
    /// Comes back in every callback. It may be NULL.
    pub world: *mut c_void,
    /// Only a debugger calls it. It may be NULL.
    pub pose: DmPoseFn,
}

/// A definition that lacks only its vocabulary.
#[unsafe(no_mangle)]
pub extern "C" fn dm_default_runtime_def() -> DmRuntimeDef {
    let (size, vocabulary) = (size_of::<DmRuntimeDef>(), DmVocabulary::default());
    DmRuntimeDef { size, seed: 1, vocabulary, world: null_mut(), pose: None }
}

/// Makes a runtime with no behaviors or entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_runtime_create(
    def: *const DmRuntimeDef,
    runtime: *mut DmRuntime,
) -> DmResult {
    guard(|| {
        let def = unsafe { definition(def, "dm_default_runtime_def") }?;
        let out = unsafe { Out::new(runtime, "runtime") }?;
        let (words, callbacks) =
            def.vocabulary.enter(|words, it| Ok((words.clone(), it.clone())))?;
        let callbacks = Callbacks { world: Opaque(def.world), pose: def.pose, ..callbacks };
        out.put(DmRuntime::new(Runtime::new(words, def.seed), callbacks))
    })
}

/// Destroys it with its behaviors, entities and debugger. No action is halted.
#[unsafe(no_mangle)]
pub extern "C" fn dm_runtime_destroy(runtime: DmRuntime) -> DmResult {
    guard(|| runtime.destroy())
}

fn time(now: f64) -> Outcome<f64> {
    now.is_finite().then_some(now).ok_or_else(|| invalid(format!("`now` is {now}, and not a time")))
}

/// Ticks every entity once, in order of id, at the simulation time `now`. Then the messages that
/// they have sent arrive, and their writes to shared variables apply.
#[unsafe(no_mangle)]
pub extern "C" fn dm_runtime_tick(runtime: DmRuntime, now: f64) -> DmResult {
    guard(|| {
        runtime.enter(|entered| {
            entered.inner.runtime.tick(time(now)?, &mut entered.inner.callbacks);
            Ok(())
        })
    })
}

/// The same for some entities. The others keep their running actions, and still get messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_runtime_tick_only(
    runtime: DmRuntime,
    now: f64,
    entities: *const DmEntity,
    count: usize,
) -> DmResult {
    guard(|| {
        let entities = unsafe { slice(entities, count, "entities") }?;
        runtime.enter(|entered| {
            let ids = entities.iter().map(|it| it.id_in(entered)).collect::<Outcome<Vec<_>>>()?;
            let Embedded { runtime, callbacks, .. } = entered.inner;
            Ok(runtime.tick_only(&ids, time(now)?, callbacks)?)
        })
    })
}

/// The time of the last tick, or of the save that has been restored since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_runtime_now(runtime: DmRuntime, now: *mut f64) -> DmResult {
    guard(|| {
        runtime.enter(|entered| unsafe { Out::new(now, "now") }?.put(entered.inner.runtime.now()))
    })
}

/// Lists the entities, in order of id. `capacity` and `size` count handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_runtime_entities(
    runtime: DmRuntime,
    buffer: *mut DmEntity,
    capacity: usize,
    size: *mut usize,
) -> DmResult {
    guard(|| {
        runtime.enter(|entered| {
            let all: Vec<_> = entered.inner.runtime.entities().map(Member::Entity).collect();
            let all: Vec<_> =
                all.into_iter().map(|it| DmEntity { bits: entered.handle(it) }).collect();
            unsafe { fill(&all, buffer, capacity, size) }
        })
    })
}

/// Gives the time, the seed, the text of each behavior, and all that each entity remembers, in the
/// middle of an action or not. Save your own world beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_runtime_save(
    runtime: DmRuntime,
    buffer: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> DmResult {
    guard(|| {
        runtime.enter(|it| unsafe { fill(&it.inner.runtime.save(), buffer.cast(), capacity, size) })
    })
}

/// Goes back to a save, of this process or another with the same vocabulary. No callback is called:
/// an action that was running goes on at the next tick.
///
/// Handles of behaviors stay good, and so do those of entities whose ids are in the save. Find any
/// others with `dm_behavior_find` and `dm_entity_find`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_runtime_restore(
    runtime: DmRuntime,
    saved: *const c_void,
    size: usize,
) -> DmResult {
    guard(|| {
        let saved = unsafe { slice(saved.cast::<u8>(), size, "saved") }?;
        runtime.enter(|entered| {
            let Embedded { runtime, handles, .. } = entered.inner;
            runtime.restore(saved)?;
            let is_gone = |it: &Member, _: &mut u64| matches!(it, Member::Entity(id) if runtime.status(*id).is_err());
            handles.extract_if(.., is_gone).for_each(|(_, bits)| handles::remove(bits));
            Ok(())
        })
    })
}
