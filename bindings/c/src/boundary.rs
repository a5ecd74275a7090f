//! What every call goes through: pointers in and out, and errors and panics as results.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use drillmaster_runtime::{Error, ErrorKind};

/// How a call has ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(non_camel_case_types, reason = "these are the names in C")]
pub enum DmResult {
    /// It has done its work.
    DM_OK = 0,
    /// A pointer is NULL, text is not UTF-8, or a value does not fit its place.
    DM_INVALID = 1,
    /// The handle is none, or its object is gone.
    DM_STALE = 2,
    /// The runtime is in another call.
    DM_BUSY = 3,
    /// A declaration or a behavior has a mistake in its text.
    DM_BAD_TEXT = 4,
    /// There is nothing of that name or id.
    DM_NOT_FOUND = 5,
    /// The name or id is taken, or what is to be removed is in use.
    DM_IN_USE = 6,
    /// Saved bytes are damaged, or do not fit the vocabulary.
    DM_BAD_SAVE = 7,
    /// The buffer is too short.
    DM_TOO_SMALL = 8,
    /// The operating system has refused something.
    DM_SYSTEM = 9,
    /// A fault in the library. The runtime that met it can only be destroyed.
    DM_INTERNAL = 10,
}

#[derive(Debug)]
pub(crate) struct Failure(pub(crate) DmResult, pub(crate) String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let result = match error.kind() {
            ErrorKind::Text => DmResult::DM_BAD_TEXT,
            ErrorKind::NotFound => DmResult::DM_NOT_FOUND,
            ErrorKind::InUse => DmResult::DM_IN_USE,
            ErrorKind::Save => DmResult::DM_BAD_SAVE,
            ErrorKind::System => DmResult::DM_SYSTEM,
            _ => DmResult::DM_INVALID,
        };
        Self(result, error.to_string())
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Failure {
    Failure(DmResult::DM_INVALID, message.into())
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The release of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn dm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call has failed. It is never NULL, and lasts until the next fails.
#[unsafe(no_mangle)]
pub extern "C" fn dm_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a call. A panic goes no further, and has poisoned the runtime that it was in.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> DmResult {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause is known");
        Err(Failure(DmResult::DM_INTERNAL, format!("a fault in Drillmaster: {cause}")))
    });
    let Err(Failure(result, message)) = outcome else { return DmResult::DM_OK };
    // A call from a destructor may come after the thread's storage has gone.
    _ = LAST_ERROR.try_with(|last| last.replace(terminated(&message)));
    result
}

fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn null(name: &str) -> Failure {
    invalid(format!("`{name}` is NULL"))
}

pub(crate) unsafe fn optional_text<'a>(
    text: *const c_char,
    name: &str,
) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller promises text that ends with a zero byte.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose()
        .map_err(|_| invalid(format!("`{name}` is not UTF-8; save or convert it as that")))
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    // SAFETY: as above.
    unsafe { optional_text(text, name) }?.ok_or_else(|| null(name))
}

pub(crate) unsafe fn slice<'a, T>(start: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    match (count, start.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(null(name)),
        // SAFETY: the caller promises that many elements.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

/// A definition, whose first field is its own size as its defaults function has set it.
pub(crate) unsafe fn definition<'a, T>(def: *const T, defaults: &str) -> Outcome<&'a T> {
    // SAFETY: the rest is read only once the first field has shown that it is there.
    match unsafe { def.cast::<usize>().as_ref() } {
        None => Err(null("def")),
        Some(&size) if size == size_of::<T>() => Ok(unsafe { &*def }),
        Some(_) => {
            Err(invalid(format!("start `def` from {defaults}(), with this library's header")))
        }
    }
}

/// A place for a result. It is checked before the work is done, and need not be initialized.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) unsafe fn new(place: *mut T, name: &str) -> Outcome<Self> {
        if place.is_null() { Err(null(name)) } else { Ok(Self(place)) }
    }

    pub(crate) fn put(self, value: T) -> Outcome {
        // SAFETY: whoever made this has promised a place for a `T`.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

pub(crate) unsafe fn fill<T: Copy>(
    with: &[T],
    buffer: *mut T,
    capacity: usize,
    size: *mut usize,
) -> Outcome {
    // SAFETY: the caller promises a place for the size.
    unsafe { Out::new(size, "size") }?.put(with.len())?;
    if buffer.is_null() {
        return Ok(());
    }
    if capacity < with.len() {
        let message = format!("the buffer holds {capacity}, and {} are needed", with.len());
        return Err(Failure(DmResult::DM_TOO_SMALL, message));
    }
    // SAFETY: the caller promises the capacity, and cannot know our own memory.
    unsafe { buffer.copy_from_nonoverlapping(with.as_ptr(), with.len()) };
    Ok(())
}

pub(crate) unsafe fn fill_text(
    with: &str,
    buffer: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> Outcome {
    // SAFETY: as above.
    unsafe { fill(terminated(with).as_bytes_with_nul(), buffer.cast(), capacity, size) }
}
