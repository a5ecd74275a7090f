//! Letting the studio attach.

use std::ffi::c_char;

use drillmaster_runtime::debug::Debugger;

use crate::boundary::{DmResult, Failure, Out, Outcome, fill_text, guard, optional_text};
use crate::handles::{DmRuntime, Embedded};

fn open(debugger: &mut Option<Debugger>) -> Outcome<&mut Debugger> {
    let message = "this runtime has no debugger; call dm_debugger_open first";
    debugger.as_mut().ok_or_else(|| Failure(DmResult::DM_NOT_FOUND, message.into()))
}

/// Listens on a port of 127.0.0.1, or on any free one if it is 0, for clients that have a token.
/// That is 16 to 128 letters, digits, `-` or `_`; if `token` is NULL, one is drawn. No thread starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_debugger_open(
    runtime: DmRuntime,
    port: u16,
    token: *const c_char,
) -> DmResult {
    guard(|| {
        let token = unsafe { optional_text(token, "token") }?;
        runtime.enter(|entered| {
            if entered.inner.debugger.is_some() {
                return Err(Failure(
                    DmResult::DM_IN_USE,
                    "this runtime's debugger is open already".into(),
                ));
            }
            entered.inner.debugger = Some(Debugger::open(port, token)?);
            Ok(())
        })
    })
}

/// Closes the port, and hangs up on all clients.
#[unsafe(no_mangle)]
pub extern "C" fn dm_debugger_close(runtime: DmRuntime) -> DmResult {
    guard(|| runtime.enter(|entered| open(&mut entered.inner.debugger.take()).map(drop)))
}

/// What a client attaches to: "drill://127.0.0.1:PORT/TOKEN". It takes at most 160 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_debugger_address(
    runtime: DmRuntime,
    buffer: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> DmResult {
    guard(|| {
        let address = runtime.enter(|entered| Ok(open(&mut entered.inner.debugger)?.address()))?;
        unsafe { fill_text(&address, buffer, capacity, size) }
    })
}

/// Pauses until a client has attached and goes on, so that it misses no tick.
#[unsafe(no_mangle)]
pub extern "C" fn dm_debugger_pause(runtime: DmRuntime) -> DmResult {
    guard(|| runtime.enter(|entered| open(&mut entered.inner.debugger).map(Debugger::pause)))
}

/// Tests the breakpoints, answers clients, and tells whether you may tick; without a debugger, you
/// always may. It never waits. Call it before every tick, and go on calling it while it says no.
/// It may call your callbacks to observe, to halt, and for poses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_debugger_poll(runtime: DmRuntime, may_tick: *mut bool) -> DmResult {
    guard(|| {
        let out = unsafe { Out::new(may_tick, "may_tick") }?;
        runtime.enter(|entered| {
            let Embedded { runtime, callbacks, debugger, .. } = entered.inner;
            out.put(debugger.as_mut().is_none_or(|debugger| debugger.poll(runtime, callbacks)))
        })
    })
}
