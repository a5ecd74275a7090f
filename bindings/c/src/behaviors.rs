//! Loading and reloading behaviors.

use std::ffi::c_char;

use crate::boundary::{self, DmResult, Failure, Out, guard, optional_text};
use crate::handles::{DmBehavior, DmRuntime, Member};

/// Compiles the text of a .drill file, and keeps it under `name`, which errors also show as the name
/// of the file. Entities will run the behavior `entry` of it, or if that is NULL its first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_behavior_load(
    runtime: DmRuntime,
    name: *const c_char,
    text: *const c_char,
    entry: *const c_char,
    behavior: *mut DmBehavior,
) -> DmResult {
    guard(|| {
        let (name, text) =
            unsafe { (boundary::text(name, "name")?, boundary::text(text, "text")?) };
        let (entry, out) =
            unsafe { (optional_text(entry, "entry")?, Out::new(behavior, "behavior")?) };
        runtime.enter(|entered| {
            entered.inner.runtime.load(name, text, entry)?;
            out.put(DmBehavior { bits: entered.handle(Member::Behavior(name.into())) })
        })
    })
}

/// Forgets a behavior that no entity runs.
#[unsafe(no_mangle)]
pub extern "C" fn dm_behavior_unload(behavior: DmBehavior) -> DmResult {
    guard(|| {
        behavior.enter(|entered, name| {
            entered.inner.runtime.unload(&name)?;
            entered.release(&Member::Behavior(name));
            Ok(())
        })
    })
}

/// Replaces its text while entities run it. If the text has an error, the old behavior goes on.
/// A running action goes on if its node is still there, and is else halted. Variables keep their
/// values by name and type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_behavior_reload(behavior: DmBehavior, text: *const c_char) -> DmResult {
    guard(|| {
        let text = unsafe { boundary::text(text, "text") }?;
        behavior
            .enter(|it, name| Ok(it.inner.runtime.reload(&name, text, &mut it.inner.callbacks)?))
    })
}

/// The behavior that was loaded, or restored, under this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_behavior_find(
    runtime: DmRuntime,
    name: *const c_char,
    behavior: *mut DmBehavior,
) -> DmResult {
    guard(|| {
        let (name, out) =
            unsafe { (boundary::text(name, "name")?, Out::new(behavior, "behavior")?) };
        runtime.enter(|entered| {
            entered.inner.runtime.behavior(name)?;
            out.put(DmBehavior { bits: entered.handle(Member::Behavior(name.into())) })
        })
    })
}

/// A constant from a block of settings. In a learned file, "tick" of "body" says how often it is
/// meant to be ticked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_behavior_setting(
    behavior: DmBehavior,
    block: *const c_char,
    key: *const c_char,
    value: *mut f64,
) -> DmResult {
    guard(|| {
        let (block, key) =
            unsafe { (boundary::text(block, "block")?, boundary::text(key, "key")?) };
        let out = unsafe { Out::new(value, "value") }?;
        behavior.enter(|entered, name| {
            let missing = || {
                Failure(
                    DmResult::DM_NOT_FOUND,
                    format!("{name} has no `{block} {{ {key} = ... }}`"),
                )
            };
            out.put(entered.inner.runtime.behavior(&name)?.setting(block, key).ok_or_else(missing)?)
        })
    })
}
