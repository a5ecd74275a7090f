//! Declaring words.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, PoisonError};

use drillmaster_runtime::Vocabulary;

use crate::boundary::{DmResult, Out, Outcome, guard, invalid, text};
use crate::callbacks::{Callbacks, DmActFn, DmHaltFn, DmObserveFn, Opaque};
use crate::handles::{self, DmVocabulary, Object};

impl DmVocabulary {
    pub(crate) fn enter<T>(
        self,
        body: impl FnOnce(&mut Vocabulary, &mut Callbacks) -> Outcome<T>,
    ) -> Outcome<T> {
        let Some(Object::Vocabulary(shared)) = handles::find(self.bits) else {
            return Err(handles::stale("vocabulary"));
        };
        let (words, callbacks) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        body(words, callbacks)
    }
}

/// Makes a vocabulary with no words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_vocabulary_create(vocabulary: *mut DmVocabulary) -> DmResult {
    guard(|| {
        let out = unsafe { Out::new(vocabulary, "vocabulary") }?;
        out.put(DmVocabulary { bits: handles::insert(Object::Vocabulary(Arc::default())) })
    })
}

/// Runtimes that were made with it have their own copies, and go on.
#[unsafe(no_mangle)]
pub extern "C" fn dm_vocabulary_destroy(vocabulary: DmVocabulary) -> DmResult {
    guard(|| vocabulary.enter(|_, _| Ok(())).map(|()| handles::remove(vocabulary.bits)))
}

/// Declares something that behaviors can read, such as "health: number" or "range(to: entity): m".
/// `word` comes back in each call, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_vocabulary_declare_observation(
    vocabulary: DmVocabulary,
    signature: *const c_char,
    observe: DmObserveFn,
    word: *mut c_void,
) -> DmResult {
    guard(|| {
        let signature = unsafe { text(signature, "signature") }?;
        observe.ok_or_else(|| invalid("`observe` is NULL"))?;
        vocabulary.enter(|words, callbacks| {
            words.declare_observation(signature)?;
            callbacks.observations.push((observe, Opaque(word)));
            Ok(())
        })
    })
}

/// Declares something that behaviors can do, such as "reload" or "walk(pace: m/s = 1 m/s)".
/// `halt` and `word` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_vocabulary_declare_action(
    vocabulary: DmVocabulary,
    signature: *const c_char,
    act: DmActFn,
    halt: DmHaltFn,
    word: *mut c_void,
) -> DmResult {
    guard(|| {
        let signature = unsafe { text(signature, "signature") }?;
        act.ok_or_else(|| invalid("`act` is NULL"))?;
        vocabulary.enter(|words, callbacks| {
            words.declare_action(signature)?;
            callbacks.actions.push((act, halt, Opaque(word)));
            Ok(())
        })
    })
}
